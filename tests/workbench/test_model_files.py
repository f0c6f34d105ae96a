import collections
import io
import json
import zipfile

import numpy as np
import pytest

import pukeko
from pukeko.workbench import archives


@pytest.fixture
def saved(tmp_path):
    path = tmp_path / "m.pukeko"
    pukeko.save(pukeko.train("sample:iris", "c45(confidence=0.1)"), path)
    return path


def rewrite(path, change):
    with zipfile.ZipFile(path) as archive:
        members = {name: change(name, archive.read(name)) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)


def test_the_manifest_says_what_the_model_is_and_names_no_module(saved):
    text = zipfile.ZipFile(saved).read("manifest.json").decode()
    manifest = json.loads(text)
    assert (manifest["format"], manifest["spec"]) == (1, "c45(confidence=0.1)")
    assert len(manifest["data_hash"]) == 64
    assert "pukeko_c45" not in text


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (b'"format": 1', b'"format": 99', "format version 99"),
        (b'"name": "c45"', b'"name": "c99"', "needs 'c99', from the package 'pukeko'"),
        (b'"state_version": 1', b'"state_version": 7', "later release"),
        (b'"confidence": 0.1', b'"confidence": 7', "damaged"),
        (b'"encoder_": null', b'"fit": null', "damaged"),
        (b'"node_scores_"', b'"other_"', "damaged"),
        (b"{", b"[", "damaged"),
        (b'"confidence": 0.1', b'"confidence": 0.2', "changed after it was saved"),
    ],
)
def test_a_changed_manifest_is_refused(saved, old, new, cause):
    rewrite(saved, lambda name, content: content.replace(old, new) if "json" in name else content)
    with pytest.raises(pukeko.ModelFileError, match=cause):
        pukeko.load(saved)


def test_no_index_out_of_range_reaches_a_kernel(saved):
    # Without a baseline, all its arrays are the tree's.
    pukeko.save(pukeko.build("c45").fit(pukeko.read("sample:iris")), saved)
    original, n_spoilt = saved.read_bytes(), 0
    for victim in zipfile.ZipFile(saved).namelist()[1:]:
        array = np.load(io.BytesIO(zipfile.ZipFile(io.BytesIO(original)).read(victim)))
        for value in (-100, 100) if array.dtype.kind == "i" else ():
            spoilt = io.BytesIO()
            np.save(spoilt, np.append(np.array(value, array.dtype), array[1:]))
            saved.write_bytes(original)
            rewrite(saved, lambda n, old: spoilt.getvalue() if n == victim else old)  # noqa: B023
            with pytest.raises(pukeko.ModelFileError, match="damaged"):
                pukeko.load(saved)
            n_spoilt += 1
    assert n_spoilt >= 14


def test_a_cut_file_is_refused(saved):
    content = saved.read_bytes()
    for length in range(0, len(content), 211):
        saved.write_bytes(content[:length])
        with pytest.raises(pukeko.ModelFileError):
            pukeko.load(saved)


def test_a_file_past_the_limit_is_refused(saved, monkeypatch):
    monkeypatch.setattr(archives, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(pukeko.ModelFileError, match="more than the limit"):
        pukeko.load(saved)


class Foreign(pukeko.Classifier):
    def _fit(self, table):
        self.counter_ = collections.deque([1])

    def _scores(self, table):
        return np.full((len(table), 3), 1 / 3)


def test_a_pickle_needs_trust(tmp_path, declare):
    declare("foreign", Foreign)
    pukeko.save(pukeko.train("sample:iris", "foreign"), tmp_path / "m.pukeko")
    with pytest.raises(pukeko.ModelFileError, match="--trust"):
        pukeko.load(tmp_path / "m.pukeko")
    assert pukeko.load(tmp_path / "m.pukeko", trust=True).counter_ == collections.deque([1])
