"""A grid that comes with no list: every word that it spells, or only those that were planted."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from lmsolve import display, languages
from lmsolve.errors import InputError
from lmsolve.grids.grid import Grid, Rows, as_grid, language_of
from lmsolve.grids.lexicon import lexicon, model_of
from lmsolve.grids.matches import Matches
from lmsolve.grids.paths import parse_paths, winds
from lmsolve.grids.planted import Judge
from lmsolve.grids.searching import search
from lmsolve.lm.model import Model

MAX_CELLS = 100_000
MAX_BOGGLE_CELLS = 10_000
SHORTEST = 3  # letters


@dataclass(frozen=True, repr=False)
class Discovery:
    matches: Matches  # one a word, the least likely to be chance first
    chances: list[float]  # for each, the probability that filler spells it somewhere in such a grid
    message: str  # what the left-over letters say, if anything

    def __repr__(self) -> str:
        return f"Discovery(matches={self.matches!r}, message={display.shorten(self.message)!r})"

    def _repr_html_(self) -> str:
        message = display.tag("p", f"Message: {self.message}") if self.message else ""
        return display.tag("div", display.Html(self.matches._repr_html_()), message)


def boggle(
    grid: Grid | Rows,
    model: Model | None = None,
    paths: str | Iterable[str] = "snake8",
    *,
    shortest: int = SHORTEST,
    wrap: bool = False,
) -> Matches:
    """One match for each of the model's words that the grid spells, the likeliest word first."""
    grid, model = _prepare(grid, model, shortest, wrap, MAX_BOGGLE_CELLS)
    return search(grid, lexicon(model, shortest).words, paths).first().as_list()


def discover(
    grid: Grid | Rows,
    model: Model | None = None,
    paths: str | Iterable[str] = "all",
    *,
    shortest: int = SHORTEST,
    wrap: bool = False,
) -> Discovery:
    """The words that were planted in a grid, judged by a model (by default, of its language)."""
    paths = paths if isinstance(paths, str) else ",".join(paths)
    if winds(paths):
        raise InputError("paths that bend spell too many words by chance: `boggle` lists them all")
    grid, model = _prepare(grid, model, shortest, wrap, MAX_CELLS)
    found = search(grid, lexicon(model, shortest).words, paths)
    judge = Judge(found, list(parse_paths(paths)[1].turns), model, shortest)
    kept = judge.planted()
    message = judge.take_message(kept)
    chances = judge.chances(kept)
    ranked = np.array(sorted(kept, key=chances.__getitem__), int)
    return Discovery(found[ranked].as_list(), [chances[i] for i in ranked], message)


def _prepare(
    grid: Grid | Rows, model: Model | None, shortest: int, wrap: bool, most: int
) -> tuple[Grid, Model]:
    """The grid in the model's language, or the model of the grid's."""
    grid = as_grid(grid, wrap, language_of(model))
    if grid.height * grid.width > most:
        raise InputError(f"with no list a grid may have {most:,} cells: give one with --words")
    model = model or model_of(grid.language)
    if not lexicon(model, shortest).words:
        raise InputError(f"the model lists no words of {shortest} letters or more")
    letters = [cell[0] for cell in grid.alphabet[1:] if cell[0].isalpha()]
    foreign = [c for c in letters if set(languages.fold(c, model.alphabet)) - set(model.alphabet)]
    # A small model may well lack some letters, but not most of an alphabet other than a to z.
    if 2 * sum(not c.isascii() for c in foreign) > len(letters) or foreign == letters != []:
        raise InputError(
            f"the model has no such letters as {' '.join(foreign[:5])}: "
            "name the grid's language with --model, or give its words with --words"
        )
    return grid, model
