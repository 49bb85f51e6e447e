"""Spelling out unlisted words: the likeliest ones, or random ones.

The lattice spells every word, the listed ones too. So beside it stands a list of *named* words,
each with a weight of its own: negative to take a listed word off the lattice, and positive to add
a derived one. Prefixes grow a letter at a time, and the mass of each is that of its paths on the
lattice plus that of the named words that begin with it.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from lmsolve.inference.graph import Indices, Records, record
from lmsolve.inference.lattice import Lattice
from lmsolve.inference.ranking import heaviest_in_groups
from lmsolve.kernels import kernel, signed
from lmsolve.lm.symbols import END, Codes, Floats, Ints

PATH = record("prefix node", "weight")  # that a prefix takes on the lattice
_NOISE = 1e-11  # of a word's weight on the lattice: what rounding may leave when it is taken off


class Named(NamedTuple):
    """For `at` and `a`: codes = a t END a END, and places = 0 3."""

    codes: Codes
    places: Indices
    starts: Indices  # where each word begins, as a place in `Spellings.starts`
    ends: Indices  # and the node of the lattice at which it ends
    weights: Floats


class Spelled(NamedTuple):
    starts: Indices
    ends: Indices
    weights: Floats
    masses: Floats  # the weight, times the backward value of the end
    codes: Codes  # a row each, filled up with END


class Spellings:
    """The words that begin at some nodes of a lattice, whose paths are multiplied by `scale`.

    `totals` has the mass of all the words at each start.
    """

    def __init__(
        self,
        lattice: Lattice,
        backward: Floats,
        starts: Indices,
        totals: Floats,
        scale: float,
        named: Named,
    ) -> None:
        self.totals = totals
        self._symbol, self._backward = lattice.symbol, backward
        self._size = lattice.speller.weights.shape[1]
        self.starts, self._scale, self._named = starts, scale, named
        self._arcs, self._leaving, self._backoffs = _by_tail(lattice)
        states = np.repeat(np.arange(len(lattice.layers) - 1), np.diff(lattice.layers[:, 0]))
        self._steps = states * self._size + lattice.symbol  # nodes that one step may lead to
        tails, _, weights, _ = lattice.speller
        self._most = int(np.bincount(tails, np.count_nonzero(weights, axis=1)).max())
        self._masses = named.weights * backward[named.ends]

    def likeliest(self, beam: int, floors: Floats) -> tuple[Spelled, Floats]:
        """For each start, what a beam finds over its floor, and a mass that no other is above."""
        bounds, pool, pooled = floors, np.empty(0), np.empty(0, np.intp)

        def choose(masses: Floats, starts: Indices) -> Indices:
            nonlocal bounds, floors, pool, pooled
            ended = np.flatnonzero(masses[:, END] > floors[starts])
            pool, pooled = np.append(pool, masses[ended, END]), np.append(pooled, starts[ended])
            if len(pool) > beam:  # a prefix that is lighter than so many words need not grow
                order = np.argsort(pooled, kind="stable")
                kept, floors = heaviest_in_groups(pool[order], pooled[order], beam, floors)
                pool, pooled = pool[order[kept]], pooled[order[kept]]
            masses[:, END] = 0
            fitting = np.flatnonzero(masses > floors[starts, None])
            groups = starts[fitting // masses.shape[1]]
            kept, cut = heaviest_in_groups(masses.take(fitting), groups, beam, floors)
            bounds = np.maximum(bounds, cut)
            return np.sort(np.append(fitting[kept], ended * masses.shape[1]))

        return self._grown(np.arange(len(self.starts)), choose)[0], bounds

    def draw(self, counts: Indices, rng: np.random.Generator) -> Spelled:
        """So many random words for each start, in the order of the starts.

        Rounding leaves a trace of the listed words, so once in a great while there is one fewer.
        """
        starts, finished = np.flatnonzero(counts), []
        counts = counts[starts]

        def choose(masses: Floats, _: Indices) -> Indices:
            nonlocal counts
            totals = masses.sum(axis=1, keepdims=True)
            drawn = rng.multinomial(
                counts * (totals[:, 0] > 0), masses / np.where(totals, totals, 1)
            )
            chosen = np.flatnonzero(drawn * (masses > 0))
            ended = chosen % masses.shape[1] == END
            counts = drawn.take(chosen[~ended])
            finished.append(drawn.take(chosen[ended]))
            return chosen

        words, spellings = self._grown(starts, choose)
        if not len(spellings):
            return words
        # One spelling may have several ends, as `it` has in `.*it works`.
        shares = np.cumsum(words.masses / np.bincount(spellings, words.masses)[spellings])
        times = np.concatenate(finished)[np.unique(spellings)]
        places = np.repeat(np.arange(len(times)), times) + rng.random(times.sum())
        rows = rng.permutation(np.minimum(shares.searchsorted(places), len(shares) - 1))
        rows = rows[np.argsort(words.starts[rows], kind="stable")]
        return Spelled(*(column[rows] for column in words))

    def _grown(
        self, starts: Indices, choose: Callable[[Floats, Indices], Indices]
    ) -> tuple[Spelled, Indices]:
        """The words that `choose` lets grow, a row for each end; and which spelling each has."""
        steps = list(self._steps_from(starts, choose))
        starts = np.concatenate([step[0] for step in steps])
        keys, weights = np.concatenate([s[2] for s in steps]), np.concatenate([s[3] for s in steps])
        codes, done = np.zeros((len(starts), len(steps)), np.uint8), 0
        for length, (_, letters, _, _) in enumerate(steps):
            codes[done : done + len(letters), :length] = letters
            done += len(letters)
        keys, rows = np.unique(keys, return_inverse=True)
        net = np.bincount(rows, weights, len(keys)).astype(np.float64)
        spellings, ends = np.divmod(keys, len(self._symbol))
        masses = net * self._backward[ends]
        real = (net > _NOISE * np.bincount(rows, np.abs(weights), len(keys))) & (masses > 0)
        spellings = spellings[real]
        words = Spelled(starts[spellings], ends[real], net[real], masses[real], codes[spellings])
        return words, spellings

    def _steps_from(
        self, starts: Indices, choose: Callable[[Floats, Indices], Indices]
    ) -> Iterator[tuple[Indices, Codes, Indices, Floats]]:
        """For each length, the starts and codes of the words that end, and the terms of their
        weights: the number of a word and its end in one key, and a weight.

        `choose` takes prefixes × codes, and gives the places in that matrix that are kept.
        """
        size, named, done = self._size, self._named, 0
        paths = np.empty(len(starts), PATH)
        paths["prefix"], paths["node"] = np.arange(len(starts)), self.starts[starts]
        paths["weight"], letters = self._scale, np.empty((len(starts), 0), np.uint8)
        prefix_of = np.full(len(self.starts), -1)
        prefix_of[starts] = np.arange(len(starts))
        words = np.flatnonzero(prefix_of[named.starts] >= 0)
        owners, seen = prefix_of[named.starts[words]], np.zeros(self._steps.max() + 1, np.intp)
        while len(starts):
            grown = np.empty(len(paths) * self._most, PATH)
            parts = self._arcs, self._leaving, self._backoffs, self._steps, seen
            paths = grown[: _advance(paths, *parts, grown)]
            nodes, cells = paths["node"].astype(np.intp), len(starts) * size
            on_lattice = paths["prefix"].astype(np.intp) * size + self._symbol[nodes]
            by_name = owners * size + named.codes[named.places[words] + letters.shape[1]]
            spelled = np.bincount(on_lattice, paths["weight"] * self._backward[nodes], cells)
            masses = (spelled + np.bincount(by_name, self._masses[words], cells)).astype(float)
            masses[masses <= 1e-13 * np.abs(spelled)] = 0
            chosen = choose(masses.reshape(-1, size), starts)
            ended, longer = chosen[chosen % size == END], chosen[chosen % size != END]
            number = np.full(cells, -1)  # of a longer prefix from 0 up, and of a word from -2 down
            number[longer] = np.arange(len(longer))
            number[ended], done = -2 - done - np.arange(len(ended)), done + len(ended)
            on_lattice, by_name = number[on_lattice], number[by_name]
            ours, theirs = on_lattice < -1, by_name < -1
            numbers = -2 - np.append(on_lattice[ours], by_name[theirs])
            keys = numbers * len(self._symbol) + np.append(nodes[ours], named.ends[words[theirs]])
            weights = np.append(paths["weight"][ours], named.weights[words[theirs]])
            yield starts[ended // size], letters[ended // size], keys, weights
            paths = paths[on_lattice >= 0]
            paths["prefix"] = on_lattice[on_lattice >= 0]
            words, owners = words[by_name >= 0], by_name[by_name >= 0]
            starts = starts[longer // size]
            letters = np.column_stack([letters[longer // size], (longer % size).astype(np.uint8)])


def _by_tail(lattice: Lattice) -> tuple[Records, Indices, Indices]:
    """The arcs by tail, where each node's begin, and the place of each node's backoff or -1."""
    arcs, layers, nodes = lattice.arcs, lattice.layers, len(lattice.symbol)
    backs_off = np.repeat(
        np.tile([False, True], len(layers) - 1), np.diff(layers[:, 1:].ravel()[:-1])
    )
    order = np.argsort(arcs["tail"], kind="stable")
    leaving = np.append(0, np.cumsum(np.bincount(arcs["tail"], minlength=nodes)))
    backoffs, arcs = np.full(nodes, -1), arcs.take(order)
    places = np.flatnonzero(backs_off[order])
    backoffs[arcs["tail"][places]] = places
    return arcs, leaving, backoffs


@kernel
def _advance(
    paths: Records,
    arcs: Records,
    leaving: Indices,
    backoffs: Indices,
    steps: Indices,
    seen: Ints,
    grown: Records,
) -> int:
    """Take each path on by every symbol, and return how many paths that makes.

    The first arc for a step leads to its longest history. Those to shorter ones cancel out.
    """
    count = 0
    for i in range(len(paths)):
        node, weight, first = signed(paths[i]["node"]), paths[i]["weight"], count
        while node >= 0:
            for at in range(leaving[node], leaving[node + 1]):
                head = arcs[at]["head"]
                if at == backoffs[node]:
                    continue
                known = seen[steps[head]]
                if not first <= known < count or steps[grown[known]["node"]] != steps[head]:
                    known = seen[steps[head]] = count
                    new = grown[count]
                    new["prefix"], new["node"], new["weight"] = paths[i]["prefix"], head, 0.0
                    count += 1
                if grown[known]["node"] == head:
                    grown[known]["weight"] += weight * arcs[at]["weight"]
            at = backoffs[node]
            if at < 0:
                break
            node, weight = signed(arcs[at]["head"]), weight * arcs[at]["weight"]
    return count
