"""What a search found: arrays, which make an object only for a match that is asked for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import overload

import numpy as np
from numpy.typing import NDArray

from lmsolve import display
from lmsolve.grids import drawing
from lmsolve.grids.grid import Cell, Grid, Indices
from lmsolve.grids.paths import COMPASS, STEPS


@dataclass(frozen=True)
class Match:
    word: str  # as it was typed
    cells: tuple[Cell, ...]  # (row, column) from 0, first letter first
    direction: str  # "SE"; each step of a path that bends, "S E"; empty for a single letter


@dataclass(frozen=True, eq=False, repr=False)
class Matches(Sequence[Match]):
    """Every occurrence, in the order of the word list and then in reading order."""

    grid: Grid
    words: Sequence[str]
    lengths: Indices  # of each word, in cells
    ids: Indices  # of each match: the place of its word in `words`,
    starts: Indices  # the position of its first letter in `grid.flat`,
    headings: Indices  # and [match, step] its steps, of which the last repeats to the end

    def __len__(self) -> int:
        return len(self.ids)

    @overload
    def __getitem__(self, index: int) -> Match: ...
    @overload
    def __getitem__(self, index: slice | Indices) -> "Matches": ...
    def __getitem__(self, index: int | slice | Indices) -> "Match | Matches":
        if isinstance(index, slice | np.ndarray):
            chosen = self.ids[index], self.starts[index], self.headings[index]
            return Matches(self.grid, self.words, self.lengths, *chosen)
        grid, word = self.grid, self.ids[index]
        steps, count = self.headings[index].tolist(), int(self.lengths[word]) - 1
        steps = (steps + steps[-1:] * count)[:count]
        cells = [grid.cell(self.starts[index])]
        for down, right in STEPS[steps].tolist():
            cells.append(((cells[-1][0] + down) % grid.height, (cells[-1][1] + right) % grid.width))
        direction = " ".join(COMPASS[step] for step in (steps if len({*steps}) > 1 else steps[:1]))
        return Match(self.words[word], tuple(cells), direction)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and len(self) == len(other) and [*self] == [*other]

    def __repr__(self) -> str:
        words = ", ".join(repr(self.words[i]) for i in self.ids[:20])
        return f"<Matches: {len(self):,}, of {display.shorten(words)}>" if words else "<Matches: 0>"

    def _repr_html_(self) -> str:
        shown, missing = self[: display.MAX_ROWS], display.shorten(", ".join(self.missing), 300)
        rows = ((match.word, match.cells[0], match.direction, match.cells[-1]) for match in shown)
        table = display.table(
            ("word", "first cell", "direction", "last cell"),
            rows,
            caption=f"Missing: {missing}" if missing else "",
            total=len(self),
        )
        small = max(self.grid.height, self.grid.width) <= drawing.MAX_SHOWN
        picture = display.Html(shown.picture().svg() if small else "")
        layout = "display: flex; flex-wrap: wrap; gap: 1em; align-items: flex-start"
        return display.tag("div", picture, table, style=layout)

    def picture(self) -> drawing.Picture:
        """The grid with a ring round each match."""
        rings = zip(self.ids.tolist(), self, strict=True)
        return drawing.Picture(
            self.grid.shown(), [drawing.Ring(match.word, match.cells, i) for i, match in rings]
        )

    @cached_property
    def counts(self) -> Indices:
        """How often each of `words` occurs."""
        return np.bincount(self.ids, minlength=len(self.words))

    @property
    def missing(self) -> list[str]:
        return [self.words[i] for i in np.flatnonzero(self.counts == 0).tolist()]

    @property
    def repeated(self) -> dict[str, int]:
        """The words that occur more than once, with their counts."""
        often = np.flatnonzero(self.counts > 1).tolist()
        return {self.words[i]: int(self.counts[i]) for i in often}

    def first(self, limit: int = 1) -> "Matches":
        """The first `limit` matches of each word."""
        kept = np.minimum(self.counts, min(limit, len(self)))
        return self[runs(np.cumsum(self.counts) - self.counts, kept)]

    def as_list(self) -> "Matches":
        """The same matches, with their own words as the list: one each, and none missing."""
        words, ids = [self.words[i] for i in self.ids.tolist()], np.arange(len(self))
        return replace(self, words=words, lengths=self.lengths[self.ids], ids=ids)

    def positions(self) -> Iterator[tuple[Indices, Indices]]:
        """Letter by letter: the matches that are so long, and where in `grid.flat` they are."""
        left, at, step = np.arange(len(self)), self.starts, 0
        while len(left):
            yield left, at
            at = self.grid.step(at, self.headings[left, min(step, self.headings.shape[1] - 1)])
            step += 1
            if not (longer := self.lengths[self.ids[left]] > step).all():
                left, at = left[longer], at[longer]

    def covered(self) -> NDArray[np.bool_]:
        """[row, column]: whether any match uses the cell."""
        used = np.zeros(len(self.grid.flat), bool)
        for _, at in self.positions():
            used[at] = True
        return self.grid.view(used)

    @cached_property
    def leftover(self) -> str:
        """The letters that no match uses, in reading order."""
        rows, letter = self.grid.view(self.grid.flat.copy()), self.grid.alphabet.__getitem__
        rows[self.covered()] = 0
        return "".join("".join(map(letter, row.tolist())) for row in rows)


def runs(starts: Indices, lengths: Indices) -> Indices:
    """`range(start, start + length)` for each pair, end to end."""
    indices: Indices = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)
    return indices + np.arange(len(indices))
