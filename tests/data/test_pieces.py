import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.feather
import pytest

import pukeko
from pukeko.data import pieces
from pukeko.workbench.scoring import scored_pieces
from tests.tables import mixed_frame


@pytest.fixture
def rows():
    frame = mixed_frame(n_rows=900).replace("blue", 'two\n"lines"')
    return frame.assign(grade=frame.grade.astype(object)).rename_axis("id").reset_index()


@pytest.mark.parametrize(
    ("ending", "output"),
    [
        ("csv", "csv"),
        ("csv.gz", "parquet"),
        ("arff", "tsv.gz"),
        ("parquet", "arff"),
        ("feather", "csv"),
    ],
)
def test_scoring_in_pieces_gives_the_same_file(tmp_path, monkeypatch, rows, ending, output):
    table, path = pukeko.read(rows), tmp_path / f"rows.{ending}"
    model = pukeko.train(table, "c45")
    pukeko.write(table, path)
    if ending == "feather":
        pyarrow.feather.write_feather(pa.table(rows), path, chunksize=100)
    whole = pukeko.predict(model, path).to_pandas()
    monkeypatch.setattr(pieces, "PIECE_BYTES", 4000)
    assert len(list(scored_pieces(model, path))) > 5
    pukeko.predict_into(model, path, tmp_path / f"out.{output}")
    written = pukeko.read(tmp_path / f"out.{output}").to_pandas()
    assert written.id.astype(int).tolist() == list(range(900))
    np.testing.assert_allclose(written.p_c1, whole.p_c1)


def test_a_late_fault_names_its_line_and_leaves_no_output(tmp_path, monkeypatch, file_of):
    model = pukeko.train(pd.DataFrame({"x": [0.5, 1, 2, 3], "z": 1, "y": list("aabb")}), "logistic")
    path = file_of("x;z\n" + "1,5;1\n" * 2000 + "1;2;3\n")
    monkeypatch.setattr(pieces, "PIECE_BYTES", 1000)
    with pytest.raises(pukeko.DataError, match="Line 2002 "):
        pukeko.predict_into(model, path, tmp_path / "out.csv")
    assert list(tmp_path.iterdir()) == [path]
