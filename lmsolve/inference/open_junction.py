"""A junction at which many words loop, laid once for all the fragments that have it.

In the gap of `a .* in disguise` every word may follow every other. That junction has an arc for
each n-gram of the model, and they are the same in any such gap. So they are kept, and spliced into
each fragment's graph. The sums are those that `Laid` gives; this only saves a fifth of the time.
"""

import numpy as np

from lmsolve.arrays import sort_order
from lmsolve.inference.graph import Records, arcs_of, joined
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
        (self.runs,) = laid.runs(pairs_of(laid.pairs["leaves"][order], order, self.looped[order]))
        self.nodes = laid.nodes + len(order)
        for run in self.runs:
            run.flags.writeable = False


class Spliced(Laid):
    """As `Laid`, but one `junction` is the open one, and its words are given that one's nodes.

    `ids` are the words that arrive there or leave, in order. The open junction has their `kinds`.
    """

    def __init__(
        self,
        shared: OpenJunction,
        junction: int,
        ids: Ints,
        kinds: Kinds,
        mixture: Mixture,
        words: Records,
        arrivals: Records,
        starts: Ints,
        nodes: int,
    ) -> None:
        super().__init__(mixture, words, arrivals, starts, nodes, skipped=junction)
        (low, coming), (high, came) = starts[junction : junction + 2].tolist()
        leaving, arriving = words[low:high], arrivals[coming:came]
        own = ids.searchsorted(leaving["word"])
        leaves, arrives = kinds.of[own], kinds.of[ids.searchsorted(arriving["word"])]
        leaving["node"] = shared.words["node"][leaves]
        leaving["weight"] = kinds.parts[own] / kinds.parts[kinds.first[leaves]]
        self._shared, self._junction, self._coming = shared, junction, coming
        self._arrives = arrives
        self._into = arcs_of(arriving["node"], shared.arrivals["node"][arrives], 1.0)

        # Each word of a pair is a kind of its own, so the pairs keep their order here.
        theirs, (arrival, word) = shared.laid, np.full((2, len(kinds.first)), -1)
        arrival[arrives], word[leaves] = np.arange(coming, came), np.arange(low, high)
        first, second = arrival.take(theirs.pairs["arrives"]), word.take(theirs.pairs["leaves"])
        kept, cut = np.flatnonzero((first >= 0) & (second >= 0)), self.leading[coming]
        added = pairs_of(first, second, theirs.pairs["node"]).take(kept)
        self.pairs = joined([self.pairs[:cut], added, self.pairs[cut:]])
        stored, looped = theirs.stored.take(kept, axis=0), shared.looped.take(kept)
        self.stored = np.concatenate([self.stored[:cut], stored, self.stored[cut:]])
        self.looped = np.concatenate([self.looped[:cut], looped, self.looped[cut:]])
        counts = np.bincount(first[kept] + 1, minlength=len(self.leading))
        self.leading = self.leading + np.cumsum(counts, dtype=np.int32)

    def runs(self, carried: Records) -> list[list[Records]]:
        """The pairs that loop are not carried, as the open junction has their trigrams."""
        bounds = self._coming, self._coming + len(self._arrives)
        low, high = carried["arrives"].searchsorted(bounds)
        entering = carried[low:high].copy()
        entering["arrives"] = self._arrives[entering["arrives"] - self._coming]
        runs = super().runs(joined([carried[:low], carried[high:]]))
        marks = Marks.room(self._junctions[0], len(self._shared.words))
        trigrams = self._shared.laid.trigrams(entering, self.stored, marks)
        runs[self._junction] = [self._into, *trigrams, *self._shared.runs]
        return runs
