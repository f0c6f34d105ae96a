"""Folds on a Dask cluster."""

import contextlib
import pickle
import threading
import warnings
from typing import Any, Self

from pukeko.core.errors import Unreachable, reason_for
from pukeko.core.monitor import Cancelled, check_cancelled
from pukeko.data.table import Table
from pukeko.evaluation.running import Answers, Job, Runner
from pukeko.workbench.runners.remote import Request

SECONDS_TO_CONNECT, SECONDS_TO_WAIT = 10, 0.5


class ClusterRunner(Runner):
    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError:
            raise Unreachable(
                "A cluster needs Dask. Install pukeko with its extra 'cluster'."
            ) from None
        try:
            self._client = distributed.Client(
                address, timeout=SECONDS_TO_CONNECT, set_as_default=False
            )
        except (OSError, ValueError) as error:
            raise Unreachable(f"Cannot reach a Dask scheduler at {address}: {error}") from None
        self._sent: dict[Table, Any] = {}
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close()

    def at_once(self) -> int:
        """Each worker's thread has one job to do and one waiting."""
        return max(2 * sum(self._client.nthreads().values()), 2)

    def answers(self, job: Job) -> Answers:
        import distributed

        try:
            tables = map(self._there, (job.training, job.testing))
            future = self._client.submit(Request.reply, Request.of(job), *tables, pure=False)
            reply = None
            while reply is None:
                check_cancelled()
                with contextlib.suppress(TimeoutError):
                    reply = future.result(SECONDS_TO_WAIT)
        except distributed.KilledWorker:
            raise MemoryError("it killed every worker that tried it") from None
        except Cancelled:
            raise
        except Exception as error:
            raise Unreachable(f"The cluster failed: {reason_for(error)}") from None
        return reply.opened()

    def _there(self, table: Table) -> Any:
        """Send a table once. It goes as a task, which the scheduler can redo if a worker dies."""
        with self._lock, warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            if table not in self._sent:
                self._sent[table] = self._client.submit(
                    pickle.loads, pickle.dumps(table), pure=False
                )
            return self._sent[table]
