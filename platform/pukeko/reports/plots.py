"""The plots of some results on the same rows."""

from collections.abc import Mapping, Sequence

from pukeko.core.errors import counted
from pukeko.evaluation.curves import Curves, class_of_interest, estimates_against_actual
from pukeko.evaluation.results import Result
from pukeko.reports.document import Plot

DIAGONAL = ((0.0, 1.0), (0.0, 1.0))


def plots_of(results: Mapping[str, Result]) -> list[Plot]:
    """From the test rows of the first repeat, all folds together."""
    outcomes = {name: result.pooled[0] for name, result in results.items()}
    if not (first := next(iter(outcomes.values()), None)):
        return []
    if not first.classes:
        lines = {name: estimates_against_actual(outcome) for name, outcome in outcomes.items()}
        ends = min(x.min() for x, _ in lines.values()), max(x.max() for x, _ in lines.values())
        return [Plot("Calibration", "Mean estimate", "Mean target", lines, (ends, ends), dots=True)]
    index = class_of_interest(first)
    if not first.can_rank(index):
        return []
    curves = {name: Curves(outcome, index) for name, outcome in outcomes.items()}
    label, rate = first.classes[index], next(iter(curves.values())).base_rate
    return [
        Plot(title, x, y, {name: curve(own) for name, own in curves.items()}, guide, dots)
        for title, x, y, curve, guide, dots in (
            ("ROC", "False positive rate", f"Recall of {label}", Curves.roc, DIAGONAL, False),
            (
                "Precision and recall",
                f"Recall of {label}",
                "Precision",
                Curves.precision_recall,
                ((0, 1), (rate, rate)),
                False,
            ),
            (
                "Lift",
                "Share of rows, likeliest first",
                f"Lift of {label}",
                Curves.lift,
                ((0, 1), (1, 1)),
                False,
            ),
            (
                "Calibration",
                f"Probability of {label}",
                "Observed rate",
                Curves.calibration,
                DIAGONAL,
                True,
            ),
            (
                "Cost by cut-off",
                f"Cut-off on the probability of {label}",
                "Total cost",
                Curves.cost,
                None,
                False,
            ),
        )
    ]


def fitness_plot(history: Sequence[Mapping[str, float]]) -> Plot:
    """Of a genetic search."""
    epochs, lines = list(range(1, len(history) + 1)), {"best": "fitness", "mean": "mean_fitness"}
    series = {name: (epochs, [epoch[key] for epoch in history]) for name, key in lines.items()}
    return Plot(
        "Fitness",
        "Epoch",
        f"Fitness. The best has {counted(history[-1]['size'], 'column')}.",
        series,
    )
