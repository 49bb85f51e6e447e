"""A pool on a dask cluster.

Each thread of a dask worker hands its tasks to a process of ours on the same computer, and watches
it. So the user's code never runs in a dask worker, and cannot bring one down.
"""

import time
import uuid
from concurrent.futures import CancelledError, Future
from functools import partial
from threading import Thread
from typing import Any

from lmsolve.errors import InputError
from lmsolve.importing import extra
from lmsolve.sweeps.play.workers.jobs import Job, Outcome
from lmsolve.sweeps.play.workers.pools import Pool, WorkerGroup
from lmsolve.sweeps.play.workers.worker import ProcessWorker

HEARTBEAT = 5  # seconds between a sweep's signs of life
EXPIRY = 30  # seconds for which a cluster keeps the workers of a sweep that has fallen silent


class Cluster(Pool):
    """A worker for each thread of a dask cluster."""

    def __init__(self, address: str) -> None:
        self._dask, self._address = extra("distributed", "dask"), address
        try:
            self._dask.comm.resolve_address(address)  # a Client would hang on a malformed address
            self._client = self._dask.Client(address, timeout=10, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"no dask scheduler answers at {address}: {error}") from error
        try:
            self._client.wait_for_workers(1, timeout=10)
        except TimeoutError as error:
            self._client.close()
            raise InputError(f"the dask cluster at {address} has no workers") from error
        self._executor = self._client.get_executor(pure=False)
        self._id, self._renewed = uuid.uuid4().hex, 0.0
        self.size = sum(self._client.nthreads().values())

    def __exit__(self, *_: object) -> None:
        with self._client:
            if self._client.status == "running":
                self._client.run(_Session.end, self._id, on_error="ignore")

    def _supply(self, job: Job, urgent: bool) -> None:
        if urgent or time.monotonic() > self._renewed + HEARTBEAT:
            if self._client.status != "running":
                raise InputError(f"the dask scheduler at {self._address} has gone")
            held = self._client.run(_Session.renew, self._id, on_error="ignore")
            if lacking := [address for address in held if held[address] != job.id]:
                _ = job.packed  # here, where a failure is told plainly
                self._client.run(_Session.renew, self._id, job, workers=lacking, on_error="ignore")
            self._renewed = time.monotonic()
            self.size = max(sum(self._client.nthreads().values()), 1)

    def _submit(self, job: Job, task: Any, slot: int) -> Future[Outcome | None]:
        # In a partial, since dask would search bare arguments for keys and calls of its own.
        return self._executor.submit(partial(_Session.run, self._id, job.id, task, slot))

    def _outcome(self, future: Future[Outcome | None]) -> Outcome | None:
        try:
            return future.result()
        except CancelledError:
            return None
        except self._dask.KilledWorker:
            return Outcome(None, [], [None], [], death="Crash: it kept ending its dask worker")


class _Session:
    """On a dask worker, a pool's workers and current job. They go unless the pool renews them."""

    held: "dict[str, _Session]" = {}  # noqa: RUF012

    def __init__(self) -> None:
        self.workers, self.renewed = WorkerGroup(ProcessWorker, 1), time.monotonic()
        self.job: Job | None = None

    @staticmethod
    def renew(pool: str, job: Job | None = None) -> str | None:
        """Returns the id of the job that is held."""
        fresh = _Session()
        if (session := _Session.held.setdefault(pool, fresh)) is fresh:
            Thread(target=session._expire, args=(pool,), daemon=True).start()
        session.renewed, session.job = time.monotonic(), job or session.job
        return session.job.id if session.job else None

    @staticmethod
    def run(pool: str, job: str, task: Any, slot: int) -> Outcome | None:
        session = _Session.held.get(pool)
        if not (session and session.job and session.job.id == job):
            return None
        try:
            return session.workers.run(session.job, task, slot)
        except CancelledError:
            return None

    @staticmethod
    def end(pool: str) -> None:
        if session := _Session.held.pop(pool, None):
            session.workers.close()
            session.job = None

    def _expire(self, pool: str) -> None:
        while _Session.held.get(pool) is self:
            if time.monotonic() > self.renewed + EXPIRY:
                _Session.end(pool)
            time.sleep(1)
