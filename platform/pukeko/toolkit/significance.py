"""Chi-square and F tests, and the merging of groups that they cannot tell apart.

p-values are logarithms: on large data they would all underflow to 0, and tie. A table has a line
for each group, of weights by class or, for the F test, of the weight, sum and sum of squares.
"""

import math
from typing import NamedTuple

import numpy as np

from pukeko.data.arrays import Flags, Floats, Ints, totals
from pukeko.toolkit.kernels import kernel, signed

PEARSON, LIKELIHOOD_RATIO, F_TEST = range(3)
# Beyond this many groups only neighbours are merged, since all pairs would take too long.
MOST_COMPARED = 64
MAX_TERMS, PRECISION, TINY = 100_000, 1e-14, 1e-300


class Results(NamedTuple):
    statistic: Floats
    df: Floats
    # The F test's second degrees of freedom; NaN for chi-square.
    df_within: Floats
    log_p: Floats


def tested(lines: Floats, starts: Ints, test: int) -> Results:
    """Test whether the groups of each table differ. `starts` cuts `lines` into tables."""
    results = np.zeros((4, len(starts) - 1))
    _test_each(np.ascontiguousarray(lines), _weights(lines, test), starts, test, results)
    return Results(*results)


def log_f_tails(statistics: Floats, df: Floats, df_within: Floats) -> Floats:
    log_p = np.zeros(statistics.shape)
    _log_f_tails(statistics.ravel(), df.ravel(), df_within.ravel(), log_p.ravel())
    return log_p


def merge_groups(
    lines: Floats,
    starts: Ints,
    is_ordered: Flags,
    first_floats: Flags,
    test: int,
    alpha: float | None,
    least_weight: float,
) -> tuple[Ints, Results]:
    """Merge each table's most alike lines, down to two, while their p-value exceeds `alpha`.

    Without `alpha`, go all the way and keep the most significant stage. Then fold in the groups
    below `least_weight`. In an ordered table only neighbours merge, but a first line that floats
    may join any. Returns the line that leads each line's group, and the tests of the groups.
    """
    leaders, results = np.arange(len(lines)), np.zeros((4, len(starts) - 1))
    limit = math.nan if alpha is None else math.log(alpha)
    settings = test, limit, float(least_weight)
    tables = lines.copy(), _weights(lines, test), starts
    _merge_tables(*tables, is_ordered, first_floats, *settings, leaders, results)
    return leaders, Results(*results)


def _weights(lines: Floats, test: int) -> Floats:
    return np.array(lines[:, 0] if test == F_TEST else totals(lines))


@kernel
def _log_chi_square_tail(statistic: float, df: float) -> float:
    a, x = df / 2, statistic / 2
    if x <= 0 or a <= 0:
        return 0.0
    if df == 1 and x < 500:
        return math.log(math.erfc(math.sqrt(x)))
    front = a * math.log(x) - x - math.lgamma(a)
    if x < a + 1:
        term = total = 1 / a
        for step in range(1, MAX_TERMS):
            term *= x / (a + step)
            total += term
            if term < total * PRECISION:
                break
        return math.log1p(-math.exp(front) * total)
    # Legendre's continued fraction for the upper incomplete gamma function.
    value = upper = x + 1 - a
    lower = 0.0
    for step in range(1, MAX_TERMS):
        numerator, denominator = step * (a - step), x + 1 - a + 2 * step
        lower, upper = 1 / (denominator + numerator * lower), denominator + numerator / upper
        value *= upper * lower
        if abs(upper * lower - 1) < PRECISION:
            break
    return front - math.log(value)


