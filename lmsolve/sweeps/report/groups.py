"""Secrets sorted into groups by length or category, and groups too small to read pooled."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

Groups = Iterator[tuple[str, NDArray[np.bool_]]]  # each one's label, and which secrets it holds

SMALLEST = 10  # secrets in a group that is shown; with fewer, an interval spans half the scale
LONG_WORD = 20
PHRASE_STEP = 5


def by_length(lengths: Sequence[int], phrases: bool, smallest: int = 1) -> Groups:
    """Words go by their letters, and phrases by fives. A small group joins its neighbours."""
    step = PHRASE_STEP if phrases else 1
    tops = -(-np.array(lengths) // step) * step
    tops = tops if phrases else tops.clip(max=LONG_WORD)
    kinds, counts = np.unique(tops, return_counts=True)
    for start, stop in _runs(counts.tolist(), smallest):
        low, high = kinds[start] - step + 1, kinds[stop - 1]
        ending = "+" if high == LONG_WORD and not phrases else f"–{high}" * bool(high > low)
        yield f"{low}{ending}", (low <= tops) & (tops <= high)


def by_name(names: Sequence[str], smallest: int = 1) -> Groups:
    """A group for each name, in their order, and last the small ones together."""
    kinds, kind_of, counts = np.unique(names, return_inverse=True, return_counts=True)
    rarest = np.argsort(counts, kind="stable")
    enough = int(np.searchsorted(counts[rarest].cumsum(), smallest)) + 1
    pooled = rarest[: max(enough, int((counts < smallest).sum()))]
    pooled = pooled if len(pooled) > 1 else pooled[:0]
    for i in np.setdiff1d(rarest, pooled):
        yield str(kinds[i]), kind_of == i
    if len(pooled):
        yield f"({len(pooled)} others)", np.isin(kind_of, pooled)


def _runs(counts: list[int], smallest: int) -> Iterator[tuple[int, int]]:
    """Cut a row of counts into runs that each add up to `smallest`. The last takes what is left."""
    cuts, held = [0], 0
    for i, count in enumerate(counts, 1):
        held += count
        if held >= smallest:
            cuts, held = [*cuts, i], 0
    return pairwise([*(cuts[:-1] or [0]), len(counts)])
