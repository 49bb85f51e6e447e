"""Which of the words that a grid spells were planted there.

Each match is weighed: a setter put the word there, or filler spelled it by chance. What this
depends on is not given, so it is fitted to the grid: the filler's letter frequencies, the number of
planted words, how rare a word the setter will use, and whether words mostly run right and down.
"""

import heapq
import math
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import combinations
from operator import itemgetter

import numpy as np

from lmsolve.grids.grid import Cell
from lmsolve.grids.lexicon import letter_shares, lexicon
from lmsolve.grids.matches import Matches
from lmsolve.grids.message import message_in
from lmsolve.grids.paths import STEPS, E, S
from lmsolve.lm.model import Model
from lmsolve.lm.symbols import Floats

# A setter likes the commonest words equally, and rarer ones less by one of these powers of rank.
_COMMON = 3500
_RANK_POWERS = (1, 2, 4, 16)
_SHORT, _SHORT_ODDS = 3, 0.1  # setters avoid words of so few letters
_EASY = 0.9  # of an easy puzzle's words run right or down
# [rank power, easy or not]: the log2 prior of each kind of setter. Most puzzles have a theme, and
# so some rare words. Few are easy.
_SETTERS = np.add.outer([0, -0.4, -0.8, -1.2], [0, -2])
# Words leave fewer places for each other. This would be 1 if no two ever crossed.
_CROWDING = 0.3
_PSEUDOCOUNT = 500  # cells of the usual filler that are counted with the grid's own
_EVEN = 0.01  # of filler that is like the language, so that it rules out no letter
_HOPELESS = -10  # log2 odds below which a match is not weighed further
_CELLS_PER_WORD = 500  # a larger grid expects more words, so a match is hopeless only lower down
_REPORTED = -2.2  # log2 odds, or 18%: a false find is soon struck out, and a missed one is lost
_DOUBTED = 40  # finds that are tried as part of the message instead
_DOUBTED_TOGETHER = 4  # of those that run east, the first few are tried in every combination
_DENSITY_ROUNDS = 30

Odds = dict[int, float]  # log2, of some matches by their index


