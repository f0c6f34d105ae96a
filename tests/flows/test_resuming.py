import os
import signal
import subprocess
import sys
import time

import distributed
import pytest

import pukeko
from pukeko.workbench.runners import processes

TRIAL = """
[steps.trial]
do = "experiment"
data = "loans"
models = ["bagging(n=3)", "smote | c45(min_leaf=${size})"]
by = "cv(repeats=4)"
[parameters]
size = 2
"""


def figures(result):
    return result["trial"].folds().to_dict()


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_only_what_changed_is_done_again(flow_of, notes):
    path = flow_of(TRIAL.replace("=4", "=1"), '[steps.loans]\ndo = "read"\nfile = "loans.csv"\n')
    table = pukeko.read("sample:credit")

    def reused(**settings):
        notes.clear()
        pukeko.run(path, settings)
        return next((note for note in notes if note.startswith("Reused")), None)

    pukeko.write(table, path.parent / "loans.csv")
    assert reused() is None
    pukeko.write(table, path.parent / "loans.csv")
    assert reused() == "Reused 20 of 20 fits."
    assert reused(size=3) == "Reused 10 of 20 fits."
    for entry in (path.parent / ".pukeko-cache").glob("[!.]*"):
        entry.write_bytes(entry.read_bytes()[:-9] + b"123456789")
    assert reused() is None
    pukeko.write(table.take(range(999)), path.parent / "loans.csv")
    assert reused() is None
    path.write_text(path.read_text().replace('do = "read"', 'do = "read"\nseed = 2'))
    assert reused() is None


def test_a_killed_run_resumes_with_the_same_numbers(flow_of, tmp_path, notes):
    path = flow_of(TRIAL)
    command = [sys.executable, "-c", "from pukeko.cli.main import run; run()", "run", path]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        wait_for(lambda: len(list(path.parent.glob(".pukeko-cache/*"))) > 10)
        process.kill()
    resumed = pukeko.run(path)
    assert 9 <= int(notes[-1].split()[1]) < 80
    assert figures(resumed) == figures(pukeko.run(path, cache=tmp_path / "other", jobs=1))


def test_helper_processes_give_the_same_numbers(flow_of, monkeypatch):
    path, replies, reply = flow_of(TRIAL), [], processes._Helper.reply
    monkeypatch.setattr(processes, "SECONDS_LEFT", 0)
    monkeypatch.setattr(processes, "SECONDS_TO_WATCH", 0)
    monkeypatch.setattr(
        processes._Helper, "reply", lambda *job: replies.append(reply(*job)) or replies[-1]
    )
    assert figures(pukeko.run(path, jobs=2)) == figures(pukeko.run(path, fresh=True, jobs=1))
    assert replies
    assert all(reply.answers for reply in replies)


@pytest.mark.filterwarnings(
    "ignore::ResourceWarning", "ignore::pytest.PytestUnraisableExceptionWarning"
)
def test_a_cluster_that_loses_a_worker_gives_the_same_numbers(flow_of, tmp_path):
    path, cache, killed = flow_of(TRIAL), tmp_path / "cluster", []
    loopback = {
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
        "worker_dashboard_address": "127.0.0.1:0",
    }
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, scheduler_kwargs={"dashboard": False}, **loopback
    ) as cluster:

        def kill_a_worker(task):
            if task.title == "Evaluating" and task.done == 20 and not killed:
                killed.append(cluster.workers[0].pid)
                os.kill(killed[0], signal.SIGKILL)

        with pukeko.monitored(on_progress=kill_a_worker):
            remote = pukeko.run(path, cluster=cluster.scheduler_address, cache=cache)
        sent = [name for name in cluster.scheduler.task_prefixes if "loads" in name]
        assert cluster.scheduler.task_prefixes[sent[0]].state_counts["memory"] <= 2
    assert killed
    assert not remote.failures
    assert figures(remote) == figures(pukeko.run(path))
