import pandas as pd
from sklearn.tree import DecisionTreeClassifier

import pukeko
from tests.benchmarks import timing
from tests.benchmarks.timing import benchmark, faster, fit_seconds, warm_seconds

RPART = "rpart(y ~ ., d, cp=1e-4, xval=0, maxcompete=0, maxsurrogate={})"
CHAID = """import time, warnings
warnings.simplefilter("ignore")
import pandas, CHAID
rows = pandas.read_csv("{}")
kinds = {{}}
for name, values in list(rows.items()):
    kinds[name] = "nominal" if values.dtype == object else "ordinal"
    if values.dtype == object:
        rows[name] = pandas.factorize(values)[0]
    else:
        rows[name] = pandas.qcut(values, 10, labels=False, duplicates="drop")
del kinds[rows.columns[-1]]
start = time.perf_counter()
CHAID.Tree.from_pandas_df(
    rows, kinds, rows.columns[-1], max_depth=3, min_parent_node_size=100, min_child_node_size=50
).build_tree()
print(time.perf_counter() - start)"""


@benchmark
def cart_and_quest_fit():
    for data in ("gmsc", "adult", "covertype-sample"):
        yield from _cart_and_quest_fit(data)


def _cart_and_quest_fit(data):
    inputs, target = timing.frame(data)
    # rpart's limits. Its cp is a share of the root's risk, and this is that share of its impurity.
    least = 1e-4 * (1 - (target.value_counts(normalize=True) ** 2).sum())
    limits = f"min_parent=20, min_child=7, max_depth=30, min_improvement={least}"
    for surrogates in (0, 5):
        work = f"`cart(surrogates={surrogates})` fit, {data}"
        ours = fit_seconds(f"cart({limits}, surrogates={surrogates})", inputs, target)
        others = {"rpart": timing.r_seconds("rpart", RPART.format(surrogates), data)}
        if data != "adult" and not surrogates:
            tree = DecisionTreeClassifier(
                min_samples_split=20, min_samples_leaf=7, max_depth=30, min_impurity_decrease=least
            )
            numbers = timing.coded(inputs)
            others["scikit-learn"] = timing.seconds(lambda: tree.fit(numbers, target))  # noqa: B023
        yield from timing.faster_than_best(work, ours, others, 3)
    quest = fit_seconds(f"quest({limits})", inputs, target)
    yield faster(f"`quest` fit, those limits, {data}", quest, "`cart`", ours, 1)
    quest, cart = (fit_seconds(spec, inputs, target) for spec in ("quest", "cart"))
    yield faster(f"`quest` fit, defaults, {data}", quest, "`cart`", cart, 1)


@benchmark
def chaid_fit():
    ours = fit_seconds("chaid(max_depth=3, min_parent=100, min_child=50)", *timing.frame("adult"))
    theirs = timing.python_seconds(CHAID.format(timing.converted("adult", "csv")))
    yield faster("`chaid` fit, adult, depth 3", ours, "PyPI CHAID", theirs, 30)


@benchmark
def tree_scoring():
    for data in ("gmsc", "covertype-sample"):
        yield from _tree_scoring(data)


def _tree_scoring(data):
    inputs, target = timing.frame(data)
    rows = inputs.iloc[pd.RangeIndex(1_000_000) % len(inputs)].copy()
    peer = DecisionTreeClassifier(min_samples_leaf=7).fit(timing.coded(inputs), target)
    numbers = timing.coded(rows)
    theirs = warm_seconds(lambda: peer.predict_proba(numbers))
    fitted = pukeko.build("cart(min_child=7, min_improvement=0)").fit(inputs, target)
    for jobs in (1, 2):
        with pukeko.threads(jobs):
            ours = warm_seconds(lambda: fitted.predict_proba(rows))
        work = f"scoring 1M rows of {data}, `cart`, {pukeko.counted(jobs, 'thread')}"
        yield faster(work, ours, "scikit-learn", theirs, 2)
