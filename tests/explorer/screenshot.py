"""Draw the README's picture: `python -m tests.explorer.screenshot`."""

import re
from pathlib import Path

from tests.explorer.driving import exploring


@exploring(size=(124, 34))
async def _(user):
    await user.press("3", "ctrl+r")
    for name in ("logistic", "random_forest"):
        await user.press("f4", *name, "enter", "enter")
    await user.press("f7")
    # Without its web font, the picture fetches nothing.
    picture = re.sub(r"@font-face \{.*?\}", "", user.app.export_screenshot(), flags=re.DOTALL)
    Path("docs/explorer.svg").write_text(picture)
