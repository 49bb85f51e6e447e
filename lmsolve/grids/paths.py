"""The paths that a word may take through a grid, as data."""

import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lmsolve.errors import InputError

# A heading is an index into these. The first four go on in reading order, and the rest go back.
COMPASS = ("E", "S", "SE", "SW", "W", "N", "NW", "NE")
STEPS = np.array([(0, 1), (1, 0), (1, 1), (1, -1), (0, -1), (-1, 0), (-1, -1), (-1, 1)])
E, S, SE, SW, W, N, NW, NE = range(8)


@dataclass(frozen=True)
class Paths:
    """A kind of path: the headings it may set out on, and those that may follow each."""

    turns: Mapping[int, tuple[int, ...]]
    lengths: range = range(2, sys.maxsize)

    @property
    def winds(self) -> bool:
        return any(following != (heading,) for heading, following in self.turns.items())

    @property
    def follows(self) -> NDArray[np.bool_]:
        """[heading, next heading]: whether the one may follow the other."""
        return np.array([[b in self.turns.get(a, ()) for b in range(8)] for a in range(8)])

    def renamed(self, names: Sequence[int]) -> "Paths":
        """The same paths, with each heading replaced by its entry in `names`."""
        turns = {names[a]: tuple({names[b] for b in after}) for a, after in self.turns.items()}
        return Paths(turns, self.lengths)

    def covers(self, other: "Paths") -> bool:
        return self.lengths.stop >= other.lengths.stop and not (other.follows > self.follows).any()


def opposite(heading: int) -> int:
    return (heading + 4) % 8


def straight(*headings: int) -> Paths:
    return Paths({heading: (heading,) for heading in headings})


def snaking(*headings: int) -> Paths:
    return Paths({a: tuple(b for b in headings if b != opposite(a)) for a in headings})


ONE_CELL = Paths({E: (E,)}, lengths=range(1, 2))
WINDING = {
    "bent": Paths({S: (E, W), E: (S,), W: (S,)}, lengths=range(3, 4)),
    "snake4": snaking(E, S, W, N),
    "snake8": snaking(*range(8)),
}
DIRECTIONS = {name.lower(): (heading,) for heading, name in enumerate(COMPASS)} | {
    "right": (E,),
    "down": (S,),
    "left": (W,),
    "up": (N,),
    "forward": (E, S, SE, NE),
    "all": tuple(range(8)),
}


def winds(names: str | Iterable[str]) -> bool:
    """Whether `names` allow any path that is not straight."""
    return any(kind.winds for kind in parse_paths(names))


def distinct_headings(height: int, width: int) -> list[int]:
    """One name for the headings that lead to the same cell of a wrapping grid of this size.

    They all differ unless a side is under three cells. In two columns, west is east.
    """
    moves = (STEPS % (height, width)).tolist()
    return [next(h for h in (E, S, W, N, SE, SW, NW, NE) if moves[h] == move) for move in moves]


def parse_paths(names: str | Iterable[str], distinct: Sequence[int] = range(8)) -> list[Paths]:
    """The kinds of path that `names` allow, such as "E,S,bent". No path is of two kinds."""
    typed = names if isinstance(names, str) else ",".join(names)
    chosen = set(re.findall(r"[^\s,]+", typed.lower()))
    if not chosen or not chosen <= {*DIRECTIONS, *WINDING}:
        known = ", ".join([*DIRECTIONS, *WINDING])
        raise InputError(f"unknown paths {typed!r}: choose among {known}")
    winding = [paths.renamed(distinct) for name, paths in WINDING.items() if name in chosen]
    headings = [
        heading
        for heading in sorted({distinct[h] for name in chosen for h in DIRECTIONS.get(name, ())})
        if not any(paths.covers(straight(heading)) for paths in winding)
    ]
    # Each kind may cover those before it: snake8 covers snake4, which covers bent.
    widest = [a for i, a in enumerate(winding) if not any(b.covers(a) for b in winding[i + 1 :])]
    return [ONE_CELL, *([straight(*headings)] if headings else []), *widest]
