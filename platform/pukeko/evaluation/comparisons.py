"""Whether models really differ: on the same folds of one table, and across tables."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import special

from pukeko.data.arrays import Floats
from pukeko.evaluation.results import Result

ALPHA = 0.05


@dataclass(frozen=True)
class Comparison:
    model: str
    against: str
    metric: str
    # The mean over folds of the model's figure less the other's.
    difference: float
    t: float
    p: float
    p_holm: float
    # 1 where the model is significantly better, -1 where worse, else 0.
    verdict: int


def corrected_t_test(differences: Floats, test_share: float) -> tuple[float, float]:
    """Give t and its two-sided p. `test_share` is the test rows over the training rows.

    Folds share training rows, so the plain paired test finds differences that are not there.
    Nadeau, C. and Bengio, Y. (2003). Inference for the generalization error. Machine Learning 52.
    """
    n, mean = len(differences), float(differences.mean())
    error = math.sqrt((1 / n + test_share) * differences.var(ddof=1))
    if error <= 1e-12:
        return (0.0, 1.0) if abs(mean) <= 1e-12 else (math.copysign(math.inf, mean), 0.0)
    return mean / error, float(2 * special.stdtr(n - 1, -abs(mean / error)))


def holm(p_values: Floats) -> Floats:
    order, adjusted = np.argsort(p_values, kind="stable"), np.empty(len(p_values))
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)


def compared(results: Sequence[Result], metric: str, alpha: float = ALPHA) -> list[Comparison]:
    """Test each model against the first. With too few folds, there is no test."""
    if len(results) < 2:
        return []
    figures = np.array([result.by_fold[metric] for result in results])
    figures = figures[:, ~np.isnan(figures).any(axis=0)]
    if figures.shape[1] < 2:
        return []
    folds = results[0].folds
    share = sum(len(fold.rows) for fold in folds) / sum(fold.n_trained for fold in folds)
    sign = 1 if results[0].definitions[metric].higher_is_better else -1
    gaps = figures[1:] - figures[0]
    t, p = np.transpose([corrected_t_test(own, share) for own in gaps])
    return [
        Comparison(
            *(result.model, results[0].model, metric, float(own.mean())),
            *(float(statistic), float(plain), float(adjusted)),
            verdict=int(np.sign(own.mean())) * sign * bool(adjusted < alpha),
        )
        for result, own, statistic, plain, adjusted in zip(results[1:], gaps, t, p, holm(p))
    ]


@dataclass(frozen=True)
class Ranks:
    """Friedman's test of mean ranks, 1 being best, with Nemenyi's critical difference.

    Demšar, J. (2006). Statistical comparisons of classifiers over multiple data sets. JMLR 7, 1-30.
    """

    means: dict[str, float]
    n_tables: int
    chi_square: float
    p: float
    critical_difference: float

    @classmethod
    def of(cls, models: Sequence[str], merits: Floats, alpha: float = ALPHA) -> "Ranks":
        """`merits` has shape (tables, models), and higher is better."""
        from scipy import stats

        (n, k), ranks = merits.shape, stats.rankdata(-merits.round(12), axis=1)
        means, spread = ranks.mean(axis=0), ((ranks - (k + 1) / 2) ** 2).sum()
        statistic = n * n * (k - 1) * ((means - (k + 1) / 2) ** 2).sum() / spread if spread else 0.0
        width = stats.studentized_range.ppf(1 - alpha, k, np.inf) * math.sqrt(k * (k + 1) / 12 / n)
        p = float(special.chdtrc(k - 1, statistic))
        return cls(dict(zip(models, means.tolist())), n, float(statistic), p, float(width))

    def cliques(self) -> list[tuple[float, float]]:
        """The longest runs of mean ranks that the test cannot tell apart."""
        ranks, runs = sorted(self.means.values()), dict[float, float]()
        for low in ranks:
            high = max(rank for rank in ranks if rank - low <= self.critical_difference)
            if high > low:
                runs.setdefault(high, low)
        return [(low, high) for high, low in runs.items()]
