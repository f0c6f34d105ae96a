"""A table or a query of an SQLite database, which is only ever read."""

import contextlib
import sqlite3
from dataclasses import replace
from pathlib import Path
from typing import Any

from pukeko.core.errors import DataError, listed
from pukeko.core.monitor import check_cancelled, current, note
from pukeko.data.cells.values import cells_from
from pukeko.data.labels import position
from pukeko.data.reading import Reading, Sheet, Source, check_cells

READING = (
    sqlite3.SQLITE_SELECT,
    sqlite3.SQLITE_READ,
    sqlite3.SQLITE_FUNCTION,
    sqlite3.SQLITE_RECURSIVE,
)
ROWS_AT_ONCE, STEPS_BETWEEN_LOOKS = 50_000, 1_000_000


def read(source: Source, reading: Reading) -> Sheet:
    place = ":memory:" if source.content else f"{Path(source.name).resolve().as_uri()}?mode=ro"
    try:
        with contextlib.closing(sqlite3.connect(place, uri=True)) as database:
            if source.content:
                database.deserialize(source.content)
            # A read-only connection could still attach, and so make, another file.
            database.set_authorizer(
                lambda act, *_: sqlite3.SQLITE_OK if act in READING else sqlite3.SQLITE_DENY
            )
            signals = current().stop_signals
            database.set_progress_handler(
                lambda: any(s.is_set() for s in signals), STEPS_BETWEEN_LOOKS
            )
            if reading.query is None:
                reading = replace(reading, table=_table(database, source, reading))
            quoted = (reading.table or "").replace('"', '""')
            cursor = database.execute(reading.query or f'SELECT * FROM "{quoted}"')
            rows = list[Any]()
            names = [own[0] for own in cursor.description or ()]
            while batch := cursor.fetchmany(ROWS_AT_ONCE):
                rows += batch
                check_cells(source.name, len(rows) * len(names))
    except sqlite3.Error as error:
        check_cancelled()
        reason = "only a SELECT is allowed" if "authoriz" in str(error) else error
        raise DataError(f"Cannot read {source.name}: {reason}.") from None
    return Sheet(
        names if rows else [], list(map(cells_from, zip(*rows))), typed=False, reading=reading
    )


def _table(database: sqlite3.Connection, source: Source, reading: Reading) -> str:
    listing = "SELECT name FROM sqlite_master WHERE type IN ('table', 'view') "
    listing += "AND name NOT GLOB 'sqlite_*'"
    names = [name for (name,) in database.execute(listing)]
    if reading.table is not None:
        return names[position(reading.table, names, f"table of {source.name}")]
    if len(names) == 1:
        return names[0]
    if source.precedent.table in names:
        note(
            f"Read the table {source.precedent.table!r}, as in training. For another, add --table."
        )
        return str(source.precedent.table)
    raise DataError(
        f"{source.name} has the tables {listed(names) or '(none)'}. Choose with --table or --query."
    )
