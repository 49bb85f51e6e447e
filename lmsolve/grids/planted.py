"""Which of the words that a grid spells were planted there.

Each match is weighed: a setter put the word there, or filler spelled it by chance. What this
depends on is not given, so it is judged from the grid: the filler's letter frequencies, the number
of planted words, and the kind of setter.
"""

import heapq
import math
from collections import Counter
from collections.abc import Iterable
from itertools import combinations
from operator import itemgetter

import numpy as np

from lmsolve.grids.grid import Cell
from lmsolve.grids.lexicon import letter_shares
from lmsolve.grids.matches import Matches
from lmsolve.grids.message import message_in
from lmsolve.grids.paths import E
from lmsolve.grids.planters import Planters
from lmsolve.lm.model import Model
from lmsolve.lm.symbols import Floats

# Words leave fewer places for each other. This would be 1 if no two ever crossed.
_CROWDING = 0.3
_CROSSING = 2.5  # a setter likes a place so many times better if it crosses another word
_PSEUDOCOUNT = 500  # cells of the usual filler that are counted with the grid's own
_EVEN = 0.01  # of filler that is like the language, so that it rules out no letter
_HOPELESS = -10  # log2 odds below which a match is not weighed further
_CELLS_PER_WORD = 500  # a larger grid expects more words, so a match is hopeless only lower down
_REPORTED = 0.25  # a low probability, as a false find is soon struck out and a missed one is lost
_DOUBTED = 40  # finds that are tried as part of the message instead
_DOUBTED_TOGETHER = 4  # of those that run east, the first few are tried in every combination
_DENSITY_ROUNDS = 30

Odds = dict[int, float]  # log2, of some matches by their index
Site = dict[int, float]  # rival readings of one place: the bits that each match's cells give it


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
        self.planters = Planters(found, headings, model, shortest)

    def planted(self) -> Odds:
        """The matches to report, with the odds that a word was planted where each lies."""
        kept: Odds = {}
        for _ in range(2):  # the filler is judged from what the words leave, and the words from it
            sure = [i for i in kept if kept[i] > 0]
            bits, free = self._filler_bits(sure), len(self._leftover(sure))
            crowding = _CROWDING * self.lengths * math.log2((len(self.letters) + 1) / (free + 1))
            sites = self._sites(self.planters.typical() + crowding, bits, len(sure) + 1)
            kept = self._weigh(sites, crowding) if sites else {}
        return kept

    def chances(self, kept: Odds) -> dict[int, float]:
        """For each find, the probability that filler spells its word somewhere in such a grid."""
        bits = self._filler_bits(kept)
        spelled = {i: 2 ** -sum(bits[self.letters[c]] for c in self.cells[i]) for i in kept}
        return {i: -math.expm1(-self.planters.places[i] * spelled[i]) for i in kept}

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

    def _sites(self, prior: Floats, bits: dict[str, float], words: int) -> list[Site]:
        """The match with the best odds founds a site, over and over.

        One that runs along a site joins it, as `rain` and `rainbows` join `rainbow`. One that only
        crosses it gains little from the shared cell, as far as the site explains that already.
        """
        unexplained = {cell: bits[letter] for cell, letter in self.letters.items()}
        planted: list[float] = prior.tolist()
        sites: list[Site] = []
        taken: list[dict[Cell, float]] = []  # by each site: its cells, and the bits that they had
        through: dict[Cell, list[int]] = {}  # the sites at each cell

        def gain(i: int) -> float:
            return sum(unexplained[cell] for cell in self.cells[i])

        # Odds only fall, so a match that still has the odds it was queued with is the best.
        queue = sorted((-planted[i] - gain(i), i) for i in range(len(planted)))
        floor = _HOPELESS - math.log2(1 + len(self.letters) / _CELLS_PER_WORD)
        while queue and -queue[0][0] > floor:
            queued, i = heapq.heappop(queue)
            cells, odds = self.cells[i], planted[i] + gain(i)
            met = Counter(site for cell in cells for site in through.get(cell, ()))
            site, shared = max(met.items(), key=itemgetter(1), default=(0, 0))
            if shared >= max(2, len(cells) / 2):
                sites[site][i] = sum(taken[site].get(cell, unexplained[cell]) for cell in cells)
            elif odds < -queued:
                heapq.heappush(queue, (-odds, i))
            else:
                sites.append({i: gain(i)})
                taken.append({cell: unexplained[cell] for cell in cells})
                absent = 2**-odds / (2**-odds + words)
                for cell in cells:
                    through.setdefault(cell, []).append(len(sites) - 1)
                    worth = absent * 2 ** unexplained[cell] + (1 - absent) * _CROSSING
                    unexplained[cell] = math.log2(worth)
        return sites

    def _weigh(self, sites: list[Site], crowding: Floats) -> Odds:
        """The likeliest match of each site, if it is likely enough, with the odds of the site."""
        matches = np.array([i for site in sites for i in site])
        sizes = np.array([len(site) for site in sites])
        starts = np.cumsum(sizes) - sizes
        gains = crowding[matches] + [gain for site in sites for gain in site.values()]
        # A row for each kind of setter. All but `chances` are in log2.
        odds = self.planters.each(matches) + gains
        site_odds = np.logaddexp2.reduceat(odds, starts, axis=1)
        words = _expected_words(site_odds)
        empty = -np.logaddexp2(0, site_odds + words)  # the probability that a site holds no word
        # Each kind has its say as far as it explains the grid.
        say = self.planters.priors - empty.sum(axis=1) - np.exp2(words[:, 0]) / math.log(2)
        empty += (say - np.logaddexp2.reduce(say))[:, None]
        chances = np.exp2(odds + words + empty.repeat(sizes, axis=1)).sum(axis=0)
        held = np.logaddexp2.reduce(site_odds + words + empty) - np.logaddexp2.reduce(empty)
        best = np.lexsort((-chances, starts.repeat(sizes)))[starts]
        reported = chances[best] > _REPORTED
        return dict(zip(matches[best[reported]].tolist(), held[reported].tolist(), strict=True))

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


def _expected_words(odds: Floats) -> Floats:
    """For each row of the sites' log2 odds, the log2 of the likeliest number of words, n.

    Each site's odds grow n times, and the likeliest n is the sum of their probabilities.
    """
    against, words = np.exp2(-odds), np.full((len(odds), 1), odds.shape[1] + 1.0)
    for _ in range(_DENSITY_ROUNDS):
        # Half a word more keeps n above zero in a grid that shows none.
        words = 0.5 + (words / (words + against)).sum(axis=1, keepdims=True)
    return np.asarray(np.log2(words))
