import gzip

import numpy as np
import pandas as pd
import pytest

import pukeko

ROWS = [
    ["amount", "opened", "región", "status"],
    ["1250.5", "2024-01-15", "São Paulo", "good"],
    ["980", "2024-02-03", "León", "bad"],
    ["", "2024-03-28", "León", "good"],
    ["12000.25", "2024-04-09", "", "good"],
]


def text(separator=",", ending="\n", **spellings):
    rows = [[spellings.get(cell, cell) for cell in row] for row in ROWS]
    return "".join(separator.join(row) + ending for row in rows)


def european():
    days = {"2024-01-15": "15/01/2024", "2024-02-03": "03/02/2024", "2024-03-28": "28/03/2024"}
    numbers = {"1250.5": "1.250,50 €", "980": "980,00 €", "12000.25": "12.000,25 €"}
    return text(";", **days, **numbers, **{"2024-04-09": "09/04/2024"})


SAVED = {
    "windows line ends": text(ending="\r\n"),
    "old Mac line ends": text(ending="\r"),
    "byte order mark": text().encode("utf-8-sig"),
    "utf-16 with tabs": text("\t").encode("utf-16"),
    "cp1252": text().encode("cp1252"),
    "gzipped": gzip.compress(text().encode(), mtime=0),
    "pipes": text("|"),
    "spaces": text(" , "),
    "trailing separators": text(ending=",\n"),
    "empty rows": text(ending="\n,,,\n\n"),
    "title": "Loans in March\n\n" + text(),
    "stated separator": "sep=;\n" + text(";"),
    "total row": text() + "Total,,,\n",
    "joined to an empty export": text() + text().partition("\n")[0],
    "european": european(),
    "thousands": text(**{"1250.5": '"1,250.50"', "12000.25": '"$12,000.25"'}),
    "full-width digits": text(**{"980": "９８０"}),
    "words for missing": text(**{"": "N/A"}),
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_a_file_reads_the_same_however_it_was_saved(file_of, content):
    rows = pukeko.read(file_of(content)).to_pandas()
    assert list(rows) == ROWS[0]
    np.testing.assert_array_equal(rows["amount"], [1250.5, 980, np.nan, 12000.25])
    assert list(rows["opened"]) == [pd.Timestamp(row[1]) for row in ROWS[1:]]
    assert list(rows["región"].dropna()) == ["São Paulo", "León", "León"]
    assert list(rows["status"]) == ["good", "bad", "good", "good"]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["01234", "08001", "01234"], ["01234", "08001", "01234"]),
        (["12345678901234567", "12345678901234568"], ["12345678901234567", "12345678901234568"]),
        (["ES", "NA", "PT"], ["ES", "NA", "PT"]),
        (["None", "Card", "None"], ["None", "Card", "None"]),
        (["yes", "YES", " yes", "no"], ["yes", "yes", "yes", "no"]),
        (["7"] * 600 + ["1.5"], [7] * 600 + [1.5]),
        (["(5)", "5%", "−2"], [-5, 5, -2]),
    ],
)
def test_cells_keep_their_meaning(file_of, cells, expected):
    table = pukeko.read(file_of("x,y\n" + "".join(f"{cell},a\n" for cell in cells)))
    assert list(table.to_pandas()["x"]) == expected


def test_a_stray_word_among_numbers_is_named(file_of):
    table = pukeko.read(file_of("x,y\n" + "".join(f"{n / 2},a\n" for n in range(40)) + "tbc,b\n"))
    assert table["x"].missing.sum() == 1
    assert any("'tbc'" in note for note in table.notes)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("a,b\n", "no rows"),
        ("a,b,c\n1,2,x\n1,2,3,x\n3,4,y\n", "Line 3 .* 4 fields, but the header has 3"),
        ('a,b\n1,x\n2,"y\n3,z\n', "Line 3 .* opens a quote"),
        ("d,y\n01/02/2024,a\n03/04/2024,b\n", "--dates day-first"),
        (b"\x00\x01\x02\xff" * 9, "not text"),
        (gzip.compress(b"a,b\n1,2\n" * 99, mtime=0)[:-9], "damaged gzip"),
    ],
)
def test_a_bad_file_names_its_cause(file_of, content, cause):
    with pytest.raises(pukeko.DataError, match=cause):
        pukeko.read(file_of(content))


def test_keys_and_row_counters_are_not_learned_from(file_of):
    rows = "".join(f"{n + 1},K{n * 7},{n * n},{'ab'[n % 2]}\n" for n in range(30))
    table = pukeko.read(file_of("n,key,x,y\n" + rows))
    assert [column.role for column in table.columns] == ["id", "id", "input", "target"]
