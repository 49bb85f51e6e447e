"""The likeliest whole texts, by a beam search that knows what it may have missed.

The backward pass gives the exact probability of every beginning, and no text is likelier than its
beginning, nor than any of its words. A search keeps the likeliest beginnings, and reports a
*bound*: no text that it dropped is likelier than that. The beam is widened until the texts asked
for are all above the bound, which proves them the likeliest, or until it is as wide as it gets.
"""

from collections.abc import Callable
from math import frexp, inf, log2
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lmsolve.inference.choices import Choices, Words
from lmsolve.inference.graph import Indices
from lmsolve.inference.ranking import heaviest
from lmsolve.lm.symbols import END, Floats

BEAMS = (32, 256, 2048)
_BUDGET = 2**16  # the widest beam, times the number of junctions
_WORDS = 6000  # that may follow each beginning, shared among the junctions that have a choice
_BLOCK = 2**17  # extensions that are weighed at once


class Found(NamedTuple):
    """Texts, likeliest first."""

    words: NDArray[Any]  # a row for each, filled up with empty strings
    probabilities: Floats
    bound: float


Search = Callable[[int, int, float], Found]  # takes two beams, for words and letters, and a floor


def widening(search: Search, count: int, beams: tuple[int, ...]) -> Found:
    """Most searches are settled by listed words alone, so the first looks at no others."""
    tries = [(beams[0], 0)] if count <= beams[0] else []
    tries += [(beam, beam) for beam in beams[1:] or beams if beam >= count] or [(count, count)]
    floor = 0.0
    for beam, spelled in tries:
        found = search(beam, spelled, floor)
        # Nothing under the last of these can be among the best, so a wider beam need not look.
        last = found.probabilities[count - 1] if len(found.probabilities) >= count else 0.0
        if last > found.bound or not found.bound:
            break
        floor = last * (1 - 1e-9)
    return Found(found.words[:count], found.probabilities[:count], found.bound)


