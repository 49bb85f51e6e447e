"""One job over many tasks, on this computer.

A pool has so many slots. For each, a thread hands a task to a worker and watches it.
"""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, ThreadPoolExecutor, wait
from itertools import islice
from threading import Lock
from typing import Any, Self, TypeVar

from lmsolve.sweeps.play.workers.jobs import Job, Outcome
from lmsolve.sweeps.play.workers.worker import ProcessWorker, Worker

Task = TypeVar("Task")

LONGEST_WAIT = 0.25  # seconds; on Windows, Ctrl-C is heeded only between waits


class WorkerGroup:
    """The workers that one computer runs for one pool, each started when it is first needed."""

    def __init__(self, kind: type[Worker], threads: int | None) -> None:
        self._kind, self._threads = kind, threads
        self._idle: list[Worker] = []
        self._retired: list[Worker] = []
        self._busy: set[Worker] = set()
        self._lock = Lock()
        self._closed = False

    def run(self, job: Job, task: Any, slot: int) -> Outcome:
        with self._lock:
            if self._closed:
                raise CancelledError
            # The slot's last worker comes first, since it remembers the boards of similar tasks.
            self._idle.sort(key=lambda worker: worker.slot == slot)
            while self._idle and not self._idle[-1].suits(job):
                self._retire()
            worker = self._idle.pop() if self._idle else self._kind(self._threads)
            worker.slot = slot
            self._busy.add(worker)
        try:
            outcome = worker.run(job, task)
        finally:
            with self._lock:
                self._busy.remove(worker)
                self._idle.append(worker)
        if self._closed:  # so a death is no fault of the task
            raise CancelledError
        return outcome

    def close(self) -> None:
        with self._lock:
            self._closed = True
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
        self._workers = WorkerGroup(kind, max(cores() // size, 1) if size > 1 else None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._workers.close()
        self._executor.shutdown(cancel_futures=True)

    def map(self, job: Job, tasks: Iterable[Task]) -> Iterator[tuple[Task, Outcome]]:
        """Each task with its outcome, as they finish. An error in the work is raised here."""
        rest = iter(tasks)
        return self.serve(job, lambda _: islice(rest, 1))

    def serve(
        self, job: Job, next_task: Callable[[int], Iterable[Task]]
    ) -> Iterator[tuple[Task, Outcome]]:
        """`map`, where `next_task(slot)` gives the next task for that slot, if there is one."""
        running: dict[Future[Outcome | None], tuple[int, Task]] = {}
        returned: list[Task] = []
        finished: list[tuple[Task, Outcome]] = []
        while True:
            self._supply(job, urgent=bool(returned) or not (running or finished))
            for slot in sorted(set(range(self.size)) - {slot for slot, _ in running.values()}):
                for task in [returned.pop()] if returned else next_task(slot):
                    running[self._submit(job, task, slot)] = slot, task
            if not (running or finished):
                return
            yield from finished  # only now, so that no worker waits on what is done with them
            finished = []
            for future in wait(running, LONGEST_WAIT, FIRST_COMPLETED).done:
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

    def _submit(self, job: Job, task: Any, slot: int) -> Future[Outcome | None]:
        return self._executor.submit(self._workers.run, job, task, slot)

    def _outcome(self, future: Future[Outcome | None]) -> Outcome | None:
        """None if the task was not run, and must be sent again."""
        return future.result()


def cores() -> int:
    """Those that this process may use, which in a container are fewer than the computer has."""
    from joblib import cpu_count

    return int(cpu_count())
