"""What the letter lattice and the chain of words are both made of: arcs between numbered nodes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Records = NDArray[Any]
INDEX = np.uint32  # unsigned, so that compiled code need not allow for counting from the end

# A graph with more arcs than this is summed for all letters at once in single precision. That
# halves the memory, on which the time then depends, and moves a hit by about 1e-6.
LARGE = 20_000


def record(indices: str, weights: str) -> np.dtype[np.void]:
    """A type of array element with so named fields, which lie together in memory."""
    fields = [(name, INDEX) for name in indices.split()]
    return np.dtype([*fields, *((name, np.float64) for name in weights.split())], align=True)


ARC = record("tail head", "weight")  # the weight is negative where an arc corrects others
