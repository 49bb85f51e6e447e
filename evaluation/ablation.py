"""A model with its longer contexts taken away, for ablation.toml. Nothing is fitted again."""

from dataclasses import replace

from lmsolve import Model, train
from lmsolve.lm.ngram import NGram


def letters(model: Model) -> Model:
    """Every word from the letter model. A model must list one word, so it lists a useless one."""
    one_word = train([model.codec.symbols[::-1]], kind="words", novelty=1.0)
    return Model.of(one_word.vocabulary, one_word.words, model.letters, 1.0, {})


def words(model: Model) -> Model:
    return _cut(model, 1)


def pairs(model: Model) -> Model:
    return _cut(model, 2)


def _cut(model: Model, order: int) -> Model:
    """Every word n-gram backed off to `order`."""
    cut = model.words.changed(ngram=lambda ngram: _lower(ngram, order))
    return replace(model, words=cut, stored=None)


def _lower(ngram: NGram, order: int) -> NGram:
    nodes = ngram.levels[min(order, ngram.order)].stop
    return NGram(
        ngram.first[: nodes + 1].clip(max=nodes), ngram.symbol[:nodes], ngram.share[:nodes]
    )
