"""The word model: a weighted sum of n-grams of order 1 to 3 over one vocabulary."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lmsolve.errors import InputError
from lmsolve.kernels import inlined, kernel
from lmsolve.lm.categories import nearest
from lmsolve.lm.components import MAX_WORD_ORDER, WHOLE, Catalogue, Component, tokens_for
from lmsolve.lm.forest import Forest
from lmsolve.lm.ngram import NGram
from lmsolve.lm.symbols import END, START, UNKNOWN, Floats, Ints, draw_from, padded
from lmsolve.lm.tilting import tilt

__all__ = [
    "MAX_WORD_ORDER",
    "Component",
    "History",
    "Mixture",
    "Steps",
    "WordModel",
    "tokens_for",
    "trigrams_of",
]

History = Sequence[int]  # the ids of a phrase's words so far


class Mixture(NamedTuple):
    """One category's components, in arrays that a kernel can take.

    The first four are the model's `Forest`, in which each component's n-gram begins at its root.
    The last three are words × components. Mixtures that have the same `weight` object have the
    same `tokens` and `emission` too.
    """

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
    """P(word or end | the two words before), for listed words. Weights are scaled to sum to 1.

    It is made of some components, or of those of each category. Nothing is worked out for a
    category until it is asked for.
    """

    def __init__(self, components: Sequence[Component] | Mapping[str, Sequence[Component]]) -> None:
        given = components if isinstance(components, Mapping) else {WHOLE: components}
        self.catalogue = given if isinstance(given, Catalogue) else Catalogue(given)
        self.categories = [name for name in self.catalogue if name != WHOLE]
        self.order = self.catalogue.order
        if self.order > MAX_WORD_ORDER:
            raise InputError(f"the word order is 1 to {MAX_WORD_ORDER}, not {self.order}")
        self.context_free = self.order == 1 and not self.categories and len(given[WHOLE]) == 1
        self._nearest = lru_cache(1024)(partial(nearest, known=frozenset(self.categories)))
        self._components: dict[str, tuple[Component, ...]] = {}
        self._mixtures: dict[str, Mixture] = {}
        self._once, self._lock = self.catalogue.once, self.catalogue.lock
        self._last_row: tuple[object, Floats] = None, np.empty(0)

    def __reduce__(self) -> tuple[Any, ...]:
        return WordModel, (self.catalogue,)

    def category(self, name: str | None) -> str:
        """The category that a name means, or WHOLE if the model has none near it."""
        return self._nearest(name) if name and self.categories else WHOLE

    @property
    def components(self) -> tuple[Component, ...]:
        return self.components_of(WHOLE)

    def components_of(self, category: str | None) -> tuple[Component, ...]:
        """A category's components, with leans and trust worked in and their weights scaled."""
        if (key := self.category(category)) not in self._components:
            with self._lock:
                given = self.catalogue[key]
                weights = self._once(_columns, self._weights(key))
                self._components.setdefault(key, tuple(map(self._worked_out, given, weights)))
        return self._components[key]

    def _weights(self, key: str) -> Floats:
        given = self.catalogue[key]
        weights: Floats = self._once(_scaled, *(a for c in given for a in (c.weight, c.trust)))
        return weights

    def _worked_out(self, given: Component, weight: Floats) -> Component:
        ngram, emission = given.ngram, given.emission
        if given.lean is not None:
            emission, lean = self._once(_leaning, given.tokens, emission, given.lean)
            ngram = self._once(_tilted, self.catalogue.forest, ngram, lean)
        return Component(given.name, ngram, given.tokens, emission, weight)

    def mixture(self, category: str | None = None) -> Mixture:
        """The same for kernels. It is one object for as long as the model lives."""
        if (key := self.category(category)) not in self._mixtures:
            with self._lock:
                components, forest = self.components_of(key), self.catalogue.forest
                places = [(forest.root(c.ngram), c.ngram.order) for c in components]
                roots, orders = np.array(places, np.int32).T.copy()
                tokens = self._once(_side_by_side, *(c.tokens for c in components))
                emission = self._once(_side_by_side, *(c.emission for c in components))
                weight = self._once(_view, self._weights(key), tokens, emission)
                ngrams = forest.first, forest.symbol, forest.share, forest.rest
                joined = Mixture(*ngrams, roots, orders, tokens, emission, weight)
                self._mixtures.setdefault(key, joined)
        return self._mixtures[key]

    def changed(self, **changes: Callable[[Any], Any]) -> "WordModel":
        """With a function applied to a field of every component, as in `changed(ngram=cut)`."""
        worked_out = Catalogue({name: self.components_of(name) for name in self.catalogue})
        return WordModel(worked_out.changed(**changes))

    def prior(self, ids: slice = slice(None), category: str | None = None) -> Floats:
        """The probability of each word id when nothing is known of the words before."""
        return np.asarray(sum(component.prior(ids) for component in self.components_of(category)))

    def ending(self, history: History, category: str | None = None) -> float:
        """The probability that the phrase ends after a history."""
        return float(self.probabilities(np.array([[*_context(history), END]]), category)[0])

    def ending_after(self) -> Floats:
        """The same after each word id, when nothing is known of the word before that."""
        ids = np.arange(len(self.components[0].weight))
        ends = np.full_like(ids, END)
        return self.probabilities(np.column_stack([ends, ids, ends]))

    def following(self, history: History, category: str | None = None) -> Floats:
        """The probability of every word id after a history. The array is not to be changed."""
        context, (last_asked, row) = _context(history), self._last_row
        if (context, category) != last_asked:  # it is asked for again at each letter of a word
            mixture = self.mixture(category)
            components = self.components_of(category)
            rows = [c.weight[context[1]] * c.following(context) for c in components]
            starts = np.cumsum([0, *map(len, rows[:-1])])
            row = _emit(np.concatenate(rows), starts, mixture.tokens, mixture.emission)
            self._last_row = (context, category), row
        return row

    def draw(
        self, history: History, rng: np.random.Generator, category: str | None, may_end: bool
    ) -> int:
        """A random word id or END: first a component, then one of its tokens, then a word."""
        context = _context(history)
        weights = self.mixture(category).weight[context[1]]
        if not may_end:
            weights = weights * (1 - self.predictions(np.array([[*context, END]]), category)[0])
        component = self.components_of(category)[draw_from(weights, rng)]
        tokens = component.following(context)
        tokens[END] *= may_end
        words = component.members(draw_from(tokens, rng))
        return int(words[draw_from(component.emission[words], rng)])

    def steps(self, ids: Ints, lengths: Ints, category: str | None = None) -> Steps:
        """The probability of each word and each end, in phrases whose ids are run together.

        That of an UNKNOWN is the probability that some word comes.
        """
        trigrams = trigrams_of(ids, lengths)
        before, word = trigrams[:, 1], trigrams[:, 2].copy()
        trigrams[word == UNKNOWN, 2] = END
        p = self.probabilities(trigrams, category)
        return Steps(before, word, np.where(word == UNKNOWN, np.maximum(1 - p, 0), p))

    def step_predictions(self, ids: Ints, lengths: Ints, category: str | None = None) -> Steps:
        """`steps` before the components are mixed: a column for each, with 0 for an UNKNOWN."""
        trigrams = trigrams_of(ids, lengths)
        return Steps(trigrams[:, 1], trigrams[:, 2], self.predictions(trigrams, category))

    def probabilities(self, trigrams: Ints, category: str | None = None) -> Floats:
        """For rows of three word ids, the probability of the last after the others."""
        weight = self.mixture(category).weight[trigrams[:, 1]]
        total: Floats = np.einsum("ij,ij->i", self.predictions(trigrams, category), weight)
        return total

    def predictions(self, trigrams: Ints, category: str | None) -> Floats:
        """The same before the components are mixed: a column for each."""
        return _predict(self.mixture(category), np.ascontiguousarray(trigrams, np.int32))

    def of_sets(self, trigrams: Ints, sets: Ints, category: str | None) -> Floats:
        """The same for any word in the last one's set. `sets` has a small number for each id."""
        rows = np.column_stack([trigrams[:, :2], sets[trigrams[:, 2]]]).astype(np.int32)
        rows, places = np.unique(rows, axis=0, return_inverse=True)  # the costliest recur most
        mixture, columns = self.mixture(category), []
        for k, c in enumerate(self.components_of(category)):
            with self._lock:
                parts = self._once(_parts, c.tokens, c.emission, sets)
            columns.append(_predict_sets(mixture, k, rows, parts, parts @ c.ngram.unigram))
        return np.column_stack(columns)[places.ravel()]


