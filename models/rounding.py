"""Rounding probabilities, so that the model stores small and opens quickly."""

import numpy as np

from lmsolve.lm.ngram import NGram
from lmsolve.lm.symbols import END, Floats

STEP = 0.1  # between the natural logs of stored shares
LEAST = np.exp(-250 * STEP)  # a smaller share becomes 0, so that a byte holds each


def rounded(values: Floats, steps: int = 0) -> Floats:
    """Values rounded down to a few hundred distinct ones, and then raised by so many steps."""
    with np.errstate(divide="ignore"):
        logs = np.log(np.maximum(values, 0))
    return np.asarray(np.exp((np.floor(logs / STEP) + steps) * STEP))


def compact(ngram: NGram) -> NGram:
    """The n-gram with its shares rounded. What a context loses by that goes to its rest."""
    share = rounded(ngram.share * (ngram.share > LEAST))
    share[1 : ngram.size + 1] = _distribution(ngram.unigram)
    return NGram(ngram.first, ngram.symbol, share)


def _distribution(exact: Floats) -> Floats:
    """A unigram has no rest, so those that lose most are rounded up, and the end takes the rest."""
    down, up = rounded(exact), rounded(exact, 1)
    losers = np.argsort(down / np.maximum(exact, 1e-300), kind="stable")
    raised = losers[np.cumsum((up - down)[losers]) <= 1 - down.sum()]
    down[raised] = up[raised]
    down[END] += 1 - down.sum()
    return down
