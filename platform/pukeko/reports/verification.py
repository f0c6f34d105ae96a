"""How an exported query's results compare with the model's own."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from pukeko.core.errors import counted
from pukeko.reports.document import Block, Paragraph
from pukeko.reports.report import Report

TOLERANCE = 1e-9


@dataclass(frozen=True, repr=False)
class Verification(Report):
    engine: str
    rows: int
    # Relative to the figure, where that is above 1.
    largest_difference: float
    other_predictions: int

    @property
    def passes(self) -> bool:
        return self.largest_difference <= TOLERANCE and not self.other_predictions

    @property
    def finding(self) -> str:
        return (
            f"The query {'matches' if self.passes else 'does not match'} predict on "
            f"{counted(self.rows, 'row')} in {self.engine}: the largest difference is "
            f"{self.largest_difference:.2g}, and predictions differ in "
            f"{counted(self.other_predictions, 'row')}."
        )

    def _data(self) -> Any:
        return {**vars(self), "passes": self.passes}

    def blocks(self) -> Iterator[Block]:
        yield Paragraph(self.finding)
