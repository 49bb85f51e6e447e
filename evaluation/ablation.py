"""The entropy guesser on a model with its longer contexts taken away, for ablation.toml."""

from dataclasses import replace

import lmsolve
from lmsolve.lm.ngram import NGram
from lmsolve.lm.words import WordModel


def guesser(model: lmsolve.Model, word_order: int) -> lmsolve.EntropyGuesser:
    return lmsolve.EntropyGuesser(cut(model, word_order) if word_order else letters_alone(model))


def cut(model: lmsolve.Model, order: int) -> lmsolve.Model:
    """Every word n-gram backed off to `order`. Nothing is fitted again."""
    components = [replace(c, ngram=_lower(c.ngram, order)) for c in model.words.components]
    return replace(model, words=WordModel(components))


def letters_alone(model: lmsolve.Model) -> lmsolve.Model:
    """Every word from the letter model. A model must list one word, so it lists a useless one."""
    one_word = lmsolve.train([model.codec.symbols[::-1]], kind="words", novelty=1.0)
    return replace(one_word, letters=model.letters)


def _lower(ngram: NGram, order: int) -> NGram:
    nodes = ngram.levels[min(order, ngram.order)].stop
    return NGram(
        ngram.first[: nodes + 1].clip(max=nodes), ngram.symbol[:nodes], ngram.share[:nodes]
    )