class Judge:
    """Weighs `found`, the matches of `lexicon(model, shortest)` along some straight `headings`."""

    def __init__(self, found: Matches, headings: list[int], model: Model, shortest: int) -> None:
        grid, self.model = found.grid, model
        self.cells = [match.cells for match in found]
        self.lengths, self.eastward = found.lengths[found.ids], found.headings[:, 0] == E
        self.letters: dict[Cell, str] = {
            grid.cell(position): grid.alphabet[grid.flat[position]]
            for position in np.flatnonzero(grid.flat).tolist()
        }
        # In how many ways a word of each match's length can lie in the grid.
        spans = (self.lengths[:, None, None] - 1) * abs(STEPS[headings]) * (not grid.wrap)
        room = np.maximum((grid.height, grid.width) - spans, 0.0).prod(axis=2)
        self.places, easy = room.sum(axis=1), room[:, np.isin(headings, (E, S))].sum(axis=1)
        anywhere = 1 / self.places
        forwards = np.isin(found.headings[:, 0], (E, S)) / np.maximum(easy, 1)
        placings = np.log2([anywhere, _EASY * forwards + (1 - _EASY) * anywhere])
        # [rank power, easy or not, match]: the log2 probability that a planted word is the match.
        self.priors = _word_priors(model, shortest)[:, None, found.ids] + placings

    def planted(self) -> Odds:
        """The matches to report, with their odds of having been planted."""
        kept: Odds = {}
        for _ in range(2):  # the filler is judged from what the words leave, and the words from it
            sure = [i for i in kept if kept[i] > 0]
            bits, free = self._filler_bits(sure), len(self._leftover(sure))
            crowding = _CROWDING * self.lengths * math.log2((len(self.letters) + 1) / (free + 1))
            priors = (self.priors + crowding).reshape(_SETTERS.size, len(self.cells))
            evidence, fits = zip(*(_fit_density(self._rank(p, bits)) for p in priors), strict=True)
            kept = fits[np.argmax(_SETTERS.ravel() + evidence)]
        return {i: odds for i, odds in kept.items() if odds > _REPORTED}

    def chances(self, kept: Odds) -> dict[int, float]:
        """For each find, the probability that filler spells its word somewhere in such a grid."""
        bits = self._filler_bits(kept)
        spelled = {i: 2 ** -sum(bits[self.letters[c]] for c in self.cells[i]) for i in kept}
        return {i: -math.expm1(-self.places[i] * spelled[i]) for i in kept}

    def _leftover(self, kept: Iterable[int]) -> list[str]:
        used = {cell for i in kept for cell in self.cells[i]}
        return [letter for cell, letter in self.letters.items() if cell not in used]

    def _filler_bits(self, kept: Iterable[int]) -> dict[str, float]:
        """What each letter costs as filler, which is usually even or else like the language."""
        counts, shares = Counter(self._leftover(kept)), letter_shares(self.model)
        alphabet = set(self.letters.values())
        even = {c: 1 / max(len(alphabet), len(self.model.alphabet)) for c in alphabet}
        natural = {c: (1 - _EVEN) * shares.get(c, 0) + _EVEN * even[c] for c in alphabet}
        usual = max(even, natural, key=lambda p: sum(n * math.log(p[c]) for c, n in counts.items()))
        total = counts.total() + _PSEUDOCOUNT
        return {c: math.log2(total / (counts[c] + _PSEUDOCOUNT * usual[c])) for c in alphabet}

    def _rank(self, prior: Floats, bits: dict[str, float]) -> Odds:
        """Take the match with the best odds, over and over, as if one word were expected.

        A cell speaks only for the first match that takes it, so a find's fragments score nothing.
        """
        unexplained = {cell: bits[letter] for cell, letter in self.letters.items()}
        planted: list[float] = prior.tolist()

        def odds(i: int) -> float:
            return planted[i] + sum(unexplained[cell] for cell in self.cells[i])

        # Odds only fall, so a match that still has the odds it was queued with is the best.
        queue = sorted((-odds(i), i) for i in range(len(self.cells)))
        floor, taken = _HOPELESS - math.log2(1 + len(self.letters) / _CELLS_PER_WORD), Odds()
        while queue and -queue[0][0] > floor:
            queued, i = heapq.heappop(queue)
            if odds(i) < -queued:
                heapq.heappush(queue, (-odds(i), i))
            else:
                taken[i] = -queued
                unexplained.update(dict.fromkeys(self.cells[i], 0))
        return taken

    def take_message(self, kept: Odds) -> str:
        """Read the left-over letters. Finds that serve better as part of them leave `kept`."""

        def without(doubted: set[int]) -> tuple[float, str, set[int]]:
            message, gain = message_in("".join(self._leftover(kept.keys() - doubted)), self.model)
            return gain - sum(max(0, kept[i]) for i in doubted), message, doubted

        # A message's own words pass for finds that run east, and it may take a few to show it.
        finds = sorted(kept, key=lambda i: min(self.cells[i]))[:_DOUBTED]
        east = [i for i in finds if self.eastward[i]][:_DOUBTED_TOGETHER]
        trials = (without({*some}) for n in range(len(east) + 1) for some in combinations(east, n))
        best = max(trials, key=itemgetter(0))  # of equals, the one that doubts least
        for i in finds if best[1] else ():
            best = max(best, without({*best[2], i}), key=itemgetter(0))
        for i in best[2]:
            del kept[i]
        return best[1]


def _fit_density(candidates: Odds) -> tuple[float, Odds]:
    """Fit the expected number of words, n. Returns how well it explains the grid, and the odds.

    Each candidate's odds grow n times, and the likeliest n is the sum of their probabilities.
    """
    odds = np.array(list(candidates.values()))
    expected = float(len(odds) + 1)
    for _ in range(_DENSITY_ROUNDS):
        probabilities = np.exp2(-np.logaddexp2(0, -odds - math.log2(expected)))
        # Half a word more keeps n above zero in a grid that shows none.
        expected = 0.5 + probabilities.sum()
    odds += math.log2(expected)
    evidence = np.logaddexp2(0, odds).sum() - expected / math.log(2)
    return evidence, dict(zip(candidates, odds.tolist(), strict=True))


@lru_cache(maxsize=1)
def _word_priors(model: Model, shortest: int) -> Floats:
    """[rank power, word]: the log2 probability that a setter picks each word of the lexicon."""
    _, probabilities, lengths = lexicon(model, shortest)
    # Only ranks are used, which differ little between one model of a language and the next.
    ranks = np.searchsorted(-probabilities, -probabilities, "right")
    weights = np.minimum(1, _COMMON / ranks) ** np.array(_RANK_POWERS)[:, None]
    weights[:, lengths <= _SHORT] *= _SHORT_ODDS
    priors: Floats = np.log2(weights / weights.sum(axis=1, keepdims=True))
    return priors
