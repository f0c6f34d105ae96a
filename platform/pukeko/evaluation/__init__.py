"""Running folds and measuring the outcome. The metrics are declared here like any plugin's."""

from pukeko.core.declarations import Declaration
from pukeko.core.hooks import hookimpl

SUMMARIES = {
    "accuracy": "The share of decisions that are right.",
    "balanced_accuracy": "The mean of the classes' recalls.",
    "kappa": "Cohen's agreement beyond chance.",
    "mcc": "Matthews' correlation between decisions and classes.",
    "auc": "The area under the ROC curve.",
    "pr_area": "The area under the precision-recall curve, as average precision.",
    "ks": "The largest gap between the true and false positive rates.",
    "gini": "Twice the AUC, less 1.",
    "brier": "The mean squared error of the probabilities.",
    "log_loss": "The mean surprise at the true class, in nats.",
    "cost": "The total cost of the decisions.",
    "mean_cost": "The cost for each row.",
    "r2": "The share of the target's variance that is explained.",
    "correlation": "Pearson's correlation between predictions and the target.",
    "mae": "The mean absolute error.",
    "rmse": "The root mean squared error.",
    "rae": "The absolute error, relative to always predicting the training average.",
    "rrse": "The root squared error, relative to always predicting the training average.",
}


@hookimpl
def pukeko_metrics() -> list[Declaration]:
    return [
        Declaration(name, f"{__name__}.metrics:{name}", summary)
        for name, summary in SUMMARIES.items()
    ]
