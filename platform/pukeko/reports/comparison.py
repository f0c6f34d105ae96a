"""Paired tests, as a table."""

import math
from collections.abc import Iterator, Mapping, Sequence

from pukeko.core.display import p_value
from pukeko.evaluation.comparisons import Comparison
from pukeko.evaluation.metric import Metric
from pukeko.reports.document import Block, Grid, Heading, Paragraph

VERDICTS = {1: "better", 0: "unclear", -1: "worse"}
METHOD = "Corrected resampled t-test over the folds, with Holm's correction, at {alpha:g}."


def p_text(p: float) -> str:
    return p_value(math.log(p)) if p else "0"


def comparison_blocks(
    comparisons: Sequence[Comparison],
    names: Mapping[str, str],
    metrics: Mapping[str, Metric],
    alpha: float,
) -> Iterator[Block]:
    """For comparisons that are all against one model. `names` shortens the models' specs."""
    if not comparisons:
        return
    yield Heading(f"Against {names[comparisons[0].against]}")
    rows = [
        [
            *(names[c.model], metrics[c.metric].title),
            f"{c.difference:{'+.2%' if metrics[c.metric].unit == 'share' else '+,.4f'}}",
            *(VERDICTS[c.verdict], p_text(c.p_holm), f"{c.t:.2f}"),
        ]
        for c in comparisons
    ]
    yield Grid(["Model", "Metric", "Difference", "", "p", "t"], rows, "<<><>")
    yield Paragraph(METHOD.format(alpha=alpha))
