"""Made-up tables of five shapes. No algorithm was tuned on them."""

import functools

import numpy as np
import pandas as pd

# Rows, numeric columns, the number of labels in each nominal column, and classes.
SHAPES = {
    "small": (400, 6, (3, 5), 2),
    "tall": (100_000, 9, (3, 5, 12), 2),
    "wide": (1_500, 500, (3,) * 10, 2),
    "many labels": (20_000, 6, (4, 300, 1_500), 2),
    "many classes": (20_000, 12, (4, 8), 25),
}


@functools.cache
def made(shape, share=1.0):
    """The inputs and the target."""
    n_rows, n_numbers, widths, n_classes = SHAPES[shape]
    rng = np.random.default_rng(len(shape))
    numbers = rng.normal(size=(n_rows, n_numbers))
    logits = np.tanh(numbers[:, :6]) @ rng.normal(size=(6, n_classes))
    logits += np.outer(numbers[:, 0] * numbers[:, 1], rng.normal(size=n_classes))
    numbers[:, ::3] = np.exp(numbers[:, ::3]).round(2)
    numbers[:, 1::3] = (numbers[:, 1::3] * 4).round()
    numbers[rng.random(n_rows) < 0.05, 2] = np.nan
    inputs = pd.DataFrame(numbers).add_prefix("x")
    for at, width in enumerate(widths):
        codes = (width * rng.random(n_rows) ** 2).astype(int)
        logits += rng.normal(0, 0.5, (width, n_classes))[codes]
        inputs[f"c{at}"] = pd.Categorical.from_codes(codes, [f"v{n}" for n in range(width)])
    logits += rng.gumbel(size=logits.shape)
    classes = logits.argmax(axis=1)
    if n_classes == 2:
        lead = logits[:, 1] - logits[:, 0]
        classes = 1 * (lead > np.quantile(lead, 0.8))
    target = pd.Series(np.char.add("k", classes.astype(str)), name="y", dtype=object)
    return inputs[: int(share * n_rows)], target[: int(share * n_rows)]


@functools.cache
def with_columns(n_columns):
    """Sixty rows, so that what each column costs stands out. Half of the columns hold labels."""
    rng = np.random.default_rng(0)
    numbers = pd.DataFrame(rng.normal(size=(60, n_columns // 2)).round(2)).add_prefix("x")
    labels = pd.DataFrame(rng.choice(list("abc"), numbers.shape), dtype="category").add_prefix("c")
    target = np.where(numbers["x0"] + rng.normal(size=60) > 0.6, "k1", "k0")
    return numbers.join(labels), pd.Series(target, name="y", dtype=object)
