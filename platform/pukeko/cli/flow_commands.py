"""The command that runs flows."""

from typing import Any

import click

import pukeko
from pukeko.cli import console, options


def _settings(_: Any, option: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    for setting in given:
        if "=" not in setting:
            raise click.BadParameter(f"{setting!r} must look like NAME=VALUE.")
    return dict(setting.split("=", 1) for setting in given)


@click.command()
@click.argument("flow")
@click.option(
    "--set",
    "settings",
    metavar="NAME=VALUE",
    multiple=True,
    callback=_settings,
    help="Give a parameter another value.",
)
@click.option("--dry-run", is_flag=True, help="Check the flow and draw its graph.")
@click.option(
    "--cache", metavar="FOLDER", help="Where finished work is kept.  [default: by the flow]"
)
@click.option("--fresh", is_flag=True, help="Do all the work again.")
@click.option("--cluster", metavar="ADDRESS", help="Run the folds on this Dask scheduler.")
@options.jobs
@options.as_json
def run(flow: str, settings: dict[str, str], as_json: bool, **given: Any) -> None:
    """Run a flow: a graph of steps in a TOML file.

    It exits with 1 if a check or a model failed.

    \b
    Example:
      pukeko run examples/compare.toml --set data=loans.csv
    """

    def print_step(result: Any) -> None:
        if not as_json:
            console.print_report(result, as_json)
            click.echo()

    result = pukeko.run(flow, settings, on_step=print_step, **given)
    if as_json or given["dry_run"]:
        console.print_report(result, as_json)
    if failures := getattr(result, "failures", ()):
        console.fail(*failures)
