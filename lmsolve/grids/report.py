"""A solved grid in words: for a person, or as JSON."""

import logging
from collections.abc import Iterator
from typing import Any

from rich.cells import cell_len

from lmsolve import files
from lmsolve.grids.drawing import MAX_SHOWN
from lmsolve.grids.grid import HOLE
from lmsolve.grids.matches import Match, Matches
from lmsolve.grids.solving import Solution
from lmsolve.text import printable

KEY = files.Kind("an answer key", rb"\AAnswer key\r?\nRows and columns count from 1")

log = logging.getLogger("lmsolve")


def as_json(solution: Solution, limit: int) -> dict[str, Any]:
    """The first `limit` matches of each word. Cells count from 0, as in Python."""
    matches = solution.matches
    if len(shown := matches.first(limit)) < len(matches):
        log.warning("listing %d of %d matches: --limit lists more", len(shown), len(matches))
    fields = {
        "count": len(matches),
        "matches": [_as_dict(match) for match in shown],
        "missing": matches.missing,
        "repeated": matches.repeated,
        "nearest": {word: _as_dict(match) for word, match in solution.nearest.items()},
        "title": solution.title or None,
        "wrap": matches.grid.wrap or None,
        "chances": solution.chances,
        "leftover": None if solution.message is None else matches.leftover,
        "message": solution.message,
    }
    return {name: value for name, value in fields.items() if value is not None}


def _as_dict(match: Match) -> dict[str, Any]:
    return {"word": match.word, "cells": match.cells, "direction": match.direction}


def as_text(solution: Solution, limit: int, colour: bool = False) -> Iterator[str]:
    """The lines of a table of matches, the grid with them picked out, and what is amiss."""
    matches = solution.matches
    if solution.title:
        yield from (printable(solution.title), "")
    if shown := matches.first(limit):
        yield from (*_table(shown, solution.chances), "")
    if max(matches.grid.height, matches.grid.width) <= MAX_SHOWN:
        yield from _highlighted(matches, colour)
        yield ""
    words, count = len(matches.words), len(matches)
    listed = f" The table lists the first {limit:,} of each word." if len(shown) < count else ""
    if matches.grid.wrap:
        yield "Words may run off one edge and on at the other."
    if solution.listed:
        found, places = words - len(matches.missing), _counted(count, "place")
        yield f"Found {found:,} of {_counted(words, 'word')}, in {places}.{listed}"
    else:
        yield f"Found {_counted(words, 'word')} with no list."
    for word, times in matches.repeated.items():
        yield f"{printable(word)} occurs {'twice' if times == 2 else f'{times:,} times'}."
    for word in matches.missing:
        hint = ""
        if match := solution.nearest.get(word):
            row, column = match.cells[0]
            where = f"row {row + 1}, column {column + 1}, going {match.direction}"
            hint = f" The nearest is {match.word}, at {where}."
        yield f"{printable(word)} is missing.{hint}"
    if solution.message is not None:
        letters = matches.leftover
        yield f"Left over: {letters[:1000]}{'...' if len(letters) > 1000 else ''}"
        yield f"Message: {solution.message}" if solution.message else "They spell no message."


def puzzle_text(key: Matches, title: str = "") -> Iterator[str]:
    """A puzzle in a form that `read_puzzle` reads: title, sizes, grid, words."""
    if title:
        yield from (printable(title), "")
    yield f"{key.grid.height}x{key.grid.width}"
    yield from map(" ".join, key.grid.rows)
    if key.grid.wrap:
        yield "WRAP"
    yield from ("", "Words:", *map(printable, key.words))


def puzzle_json(key: Matches, title: str = "") -> dict[str, Any]:
    """The same as JSON, with its key."""
    grid = key.grid
    fields = {"grid": grid.rows, "words": key.words} | as_json(Solution(key, title), limit=1)
    return fields | ({"language": grid.language.code} if grid.language.code else {})


def key_text(key: Matches) -> Iterator[str]:
    yield from ("Answer key", *_table(key))


def _table(matches: Matches, chances: list[float] | None = None) -> Iterator[str]:
    rows = [["Word", "Row", "Column", "Direction", "Ends at"]]
    for match in matches:
        (row, column), (last_row, last_column) = match.cells[0], match.cells[-1]
        start, end = (str(row + 1), str(column + 1)), f"{last_row + 1}, {last_column + 1}"
        rows.append([printable(match.word), *start, match.direction or "-", end])
    if chances:
        extra = ["By chance", *(f"{chance:.1e}" for chance in chances)]
        rows = [[*fields, chance] for fields, chance in zip(rows, extra, strict=True)]
    widths = [min(40, max(map(cell_len, column))) for column in zip(*rows, strict=True)]
    yield "Rows and columns count from 1, from the top left."
    for fields in rows:
        yield "  ".join(map(_padded, fields, widths)).rstrip()


def _highlighted(matches: Matches, colour: bool) -> Iterator[str]:
    """With colour the other letters are dimmed; without, they give way to dots."""
    grid, covered = matches.grid, matches.covered().tolist()
    shown = [[printable(cell) or " " for cell in row] for row in grid.shown()]
    width = max(cell_len(cell) for row in shown for cell in row)
    for row, used_cells in zip(shown, covered, strict=True):
        cells = []
        for cell, used in zip(row, used_cells, strict=True):
            text = _padded(cell if used or colour or cell == " " else HOLE, width)
            cells.append(f"\x1b[{'1;32' if used else '2'}m{text}\x1b[0m" if colour else text)
        yield " ".join(cells).rstrip()


def _counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def _padded(text: str, width: int) -> str:
    return text + " " * (width - cell_len(text))
