from collections.abc import Collection
from typing import Annotated, Any

import numpy as np

from pukeko import (
    NUMBERS,
    Column,
    Columns,
    Encoder,
    Filter,
    Floats,
    Param,
    Table,
    aligned,
    named_inputs,
    percent,
    shares,
    unused_name,
    with_parameters,
)

COMPONENTS_SHOWN, LOADINGS_SHOWN = 30, 3


@with_parameters
class PCA(Filter):
    """Replace the numeric columns by their principal components, pc1, pc2 and so on.

    A missing value takes the mean. To take in nominal columns, put one_hot first.
    """

    columns: Columns = None
    n: Annotated[int | None, Param("How many components. None goes by `variance`.", min=1)] = None
    variance: Annotated[float, Param("The share of variance to keep.", above=0, max=1)] = 0.95
    standardize: Annotated[
        bool, Param("Whether to standardise first the columns that no filter has scaled.")
    ] = True

    def _fit(self, table: Table) -> None:
        own = table.with_inputs(named_inputs(table, self.columns, NUMBERS))
        self.used_ = [column.name for column in own.inputs]
        self.scaling_ = Encoder.learn(own, scale=self.standardize)
        points, weights = self.scaling_.apply(own).matrix(), shares(table.weights)
        self.means_ = weights @ points
        variances, axes = _principal_axes((points - self.means_) * np.sqrt(weights)[:, None])
        explained = shares(variances)
        n = self.n or int(np.searchsorted(np.cumsum(explained), self.variance - 1e-9)) + 1
        n = min(n, max(np.count_nonzero(explained > 1e-12), 1), len(axes))
        # An axis has no sign of its own, so its largest loading is made positive.
        signs = [np.sign(axis[np.abs(axis).round(9).argmax()]) for axis in axes[:n]]
        self.axes_, self.explained_ = axes[:n] * np.reshape(signs, (-1, 1)), explained[:n]
        taken = set(table.schema.names) - set(self.used_)
        self.names_ = [unused_name(f"pc{number + 1}", taken) for number in range(n)]

    def _apply(self, table: Table) -> Table:
        points = self.scaling_.apply(table.select(self.used_)).matrix()
        points -= self.means_
        scores = self.axes_ @ points.T
        made = [Column.numeric(name, own, scaled=True) for name, own in zip(self.names_, scores)]
        used = set(self.used_)
        return table.with_inputs([*made, *(c for c in table.inputs if c.name not in used)])

    def _columns_behind(self, outputs: Collection[str]) -> Collection[str]:
        others = set(outputs) - set(self.names_)
        return others | set(self.used_) if len(others) < len(outputs) else others

    def details(self) -> dict[str, Any]:
        return {"explained": dict(zip(self.names_, self.explained_))}

    def _summary(self) -> list[str]:
        rows = [["Component", "Variance", "Largest loadings"]]
        for name, share, axis in zip(self.names_[:COMPONENTS_SHOWN], self.explained_, self.axes_):
            largest = np.argsort(-np.abs(axis))[:LOADINGS_SHOWN]
            loadings = ", ".join(f"{axis[at]:+.2f} {self.used_[at]}" for at in largest)
            rows.append([name, percent(share), loadings])
        kept = f"{len(self.names_):,} of {len(self.used_):,} components keep"
        return [f"{kept} {percent(self.explained_.sum())} of the variance.", *aligned(rows, "<><")]


def _principal_axes(centred: Floats) -> tuple[Floats, Floats]:
    if centred.shape[1] > len(centred):
        _, roots, axes = np.linalg.svd(centred, full_matrices=False)
        return roots**2, axes
    variances, vectors = np.linalg.eigh(centred.T @ centred)
    return np.maximum(variances[::-1], 0), vectors.T[::-1]
