"""Refusing a file to write before the work that would fill it."""

import os
from pathlib import Path

import pukeko
from pukeko.core.files import check_writable


def check_table_output(output: str | None, *inputs: str | None) -> None:
    from pukeko.data.files import writer_for

    if output is not None:
        check_output(output, *filter(None, inputs))
        writer_for(output)


def check_output(output: str, *inputs: str) -> None:
    check_writable(output)
    for path in map(Path, inputs):
        if os.path.isfile(path) and os.path.exists(output) and path.samefile(output):
            raise pukeko.DataError(f"Writing {output} would destroy the input. Name another file.")
