"""Working arrays that are used again, as fresh memory is slow to come by."""

import threading
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

KEPT = 2**26  # bytes for each name; what is never written takes no memory
_LINE = 64  # bytes of the processor's cache. Rows that begin on a line take up fewer of them.


class Scratch(threading.local):
    """Each thread has its own arrays. One holds good until its name is asked for again."""

    def __init__(self) -> None:
        self._kept: dict[str, NDArray[np.uint8]] = {}

    def empty(self, name: str, count: int, dtype: DTypeLike) -> NDArray[Any]:
        size = count * np.dtype(dtype).itemsize
        room = self._kept.get(name)
        if room is None or len(room) < size:
            room = np.empty(size + size // 2 + _LINE, np.uint8)
            room = room[-room.ctypes.data % _LINE :]
            if size <= KEPT:
                self._kept[name] = room
        return room[:size].view(dtype)
