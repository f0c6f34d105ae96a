import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pyreadstat
import pytest

import pukeko
from tests.databases import assert_scores_match, in_duckdb, in_postgresql, in_sqlite
from tests.tables import mixed_frame
from tests.test_roles import Balance

SPECS = [
    "c45",
    "cart",
    "chaid",
    "quest",
    "cart(costs={c1: {c2: 4}}, priors=equal)",
    "balance | c45",
]
HOSTILE = ["x'); DROP TABLE t; --", 'a "b"\n c', "<b>&amp;</b>", "back\\slash."]


def awkward_rows(fitted, seed=9):
    """Rows with gaps, unseen labels, and values exactly at the tree's thresholds."""
    rows = mixed_frame(seed, 400, missing=0.25).drop(columns="class").astype({"grade": object})
    rows.loc[::9, "colour"] = "unseen"
    nodes = pukeko.show(fitted).data()["nodes"]
    splits = [node["split"] for node in nodes if node["split"] and node["split"]["thresholds"]]
    for at, split in enumerate(splits[:200]):
        rows.loc[at, split["column"]] = split["thresholds"][-1]
    return rows


@pytest.mark.parametrize("database", [in_sqlite, in_duckdb, in_postgresql])
@pytest.mark.parametrize("spec", SPECS)
def test_sql_matches_predict(declare, database, spec):
    declare("balance", Balance)
    fitted = pukeko.train(mixed_frame(0, 1500, n_classes=3), spec)
    rows = awkward_rows(fitted)
    assert_scores_match(database(pukeko.export(fitted, "sql", table="my rows"), rows), fitted, rows)


@pytest.mark.parametrize("database", [in_sqlite, in_duckdb, in_postgresql])
@pytest.mark.parametrize("spec", ["c45(prune=False, min_leaf=1)", "cart(min_child=1)"])
def test_a_very_deep_tree_runs(database, spec):
    rows = pd.DataFrame({"x": np.repeat(np.arange(70), 30) / 7})
    fitted = pukeko.build(spec).fit(rows, np.repeat(list("ab" * 35), 30))
    assert fitted.tree_.depth > 30
    rows = rows[::10].mask(lambda kept: kept > 9.5)
    assert_scores_match(database(pukeko.export(fitted, "sql", table="my rows"), rows), fitted, rows)


def test_hundreds_of_label_lists_run_in_duckdb(data):
    table = pukeko.read(data("adult"))
    fitted, rows = pukeko.train(table, "c45(max_depth=13)"), table.to_pandas()[:500]
    rows = rows.astype(dict.fromkeys(rows.select_dtypes("category"), object))
    assert_scores_match(
        in_duckdb(pukeko.export(fitted, "sql", table="my rows"), rows), fitted, rows
    )


@pytest.mark.parametrize("database", [in_sqlite, in_duckdb, in_postgresql])
def test_sql_takes_dates_truths_numbered_labels_and_a_numeric_target(database):
    rng = np.random.default_rng(0)
    rows = pd.DataFrame(
        {
            "day": pd.to_datetime(rng.integers(0, 9, 300), unit="D"),
            "flag": rng.random(300) < 0.5,
            "zone": rng.integers(1, 4, 300),
        }
    )
    target = rows["day"].dt.day + 3.5 * rows["flag"] + (rows["zone"] == 2)
    table = pukeko.read(rows.assign(y=target), types={"zone": "nominal"})
    fitted = pukeko.train(table, "chaid_regressor(min_child=1)")
    assert fitted.columns_read() == ["day", "flag", "zone"]
    found = database(pukeko.export(fitted, "sql", table="my rows"), rows)
    np.testing.assert_allclose(found["prediction"], fitted.predict(rows))


@pytest.mark.parametrize("spec", ["cart", "chaid"])
def test_select_keeps_the_rows_of_the_chosen_nodes(spec):
    rows = mixed_frame(0, 1500).astype({"grade": object})
    editor = pukeko.TreeEditor(rows, spec)
    editor.grow(levels=2)
    nodes = [1, len(editor.tree) - 1]
    found = in_sqlite(pukeko.export(editor.model, "sql", table="my rows", nodes=nodes), rows)
    expected = pd.concat(editor.rows(node).to_pandas() for node in nodes)
    assert sorted(found["noise"].dropna()) == sorted(expected["noise"].dropna())


