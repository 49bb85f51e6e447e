"""Finding the planted words of a grid that comes with no list.

Any grid spells many words by chance. A word is kept if it is likelier to have been planted where it
stands than the filler is to have spelled the cells that no better word explains.
"""

import heapq
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from lmsolve.errors import InputError
from lmsolve.grids.grid import Cell, Grid
from lmsolve.grids.matches import Matches
from lmsolve.grids.message import Reader, filler_bits
from lmsolve.grids.paths import STEPS, E, parse_paths
from lmsolve.grids.searching import search
from lmsolve.lm.model import Model, load
from lmsolve.lm.symbols import FIRST

MAX_CELLS = 100_000
_CELLS_A_WORD = 19
_SHORTEST = 3
_SHORT_ODDS = 0.1  # setters avoid words of `_SHORTEST` letters
_CROWDING = 4  # of so many places for a word, one is not blocked by the others
# A setter likes the commonest words equally, and rarer ones less by some power of their rank.
_COMMON = 3500
_TASTES = (1, 2, 4, 16)
_DOUBTED = 40  # finds that are tried as part of the message instead

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Discovery:
    matches: Matches  # one a word, the least likely to be chance first
    chances: list[float]  # for each, the probability that filler spells it somewhere in such a grid
    message: str  # what the left-over letters say, if anything


def discover(
    grid: Grid | Iterable[Sequence[str]] | str,
    model: Model | None = None,
    paths: str | Iterable[str] = "all",
) -> Discovery:
    """The words that were planted in a grid, judged by a model (by default the English one)."""
    grid = grid if isinstance(grid, Grid) else Grid(grid)
    paths = paths if isinstance(paths, str) else ",".join(paths)
    _, kind, *others = parse_paths(paths)
    if kind.winds or others:
        raise InputError("paths that bend spell too many words by chance: give a list with --words")
    if grid.height * grid.width > MAX_CELLS:
        raise InputError(f"with no list a grid may have {MAX_CELLS:,} cells: give one with --words")
    model = load() if model is None else model
    words, tastes = _setters_words(model)
    found = search(grid, words, paths)
    places = _places(grid, list(kind.turns), found.lengths[found.ids])
    expected = np.count_nonzero(grid.flat) / _CELLS_A_WORD
    planted = tastes[:, found.ids] + np.log2(expected * _CROWDING / places)

    judge, kept = _Judge(found), dict[int, float]()
    for _ in range(2):  # the filler is judged from what the words leave, and the words from it
        costs = filler_bits(judge.leftover(kept), grid.alphabet[1:])
        choices = (judge.choose(taste.tolist(), costs) for taste in planted)
        kept = max(choices, key=lambda choice: sum(choice.values()))
    message = judge.take_message(kept, model)

    bits = {i: sum(costs[judge.letters[cell]] for cell in judge.cells[i]) for i in kept}
    chances = {i: -math.expm1(-places[i] * 2 ** -bits[i]) for i in kept}
    ranked = np.array(sorted(kept, key=chances.__getitem__), int)
    matches = found[ranked]
    matches = replace(
        matches,
        words=[words[i] for i in matches.ids],
        lengths=matches.lengths[matches.ids],
        ids=np.arange(len(ranked)),
    )
    return Discovery(matches, [chances[i] for i in ranked], message)


@lru_cache(maxsize=1)
def _setters_words(model: Model) -> tuple[list[str], Floats]:
    """The words that a setter might plant, and [taste, word] the log2 probability of each."""
    prior, lengths = model.words.prior()[FIRST:], model.vocabulary.lengths()
    words = list(model.vocabulary)
    usable = np.flatnonzero((lengths >= _SHORTEST) & (prior > 0) & ["'" not in w for w in words])
    if not len(usable):
        raise InputError(f"the model lists no words of {_SHORTEST} letters or more")
    # Only ranks are used, which differ little between one model of a language and the next.
    ranks = np.searchsorted(np.sort(-prior[usable]), -prior[usable], "right")
    weights = np.minimum(1, _COMMON / ranks) ** np.array(_TASTES)[:, None]
    weights[:, lengths[usable] == _SHORTEST] *= _SHORT_ODDS
    return [words[i] for i in usable], np.log2(weights / weights.sum(axis=1, keepdims=True))


def _places(grid: Grid, headings: list[int], lengths: NDArray[np.signedinteger]) -> Floats:
    """In how many ways a word of each length can lie in the grid."""
    room = (grid.height, grid.width) - (lengths[:, None, None] - 1) * abs(STEPS[headings])
    return np.maximum(room, 0.0).prod(axis=2).sum(axis=1)  # type: ignore[no-any-return]


class _Judge:
    """Weighs the matches of a grid against its filler."""

    def __init__(self, found: Matches) -> None:
        grid = found.grid
        self.cells = [match.cells for match in found]
        self.eastward = found.headings[:, 0] == E
        self.letters: dict[Cell, str] = {
            grid.cell(position): grid.alphabet[grid.flat[position]]
            for position in np.flatnonzero(grid.flat).tolist()
        }

    def leftover(self, kept: Iterable[int]) -> list[str]:
        used = {cell for i in kept for cell in self.cells[i]}
        return [letter for cell, letter in self.letters.items() if cell not in used]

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
        reader = Reader(model)

        def without(doubted: set[int]) -> tuple[float, str, set[int]]:
            message, gain = reader.read("".join(self.leftover(kept.keys() - doubted)))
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
