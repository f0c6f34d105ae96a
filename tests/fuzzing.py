"""Spoilt input may be refused, but nothing else: `python -m tests.fuzzing [ROUNDS] [SEED]`."""

import contextlib
import faulthandler
import io
import json
import random
import re
import sys
import tempfile
import traceback
import warnings
import zipfile
import zlib
from pathlib import Path

import numpy as np

import pukeko
from pukeko.testing.subject import Subject
from pukeko.workbench.archives import MANIFEST, digest_of

ROOT = Path(__file__).parents[1]
PIECES = [
    *(bytes([mark]) for mark in b"\"'{}[](),;%?|\\\n\r\t\0=$-.@`"),
    *b"1e999 -1 99999999999999999999 nan None true ${data}".split(),
    *b"\xff \xef\xbb\xbf @data string date".split(),
    b"(" * 300,
    b"[" * 3000,
]
VALUES = [
    None,
    True,
    -1,
    0,
    2**31,
    2**63,
    1.5,
    "",
    "x",
    [],
    [[]],
    {},
    {"float": "nan"},
    {"record": 0},
]
ARFF = b"""% note
@relation r
@attribute 'a b' numeric
@attribute c {x,'y z','?'}
@attribute d date "yyyy-MM-dd"
@attribute s string
@attribute class {no,yes}
@data
1.5,x,2024-01-31,'hi',no
?,'y z',?,"a\\tb",yes,{3}
{0 2,4 yes}
"""
CSV = b'Title\n\nid;a;d;y\n1;"1,5";01/02/2024;no\n2;2.000,25 \xe2\x82\xac;13/02/2024;yes\n3;;;no\n'
JSON = b'{"a": 1.5, "b": [1, {"c": null}], "y": "no"}\n{"a": "2,5", "y": true}\n'
SPECS = [
    b"stacking(bases=[c45(min_leaf=3), smote(k=3) | logistic], meta=tune(grid={min_leaf: [1]}))",
    b'derive(name=z, expression="log(`a b`) if x in [1, 2] else -y ** 2")'
    b' | cart(edits=[split(column="a", cuts=[1])], costs={"a": {"b": 2}})',
    b"ga_select(knots={0.5: 0.1}, include=[a]) | bayes_net(require=[[a, b]], structure=tan)",
]


def spoilt(content, rng):
    content = bytearray(content)
    for _ in range(rng.choice([1, 1, 2, 4])):
        words = list(re.finditer(rb"\w+|\W", content)) or [re.match(b"", b"")]
        start, end = rng.choice(words).span()
        content[start : rng.choice([start, end, end, end + 9])] = rng.choice(
            [b"", rng.choice(PIECES), rng.choice(words)[0]]
        )
    return bytes(content)


def text_file(ending, content, use):
    def attempt(rng, folder):
        (path := folder / f"spoilt.{ending}").write_bytes(spoilt(content(rng), rng))
        use(path)

    return attempt


def table_file(ending, content):
    return text_file(ending, lambda _: content, lambda path: str(pukeko.profile(path)))


def spec(rng, folder):
    str(pukeko.build(spoilt(rng.choice(SPECS), rng).decode(errors="replace")))


def with_one_value_changed(value, rng):
    places = []

    def gather(holder):
        for key in holder if isinstance(holder, dict) else range(len(holder)):
            places.append((holder, key))
            if isinstance(holder[key], dict | list):
                gather(holder[key])

    gather(value)
    (holder, key), (other, its_key) = rng.choice(places), rng.choice(places)
    holder[key] = rng.choice([rng.choice(VALUES), json.loads(json.dumps(other[its_key]))])
    return value


def with_array_changed(content, rng):
    array = np.load(io.BytesIO(content))
    if rng.random() < 0.5 and array.size and array.dtype.kind in "if":
        extreme = np.iinfo(array.dtype).max if array.dtype.kind == "i" else np.nan
        array.flat[rng.randrange(array.size)] = rng.choice([-1, -100, 0, 1, 100, extreme])
    else:
        changes = (
            np.ravel,
            np.transpose,
            np.atleast_3d,
            np.float32,
            np.int8,
            lambda own: np.atleast_1d(own)[1:],
            lambda own: np.atleast_1d(own)[..., :1],
        )
        array = rng.choice(changes)(array)
    np.save(file := io.BytesIO(), array)
    return file.getvalue()


def edited_model(rng, folder, *, forged):
    roles = [*pukeko.PREPARERS, *pukeko.MODELS]
    name = rng.choice([e.name for e in pukeko.registry().entries(roles) if e.package == "pukeko"])
    subject, whole, path = Subject(name), folder / f"{name}.pukeko", folder / "spoilt.pukeko"
    if not whole.exists():
        pukeko.save(subject.as_model().fit(subject.table(n_rows=60)), whole)
    with zipfile.ZipFile(whole) as source:
        members = {member: source.read(member) for member in source.namelist()}
    manifest = json.loads(members.pop(MANIFEST))
    if members and rng.random() < 0.4:
        victim = rng.choice(list(members))
        members[victim] = with_array_changed(members[victim], rng)
    else:
        with_one_value_changed(manifest, rng)
    if forged:
        sums = {member: zlib.crc32(content) for member, content in members.items()}
        manifest["digest"] = digest_of(manifest, "model", sums)
    with zipfile.ZipFile(path, "w") as archive:
        for member, content in {MANIFEST: json.dumps(manifest), **members}.items():
            archive.writestr(member, content)
    return pukeko.load(path), subject.table(seed=1, n_rows=60).to_pandas()


def model(rng, folder):
    loaded, rows = edited_model(rng, folder, forged=False)
    pukeko.predict(loaded, rows)
    str(pukeko.show(loaded))


def forged_model(rng, folder):
    """With a matching digest, a model that loads may raise in use. It may not crash a kernel."""
    loaded, rows = edited_model(rng, folder, forged=True)
    with contextlib.suppress(Exception):
        pukeko.predict(loaded, rows)
        str(pukeko.show(loaded))


FLOWS = sorted((ROOT / "examples").glob("*.toml"))
TARGETS = {
    "arff": table_file("arff", ARFF),
    "csv": table_file("csv", CSV),
    "json": table_file("jsonl", JSON),
    "spec": spec,
    "flow": text_file(
        "toml",
        lambda rng: rng.choice(FLOWS).read_bytes(),
        lambda p: str(pukeko.run(p, dry_run=True)),
    ),
    "model": model,
    "forged": forged_model,
}


def faults(target, seeds, folder):
    """Yield the seed and the traceback of each attempt that raises anything but a refusal."""
    for seed in seeds:
        try:
            with warnings.catch_warnings(action="ignore"), contextlib.suppress(pukeko.PukekoError):
                TARGETS[target](random.Random(seed), folder)
        except Exception:
            yield seed, traceback.format_exc(-2)


def main(rounds=2000, first=0, *targets):
    faulthandler.enable()
    with tempfile.TemporaryDirectory() as folder:
        for target in targets or TARGETS:
            found = {}
            for seed in range(int(first), int(first) + int(rounds)):
                faulthandler.dump_traceback_later(60, exit=True)
                print(f"\r{target} {seed}", end="", file=sys.stderr)
                for _, text in faults(target, [seed], Path(folder)):
                    found.setdefault(tuple(re.findall(r"File .*", text)), (seed, text))
            print(
                f"{target}: {len(found)} faults",
                *(f"seed {s}\n{t}" for s, t in found.values()),
                sep="\n",
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
