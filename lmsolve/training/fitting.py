"""Fitting each part of a model: the letter model, a word component, the novelty."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from lmsolve.arrays import pieces
from lmsolve.corpus import Corpus
from lmsolve.lm.counting import count
from lmsolve.lm.letters import LetterModel
from lmsolve.lm.ngram import NGram
from lmsolve.lm.smoothing import Smoother
from lmsolve.lm.spelling import DERIVABLE, Derived
from lmsolve.lm.symbols import FIRST, UNKNOWN, Floats, Ints, padded
from lmsolve.lm.vocabulary import Vocabulary
from lmsolve.lm.words import Component, tokens_for

LIST_NOVELTY = 0.1
NOVELTY_RANGE = 0.001, 0.5  # an estimate neither rules out unlisted words, nor favours them
RAREST = 1.5  # times the least count: weights need not be whole, so "once" is all below this
LIGHTEST = 1e-12  # of the heaviest record: no lighter one is scaled up to a count of 1
EXACT = 2**53  # floats hold every whole number up to here


@dataclass(frozen=True)
class Phrases:
    """Weighted phrases of word ids, run together. Numbers and unspellable words are UNKNOWN."""

    ids: Ints
    lengths: Ints
    weights: Floats

    @classmethod
    def of(cls, corpus: Corpus, ids: Ints) -> Self:
        """`ids` has the vocabulary's id for each of the corpus's words."""
        return replace(cls.as_read(corpus), ids=np.append(ids, np.int32(UNKNOWN))[corpus.tokens])

    @classmethod
    def as_read(cls, corpus: Corpus) -> Self:
        """With the corpus's own numbers for its words."""
        weights = corpus.weights
        if (weights != np.rint(weights)).any() or weights.max() > EXACT:
            # Smoothing is a matter of counts, so the lightest record is taken to have come once.
            weights = weights / weights.max()
            weights = np.maximum(weights / max(weights.min(), LIGHTEST), 1e-200)
        lengths = np.diff(corpus.offsets).astype(np.int32)
        return cls(corpus.tokens, lengths, weights)

    @classmethod
    def join(cls, parts: Iterable["Phrases"]) -> Self:
        ids, lengths, weights = zip(*((p.ids, p.lengths, p.weights) for p in parts), strict=True)
        return cls(np.concatenate(ids), np.concatenate(lengths), np.concatenate(weights))

    def where(self, chosen: NDArray[np.bool_]) -> Self:
        ids = self.ids[np.repeat(chosen, self.lengths)]
        return type(self)(ids, self.lengths[chosen], self.weights[chosen])

    def ngram(self, tokens: Ints, order: int, smoother: Smoother) -> NGram:
        """An n-gram over the tokens that `tokens` gives the words."""
        size = int(tokens.max()) + 1
        return smoother.fit(
            count(padded(tokens[self.ids], self.lengths), size, order, self.weights)
        )


def letter_model(vocabulary: Vocabulary, order: int, smoother: Smoother) -> LetterModel:
    """Each word counts once, however common: unlisted words are spelled as rare ones are."""
    codes, lengths = vocabulary.codes, vocabulary.lengths()
    return LetterModel.fit(vocabulary.codec, codes, lengths, order, smoother)


def derived(vocabulary: Vocabulary) -> Derived | None:
    if len(vocabulary) not in DERIVABLE:
        return None
    from lmsolve.lm.derivation import derive  # SciPy is slow to import

    return Derived(*derive(vocabulary))


def component(name: str, phrases: Phrases, size: int, order: int, smoother: Smoother) -> Component:
    """An n-gram over the words of some phrases, within a vocabulary of `size` ids."""
    used = np.zeros(size, bool)
    used[phrases.ids] = True
    ids = (FIRST + np.flatnonzero(used[FIRST:])).astype(np.int32)
    return Component.over(name, phrases.ngram(tokens_for(ids, size), order, smoother), ids, size)


def whole(corpus: Corpus, vocabulary: Vocabulary, order: int, smoother: Smoother) -> Component:
    """The same for a corpus over its own vocabulary, which spares a copy of all its words."""
    tokens = np.append(vocabulary.find(corpus.words), np.int32(UNKNOWN))  # the last is a number's
    ngram = Phrases.as_read(corpus).ngram(tokens, order, smoother)
    ids = np.arange(FIRST, vocabulary.size, dtype=np.int32)
    return Component.over("corpus", ngram, ids, vocabulary.size)


def novelty(corpus: Corpus) -> float:
    """Good and Turing's rule: unseen words weigh about as much as the rarest seen ones together.

    A plain list has no repeats to go by.
    """
    if corpus.kind == "words":
        return LIST_NOVELTY
    weights, lengths = corpus.weights / corpus.weights.max(), np.diff(corpus.offsets)
    counts = np.zeros(len(corpus.words) + 1)  # the last is for numbers
    for records in pieces(len(weights), 2**14):
        start, size = corpus.offsets[records.start], lengths[records].sum()
        each = np.repeat(weights[records], lengths[records])
        np.add.at(counts, corpus.tokens[start : start + size], each)
    counts = counts[:-1]
    rarest = counts[counts < RAREST * counts.min()].sum()
    return float(np.clip(rarest / counts.sum(), *NOVELTY_RANGE))
