"""Time everything that is registered: `python -m tests.benchmarks.sweep [PART OF A NAME ...]`.

Each cell goes to stderr as it is done. The worst gaps come last, on stdout.
"""

import multiprocessing
import sys

import pukeko
from tests.benchmarks.sweep import cells
from tests.benchmarks.sweep.tables import SHAPES

MOST_SECONDS, MOST_GROWTH, GAPS_SHOWN = 120, 13, 60
# A gap of fewer seconds is noise, or a fixed cost that nobody waits for.
LEAST_GAP = 0.02


def everything():
    def names(*roles):
        return [entry.name for entry in pukeko.registry().entries(roles)]

    components = names(*pukeko.PREPARERS, *pukeko.MODELS)
    yield from (("component", name) for name in components)
    yield from (("widening", name) for name in [*components, "verbs"])
    yield from (("evaluator", name) for name in names(pukeko.Role.EVALUATOR))
    yield from (("file_format", ending) for ending in cells.ENDINGS)
    yield from (("verbs", spec) for spec in ("c45", "scorecard", "random_forest(n=5)"))
    yield ("interfaces", "c45")


def main(wanted):
    context, gaps, n_cells = multiprocessing.get_context("spawn"), [], 0
    pool = context.Pool(1)
    for kind, name in everything():
        for shape in SHAPES:
            if wanted and not any(part in f"{kind} {name} {shape}" for part in wanted):
                continue
            try:
                found = pool.apply_async(cells.measured, (kind, name, shape)).get(MOST_SECONDS)
            except Exception as error:
                print(f"| {name} | {shape} | not done: {error!r} |", flush=True)
                pool.terminate()
                pool, found = context.Pool(1), []
            for work, ours, peer, theirs in found:
                allowed = theirs * (MOST_GROWTH if peer in (cells.TENTH, cells.NARROWER) else 1)
                figures = f"{ours:.3f} s | {peer} | {theirs:.3f} s | {ours / theirs:.1f}x"
                line = f"| {work} | {shape} | {figures} |"
                print(line, file=sys.stderr, flush=True)
                gaps += [(ours / allowed, line)] * (ours - allowed > LEAST_GAP)
                n_cells += 1
    pool.terminate()
    print(f"{len(gaps)} of {n_cells} figures are behind.\n")
    print("| work | table | pukeko | beside | its time | ratio |\n|---|---|--:|---|--:|--:|")
    print(*(line for _, line in sorted(gaps, reverse=True)[:GAPS_SHOWN]), sep="\n")


if __name__ == "__main__":
    main(sys.argv[1:])
