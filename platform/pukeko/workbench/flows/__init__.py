"""Flows. The built-in steps are declared here, through the same hook as any plugin's."""

from pukeko.core.declarations import Declaration
from pukeko.core.hooks import hookimpl

STEPS = {
    "table_steps:Read": "Read one or more files, with a join and a row filter.",
    "table_steps:Filter": "Keep some rows of a table.",
    "table_steps:Split": "Divide a table into train and test.",
    "table_steps:Transform": "Run filters and resamplers on a table.",
    "table_steps:Write": "Write a table, or an evaluation's folds.",
    "model_steps:Train": "Fit a model, or the best of an evaluation.",
    "model_steps:Load": "Open a model file.",
    "model_steps:Predict": "Score rows with a model.",
    "model_steps:Show": "Show a view of a model.",
    "model_steps:Export": "Write a model as a query, syntax or a picture.",
    "model_steps:Drift": "Set new rows against a model's baseline.",
    "result_steps:Profile": "Describe a table's columns.",
    "result_steps:Select": "Choose columns, and count the folds that agree.",
    "result_steps:Evaluate": "Measure models on one table.",
    "result_steps:Experiment": "Compare models across tables.",
    "result_steps:Check": "Fail the run when a metric is out of bounds.",
    "result_steps:Report": "Write results as one HTML page.",
}


@hookimpl
def pukeko_steps() -> list[Declaration]:
    return [
        Declaration(target.partition(":")[2].lower(), f"{__name__}.{target}", summary)
        for target, summary in STEPS.items()
    ]
