"""How the loops that do not vectorise are compiled.

Kernels are serial, as numba's threads do not survive a fork, and they release the GIL. A kernel
calls only kernels of its own file, since numba's cache does not notice a change in another.
They copy arrays in plain loops and leave sorting to NumPy: `a[:] = b` takes seconds to compile.
"""

import logging
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

import numba
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    compiled = numba.njit(function, nogil=True, error_model="numpy", fastmath={"contract"})
    try:
        compiled.enable_caching()
    except RuntimeError:
        _notice("no folder can be written, so kernels compile on every run; set NUMBA_CACHE_DIR")
    return cast(Function, compiled)


def inlined(function: Function) -> Function:
    """A small step of a kernel. Were it called, its arrays would be reference-counted each time."""
    return cast(Function, numba.njit(function, error_model="numpy", fastmath={"contract"}, forceinline=True, _nrt=False))


@cache
def _notice(message: str) -> None:
    logging.getLogger("lmsolve").info(message)


class _CompileNotice(event.Listener):  # type: ignore[misc]
    def on_start(self, _: object) -> None:
        _notice("compiling for this machine; later runs start at once")

    def on_end(self, _: object) -> None:
        pass


event.register("numba:compile", _CompileNotice())
