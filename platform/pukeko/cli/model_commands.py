"""The commands that use a saved model."""

from typing import Any

import click

import pukeko
from pukeko.cli import console, options
from pukeko.cli.outputs import check_output, check_table_output


@click.command()
@click.argument("model")
@click.argument("data")
@click.option("-o", "--output", metavar="FILE", help="Its ending sets the format.  [default: CSV]")
@click.option("--reasons", type=int, metavar="N", help="Add a tree's rule, or the N worst columns.")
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

    check_table_output(output, model, data)
    loaded = pukeko.load(model, trust=trust)
    if output is None:
        console.print_tables(scored_pieces(loaded, data, **given))
    else:
        pukeko.predict_into(loaded, data, output, **given)


@click.command()
@click.argument("model")
@click.option(
    "--view",
    metavar="NAME",
    help="summary, importance, cutoffs; for a tree: tree, rules, gains, risk.",
)
@click.option("--data", metavar="FILE", help="Take the figures from these rows.")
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
@click.option("--metric", metavar="NAME", help="importance: what is lost.")
@click.option("--repeats", type=int, metavar="N", help="importance: shuffles.  [default: 5]")
@options.amount
@click.option(
    "--cost",
    "costs",
    type=(str, str, float),
    multiple=True,
    metavar="ACTUAL PREDICTED VALUE",
    help="cutoffs: instead of the model's costs.",
)
@options.reading
@options.trust
@options.as_json
def show(model: str, profits: Any, costs: Any, trust: bool, as_json: bool, **given: Any) -> None:
    """Show what a saved model learned.

    \b
    Examples:
      pukeko show credit.pukeko
      pukeko show credit.pukeko --view gains --percentiles 10 --data test.csv
    """
    reading = options.for_reading(given)
    own = {name: value for name, value in given.items() if name not in reading}
    loaded = pukeko.load(model, trust=trust)
    report = pukeko.show(
        loaded, reading=reading, profits=dict(profits) or None, costs=costs or None, **own
    )
    console.print_report(report, as_json)


@click.command()
@click.argument("model")
@click.option("--to", metavar="FORMAT", required=True, help="sql, pmml, spss, rules, dot or svg.")
@click.option("-o", "--output", metavar="FILE", help="Write it here instead of printing it.")
@click.option("--table", metavar="NAME", help="sql: the table to read.  [default: data]")
@click.option("--dialect", metavar="NAME", help="sql: sqlite, duckdb or postgresql.")
@click.option("--verify", metavar="DATA", help="sql: run it on these rows first, against predict.")
@click.option(
    "--mode",
    metavar="assign|select",
    help="sql, spss: score all rows, or keep those of each --node.  [default: select with --node]",
)
@click.option("--node", "nodes", type=int, multiple=True, metavar="N", help="A node to select.")
@click.option("--sideways", is_flag=True, default=None, help="dot, svg: put the root on the left.")
@click.option("--depth", type=click.IntRange(0), metavar="N", help="dot, svg: draw so many levels.")
@options.trust
def export(
    model: str,
    to: str,
    output: str | None,
    nodes: Any,
    verify: str | None,
    trust: bool,
    **given: Any,
) -> None:
    """Write a model as a query, syntax or a picture.

    \b
    Examples:
      pukeko export credit.pukeko --to sql --table applicants
      pukeko export credit.pukeko --to svg --depth 3 -o tree.svg
    """
    if output is not None:
        check_output(output, model, *filter(None, [verify]))
    loaded = pukeko.load(model, trust=trust)
    if verify is not None:
        from pukeko.workbench.verifying import check_verifiable

        check_verifiable(to, {"nodes": nodes})
        found = pukeko.verify(loaded, verify, dialect=given["dialect"])
        if not found.passes:
            console.fail(found.finding)
        click.echo(found.finding, err=output is None)
    text = pukeko.export(loaded, to, output, nodes=nodes or None, **given)
    if output is None:
        console.print_text(text.encode())


@click.command()
@click.argument("model")
@click.argument("data")
@click.option(
    "--fail-above",
    type=click.FloatRange(0),
    metavar="PSI",
    help="Exit with 1 if any index is higher.",
)
@click.option("--baseline", metavar="FILE", help="Compare with these, not with the training rows.")
@options.reading
@options.trust
@options.as_json
def drift(
    model: str, data: str, fail_above: float | None, trust: bool, as_json: bool, **given: Any
) -> None:
    """Measure how far new rows have moved from the training rows.

    \b
    Example:
      pukeko drift credit.pukeko applicants.csv --fail-above 0.25
    """
    found = pukeko.drift(pukeko.load(model, trust=trust), data, **given)
    console.print_report(found, as_json)
    if failure := found.failure(fail_above):
        console.fail(failure)
