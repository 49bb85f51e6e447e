"""Working on long arrays quickly and in little memory: a piece at a time, on several cores."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

PIECE = 2**18  # items, so that what is worked out for them stays in the processor's cache
THREADS = min(os.cpu_count() or 1, 4)  # more would only wait for Python's lock
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8  # as in malloc.h

Item = TypeVar("Item")
Result = TypeVar("Result")


def pieces(length: int, size: int = PIECE) -> list[slice]:
    """Slices that cover an array. An empty array has one."""
    return [slice(start, start + size) for start in range(0, max(length, 1), size)]


def in_threads(
    work: Callable[[Item], Result], items: Iterable[Item], threads: int = THREADS
) -> Iterator[Result]:
    """`map`, on several cores. It gains where the work is NumPy's, which lets other threads run.

    The threads keep only just ahead of the caller, so results do not pile up in memory.
    """
    items = iter(items)
    if len(first := list(islice(items, 2))) < 2:
        yield from map(work, first)
        return
    from concurrent.futures import Future, ThreadPoolExecutor

    with ThreadPoolExecutor(threads) as pool:
        begun: deque[Future[Result]] = deque()
        for item in chain(first, items):
            begun.append(pool.submit(work, item))
            if len(begun) > threads:
                yield begun.popleft().result()
        while begun:
            yield begun.popleft().result()


def return_freed_memory() -> None:
    """Have glibc hand each freed array of 4 MB or more back to the system, in this whole process.

    By default it keeps those of up to 32 MB for each thread, which adds a third to the peak of
    training on ten million words.
    """
    import ctypes

    if sys.platform == "linux" and hasattr(libc := ctypes.CDLL(None), "mallopt"):
        libc.mallopt(_M_MMAP_THRESHOLD, 2**22)
        libc.mallopt(_M_TRIM_THRESHOLD, 2**24)
        libc.mallopt(_M_ARENA_MAX, 1)  # and let the threads reuse each other's smaller ones


def gather(values: NDArray[Any], starts: NDArray[Any], lengths: NDArray[Any]) -> NDArray[Any]:
    """The slices `values[start : start + length]`, end to end."""
    ends = np.cumsum(lengths, dtype=np.int64)
    gathered = np.empty(ends[-1] if len(ends) else 0, values.dtype)

    def copy(slices: slice) -> None:
        begins = ends[slices] - lengths[slices]
        index = np.repeat(starts[slices] - begins, lengths[slices])
        place = slice(begins[0], begins[0] + len(index))
        index += np.arange(place.start, place.stop)
        gathered[place] = values[index]

    if len(gathered):
        list(in_threads(copy, pieces(len(ends), 1 + PIECE * len(ends) // len(gathered))))
    return gathered


def sort_order(keys: NDArray[np.integer[Any]]) -> NDArray[np.int64]:
    """`np.argsort(keys, kind="stable")` for keys of 0 or more, in a quarter of the time.

    NumPy sorts values far faster than it sorts their positions, so each key carries its position
    in its low bits. If both do not fit in 64 bits, the keys lose their own low bits for this
    sort, and a second one puts the few near ties right.
    """
    position_bits = len(keys).bit_length()
    lost = max(int(keys.max(initial=0)).bit_length() + position_bits - 64, 0)
    packed = keys.astype(np.uint64)
    packed >>= lost
    packed <<= position_bits
    packed |= np.arange(len(keys), dtype=np.uint32)
    packed.sort()
    packed &= 2**position_bits - 1
    order = packed.view(np.int64)
    return order[np.argsort(keys[order], kind="stable")] if lost else order


def distinct(keys: NDArray[Any]) -> tuple[NDArray[Any], NDArray[np.int32]]:
    """The distinct keys, sorted, and each key's place among them. Keys are integers of 0 or more.

    The keys 7, 3, 7 give (3, 7) and (1, 0, 1), as `np.unique` does with `return_inverse`.
    """
    limit = int(keys.max(initial=0)) + 1
    if limit <= 16 * len(keys):  # with so few possible keys, a table beats a sort
        seen = np.zeros(limit, bool)
        seen[keys] = True
        found = np.flatnonzero(seen)
        table = np.empty(limit, np.int32)
        table[found] = np.arange(len(found), dtype=np.int32)
        return found.astype(keys.dtype, copy=False), table[keys]
    order = sort_order(keys)
    ordered = keys[order]
    is_new = np.ones(len(keys), bool)
    is_new[1:] = ordered[1:] != ordered[:-1]
    places = np.empty(len(keys), np.int32)
    places[order] = np.cumsum(is_new, dtype=np.int32) - 1
    return ordered[is_new], places
