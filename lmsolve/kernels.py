"""How the loops that do not vectorise are compiled.

Kernels are serial, as numba's threads do not survive a fork, and they release the GIL. A kernel
calls only kernels of its own file, since numba's cache does not notice a change in another.
They copy arrays in plain loops, as `a[:] = b` takes seconds to compile.

With NUMBA_DISABLE_JIT=1 they run as plain Python, slowly, so that a debugger can step into them.
"""

import logging
import pickle
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import caching, event, serialize

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"error_model": "numpy", "fastmath": {"contract"}}  # fused multiply-add, and no more


def kernel(function: Function) -> Function:
    if numba.config.DISABLE_JIT:  # hashes overflow on purpose, which compiled code does quietly
        return np.errstate(all="ignore")(function)
    compiled = numba.njit(function, nogil=True, **_OPTIONS)
    try:
        compiled._cache = _KernelCache(function)
    except RuntimeError:
        _notice("no folder can be written, so kernels compile on every run; set NUMBA_CACHE_DIR")
    return cast(Function, compiled)


def inlined(function: Function) -> Function:
    """A step of a kernel that makes no array, and so is spared the counting of references."""
    return cast(Function, numba.njit(function, forceinline=True, _nrt=False, **_OPTIONS))


class _Checksummed(caching.CompileResultCacheImpl):  # type: ignore[misc]
    """Damaged machine code would load, and then crash. zlib at level 0 adds only a checksum."""

    def reduce(self, compiled: Any) -> bytes:
        return zlib.compress(serialize.dumps(super().reduce(compiled)), 0)

    def rebuild(self, context: Any, stored: bytes) -> Any:
        return super().rebuild(context, pickle.loads(zlib.decompress(stored)))


class _KernelCache(caching.FunctionCache):  # type: ignore[misc]
    """numba's cache, in which a file that is damaged or cannot be written is as good as none."""

    _impl_class = _Checksummed

    def load_overload(self, *arguments: Any) -> Any:
        try:
            return super().load_overload(*arguments)
        except Exception:  # unpickling can raise anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, *arguments: Any) -> None:
        with suppress(Exception):  # a full disk, or a damaged index that could not be replaced
            super().save_overload(*arguments)


@cache
def _notice(message: str) -> None:
    logging.getLogger("lmsolve").info(message)


class _CompileNotice(event.Listener):  # type: ignore[misc]
    def on_start(self, _: object) -> None:
        _notice("compiling for this machine; later runs start at once")

    def on_end(self, _: object) -> None:
        pass


event.register("numba:compile", _CompileNotice())
