"""The commands. `pukeko` imports each verb on first use, which keeps `--help` quick."""

import os
import shlex
import sys
from pathlib import Path
from typing import Any

import click

import pukeko
from pukeko.cli import console, options
from pukeko.cli.flow_commands import run
from pukeko.cli.plugin_commands import plugin
from pukeko.core.declarations import MODELS, PREPARERS
from pukeko.core.display import printable
from pukeko.core.files import check_writable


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
@options.data
@options.as_json
def evaluate(
    data: str,
    specs: tuple[str, ...],
    by: str | None,
    test: str | None,
    page: str | None,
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
        _check_output(page, *filter(None, [data, test]))
    table = pukeko.read(data, **options.for_read(given))
    report = pukeko.evaluate(table, models, by, test=test, test_reading=options.for_reading(given))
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
    _check_output(output, data)
    fitted = pukeko.train(pukeko.read(data, **options.for_read(given)), model)
    pukeko.save(fitted, output)
    if as_json:
        console.print_report(pukeko.show(fitted), as_json)
    else:
        rows = pukeko.counted(fitted.provenance_["rows"], "row")
        click.echo(printable(f"Trained {fitted} on {rows}, and saved it as {output}."))


@click.command()
@click.argument("model")
@click.argument("data")
@click.option("-o", "--output", metavar="FILE", help="Its ending sets the format.  [default: CSV]")
@options.scored_data
@options.trust
def predict(model: str, data: str, output: str | None, trust: bool, **given: Any) -> None:
    """Score new rows with a saved model.

    It writes the id columns, the prediction and each class's probability.

    \b
    Example:
      pukeko predict credit.pukeko applicants.csv -o scores.csv
    """
    from pukeko.workbench.scoring import scored_pieces

    _check_table_output(output, model, data)
    loaded = pukeko.load(model, trust=trust)
    if output is None:
        console.print_tables(scored_pieces(loaded, data, **given))
    else:
        pukeko.predict_into(loaded, data, output, **given)


@click.command()
@click.argument("model")
@click.option("--view", metavar="NAME", help="summary, or for a tree: tree, rules, gains or risk.")
@click.option("--data", metavar="FILE", help="Show a tree's figures on these rows.")
@click.option(
    "--depth", type=click.IntRange(0), metavar="N", help="tree: show only so many levels."
)
@click.option(
    "--class", "--positive", "target_class", metavar="CLASS", help="gains: of this class."
)
@click.option(
    "--profit",
    "profits",
    type=(str, float),
    multiple=True,
    metavar="CLASS VALUE",
    help="gains: of profit, with this much for a row of the class.",
)
@click.option("--percentiles", type=float, metavar="STEP", help="gains: by steps of this percent.")
@options.reading
@options.trust
@options.as_json
def show(model: str, profits: Any, trust: bool, as_json: bool, **given: Any) -> None:
    """Show what a saved model learned.

    \b
    Examples:
      pukeko show credit.pukeko
      pukeko show credit.pukeko --view gains --percentiles 10 --data test.csv
    """
    reading = options.for_reading(given)
    own = {name: value for name, value in given.items() if name not in reading}
    loaded = pukeko.load(model, trust=trust)
    report = pukeko.show(loaded, reading=reading, profits=dict(profits) or None, **own)
    console.print_report(report, as_json)


@click.command()
@click.argument("model")
@click.option("--to", metavar="FORMAT", required=True, help="sql, spss, rules, dot or svg.")
@click.option("-o", "--output", metavar="FILE", help="Write it here instead of printing it.")
@click.option("--table", metavar="NAME", help="sql: the table to read.  [default: data]")
@click.option(
    "--mode",
    metavar="assign|select",
    help="sql, spss: score all rows, or keep those of each --node.  [default: assign]",
)
@click.option("--node", "nodes", type=int, multiple=True, metavar="N", help="A node to select.")
@click.option("--sideways", is_flag=True, default=None, help="dot, svg: put the root on the left.")
@click.option("--depth", type=click.IntRange(0), metavar="N", help="dot, svg: draw so many levels.")
@options.trust
def export(model: str, to: str, output: str | None, nodes: Any, trust: bool, **given: Any) -> None:
    """Write a model as a query, syntax or a picture.

    \b
    Examples:
      pukeko export credit.pukeko --to sql --table applicants
      pukeko export credit.pukeko --to svg --depth 3 -o tree.svg
    """
    if output is not None:
        _check_output(output, model)
    text = pukeko.export(pukeko.load(model, trust=trust), to, output, nodes=nodes or None, **given)
    if output is None:
        console.print_text(text.encode())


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
    _check_table_output(output, data, apply_to)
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


def _check_table_output(output: str | None, *inputs: str | None) -> None:
    from pukeko.data.files import writer_for

    if output is not None:
        _check_output(output, *filter(None, inputs))
        writer_for(output)


def _check_output(output: str, *inputs: str) -> None:
    check_writable(output)
    for path in map(Path, inputs):
        if os.path.isfile(path) and os.path.exists(output) and path.samefile(output):
            raise pukeko.DataError(f"Writing {output} would destroy the input. Name another file.")


ALL = [
    explore,
    profile,
    evaluate,
    train,
    predict,
    show,
    export,
    transform,
    select,
    run,
    list_,
    describe,
    plugin,
]
