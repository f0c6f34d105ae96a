"""Writing a fitted model in another language."""

from typing import Any

from pukeko.core.declarations import Role
from pukeko.core.files import PathLike, check_not_binary, written_whole
from pukeko.core.parameters import given_options
from pukeko.core.registry import registry
from pukeko.workbench.model_files import as_model


def export(model: Any, to: str, output: PathLike | None = None, **options: Any) -> str:
    """Give a model as `sql`, `pmml`, `spss`, `rules`, `dot` or `svg`, and write any `output`."""
    exporter = registry().find(to, [Role.EXPORTER]).load()
    check_not_binary(output or "", to.upper())
    text = exporter(as_model(model), **given_options(options, exporter, f"Export to {to}"))
    if output is not None:
        with written_whole(output) as file:
            file.write(text.encode())
    return text
