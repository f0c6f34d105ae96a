"""Running an exported query in an embedded database, and setting it against `predict`."""

import contextlib
import sqlite3
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from pukeko.core.errors import CapabilityError, PukekoError, SpecError, listed
from pukeko.core.monitor import note, progress
from pukeko.data.cells.columns import retyped
from pukeko.data.labels import positions
from pukeko.data.table import Table
from pukeko.reports.verification import Verification
from pukeko.toolkit.trees.exporting import Names
from pukeko.workbench.exporting import export
from pukeko.workbench.model_files import as_model
from pukeko.workbench.reading import Data, read_like
from pukeko.workbench.scoring import scores_of

TABLE = "data"


def check_verifiable(to: str, options: Mapping[str, Any]) -> None:
    if to != "sql" or options.get("nodes"):
        raise SpecError("Only SQL that scores rows can be verified.")


def verify(
    model: Any, data: Data, *, dialect: str | None = None, reading: Mapping[str, Any] | None = None
) -> Verification:
    """Run the model's SQL on these rows in SQLite, or for another dialect in DuckDB."""
    model = as_model(model)
    query = export(model, "sql", table=TABLE, dialect=dialect)
    table = read_like(data, model.schema_, model.provenance_["reading"], reading or {})
    expected, names = scores_of(model, table), Names(model.schema_.names)
    engine = "SQLite" if dialect in (None, "sqlite") else "DuckDB"
    rows, place = _raw_rows(model, table), "_pukeko_row"
    with progress(f"Running the query in {engine}"):
        found = _run(engine, query, rows.assign(**{place: np.arange(len(table))}))
    order, gaps, n_wrong = np.argsort(found[place].to_numpy()), [0.0], 0
    wanted, held = [names.new(column.name) for column in expected], Names(list(rows))
    if clashes := [name for name in wanted if name in held]:
        note(f"{table.name} has {listed(clashes)} too. In the result, the model's comes last.")
    for column, name in zip(expected, wanted):
        own = found.iloc[order, np.flatnonzero(found.columns == name)[-1]].to_numpy()
        if column.kind.has_labels:
            n_wrong = int((own != np.array(column.labels, object)[column.values]).sum())
        else:
            scale = np.maximum(np.abs(column.values), 1)
            gaps.append(np.max(np.abs(own.astype(np.float64) - column.values) / scale))
    return Verification(engine, len(table), float(np.max(gaps)), n_wrong)


def _raw_rows(model: Any, table: Table) -> Any:
    """Every column, since the query will meet them all. Labels are as the rows spell them."""
    names = set(model.columns_read())
    fields = [own for own in model.schema_.inputs if own.name in names]
    read = dict(zip(positions([own.name for own in fields], table.schema.names), fields))
    columns = [
        retyped(column, read[at].kind).changed(name=read[at].name) if at in read else column
        for at, column in enumerate(table.columns)
    ]
    rows = table.changed(columns=tuple(columns)).to_pandas()
    return rows.astype(dict.fromkeys(rows.select_dtypes("category"), object))


def _run(engine: str, query: str, rows: Any) -> Any:
    try:
        if engine == "SQLite":
            with contextlib.closing(sqlite3.connect(":memory:")) as database:
                rows.to_sql(TABLE, database, index=False)
                return _fetched(database.execute(query))
        import duckdb

        with duckdb.connect() as connection:
            texts = dict.fromkeys(rows.select_dtypes(object), "string")
            connection.register(TABLE, rows.astype(texts))
            return _fetched(connection.execute(query))
    except ImportError:
        raise PukekoError("Verifying this dialect needs DuckDB: install pukeko[duckdb].") from None
    except Exception as error:
        raise CapabilityError(f"{engine} cannot run the query: {str(error)[:300]}") from None


def _fetched(cursor: Any) -> Any:
    names = [column[0] for column in cursor.description]
    return pd.DataFrame.from_records(cursor.fetchall(), columns=names)
