"""A grid as SVG, with a ring round each word."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from itertools import pairwise
from typing import NamedTuple

from lmsolve.display import shorten
from lmsolve.text import printable

CELL = 32  # pixels
MAX_SHOWN = 100  # cells a side of a grid that is worth showing unasked
FONT = "Verdana, 'DejaVu Sans', sans-serif"
_COLOURS = ("#d55e00", "#0072b2", "#009e73", "#cc79a7", "#b88600", "#6a4fb3", "#3a9bd1")


class Ring(NamedTuple):
    word: str
    cells: Sequence[tuple[int, int]]
    number: int  # of the word in its list, which decides the colour


@dataclass(frozen=True)
class Picture:
    rows: list[list[str]]  # "" is a hole
    rings: Sequence[Ring] = ()

    @property
    def size(self) -> tuple[int, int]:
        """The width and height in pixels."""
        return CELL * len(self.rows[0]), CELL * len(self.rows)

    def svg(self, x: int = 0, y: int = 0) -> str:
        """An element that can stand alone, in a page, or at a place in a larger picture."""
        width, height = self.size
        return "\n".join(
            [
                f'<svg xmlns="http://www.w3.org/2000/svg" x="{x}" y="{y}" width="{width}" '
                f'height="{height}" viewBox="0 0 {width} {height}" font-family="{FONT}">',
                f'<rect width="{width}" height="{height}" fill="white"/>',
                f'<g transform="translate({CELL // 2} {CELL // 2})">',
                '<g fill="none" stroke-linecap="round" stroke-linejoin="round">',
                *map(_ring, self.rings),
                '</g><g text-anchor="middle" font-size="19">',
                *self._letters(),
                "</g></g></svg>",
            ]
        )

    def _letters(self) -> Iterator[str]:
        """Where there are rings, the letters outside them are grey."""
        ringed = {cell for ring in self.rings for cell in ring.cells}
        for r, row in enumerate(self.rows):
            for c, cell in enumerate(row):
                fill = "#888" if ringed and (r, c) not in ringed else "#111"
                place = f'x="{c * CELL}" y="{r * CELL + 7}"'
                if cell:
                    yield f'<text {place} fill="{fill}">{label(cell)}</text>'


def colour(number: int) -> str:
    return _COLOURS[number % len(_COLOURS)]


def label(text: str, limit: int = 40) -> str:
    """A user's text, safe in SVG and HTML."""
    return escape(printable(shorten(text, limit)))


def _ring(ring: Ring) -> str:
    """A thick line with its middle masked, which follows a path of any shape."""
    line = "M{1} {0}".format(*(CELL * n for n in ring.cells[0]))
    for (r0, c0), (r1, c1) in pairwise(ring.cells):
        down, right = _step(r1 - r0), _step(c1 - c0)
        if (r0 + down, c0 + right) != (r1, c1):  # run off the picture, and come in from outside
            line += f" l{CELL * right} {CELL * down} M{CELL * (c1 - right)} {CELL * (r1 - down)}"
        line += f" L{CELL * c1} {CELL * r1}"
    line += " h0.01"
    rows, columns = ([CELL * n for n in axis] for axis in zip(*ring.cells, strict=True))
    box = (
        f'x="{min(columns) - 2 * CELL}" y="{min(rows) - 2 * CELL}" '
        f'width="{max(columns) - min(columns) + 4 * CELL}" '
        f'height="{max(rows) - min(rows) + 4 * CELL}"'
    )
    mask = f"ring{zlib.crc32(line.encode())}"  # the pictures of a notebook share their ids
    return (
        f'<mask id="{mask}" maskUnits="userSpaceOnUse" {box}><rect {box} fill="white"/>'
        f'<path d="{line}" stroke="#222" stroke-width="23"/></mask>'
        f'<path d="{line}" stroke="{colour(ring.number)}" stroke-width="26" mask="url(#{mask})">'
        f"<title>{label(ring.word)}</title></path>"
    )


def _step(change: int) -> int:
    """A jump across the grid is one step the other way, over its edge."""
    return change if abs(change) <= 1 else -change // abs(change)