def hostile_model(spec="cart"):
    rows = pd.DataFrame({HOSTILE[1]: HOSTILE * 10, "node": "a", "y": HOSTILE[::-1] * 10})
    return pukeko.train(rows, spec), rows.drop(columns="y")


@pytest.mark.parametrize("database", [in_sqlite, in_duckdb, in_postgresql])
@pytest.mark.parametrize("spec", ["c45", "cart", "id3"])
def test_names_and_labels_stay_text_in_sql(database, spec):
    fitted, rows = hostile_model(spec)
    assert_scores_match(database(pukeko.export(fitted, "sql", table="my rows"), rows), fitted, rows)


def in_pspp(syntax, rows, folder):
    pyreadstat.write_sav(rows, folder / "in.sav")
    (folder / "run.sps").write_text(
        f"GET FILE='in.sav'.\n{syntax}SAVE OUTFILE='out.sav'.\n", "utf-8"
    )
    subprocess.run(["pspp", "--syntax-encoding=utf-8", "run.sps"], cwd=folder, check=True)
    return pyreadstat.read_sav(folder / "out.sav")[0]


@pytest.mark.skipif(not shutil.which("pspp"), reason="PSPP is not installed")
@pytest.mark.parametrize("spec", SPECS)
def test_spss_syntax_matches_predict(declare, tmp_path, spec):
    declare("balance", Balance)
    training = mixed_frame(0, 1500, n_classes=3).replace({"blue": HOSTILE[0], "green": HOSTILE[1]})
    fitted = pukeko.train(training, spec)
    rows = awkward_rows(fitted).replace({"blue": HOSTILE[0], "green": HOSTILE[1]})
    stored = rows.fillna({"colour": "", "grade": ""})
    scored = in_pspp(pukeko.export(fitted, "spss"), stored, tmp_path)
    assert_scores_match(scored, fitted, rows)
    leaf = int(scored["node"].max())
    kept = in_pspp(pukeko.export(fitted, "spss", nodes=[leaf]), stored, tmp_path)
    assert len(kept) == (scored["node"] == leaf).sum()


def test_spss_syntax_uses_the_files_codes(data):
    table = pukeko.read(data("tree_credit"), target="Valoración_credito")
    syntax = pukeko.export(pukeko.train(table, "chaid(max_depth=1)"), "spss")
    assert "IF (node = 0 AND Ingresos = 3) node = 3.\n" in syntax
    assert "IF (node = 1) prediction = 0.\n" in syntax


@pytest.mark.parametrize("sideways", [False, True])
def test_no_cards_overlap_in_a_picture(sideways):
    fitted = pukeko.train("sample:credit", "c45")
    picture = ElementTree.fromstring(pukeko.export(fitted, "svg", sideways=sideways))
    cards = [box for box in picture.findall("{*}rect") if box.get("rx")]
    x, y, width, height = np.array(
        [[card.get(k) for card in cards] for k in ("x", "y", "width", "height")], float
    )
    meet = (x[:, None] < x + width) & (y[:, None] < y + height)
    assert (meet & meet.T).sum() == len(cards) == 140
    assert (x + width).max() < float(picture.get("width"))


def test_names_and_labels_stay_text_in_pictures():
    fitted, _ = hostile_model()
    pictures = [pukeko.export(fitted, "svg")]
    if shutil.which("dot"):
        graph = pukeko.export(fitted, "dot")
        pictures.append(subprocess.check_output(["dot", "-Tsvg"], input=graph, encoding="utf-8"))
    for picture in pictures:
        text = "".join(ElementTree.fromstring(picture).itertext())
        assert "<b>&amp;</b>" in text
        assert "back\\slash." in text


def test_export_from_the_command_line(run):
    run(*"train sample:iris -m cart -o m.pukeko".split())
    assert 'FROM "flowers" t' in run(*"export m.pukeko --to sql --table flowers".split()).stdout
    assert "IF   petallength <= 2.45" in run(*"export m.pukeko --to rules --node 1".split()).stdout
    for options, cause in {
        "--to sqll": "Did you mean 'sql'",
        "--to sql --mode select": "needs --node",
        "--to spss --node 99": "no node 99",
        "--to svg --table t": "no option 'table'",
    }.items():
        assert cause in run("export", "m.pukeko", *options.split(), status=2).stderr
