"""A hash of what a table holds, whatever file or view it came from."""

import hashlib
import json

import numpy as np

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
