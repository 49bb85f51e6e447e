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


def heaviest_in_groups(
    weights: Floats, groups: NDArray[np.integer], count: int, floors: Floats
) -> tuple[NDArray[np.intp], Floats]:
    """`heaviest` within each group, where `groups` rises. The places come in rising order too.

    Gives each group's floor, raised to the greatest weight that was cut for lack of room.
    """
    kept = np.flatnonzero(weights > floors[groups])
    if len(kept) <= count:
        return kept, floors
    starts = np.searchsorted(groups[kept], np.arange(len(floors) + 1))
    wanted, floors = np.ones(len(kept), bool), floors.copy()
    for group in np.flatnonzero(np.diff(starts) > count):
        own = slice(*starts[group : group + 2])
        best, floors[group] = heaviest(weights[kept[own]], count)
        wanted[own] = False
        wanted[own.start + best] = True
    return kept[wanted], floors
