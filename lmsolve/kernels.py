"""How the loops that do not vectorise are compiled.

Kernels are serial, as numba's threads do not survive a fork, and they release the GIL. A kernel
calls only kernels of its own file, since numba's cache does not notice a change in another.
Compiling is quickest for plain loops, so a kernel's caller makes its arrays where it can. numba
mistakes some uses of `:=`, so kernels have none.

With NUMBA_DISABLE_JIT=1 they run as plain Python, slowly, so that a debugger can step into them.
"""

import logging
import sys
import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., Any])

# Casts for compiled code. An unsigned index is quicker, as it cannot count from the end.
signed = cast(Callable[[Any], int], np.int64)
unsigned = cast(Callable[[Any], int], np.uint64)

_OPTIONS = {"error_model": "numpy", "fastmath": {"contract"}}  # fused multiply-add, and no more

_CACHED: set[Any] = set()  # kernels

log = logging.getLogger("lmsolve")


def kernel(function: Function) -> Function:
    if numba.config.DISABLE_JIT:  # hashes overflow on purpose, which compiled code does quietly
        return np.errstate(all="ignore")(function)
    options = {"nogil": True, "no_cfunc_wrapper": True, **_OPTIONS}
    try:
        compiled = numba.njit(function, cache=True, **options)
    except RuntimeError:
        _notice("no folder can be written, so kernels compile on every run; set NUMBA_CACHE_DIR")
        return cast(Function, numba.njit(function, **options))
    _discard_unfit(Path(compiled.stats.cache_path), Path(function.__code__.co_filename))
    _CACHED.add(compiled)
    return cast(Function, compiled)


def inlined(function: Function) -> Function:
    """A step of a kernel, which Python never calls."""
    wrappers = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(Function, numba.njit(function, forceinline=True, **wrappers, **_OPTIONS))


# Damaged machine code would load, and then crash. So each file of numba's cache has a checksum
# beside it, and one that does not match is deleted before numba can read it.


@cache
def _discard_unfit(folder: Path, source: Path) -> None:
    """Those from before the source changed go too, as they may name types that it has lost."""
    for file in folder.glob(f"{source.stem}.*.nb[ic]"):
        with suppress(OSError):
            seal = _seal(file)
            current = (
                seal.exists() and not seal.stat().st_mtime < source.stat().st_mtime < time.time()
            )
            if not (current and seal.read_bytes() == _checksum(file)):
                file.unlink()
                seal.unlink()


def _seal_new(folder: Path) -> None:
    for file in folder.glob("*.nb[ic]"):
        with suppress(OSError):
            if not _seal(file).exists() or _seal(file).stat().st_mtime <= file.stat().st_mtime:
                _seal(file).write_bytes(_checksum(file))


def _seal(file: Path) -> Path:
    return file.with_name(f"{file.name}.crc")


def _checksum(file: Path) -> bytes:
    return zlib.crc32(file.read_bytes()).to_bytes(4)


@cache
def _notice(message: str) -> None:
    log.info(message)


class _Compiling(event.Listener):  # type: ignore[misc]
    """Shows the progress of compiling, and seals what it has saved.

    numba holds its lock from before it compiles a kernel until after it has saved it.
    """

    def __init__(self) -> None:
        self.locks, self.count, self.shown = 0, 0, ""
        self.folders: set[str] = set()

    def on_start(self, started: Any) -> None:
        if started.kind == "numba:compiler_lock":
            self.locks += 1
        elif (dispatcher := started.data["dispatcher"]) in _CACHED:
            _notice("compiling for this machine; later runs start at once")
            self.count += 1
            self.folders.add(dispatcher.stats.cache_path)
            self._show(f"compiling kernel {self.count}: {dispatcher.py_func.__name__.strip('_')}")

    def on_end(self, ended: Any) -> None:
        if ended.kind == "numba:compiler_lock":
            self.locks -= 1
            while self.folders and not self.locks:
                _seal_new(Path(self.folders.pop()))
                self._show("")

    def _show(self, text: str) -> None:
        if log.isEnabledFor(logging.INFO) and sys.stderr and sys.stderr.isatty():
            print(f"\r{' ' * len(self.shown)}\r{text}", end="", file=sys.stderr, flush=True)
            self.shown = text


_LISTENER = _Compiling()
for _kind in "numba:compile", "numba:compiler_lock":
    event.register(_kind, _LISTENER)
