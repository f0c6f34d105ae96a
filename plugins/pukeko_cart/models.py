from typing import Annotated, ClassVar, Literal

from pukeko import Param, with_parameters
from pukeko.toolkit.trees.counts import Impurity
from pukeko.toolkit.trees.grower import Grower, Rules
from pukeko.toolkit.trees.guided import BinaryTree, GuidedClassifier, GuidedRegressor
from pukeko.toolkit.trees.ranked import Ranked
from pukeko_cart.grower import CartGrower


@with_parameters
class CART(GuidedClassifier, BinaryTree):
    """Split in two wherever the impurity falls most. Nominal columns split into subsets.

    A row with a missing value follows a surrogate split, else the larger branch.

    Breiman, L., Friedman, J., Olshen, R. and Stone, C. (1984). Classification and Regression
    Trees. Wadsworth.
    """

    usual_improvement: ClassVar[float] = 1e-4

    criterion: Annotated[Literal["gini", "twoing"], Param("What a split improves.")] = "gini"

    def _grower(self, data: Ranked, impurity: Impurity, rules: Rules) -> Grower:
        return CartGrower(data, impurity, rules, twoing=self.criterion == "twoing")


@with_parameters
class CARTRegressor(GuidedRegressor, BinaryTree):
    """Split in two wherever the variance falls most, and predict each leaf's mean.

    Breiman, L., Friedman, J., Olshen, R. and Stone, C. (1984). Classification and Regression
    Trees. Wadsworth.
    """

    usual_improvement: ClassVar[float] = 1e-4

    def _grower(self, data: Ranked, impurity: Impurity, rules: Rules) -> Grower:
        return CartGrower(data, impurity, rules, twoing=False)
