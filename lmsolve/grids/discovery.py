"""A grid that comes with no list: the words that were planted in it, or every word that it spells.

Any grid spells many words by chance. A word counts as planted if a setter is likelier to have put
it where it stands than the filler is to have spelled the cells that no better word explains.
"""

import heapq
import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations

import numpy as np

from lmsolve import display, languages
from lmsolve.errors import InputError
from lmsolve.grids.grid import Cell, Grid, Indices, Rows, as_grid
from lmsolve.grids.lexicon import lexicon
from lmsolve.grids.matches import Matches
from lmsolve.grids.message import Segmenter, filler_bits
from lmsolve.grids.paths import STEPS, E, parse_paths, winds
from lmsolve.grids.searching import search
from lmsolve.lm.model import Model
from lmsolve.lm.symbols import Floats
from lmsolve.loading import load

MAX_CELLS = 100_000
SHORTEST = 3  # letters
_SHORT_ODDS = 0.1  # setters avoid words of three letters or fewer
_CROWDING = 4  # of so many places for a word, one is not blocked by the others
# A setter likes the commonest words equally, and rarer ones less by one of these powers of rank.
_COMMON = 3500
_RANK_POWERS = (1, 2, 4, 16)
_ROUNDS = 3
_DOUBTED = 40  # finds that are tried as part of the message instead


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
    grid, model = _prepare(grid, model, shortest, wrap)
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
    grid, model = _prepare(grid, model, shortest, wrap)
    found = search(grid, lexicon(model, shortest).words, paths)
    places = _places(grid, list(parse_paths(paths)[1].turns), found.lengths[found.ids])
    judge = _Judge(found)
    kept, costs = judge.fit(_word_priors(model, shortest)[:, found.ids] - np.log2(places))
    message = judge.take_message(kept, model)

    bits = {i: sum(costs[judge.letters[cell]] for cell in judge.cells[i]) for i in kept}
    chances = {i: -math.expm1(-places[i] * 2 ** -bits[i]) for i in kept}
    ranked = np.array(sorted(kept, key=chances.__getitem__), int)
    return Discovery(found[ranked].as_list(), [chances[i] for i in ranked], message)


def _prepare(
    grid: Grid | Rows, model: Model | None, shortest: int, wrap: bool
) -> tuple[Grid, Model]:
    """The grid in the model's language, or the model of the grid's."""
    grid = as_grid(grid, wrap, model.language if model and model.language.letters else None)
    if grid.height * grid.width > MAX_CELLS:
        raise InputError(f"with no list a grid may have {MAX_CELLS:,} cells: give one with --words")
    model = model or load(grid.language.code or None)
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


@lru_cache(maxsize=1)
def _word_priors(model: Model, shortest: int) -> Floats:
    """[rank power, word]: the log2 probability that a setter picks each word of the lexicon."""
    _, probabilities, lengths = lexicon(model, shortest)
    # Only ranks are used, which differ little between one model of a language and the next.
    ranks = np.searchsorted(-probabilities, -probabilities, "right")
    weights = np.minimum(1, _COMMON / ranks) ** np.array(_RANK_POWERS)[:, None]
    weights[:, lengths <= SHORTEST] *= _SHORT_ODDS
    priors: Floats = np.log2(weights / weights.sum(axis=1, keepdims=True))
    return priors


def _places(grid: Grid, headings: list[int], lengths: Indices) -> Floats:
    """In how many ways a word of each length can lie in the grid."""
    spans = (lengths[:, None, None] - 1) * abs(STEPS[headings]) * (not grid.wrap)
    places: Floats = np.maximum((grid.height, grid.width) - spans, 0.0).prod(axis=2).sum(axis=1)
    return places


class _Judge:
    """Weighs the matches of a grid against its filler."""

    def __init__(self, found: Matches) -> None:
        grid = found.grid
        self.alphabet = grid.alphabet[1:]
        self.cells = [match.cells for match in found]
        self.eastward = found.headings[:, 0] == E
        self.letters: dict[Cell, str] = {
            grid.cell(position): grid.alphabet[grid.flat[position]]
            for position in np.flatnonzero(grid.flat).tolist()
        }

    def leftover(self, kept: Iterable[int]) -> list[str]:
        used = {cell for i in kept for cell in self.cells[i]}
        return [letter for cell, letter in self.letters.items() if cell not in used]

    def fit(self, priors: Floats) -> tuple[dict[int, float], dict[str, float]]:
        """The planted matches with their odds, and the bits that each letter costs as filler.

        `priors` is [rank power, match]: the log2 probability that one planted word is that match.
        The filler and the number of words are judged from the finds, and the finds from them.
        """
        kept: dict[int, float] = {}
        expected = 1 + len(self.letters) / 19
        for _ in range(_ROUNDS):
            costs = filler_bits(self.leftover(kept), self.alphabet)
            planted = priors + math.log2(expected * _CROWDING)
            choices = (self.choose(prior, costs) for prior in planted.tolist())
            kept = max(choices, key=lambda choice: sum(choice.values()))
            expected = max(1, len(kept))
        return kept, costs

    def choose(self, planted: list[float], costs: dict[str, float]) -> dict[int, float]:
        """Take the match with the best odds, over and over. Returns each with its odds, in bits.

        `planted` is the log2 probability of a setter's putting each match where it is.
        """
        unexplained = {cell: costs[letter] for cell, letter in self.letters.items()}

        def odds(i: int) -> float:
            return planted[i] + sum(unexplained.get(cell, 0) for cell in self.cells[i])

        # Odds only fall, so a match that still has the odds it was queued with is the best.
        queue = sorted((-odds(i), i) for i in range(len(self.cells)))
        kept: dict[int, float] = {}
        while queue and -queue[0][0] > 0:
            queued, i = heapq.heappop(queue)
            if odds(i) < -queued:
                heapq.heappush(queue, (-odds(i), i))
            else:
                kept[i] = -queued
                unexplained.update(dict.fromkeys(self.cells[i], 0))
        return kept

    def take_message(self, kept: dict[int, float], model: Model) -> str:
        """Read the left-over letters. Finds that serve better as part of them leave `kept`."""
        segmenter = Segmenter(model)

        def without(doubted: set[int]) -> tuple[float, str, set[int]]:
            message, gain = segmenter.read("".join(self.leftover(kept.keys() - doubted)))
            return gain - sum(kept[i] for i in doubted), message, doubted

        # A message's own words pass for finds that run east, and it may take a few to show it.
        finds = sorted(kept, key=lambda i: min(self.cells[i]))[:_DOUBTED]
        east = [i for i in finds if self.eastward[i]][:4]
        best = max(without({*some}) for n in range(5) for some in combinations(east, n))
        for i in finds if best[1] else ():
            best = max(best, without({*best[2], i}))
        for i in best[2]:
            del kept[i]
        return best[1]
