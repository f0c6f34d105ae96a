from typing import Annotated

from pukeko import Floats, Param, Table, shares, with_parameters
from pukeko.toolkit.trees.frontier import Frontier
from pukeko.toolkit.trees.growth import grow
from pukeko.toolkit.trees.model import TreeClassifier
from pukeko.toolkit.trees.ranked import Ranked
from pukeko.toolkit.trees.tree import Tree
from pukeko_c45.pruning import collapsed, pruned
from pukeko_c45.splitter import GainRatioSplitter


@with_parameters
class C45(TreeClassifier):
    """Grow a tree by gain ratio, then prune it by a pessimistic estimate of its errors.

    A row with a missing value goes down every branch, in fractions.

    Quinlan, J. R. (1993). C4.5: Programs for Machine Learning. Morgan Kaufmann.
    """

    confidence: Annotated[float, Param("Lower prunes more.", above=0, max=0.5)] = 0.25
    min_leaf: Annotated[float, Param("The least weight in two of a split's branches.", above=0)] = 2
    max_depth: Annotated[int | None, Param("Levels below the root.", min=0)] = None
    prune: Annotated[bool, Param("Whether to prune.")] = True
    subtree_raising: Annotated[
        bool, Param("Whether pruning may put a node's largest branch in its place.")
    ] = True
    laplace: Annotated[
        bool, Param("Whether to add 1 to each class count of a leaf, for its probabilities.")
    ] = False

    def _grow(self, table: Table) -> Tree:
        data = Ranked(table)
        splitter = GainRatioSplitter(data, self.min_leaf, self.max_depth)
        tree = collapsed(grow(Frontier.root(data), splitter))
        return pruned(tree, data, self.confidence, self.subtree_raising) if self.prune else tree

    def _node_scores(self, tree: Tree) -> Floats:
        return shares(tree.counts + self.laplace)
