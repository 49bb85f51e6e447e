"""The word model: a weighted sum of n-grams of order 1 to 3 over one vocabulary."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np

from lmsolve.errors import InputError
from lmsolve.kernels import inlined, kernel
from lmsolve.lm.ngram import NGram
from lmsolve.lm.symbols import END, FIRST, START, UNKNOWN, Floats, Ints, padded
from lmsolve.text import category_key

MAX_WORD_ORDER = 3


@dataclass(frozen=True, eq=False)
class Component:
    """An n-gram over tokens, each of which stands for one word or for a class of words.

    The three arrays run over the vocabulary's ids:
    tokens:   the word's token, or UNKNOWN if this component lacks the word
    emission: P(word | token)
    weight:   this component's part in predicting what follows the word
    """

    name: str
    ngram: NGram
    tokens: Ints
    emission: Floats
    weight: Floats
    by_category: Mapping[str, NGram] = field(default_factory=dict)  # each in place of `ngram`

    @classmethod
    def over(cls, name: str, ngram: NGram, ids: Ints, size: int) -> Self:
        """A component whose tokens, from FIRST on, are the words `ids` of a vocabulary."""
        tokens = tokens_for(ids, size)
        return cls(name, ngram, tokens, (tokens != UNKNOWN).astype(np.float64), np.ones(size))

    def prior(self, ids: slice = slice(None)) -> Floats:
        """This component's part of each word's probability where there is no context."""
        return (
            float(self.weight[UNKNOWN]) * self.ngram.unigram[self.tokens[ids]] * self.emission[ids]
        )

    def check(self, size: int) -> None:
        tokens, symbols = self.tokens, self.ngram.size
        for ngram in (self.ngram, *self.by_category.values()):
            ngram.check()
            if ngram.order > MAX_WORD_ORDER or ngram.size != symbols:
                raise InputError("a word n-gram has the wrong order or size")
        if not len(tokens) == len(self.emission) == len(self.weight) == size:
            raise InputError("a component does not match the vocabulary")
        markers_fixed = tokens[:FIRST].tolist() == [END, START, UNKNOWN]
        if not markers_fixed or tokens[FIRST:].min() < UNKNOWN or tokens.max() >= symbols:
            raise InputError("a component's tokens are out of range")
        emitted = np.delete(np.bincount(tokens, self.emission, symbols), UNKNOWN)
        in_range = all(a.min() >= 0 and a.max() <= 1 for a in (self.emission, self.weight))
        if not (in_range and np.allclose(emitted, 1)):
            raise InputError("a component's probabilities are not a distribution")
        order = max(ngram.order for ngram in (self.ngram, *self.by_category.values()))
        if order == 3 and np.count_nonzero(tokens != UNKNOWN) != symbols - 1:
            raise InputError("a trigram's tokens must be single words")


class Mixture(NamedTuple):
    """The components in arrays that a kernel can take: their n-grams end to end, a column each."""

    first: Ints
    symbol: Ints
    share: Floats
    rest: Floats
    roots: Ints
    orders: Ints
    tokens: Ints
    emission: Floats
    weight: Floats


class Steps(NamedTuple):
    """A row for each word of some phrases, and for each end."""

    before: Ints  # the word before, or START
    word: Ints  # or END
    predictions: Floats  # a column for each component


class WordModel:
    """P(word or end | the two words before), for listed words. Weights are scaled to sum to 1."""

    def __init__(self, components: Sequence[Component]) -> None:
        self.categories = sorted({name for c in components for name in c.by_category})
        ngrams = [n for c in components for n in (c.ngram, *c.by_category.values())]
        starts = np.cumsum([0, *(len(ngram.symbol) for ngram in ngrams)]).tolist()
        roots = dict(zip(ngrams, starts, strict=False))
        weight = np.stack([c.weight for c in components], axis=1)
        total = weight.sum(axis=1, keepdims=True)
        if total.min() <= 0:
            raise InputError("a word has no component to predict what follows it")
        if not np.allclose(total, 1, rtol=0, atol=1e-12):  # or loading would shift the last bits
            weight /= total
        tokens = np.stack([c.tokens for c in components], axis=1)
        emission = np.stack([c.emission for c in components], axis=1)
        first = [n.first[:-1] + np.int32(roots[n]) for n in ngrams]
        forest = (
            np.concatenate([*first, np.array(starts[-1:], np.int32)]),
            np.concatenate([ngram.symbol for ngram in ngrams]),
            np.concatenate([ngram.share for ngram in ngrams]),
            np.concatenate([ngram.rest for ngram in ngrams]),
        )

        def mixture(chosen: list[NGram]) -> Mixture:
            at, orders = np.array([(roots[n], n.order) for n in chosen], np.int32).T.copy()
            return Mixture(*forest, at, orders, tokens, emission, weight)

        def view(ngram: NGram) -> NGram:
            nodes = slice(roots[ngram], roots[ngram] + len(ngram.symbol))
            return NGram(ngram.first, forest[1][nodes], forest[2][nodes])

        self._mixtures = {
            name: mixture([c.by_category.get(name, c.ngram) for c in components])
            for name in ("", *self.categories)
        }
        # The components keep views of the joined arrays, so that nothing is held twice.
        self.components = tuple(
            replace(
                c,
                ngram=view(c.ngram),
                by_category={name: view(ngram) for name, ngram in c.by_category.items()},
                tokens=tokens[:, k],
                emission=emission[:, k],
                weight=weight[:, k],
            )
            for k, c in enumerate(components)
        )
        self.order = max(ngram.order for ngram in ngrams)
        self.context_free = len(ngrams) == 1 and self.order == 1

    def __reduce__(self) -> tuple[type, tuple[tuple[Component, ...]]]:
        return WordModel, (self.components,)

    def mixture(self, category: str | None = None) -> Mixture:
        """The components for a category, or for the whole model if it does not know that one."""
        whole = self._mixtures[""]
        if not (category and self.categories):
            return whole
        return self._mixtures.get(category) or self._mixtures.get(category_key(category), whole)

    def prior(self, ids: slice = slice(None)) -> Floats:
        """The probability of each word id when nothing is known of the words before."""
        return np.asarray(sum(component.prior(ids) for component in self.components))

    def step_predictions(self, ids: Ints, lengths: Ints, category: str | None = None) -> "Steps":
        """Each component's view of each word and end, in phrases whose ids are run together."""
        trigrams = trigrams_of(padded(ids, lengths))
        return Steps(trigrams[:, 1], trigrams[:, 2], self.predictions(trigrams, category))

    def predictions(self, trigrams: Ints, category: str | None = None) -> Floats:
        """For rows of three word ids, each component's probability of the last after the others."""
        return _predict(self.mixture(category), np.ascontiguousarray(trigrams, np.int32))

    def probabilities(self, trigrams: Ints, category: str | None = None) -> Floats:
        """For rows of three word ids, the probability of the last after the others."""
        weight = self.mixture().weight[trigrams[:, 1]]
        total: Floats = np.einsum("ij,ij->i", self.predictions(trigrams, category), weight)
        return total


