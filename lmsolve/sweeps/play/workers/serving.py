"""The inside of a worker's process: orders come in on stdin, and messages go out on stdout.

An order is (job, task), where the job is None if it is the last one again; or else None, to
end. A message is
(kind, value): what the work tells, an "import" that it made, or at last its "result" or "error".
"""

import ctypes
import os
import pickle
import signal
import sys
import traceback
from collections.abc import Callable
from functools import partial
from queue import SimpleQueue
from threading import Thread
from typing import Any, BinaryIO

from lmsolve.errors import InputError, described
from lmsolve.sweeps.store import sources as imports

# Work may tell a finished "part" of its task, or a "note" on how the part in hand stands.
Tell = Callable[[str, Any], None]

_PR_SET_PDEATHSIG = 1


class Unsendable(InputError):
    """Work that cannot be copied to another process."""


def main() -> None:
    # The user's code gets neither pipe: it reads nothing, and what it prints goes to stderr.
    inward, outward = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    if sys.platform == "linux":  # dies with its sweep even in code that lets no other thread run
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)

    def send(kind: str, value: object) -> None:
        outward.write(pickle.dumps((kind, value)))
        outward.flush()

    orders: SimpleQueue[Any] = SimpleQueue()
    Thread(target=_listen, args=(inward, orders), daemon=True).start()
    packages: set[str] = set()
    imports.trace(packages, partial(send, "import"))
    work: Any = None
    for job, task in iter(orders.get, None):
        try:
            if job:
                work = None  # one model at a time
                packages.update(job["packages"])
                work = _unpacked(job.pop("packed"))
            send("result", work(task, send))
        except BaseException as error:  # anyone's code runs here
            send("error", as_input_error(error))


def idle(*_: object) -> None:
    """Work that does nothing, and so shows whether its arguments can be sent."""


def as_input_error(error: BaseException) -> InputError:
    """An error that any process can read, with its traceback as a note."""
    if type(error) is Unsendable:
        return error
    told = InputError(str(error) if isinstance(error, InputError) else described(error))
    if error.__cause__ or not isinstance(error, InputError):
        told.add_note("".join(traceback.format_exception(error)))
    return told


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
