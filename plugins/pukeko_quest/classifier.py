from typing import Annotated

from pukeko import Param, with_parameters
from pukeko.toolkit.trees.counts import Impurity
from pukeko.toolkit.trees.grower import Grower, Rules
from pukeko.toolkit.trees.guided import BinaryTree, GuidedClassifier, MaxDepth
from pukeko.toolkit.trees.ranked import Ranked
from pukeko_quest.grower import QuestGrower


@with_parameters
class QUEST(GuidedClassifier, BinaryTree):
    """Choose the column by a significance test, and only then cut it, by discriminant analysis.

    So a column is not favoured for offering many splits. A row with a missing value follows a
    surrogate split, else the larger branch.

    Loh, W.-Y. and Shih, Y.-S. (1997). Split selection methods for classification trees.
    Statistica Sinica 7, 815-840.
    """

    # A skewed column sheds one sliver of rows after another, so the depth needs a bound.
    max_depth: MaxDepth = 10
    alpha: Annotated[
        float,
        Param("Unless some column's means differ at this level, try variances.", above=0, max=1),
    ] = 0.05

    def _grower(self, data: Ranked, impurity: Impurity, rules: Rules) -> Grower:
        return QuestGrower(data, impurity, rules, self.alpha)
