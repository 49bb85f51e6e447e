"""Making room for the word n-grams' arcs, and having the kernels of `ngrams` lay them."""

from functools import partial
from itertools import pairwise

import numpy as np

from lmsolve.inference import ngrams
from lmsolve.inference.graph import ARC, Records, joined
from lmsolve.inference.ngram_arrays import Marks, Pairs
from lmsolve.lm.symbols import Ints
from lmsolve.lm.words import Mixture

_ARCS_PER_WORD = 30  # the room that is made at first; a kernel says how much more it needs
_WORDS_PER_BIGRAM = 1000  # pairs of words, for each one that is stored
_ARCS_PER_PAIR = 12


class Laid:
    """The bigrams at some junctions, as `ngrams.bigrams` takes them, but for one `skipped`.

    pairs:  which the trigrams go on from; each arrival's begin at `leading`
    stored: their bigrams in the trie
    looped: for each pair, its node after a loop to its own junction if it has one already, or 0
    nodes:  how many there now are
    """

    def __init__(
        self,
        mixture: Mixture,
        words: Records,
        arrivals: Records,
        starts: Ints,
        nodes: int,
        skipped: int = -1,
    ) -> None:
        self._junctions = mixture, words, arrivals, starts
        most, spans = int((starts[1:] - starts[:-1]).max()), np.empty_like(starts)
        self._marks, theirs = Marks.room(mixture, most), Marks.room(mixture, most)
        crowded = min(most**2 // _WORDS_PER_BIGRAM, len(mixture.symbol))
        room = _ARCS_PER_WORD * len(words) + crowded + 2**14
        while True:
            found, self._arcs = Pairs.room(mixture, len(arrivals), room // 4), np.empty(room, ARC)
            scratch = self._marks, theirs, found, np.full(len(words), -1, np.int32)
            count = ngrams.bigrams(*self._junctions, nodes, skipped, *scratch, spans, self._arcs)
            if (needed := max(count, 4 * int(found.leading[-1]) + 4)) < room:
                break
            room = 2 * needed
        self._found = found._replace(pairs=joined([found.pairs[: found.leading[-1]]]))
        self.pairs, self.leading = self._found.pairs, found.leading
        self.stored, self.looped = (
            found.stored[: len(self.pairs)],
            np.zeros(len(self.pairs), np.intp),
        )
        self._spans, self.nodes = spans[:, 0].tolist(), int(spans[-1, 1])

    def runs(self, carried: Records) -> list[list[Records]]:
        """Each junction's trigrams, from the pairs that are carried to it; and its other arcs."""
        trigrams = self.trigrams(carried, self.stored, self._marks)
        spans = zip(trigrams, pairwise(self._spans), strict=True)
        return [[own, self._arcs[start:stop]] for own, (start, stop) in spans]

    def trigrams(self, carried: Records, stored: Ints, marks: Marks) -> list[Records]:
        """`carried` and `stored` may be another's pairs. Threads must bring their own `marks`."""
        spans, room = np.empty(len(self._spans), np.int32), _ARCS_PER_PAIR * len(carried) + 2**12
        found = Pairs(self._found.pairs, stored, *self._found[2:])
        onward = np.zeros(len(self._junctions[1]), np.int32)
        lay = partial(ngrams.trigrams, *self._junctions, found, carried, marks, onward, spans)
        while (count := lay(arcs := np.empty(room, ARC))) >= room:
            room = count + 1
        return [arcs[start:stop] for start, stop in pairwise(spans.tolist())]
