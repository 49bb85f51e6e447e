"""The n-grams of one word model, end to end in arrays that a kernel can take."""

import numpy as np

from lmsolve.errors import InputError
from lmsolve.lm.ngram import NGram


class Forest:
    """Room for so many nodes, which is filled an n-gram at a time as each is first needed.

    The arrays mean what an `NGram`'s do, but `first` counts from the start of the forest. Room
    that is never filled takes no memory, as the system hands out zeroed pages only when touched.
    """

    def __init__(self, nodes: int) -> None:
        self.first, self.symbol = np.zeros(nodes + 1, np.int32), np.zeros(nodes, np.int32)
        self.share, self.rest = np.zeros(nodes), np.zeros(nodes)
        self._roots: dict[NGram, int] = {}
        self._filled = 0

    def root(self, ngram: NGram) -> int:
        """Where an n-gram begins. It is copied in if it is not there yet."""
        if ngram not in self._roots:
            self._roots[ngram] = self._roots[self.plant(ngram)]
        return self._roots[ngram]

    def plant(self, ngram: NGram) -> NGram:
        """Copy an n-gram in. Whoever keeps the equal one that is returned holds nothing twice."""
        root, end = self._filled, self._filled + len(ngram.symbol)
        if end > len(self.symbol):
            raise InputError("a model has more n-grams than it says")
        if end - root == len(self.symbol) and not root:  # it is the only one, so needs no copy
            self.first, self.symbol, self.share = ngram.first, ngram.symbol, ngram.share
            self.rest = ngram.rest
        else:
            np.add(ngram.first, root, out=self.first[root : end + 1])
            self.symbol[root:end], self.share[root:end] = ngram.symbol, ngram.share
            self.rest[root:end] = ngram.rest
            ngram = NGram(ngram.first, self.symbol[root:end], self.share[root:end])
        self._filled, self._roots[ngram] = end, root
        return ngram
