"""`numbering.RunDict`, compiled. It makes no Python string for a run, and so is five times as fast.

Only a long corpus repays the compiling, so only a long corpus imports this.
"""

import numpy as np
from numpy.typing import NDArray

from lmsolve.errors import InputError
from lmsolve.kernels import kernel

Bytes = NDArray[np.uint8]
Ints = NDArray[np.int32]

_SPACE = ord(" ")
_MOST_BYTES = 2**31  # since a place has 32 bits


class RunTable:
    """A hash table with open addressing.

    stored: the distinct runs, each with a space after it
    slots:  a row holds a run's number and its place in `stored`, or -1 if it is free
    used:   how many runs there are, and how many bytes they take
    """

    def __init__(self, runs: bytes) -> None:
        self._start_with(runs, 0, 0)

    def numbers(self, block: bytes) -> Ints:
        data = np.frombuffer(block, np.uint8)
        most = int(np.count_nonzero(data <= _SPACE))  # runs that it may add
        runs, size = self._used
        if runs + most > len(self._slots) // 2 or size + len(data) > len(self._stored):
            self._start_with(self.runs(), most, len(data))
        return _numbers(data, most, self._slots, self._stored, self._used)

    def runs(self) -> bytes:
        return self._stored[: self._used[1]].tobytes()

    def _start_with(self, runs: bytes, more_runs: int, more_bytes: int) -> None:
        """Begin again with these runs, and with ample room for more."""
        count, size = runs.count(b" "), len(runs) + more_bytes
        if size >= _MOST_BYTES:
            raise InputError(f"the distinct words are over the limit of {_MOST_BYTES >> 30} GB")
        self._slots = np.full((2 ** (3 * (count + more_runs)).bit_length(), 2), -1, np.int32)
        self._stored = np.empty(min(4 * size, _MOST_BYTES), np.uint8)
        self._used = np.zeros(2, np.int64)
        _numbers(np.frombuffer(runs, np.uint8), count, self._slots, self._stored, self._used)


@kernel
def _numbers(data: Bytes, most: int, slots: Ints, stored: Bytes, used: NDArray[np.int64]) -> Ints:
    """The number of each run in `data`, which ends in white space. New runs are added."""
    numbers = np.empty(most, np.int32)
    found, start, hashed = 0, 0, 0
    for end in range(len(data)):
        byte = int(data[end])
        if byte != _SPACE and not 9 <= byte <= 13:
            hashed = ((hashed ^ byte) * 16777619) & 0xFFFFFFFF  # FNV-1a
            continue
        length, slot = end - start, hashed ^ (hashed >> 16)
        while length:
            slot &= len(slots) - 1
            place = slots[slot, 1]
            if place < 0:
                place = used[1]
                slots[slot, 0], slots[slot, 1] = used[0], place
                for i in range(length):
                    stored[place + i] = data[start + i]
                stored[place + length] = _SPACE
                used[0] += 1
                used[1] += length + 1
            same = 0
            while same < length and stored[place + same] == data[start + same]:
                same += 1
            if same == length and stored[place + length] == _SPACE:
                numbers[found] = slots[slot, 0]
                found += 1
                break
            slot += 1
        start, hashed = end + 1, 0
    return numbers[:found]