@kernel
def _log_f_tail(statistic: float, df: float, df_within: float) -> float:
    if not (statistic > 0 and df > 0 and df_within > 0):
        return 0.0
    a, b, scale = df_within / 2, df / 2, df_within + df * statistic
    x, rest = df_within / scale, df * statistic / scale
    front = a * math.log(x) + b * math.log(rest)
    front += math.lgamma(a + b) - math.lgamma(a) - math.lgamma(b)
    # The continued fraction for the incomplete beta function converges on the smaller tail.
    mirrored = x > (a + 1) / (a + b + 2)
    if mirrored:
        a, b, x = b, a, rest
    value = upper = 1.0
    lower = 0.0
    for step in range(1, MAX_TERMS):
        m = step // 2
        numerator = -(a + m) * (a + b + m) if step % 2 else m * (b - m)
        numerator *= x / ((a + step - 1) * (a + step))
        lower, upper = 1 / (1 + numerator * lower + TINY), 1 + numerator / upper + TINY
        value *= upper * lower
        if step % 2 and abs(upper * lower - 1) < PRECISION:
            break
    tail = front - math.log(a * value)
    return math.log1p(-min(math.exp(tail), 1 - 1e-16)) if mirrored else tail


@kernel
def _log_f_tails(statistics: Floats, df: Floats, df_within: Floats, log_p: Floats) -> None:
    for at in range(len(log_p)):
        log_p[at] = _log_f_tail(statistics[at], df[at], df_within[at])


@kernel
def _test(
    lines: Floats, weights: Floats, chosen: Ints, test: int
) -> tuple[float, float, float, float]:
    total = 0.0
    for line in chosen:
        total += weights[line]
    df = len(chosen) - 1.0
    if df < 1:
        return 0.0, 0.0, math.nan, 0.0
    if test == F_TEST:
        mean = between = within = squares = 0.0
        for line in chosen:
            mean += lines[line, 1] / total
        for line in chosen:
            own_mean = lines[line, 1] / lines[line, 0]
            between += lines[line, 0] * (own_mean - mean) ** 2
            within += lines[line, 2] - own_mean * lines[line, 1]
            squares += lines[line, 2]
        noise, df_within = 1e-13 * squares, total - len(chosen)
        if between <= noise or df_within <= 0:
            return 0.0, df, max(df_within, 0.0), 0.0
        statistic = between / df / (max(within, noise) / df_within)
        return statistic, df, df_within, _log_f_tail(statistic, df, df_within)
    statistic, n_classes = 0.0, 0
    for label in range(lines.shape[1]):
        share = 0.0
        for line in chosen:
            share += lines[line, label] / total
        if share > 0:
            n_classes += 1
            for line in chosen:
                seen, expected = lines[line, label], share * weights[line]
                if test == PEARSON:
                    statistic += (seen - expected) ** 2 / expected
                elif seen > 0:
                    statistic += 2 * seen * math.log(seen / expected)
    df *= n_classes - 1
    statistic = statistic if statistic > 1e-13 * total else 0.0
    return statistic, df, math.nan, _log_chi_square_tail(statistic, df)


@kernel
def _test_each(lines: Floats, weights: Floats, starts: Ints, test: int, results: Floats) -> None:
    for table in range(len(starts) - 1):
        result = _test(lines, weights, np.arange(starts[table], starts[table + 1]), test)
        for part in range(4):
            results[part, table] = result[part]


@kernel
def _join(
    lines: Floats, weights: Floats, leaders: Ints, groups: Ints, kept: int, gone: int
) -> Ints:
    """Merge the group at position `gone` into that at `kept`, and return the groups left."""
    for label in range(lines.shape[1]):
        lines[groups[kept], label] += lines[groups[gone], label]
    weights[groups[kept]] += weights[groups[gone]]
    leaders[groups[gone]] = groups[kept]
    for at in range(gone, len(groups) - 1):
        groups[at] = groups[at + 1]
    return groups[:-1]


@kernel
def _thinned(lines: Floats, weights: Floats, leaders: Ints, groups: Ints, test: int) -> Ints:
    """Merge the most alike neighbours until `MOST_COMPARED` groups are left."""
    alike = np.full(len(lines), math.nan)
    while len(groups) > MOST_COMPARED:
        best = signed(0)
        for at in range(len(groups) - 1):
            if math.isnan(alike[groups[at]]):
                alike[groups[at]] = _test(lines, weights, groups[at : at + 2], test)[3]
            best = at if alike[groups[at]] > alike[groups[best]] else best
        alike[groups[best]] = alike[groups[max(best - 1, 0)]] = math.nan
        groups = _join(lines, weights, leaders, groups, best, best + 1)
    return groups


