"""Pictures of the main screens. After a meant change, run pytest -n 0 --snapshot-update."""

import subprocess
import sys

import pytest

from pukeko.explorer.app import Explorer
from tests.explorer.driving import User

KEYS = {
    "data": ["down"],
    "prepare": ["2", "a", *"cfs", "enter"],
    "classify": ["3", "ctrl+r", "escape"],
    "tree": ["4", "l", "down", "l"],
    "select": ["5", *"cfs", "enter", "enter"],
    "compare": ["3", "ctrl+r", *"lda", "enter", "enter", "f7"],
}


@pytest.mark.parametrize(
    ("tab", "size"), [*((tab, (80, 24)) for tab in KEYS), ("compare", (160, 48))], ids=str
)
def test_screens(snap_compare, tab, size):
    async def arrive(pilot):
        await (user := User(pilot)).settle()
        await user.press(*KEYS[tab])

    assert snap_compare(Explorer("sample:credit"), terminal_size=size, run_before=arrive)


def test_the_first_frame_needs_no_numerical_library():
    script = "import sys, pukeko.explorer.app; print({'numpy', 'sklearn'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
