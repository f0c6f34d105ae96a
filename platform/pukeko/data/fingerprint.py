"""A hash of what a table holds, whatever file or view it came from."""

import hashlib
import json
from collections.abc import Sequence

import numpy as np
import pandas as pd

from pukeko.data.arrays import Ints
from pukeko.data.column import Column
from pukeko.data.schema import Kind
from pukeko.data.table import Table


def fingerprint(table: Table) -> str:
    digest = hashlib.sha256(np.ascontiguousarray(table.weights).data)
    for column in table.columns:
        digest.update(json.dumps([column.name, column.kind, column.role, column.labels]).encode())
        if column.kind is Kind.TEXT:
            digest.update(json.dumps(column.values.to_pylist()).encode())
        elif column.kind.has_labels:
            digest.update(np.ascontiguousarray(column.values).data)
        else:
            # NaN has many bit patterns, and a table holds no infinity.
            digest.update(np.where(column.missing, np.inf, column.values).data)
    return digest.hexdigest()


def row_hashes(columns: Sequence[Column]) -> Ints:
    hashes = np.zeros(len(columns[0]), np.uint64)
    for column in columns:
        hashes = hashes * np.uint64(1_000_003) ^ pd.util.hash_array(np.fmin(column.numbers, np.inf))
    return hashes
