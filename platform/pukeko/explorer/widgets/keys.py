from textual.binding import Binding
from textual.widgets import Footer


class Keys(Footer):
    """A footer that is rebuilt only when its keys change, and not at each move of the focus."""

    _listed: list[tuple[Binding, bool]] | None = None

    async def recompose(self) -> None:
        bindings = self.screen.active_bindings.values()
        listed = [(own.binding, own.enabled) for own in bindings if own.binding.show]
        if listed != self._listed:
            self._listed = listed
            await super().recompose()
