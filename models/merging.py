"""One word trigram from several, as a game's time grows with every n-gram that is stored.

Each pair or triple that a source stores gets odds against backing off, from its traits:

    odds(h, w) = Σ over the sources that have it of exp(traits · that source's coefficients)
    P(w | h)   = (odds(h, w) + P(w | shorter h)) / (1 + Σ odds(h, ·))

So one formula says how far to trust each source, and leans it towards the target's words. The
chance that a phrase ends after a word is set apart, and the pairs share what it leaves.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from lmsolve.lm.ngram import NGram
from lmsolve.lm.symbols import END, FIRST, START, UNKNOWN, Floats, Ints
from lmsolve.lm.words import Component, tokens_for, trigrams_of

from .lexicon import Lexicon

Longs = NDArray[np.int64]
TRAITS = [
    "constant",
    "share",  # the log of the source's share for the n-gram
    "rest",  # and of what its context leaves to backing off
    "lean",  # the log of the word's target over its frequency in the source
    "target",
    "seen",  # how often the everyday phrases have the n-gram, as a log
    "context_seen",
    "opens",  # whether it begins a phrase
    "ends",
    "splits",  # whether its last two words are a compound written apart
    "lone_letter",
]
END_SHARE = 0.005  # of the unigram. Every word has an end of its own among its pairs.
START_SHARE = 0.3  # how often a phrase begins, beside the shares of the words


class Stored(NamedTuple):
    """The n-grams of one order in one source."""

    contexts: Longs  # the words before, as digits in the base of the vocabulary's size
    words: Ints
    traits: NDArray[np.float32]  # a column for each of TRAITS


@dataclass(frozen=True)
class Level:
    """The n-grams of one order in all the sources."""

    keys: Longs  # distinct and rising: the context, with the word as one more digit
    contexts: Longs  # distinct and rising
    parents: Longs  # each key's place among the contexts
    sources: list[tuple[Longs, NDArray[np.float32]]]  # a source's places among the keys, and traits

    @classmethod
    def of(cls, stored: list[Stored], size: int) -> Self:
        own = [each.contexts * size + each.words for each in stored]
        keys = np.unique(np.concatenate(own))
        contexts, parents = np.unique(keys // size, return_inverse=True)
        sources = [(keys.searchsorted(k), each.traits) for k, each in zip(own, stored, strict=True)]
        return cls(keys, contexts, parents, sources)

    def odds(self, coefficients: Floats) -> tuple[list[Floats], Floats, Floats]:
        """Each source's odds, their sum for each key, and the sum of those for each context."""
        each, summed = [], np.zeros(len(self.keys))
        for (places, traits), own in zip(self.sources, coefficients, strict=True):
            each.append(np.exp(np.minimum(traits @ own, 30)))
            summed[places] += each[-1]
        return each, summed, np.bincount(self.parents, summed, len(self.contexts)).astype(float)


def places(rising: Longs, sought: Longs) -> Longs:
    """Where each sought number is among some, or else one past the last."""
    at = rising.searchsorted(sought)
    return np.where(np.append(rising, -1)[at] == sought, at, len(rising))


def levels(lexicon: Lexicon, target: Floats, inside: NDArray[np.bool_]) -> Iterator[list[Stored]]:
    """The sources' pairs, then their triples, among the words that are `inside`."""
    size, phrases = len(target), lexicon.phrases["everyday"]
    everyday = trigrams_of(phrases.ids, phrases.lengths)
    splits = np.unique(lexicon.compounds[:, 1].astype(np.int64) * size + lexicon.compounds[:, 2])
    lone = lexicon.traits["lone_letter"]
    for order in (2, 3):
        before = np.ravel_multi_index(tuple(everyday[:, 3 - order : 2].T), [size] * (order - 1))
        met, said = np.sort(before), np.sort(before * size + everyday[:, 2])
        stored = []
        for name, source in lexicon.trigrams.items():
            ids, share, rest = _stored(source, order)
            last, word = ids[-2:]
            kept = inside[ids].all(axis=0) & (share > 0) & ((word != END) | (order == 3))
            kept &= (last != word) | (name != "speech")  # a stutter
            ids, share, rest = ids[:, kept], share[kept], rest[kept]
            last, word = ids[-2:]
            contexts = np.ravel_multi_index(tuple(ids[:-1]), [size] * (order - 1))
            is_word, aim = word != END, np.log(np.maximum(target, 1e-12))[word]
            lean = aim - np.log(np.maximum(source.prior(), 1e-12))[word]
            traits = [
                np.ones(len(word)),
                np.log(share),
                np.log(rest),
                lean * is_word,
                (aim + 8) * is_word,  # about 0 for a middling word
                np.log1p(_times(met=said, sought=contexts * size + word)),
                np.log1p(_times(met=met, sought=contexts)),
                ids[0] == START,
                word == END,
                _times(met=splits, sought=last.astype(np.int64) * size + word),
                lone[word],
            ]
            stored.append(Stored(contexts, word, np.array(traits, np.float32).T))
        yield stored


