from typing import Annotated, Literal

from pukeko import Param, with_parameters
from pukeko.toolkit import significance
from pukeko.toolkit.trees.counts import Impurity
from pukeko.toolkit.trees.grower import Grower, Rules
from pukeko.toolkit.trees.guided import GuidedClassifier, GuidedRegressor, GuidedTree
from pukeko.toolkit.trees.ranked import Ranked
from pukeko_chaid.grower import ChaidGrower, Merging


@with_parameters
class _Chaid(GuidedTree):
    exhaustive: Annotated[
        bool, Param("Merge down to two groups, and keep the most significant stage.")
    ] = False
    alpha_split: Annotated[
        float, Param("The largest adjusted p-value of a split.", above=0, max=1)
    ] = 0.05
    alpha_merge: Annotated[
        float, Param("Groups merge while their p-value exceeds this.", above=0, max=1)
    ] = 0.05
    intervals: Annotated[int, Param("Quantile bands for a numeric column.", min=2, max=64)] = 10
    bonferroni: Annotated[bool, Param("Adjust p-values for the ways to merge.")] = True

    def _test(self) -> int:
        return significance.F_TEST

    def _grower(self, data: Ranked, impurity: Impurity, rules: Rules) -> Grower:
        for index, column in enumerate(data.table.inputs):
            if column.kind.is_number:
                data.band(index, self.intervals)
        alpha_merge = None if self.exhaustive else self.alpha_merge
        merging = Merging(self._test(), alpha_merge, self.alpha_split, self.bonferroni)
        return ChaidGrower(data, impurity, rules, merging)


@with_parameters
class CHAID(GuidedClassifier, _Chaid):
    """Merge each column's labels that do not differ, then split on the most significant column.

    Missing is a category of its own. Priors and costs change what nodes predict, not the splits.

    Kass, G. V. (1980). An exploratory technique for investigating large quantities of categorical
    data. Applied Statistics 29, 119-127. Biggs, D., de Ville, B. and Suen, E. (1991) give the
    exhaustive form.
    """

    chi_square: Annotated[
        Literal["pearson", "likelihood_ratio"], Param("The form of the test.")
    ] = "pearson"

    def _test(self) -> int:
        return (
            significance.PEARSON if self.chi_square == "pearson" else significance.LIKELIHOOD_RATIO
        )


@with_parameters
class CHAIDRegressor(GuidedRegressor, _Chaid):
    """Merge each column's labels whose means do not differ, and split on the most significant."""
