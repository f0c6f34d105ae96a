"""Workbooks, JSON, SQLite and standard input give what a clean CSV file does."""

import json
import sqlite3
import zipfile
from contextlib import closing
from datetime import date

import pandas as pd
import pytest
import xlsxwriter
from click.testing import CliRunner

import pukeko
from pukeko.cli.main import cli

CLEAN = """amount,opened,zip,status
1.234,2024-01-15,01234,good
980,2024-02-03,08001,bad
,2024-03-28,01234,good
"""
NAMES = ["amount", "opened", "zip", "status"]
ROWS = [
    [1.234, date(2024, 1, 15), "01234", "good"],
    [980, date(2024, 2, 3), "08001", "bad"],
    [None, date(2024, 3, 28), "01234", "good"],
]
TYPED_BY_HAND = [
    [1.234, "15/01/2024", "01234", "good"],
    ["980,00 €", date(2024, 2, 3), "08001 ", "bad"],
    ["n/a", date(2024, 3, 28), "01234", "GOOD"],
]


@pytest.fixture
def is_clean(file_of):
    expected = pukeko.read(file_of(CLEAN, "clean.csv")).to_pandas()
    return lambda table: pd.testing.assert_frame_equal(table.to_pandas(), expected)


def workbook(path, **sheets):
    with xlsxwriter.Workbook(path, {"default_date_format": "dd/mm/yyyy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for at, row in enumerate(rows):
                sheet.write_row(at + 1, 1, row)
    return path


@pytest.mark.parametrize(
    "rows",
    [
        [NAMES, *ROWS],
        [NAMES, *TYPED_BY_HAND],
        [["Loans in March"], [], NAMES, ROWS[0], [], *ROWS[1:], ["Total", None, None, 3]],
    ],
)
@pytest.mark.parametrize("name", ["a.xlsx", "misnamed.csv"])
def test_a_sheet_reads_as_the_clean_file(tmp_path, is_clean, rows, name):
    is_clean(pukeko.read(workbook(tmp_path / name, cover=[["Confidential"]], loans=rows)))


def test_sheets_are_chosen_and_remembered(tmp_path, is_clean):
    path = workbook(tmp_path / "a.xlsx", other=[["a", "b"], [1, 2]], loans=[NAMES, *ROWS])
    assert "For 'loans', add --sheet" in pukeko.read(path).notes[0]
    is_clean(pukeko.read(path, sheet=2))
    assert (
        len(pukeko.predict(pukeko.train(pukeko.read(path, sheet="LOANS"), "logistic"), path)) == 3
    )
    with pytest.raises(pukeko.DataError, match="Did you mean 'loans'"):
        pukeko.read(path, sheet="lons")


def test_a_far_cell_is_refused_before_it_fills_the_memory(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        book.add_worksheet().write_column(0, 0, ["a", 1])
        book.worksheets()[0].write(2**20 - 1, 2**14 - 1, 1)
    with pytest.raises(pukeko.DataError, match="100,000,000 cells"):
        pukeko.read(tmp_path / "a.xlsx")


def test_exports_that_only_call_themselves_xls(file_of, is_clean):
    is_clean(pukeko.read(file_of(CLEAN.replace(",", "\t"), "a.xls"), decimal="."))
    with pytest.raises(pukeko.DataError, match="is HTML or XML"):
        pukeko.read(file_of("<html><table>", "a.xls"))


@pytest.mark.parametrize(("ending", "separator"), [("csv", ","), ("tsv", "\t")])
def test_text_stays_text_in_a_delimited_file(tmp_path, ending, separator):
    runnable = ["=1+1", "@SUM(A1)", "-2+cmd|' /C calc'!A0", '+HYPERLINK("a","b")', "'=x", "==y"]
    harmless = ["-1", "+", "=", "+ve", "@name", "'t Hart", "a=b", "(-5, 0]"]
    path, rows = tmp_path / f"a.{ending}", pd.DataFrame({"=x": runnable + harmless, "y": "a"})
    pukeko.write(pukeko.read(rows), path)
    written = pd.read_csv(path, sep=separator)
    assert written["'=x"].tolist() == [f"'{text}" for text in runnable] + harmless
    assert pukeko.read(path).to_pandas()["=x"].tolist() == runnable + harmless


def test_text_stays_text_in_a_workbook(tmp_path):
    labels = ["=1+1", "{=A1}", "http://a.b", "<r><f>1</f></r>", "007", "12345678901234567890"]
    pukeko.write(pukeko.read(pd.DataFrame({"=x": labels, "y": "a"})), tmp_path / "a.xlsx")
    with zipfile.ZipFile(tmp_path / "a.xlsx") as archive:
        assert not [
            name for name in archive.namelist() if b"<f" in archive.read(name) and "s/sheet" in name
        ]
        assert b"<f>" not in archive.read("xl/sharedStrings.xml")
    assert pukeko.read(tmp_path / "a.xlsx").to_pandas()["=x"].tolist() == labels


@pytest.mark.parametrize("rows", [ROWS, TYPED_BY_HAND])
def test_json(file_of, is_clean, rows):
    objects = [{k: v for k, v in zip(NAMES, row) if v is not None} for row in rows]
    lines = "".join(json.dumps(own, default=str) + "\r\n\n" for own in objects)
    is_clean(pukeko.read(file_of(lines, "a.jsonl")))
    is_clean(pukeko.read(file_of(json.dumps(objects, default=str, indent=1), "a.json")))
    with pytest.raises(pukeko.DataError, match="Line 7 "):
        pukeko.read(file_of(lines + '{"amount": }', "a.jsonl"))


def test_long_json_keys_keep_their_digits(file_of):
    table = pukeko.read(
        file_of(
            '{"k": 123456789012345678901, "y": 1}\n{"k": 123456789012345678902, "y": 0}', "a.jsonl"
        )
    )
    assert table.to_pandas().k.tolist() == ["123456789012345678901", "123456789012345678902"]


def test_sqlite_is_only_read(tmp_path, is_clean):
    path = tmp_path / "a #1?.db"
    with closing(sqlite3.connect(path)) as database, database:
        database.execute(f'CREATE TABLE "my ""loans" ({", ".join(NAMES)})')
        database.executemany(
            'INSERT INTO "my ""loans" VALUES (?, ?, ?, ?)', [[a, str(b), *c] for a, b, *c in ROWS]
        )
    is_clean(pukeko.read(path))
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("CREATE TABLE other (x)")
    before = path.read_bytes()
    with pytest.raises(pukeko.DataError, match="--table or --query"):
        pukeko.read(path)
    is_clean(pukeko.read(path, table='my "loans'))
    assert len(pukeko.read(path, query="""SELECT * FROM "my ""loans" WHERE status = 'good'""")) == 2
    for query in (
        "DROP TABLE other",
        f"ATTACH '{tmp_path}/new.db' AS new",
        f"VACUUM INTO '{tmp_path}/new.db'",
    ):
        with pytest.raises(pukeko.DataError, match="only a SELECT"):
            pukeko.read(path, query=query)
    assert (path.read_bytes(), (tmp_path / "new.db").exists()) == (before, False)


@pytest.mark.parametrize("ending", ["csv", "arff", "parquet", "xlsx", "csv.gz"])
def test_standard_input(tmp_path, ending):
    table, path = pukeko.read("sample:iris"), tmp_path / f"a.{ending}"
    pukeko.write(table, path)
    pukeko.save(pukeko.train(table, "c45"), tmp_path / "m")
    result = CliRunner().invoke(cli, ["profile", "-", "--json"], input=path.read_bytes())
    assert json.loads(result.stdout)["rows"] == 150
    result = CliRunner().invoke(cli, ["predict", str(tmp_path / "m"), "-"], input=path.read_bytes())
    assert len(result.stdout.splitlines()) == 151


def test_a_key_that_the_first_row_lacks_does_not_become_the_target(file_of):
    lines = '{"age": 30, "y": "a"}\n{"zip": "N", "age": 40, "job": "cook", "y": "b"}\n'
    table = pukeko.read(file_of(lines, "rows.jsonl"))
    assert table.schema.names == ("zip", "age", "job", "y")
    assert table.target.name == "y"
