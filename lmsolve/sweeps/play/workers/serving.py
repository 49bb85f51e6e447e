"""The inside of a worker's process: orders come in on stdin, and messages go out on stdout.

An order is (job, task), where the job is None if it is the last one again. None ends the process.
A message is (kind, value): what the work tells, a "source" that it used, and at last its "result"
or its "error".
"""

import ctypes
import os
import pickle
import signal
import sys
from contextlib import suppress
from queue import SimpleQueue
from threading import Thread
from typing import Any, BinaryIO

from lmsolve.errors import described
from lmsolve.sweeps.play.workers.jobs import as_input_error
from lmsolve.sweeps.play.workers.tracing import Tracer
from lmsolve.sweeps.store.pickling import Unsendable
from lmsolve.sweeps.store.sources import Source

_PR_SET_PDEATHSIG = 1


def main() -> None:
    # The user's code gets neither pipe: it reads nothing, and what it prints goes to stderr.
    inward, outward = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    if sys.platform == "linux":  # dies with its sweep even in code that lets no other thread run
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    pid = os.getpid()

    def send(kind: str, value: object) -> None:
        if os.getpid() != pid:  # a guesser forked, and its copy would answer for the same games
            os._exit(0)
        outward.write(pickle.dumps((kind, value)))
        outward.flush()

    def report(source: Source) -> None:
        if os.getpid() == pid:  # a forked helper may open files, and must not be ended for it
            with suppress(OSError, ValueError):  # nobody listens while the process ends
                send("source", source)

    orders: SimpleQueue[Any] = SimpleQueue()
    Thread(target=_listen, args=(inward, orders), daemon=True).start()
    tracer = Tracer(report)
    work: Any = None
    for job, task in iter(orders.get, None):
        try:
            if job:
                work = None  # one model at a time
                if job.user_code:
                    tracer.watch(job.user_code.packages)
                work = _unpacked(job.packed)
                del job.packed
            send("result", work(task, send))
        except BaseException as error:  # anyone's code runs here
            send("error", as_input_error(error))


def _listen(inward: BinaryIO, orders: SimpleQueue[Any]) -> None:
    """Queue the orders. If the pipe closes before the last, the sweep has died, and so do we."""
    try:
        for order in iter(lambda: pickle.load(inward), None):
            orders.put(order)
    except Exception:
        os._exit(1)
    orders.put(None)


def _unpacked(packed: bytes) -> Any:
    try:
        return pickle.loads(packed)
    except Exception as error:
        raise Unsendable(f"a worker cannot load it ({described(error)})") from error
