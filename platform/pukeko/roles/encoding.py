"""Imputation, one-hot coding and scaling, for learners that need them."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from pukeko.core.errors import CapabilityError, listed
from pukeko.core.parameters import Param
from pukeko.core.storable import storable
from pukeko.data.arrays import Floats
from pukeko.data.column import Column
from pukeko.data.labels import unused_name
from pukeko.data.schema import Kind
from pukeko.data.table import Table

MAX_CODED_CELLS = 500_000_000
# A learner with a parameter `scale` of this type gets standardised numbers while it is True.
Scale = Annotated[bool, Param("Whether to standardise the columns that no filter has scaled.")]


@storable("encoder")
@dataclass(frozen=True)
class Encoder:
    """What was learned of each column, by name, from training rows."""

    # The mean, or the code of the commonest label, which stands in for a missing value.
    fills: dict[str, float]
    # For each nominal column, the codes of the labels that get a 0/1 column, by its name.
    indicators: dict[str, dict[str, int]]
    # The mean and standard deviation.
    scales: dict[str, tuple[float, float]]
    # The codes of labels that only other rows had. Like any unseen label, they count as missing.
    unseen: dict[str, list[int]]
    # Whether ordinal columns become numbers.
    numbers_only: bool

    @classmethod
    def learn(
        cls,
        table: Table,
        *,
        impute: bool = True,
        one_hot: bool = True,
        scale: bool = True,
        ordinals: bool = False,
    ) -> "Encoder":
        """Ordinal columns count as numbers with `one_hot` or `ordinals`."""
        encoder = cls({}, {}, {}, {}, one_hot or ordinals)
        taken = set(table.schema.names)
        for column in table.inputs:
            name, missing = column.name, column.missing
            values, weights = column.values, table.weights
            if has_gaps := np.count_nonzero(missing):
                values, weights = values[~missing], weights[~missing]
            if column.kind.has_labels:
                uses = np.bincount(values, weights, len(column.labels))
                fill = float(uses.argmax()) if len(uses) else -1.0
                if column.kind is Kind.NOMINAL and not column.field.declared and not uses.all():
                    encoder.unseen[name] = np.flatnonzero(uses == 0).tolist()
            else:
                fill = mean_of(values, weights) if len(values) else 0.0
            if impute:
                encoder.fills[name] = fill
            if one_hot and column.kind is Kind.NOMINAL:
                encoder.indicators[name] = _indicators(column, uses, taken)
            elif scale and not column.field.scaled and encoder._is_number(column):
                filled = np.where(missing, fill, column.numbers) if has_gaps else column.numbers
                encoder.scales[name] = mean_and_deviation(filled, table.weights)
        encoder._check_size(len(table))
        return encoder

    def apply(self, table: Table) -> Table:
        self._check_size(len(table))
        return table.with_inputs(new for old in table.inputs for new in self.encoded(old))

    def sources(self, outputs: Collection[str]) -> set[str]:
        """The input columns behind some of the encoded ones."""
        source_of = {new: old for old, made in self.indicators.items() for new in made}
        return {source_of.get(name, name) for name in outputs}

    def summary(self) -> list[str]:
        lines = ["Missing values take the mean or the commonest label."] if self.fills else []
        if self.indicators:
            lines.append(f"One-hot coded: {listed(self.indicators)}.")
        if self.scales:
            lines.append(f"Standardised: {listed(self.scales)}.")
        return lines

    def _is_number(self, column: Column) -> bool:
        return column.kind.is_number or (self.numbers_only and column.kind is Kind.ORDINAL)

    def encoded(self, column: Column) -> list[Column]:
        name = column.name
        if name in self.unseen:
            codes = column.values
            column = Column.of(column.field, np.where(np.isin(codes, self.unseen[name]), -1, codes))
        if name in self.fills and np.count_nonzero(missing := column.missing):
            column = Column.of(column.field, np.where(missing, self.fills[name], column.values))
        if name in self.indicators:
            return column.indicators(self.indicators[name])
        if name in self.scales:
            mean, deviation = self.scales[name]
            return [Column.numeric(name, (column.numbers - mean) / deviation, scaled=True)]
        if self.numbers_only and column.kind is Kind.ORDINAL:
            return [Column.numeric(name, column.numbers)]
        return [column]

    def _check_size(self, n_rows: int) -> None:
        widths = {name: len(made) for name, made in self.indicators.items()}
        if n_rows * sum(widths.values()) > MAX_CODED_CELLS:
            widest = max(widths, key=widths.__getitem__)
            raise CapabilityError(
                f"One-hot coding would pass the limit of {MAX_CODED_CELLS:,} cells: {widest!r} "
                f"alone has {widths[widest]:,} labels. Ignore it, or use a tree."
            )


def _indicators(column: Column, uses: Floats, taken: set[str]) -> dict[str, int]:
    seen = np.flatnonzero(uses).tolist()
    indicators = {}
    # Of two labels, the first says nothing that the second does not.
    for code in seen[1:] if len(seen) == 2 else seen:
        name = unused_name(f"{column.name}={column.labels[code]}", taken)
        indicators[name] = code
        taken.add(name)
    return indicators


def mean_of(values: Floats, weights: Floats) -> float:
    """`numpy.average` takes several times as long on a short column."""
    return float(np.add.reduce(values * weights) / np.add.reduce(weights))


def mean_and_deviation(values: Floats, weights: Floats) -> tuple[float, float]:
    total, products = np.add.reduce(weights), np.multiply(values, weights, dtype=np.float64)
    mean = float(np.add.reduce(products) / total)
    squares = np.square(np.subtract(values, mean, out=products), out=products)
    deviation = float(np.add.reduce(np.multiply(squares, weights, out=squares)) / total) ** 0.5
    # Rounding gives a constant column a tiny deviation, which would blow up any other value.
    return mean, deviation if deviation > 1e-12 * abs(mean) else 1.0
