"""What exporters of trees to other languages share."""

from collections import Counter
from collections.abc import Sequence

from pukeko.core.declarations import Role
from pukeko.core.errors import CapabilityError, SpecError, suggestion
from pukeko.roles.learner import Learner
from pukeko.toolkit.trees.view import TreeView

MODES = ("assign", "select")


class ExportedTree(TreeView):
    """A tree on the raw columns, and the nodes whose rows are to be selected, if any."""

    def __init__(self, model: Learner, mode: str | None, nodes: Sequence[int]) -> None:
        super().__init__(model)
        for step in getattr(model, "steps_", ()):
            if step.role is Role.FILTER:
                raise CapabilityError(
                    f"The filter {step} cannot be exported in this form. Try --to sql alone."
                )
        mode = mode or ("select" if nodes else "assign")
        if mode not in MODES:
            raise SpecError(f"There is no mode called {mode!r}. {suggestion(mode, MODES)}")
        if (mode == "select") != bool(nodes):
            raise SpecError(
                "The select mode, and only that, needs --node. 'show' gives the numbers."
            )
        self.selected = [self.tree.checked_node(node) for node in nodes]


class Names:
    """Hands out names for new columns, in languages that ignore letter case."""

    def __init__(self, taken: Sequence[str]) -> None:
        self._taken = {name.casefold() for name in taken}
        # A large model asks for one name thousands of times.
        self._numbers = Counter[str]()

    def __contains__(self, name: object) -> bool:
        return str(name).casefold() in self._taken

    def __len__(self) -> int:
        return len(self._taken)

    def new(self, wanted: str) -> str:
        name = wanted
        while name in self:
            self._numbers[wanted] += 1
            name = f"{wanted}_{self._numbers[wanted] + 1}"
        self._taken.add(name.casefold())
        return name
