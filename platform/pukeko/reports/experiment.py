"""The report of several models on several tables."""

import functools
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pandas as pd

from pukeko.core.display import figure
from pukeko.core.errors import counted
from pukeko.evaluation.comparisons import Comparison, Ranks, compared
from pukeko.evaluation.metric import metric_named
from pukeko.reports.comparison import METHOD, p_text
from pukeko.reports.document import Block, Folded, Grid, Heading, Lines, Paragraph, RankDiagram
from pukeko.reports.evaluation import UNITS, Evaluation, short_names
from pukeko.reports.report import Report

LONGEST_NAME = 48
MARKS = {1: " +", 0: "  ", -1: " -"}


@dataclass(frozen=True, repr=False)
class Experiment(Report):
    evaluations: Mapping[str, Evaluation]
    # Each model's name, by its spec. The first is the baseline.
    models: Mapping[str, str]
    metric: str
    alpha: float
    notes: Sequence[str] = ()

    @property
    def failures(self) -> list[str]:
        return [
            f"{self.models[spec]} failed on {name}: {why}"
            for name, evaluation in self.evaluations.items()
            for spec, why in evaluation.failed.items()
        ]

    @functools.cached_property
    def comparisons(self) -> dict[str, list[Comparison]]:
        baseline = next(iter(self.models))
        return {
            name: []
            if baseline in evaluation.failed
            else compared(evaluation.results, self.metric, self.alpha)
            for name, evaluation in self.evaluations.items()
        }

    @functools.cached_property
    def tally(self) -> dict[str, dict[str, int]]:
        """Each model's record against the baseline, over all the tables."""
        counts = Counter((c.model, c.verdict) for own in self.comparisons.values() for c in own)
        kinds = {"wins": 1, "ties": 0, "losses": -1}
        return {spec: {k: counts[spec, sign] for k, sign in kinds.items()} for spec in self.models}

    @functools.cached_property
    def figures(self) -> Any:
        """Shape (tables, models). NaN where a model failed."""
        found = [{r.model: r[self.metric] for r in e.results} for e in self.evaluations.values()]
        return np.array([[own.get(spec, np.nan) for spec in self.models] for own in found])

    @property
    def _definition(self) -> Any:
        return metric_named(self.metric)

    @functools.cached_property
    def ranks(self) -> Ranks | None:
        """Of the models that have a figure on every table."""
        whole = ~np.isnan(self.figures).any(axis=0)
        if min(len(self.figures), whole.sum()) < 2:
            return None
        merits = self.figures[:, whole] * (1 if self._definition.higher_is_better else -1)
        return Ranks.of([s for s, is_in in zip(self.models, whole) if is_in], merits, self.alpha)

    def folds(self) -> Any:
        """A DataFrame with a row for each table, model and fold."""
        own = self.evaluations.items()
        return pd.DataFrame([row | {"data": name} for name, e in own for row in e.fold_rows()])

    def _data(self) -> Any:
        return {
            "metric": self.metric,
            "models": self.models,
            "evaluations": {
                name: evaluation.data() for name, evaluation in self.evaluations.items()
            },
            "comparisons": {n: list(map(asdict, own)) for n, own in self.comparisons.items()},
            "tally": self.tally,
            "friedman": self.ranks and asdict(self.ranks),
            "failures": self.failures,
        }

    def blocks(self) -> Iterator[Block]:
        names = dict(self.models)
        if max(map(len, names.values())) > LONGEST_NAME:
            names = short_names(names)
        yield Heading(self._definition.title)
        if key := [[names[spec], spec] for spec in self.models if names[spec] != spec]:
            yield Grid([], key, "<")
        write, columns = UNITS[self._definition.unit], []
        for (name, evaluation), line in zip(self.evaluations.items(), self.figures):
            verdicts = {c.model: c.verdict for c in self.comparisons[name]}
            columns.append(
                [
                    ("failed" if spec in evaluation.failed else write(value))
                    + MARKS[verdicts.get(spec, 0)]
                    for spec, value in zip(self.models, line)
                ]
            )
        records = ["/".join(map(str, self.tally[spec].values())) for spec in self.models]
        records[0] = "baseline"
        header, ranks = ["Model", *self.evaluations, "Wins/ties/losses"], self.ranks
        means = (
            [[f"{ranks.means[s]:.2f}" if s in ranks.means else "-" for s in self.models]]
            if ranks
            else []
        )
        yield Grid(
            header + ["Mean rank"] * len(means),
            list(zip(names.values(), *columns, records, *means)),
        )
        yield Paragraph(
            f"+ is better and - worse than the baseline. {METHOD.format(alpha=self.alpha)}"
        )
        if ranks:
            finding = "the ranks differ" if ranks.p < self.alpha else "no clear difference"
            yield Paragraph(
                f"Friedman's test over {counted(ranks.n_tables, 'table')}: chi-square "
                f"{figure(ranks.chi_square)}, p {p_text(ranks.p)}, so {finding}. Nemenyi's "
                f"critical difference is {ranks.critical_difference:.2f}."
            )
            by_name = {names[spec]: rank for spec, rank in ranks.means.items()}
            yield RankDiagram(by_name, ranks.critical_difference, ranks.cliques())
        if self.failures:
            yield Lines(self.failures)

    def page_blocks(self) -> Iterator[Block]:
        yield from self.blocks()
        for name, evaluation in self.evaluations.items():
            yield Folded(name, list(evaluation.page_blocks()))
