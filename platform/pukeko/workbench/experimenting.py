"""Setting models against each other on several tables."""

from collections.abc import Mapping

from pukeko.core.errors import SpecError
from pukeko.core.monitor import collected_notes, progress
from pukeko.core.threads import threads
from pukeko.data.labels import unused_name
from pukeko.data.table import Table
from pukeko.evaluation.comparisons import ALPHA
from pukeko.evaluation.metric import metric_for, usual_metric
from pukeko.evaluation.running import Runner
from pukeko.reports.experiment import Experiment
from pukeko.roles.component import Component
from pukeko.workbench.evaluating import Models, evaluate, evaluator_for, named_models
from pukeko.workbench.reading import Data, as_table
from pukeko.workbench.training import suited_to


def experiment(
    data: Mapping[str, Data] | list[Data],
    models: Models,
    by: str | Component | None = None,
    *,
    metric: str | None = None,
    alpha: float = ALPHA,
    runner: Runner | None = None,
    jobs: int | None = None,
) -> Experiment:
    """Evaluate each model on each table, and compare them. One that fails stops no other.

    The first model is the baseline.
    """
    named = named_models(models)
    given = data.items() if isinstance(data, Mapping) else (("", source) for source in data)
    with threads(jobs), collected_notes(relay=True) as notes:
        tables: dict[str, Table] = {}
        for name, source in given:
            table = suited_to(list(named.values()), as_table(source))
            tables[unused_name(name or table.name, tables)] = table
        if not tables:
            raise SpecError("An experiment needs at least one table.")
        usual = {usual_metric(table) for table in tables.values()}
        metric = metric or (usual.pop() if len(usual) == 1 else "accuracy")
        for table in tables.values():
            metric = metric_for(metric, table)
        runner, evaluations = runner or Runner(), {}
        folds = [evaluator_for(table, by).divide(table.labelled()) for table in tables.values()]
        n_jobs = len(named) * sum(map(len, folds))
        with runner.expecting(n_jobs), progress("Experimenting", len(tables)) as advance:
            for name, table in tables.items():
                evaluations[name] = evaluate(table, named, by, runner=runner, keep_going=True)
                advance(1)
    names = {str(model): name for name, model in named.items()}
    return Experiment(evaluations, names, metric, alpha, notes)