def likeliest(choices: Choices, count: int) -> Found:
    graph = choices.graph
    sizes = np.diff(graph.starts[:, 0])
    several = max(int(np.count_nonzero(sizes > 1)), 1)
    # A loop has beginnings without end, and a wider beam finds more of them but no better texts.
    widest = BEAMS[1] if len(graph.graph.loops) else _BUDGET // len(sizes)

    def search(beam: int, spelled: int, floor: float) -> Found:
        most = min(beam, max(count, _WORDS // several, BEAMS[0]))
        words, bound = choices.likeliest(most, spelled, floor)
        return _Beam(choices, words, beam).search(count, floor, bound)

    return widening(search, count, (BEAMS[0], *(beam for beam in BEAMS[1:] if beam <= widest)))


class _Beginnings(NamedTuple):
    """Likeliest first. Each adds a word to one of the beginnings before."""

    parents: Indices
    words: Indices
    forward: Floats
    masses: Floats  # forward × backward


class _Beam:
    """Beginnings that may yet take a loop hold the mass of endless texts. They would crowd out
    those that are past the last loop, so each of the two *lanes* has a beam of its own.
    """

    def __init__(self, choices: Choices, words: Words, width: int) -> None:
        self.graph, self.width = choices.graph, width
        junctions = self.graph.junctions
        at, to = junctions.of_exits(words.exits), junctions.of_arrivals(words.arrivals)
        lanes = to <= at[to <= at].max(initial=-1)
        # A junction's words lie together, by lane and then likeliest first.
        keys = _key(2 * at + lanes, words.marginals)
        order = np.argsort(keys, kind="stable")
        self.words, self.keys, self.to = words.take(order), keys[order], to[order]
        self.records, self.lanes = choices.records(self.words), np.unique(lanes).tolist()

    def search(self, count: int, floor: float, bound: float) -> Found:
        """Masses are in units of 2 ** `power`, so that those of a long text do not underflow."""
        graph, power = self.graph, 0
        trail: list[tuple[_Beginnings, Indices, int]] = []
        histories = np.array([[END, 0, 1]])  # the word before last, the arrival, and its junction
        forward, masses = np.array([1 / graph.total]), np.ones(1)
        done, scores = np.empty((0, 2), np.intp), np.empty(0)  # a step and a word's place in it
        least = log2(floor) if floor else -inf
        while len(masses):
            if len(trail) > len(graph.starts) * (len(scores) + 2):  # round and round, to no end
                bound = max(bound, np.ldexp(masses[0], power))
                break
            lanes = []
            for lane in self.lanes:
                lowest = 2 ** min(least - power, 1000)
                grown, cut = self._grown(histories, forward, masses, lane, lowest, power)
                lanes.append(grown)
                bound = max(bound, np.ldexp(cut, power))
            step = _Beginnings(*map(np.concatenate, zip(*lanes, strict=True)))
            ended = self.records["word"][step.words] == END
            if ended.any():
                places = np.flatnonzero(ended)
                done = np.vstack(
                    [done, np.column_stack([np.full(len(places), len(trail)), places])]
                )
                scores = np.append(scores, np.log2(step.masses[ended]) + power)
                if len(scores) >= count:
                    least = max(least, np.partition(scores, -count)[-count] - 1e-9)
            going = np.flatnonzero(~ended)
            going = going[np.argsort(-step.masses[going], kind="stable")]
            trail.append((step, going, power))
            words, older = step.words[going], histories[step.parents[going], 1]
            arrivals = self.words.arrivals[words]
            histories = np.column_stack([graph.arrivals["word"][older], arrivals, self.to[words]])
            shift = frexp(step.masses[going[0]])[1] if len(going) else 0
            forward, masses = (np.ldexp(values[going], -shift) for values in step[2:])
            power += shift
        return self._traced(trail, done[np.argsort(-scores, kind="stable")[:count]], bound)

    def _grown(
        self,
        histories: Indices,
        forward: Floats,
        masses: Floats,
        lane: int,
        least: float,
        power: int,
    ) -> tuple[_Beginnings, float]:
        """The likeliest extensions in one lane, and a mass that no other is above.

        Beginnings come likeliest first, so as the best so far get better, fewer are left to try.
        """
        best = _Beginnings(*np.empty((2, 0), np.intp), *np.empty((2, 0)))
        start, groups = 0, 2 * histories[:, 2] + lane
        while start < len(masses) and masses[start] > least:
            rows = np.arange(
                start, min(4 * start + BEAMS[0], int(np.count_nonzero(masses > least)))
            )
            low = self.keys.searchsorted(groups[rows])
            high = self.keys.searchsorted(_key(groups[rows], np.ldexp(least, power)), "right")
            taken = np.cumsum(high - low).searchsorted(_BLOCK) + 1
            order = np.argsort(low[:taken], kind="stable")
            rows, low, high, start = rows[order], low[order], high[order], start + len(order)
            asked = np.column_stack([histories[rows, :2], low, high]).astype(np.int32)
            chances, onward = self.graph.extensions(asked, self.records, self.words.exits)
            ends = np.cumsum(high - low)
            chances *= np.repeat(forward[rows], high - low)
            new, cut = heaviest(np.multiply(chances, onward, out=onward), self.width, least)
            row = ends.searchsorted(new, "right")
            found = _Beginnings(rows[row], (high - ends)[row] + new, chances[new], onward[new])
            if len(best.masses):
                both = [np.concatenate(two) for two in zip(best, found, strict=True)]
                kept, higher = heaviest(both[-1], self.width)
                found, cut = _Beginnings(*(column[kept] for column in both)), max(cut, higher)
            best, least = found, max(least, cut)
        return best, least

    def _traced(
        self, trail: list[tuple[_Beginnings, Indices, int]], done: Indices, bound: float
    ) -> Found:
        """The words of some finished texts, from the last to the first."""
        chosen = np.full((len(done), max(done[:, 0].max(initial=0), 1)), -1)
        places, probabilities = done[:, 1].copy(), np.empty(len(done))
        for at in reversed(range(done[:, 0].max(initial=0) + 1)):
            (step, going, power), ending, longer = trail[at], done[:, 0] == at, done[:, 0] > at
            probabilities[ending] = np.ldexp(step.masses[places[ending]], power)
            if longer.any():
                places[longer] = going[places[longer]]
                chosen[longer, at] = step.words[places[longer]]
            places[ending | longer] = step.parents[places[ending | longer]]
        return Found(np.append(self.words.texts, "")[chosen], probabilities, bound)


def _key(groups: Indices, probabilities: Floats) -> NDArray[Any]:
    """Sorts by group, and within it by falling probability."""
    return groups + np.clip(0.01 - np.log2(np.maximum(probabilities, 5e-324)) / 2048, 0, 0.99)
