import numpy as np
import pytest

import pukeko
from tests.tables import mixed_frame


def test_a_sound_table_has_no_warning():
    assert pukeko.profile("sample:credit").warnings == []


@pytest.mark.parametrize(
    ("added", "words"),
    [
        (lambda rows: np.arange(300), "Identifiers, which are not learned from: 'x'"),
        (lambda rows: "same", "Constant or empty columns, which tell nothing: 'x'"),
        (lambda rows: rows["size"], "Duplicate columns: 'size', 'x'"),
        (lambda rows: rows["colour"].str.upper() + "!", "Duplicate columns: 'colour', 'x'"),
        (lambda rows: [f"k{n // 3}" for n in range(300)], "act as identifiers: 'x'"),
        (lambda rows: (rows["class"] == "c1") ^ (rows.index < 3), "'x' predicts the target"),
        (lambda rows: (rows["class"] == "c1") * 5 + np.sin(rows.index), "'x' predicts the target"),
        (lambda rows: np.where(rows["class"] == "c1", np.nan, np.sin(rows.index)), "'x' predicts"),
    ],
)
def test_a_poor_column_is_named(added, words):
    [warning] = pukeko.profile(pukeko.read(mixed_frame().assign(x=added), target="class")).warnings
    assert words in warning


def test_repeated_rows_rare_classes_and_a_numeric_leak():
    rows = mixed_frame().iloc[[*range(300), 5, 6]].reset_index(drop=True)
    rows.loc[:2, "class"] = "odd"
    repeats, rare = pukeko.profile(rows).warnings
    assert repeats.startswith("Duplicate rows: 2 (0.7%)")
    assert rare.endswith("'odd' (3).")
    assert "'size' predicts" in pukeko.profile(rows.assign(y=np.exp(rows["size"]))).warnings[-1]
