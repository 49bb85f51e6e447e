"""A puzzle to its solution, with or without a word list."""

import logging
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from lmsolve.errors import InputError
from lmsolve.grids.matches import Match, Matches
from lmsolve.grids.paths import winds
from lmsolve.grids.reading import Puzzle
from lmsolve.grids.searching import nearest, search

if TYPE_CHECKING:
    from lmsolve.lm.model import Model

log = logging.getLogger("lmsolve")


@dataclass(frozen=True)
class Solution:
    matches: Matches
    title: str = ""
    listed: bool = True  # whether a list named the words
    nearest: dict[str, Match] = field(default_factory=dict)
    chances: list[float] | None = None  # only for words that were judged to be planted
    message: str | None = None  # None unless one was looked for


def solve(
    puzzle: Puzzle,
    paths: str = "all",
    model: "Model | None" = None,
    message: bool = False,
    shortest: int | None = None,
) -> Solution:
    """Search for the puzzle's words, or for a model's. Only that, or a message, loads one."""
    grid = puzzle.grid
    if not puzzle.words:
        from lmsolve.grids.discovery import SHORTEST, boggle, discover

        what = "lists every word that it can" if winds(paths) else "looks for planted words"
        log.info("no word list, so the language model %s; --words gives one", what)
        if winds(paths):
            every = boggle(grid, model, paths, shortest=shortest or SHORTEST)
            return Solution(every, puzzle.title, listed=False)
        found = discover(grid, model, paths, shortest=shortest or SHORTEST)
        return Solution(found.matches, puzzle.title, False, {}, found.chances, found.message)
    if shortest:
        raise InputError("--shortest is for a grid with no word list, and this one has one")
    matches, hidden = search(grid, puzzle.words, paths), None
    if message:
        from lmsolve.grids.lexicon import model_of
        from lmsolve.grids.message import read_message

        hidden = read_message(matches.leftover, model or model_of(grid.language))
    return Solution(matches, puzzle.title, nearest=nearest(matches, paths), message=hidden)
