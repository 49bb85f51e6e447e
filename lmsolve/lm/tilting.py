"""Leaning an n-gram towards some symbols in every context at once."""

import numpy as np

from lmsolve.errors import InputError
from lmsolve.lm.ngram import NGram
from lmsolve.lm.symbols import Floats


def tilt(ngram: NGram, lean: Floats) -> NGram:
    """Multiply each symbol's probability by its `lean`, and make every context sum to 1 again.

    A sum of n-grams only adds to a symbol's probability; this also takes from it, and keeps what
    the n-gram knows of which symbols go together.
    """
    if ngram.order > 3:  # a longer context's suffix would have to be looked up
        raise InputError(f"only orders up to 3 can be tilted, not {ngram.order}")
    parents = ngram.parents()
    share = ngram.share * lean[ngram.symbol]
    total = np.bincount(parents, share, len(share))
    for order, level in enumerate(ngram.levels[1:-1], 1):
        nodes = slice(level.start, level.stop)
        shorter = 1 + ngram.symbol[nodes] if order == 2 else 0
        total[nodes] += ngram.rest[nodes] * total[shorter]
    share /= total[parents]
    return NGram(ngram.first, ngram.symbol, share)
