"""The commands for plugins' authors."""

import shlex
from pathlib import Path

import click

import pukeko
from pukeko.cli import console, options


@click.group()
def plugin() -> None:
    """Start, check and list plugins.

    \b
    Example:
      pukeko plugin new nearest_mean --role classifier
    """


@plugin.command()
@click.argument("name")
@click.option(
    "--role",
    default="classifier",
    metavar="ROLE",
    help="classifier, meta_classifier, filter, resampler or evaluator.  [default: classifier]",
)
def new(name: str, role: str) -> None:
    """Write the folder NAME: a package with a working component, and its tests.

    \b
    Example:
      pukeko plugin new squash --role filter
    """
    component = pukeko.new_plugin(name, role)
    folder = shlex.quote(name if Path(name).is_absolute() else f"./{name}")
    click.echo(pukeko.printable(f"Wrote {name}. Next:"))
    click.echo(pukeko.printable(f"  pip install -e {folder} && pukeko plugin check {component}"))


@plugin.command()
@click.argument("name")
@options.as_json
def check(name: str, as_json: bool) -> None:
    """Check a plugin, a component or a .py file. It exits with 1 if a check fails.

    \b
    Example:
      pukeko plugin check zero_r
    """
    from pukeko.testing import check_plugin

    findings = check_plugin(name)
    console.print_report(findings, as_json)
    click.get_current_context().exit(console.FAILED if findings.failures else 0)


@plugin.command("list")
@options.as_json
def list_(as_json: bool) -> None:
    """List each plugin's package, version and components, or why it failed.

    \b
    Example:
      pukeko plugin list
    """
    console.print_report(pukeko.plugins(), as_json)
