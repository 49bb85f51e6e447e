"""A junction at which many words loop, laid once for all the fragments that have it.

In the gap of `a .* in disguise` every word may follow every other. That junction has an arc for
each n-gram of the model, and they are the same in any such gap. So they are kept, and spliced into
each fragment's graph. The sums are those that `Laid` gives; this only saves a fifth of the time.
"""

from typing import NamedTuple

import numpy as np

from lmsolve.arrays import sort_order
from lmsolve.inference.graph import Indices, Records, arcs_of, interleaved, joined
from lmsolve.inference.kinds import Kinds
from lmsolve.inference.ngram_arcs import Laid
from lmsolve.inference.ngram_arrays import WORD, Marks, pairs_of
from lmsolve.lm.symbols import Ints
from lmsolve.lm.words import Mixture


class OpenJunction:
    """Any of the words with these `ids` may arrive, and any may leave and come round again."""

    def __init__(self, mixture: Mixture, ids: Ints, first_node: int) -> None:
        count = len(ids)
        self.arrivals, self.words = both = np.empty((2, count), WORD)
        both["word"], both["weight"] = ids, 1
        both["node"] = first_node + np.arange(2 * count).reshape(2, count)
        starts = np.array([[0, 0], [count, count]], np.int32)
        self.laid = laid = Laid(mixture, self.words, self.arrivals, starts, first_node + 2 * count)
        order = sort_order(laid.pairs["leaves"])
        self.looped = np.empty(len(order), np.intp)  # the node of each pair when it comes round
        self.looped[order] = laid.nodes + np.arange(len(order))
        carried = pairs_of(laid.pairs["leaves"][order], order, self.looped[order])
        ((trigrams, others),) = laid.runs(carried)
        self.runs, self.nodes = [interleaved(trigrams), others], laid.nodes + len(order)
        for run in self.runs:
            run.flags.writeable = False


class Splice(NamedTuple):
    """Which `junction` of a fragment the `shared` one stands for.

    `ids` are the words that arrive there or leave, in order. The shared one has their `kinds`.
    """

    shared: OpenJunction
    junction: int
    ids: Ints
    kinds: Kinds


class Spliced(Laid):
    """As `Laid`, but with the open junction's arcs at one junction."""

    def __init__(
        self,
        splice: Splice,
        mixture: Mixture,
        words: Records,
        arrivals: Records,
        starts: Ints,
        nodes: int,
    ) -> None:
        shared, junction, ids, kinds = self._splice = splice
        super().__init__(mixture, words, arrivals, starts, nodes, skipped=junction)
        leaving, arriving = (np.arange(*starts[junction : junction + 2, side]) for side in (0, 1))

        # Each word takes the node of its kind, and weighs what it does beside that kind's first.
        own = ids.searchsorted(words["word"][leaving])
        leaves_as = kinds.of[own]
        words["node"][leaving] = shared.words["node"][leaves_as]
        words["weight"][leaving] = kinds.parts[own] / kinds.parts[kinds.first[leaves_as]]

        # Each arrival gets an arc to its kind.
        self._arriving = arriving
        self._arrives_as = kinds.of[ids.searchsorted(arrivals["word"][arriving])]
        heads = shared.arrivals["node"][self._arrives_as]
        self._into = arcs_of(arrivals["node"][arriving], heads, 1.0)

        arrival, word = np.full((2, len(kinds.first)), -1)
        arrival[self._arrives_as], word[leaves_as] = arriving, leaving
        self._add_pairs(arrival, word)

    def _add_pairs(self, arrival: Indices, word: Indices) -> None:
        """Take in the shared pairs whose words are here, given each kind's place here or -1.

        Each word of a pair is a kind of its own, so the pairs keep their order.
        """
        shared = self._splice.shared
        pairs, cut = shared.laid.pairs, self.leading[self._arriving[0]]
        first, second = arrival.take(pairs["arrives"]), word.take(pairs["leaves"])
        kept = np.flatnonzero((first >= 0) & (second >= 0))
        added = pairs_of(first, second, pairs["node"]).take(kept)
        stored, looped = shared.laid.stored.take(kept, axis=0), shared.looped.take(kept)
        self.pairs = joined([self.pairs[:cut], added, self.pairs[cut:]])
        self.stored = np.concatenate([self.stored[:cut], stored, self.stored[cut:]])
        self.looped = np.concatenate([self.looped[:cut], looped, self.looped[cut:]])
        counts = np.bincount(first[kept] + 1, minlength=len(self.leading))
        self.leading = self.leading + np.cumsum(counts, dtype=np.int32)

    def runs(self, carried: Records) -> list[list[Records]]:
        """The pairs that loop are not carried, as the open junction has their trigrams."""
        (shared, junction, _, _), first = self._splice, self._arriving[0]
        low, high = carried["arrives"].searchsorted([first, first + len(self._arriving)])
        entering = carried[low:high].copy()
        entering["arrives"] = self._arrives_as[entering["arrives"] - first]
        runs = super().runs(joined([carried[:low], carried[high:]]))
        marks = Marks.room(self._junctions[0], len(shared.words))
        trigrams = shared.laid.trigrams(entering, self.stored, marks)
        runs[junction] = [self._into, *trigrams, *shared.runs]
        return runs
