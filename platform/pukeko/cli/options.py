"""The options that several commands share."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import click

from pukeko.core.monitor import note
from pukeko.core.plugin_files import load_plugin
from pukeko.core.threads import threads

type Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

ROLES: dict[str, dict[str, Any]] = {
    "--target": {"metavar": "COLUMN", "help": "What to predict.  [default: the last column]"},
    "--positive": {"metavar": "CLASS", "help": "The class of interest.  [default: the rarer one]"},
    "--cost": {
        "metavar": "ACTUAL PREDICTED VALUE",
        "nargs": 3,
        "multiple": True,
        "help": "The cost of one kind of error. Others cost 1.",
    },
    "--id": {"metavar": "COLUMN", "multiple": True, "help": "Carry it, but do not learn from it."},
    "--ignore": {"metavar": "COLUMN", "multiple": True, "help": "Leave it out."},
    "--weight": {"metavar": "COLUMN", "help": "How many rows each row stands for."},
    "--group": {"metavar": "COLUMN", "help": "Keep rows with one value on one side of any split."},
    "--time": {"metavar": "COLUMN", "help": "Train on earlier rows and test on later ones."},
    "--type": {
        "metavar": "COLUMN TYPE",
        "nargs": 2,
        "multiple": True,
        "help": "numeric, ordinal, nominal or date.",
    },
    "--order": {
        "metavar": "COLUMN A,B,C",
        "nargs": 2,
        "multiple": True,
        "help": "Make it ordinal, with these labels from lowest to highest.",
    },
    "--outcome": {
        "metavar": "CLASS A,B,C",
        "nargs": 2,
        "multiple": True,
        "help": "Make a class of these values of the target. Others are left out.",
    },
    "--seed": {"type": int, "metavar": "N", "help": "For every random draw.  [default: 1]"},
}
READING: dict[str, dict[str, Any]] = {
    "--encoding": {"metavar": "NAME", "help": "Of a text file, such as cp1251."},
    "--separator": {"metavar": "CHARACTER", "help": "Between fields, or 'tab'."},
    "--header/--no-header": {"default": None, "help": "Whether the first row holds the names."},
    "--decimal": {"metavar": ".|,", "help": "The decimal mark."},
    "--dates": {"metavar": "day-first|month-first", "help": "How 01/02/2025 is meant."},
    "--sheet": {"metavar": "NAME", "help": "Of a workbook; a name or a number from 1."},
    "--table": {"metavar": "NAME", "help": "Of an SQLite database."},
    "--query": {"metavar": "SELECT", "help": "For an SQLite database."},
}


def _together(*decorators: Decorator) -> Decorator:
    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def _options(table: Mapping[str, dict[str, Any]], **more: Any) -> Decorator:
    return _together(*(click.option(flag, **about, **more) for flag, about in table.items()))


def _hold_to_jobs(context: click.Context, _: Any, jobs: int | None) -> None:
    context.with_resource(threads(jobs))


def _note_no_effect(_: Any, option: click.Parameter, value: Any) -> None:
    if value not in (None, ()):
        note(f"{option.opts[0]} was settled when the model was trained, so it has no effect here.")


def _only_one(_: Any, option: click.Parameter, specs: tuple[str, ...]) -> str:
    if len(specs) > 1:
        raise click.UsageError("This command takes one spec, so give -m once. Join steps by '|'.")
    return specs[0]


def spec(about: str) -> Decorator:
    return click.option(
        *("-m", "--model", "spec"),
        metavar="SPEC",
        multiple=True,
        required=True,
        callback=_only_one,
        help=about,
    )


by = click.option(
    "--by", metavar="SPEC", help="The evaluator.  [default: cv; with --time, time_split]"
)
jobs = click.option(
    "--jobs",
    type=int,
    metavar="N",
    callback=_hold_to_jobs,
    expose_value=False,
    help="Threads to use.  [default: all cores]",
)
plugin = click.Option(
    ["--plugin"],
    metavar="FILE.py",
    multiple=True,
    is_eager=True,
    expose_value=False,
    callback=lambda _, __, paths: list(map(load_plugin, paths)),
    help="Run this file, and use the components in it.",
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
trust = click.option("--trust", is_flag=True, help="Open a model that holds a pickle.")
reading = _options(READING)
data = _together(_options(ROLES), reading, jobs)
# Scripts pass one set of options to every command that reads data.
scored_data = _together(
    _options({"--id": ROLES["--id"]}),
    _options(
        {flag: about for flag, about in ROLES.items() if flag != "--id"},
        hidden=True,
        expose_value=False,
        callback=_note_no_effect,
    ),
    reading,
    jobs,
)


def for_reading(options: Mapping[str, Any]) -> dict[str, Any]:
    """Pick the options that say how a file's text is to be read."""
    names = [flag.partition("/")[0].removeprefix("--") for flag in READING]
    return {name: options[name] for name in names}


def for_read(options: Mapping[str, Any]) -> dict[str, Any]:
    """Translate the `data` options to the arguments of `pukeko.read`."""
    given = {name: value for name, value in options.items() if value is not None}
    given["types"] = dict(given.pop("type")) | _lists(given.pop("order"))
    given["outcomes"] = _lists(given.pop("outcome"))
    given["costs"] = given.pop("cost")
    return given


def _lists(pairs: Sequence[tuple[str, str]]) -> dict[str, list[str]]:
    lists: dict[str, list[str]] = {}
    for name, labels in pairs:
        lists.setdefault(name, []).extend(label.strip() for label in labels.split(","))
    return lists


amount = click.option(
    "--amount", metavar="COLUMN", help="cutoffs: costs are for each unit of this."
)
