from pukeko import DataError, Evaluator, Fold, Table, folds_from, units_of

MAX_FITS = 20_000


class LeaveOneOut(Evaluator):
    """Fit once for each row, or for each group if the table has a group column."""

    def _divide(self, table: Table) -> list[Fold]:
        units = units_of(table)
        if units.max() >= MAX_FITS:
            raise DataError(
                f"loo would fit {units.max() + 1:,} models, past its limit of {MAX_FITS:,}. "
                "On this many rows cv is as good."
            )
        return folds_from(units)
