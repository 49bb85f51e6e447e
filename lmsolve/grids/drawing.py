"""A solved grid as an SVG picture, with a ring round each word."""

from collections.abc import Iterator
from html import escape

from lmsolve.errors import InputError
from lmsolve.grids.grid import bare
from lmsolve.grids.matches import Match, Matches
from lmsolve.text import printable

MAX_CELLS = 250_000
MAX_RINGS = 10_000
_CELL = 32
_LINE = 20
_COLOURS = ("#d55e00", "#0072b2", "#009e73", "#cc79a7", "#b88600", "#6a4fb3", "#3a9bd1")


def svg(matches: Matches, title: str = "") -> str:
    """The grid with every match ringed, above the list of words."""
    grid = matches.grid
    if grid.height * grid.width > MAX_CELLS or max(len(matches), len(matches.words)) > MAX_RINGS:
        raise InputError(f"a picture may have {MAX_CELLS:,} cells and {MAX_RINGS:,} words or rings")
    labels = [
        _short(word) + ("" if count else " (missing)")
        for word, count in zip(matches.words, matches.counts, strict=True)
    ]
    title = _short(title, 80)
    column = 9 * max(map(len, labels), default=0) + 16
    inner = max(grid.width * _CELL, column, 12 * len(title))
    per_line, top = inner // column, _CELL * (3 if title else 1) // 2
    foot = top + grid.height * _CELL + _LINE + 8
    width, height = inner + _CELL, foot + -(-len(labels) // per_line) * _LINE
    rings = (
        _ring(number, match, _colour(word))
        for number, (word, match) in enumerate(zip(matches.ids.tolist(), matches, strict=True))
    )
    bank = (
        f'<text x="{_CELL // 2 + 8 + i % per_line * column}" y="{foot + i // per_line * _LINE}" '
        f'fill="{_colour(i) if matches.counts[i] else "#777"}">{escape(label)}</text>'
        for i, label in enumerate(labels)
    )
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="0 0 {width} {height}" font-family="DejaVu Sans, Verdana, sans-serif">',
            f'<rect width="{width}" height="{height}" fill="white"/>',
            f'<text x="{_CELL // 2 + 8}" y="{_CELL}" font-size="18">{escape(title)}</text>',
            f'<g transform="translate({_CELL} {top + _CELL // 2})">',
            '<g fill="none" stroke-linecap="round" stroke-linejoin="round">',
            *rings,
            '</g><g text-anchor="middle" font-size="16">',
            *_letters(matches),
            '</g></g><g font-size="13">',
            *bank,
            "</g></svg>\n",
        ]
    )


def _colour(word: int) -> str:
    return _COLOURS[word % len(_COLOURS)]


def _short(text: str, limit: int = 40) -> str:
    return printable(text if len(text) <= limit else text[: limit - 1] + "…")


def _ring(number: int, match: Match, colour: str) -> str:
    """A thick line with its middle masked, which follows a path of any shape."""
    rows, columns = ([_CELL * n for n in axis] for axis in zip(*match.cells, strict=True))
    line = "M" + " L".join(f"{x} {y}" for x, y in zip(columns, rows, strict=True)) + " h0.01"
    box = (
        f'x="{min(columns) - _CELL}" y="{min(rows) - _CELL}" '
        f'width="{max(columns) - min(columns) + 2 * _CELL}" '
        f'height="{max(rows) - min(rows) + 2 * _CELL}"'
    )
    return (
        f'<mask id="m{number}" maskUnits="userSpaceOnUse" {box}><rect {box} fill="white"/>'
        f'<path d="{line}" stroke="#222" stroke-width="22"/></mask>'
        f'<path d="{line}" stroke="{colour}" stroke-width="25" mask="url(#m{number})">'
        f"<title>{escape(_short(match.word))}</title></path>"
    )


def _letters(matches: Matches) -> Iterator[str]:
    for r, (row, used) in enumerate(zip(matches.grid.rows, matches.covered(), strict=True)):
        for c, cell in enumerate(row):
            if bare(cell):
                fill = "#111" if used[c] else "#888"
                place = f'x="{c * _CELL}" y="{r * _CELL + 6}"'
                yield f'<text {place} fill="{fill}">{escape(printable(cell))}</text>'
