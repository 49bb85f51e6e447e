"""Working arrays that are used again, as fresh memory is slow to come by."""

import threading
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

KEPT = 2**28  # bytes in one array; what is never written takes no memory
_LINE = 64  # bytes of the processor's cache. Rows that begin on a line take up fewer of them.


class Scratch(threading.local):
    """Each thread has its own arrays. One holds good until its name is asked for again."""

    def __init__(self) -> None:
        self._kept: dict[tuple[str, Any], NDArray[Any]] = {}

    def empty(self, name: str, count: int, dtype: DTypeLike) -> NDArray[Any]:
        room = self._kept.get((name, dtype))
        if room is None or len(room) < count:
            size = count * np.dtype(dtype).itemsize
            raw = np.empty(size + _LINE, np.uint8)
            room = raw[-raw.ctypes.data % _LINE :][:size].view(dtype)
            if size <= KEPT:
                self._kept[name, dtype] = room
        return room[:count]
