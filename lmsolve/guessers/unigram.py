"""The strongest player that knows how common words are, and nothing of what follows what."""

from collections.abc import Mapping
from functools import cached_property, partial

import numpy as np

from lmsolve.errors import InputError
from lmsolve.guessers.entropy import EntropyGuesser
from lmsolve.guessers.wordlist import source_of, words_of
from lmsolve.languages import language_of
from lmsolve.lm.model import Model
from lmsolve.lm.ngram import NGram
from lmsolve.lm.symbols import END, START, Floats
from lmsolve.priors.belief import Prior, as_prior
from lmsolve.training import train

STEPS = 20  # of the power method, after which frequencies have settled


class UnigramGuesser(EntropyGuesser):
    """`EntropyGuesser` on its model cut to plain word frequencies."""

    @cached_property
    def prior(self) -> Prior:
        return as_prior(word_frequencies(self.model), self.width)


def word_frequencies(prior: Prior | Model) -> Model:
    """A model in which no word depends on another.

    Of a model, it keeps each category's frequencies and the spelling of unlisted words. Of any
    other prior, it counts the words.
    """
    source, alphabet = source_of(as_prior(prior)), prior.alphabet
    if isinstance(source, Model):
        if source.words.context_free:
            return source
        often = source.words.prior()
        cut = source.words.changed(ngram=_frequencies, weight=partial(_averaged, often=often))
        return Model(cut, source.spelling, source.novelty)
    if (words := words_of(source)) is None:
        raise InputError(f"a {type(source).__name__} has no vocabulary, so no word frequencies")
    counts = words if isinstance(words, Mapping) else dict.fromkeys(words, 1)
    return train(counts, novelty=0.0, language=language_of(alphabet))


def _averaged(weight: Floats, often: Floats) -> Floats:
    """A component's usual weight, after every word alike."""
    return np.full(len(weight), np.average(weight, weights=often))


def _frequencies(ngram: NGram) -> NGram:
    """How often an n-gram of order 3 or less would write each symbol, in the long run.

    Its own unigram is not that: Kneser-Ney's counts the different words that a word follows.
    """
    if ngram.order == 1:
        return ngram
    size, unigram, parents = ngram.size, ngram.unigram, ngram.parents()
    two, three = slice(size + 1, ngram.levels[2].stop), slice(ngram.levels[2].stop, None)
    first, second, rest = parents[two] - 1, ngram.symbol[two], ngram.rest[1 : size + 1]
    # Each triple leads from its first pair to its last one, if the n-gram holds that.
    opening, third = parents[three] - two.start, ngram.symbol[three]
    keys, sought = first * np.int64(size) + second, second[opening] * np.int64(size) + third
    closing = np.searchsorted(keys, sought).clip(max=len(keys) - 1)
    held = keys[closing] == sought

    symbols, pairs = unigram, np.zeros(len(keys))  # the chance that each is the latest written
    for _ in range(STEPS):
        by_triple = pairs[opening] * ngram.share[three]
        backing_off = symbols - np.bincount(second[opening], by_triple, size)
        backing_off[[START, END]] = backing_off[END], 0  # after an end, another phrase starts
        by_pair, alone = backing_off[first] * ngram.share[two], backing_off * rest
        next_symbols = np.bincount(third, by_triple, size) + np.bincount(second, by_pair, size)
        next_pairs = np.bincount(closing, by_triple * held, len(keys)) + by_pair
        # Half a step at a time, or phrases of one length would make it cycle.
        symbols = (symbols + next_symbols + alone.sum() * unigram) / 2
        pairs = (pairs + next_pairs + alone[first] * unigram[second]) / 2
    return NGram.of(symbols.clip(min=0))
