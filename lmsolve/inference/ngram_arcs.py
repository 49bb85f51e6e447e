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
    """The bigrams at some junctions, as `ngrams.bigrams` takes them.

    pairs: which the trigrams go on from; each arrival's begin at `leading`
    nodes: how many there now are
    """

    def __init__(
        self, mixture: Mixture, words: Records, arrivals: Records, starts: Ints, nodes: int
    ) -> None:
        self._junctions = mixture, words, arrivals, starts
        most, spans = int((starts[1:] - starts[:-1]).max()), np.empty_like(starts)
        self._marks, theirs = Marks.room(mixture, most), Marks.room(mixture, most)
        crowded = min(most**2 // _WORDS_PER_BIGRAM, len(mixture.symbol))
        room = _ARCS_PER_WORD * len(words) + crowded + 2**14
        while True:
            found, self._arcs = Pairs.room(mixture, len(arrivals), room // 4), np.empty(room, ARC)
            scratch = self._marks, theirs, found, np.full(len(words), -1, np.int32)
            count = ngrams.bigrams(*self._junctions, nodes, *scratch, spans, self._arcs)
            if (needed := max(count, 4 * int(found.leading[-1]) + 4)) < room:
                break
            room = 2 * needed
        self._found = found._replace(pairs=joined([found.pairs[: found.leading[-1] + 1]]))
        self._found.pairs[-1] = 0
        self.pairs, self.leading = self._found.pairs[:-1], found.leading
        self._spans, self.nodes = spans[:, 0].tolist(), int(spans[-1, 1])

    def runs(self, carried: Records) -> list[list[Records]]:
        """Each junction's trigrams, from the pairs that are carried to it; and its other arcs."""
        spans, room = np.empty(len(self._spans), np.int32), _ARCS_PER_PAIR * len(carried) + 2**12
        lay = partial(ngrams.trigrams, *self._junctions)
        while True:
            table = np.full(2 << len(self.pairs).bit_length(), len(self.pairs), np.int32)
            parts = self._marks, self._found, carried, table, spans
            arcs = np.empty(room, ARC)
            if (count := lay(*parts, arcs)) < room:
                break
            room = count + 1
        ends = pairwise(zip(spans.tolist(), self._spans, strict=True))
        return [[arcs[a:c], self._arcs[b:d]] for (a, b), (c, d) in ends]
