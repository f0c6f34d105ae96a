"""The `pukeko` command, and how its process starts and ends."""

import atexit
import gc
import io
import os
import signal
import sys
from typing import Any, NoReturn

import click

from pukeko.cli import commands, console, options
from pukeko.cli.plugin_commands import plugin
from pukeko.core.display import printable
from pukeko.core.errors import PukekoError, suggestion
from pukeko.core.files import discard_drafts

BAD_INPUT, BROKEN_PIPE = 2, 141
SYNONYMS = {"score": "predict", "fit": "train", "test": "evaluate", "compare": "evaluate"}


class Refusal(click.ClickException):
    exit_code = BAD_INPUT


class Pukeko(click.Group):
    def __init__(self, *arguments: Any, **more: Any) -> None:
        super().__init__(*arguments, **more)
        for command in (self, *self.commands.values(), *plugin.commands.values()):
            command.params.append(options.plugin)

    def make_context(self, *arguments: Any, **more: Any) -> click.Context:
        try:
            return super().make_context(*arguments, **more)
        except PukekoError as error:
            raise Refusal(printable(str(error))) from None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with console.listening():
                return super().invoke(ctx)
        except PukekoError as error:
            raise Refusal(printable(str(error))) from None
        except MemoryError:
            raise Refusal("There is not enough memory for this. Try fewer --jobs.") from None
        except click.UsageError as error:
            # One message, without the usage lines that click would put before it.
            command = error.ctx.command_path if error.ctx else "pukeko"
            message = f"{error.format_message()} See '{command} --help'."
            raise Refusal(printable(" ".join(message.split()))) from None

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        if args[0] not in self.commands and not ctx.resilient_parsing:
            advice = suggestion(SYNONYMS.get(args[0], args[0]), self.commands)
            raise Refusal(f"There is no command {args[0]!r}. {advice}")
        ctx.meta["arguments"] = list(args)
        return super().resolve_command(ctx, args)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(
    "pukeko",
    cls=Pukeko,
    commands=commands.ALL,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="pukeko")
def cli() -> None:
    """A plugin-based data-mining workbench.

    \b
    Example:
      pukeko evaluate sample:credit -m c45 -m zero_r --cost bad good 5
    """


def run() -> NoReturn:
    signal.signal(signal.SIGINT, _interrupted)
    signal.signal(signal.SIGTERM, _interrupted)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    # Importing the numerical libraries makes many objects and no garbage.
    gc.set_threshold(200_000)
    try:
        cli()
    except SystemExit as ending:
        _leave(ending.code if isinstance(ending.code, int) else 1)
    _leave(0)


def _interrupted(number: int, frame: Any) -> NoReturn:
    # An exception would be lost in a callback of numba's, or wait for a kernel on another thread.
    discard_drafts()
    console.abandon("Interrupted.")
    os._exit(128 + number)


def _leave(status: int) -> NoReturn:
    """End without unloading the libraries, which takes longer than a small job does."""
    try:
        sys.stdout.flush()
        sys.stderr.flush()
    except OSError:
        status = status or BROKEN_PIPE
    atexit._run_exitfuncs()
    os._exit(status)
