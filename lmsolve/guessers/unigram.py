"""The strongest player that knows how common words are, and nothing of what follows what."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property

import numpy as np

from lmsolve.errors import InputError
from lmsolve.guessers.entropy import EntropyGuesser
from lmsolve.guessers.wordlist import source_of, words_of
from lmsolve.languages import language_of
from lmsolve.lm.model import Model
from lmsolve.lm.ngram import NGram
from lmsolve.lm.symbols import UNKNOWN
from lmsolve.lm.words import Component, WordModel
from lmsolve.priors.belief import Prior, as_prior
from lmsolve.training import train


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
        cut = WordModel(list(map(_unigram, source.words.components)))
        return Model(cut, source.spelling, source.novelty)
    if (words := words_of(source)) is None:
        raise InputError(f"a {type(source).__name__} has no vocabulary, so no word frequencies")
    counts = words if isinstance(words, Mapping) else dict.fromkeys(words, 1)
    return train(counts, novelty=0.0, language=language_of(alphabet))


def _unigram(component: Component) -> Component:
    """The component as it is after a word of which nothing is known."""
    return replace(
        component,
        ngram=NGram.of(component.ngram.unigram),
        by_category={name: NGram.of(n.unigram) for name, n in component.by_category.items()},
        weight=np.full(len(component.weight), component.weight[UNKNOWN]),
    )
