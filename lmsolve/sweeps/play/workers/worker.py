"""One worker, watched: if its task hangs or ends its process, the watcher says so and lives on."""

import copy
import json
import os
import pickle
import signal
import subprocess
import sys
from concurrent.futures import CancelledError, Future, wait
from contextlib import suppress
from queue import SimpleQueue
from threading import Thread
from typing import IO, Any, cast

from lmsolve.sweeps.play.workers.jobs import Job, Outcome, Work, as_input_error
from lmsolve.sweeps.store.sources import Source, search_path

TICK = 0.05  # seconds between looks at a busy worker
GRACE = 5  # seconds in which a process may close its files and end
_BOOT = (
    "import json, sys; sys.path[:] = json.loads(sys.argv[1]);"
    "from lmsolve.sweeps.play.workers.serving import main; main()"
)
_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
# By default glibc hands a large sum's memory back, and the next sum faults it in page by page.
_KEEP_MEMORY = {"MALLOC_TRIM_THRESHOLD_": str(2**28), "MALLOC_MMAP_THRESHOLD_": str(2**25)}
_NEW_PROCESS_GROUP = 0x200  # which `subprocess` names only on Windows


class Worker:
    """Does one task at a time, on a thread of this process. One that hangs can only be left."""

    def __init__(self, threads: int | None) -> None:
        self.stopped = False
        self.slot = 0  # its place in its pool, when it last had a task
        self._threads = threads  # the most that a numerical library should use
        self._job: Job | None = None
        self._heard = 0  # messages
        self._parts: list[Any] = []
        self._notes: list[Any] = []
        self._sources: list[Source] = []
        self._told = 0  # how many of those the present job knows
        self._pid = os.getpid()
        self._orders: SimpleQueue[tuple[Job, Any, Future[Any]] | None] = SimpleQueue()
        self.thread = Thread(target=self._obey, daemon=True)
        self.thread.start()

    def suits(self, job: Job) -> bool:
        """Is it alive, and free of sources that are no concern of this job?

        What a process once loaded may be used again unseen, so it counts for each later job too.
        """
        if self.stopped or self._exit_status() is not None:
            return False
        last, code = self._job and self._job.user_code, job.user_code
        if not (last and self._sources) or last == code:
            return True
        data = (s for s in self._sources if s.use in ("read", "listed") and s.state)
        only_code = all(source.name.endswith(".py") for source in data)
        return only_code and code is not None and code.packages == last.packages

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
        return Outcome(future.result(), self._parts, [], self._new_sources())

    def retire(self) -> None:
        """Let it end once it is idle."""
        self._orders.put(None)

    def stop(self) -> None:
        self.stopped = True
        self.retire()
        self._kill()

    def _lost(self, death: str) -> Outcome:
        self.stop()
        return Outcome(None, self._parts.copy(), self._notes.copy(), self._new_sources(), death)

    def _new_sources(self) -> list[Source]:
        new = self._sources[self._told :]
        self._told += len(new)
        return new

    def _obey(self) -> None:
        for job, task, future in iter(self._orders.get, None):
            fresh, self._job = not self._job or self._job.id != job.id, job
            if fresh:
                self._told = 0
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
        if os.getpid() != self._pid:  # a guesser on this thread forked, and this is its copy
            os._exit(0)
        if kind == "source":
            self._sources.append(value)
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
    """Its thread hands each task to a fresh Python process, which `serving` runs.

    That thread also starts the process, since Linux ends the process when its starter ends.
    """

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
            pickle.dump((job if fresh else None, task), inward)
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
            # In a group of its own, it is spared a Ctrl-C, which would fail its game.
            start_new_session=True,
            creationflags=_NEW_PROCESS_GROUP if sys.platform == "win32" else 0,
        )

    def _exit_status(self) -> int | None:
        return self._process.poll() if self._process else None

    def _kill(self) -> None:
        """End the process, and any that it has started."""
        if self._process and not self._killed:  # later, its number may be another's
            self._killed = True
            with suppress(OSError):
                if sys.platform == "win32":
                    command = ["taskkill", "/F", "/T", "/PID", str(self._process.pid)]
                    subprocess.run(command, capture_output=True)
                else:
                    os.killpg(self._process.pid, signal.SIGKILL)
            self._process.kill()


def _ending(status: int) -> str:
    if status < 0:
        return f"was ended by signal {-status} ({signal.strsignal(-status)})"
    return f"exited with status {status}"
