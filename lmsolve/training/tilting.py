"""Leaning an n-gram towards some words in every context at once."""

from dataclasses import replace

import numpy as np

from lmsolve.errors import InputError
from lmsolve.lm.ngram import NGram
from lmsolve.lm.symbols import Floats
from lmsolve.lm.words import MAX_WORD_ORDER, Component


def tilt(component: Component, lean: Floats) -> Component:
    """Multiply each word's probability by its `lean`, and make every context sum to 1 again.

    A sum of components only adds to a word's probability; this also takes from it, and keeps
    what the n-gram knows of which words go together.
    """
    size = component.ngram.size
    leaning = component.emission * lean
    by_token = np.bincount(component.tokens, leaning, size).astype(np.float64)
    return replace(
        component,
        ngram=_tilt(component.ngram, by_token),
        by_category={name: _tilt(n, by_token) for name, n in component.by_category.items()},
        emission=leaning / np.maximum(by_token[component.tokens], 1e-300),
    )


def _tilt(ngram: NGram, lean: Floats) -> NGram:
    if ngram.order > MAX_WORD_ORDER:  # a longer context's suffix would have to be looked up
        raise InputError(f"only orders up to {MAX_WORD_ORDER} can be tilted, not {ngram.order}")
    parents = ngram.parents()
    share = ngram.share * lean[ngram.symbol]
    total = np.bincount(parents, share, len(share))
    for order, level in enumerate(ngram.levels[1:-1], 1):
        nodes = slice(level.start, level.stop)
        shorter = 1 + ngram.symbol[nodes] if order == 2 else 0
        total[nodes] += ngram.rest[nodes] * total[shorter]
    return NGram(ngram.first, ngram.symbol, share / total[parents])
