"""A puzzle to its solution, with or without a word list."""

import logging
from dataclasses import dataclass, field

from lmsolve.files import StrPath
from lmsolve.grids.matches import Match, Matches
from lmsolve.grids.reading import Puzzle
from lmsolve.grids.searching import nearest, search

log = logging.getLogger("lmsolve")


@dataclass(frozen=True)
class Solution:
    matches: Matches
    title: str = ""
    nearest: dict[str, Match] = field(default_factory=dict)
    chances: list[float] | None = None  # only for words that no list named
    message: str | None = None  # None unless one was looked for


def solve(
    puzzle: Puzzle, paths: str = "all", model: StrPath | None = None, message: bool = False
) -> Solution:
    """Search for the puzzle's words, or discover them. Only that, or a message, loads a model."""
    if not puzzle.words:
        from lmsolve.grids.discovery import discover
        from lmsolve.lm.model import load

        log.info("no word list, so the language model looks for planted words; --words gives one")
        found = discover(puzzle.grid, load(model), paths)
        return Solution(found.matches, puzzle.title, {}, found.chances, found.message)
    matches, hidden = search(puzzle.grid, puzzle.words, paths), None
    if message:
        from lmsolve.grids.message import read_message
        from lmsolve.lm.model import load

        hidden = read_message(matches.leftover, load(model))
    return Solution(matches, puzzle.title, nearest(matches, paths), message=hidden)
