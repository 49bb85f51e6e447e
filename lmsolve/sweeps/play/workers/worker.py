"""One worker, watched: if its task hangs or ends its process, the watcher says so and lives on."""

import copy
import json
import os
import pickle
import signal
import subprocess
import sys
import uuid
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, wait
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from queue import SimpleQueue
from threading import Lock, Thread
from typing import IO, Any, NamedTuple, cast

import cloudpickle

from lmsolve.errors import InputError, described
from lmsolve.sweeps.play.workers.serving import Tell, Unsendable, as_input_error
from lmsolve.sweeps.store.sources import Import, is_users

Work = Callable[[Any, Tell], Any]

TICK = 0.05  # seconds between looks at a busy worker
GRACE = 5  # seconds in which a process may close its files and end
_BOOT = (
    "import json, sys; sys.path[:] = json.loads(sys.argv[1]);"
    "from lmsolve.sweeps.play.workers.serving import main; main()"
)
_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
# By default glibc hands a large sum's memory back, and the next sum faults it in page by page.
_KEEP_MEMORY = {"MALLOC_TRIM_THRESHOLD_": str(2**28), "MALLOC_MMAP_THRESHOLD_": str(2**25)}
_packing = Lock()


@dataclass
class Job:
    """`work(task, tell)`, of which each worker gets its own copy, once for all its tasks.

    timeout:  seconds that may pass after one thing that it tells before the next
    folder:   where the work's modules may lie, besides `sys.path`
    packages: those that the work names, which count as the user's even if they are installed
    """

    work: Work | None
    timeout: float | None = None
    folder: str = "."
    packages: frozenset[str] = frozenset()
    id: str = field(default_factory=lambda: uuid.uuid4().hex)

    @cached_property
    def packed(self) -> bytes:
        return pack(self.work)

    def __getstate__(self) -> dict[str, Any]:
        """A job travels packed, so that only a worker's own process runs the user's code."""
        return vars(self) | {"packed": self.packed, "work": None}


class Outcome(NamedTuple):
    """How a task went. If its worker was lost, there is no result, and `death` says why."""

    result: Any
    parts: list[Any]
    notes: list[Any]  # since the last part
    imports: frozenset[Import] = frozenset()  # the user's modules that the worker has run
    death: str | None = None

    def needed(self, what: str) -> Any:
        """The result, or else an error that says `what` went wrong."""
        if self.death:
            raise InputError(f"{what}: {self.death}")
        return self.result


def pack(work: object) -> bytes:
    """A pickle that holds the user's classes and functions as they are in memory.

    By default it would only name them, and a worker would import whatever their files hold now.
    """
    with _packing:
        registered = cloudpickle.list_registry_pickle_by_value()
        modules = [
            module
            for name, module in list(sys.modules.items())
            if is_users((fields := getattr(module, "__dict__", {})).get("__file__"))
            and name == fields.get("__name__")
            and name not in registered
        ]
        try:
            for module in modules:
                cloudpickle.register_pickle_by_value(module)
            return cast(bytes, cloudpickle.dumps(work))
        except Exception as error:
            raise Unsendable(f"it cannot be pickled ({described(error)})") from error
        finally:
            for module in modules:
                with suppress(ValueError):
                    cloudpickle.unregister_pickle_by_value(module)


