"""In how many ways a column's categories could have been merged."""

import functools
import math

import numpy as np

from pukeko import Flags, Floats, Ints


def log_multipliers(
    sizes: Ints, n_groups: Ints, is_ordered: Flags, has_missing: Flags, exhaustive: bool
) -> Floats:
    cases = zip(sizes.tolist(), n_groups.tolist(), is_ordered.tolist(), has_missing.tolist())
    return np.array([_log_multiplier(*case, exhaustive) for case in cases])


@functools.lru_cache(maxsize=2**16)
def _log_multiplier(
    size: int, groups: int, ordered: bool, missing: bool, exhaustive: bool
) -> float:
    if groups < 2:
        return 0.0
    if not ordered:
        ways = _stirling(size, groups)
    elif missing:
        ways = math.comb(size - 2, groups - 2) + groups * math.comb(size - 2, groups - 1)
    else:
        ways = math.comb(size - 1, groups - 1)
    if exhaustive:
        # Biggs's counts alone let noise split too often when there are many labels.
        ways = max(ways, size * (size - 1 if ordered else size**2 - 1) // 2)
    return math.log(ways)


def _stirling(size: int, groups: int) -> int:
    """The number of ways to part `size` things into `groups` sets."""
    terms = ((-1) ** i * math.comb(groups, i) * (groups - i) ** size for i in range(groups))
    return sum(terms) // math.factorial(groups)