def tokens_for(ids: Ints, size: int) -> Ints:
    """For each of `size` word ids, its token, where only the words `ids` have one each."""
    tokens = np.full(size, UNKNOWN, np.int32)
    tokens[[END, START]] = END, START
    tokens[ids] = FIRST + np.arange(len(ids))
    return tokens


def trigrams_of(stream: Ints) -> Ints:
    """A row for each word and each end in a padded stream: the two ids before it, then its own."""
    rows = np.lib.stride_tricks.sliding_window_view(np.append([END, END], stream), 3)
    return np.array(rows[stream != START], np.int32)


@inlined
def _child(first: Ints, symbol: Ints, node: int, sought: int) -> int:
    low, high = first[node], first[node + 1]
    while low < high:
        middle = (low + high) >> 1
        if symbol[middle] < sought:
            low = middle + 1
        else:
            high = middle
    return low if low < first[node + 1] and symbol[low] == sought else -1


@kernel
def _predict(mixture: Mixture, trigrams: Ints) -> Floats:
    first, symbol, share, rest, roots, _, tokens, emission, _ = mixture
    predictions = np.zeros((len(trigrams), len(roots)))
    for k, root in enumerate(roots):
        for row in range(len(trigrams)):
            older, last, word = trigrams[row, 0], trigrams[row, 1], trigrams[row, 2]
            if emission[word, k] == 0:
                continue
            p = share[root + 1 + tokens[word, k]]
            pair = _child(first, symbol, root + 1 + tokens[older, k], tokens[last, k])
            for context in (root + 1 + tokens[last, k], pair):
                if context >= 0:
                    child = _child(first, symbol, context, tokens[word, k])
                    p = rest[context] * p + (share[child] if child >= 0 else 0.0)
            predictions[row, k] = max(p, 0.0) * emission[word, k]
    return predictions
