"""Running an exported query in an embedded database, and setting it against `predict`."""

import contextlib
import sqlite3
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from pukeko.core.errors import CapabilityError, PukekoError, SpecError
from pukeko.core.monitor import progress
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
    rows, place = _raw_rows(model, table), names.new("pukeko_row")
    with progress(f"Running the query in {engine}"):
        found = _run(engine, query, rows.assign(**{place: np.arange(len(table))}))
    found, gaps, n_wrong = found.sort_values(place), [0.0], 0
    for column in expected:
        own = found[names.new(column.name)].to_numpy()
        if column.kind.has_labels:
            n_wrong = int((own != np.array(column.labels, object)[column.values]).sum())
        else:
            scale = np.maximum(np.abs(column.values), 1)
            gaps.append(np.max(np.abs(own.astype(np.float64) - column.values) / scale))
    return Verification(engine, len(table), float(np.max(gaps)), n_wrong)


def _raw_rows(model: Any, table: Table) -> Any:
    """The columns that the model reads, typed, with their labels as the rows spell them."""
    fields = [own for own in model.schema_.inputs if own.name in model.columns_read()]
    places = positions([own.name for own in fields], table.schema.names)
    columns = [
        retyped(table.columns[at], own.kind).changed(name=own.name)
        for own, at in zip(fields, places)
    ]
    rows = table.changed(columns=tuple(columns)).to_pandas().reindex(range(len(table)))
    return rows.astype(dict.fromkeys(rows.select_dtypes("category"), object))


def _run(engine: str, query: str, rows: Any) -> Any:
    try:
        if engine == "SQLite":
            with contextlib.closing(sqlite3.connect(":memory:")) as database:
                rows.to_sql(TABLE, database, index=False)
                cursor = database.execute(query)
                names = [column[0] for column in cursor.description]
                return pd.DataFrame.from_records(cursor.fetchall(), columns=names)
        import duckdb

        with duckdb.connect() as connection:
            texts = dict.fromkeys(rows.select_dtypes(object), "string")
            connection.register(TABLE, rows.astype(texts))
            return connection.execute(query).df()
    except ImportError:
        raise PukekoError("Verifying this dialect needs DuckDB: install pukeko[duckdb].") from None
    except Exception as error:
        raise CapabilityError(f"{engine} cannot run the query: {str(error)[:300]}") from None
