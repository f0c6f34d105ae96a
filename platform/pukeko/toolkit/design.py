"""The terms of a linear model, with labels kept as codes instead of columns of 0 and 1."""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from pukeko.core.storable import storable
from pukeko.data.arrays import Flags, Floats, Ints
from pukeko.data.matrices import side_by_side
from pukeko.data.schema import Field
from pukeko.data.table import Table
from pukeko.roles.encoding import mean_and_deviation
from pukeko.toolkit.formulas.terms import Value, Values, mapped
from pukeko.toolkit.kernels import kernel

ROWS_AT_ONCE = 4096


@dataclass(frozen=True)
class Design:
    """Terms come in order: the intercept, the numbers, then the labels."""

    # Shape (rows, 1 + numbers), starting with ones.
    dense: Floats
    # Shape (rows, nominal columns): the term of each row's label, counted among the label terms.
    # A reference label has the number after the last.
    codes: Ints
    n_label_terms: int

    @classmethod
    def of(cls, numbers: Floats) -> "Design":
        dense = np.column_stack([np.ones(len(numbers)), numbers])
        return cls(dense, np.empty((len(dense), 0), np.uint32), 0)

    @property
    def n_terms(self) -> int:
        return self.dense.shape[1] + self.n_label_terms

    def times(self, coefficients: Floats) -> Floats:
        """From (terms, outputs) to (rows, outputs), stored output by output."""
        n_dense, precision = self.dense.shape[1], self.dense.dtype
        outputs = np.asarray(np.asarray(coefficients[:n_dense].T, precision) @ self.dense.T, float)
        if self.n_label_terms:
            by_label = np.zeros((len(outputs), self.n_label_terms + 1))
            by_label[:, :-1] = coefficients[n_dense:].T
            _add_label_terms(self.codes, by_label, outputs)
        return outputs.T

    def sums(self, by_row: Floats) -> Floats:
        """The transpose's product: from (rows, outputs) to (terms, outputs)."""
        n_dense, sums = self.dense.shape[1], np.zeros((self.n_terms + 1, by_row.shape[1]))
        sums[:n_dense] = (np.asarray(by_row.T, self.dense.dtype) @ self.dense).T
        if self.n_label_terms:
            _sum_by_label(self.codes, np.ascontiguousarray(by_row.T), sums[n_dense:])
        return sums[:-1]

    def by_term(self) -> Floats:
        """Shape (terms, rows), with a line of 0 and 1 for each label."""
        lines = np.zeros((self.n_terms + 1, len(self.dense)))
        lines[: self.dense.shape[1]] = self.dense.T
        lines[self.dense.shape[1] + self.codes.T, np.arange(len(self.dense))] = 1
        return lines[:-1]

    def take(self, rows: Ints) -> "Design":
        return Design(self.dense.take(rows, 0), self.codes.take(rows, 0), self.n_label_terms)

    def gram(self, weights: Floats) -> Floats:
        """Shape (terms, terms): the weighted sums of products. The weights are all of one sign."""
        n_dense, gram = self.dense.shape[1], np.empty((self.n_terms, self.n_terms))
        gram[:, :n_dense] = 0
        roots, by_label = np.sqrt(np.abs(weights)), np.zeros((self.n_label_terms + 1, n_dense))
        # A block at a time stays in the cache.
        for start in range(0, len(weights), ROWS_AT_ONCE):
            rows = slice(start, start + ROWS_AT_ONCE)
            # The product of a matrix with itself takes half the time.
            scaled = self.dense[rows] * roots[rows, None]
            gram[:n_dense, :n_dense] += scaled.T @ scaled
            if self.n_label_terms:
                _sum_rows_by_label(self.codes[rows], scaled, roots[rows], by_label)
        gram[n_dense:, :n_dense] = by_label[:-1]
        gram[:, :n_dense] *= np.sign(weights.sum())
        gram[:n_dense, n_dense:] = gram[n_dense:, :n_dense].T
        if self.n_label_terms:
            pairs = np.zeros((self.n_label_terms + 1, self.n_label_terms + 1))
            _count_pairs(self.codes, np.array(weights), pairs)
            np.add(pairs[:-1, :-1], pairs.T[:-1, :-1], out=gram[n_dense:, n_dense:])
            np.fill_diagonal(gram[n_dense:, n_dense:], gram[n_dense:, 0])
        return gram


