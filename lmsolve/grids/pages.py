"""Things to keep and print: a solved grid as a picture, and a puzzle as pages to hand out."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from rich.cells import cell_len

from lmsolve import files
from lmsolve.display import shorten
from lmsolve.errors import InputError
from lmsolve.grids.drawing import CELL, FONT, Picture, colour, label
from lmsolve.grids.matches import Matches

MAX_CELLS = 250_000
MAX_RINGS = 10_000
_GENERATOR = '<meta name="generator" content="lmsolve word search">'
HANDOUT = files.Kind("a hand-out", _GENERATOR.encode())

_ARROWS = dict(zip(("E", "S", "SE", "NE", "W", "N", "NW", "SW"), "→↓↘↗←↑↖↙", strict=True))
_LINE = 20  # pixels for a line of the picture's list
# Millimetres. Inside its margins, A4 is the narrower paper and Letter the shorter.
_MARGIN, _WIDTH, _HEIGHT = 15, 178, 246
_LARGEST_CELL, _SMALLEST_CELL = 13, 6  # the smallest to which a long list may squeeze the cells
_TYPE_SIZES = (5, 4.5, 4, 3.6, 3.2, 2.9)  # of the list, from 14 down to 8 points
_LETTER, _LEADING = 0.6, 1.45  # the width of a letter and the height of a line, in type sizes
_STYLE = f"""
@page {{ margin: {_MARGIN}mm }}
body {{ margin: 0; font-family: {FONT}; color: #111; text-align: center }}
section {{ max-width: {_WIDTH}mm; margin: auto; overflow-wrap: anywhere }}
section + section {{ break-before: page }}
h1 {{ margin: 0; font-size: 7mm; line-height: 10mm }}
p {{ margin: 0; font-size: 3.6mm; line-height: 5mm }}
svg {{ display: block; margin: 4mm auto 5mm; width: 100%; height: auto; outline: 1px solid }}
ul {{ margin: 0 auto; padding: 0; list-style: none; line-height: {_LEADING}; column-gap: 0 }}
li {{ break-inside: avoid; text-align: start; padding-inline: 1em 0 }}
@media screen {{ section {{ padding: {_MARGIN}mm 5mm }} }}
"""


def svg(matches: Matches, title: str = "") -> str:
    """The grid with every match ringed, above the list of words."""
    picture, title = _picture(matches), shorten(title, 80)
    labels = [
        shorten(word, 40) + ("" if count else " (missing)")
        for word, count in zip(matches.words, matches.counts, strict=True)
    ]
    column = 9 * max(map(cell_len, labels), default=0) + 16
    inner = max(picture.size[0], column, 12 * cell_len(title))
    per_line, top = inner // column, CELL * (3 if title else 1) // 2
    foot = top + picture.size[1] + _LINE + 8
    width, height = inner + CELL, foot + math.ceil(len(labels) / per_line) * _LINE
    bank = (
        f'<text x="{CELL // 2 + 8 + i % per_line * column}" y="{foot + i // per_line * _LINE}" '
        f'fill="{colour(i) if matches.counts[i] else "#777"}">{label(text, 50)}</text>'
        for i, text in enumerate(labels)
    )
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="0 0 {width} {height}" font-family="{FONT}">',
            f'<rect width="{width}" height="{height}" fill="white"/>',
            f'<text x="{CELL // 2 + 8}" y="{CELL}" font-size="18">{label(title, 80)}</text>',
            picture.svg(CELL // 2, top),
            '<g font-size="13">',
            *bank,
            "</g></svg>\n",
        ]
    )


def handout(key: Matches, title: str = "", note: str | None = None) -> str:
    """Two pages of HTML that print on A4 and on Letter: the puzzle with its words, then its key.

    The `note` stands under the title. By default it says which ways the words run.
    """
    solved, title = _picture(key), title or "Word search"
    note = _directions(key) if note is None else note
    language = f' lang="{key.grid.language.code}"' if key.grid.language.code else ""
    return "\n".join(
        [
            f'<!doctype html>\n<html{language}>\n<meta charset="utf-8">\n{_GENERATOR}',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"<title>{label(title, 100)}</title>\n<style>{_STYLE}</style>",
            _page(title, note, Picture(solved.rows), key.words),
            _page(title, "Answer key", solved, key.words),
            "</html>\n",
        ]
    )


def _picture(matches: Matches) -> Picture:
    grid = matches.grid
    if grid.height * grid.width > MAX_CELLS or max(len(matches), len(matches.words)) > MAX_RINGS:
        raise InputError(f"a picture may have {MAX_CELLS:,} cells and {MAX_RINGS:,} words or rings")
    return matches.picture()


def _directions(key: Matches) -> str:
    used = {match.direction for match in key}
    arrows = " ".join(arrow + "\ufe0e" for name, arrow in _ARROWS.items() if name in used)
    ways = "may bend" if any(" " in name for name in used) else f"run {arrows}"
    wraps = " and may go off one edge and on at the other" if key.grid.wrap else ""
    return f"Words {ways}{wraps}" if used - {""} else ""


def _page(title: str, note: str, picture: Picture, words: Iterable[str]) -> str:
    """The list takes the largest type that leaves the grid room."""
    words, title, note = [shorten(word, 120) for word in words], shorten(title, 100), note[:400]
    rows, columns = len(picture.rows), len(picture.rows[0])
    room = _HEIGHT - 10 * _lines(title, 7.5, _WIDTH) - 5 * _lines(note, 3.6, _WIDTH) - 9
    largest = min(_LARGEST_CELL, _WIDTH / columns, room / rows)
    for size in _TYPE_SIZES:
        cell = min(largest, (room - _columns(words, size).height) / rows)
        if cell >= min(largest, max(2 * size, _SMALLEST_CELL)):
            break
    if cell < min(0.7 * largest, _SMALLEST_CELL):
        # The list runs on to another page, and the key goes without it.
        cell, size, words = largest, _TYPE_SIZES[3], [] if picture.rings else words
    count, width, _ = _columns(words, size)
    items = (
        f'<li style="color: {colour(i) if picture.rings else "inherit"}">{label(word, 120)}</li>'
        for i, word in enumerate(words)
    )
    style = f"font-size: {size}mm; columns: {count}; max-width: {width:.0f}mm"
    return "\n".join(
        [
            f'<section><h1 dir="auto">{label(title, 100)}</h1><p dir="auto">{label(note, 400)}</p>',
            f'<div style="max-width: {cell * columns:.1f}mm; margin: auto">{picture.svg()}</div>',
            f'<ul dir="auto" style="{style}">',
            *items,
            "</ul></section>",
        ]
    )


class _Columns(NamedTuple):
    number: int
    width: float  # of them all
    height: float


def _columns(words: list[str], size: float) -> _Columns:
    """A list set in some size of type. The longest twentieth of its entries may take two lines."""
    widths = sorted(map(_width, words)) or [1]
    usual = max([widths[len(widths) * 19 // 20], *map(_width, " ".join(words).split())])
    number = max(1, min(int(_WIDTH / (size * (usual + 1))), math.isqrt(2 * len(words))))
    width = min(_WIDTH, number * size * (widths[-1] + 3))
    lines = [_lines(word, size, width / number - size) for word in words]
    tallest = math.ceil(sum(lines) / number) + max(lines, default=1) - 1
    return _Columns(number, width, tallest * size * _LEADING)


def _lines(text: str, size: float, room: float) -> int:
    return math.ceil(_width(text) * size / room)


def _width(text: str) -> float:
    """A generous guess, in type sizes. Capitals are a fifth wider."""
    return _LETTER * (cell_len(text) + 0.2 * sum(map(str.isupper, text)))
