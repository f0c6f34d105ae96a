import numpy as np
import pandas as pd
import pytest

import pukeko

SYNTAX = r"""% A comment
@RELATION 'odd one'
@attribute 'net income' REAL
@attribute city {Oslo, 'São, Paulo',
    '?', "it\'s"}
@attribute opened date "dd.MM.yyyy HH:mm"
@attribute remark string
@attribute class {good,bad}
@DATA
1.5, '?', "31.01.2024 10:30", 'a\tb', good % trailing comment

?,'it\'s',?,?,bad,{3}
{0 -2e1, 2 "01.02.2024 00:00", 3 x, 4 bad}
"""
HEADER = "@relation r\n@attribute x numeric\n@attribute y {a,b}\n@data\n"


def test_the_whole_syntax(file_of):
    table = pukeko.read(file_of(SYNTAX, "odd.arff"))
    rows = table.to_pandas()
    np.testing.assert_array_equal(rows["net income"], [1.5, np.nan, -20])
    assert table["city"].labels == ("Oslo", "São, Paulo", "?", "it's")
    assert list(rows["city"]) == ["?", "it's", "Oslo"]
    assert rows["opened"][0] == pd.Timestamp("2024-01-31 10:30")
    assert list(rows["remark"].dropna()) == ["a\tb", "x"]
    assert list(table.weights) == [1, 3, 1]
    assert table.classes == ("good", "bad")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("x,y\n1,a\n", "no @data line"),
        (HEADER + "1,a\n2,c\n", "Line 6 .* 'c' is not a label of 'y'"),
        (HEADER + "1,a,3\n", "Line 5 .* 3 values"),
        (HEADER + "one,a\n", "must be a number"),
        (HEADER + "{5 1}\n", "from 0 to 1"),
        (HEADER + "1,'a\n", "never closed"),
        (HEADER.replace("numeric", "number"), "unknown type"),
    ],
)
def test_a_bad_file_names_its_line(file_of, content, cause):
    with pytest.raises(pukeko.DataError, match=cause):
        pukeko.read(file_of(content, "bad.arff"))


@pytest.mark.parametrize(
    ("name", "rows", "columns", "missing"),
    [
        ("soybean", 683, 36, 2337),
        ("vote", 435, 17, 392),
        ("labor", 57, 17, 326),
        ("hypothyroid", 3772, 30, 6064),
        ("enron-sparse", 1702, 1054, 0),
    ],
)
def test_public_files_have_their_published_sizes(data, name, rows, columns, missing):
    table = pukeko.read(data(name))
    assert (len(table), len(table.columns)) == (rows, columns)
    assert sum(column.missing.sum() for column in table.columns) == missing


@pytest.mark.parametrize(("sample", "name"), [("credit", "credit-g"), ("iris", "iris")])
def test_samples_hold_the_public_rows(data, sample, name):
    ours, public = pukeko.read(f"sample:{sample}"), pukeko.read(data(name))
    pd.testing.assert_frame_equal(ours.to_pandas(), public.to_pandas())