def _scaled(*pairs: Any) -> Floats:
    """From each component's weight and trust in turn, words × components in rows that sum to 1."""
    weights = _side_by_side(*pairs[::2])
    at_start, later = np.transpose([(1.0, 1.0) if t is None else t for t in pairs[1::2]])
    opening = weights[START] * at_start
    weights *= later
    weights[START] = opening
    total = sum(weights.T[1:], weights.T[0])
    if total.min() <= 0:
        raise InputError("a word has no component to predict what follows it")
    if max(1 - total.min(), total.max() - 1) > 1e-12:  # or scaling would only shift the last bits
        weights /= total[:, None]
    return weights


def _columns(matrix: Floats) -> list[Floats]:
    return list(matrix.T)


def _view(weights: Floats, *_: object) -> Floats:
    """Another object for the same matrix, so that it stands for the tokens and emission too."""
    return weights.view()


def _leaning(tokens: Ints, emission: Floats, lean: Floats) -> tuple[Floats, Floats]:
    """From a lean by word, the new emission and the lean by token."""
    leaning = emission * lean
    by_token = np.bincount(tokens, leaning).astype(np.float64)
    return leaning / np.maximum(by_token[tokens], 1e-300), by_token


def _tilted(forest: Forest, ngram: NGram, lean: Floats) -> NGram:
    return forest.plant(tilt(ngram, lean))


