"""One budget of threads, shared by folds, ensemble members and the numerical libraries."""

import contextlib
import contextvars
import functools
import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from pukeko.core.errors import SpecError
from pukeko.core.monitor import Cancelled, check_cancelled, monitored

MEMORY_MAP = "/proc/self/maps"
# On fewer rows, threads spend longer passing the interpreter's lock than they spend without it.
PARALLEL_ROWS = 10_000


class _Budget:
    def __init__(self, size: int) -> None:
        self.size = size
        # The thread that asks for parallel work takes part in it, and needs no permit.
        self.spare = threading.Semaphore(size - 1)


_budget = contextvars.ContextVar("budget", default=_Budget(os.process_cpu_count() or 1))  # noqa: B039


def thread_count() -> int:
    return _budget.get().size


@contextlib.contextmanager
def threads(jobs: int | None) -> Iterator[None]:
    """Hold the block to `jobs` threads. None keeps the budget in force: all cores at first."""
    if jobs is None:
        yield
        return
    if jobs < 1:
        raise SpecError(f"The number of jobs must be at least 1, not {jobs}.")
    token = _budget.set(_Budget(jobs))
    try:
        with library_threads(jobs):
            yield
    finally:
        _budget.reset(token)


def parallel_map[Item, Result](
    work: Callable[[Item], Result], items: Sequence[Item]
) -> list[Result]:
    """Apply `work` to each item, on this thread and on any that the budget can spare."""
    spare = _budget.get().spare
    helpers = 0
    while helpers < len(items) - 1 and spare.acquire(blocking=False):
        helpers += 1
    results: dict[int, Result] = {}
    errors: dict[int, BaseException] = {}
    waiting = iter(range(len(items)))
    failed = threading.Event()

    def take_items() -> None:
        for index in waiting:
            try:
                check_cancelled()
                results[index] = work(items[index])
            except BaseException as error:
                errors[index] = error
                failed.set()
                return

    def help_out() -> None:
        try:
            # OpenMP keeps its limit per thread.
            with library_threads(1, "openmp"):
                take_items()
        finally:
            spare.release()

    with monitored(stop=failed), library_threads(1) if helpers else contextlib.nullcontext():
        workers = [
            threading.Thread(target=contextvars.copy_context().run, args=(help_out,), daemon=True)
            for _ in range(helpers)
        ]
        try:
            for worker in workers:
                worker.start()
            take_items()
            for worker in workers:
                worker.join()
        except BaseException:
            failed.set()
            raise
    if errors:
        first = min(errors, key=lambda index: (isinstance(errors[index], Cancelled), index))
        raise errors[first]
    return [results[index] for index in range(len(items))]


def map_columns[Item, Result](
    work: Callable[[Item], Result], columns: Sequence[Item], n_rows: int
) -> list[Result]:
    """As `parallel_map`, unless the columns are too short to be worth a thread."""
    if n_rows >= PARALLEL_ROWS:
        return parallel_map(work, columns)
    results = []
    for column in columns:
        check_cancelled()
        results.append(work(column))
    return results


def library_threads(limit: int, api: str | None = None) -> contextlib.AbstractContextManager[Any]:
    """Hold BLAS and OpenMP to so many threads."""
    return _libraries(len(sys.modules)).limit(limits=limit, user_api=api)


@functools.lru_cache(maxsize=1)
def _libraries(modules_loaded: int) -> Any:
    """Searching for BLAS and OpenMP is slow, so it is repeated only after an import."""
    from threadpoolctl import ThreadpoolController

    if os.path.exists(MEMORY_MAP):
        # On the class, since scikit-learn makes a controller of its own, on any thread.
        ThreadpoolController._find_libraries_with_dl_iterate_phdr = _find_in_memory_map
    return ThreadpoolController()


def _find_in_memory_map(controller: Any) -> None:
    """threadpoolctl's own search runs Python while it holds the loader's lock.

    That deadlocks with any thread that needs the loader while it holds the interpreter's lock.
    """
    lines = os.fsdecode(Path(MEMORY_MAP).read_bytes()).splitlines()
    for path in dict.fromkeys(line[line.find("/") :] for line in lines if ".so" in line):
        # A library that was deleted or replaced since it was loaded cannot be opened by name.
        if os.path.isfile(path):
            controller._make_controller_from_path(path)
