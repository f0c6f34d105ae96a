"""What a released pukeko stored still opens, with the same results."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.released import freezing

RECORDS = sorted(Path(__file__).parent.glob("format_*/results.json"))
STORED = [
    pytest.param(record.with_name(name), results, id=f"{record.parent.name}/{name}")
    for record in RECORDS
    for name, results in json.loads(record.read_text()).items()
]


@pytest.mark.parametrize(("path", "expected"), STORED)
def test_it_gives_the_same_results(tmp_path, path, expected):
    if path.suffix == ".toml":
        path = shutil.copytree(path.parent, tmp_path / "copy") / path.name
    found = freezing.RESULTS[path.suffix](path)
    assert found == {key: pytest.approx(own, rel=1e-9, abs=1e-12) for key, own in expected.items()}


def test_every_component_has_a_stored_model():
    frozen = json.loads((freezing.FOLDER / "results.json").read_text())
    assert [name for name in freezing.built_in_names() if f"{name}.pukeko" not in frozen] == []


def test_a_model_opens_in_a_process_that_has_imported_nothing():
    script = "import pukeko, sys; pukeko.load(sys.argv[1])"
    subprocess.run([sys.executable, "-c", script, freezing.FOLDER / "zero_r.pukeko"], check=True)
