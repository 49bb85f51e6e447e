"""One job over many tasks, on this computer or on a dask cluster.

Either way, a thread of an executor hands each task to a worker on its own computer and watches it.
So the user's code never runs in a dask worker, and cannot bring one down.
"""

import time
import uuid
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, ThreadPoolExecutor, wait
from functools import partial
from itertools import islice
from threading import Lock, Thread
from typing import Any, Self, TypeVar

from lmsolve.errors import InputError
from lmsolve.importing import extra
from lmsolve.sweeps.play.workers.worker import Job, Outcome, ProcessWorker, Worker

Task = TypeVar("Task")

MAX_WORKERS = 1024
LEASE = 30  # seconds for which a cluster keeps the workers of a sweep that has fallen silent
RENEWAL = 5


class Crew:
    """The workers that one computer runs for one pool, each started when it is first needed."""

    def __init__(self, kind: type[Worker], threads: int | None) -> None:
        self._kind, self._threads = kind, threads
        self._idle: list[Worker] = []
        self._retired: list[Worker] = []
        self._busy: set[Worker] = set()
        self._lock = Lock()
        self._dismissed = False

    def run(self, job: Job, task: Any, seat: int) -> Outcome:
        with self._lock:
            if self._dismissed:
                raise CancelledError
            self._idle.sort(key=lambda worker: worker.seat == seat)
            while self._idle and not self._idle[-1].suits(job):
                self._retire()
            worker = self._idle.pop() if self._idle else self._kind(self._threads)
            worker.seat = seat
            self._busy.add(worker)
        try:
            outcome = worker.run(job, task)
        finally:
            with self._lock:
                self._busy.remove(worker)
                self._idle.append(worker)
        if self._dismissed:  # so a death is no fault of the task
            raise CancelledError
        return outcome

    def dismiss(self) -> None:
        with self._lock:
            self._dismissed = True
            for worker in self._busy:
                worker.stop()
            while self._idle:
                self._retire()
        for worker in self._retired:
            worker.thread.join()

    def _retire(self) -> None:
        worker = self._idle.pop()
        worker.retire()
        if not worker.stopped:  # which may be a thread that hangs
            self._retired.append(worker)


class Pool:
    """So many workers on this computer: processes, or with `kind=Worker` threads of this one."""

    def __init__(self, size: int, kind: type[Worker] = ProcessWorker) -> None:
        self.size, self._kind = size, kind
        self._executor = ThreadPoolExecutor(size)
        self._crew = Crew(kind, max(cores() // size, 1) if size > 1 else None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._crew.dismiss()
        self._executor.shutdown(cancel_futures=True)

    def map(self, job: Job, tasks: Iterable[Task]) -> Iterator[tuple[Task, Outcome]]:
        """Each task with its outcome, as they finish. An error in the work is raised here."""
        rest = iter(tasks)
        return self.serve(job, lambda _: islice(rest, 1))

    def serve(
        self, job: Job, draw: Callable[[int], Iterable[Task]]
    ) -> Iterator[tuple[Task, Outcome]]:
        """`map`, where `draw(seat)` gives the next task, if any, for the worker in that seat."""
        running: dict[Future[Outcome | None], tuple[int, Task]] = {}
        returned: list[Task] = []
        finished: list[tuple[Task, Outcome]] = []
        while True:
            self._supply(job, urgent=bool(returned) or not (running or finished))
            for seat in sorted(set(range(self.size)) - {seat for seat, _ in running.values()}):
                for task in [returned.pop()] if returned else draw(seat):
                    running[self._submit(job, task, seat)] = seat, task
            if not (running or finished):
                return
            yield from finished  # only now, so that no worker waits on what is done with them
            finished = []
            for future in wait(running, RENEWAL, FIRST_COMPLETED).done:
                _, task = running.pop(future)
                if outcome := self._outcome(future):
                    finished.append((task, outcome))
                else:
                    returned.append(task)

    def run(self, job: Job, task: Any = None) -> Outcome:
        ((_, outcome),) = self.map(job, [task])
        return outcome

    def _supply(self, job: Job, urgent: bool) -> None:
        """See that the job can reach every worker."""
        if self._kind is ProcessWorker:
            _ = job.packed  # once, and not on each thread

    def _submit(self, job: Job, task: Any, seat: int) -> Future[Outcome | None]:
        return self._executor.submit(self._crew.run, job, task, seat)

    def _outcome(self, future: Future[Outcome | None]) -> Outcome | None:
        """None if the task was not run, and must be sent again."""
        return future.result()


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
                self._client.run(_Lease.end, self._id, on_error="ignore")

    def _supply(self, job: Job, urgent: bool) -> None:
        if urgent or time.monotonic() > self._renewed + RENEWAL:
            if self._client.status != "running":
                raise InputError(f"the dask scheduler at {self._address} has gone")
            held = self._client.run(_Lease.renew, self._id, on_error="ignore")
            if lacking := [address for address in held if held[address] != job.id]:
                _ = job.packed  # here, where a failure is told plainly
                self._client.run(_Lease.renew, self._id, job, workers=lacking, on_error="ignore")
            self._renewed = time.monotonic()
            self.size = max(sum(self._client.nthreads().values()), 1)

    def _submit(self, job: Job, task: Any, seat: int) -> Future[Outcome | None]:
        # In a partial, since dask would search bare arguments for keys and calls of its own.
        return self._executor.submit(partial(_Lease.run, self._id, job.id, task, seat))

    def _outcome(self, future: Future[Outcome | None]) -> Outcome | None:
        try:
            return future.result()
        except CancelledError:
            return None
        except self._dask.KilledWorker:
            return Outcome(None, [], [None], death="Crash: it kept ending its dask worker")


class _Lease:
    """On a dask worker, a pool's crew and current job. They go unless the pool renews them."""

    held: "dict[str, _Lease]" = {}  # noqa: RUF012

    def __init__(self) -> None:
        self.crew, self.renewed = Crew(ProcessWorker, 1), time.monotonic()
        self.job: Job | None = None

    @staticmethod
    def renew(pool: str, job: Job | None = None) -> str | None:
        """Returns the id of the job that is held."""
        fresh = _Lease()
        if (lease := _Lease.held.setdefault(pool, fresh)) is fresh:
            Thread(target=lease._expire, args=(pool,), daemon=True).start()
        lease.renewed, lease.job = time.monotonic(), job or lease.job
        return lease.job.id if lease.job else None

    @staticmethod
    def run(pool: str, job: str, task: Any, seat: int) -> Outcome | None:
        lease = _Lease.held.get(pool)
        if not (lease and lease.job and lease.job.id == job):
            return None
        try:
            return lease.crew.run(lease.job, task, seat)
        except CancelledError:
            return None

    @staticmethod
    def end(pool: str) -> None:
        if lease := _Lease.held.pop(pool, None):
            lease.crew.dismiss()
            lease.job = None

    def _expire(self, pool: str) -> None:
        while _Lease.held.get(pool) is self:
            if time.monotonic() > self.renewed + LEASE:
                _Lease.end(pool)
            time.sleep(1)


def cores() -> int:
    """Those that this process may use, which in a container are fewer than the computer has."""
    from joblib import cpu_count

    return int(cpu_count())


def open_pool(workers: int | None, cluster: str | None) -> Pool:
    """So many processes, by default one a core, or else the cluster at that address."""
    if workers is not None and not 1 <= workers <= MAX_WORKERS:
        raise InputError(f"workers must be from 1 to {MAX_WORKERS}, not {workers}")
    return Pool(workers or cores()) if cluster is None else Cluster(cluster)
