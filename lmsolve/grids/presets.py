"""Two course exercises, whose files and output are fixed to the byte."""

import logging
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

from lmsolve import files
from lmsolve.errors import InputError
from lmsolve.grids.grid import HOLE, Grid
from lmsolve.grids.matches import Match, Matches
from lmsolve.grids.reading import MAX_BYTES
from lmsolve.grids.searching import search
from lmsolve.text import printable

_ORIENTATIONS = {"": "HORIZONTAL", "E": "HORIZONTAL", "S": "VERTICAL", "SE": "DIAGONAL"}

log = logging.getLogger("lmsolve")


def run(
    preset: str,
    grid: str,
    words: str | None,
    filtered: str | None,
    encoding: str | None,
    force: bool,
    out: TextIO,
) -> None:
    """Solve the files as the course's own program does."""
    if (preset == "co1401") != bool(words):
        raise InputError("--preset co1401 needs --words, and --preset cs190m takes none")
    text = files.read_text(grid, encoding, MAX_BYTES)
    if words:
        report, dotted = co1401(text, files.read_text(words, encoding, MAX_BYTES))
        if filtered:
            files.protect(filtered, kind=_filtered_kind(text), force=force)
        out.write(report)
        _save_filtered(dotted, grid, filtered)
    else:
        out.write(cs190m(text))


def _firsts(matches: Matches) -> Iterator[tuple[str, Match | None]]:
    found = iter(matches.first())
    for word, count in zip(matches.words, matches.counts, strict=True):
        yield printable(word), next(found) if count else None


def cs190m(text: str) -> str:
    """The word hunt of Purdue's CS 190M: the table for rows, columns, the grid, a count, words."""
    tokens = text.split()

    def number(index: int, what: str) -> int:
        if index >= len(tokens) or not tokens[index].isdecimal() or len(tokens[index]) > 9:
            got = repr(tokens[index][:40]) if index < len(tokens) else "the end"
            raise InputError(f"expected the number of {what}, but found {got}")
        return int(tokens[index])

    height, width = number(0, "rows"), number(1, "columns")
    count = number(2 + height, f"words after {height} rows")
    grid, words = Grid(tokens[2 : 2 + height]), tokens[3 + height :]
    if (grid.width, len(words)) != (width, count):
        raise InputError(
            f"expected {width} columns and {count} words, but found {grid.width} and {len(words)}"
        )
    table = [("Word", "Start", "Orientation")]
    for word, match in _firsts(search(grid, words, "E,S,SE")):
        start = "({},{})".format(*match.cells[0]) if match else "-"
        table.append((word, start, _ORIENTATIONS[match.direction] if match else "UNKNOWN"))
    return "".join(f"{word:20}{start:12}{orientation}\n" for word, start, orientation in table)


def co1401(grid_text: str, words_text: str) -> tuple[str, str]:
    """The puzzle of UCLan's CO1401: a line for each word, and the grid with its matches dotted."""
    grid = Grid(grid_text.split())
    words = [line.strip() for line in words_text.splitlines() if line.strip()]
    matches = search(grid, words, "E,W,N,S,SE,SW,bent")
    report = []
    for word, match in _firsts(matches):
        if match:
            row, column = match.cells[0]
            line = f"line {row + 1}, " if grid.height > 1 else ""
            report.append(f'"{word}", Found, {line}location {column}\n')
        else:
            report.append(f'"{word}", Not Found\n')
    filtered = [
        "".join(HOLE if used else cell for cell, used in zip(row, covered.tolist(), strict=True))
        for row, covered in zip(grid.rows, matches.covered(), strict=True)
    ]
    return "".join(report), "\n".join(filtered) + "\n"


def _filtered_kind(grid_text: str) -> files.Kind:
    """A filtered copy of a grid begins as the grid does, but for its full stops."""
    opening = "\n".join(grid_text.split())[:200]
    cells = "".join(rf"(?:{re.escape(cell)}|\.)" for cell in opening)
    return files.Kind("this grid, filtered", rf"\A{cells}".encode())


def _save_filtered(filtered: str, grid: str, named: str | None) -> None:
    """Write a filtered grid where it is `named`, or else beside the grid's file."""
    if grid == "-" and not named:
        log.warning("the grid came from standard input, so name a --filtered file to have one")
        return
    path = Path(named or Path(grid).with_stem(f"{Path(grid).stem}Filtered"))
    if named or not path.exists():
        with files.replacing(path) as file:
            file.write(filtered.encode())
    elif path.read_bytes() != filtered.encode():
        log.warning("%s holds something else and was left alone: use --filtered", path)
