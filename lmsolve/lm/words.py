"""The word model: a weighted sum of n-grams of order 1 to 3 over one vocabulary."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from lmsolve.errors import InputError
from lmsolve.kernels import inlined, kernel
from lmsolve.lm.ngram import NGram
from lmsolve.lm.symbols import END, FIRST, START, UNKNOWN, Floats, Ints, draw_from, padded
from lmsolve.text import category_key

MAX_WORD_ORDER = 3

History = Sequence[int]  # the ids of a phrase's words so far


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

    @property
    def has_classes(self) -> bool:
        """Whether its tokens stand for classes of words, rather than for one word each."""
        return int(np.count_nonzero(self.tokens > UNKNOWN)) > self.ngram.size - FIRST

    def following(self, history: Sequence[int], category: str | None) -> Floats:
        """The probability of each token after some word ids."""
        ngram = self._by_key.get(category_key(category or ""), self.ngram)
        return ngram.following(self.tokens[list(history)].tolist())

    def members(self, token: int) -> Ints:
        """The ids of the words that a token stands for."""
        ids, tokens = self._by_token
        return ids[slice(*tokens.searchsorted(np.array([token, token + 1], tokens.dtype)))]

    @cached_property
    def _by_key(self) -> dict[str, NGram]:
        return {category_key(name): ngram for name, ngram in self.by_category.items()}

    @cached_property
    def _by_token(self) -> tuple[Ints, Ints]:
        ids = np.argsort(self.tokens, kind="stable").astype(np.int32)
        return ids, self.tokens[ids]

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
        if order == MAX_WORD_ORDER and self.has_classes:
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
    probability: Floats


class WordModel:
    """P(word or end | the two words before), for listed words. Weights are scaled to sum to 1."""

    def __init__(self, components: Sequence[Component]) -> None:
        self.categories = sorted({name for c in components for name in c.by_category})
        ngrams = [n for c in components for n in (c.ngram, *c.by_category.values())]
        self.order = max(ngram.order for ngram in ngrams)
        if self.order > MAX_WORD_ORDER:
            raise InputError(f"the word order is 1 to {MAX_WORD_ORDER}, not {self.order}")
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
            return replace(ngram, symbol=forest[1][nodes], share=forest[2][nodes])

        self._mixtures = {
            category_key(name): mixture([c.by_category.get(name, c.ngram) for c in components])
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
        self._last_row: tuple[object, Floats] = None, np.empty(0)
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

    def ending(self, history: History, category: str | None = None) -> float:
        """The probability that the phrase ends after a history."""
        return float(self.probabilities(np.array([[*_context(history), END]]), category)[0])

    def ending_after(self) -> Floats:
        """The same after each word id, when nothing is known of the word before that."""
        ids = np.arange(len(self.mixture().weight))
        ends = np.full_like(ids, END)
        return self.probabilities(np.column_stack([ends, ids, ends]))

    def following(self, history: History, category: str | None = None) -> Floats:
        """The probability of every word id after a history. The array is not to be changed."""
        context, (last_asked, row) = _context(history), self._last_row
        if (context, category) != last_asked:  # it is asked for again at each letter of a word
            mixture = self.mixture(category)
            rows = [c.weight[context[1]] * c.following(context, category) for c in self.components]
            starts = np.cumsum([0, *map(len, rows[:-1])])
            row = _emit(np.concatenate(rows), starts, mixture.tokens, mixture.emission)
            self._last_row = (context, category), row
        return row

    def draw(
        self, history: History, rng: np.random.Generator, category: str | None, may_end: bool
    ) -> int:
        """A random word id or END: first a component, then one of its tokens, then a word."""
        context = _context(history)
        weights = self.mixture().weight[context[1]]
        if not may_end:
            weights = weights * (1 - self._predictions(np.array([[*context, END]]), category)[0])
        component = self.components[draw_from(weights, rng)]
        tokens = component.following(context, category)
        tokens[END] *= may_end
        words = component.members(draw_from(tokens, rng))
        return int(words[draw_from(component.emission[words], rng)])

    def steps(self, ids: Ints, lengths: Ints, category: str | None = None) -> Steps:
        """The probability of each word and each end, in phrases whose ids are run together.

        That of an UNKNOWN is the probability that some word comes.
        """
        trigrams = _trigrams(ids, lengths)
        before, word = trigrams[:, 1], trigrams[:, 2].copy()
        trigrams[word == UNKNOWN, 2] = END
        p = self.probabilities(trigrams, category)
        return Steps(before, word, np.where(word == UNKNOWN, np.maximum(1 - p, 0), p))

    def step_predictions(self, ids: Ints, lengths: Ints, category: str | None = None) -> Steps:
        """`steps` before the components are mixed: a column for each, with 0 for an UNKNOWN."""
        trigrams = _trigrams(ids, lengths)
        return Steps(trigrams[:, 1], trigrams[:, 2], self._predictions(trigrams, category))

    def probabilities(self, trigrams: Ints, category: str | None = None) -> Floats:
        """For rows of three word ids, the probability of the last after the others."""
        weight = self.mixture().weight[trigrams[:, 1]]
        total: Floats = np.einsum("ij,ij->i", self._predictions(trigrams, category), weight)
        return total

    def _predictions(self, trigrams: Ints, category: str | None) -> Floats:
        return _predict(self.mixture(category), np.ascontiguousarray(trigrams, np.int32))


def tokens_for(ids: Ints, size: int) -> Ints:
    """For each of `size` word ids, its token, where only the words `ids` have one each."""
    tokens = np.full(size, UNKNOWN, np.int32)
    tokens[[END, START]] = END, START
    tokens[ids] = FIRST + np.arange(len(ids))
    return tokens


def _context(history: History) -> tuple[int, int]:
    """All of a history that matters. Before a phrase's START comes the END of another."""
    older, last = [END, START, *history[-2:]][-2:]
    return older, last


def _trigrams(ids: Ints, lengths: Ints) -> Ints:
    """A row for each word and each end of some phrases: the two ids before it, then its own."""
    stream = padded(ids, lengths)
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


@kernel
def _emit(rows: Floats, starts: Ints, tokens: Ints, emission: Floats) -> Floats:
    """From each component's row of tokens, which begins at its start, to one row of words."""
    words = np.zeros(len(tokens))
    for word in range(len(words)):
        for k, start in enumerate(starts):
            words[word] += rows[start + tokens[word, k]] * emission[word, k]
    return words