class Worker:
    """Does one task at a time, on a thread of this process. One that hangs can only be left."""

    def __init__(self, threads: int | None) -> None:
        self.stopped = False
        self.seat = 0  # in its pool, when it last had a task
        self._threads = threads  # the most that a numerical library should use
        self._job: Job | None = None
        self._heard = 0  # messages
        self._parts: list[Any] = []
        self._notes: list[Any] = []
        self._imports: set[Import] = set()
        self._orders: SimpleQueue[tuple[Job, Any, Future[Any]] | None] = SimpleQueue()
        self.thread = Thread(target=self._obey, daemon=True)
        self.thread.start()

    def suits(self, job: Job) -> bool:
        """Is it alive, and free of modules that are no concern of this job?"""
        if self.stopped or self._exit_status() is not None:
            return False
        return not (self._job and self._imports) or self._job.packages == job.packages

    def run(self, job: Job, task: Any) -> Outcome:
        future: Future[Any] = Future()
        self._parts, self._notes, self._heard = [], [], 0
        heard, silence = 0, 0.0
        self._orders.put((job, task, future))
        # Silence is counted in ticks, so that a computer's sleep is no timeout.
        while not wait([future], TICK).done:
            silence = silence + TICK if 0 < heard == self._heard else 0
            heard = self._heard
            if self.stopped or (job.timeout and silence >= job.timeout):
                return self._lost(f"Timeout: no move within {job.timeout or 0:g} s")
            if self._exit_status() is not None:  # its children may hold its pipe open
                self._kill()
        if isinstance(future.exception(), EOFError):
            return self._lost(f"Crash: the process {_ending(self._exit_status() or 0)}")
        return Outcome(future.result(), self._parts, [], frozenset(self._imports))

    def retire(self) -> None:
        """Let it end once it is idle."""
        self._orders.put(None)

    def stop(self) -> None:
        self.stopped = True
        self.retire()
        self._kill()

    def _lost(self, death: str) -> Outcome:
        self.stop()
        return Outcome(
            None, self._parts.copy(), self._notes.copy(), frozenset(self._imports), death
        )

    def _obey(self) -> None:
        for job, task, future in iter(self._orders.get, None):
            fresh, self._job = not self._job or self._job.id != job.id, job
            try:
                future.set_result(self._do(job, fresh, task))
            except BaseException as error:
                future.set_exception(error)

    def _do(self, job: Job, fresh: bool, task: Any) -> Any:
        if fresh:
            self._work = cast(Work, copy.copy(job.work))
        try:
            return self._work(task, self._hear)
        except BaseException as error:
            raise as_input_error(error) from None

    def _hear(self, kind: str, value: Any) -> None:
        if self.stopped:
            raise CancelledError
        if kind == "import":
            self._imports.add(value)
            return
        self._heard += 1
        if kind == "note":
            self._notes.append(value)
        else:
            self._parts.append(value)
            self._notes.clear()

    def _exit_status(self) -> int | None:
        return None

    def _kill(self) -> None:
        pass


class ProcessWorker(Worker):
    """Its thread hands each task to a fresh Python process, which `serving` runs."""

    _process: subprocess.Popen[bytes] | None = None
    _killed = False

    def _obey(self) -> None:
        super()._obey()
        if process := self._process:
            with suppress(OSError, subprocess.TimeoutExpired):
                process.communicate(pickle.dumps(None), GRACE)
            self._kill()
            process.wait()

    def _do(self, job: Job, fresh: bool, task: Any) -> Any:
        process = self._process = self._process or self._start(job.folder)
        inward, outward = cast(IO[bytes], process.stdin), cast(IO[bytes], process.stdout)
        try:
            order = {"packed": job.packed, "packages": job.packages} if fresh else None
            pickle.dump((order, task), inward)
            inward.flush()
            kind, value = pickle.load(outward)
            while kind not in ("result", "error"):
                self._hear(kind, value)
                kind, value = pickle.load(outward)
        except (OSError, EOFError, pickle.UnpicklingError):
            process.wait()
            raise EOFError from None
        if kind == "error":
            raise value
        return value

    def _start(self, folder: str) -> subprocess.Popen[bytes]:
        limits = dict.fromkeys(_THREAD_LIMITS, str(self._threads)) if self._threads else {}
        return subprocess.Popen(
            [sys.executable, "-P", "-c", _BOOT, json.dumps(search_path(folder))],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=_KEEP_MEMORY | limits | dict(os.environ),
            start_new_session=True,  # Ctrl-C is ours to handle, and its children die with it
        )

    def _exit_status(self) -> int | None:
        return self._process.poll() if self._process else None

    def _kill(self) -> None:
        if self._process and not self._killed:  # later, its number may be another's
            self._killed = True
            with suppress(OSError):
                if sys.platform != "win32":
                    os.killpg(self._process.pid, signal.SIGKILL)
                self._process.kill()


def search_path(folder: str) -> list[str]:
    """Where a worker looks for modules: in `folder` too, after those that are installed."""
    return [*map(os.path.abspath, sys.path), os.path.abspath(folder)]


def _ending(status: int) -> str:
    if status < 0:
        return f"was ended by signal {-status} ({signal.strsignal(-status)})"
    return f"exited with status {status}"