def _times(met: Longs, sought: Longs) -> Longs:
    return met.searchsorted(sought, "right") - met.searchsorted(sought)


def _stored(source: Component, order: int) -> tuple[Ints, Floats, Floats]:
    """A source's n-grams as order × n word ids, with their shares and their contexts' rests."""
    ngram, word_of = source.ngram, np.zeros(source.ngram.size, np.int32)
    word_of[source.tokens] = np.arange(len(source.tokens))
    parents = ngram.parents()
    path = [np.array(ngram.levels[order] if order <= ngram.order else [], np.int32)]
    while len(path) < order:
        path.insert(0, parents[path[0]])
    return word_of[ngram.symbol[np.array(path)]], ngram.share[path[-1]], ngram.rest[path[-2]]


def unigram_of(target: Floats, inside: NDArray[np.bool_]) -> Floats:
    return np.asarray(target * inside / target[inside].sum())


def merged(
    lexicon: Lexicon,
    target: Floats,
    inside: NDArray[np.bool_],
    coefficients: Floats,
    ends: Floats,
    least_gain: float,
) -> Component:
    """The trigram, without the n-grams that gain less than `least_gain` nats a word.

    coefficients: orders × sources × TRAITS
    ends:         the chance that a phrase ends after each word
    """
    size, unigram = len(target), unigram_of(target, inside)
    pairs, triples = (Level.of(stored, size) for stored in levels(lexicon, target, inside))
    often = np.where(np.arange(size) == START, START_SHARE, target)

    _, odds, totals = pairs.odds(coefficients[0])
    rest = 1 - ends
    rest[pairs.contexts] /= 1 + totals
    last, word = np.divmod(pairs.keys, size)
    pair_shares = odds * rest[last]
    gains = often[last] * rest[last] * _gain(odds, unigram[word])
    shares_or_0 = np.append(pair_shares, 0)

    def after(last: Longs, word: Longs) -> Floats:
        share = shares_or_0[places(pairs.keys, last * size + word)]
        return np.where(word == END, ends[last], share + rest[last] * unigram[word])

    _, odds, totals = triples.odds(coefficients[1])
    context, word = np.divmod(triples.keys, size)
    older, last = np.divmod(triples.contexts, size)
    weight = (often[older] * after(older, last) / (1 + totals))[triples.parents]
    kept = weight * _gain(odds, after(context % size, word)) > least_gain
    triple_shares = (odds / (1 + totals[triples.parents]))[kept]
    context, word = context[kept], word[kept]

    # A pair is stored if it gains enough, if triples go on from it, or if it is a word's end.
    ids = np.flatnonzero(inside)[FIRST - 1 :].astype(np.int32)
    keys = np.unique(
        np.concatenate([pairs.keys[gains > least_gain], context, ids * np.int64(size)])
    )
    last, second = np.divmod(keys, size)
    shares = shares_or_0[places(pairs.keys, keys)]
    left = 1 - np.bincount(last, shares, size)  # for the end, and for backing off
    own_end = (ends - END_SHARE * left).clip(min=0) / (1 - END_SHARE)
    shares = np.where(second == END, own_end[last], shares)
    tokens = tokens_for(ids, size)
    ngram = NGram.of(
        np.concatenate([[END_SHARE, 0, 0], (1 - END_SHARE) * unigram[ids]]),
        (tokens[last], tokens[second], shares),
        (keys.searchsorted(context).astype(np.int32), tokens[word], triple_shares),
    )
    return Component("trigram", ngram, tokens, 1.0 * (tokens != UNKNOWN), np.ones(size))


def _gain(odds: Floats, shorter: Floats) -> Floats:
    """The relative entropy that is lost without an n-gram, before its context's weight."""
    return np.asarray((odds + shorter) * np.log1p(odds / shorter) - odds)
