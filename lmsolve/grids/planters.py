"""The kinds of setter who may have made a word search, and how likely each is to plant a match.

A setter knows some number of the language's commonest words, and picks evenly among those. A rarer
word is less likely, by a power of its rank. The words run every way, or mostly right and down.
"""

from functools import lru_cache

import numpy as np

from lmsolve.grids.grid import Indices
from lmsolve.grids.lexicon import lexicon
from lmsolve.grids.matches import Matches
from lmsolve.grids.paths import STEPS, E, S
from lmsolve.lm.model import Model
from lmsolve.lm.symbols import Floats, Ints

_KNOWN = 1000 * 2 ** np.linspace(0, 6, 13)  # words, from 1,000 to 64,000
_POWERS = np.array([2, 4, 16])  # a low one suits a theme, which calls for some rare words
_SHORT, _SHORT_ODDS = 3, 0.1  # setters avoid words of so few letters
_EASY = 0.9  # of an easy puzzle's words run right or down
_STYLES = np.array([0.9, 0.1])  # the shares of the puzzles that are not easy, and that are
_BANDS = 50  # into which the ranks are parted each time that they double


class Planters:
    """For `found`, the matches of `lexicon(model, shortest)` along some straight `headings`."""

    def __init__(self, found: Matches, headings: list[int], model: Model, shortest: int) -> None:
        grid, lengths = found.grid, found.lengths[found.ids]
        spans = (lengths[:, None, None] - 1) * abs(STEPS[headings]) * (not grid.wrap)
        room = np.maximum((grid.height, grid.width) - spans, 0.0).prod(axis=2)
        # In how many ways a word of each match's length can lie in the grid.
        self.places, easy = room.sum(axis=1), room[:, np.isin(headings, (E, S))].sum(axis=1)
        forwards = np.isin(found.headings[:, 0], (E, S)) / np.maximum(easy, 1)
        self._placings = np.array([1 / self.places, _EASY * forwards + (1 - _EASY) / self.places])
        bands, self._picks = _picks(model, shortest)
        self._bands = bands[found.ids]
        self.priors = np.log2(np.tile(_STYLES, len(self._picks)) / len(self._picks))  # of each kind

    def typical(self) -> Floats:
        """The log2 probability that a planted word is each match, whoever the setter is."""
        return np.asarray(
            np.log2(self._picks.mean(axis=0)[self._bands] * (_STYLES @ self._placings))
        )

    def each(self, matches: Indices) -> Floats:
        """[kind of setter, match]: the same for each kind, and only some matches."""
        joint = self._picks[:, None, self._bands[matches]] * self._placings[:, matches]
        return np.asarray(np.log2(joint)).reshape(len(self.priors), len(matches))


@lru_cache(maxsize=1)
def _picks(model: Model, shortest: int) -> tuple[Ints, Floats]:
    """Each word's band, and [way of picking, band]: the probability of picking one such word.

    The words of a band are of nearly the same rank, and are all short or all not.
    """
    _, probabilities, lengths = lexicon(model, shortest)
    # Only ranks are used, which differ little between one model of a language and the next.
    ranks = np.searchsorted(-probabilities, -probabilities, "right")
    bands = 2 * (_BANDS * np.log2(ranks)).astype(np.int32) + (lengths <= _SHORT)
    sizes = np.bincount(bands)
    steps, short = np.divmod(np.arange(len(sizes)), 2)
    beyond = 2 ** (steps / _BANDS) / _KNOWN[:, None, None]
    weights = (_SHORT_ODDS**short / (1 + beyond ** _POWERS[:, None])).reshape(-1, len(sizes))
    return bands, weights / (weights @ sizes)[:, None]
