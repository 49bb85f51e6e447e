"""A model with its contexts or its categories taken away. Nothing is fitted again."""

from dataclasses import replace

from lmsolve import Model, train
from lmsolve.guessers.unigram import word_frequencies
from lmsolve.lm.ngram import NGram
from lmsolve.lm.words import WordModel


def letters(model: Model) -> Model:
    """Every word from the letter model. A model must list one word, so it lists a useless one."""
    one_word = train([model.codec.symbols[::-1]], kind="words", novelty=1.0)
    return Model.of(one_word.vocabulary, one_word.words, model.letters, 1.0, {})


def words(model: Model) -> Model:
    return word_frequencies(model)


def pairs(model: Model) -> Model:
    """Every word n-gram backed off to a bigram."""
    return replace(model, words=model.words.changed(ngram=lambda n: _lower(n, 2)), stored=None)


def no_categories(model: Model) -> Model:
    return replace(model, words=WordModel(model.words.components), stored=None)


def _lower(ngram: NGram, order: int) -> NGram:
    nodes = ngram.levels[min(order, ngram.order)].stop
    return NGram(
        ngram.first[: nodes + 1].clip(max=nodes), ngram.symbol[:nodes], ngram.share[:nodes]
    )
