"""Running the programs that pukeko is compared with. `docs/performance.md` says how to get them."""

import os
import re
import shutil
import subprocess
from pathlib import Path

WEKA = os.environ.get("PUKEKO_WEKA")
PYTHON = os.environ.get("PUKEKO_PEER_PYTHON")
RSCRIPT = os.environ.get("PUKEKO_RSCRIPT") or shutil.which("Rscript")


def weka_command(name, *arguments):
    return ["java", "-Xmx8g", "-cp", str(Path(WEKA) / "*"), f"weka.{name}", *map(str, arguments)]


def weka(name, *arguments):
    command = weka_command(name, *arguments)
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def r(script):
    return subprocess.run(
        [RSCRIPT, "-e", script], capture_output=True, text=True, check=True
    ).stdout


def j48_lines(path, *options):
    """The branches of J48's tree, as it prints them."""
    text = weka("classifiers.trees.J48", "-t", path, "-no-cv", *options)
    body = text.partition("------------------\n")[2].partition("Number of Leaves")[0]
    return [line for line in body.splitlines() if line]


def branches(lines):
    """Read a printed tree as (depth, test, threshold, class, weight), whoever printed it."""
    found = []
    for line in lines:
        parts = re.fullmatch(
            r"((?:\|   )*)(.*?)(?: (<=|>) ([-\d.Ee+]+))?(?:: (.*) \(([\d.]+)(?:/[\d.]+)?\))?", line
        )
        indent, test, sign, threshold, label, weight = parts.groups()
        test = test.replace("all rows", "") + (sign or "")
        found.append((len(indent) // 4, test, float(threshold or 0), label, float(weight or 0)))
    return found
