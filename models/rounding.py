"""Rounding probabilities, so that the model stores small."""

import numpy as np

from lmsolve.lm.ngram import NGram
from lmsolve.lm.symbols import Floats

STEP = 0.1  # between the natural logs of stored shares, so that a byte holds each


def rounded(values: Floats) -> Floats:
    """Positive values rounded down to a few hundred distinct ones, which store far smaller."""
    with np.errstate(divide="ignore"):
        return np.exp(np.floor(np.log(np.maximum(values, 0)) / STEP) * STEP)


def compact(ngram: NGram) -> NGram:
    """The n-gram with its shares rounded. What a context loses by that goes to its rest."""
    share = rounded(ngram.share)
    unigram = share[1 : ngram.size + 1]
    unigram /= unigram.sum()
    return NGram(ngram.first, ngram.symbol, share)