@storable("terms")
@dataclass(frozen=True)
class Terms:
    """How inputs without missing values become terms. Numbers are standardised."""

    # Positions among the inputs. A constant column has no term.
    numeric: Ints
    means: Floats
    deviations: Floats
    nominal: Ints
    # For each nominal column: its commonest label, and the other labels that the rows hold.
    references: Ints
    labels: list[Ints]

    @classmethod
    def learn(cls, table: Table) -> "Terms":
        numeric, scales, nominal, references, labels = [], [], [], [], []
        for index, column in enumerate(table.inputs):
            values = column.values
            if values[0] == values[-1] and values.min() == values.max():
                continue
            if column.kind.has_labels:
                uses = np.bincount(values, table.weights)
                nominal.append(index)
                references.append(uses.argmax())
                labels.append(np.setdiff1d(np.flatnonzero(uses), references[-1]))
            else:
                numeric.append(index)
                scales.append(mean_and_deviation(values, table.weights))
        means, deviations = np.reshape(scales, (-1, 2)).T
        positions = (np.array(each, np.intp) for each in (numeric, nominal, references))
        return cls(next(positions), means, deviations, next(positions), next(positions), labels)

    def design(self, table: Table) -> Design:
        numbers = (table.inputs[index].values for index in self.numeric.tolist())
        dense = side_by_side([np.ones(len(table)), *numbers], len(table))
        dense -= np.append(0, self.means)
        dense /= np.append(1, self.deviations)
        codes = np.empty((len(table), len(self.nominal)), np.uint32)
        first, n_terms = 0, sum(map(len, self.labels))
        for at, (index, labels) in enumerate(zip(self.nominal, self.labels)):
            terms = np.full(len(table.inputs[index].labels) + 1, n_terms, np.uint32)
            terms[labels] = first + np.arange(len(labels))
            codes[:, at] = terms.take(table.inputs[index].values)
            first += len(labels)
        return Design(dense, codes, n_terms)

    @functools.cached_property
    def owners(self) -> Ints:
        """The position among the inputs of each term's column; -1 for the intercept."""
        sizes = np.array([len(labels) for labels in self.labels], np.intp)
        return np.concatenate([[-1], self.numeric, np.repeat(self.nominal, sizes)])

    def of_columns(self, chosen: Flags) -> Ints:
        """The intercept, and the terms of the inputs that are flagged."""
        return np.flatnonzero(np.append(chosen, True)[self.owners])

    def columns(self, fields: Sequence[Field]) -> list[str]:
        return [fields[index].name for index in (*self.numeric, *self.nominal)]

    def names(self, fields: Sequence[Field]) -> Iterator[str]:
        yield "(intercept)"
        yield from (fields[index].name for index in self.numeric)
        for index, labels in zip(self.nominal, self.labels):
            yield from (f"{fields[index].name}={fields[index].labels[code]}" for code in labels)

    def reference_names(self, fields: Sequence[Field]) -> list[str]:
        pairs = zip(self.nominal, self.references)
        return [f"{fields[index].name}={fields[index].labels[code]}" for index, code in pairs]

    def in_own_units(self, by_term: Floats) -> Floats:
        """Turn (terms, outputs) coefficients of standardised numbers into those of the raw ones."""
        raw, numbers = by_term.copy(), slice(1, 1 + len(self.numeric))
        raw[numbers] /= self.deviations[:, None]
        raw[0] -= self.means @ raw[numbers]
        return raw

    def formulas(self, fields: Sequence[Field], columns: Values, by_term: Floats) -> list[Value]:
        """The intercept and each column's effect, for one output's coefficients."""
        intercept, *slopes = self.in_own_units(by_term[:, None])[:, 0].tolist()
        numbers = (columns[fields[index].name] for index in self.numeric)
        parts = [intercept, *(number * slope for number, slope in zip(numbers, slopes))]
        for index, labels in zip(self.nominal, self.labels):
            effects = np.zeros(len(fields[index].labels))
            effects[labels] = by_term[self.owners == index]
            parts.append(mapped(columns[fields[index].name], effects.tolist(), 0.0))
        return parts

    def effects(self, table: Table, by_term: Floats, usual: Floats) -> Floats:
        """Shape (inputs, rows): each column's part of an output, beyond that of the `usual` row."""
        design, effects = self.design(table), np.zeros((len(table.inputs), len(table)))
        n_dense = design.dense.shape[1]
        effects[self.numeric] = (design.dense * by_term[:n_dense]).T[1:]
        effects[self.nominal] = np.append(by_term[n_dense:], 0)[design.codes.T]
        return effects - np.bincount(self.owners[1:], (by_term * usual)[1:], len(effects))[:, None]

    def holds(self, coefficients: Floats) -> bool:
        """Whether coefficients from a file have a line for each term."""
        n_terms = 1 + len(self.numeric) + sum(map(len, self.labels))
        return len(self.labels) == len(self.nominal) and coefficients.shape[:-1] == (n_terms,)


@kernel
def _add_label_terms(codes: Ints, by_label: Floats, outputs: Floats) -> None:
    for output in range(len(outputs)):
        for row in range(len(codes)):
            total = 0.0
            for column in range(codes.shape[1]):
                total += by_label[output, codes[row, column]]
            outputs[output, row] += total


@kernel
def _sum_by_label(codes: Ints, by_output: Floats, by_label: Floats) -> None:
    for row in range(len(codes)):
        for output in range(len(by_output)):
            value = by_output[output, row]
            for column in range(codes.shape[1]):
                by_label[codes[row, column], output] += value


@kernel
def _sum_rows_by_label(codes: Ints, rows: Floats, factors: Floats, by_label: Floats) -> None:
    for row in range(len(codes)):
        factor = factors[row]
        for column in range(codes.shape[1]):
            term = codes[row, column]
            for at in range(rows.shape[1] if term != len(by_label) - 1 else 0):
                by_label[term, at] += factor * rows[row, at]


@kernel
def _count_pairs(codes: Ints, weights: Floats, pairs: Floats) -> None:
    held = np.empty(codes.shape[1] + 1, np.uint32)
    for row in range(len(codes)):
        n_held = 0
        for column in range(codes.shape[1]):
            held[n_held] = codes[row, column]
            n_held += codes[row, column] != len(pairs) - 1
        for one in range(n_held):
            for other in range(one):
                pairs[held[one], held[other]] += weights[row]
