import threading
import time

import pytest

import pukeko
from pukeko.core.monitor import Cancelled, monitored


@pytest.mark.parametrize("jobs", [1, 3])
def test_nested_work_keeps_to_the_budget(jobs):
    running, peaks = set(), []

    def leaf(item):
        running.add(threading.get_ident())
        time.sleep(0.002)
        peaks.append(len(running))
        running.discard(threading.get_ident())
        return item * 2

    with pukeko.threads(jobs):
        results = pukeko.parallel_map(lambda n: pukeko.parallel_map(leaf, range(n)), range(6))
    assert results == [[2 * item for item in range(n)] for n in range(6)]
    assert max(peaks) <= jobs


def test_the_first_real_error_is_raised():
    with pukeko.threads(2), pytest.raises(ZeroDivisionError):
        pukeko.parallel_map(lambda n: 1 / n, [3, 2, 0, 1])


def test_cancelling_stops_an_evaluation_early():
    stop, done = threading.Event(), []

    def follow(task):
        if task.title == "Evaluating" and task.done:
            done.append(task.done)
            stop.set()

    with pukeko.monitored(stop=stop, on_progress=follow), pytest.raises(pukeko.Cancelled):
        pukeko.evaluate("sample:iris", "c45", jobs=1)
    assert max(done) == 1


@pytest.mark.parametrize("n_rows", [10, 10**6])
def test_work_on_columns_stops_when_cancelled(n_rows):
    stop, done = threading.Event(), []
    with pukeko.threads(1), monitored(stop=stop), pytest.raises(Cancelled):
        pukeko.map_columns(lambda column: (done.append(column), stop.set()), range(5), n_rows)
    assert done == [0]
