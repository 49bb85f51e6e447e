"""One function over many tasks, on this computer's cores or on a dask cluster."""

import hashlib
import os
import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from pickle import PicklingError
from threading import Lock, current_thread, main_thread
from typing import Any, TypeVar
from warnings import catch_warnings, filterwarnings

import cloudpickle
import joblib
import numpy as np
from numpy.typing import NDArray

from lmsolve.errors import InputError, extra
from lmsolve.files import StrPath

Result = TypeVar("Result")

MAX_WORKERS = 1024

_held: dict[str, Any] = {}  # a worker's copy of what the current tasks share
_lock = Lock()


@contextmanager
def pool(workers: int | None = None, cluster: str | None = None) -> Iterator[None]:
    """Inside this, `spread` uses so many processes (all cores by default), or that cluster."""
    if workers is not None and not 1 <= workers <= MAX_WORKERS:
        raise InputError(f"workers must be from 1 to {MAX_WORKERS}, not {workers}")
    if cluster is None:
        with joblib.parallel_config(n_jobs=workers or -1, max_nbytes="10K"), catch_warnings():
            # joblib takes a second model for a leak and restarts the worker, which loses nothing.
            filterwarnings("ignore", "A worker stopped while some jobs")
            yield
        return
    distributed = extra("distributed", "dask")
    try:
        distributed.comm.resolve_address(cluster)  # a Client would hang on a malformed address
        client = distributed.Client(cluster, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no dask scheduler answers at {cluster}: {error}") from error
    with client, joblib.parallel_config("dask", client=client, n_jobs=-1):
        try:
            joblib.effective_n_jobs(-1)
        except TimeoutError as error:
            raise InputError(f"the dask cluster at {cluster} has no workers") from error
        yield


def spread(
    function: Callable[[Any, Any], Result], shared: Any, tasks: Iterable[Any], folder: StrPath = "."
) -> Iterator[Result]:
    """`function(shared, task)` for each task, in order. `shared` may import from `folder`.

    `shared` holds a model, so it must reach each worker once and not once a task. As an array of
    bytes it does: joblib maps a large array into every process, and dask scatters it.
    """
    try:
        packed = np.frombuffer(cloudpickle.dumps(shared), np.uint8)
    except Exception as error:
        raise InputError(f"a guesser must be picklable to reach the workers: {error}") from error
    parcel = (hashlib.sha256(packed.data).hexdigest(), packed, os.path.abspath(folder))
    calls = (joblib.delayed(_call)(function, task, *parcel) for task in tasks)
    try:
        with _deaf_to_ctrl_c():
            results = joblib.Parallel(return_as="generator", batch_size=1)(calls)
        yield from results
    except BrokenExecutor as error:
        raise InputError("a worker died: it ran out of memory, or the guesser crashed") from error
    except PicklingError as error:  # joblib's word for failing to write the array that it maps
        raise InputError(
            "the model cannot be written for the workers: free some space, or set "
            "JOBLIB_TEMP_FOLDER, or use one worker"
        ) from error
    finally:
        with _lock:
            _held.clear()


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """Workers that start inside this leave Ctrl-C to us, and so print no tracebacks."""
    if current_thread() is not main_thread():
        yield
        return
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


@contextmanager
def importing_from(folder: str) -> Iterator[None]:
    """Find modules in `folder` too, after those that are installed."""
    sys.path.append(folder)
    try:
        yield
    finally:
        sys.path.remove(folder)


def _call(
    function: Callable[[Any, Any], Result],
    task: Any,
    key: str,
    packed: NDArray[np.uint8],
    folder: str,
) -> Result:
    with importing_from(folder):
        with _lock:
            if key not in _held:
                _held.clear()
                try:
                    _held[key] = cloudpickle.loads(packed.data)
                except Exception as error:
                    raise InputError(f"a worker cannot load the guesser: {error}") from error
            shared = _held[key]
        return function(shared, task)
