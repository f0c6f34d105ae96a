"""Write `docs/components.md` from the declarations: `python -m tests.docs.reference`."""

from pathlib import Path

import pukeko
from pukeko.core.declarations import COMPONENTS, Role
from pukeko.core.spec import written

PAGE = Path(__file__).parents[2] / "docs" / "components.md"
OPENING = """# Components

`python -m tests.docs.reference` writes this page from the declarations. `pukeko describe NAME` says
the same of one component."""


def cell(text):
    return text.replace("|", r"\|")


def row(parameter):
    default = f"`{cell(written(parameter.default))}`" if parameter.is_optional else "required"
    about = f"{cell(parameter.about.help)} Takes {parameter.takes}."
    return f"| `{parameter.name}` | {default} | {about} |"


def parts():
    yield OPENING
    for role in (*COMPONENTS, Role.STEP):
        yield f"## {role.words.capitalize()}s"
        for entry in pukeko.components(role).entries:
            if entry.package != "pukeko":
                continue
            about = pukeko.describe(entry.name, role)
            yield f"### {entry.name}"
            yield from about.paragraphs
            rows = list(map(row, about.parameters))
            if rows:
                yield "\n".join(["| parameter | default | |", "|---|---|---|", *rows])


def text():
    return "\n\n".join(parts()) + "\n"


if __name__ == "__main__":
    PAGE.write_text(text(), "utf-8")
