"""Documents as one HTML page, which runs no script and fetches nothing."""

import base64
import importlib.resources
from collections.abc import Iterable

import jinja2

from pukeko.core.display import printable
from pukeko.reports.document import Block
from pukeko.reports.figures import strokes, svg_of


def as_html(title: str, blocks: Iterable[Block]) -> str:
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {
        "kind": lambda block: type(block).__name__,
        "printable": printable,
        "svg": svg_of,
        "as_source": _as_source,
        "with_strokes": lambda names: zip(names, strokes()),
    }
    template = (importlib.resources.files("pukeko.reports") / "page.html.jinja").read_text("utf-8")
    return environment.from_string(template).render(title=title, blocks=blocks)


def _as_source(svg: str) -> str:
    """As an image, a picture can run nothing, and its ids cannot clash with another's."""
    return f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"
