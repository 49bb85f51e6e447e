"""N-grams in back-off form, as ARPA files hold them, to and from our interpolated form.

An entry holds P(last symbol | the others) and, if it is a context, the weight with which that
context backs off. That weight is our `rest`, so the two forms convert without loss.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lmsolve.errors import InputError
from lmsolve.lm.ngram import NGram
from lmsolve.lm.symbols import END, FIRST, START, UNKNOWN, Floats, Ints

NEVER = 1e-99  # how ARPA writes a probability of 0
LEFT_OUT = -1  # in place of a symbol that the model cannot hold


class Section(NamedTuple):
    """The entries of one order."""

    grams: Ints  # a row of symbols each
    probability: Floats
    backoff: Floats


def sections_of(ngram: NGram) -> list[Section]:
    """Each order's entries, sorted."""
    parents, probability = ngram.parents(), ngram.share.copy()
    shorter, cost = _links(ngram, ngram.rest)
    sections, grams, offset = [], np.empty((1, 0), np.int32), 0
    for level in ngram.levels[1:]:
        nodes = slice(level.start, level.stop)
        probability[nodes] += ngram.rest[parents[nodes]] * cost[nodes] * probability[shorter[nodes]]
        grams, offset = np.c_[grams[parents[nodes] - offset], ngram.symbol[nodes]], level.start
        sections.append(Section(grams, probability[nodes], ngram.rest[nodes].copy()))
    if len(sections) == 1:  # KenLM reads no file without bigrams
        sections.append(Section(np.array([[START, END]]), probability[[1 + END]], np.ones(1)))
    return sections


def forbid_empty(sections: list[Section]) -> None:
    """A phrase has a word, so what the n-gram gives `<s> </s>` goes to the other openings."""
    unigrams, (grams, probability, backoff) = sections[:2]
    at = int(np.searchsorted(grams[:, 0], START))
    if grams[at : at + 1].tolist() != [[START, END]]:
        backed_off = unigrams.backoff[START] * unigrams.probability[END]
        grams, backoff = np.insert(grams, at, [START, END], axis=0), np.insert(backoff, at, 1)
        probability = np.insert(probability, at, backed_off)
    scale = 1 / (1 - probability[at])
    probability[grams[:, 0] == START] *= scale
    unigrams.backoff[START] *= scale
    probability[at] = 0
    sections[1] = Section(grams, probability, backoff)


def ngram_of(sections: list[Section], symbols: Ints, size: int) -> NGram:
    """The sections as an n-gram over `size` symbols, where `symbols` has one for each 1-gram.

    A symbol that the sections lack has no probability.
    """
    unigram, weights = np.zeros(size), np.ones(size)
    kept = symbols >= 0
    unigram[symbols[kept]], weights[symbols[kept]] = (a[kept] for a in sections[0][1:])
    unigram[unigram < 2 * NEVER] = unigram[START] = 0
    unigram[FIRST:] = np.maximum(unigram[FIRST:], NEVER)  # or no board would consider the word
    keys: list[NDArray[np.int64]] = []
    levels, backoffs = [], [np.ones(1), weights]
    for n, (grams, probability, backoff) in enumerate(sections[1:], 2):
        grams = symbols[grams]
        kept = (grams >= 0).all(axis=1) & (grams[:, 1:] != START).all(axis=1)
        kept &= ~np.isin(grams[:, :-1], (END, UNKNOWN)).any(axis=1)
        grams, key = grams[kept], grams[kept, 0].astype(np.int64)
        if not len(grams):
            break
        for lower, column in zip(keys, grams.T[1:], strict=False):
            sought = key * size + column
            key = np.minimum(np.searchsorted(lower, sought), len(lower) - 1)
            if (lower[key] != sought).any():
                raise InputError(f"a {n}-gram's context is missing from the {n - 1}-grams")
        key, rows = np.unique(key * size + grams[:, -1], return_index=True)
        if len(key) < len(grams):
            raise InputError(f"a {n}-gram is listed twice")
        keys.append(key)
        levels.append((*np.divmod(key, size), probability[kept][rows]))
        backoffs.append(backoff[kept][rows])
    return _interpolated(NGram.of(unigram, *levels), np.concatenate(backoffs))


def _interpolated(trie: NGram, backoff: Floats) -> NGram:
    """From a trie that holds whole probabilities in place of shares."""
    parents, probability = trie.parents(), trie.share
    with np.errstate(all="ignore"):  # `check` refuses what comes of absurd weights
        shorter, cost = _links(trie, backoff)
        share = probability - backoff[parents] * cost * probability[shorter]
        total = np.bincount(parents, share, len(parents)).astype(np.float64)
        for level in trie.levels[1:]:
            nodes = slice(level.start, level.stop)
            total[nodes] += backoff[nodes] * total[shorter[nodes]]
        ngram = NGram(trie.first, trie.symbol, share / total[parents])
    ngram.check()
    return ngram


def _links(ngram: NGram, rest: Floats) -> tuple[Ints, Floats]:
    """Each node's longest proper suffix, and the cost of backing off from its own context's."""
    parents = ngram.parents()
    keys = parents[1:].astype(np.int64) * ngram.size + ngram.symbol[1:]
    shorter, cost = np.zeros(len(parents), np.int32), np.ones(len(parents))
    for level in ngram.levels[2:]:
        nodes = np.arange(level.start, level.stop)
        context = shorter[parents[nodes]]
        while len(nodes):
            sought = context.astype(np.int64) * ngram.size + ngram.symbol[nodes]
            place = np.minimum(np.searchsorted(keys, sought), len(keys) - 1)
            found = keys[place] == sought
            shorter[nodes[found]] = 1 + place[found]
            nodes, context = nodes[~found], context[~found]
            cost[nodes] *= rest[context]
            context = shorter[context]
    return shorter, cost
