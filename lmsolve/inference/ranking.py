"""The one cut that every search makes."""

import numpy as np
from numpy.typing import NDArray

from lmsolve.lm.symbols import Floats


def heaviest(weights: Floats, count: int, floor: float = 0.0) -> tuple[NDArray[np.intp], float]:
    """Where the `count` greatest weights over `floor` are, and a weight that no other is above.

    They come greatest first, and equal ones in their own order, so a longer list only adds to this.
    """
    over = weights > floor
    bound = 0.0 if over.all() else floor
    if np.count_nonzero(over) > count:
        bound = float(np.partition(weights[over], -count - 1)[-count - 1])
        over = weights >= bound
    kept = np.flatnonzero(over)
    return kept[np.argsort(-weights[kept], kind="stable")[:count]], bound


def heaviest_in_groups(
    weights: Floats, groups: NDArray[np.integer], count: int, floors: Floats
) -> tuple[NDArray[np.intp], Floats]:
    """`heaviest` within each group, where `groups` rises. The places come in rising order too.

    Gives each group's floor, raised to the greatest weight that was cut for lack of room.
    """
    starts = np.searchsorted(groups, np.arange(len(floors) + 1, dtype=groups.dtype))
    wanted, floors = weights > np.repeat(floors, np.diff(starts)), floors.copy()
    for group in np.flatnonzero(np.diff(starts) > count):
        own = slice(*starts[group : group + 2])
        if np.count_nonzero(wanted[own]) > count:
            best, floors[group] = heaviest(weights[own], count, floors[group])
            wanted[own] = False
            wanted[own.start + best] = True
    return np.flatnonzero(wanted), floors
