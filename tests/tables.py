"""Seeded tables for tests."""

import numpy as np
import pandas as pd


def mixed(seed=0, n_rows=300, n_classes=2, missing=0.1):
    """Numeric, nominal and ordinal inputs with gaps, and classes that depend on them."""
    rng = np.random.default_rng(seed)
    size, count = rng.normal(size=n_rows).round(2), rng.integers(0, 6, n_rows).astype(float)
    colour, grade = rng.integers(0, 4, n_rows), rng.integers(0, 3, n_rows)
    signal = size + (colour == 1) * 1.5 + grade * 0.6 + (count > 3) + rng.normal(0, 0.7, n_rows)
    cuts = np.quantile(signal, np.linspace(0, 1, n_classes + 2)[2:-1])
    inputs = pd.DataFrame(
        {
            "size": size,
            "colour": np.array(["red", "O'Brien", "blue", "green"], object)[colour],
            "count": count,
            "grade": pd.Categorical.from_codes(grade, ["low", "mid", "high"], ordered=True),
            "noise": rng.random(n_rows),
        }
    )
    classes = np.array([f"c{n_classes - index}" for index in range(n_classes)])
    target = pd.Series(classes[np.searchsorted(cuts, signal)], name="class", dtype=object)
    return inputs.mask(rng.random(inputs.shape) < missing), target


def crossed(*counts, labels=None):
    """Rows for a table of counts: a label of `x` for each line, a class for each column."""
    labels = labels or [f"x{line}" for line in range(len(counts))]
    rows = [
        (label, f"c{index}")
        for label, line in zip(labels, counts)
        for index, count in enumerate(line)
        for _ in range(count)
    ]
    return pd.DataFrame(rows, columns=["x", "y"])


def mixed_frame(*arguments, **options):
    inputs, target = mixed(*arguments, **options)
    return inputs.join(target)
