"""The one cut that every search makes."""

import numpy as np
from numpy.typing import NDArray

from lmsolve.lm.symbols import Floats


def heaviest(weights: Floats, count: int, floor: float = 0.0) -> tuple[NDArray[np.intp], float]:
    """Where the `count` greatest weights over `floor` are, and a weight that no other is above.

    They come greatest first, and equal ones in their own order, so a longer list only adds to this.
    """
    kept = np.flatnonzero(weights > floor)
    bound = floor if len(kept) < len(weights) else 0.0
    if len(kept) > count:
        bound = float(np.partition(weights[kept], -count - 1)[-count - 1])
        kept = kept[weights[kept] >= bound]
    return kept[np.argsort(-weights[kept], kind="stable")[:count]], bound