@kernel
def _lined_up(lines: Floats, weights: Floats, test: int) -> Ints:
    """Order lines so that neighbours are alike: by mean, or by commonest class and its share."""
    keys = np.empty(len(lines))
    for line in range(len(lines)):
        top = 1 if test == F_TEST else lines[line].argmax()
        keys[line] = lines[line, top] / weights[line] + 2 * top
    return np.argsort(keys, kind="mergesort")


@kernel
def _merged(
    lines: Floats,
    weights: Floats,
    leaders: Ints,
    groups: Ints,
    is_ordered: bool,
    floats: bool,
    test: int,
    limit: float,
    n_left: int,
    least_weight: float,
) -> tuple[Ints, int]:
    """Merge down to `n_left` groups while p exceeds `limit`, then fold in the small ones.

    Also return the number of groups at the most significant stage on the way.
    """
    slots, pair = np.empty(len(lines), np.int64), np.empty(2, np.int64)
    for at in range(len(groups)):
        slots[groups[at]] = at
    alike = np.full((len(groups), len(groups)), math.nan)
    folding, record, best_stage = False, math.inf, len(groups)
    while len(groups) > 1:
        small, lightest = -1, least_weight
        if folding:
            for at in range(len(groups)):
                if weights[groups[at]] < lightest:
                    small, lightest = at, weights[groups[at]]
            if small < 0:
                break
        elif limit == -math.inf:
            log_p = _test(lines, weights, groups, test)[3]
            if log_p <= record:
                record, best_stage = log_p, len(groups)
        highest, first, second = -math.inf, signed(0), signed(1)
        for one in range(len(groups) - 1):
            is_free = not is_ordered or (floats and one == 0)
            for other in range(one + 1, len(groups) if is_free else one + 2):
                if small in (-1, one, other):
                    pair[0], pair[1] = groups[one], groups[other]
                    cached = slots[pair[0]], slots[pair[1]]
                    if math.isnan(alike[cached]):
                        alike[cached] = _test(lines, weights, pair, test)[3]
                    if alike[cached] > highest + 1e-12:
                        highest, first, second = alike[cached], one, other
        if not folding and (len(groups) <= n_left or highest <= limit):
            folding = True
            continue
        for slot in range(len(alike)):
            alike[slot, slots[groups[second]]] = alike[slots[groups[second]], slot] = math.nan
        # The later group keeps its place, so that a floating line takes its partner's.
        groups, floats = _join(lines, weights, leaders, groups, second, first), floats and first > 0
    return groups, best_stage


@kernel
def _merge_tables(
    all_lines: Floats,
    all_weights: Floats,
    starts: Ints,
    is_ordered: Flags,
    first_floats: Flags,
    test: int,
    limit: float,
    least_weight: float,
    all_leaders: Ints,
    results: Floats,
) -> None:
    for table in range(len(starts) - 1):
        start, end = starts[table], starts[table + 1]
        lines, weights = all_lines[start:end], all_weights[start:end]
        ordered, floats = is_ordered[table], first_floats[table]
        leaders, groups = np.arange(end - start), np.arange(end - start)
        if len(groups) > MOST_COMPARED:
            groups, kept = groups if ordered else _lined_up(lines, weights, test), ordered & floats
            groups = groups[: kept + len(_thinned(lines, weights, leaders, groups[kept:], test))]
        n_left, own_limit = min(len(groups), 2), limit
        if math.isnan(limit):
            own_limit = -math.inf
            trial = lines.copy(), weights.copy(), leaders.copy(), groups.copy()
            n_left = _merged(*trial, ordered, floats, test, own_limit, n_left, 0.0)[1]
        rules = ordered, floats, test, own_limit, n_left, least_weight
        result = _test(lines, weights, _merged(lines, weights, leaders, groups, *rules)[0], test)
        for part in range(4):
            results[part, table] = result[part]
        for line in range(len(leaders)):
            leader = line
            while leaders[leader] != leader:
                leader = leaders[leader]
            leaders[line], all_leaders[start + line] = leader, start + leader