def _side_by_side(*columns: Any) -> NDArray[Any]:
    return np.stack(columns, axis=1)


def _parts(tokens: Ints, emission: Floats, sets: Ints) -> Floats:
    """Sets × tokens: how much of each token is words of each set."""
    parts = np.zeros((sets.max() + 1, tokens.max() + 1))
    np.add.at(parts, (sets, tokens), emission)
    return parts


def _context(history: History) -> tuple[int, int]:
    """All of a history that matters. Before a phrase's START comes the END of another."""
    older, last = [END, START, *history[-2:]][-2:]
    return older, last


def trigrams_of(ids: Ints, lengths: Ints) -> Ints:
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
def _predict_sets(mixture: Mixture, k: int, rows: Ints, parts: Floats, alone: Floats) -> Floats:
    """By component k, for rows of two word ids and a set. `alone` has its unigram of the sets."""
    first, symbol, share, rest, roots, _, tokens, _, _ = mixture
    predictions = np.zeros(len(rows))
    for row in range(len(rows)):
        older, last = tokens[rows[row, 0], k], tokens[rows[row, 1], k]
        part, p = parts[rows[row, 2]], alone[rows[row, 2]]
        for context in (roots[k] + 1 + last, _child(first, symbol, roots[k] + 1 + older, last)):
            if context >= 0:
                p *= rest[context]
                for child in range(first[context], first[context + 1]):
                    p += share[child] * part[symbol[child]]
        predictions[row] = max(p, 0.0)
    return predictions


@kernel
def _emit(rows: Floats, starts: Ints, tokens: Ints, emission: Floats) -> Floats:
    """From each component's row of tokens, which begins at its start, to one row of words."""
    words = np.zeros(len(tokens))
    for word in range(len(words)):
        for k, start in enumerate(starts):
            words[word] += rows[start + tokens[word, k]] * emission[word, k]
    return words
