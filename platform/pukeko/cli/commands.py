"""The commands. `pukeko` imports each verb on first use, which keeps `--help` quick."""

import shlex
import sys
from pathlib import Path
from typing import Any

import click

import pukeko
from pukeko.cli import console, options
from pukeko.cli.flow_commands import run
from pukeko.cli.model_commands import drift, export, predict, show
from pukeko.cli.outputs import check_output, check_table_output
from pukeko.cli.plugin_commands import plugin
from pukeko.core.declarations import MODELS, PREPARERS
from pukeko.core.display import printable
from pukeko.core.files import check_not_binary


@click.command()
@click.argument("data", required=False)
@options.data
def explore(data: str | None, **given: Any) -> None:
    """Explore data and compare models, in the terminal.

    DATA is a table, or a workspace that the explorer saved.

    \b
    Example:
      pukeko explore sample:credit
    """
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise click.UsageError("The explorer needs a terminal.")
    from pukeko.explorer.app import Explorer

    Explorer(data, options.for_read(given)).run()


@click.command("list")
@click.argument("role", required=False)
@options.as_json
def list_(role: str | None, as_json: bool) -> None:
    """List the installed components, or those of one role.

    \b
    Example:
      pukeko list classifiers
    """
    console.print_report(pukeko.components(role), as_json)


@click.command()
@click.argument("name")
@options.as_json
def describe(name: str, as_json: bool) -> None:
    """Explain a component and its parameters.

    \b
    Example:
      pukeko describe c45
    """
    console.print_report(pukeko.describe(name), as_json)


@click.command()
@click.argument("data")
@options.data
@options.as_json
def profile(data: str, as_json: bool, **given: Any) -> None:
    """Show each column's type, role and statistics.

    \b
    Example:
      pukeko profile sample:credit
    """
    console.print_report(pukeko.profile(pukeko.read(data, **options.for_read(given))), as_json)


@click.command()
@click.argument("data")
@click.option(
    "-m",
    "--model",
    "specs",
    metavar="SPEC",
    multiple=True,
    required=True,
    help="Repeat to compare.",
)
@options.by
@click.option("--test", metavar="FILE", help="Train on all of DATA and test on this file.")
@click.option("--report", "page", metavar="OUT.html", help="Write a page with plots too.")
@click.option(
    "--cutoffs", is_flag=True, help="Add the approval rate, bad rate and cost by cut-off."
)
@options.amount
@options.data
@options.as_json
def evaluate(
    data: str,
    specs: tuple[str, ...],
    by: str | None,
    test: str | None,
    page: str | None,
    cutoffs: bool,
    amount: str | None,
    as_json: bool,
    **given: Any,
) -> None:
    """Measure models on rows that they have not seen.

    \b
    Examples:
      pukeko evaluate sample:credit -m c45 -m zero_r --cost bad good 5
      pukeko evaluate sample:iris -m 'c45(confidence=0.1)' --by 'cv(folds=5, repeats=3)'
    """
    models = [pukeko.build(spec, MODELS) for spec in specs]
    if page is not None:
        check_not_binary(page, "HTML")
        check_output(page, *filter(None, [data, test]))
    table = pukeko.read(data, **options.for_read(given))
    report = pukeko.evaluate(
        table,
        models,
        by,
        test=test,
        test_reading=options.for_reading(given),
        cutoffs=cutoffs,
        amount=amount,
    )
    console.print_report(report, as_json)
    if page is not None:
        command = shlex.join(["pukeko", *click.get_current_context().meta["arguments"]])
        pukeko.report(report, page, title=f"Evaluation on {Path(data).name}", recipe=[command])


@click.command()
@click.argument("data")
@options.spec("The model.")
@click.option("-o", "--output", metavar="MODEL", required=True, help="The file to write.")
@options.data
@options.as_json
def train(data: str, spec: str, output: str, as_json: bool, **given: Any) -> None:
    """Fit a model on all rows, and save it.

    \b
    Example:
      pukeko train sample:credit -m c45 -o credit.pukeko
    """
    model = pukeko.build(spec, MODELS)
    check_output(output, data)
    fitted = pukeko.train(pukeko.read(data, **options.for_read(given)), model)
    pukeko.save(fitted, output)
    if as_json:
        console.print_report(pukeko.show(fitted), as_json)
    else:
        rows = pukeko.counted(fitted.provenance_["rows"], "row")
        click.echo(printable(f"Trained {fitted} on {rows}, and saved it as {output}."))


@click.command()
@click.argument("data")
@options.spec("Filters and resamplers, joined by '|'.")
@click.option("-o", "--output", metavar="FILE", help="Its ending sets the format.  [default: CSV]")
@click.option("--apply-to", metavar="FILE", help="Learn from DATA, but write these rows.")
@options.data
def transform(data: str, spec: str, output: str | None, apply_to: str | None, **given: Any) -> None:
    """Write a table as filters and resamplers leave it.

    \b
    Example:
      pukeko transform sample:credit -m 'impute | smote | standardize' -o prepared.csv
    """
    built = pukeko.build(spec, PREPARERS)
    check_table_output(output, data, apply_to)
    table = pukeko.read(data, **options.for_read(given))
    made = pukeko.transform(table, built, apply_to=apply_to, **options.for_reading(given))
    if output is None:
        console.print_tables([made])
    else:
        pukeko.write(made, output)


@click.command()
@click.argument("data")
@options.spec("A selector, after any other filters and resamplers.")
@options.by
@options.data
@options.as_json
def select(data: str, spec: str, by: str | None, as_json: bool, **given: Any) -> None:
    """Choose columns, and see how often each is chosen across folds.

    \b
    Example:
      pukeko select sample:credit -m cfs
    """
    built = pukeko.build(spec, PREPARERS)
    table = pukeko.read(data, **options.for_read(given))
    console.print_report(pukeko.select(table, built, by), as_json)


ALL = [
    explore,
    profile,
    evaluate,
    train,
    predict,
    show,
    export,
    drift,
    transform,
    select,
    run,
    list_,
    describe,
    plugin,
]
