"""Running a query on a DataFrame, as the table "my rows"."""

import contextlib
import os
import sqlite3

import duckdb
import numpy as np
import pandas as pd
import pytest

import pukeko

TYPES = {"f": "double precision", "i": "bigint", "b": "boolean", "M": "timestamp", "O": "text"}


def in_sqlite(query, rows):
    with contextlib.closing(sqlite3.connect(":memory:")) as database:
        rows.to_sql("my rows", database, index=False)
        return pd.read_sql(query, database)


def in_duckdb(query, rows):
    with duckdb.connect() as database:
        database.register("my rows", rows)
        return database.execute(query).df()


def in_postgresql(query, rows):
    if "PUKEKO_POSTGRESQL" not in os.environ:
        pytest.skip("PUKEKO_POSTGRESQL is not set")
    import psycopg
    from psycopg.sql import SQL, Identifier

    columns = [SQL("{} " + TYPES[rows[name].dtype.kind]).format(Identifier(name)) for name in rows]
    with psycopg.connect(os.environ["PUKEKO_POSTGRESQL"]) as database:
        database.execute(SQL('CREATE TEMP TABLE "my rows" ({})').format(SQL(", ").join(columns)))
        with database.cursor().copy('COPY "my rows" FROM STDIN') as copy:
            for row in rows.astype(object).where(rows.notna(), None).itertuples(index=False):
                copy.write_row(row)
        cursor = database.execute(query)
        names = [column.name for column in cursor.description]
        return pd.DataFrame.from_records(cursor.fetchall(), columns=names, coerce_float=True)


DATABASES = {"sqlite": in_sqlite, "duckdb": in_duckdb, "postgresql": in_postgresql}


def scored_in(dialect, fitted, rows):
    return DATABASES[dialect](pukeko.export(fitted, "sql", table="my rows", dialect=dialect), rows)


def assert_scores_match(found, fitted, rows):
    expected = pukeko.predict(fitted, rows).to_pandas()
    numbers = expected.select_dtypes("number").columns
    np.testing.assert_allclose(found[numbers].astype(float), expected[numbers], rtol=0, atol=1e-9)
    if "prediction" not in numbers:
        assert list(found["prediction"]) == list(expected["prediction"])
