"""Word models of several components: a corpus mixed into a base model, and its categories.

The base's components lean towards the corpus's words. Beside them go an n-gram of the corpus
and, for each category, an n-gram of its words and a bigram of the base's word classes.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from lmsolve.corpus import Corpus
from lmsolve.errors import InputError
from lmsolve.lm.model import Model
from lmsolve.lm.ngram import NGram
from lmsolve.lm.smoothing import Smoother
from lmsolve.lm.symbols import END, FIRST, START, UNKNOWN, Codec, Floats, Ints
from lmsolve.lm.vocabulary import Vocabulary
from lmsolve.lm.words import Component, WordModel
from lmsolve.training import fitting
from lmsolve.training.fitting import Phrases
from lmsolve.training.mixing import fit_gates
from lmsolve.training.tilting import tilt

DEFAULT_WEIGHT = 0.3  # where nothing can be held out: a list of words, or very few phrases
FEWEST_RECORDS = 20
FOLDS = 5
HELD_OUT = 50_000  # words, after which no more folds are needed
LEAN = 0.75  # the power of a word's surplus in the corpus by which the base leans to it
LEAN_PRIOR = 0.5  # added to both counts, so that a word that never came is not ruled out
UNIGRAM_PRIOR = 0.02  # words for each token, by which a category's unigram is drawn to the corpus's
MAX_CATEGORY_WORDS = 20_000_000  # categories times distinct words


def widen(base: Model, corpus: Corpus) -> tuple[Vocabulary, Ints, list[Component]]:
    """A vocabulary of both, the ids of the corpus's words, and the base's components over it."""
    if base.language.code and corpus.language.code not in ("", base.language.code):
        raise InputError(f"the base is {base.language.name}, and the corpus {corpus.language.name}")
    language = corpus.language if corpus.language.letters else base.language
    spellings = [language.fold(word, keep=base.alphabet) for word in corpus.words]
    listed = list(base.vocabulary)
    vocabulary = Vocabulary.of(
        Codec.of(spellings, base.codec.symbols, language), listed + spellings
    )
    old = np.full(vocabulary.size, UNKNOWN)
    old[[END, START, *vocabulary.find(listed)]] = [END, START, *range(FIRST, base.vocabulary.size)]
    components = [
        replace(c, tokens=c.tokens[old], emission=c.emission[old], weight=c.weight[old])
        for c in base.words.components
    ]
    return vocabulary, vocabulary.find(spellings), components


class _HeldOut(NamedTuple):
    """A row for each word or end that was held out. `fit_gates` takes the first four."""

    predictions: Floats
    traits: Floats
    weights: Floats
    offsets: Floats
    is_word: Floats  # 1, or 0 for an end


@dataclass(frozen=True)
class Mixer:
    """Mixes a corpus with `base`, which may be empty, over a vocabulary of `size` ids."""

    base: Sequence[Component]
    corpus: Corpus
    size: int
    order: int
    smoother: Smoother

    def mix(self, phrases: Phrases, weight: float | None) -> tuple[WordModel, Floats]:
        """The word model, and for each held-out word whether it was unlisted, weighted."""
        if len(self.corpus.categories) * len(self.corpus.words) > MAX_CATEGORY_WORDS:
            raise InputError(f"categories times distinct words is over {MAX_CATEGORY_WORDS:,}")
        can_hold_out = self.corpus.kind in ("phrases", "text")
        fitted = weight is None and can_hold_out and len(phrases.lengths) >= FEWEST_RECORDS
        components = self._components(phrases, self.corpus.category, fitted)
        added, weight = len(components) - len(self.base), weight or DEFAULT_WEIGHT
        parts = [(1 - weight) * c.weight for c in self.base]
        weights = np.column_stack(parts + [np.full(self.size, weight / added)] * added)
        weights, unlisted = self._fit(phrases, weights) if fitted else (weights, np.empty(0))
        weighted = [replace(c, weight=w) for c, w in zip(components, weights.T, strict=True)]
        return WordModel(weighted), unlisted

    def _components(self, phrases: Phrases, category: Ints, lean: bool) -> list[Component]:
        """The base's components, then the corpus's. Their weights are set afterwards."""
        name = "adaptation" if self.base else "corpus"
        own = fitting.component(name, phrases, self.size, self.order, self.smoother)
        base = self._leaning(phrases) if lean and self.base else list(self.base)
        added = [own]
        if self.corpus.categories:
            added.append(self._by_category("category", own, phrases, category, self.order))
        # The first component that knows which class of word follows which, if there is one.
        classes = next((c for c in base if c.ngram.order > 1 and c.has_classes), None)
        if classes and lean:
            added.append(
                self._by_category(f"category {classes.name}", classes, phrases, category, 2)
            )
        return base + added

    def _leaning(self, phrases: Phrases) -> list[Component]:
        """The base, with each word weighed by how much oftener than expected it came."""
        expected = np.sum([c.prior() for c in self.base], axis=0)
        seen = np.bincount(phrases.ids, np.repeat(phrases.weights, phrases.lengths), self.size)
        expected *= seen[FIRST:].sum() / expected[FIRST:].sum()
        lean = ((seen + LEAN_PRIOR) / (expected + LEAN_PRIOR)) ** LEAN
        lean[:FIRST] = 1
        return [tilt(component, lean) for component in self.base]

    def _by_category(
        self, name: str, like: Component, phrases: Phrases, category: Ints, order: int
    ) -> Component:
        """N-grams over the tokens of `like`: one for all the phrases, and one for each category."""

        def ngram(part: Phrases, wider: Floats) -> NGram:
            fitted = part.ngram(like.tokens, min(order, self.order), self.smoother)
            # The fewer the phrases, the more of the unigram is that of the wider set.
            words = np.count_nonzero(like.tokens[part.ids] != UNKNOWN)
            trust = words / (words + UNIGRAM_PRIOR * len(wider))
            fitted.unigram[:] = trust * fitted.unigram + (1 - trust) * wider
            return fitted

        whole = ngram(phrases, like.ngram.unigram)
        each = {
            label: ngram(phrases.where(category == i), whole.unigram)
            for i, label in enumerate(self.corpus.categories)
            if (category == i).any()
        }
        return replace(like, name=name, ngram=whole, by_category=each)

    def _fit(self, phrases: Phrases, weights: Floats) -> tuple[Floats, Floats]:
        """The weights under which each fold is best predicted from the others."""
        offsets = np.log(np.maximum(weights, 1e-9))
        held = self._held_out(phrases, offsets)
        known = held.predictions.sum(axis=1) > 0
        gates = fit_gates(*(column[known] for column in held[:4]))
        weights = softmax(offsets + _traits(phrases, offsets) @ gates, axis=1)
        unlisted = ~known * held.weights / np.average(held.weights, weights=held.is_word)
        return weights, unlisted[held.is_word > 0]

    def _held_out(self, phrases: Phrases, offsets: Floats) -> _HeldOut:
        """Each fold as the other folds predict it."""
        category = self.corpus.category
        rng = np.random.default_rng(0)
        folds = rng.permutation(len(category)) % FOLDS
        sampled = 2 * FOLDS * HELD_OUT / len(phrases.ids)  # a fold gives twice HELD_OUT at most
        rows: list[tuple[Floats, ...]] = []
        for out in range(FOLDS):
            rest = phrases.where(folds != out)
            if rest.ids.max() < FIRST or sum(len(row[0]) for row in rows) > HELD_OUT:
                continue
            parts = self._components(rest, category[folds != out], lean=True)
            words, traits = WordModel(parts), _traits(rest, offsets)
            for i, name in enumerate(("", *self.corpus.categories), -1):
                held = phrases.where((folds == out) & (category == i))
                if len(held.lengths):
                    before, word, predictions = words.step_predictions(held.ids, held.lengths, name)
                    weight = np.repeat(held.weights, held.lengths + 1)
                    kept = np.flatnonzero(word != UNKNOWN)
                    kept = kept[rng.random(len(kept)) < sampled]
                    before, is_word = before[kept], 1.0 * (word[kept] != END)
                    rows.append(
                        (predictions[kept], traits[before], weight[kept], offsets[before], is_word)
                    )
        return _HeldOut(*map(np.concatenate, zip(*rows, strict=True)))


def _traits(phrases: Phrases, offsets: Floats) -> Floats:
    """What the weights after a word depend on: how the corpus used it, and the base's weights."""
    size = len(offsets)
    seen = np.bincount(phrases.ids, minlength=size)
    last = np.bincount(phrases.ids[np.cumsum(phrases.lengths) - 1], minlength=size)
    seen[UNKNOWN] = last[UNKNOWN] = 0
    used = np.ones(size), np.arange(size) == START, np.log1p(seen - last), np.log1p(last)
    return np.column_stack([*used, offsets - offsets.mean(axis=0)])
