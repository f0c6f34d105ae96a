import numpy as np
import pandas as pd
import pytest

import pukeko

LABELS = ["a,b", 'say "hi"', "O'Brien", "two\nlines", "%x", "{y}", "=1+1", "é;ü", "back\\slash"]
ENDINGS = ["csv", "tsv", "arff", "parquet", "feather", "xlsx", "csv.gz", "arff.gz", "parquet.gz"]


def awkward_frame(seed):
    rng = np.random.default_rng(seed)
    n = 40
    inputs = pd.DataFrame(
        {
            "any number": rng.normal(size=n) * 10.0 ** rng.integers(-12, 12, n),
            "whole": rng.integers(-5, 5, n).astype(float),
            "it's, {odd}": rng.choice(LABELS, n),
            "day": pd.to_datetime(rng.integers(0, 20_000, n), unit="D"),
            "moment": pd.to_datetime(rng.integers(0, 2**31, n), unit="s"),
        }
    )
    return inputs.mask(rng.random(inputs.shape) < 0.15).assign(y=rng.choice(["no", "yes"], n))


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize("seed", range(3))
def test_what_is_written_reads_back(tmp_path, ending, seed):
    table, path = pukeko.read(awkward_frame(seed)), tmp_path / f"rows.{ending}"
    pukeko.write(table, path)
    # A workbook holds 16 digits.
    pd.testing.assert_frame_equal(
        pukeko.read(path).to_pandas(), table.to_pandas(), atol=0, rtol=1e-15 * (ending == "xlsx")
    )


@pytest.mark.parametrize(("ending", "weight"), [("arff", None), ("csv", "weight")])
def test_weights_are_never_lost(tmp_path, ending, weight):
    table = pukeko.read(awkward_frame(0)).changed(weights=np.arange(40) / 4)
    pukeko.write(table, tmp_path / f"rows.{ending}")
    assert list(pukeko.read(tmp_path / f"rows.{ending}", weight=weight).weights) == list(
        table.weights
    )
