"""Mixing a small corpus into a large model.

The base model's components lean towards the corpus's words. Beside them go an n-gram of the
corpus and, for each category, an n-gram of its words and a bigram of the base's word classes.
"""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import softmax

from lmsolve.corpus import Corpus
from lmsolve.errors import InputError
from lmsolve.lm.model import Model
from lmsolve.lm.ngram import NGram
from lmsolve.lm.smoothing import Smoother
from lmsolve.lm.symbols import END, FIRST, START, UNKNOWN, Floats, Ints, padded
from lmsolve.lm.vocabulary import Vocabulary
from lmsolve.lm.words import Component, WordModel, trigrams_of
from lmsolve.text import fold
from lmsolve.training import fitting
from lmsolve.training.fitting import Phrases
from lmsolve.training.mixing import fit_gates
from lmsolve.training.tilting import tilt

DEFAULT_WEIGHT = 0.3  # where nothing can be held out: a list of words, or very few phrases
FEWEST_RECORDS = 20
FOLDS = 5
HELD_OUT = 50_000  # words, after which no more folds are needed
MAX_CATEGORY_WORDS = 20_000_000  # categories times distinct words
LEAN = 0.75  # the power of a word's surplus in the corpus by which the base leans to it
PRIOR = 0.02  # words for each token, by which a category's unigram is drawn to the corpus's


@dataclass(frozen=True)
class _Recipe:
    """How components are made from phrases, for each fold and then for the whole corpus."""

    base: Sequence[Component]
    categories: Sequence[str]
    order: int
    smoother: Smoother
    lean: bool

    def components(self, phrases: Phrases, category: Ints) -> list[Component]:
        size = len(self.base[0].tokens)
        own = fitting.component("adaptation", phrases, size, self.order, self.smoother)
        base = self._leaning(phrases) if self.lean else list(self.base)
        added = [own]
        if self.categories:
            added.append(self._by_category("category", own, phrases, category, self.order))
        for classes in [c for c in base if c.name == "classes" and self.lean][:1]:
            added.append(self._by_category("category classes", classes, phrases, category, 2))
        return base + added

    def _leaning(self, phrases: Phrases) -> list[Component]:
        """Each word's probability is multiplied by how much oftener than expected it came."""
        expected = np.sum(
            [c.weight[UNKNOWN] * c.ngram.unigram[c.tokens] * c.emission for c in self.base], axis=0
        )
        seen = np.bincount(phrases.ids, np.repeat(phrases.weights, phrases.lengths), len(expected))
        expected *= seen[FIRST:].sum() / expected[FIRST:].sum()
        lean = ((seen + 0.5) / (expected + 0.5)) ** LEAN
        lean[:FIRST] = 1
        return [tilt(component, lean) for component in self.base]

    def _by_category(
        self, name: str, like: Component, phrases: Phrases, category: Ints, order: int
    ) -> Component:
        """N-grams over the tokens of `like`: one for all the phrases, and one for each category."""

        def ngram(part: Phrases, wider: Floats) -> NGram:
            fitted = part.ngram(
                like.tokens, min(order, self.order), Smoother(self.smoother.method, self.smoother.k)
            )
            # The fewer the phrases, the more of the unigram is that of the wider set.
            trust = part.lengths.sum() / (part.lengths.sum() + PRIOR * len(wider))
            fitted.unigram[:] = trust * fitted.unigram + (1 - trust) * wider
            return fitted

        whole = ngram(phrases, like.ngram.unigram)
        each = {
            label: ngram(phrases.where(category == i), whole.unigram)
            for i, label in enumerate(self.categories)
            if (category == i).any()
        }
        return replace(like, name=name, ngram=whole, by_category=each)


def adapt(
    base: Model, corpus: Corpus, order: int, smoother: Smoother, weight: float | None
) -> tuple[Vocabulary, WordModel, float]:
    """The vocabulary, word model and novelty of the mixture. The letter model stays the base's."""
    if len(corpus.categories) * len(corpus.words) > MAX_CATEGORY_WORDS:
        raise InputError(f"categories times distinct words is over {MAX_CATEGORY_WORDS:,}")
    spellings = [fold(word, keep=base.alphabet) for word in corpus.words]
    listed = list(base.vocabulary)
    vocabulary = Vocabulary.of(base.codec, listed + spellings)
    ids = vocabulary.find(spellings)
    if np.mean(ids == UNKNOWN) > 0.5:
        raise InputError("most of the corpus's words have letters that the base model lacks")
    if foreign := np.count_nonzero(ids == UNKNOWN):
        notice = "words with letters that the base model lacks are left unlisted: %d"
        logging.getLogger("lmsolve").warning(notice, foreign)
    phrases = Phrases.of(corpus, ids)
    old = np.full(vocabulary.size, UNKNOWN)
    old[[END, START, *vocabulary.find(listed)]] = [END, START, *range(FIRST, base.vocabulary.size)]
    widened = [
        replace(c, tokens=c.tokens[old], emission=c.emission[old], weight=c.weight[old])
        for c in base.words.components
    ]
    fitted = (
        weight is None
        and corpus.kind in ("phrases", "text")
        and len(phrases.lengths) >= FEWEST_RECORDS
    )
    recipe = _Recipe(widened, corpus.categories, order, smoother, lean=fitted)
    components = recipe.components(phrases, corpus.category)
    added = len(components) - len(widened)
    weight = weight or DEFAULT_WEIGHT
    parts = [(1 - weight) * c.weight for c in widened] + [np.full(len(old), weight / added)] * added
    weights, novelty = np.column_stack(parts), base.novelty
    if fitted:
        weights, novelty = _fit(recipe, phrases, corpus.category, weights, base.novelty)
    weighted = [replace(c, weight=w) for c, w in zip(components, weights.T, strict=True)]
    return vocabulary, WordModel(weighted), novelty


def _fit(
    recipe: _Recipe, phrases: Phrases, category: Ints, weights: Floats, novelty: float
) -> tuple[Floats, float]:
    """Weights and novelty under which each fold is best predicted from the others."""
    offsets = np.log(np.maximum(weights, 1e-9))
    folds = np.random.default_rng(0).permutation(len(category)) % FOLDS
    rows = []
    for fold_ in range(min(FOLDS, 1 + HELD_OUT * FOLDS // len(phrases.ids))):
        rest = phrases.where(folds != fold_)
        if rest.ids.max() < FIRST:
            continue
        words = WordModel(recipe.components(rest, category[folds != fold_]))
        traits = _traits(rest, offsets)
        for i, name in enumerate(("", *recipe.categories), -1):
            held = phrases.where((folds == fold_) & (category == i))
            if len(held.lengths):
                trigrams = trigrams_of(padded(held.ids, held.lengths))
                spelled, before = trigrams[:, 2] != UNKNOWN, trigrams[:, 1]
                weight = np.repeat(held.weights, held.lengths + 1)
                row = words.predictions(trigrams, name), traits[before], weight, offsets[before]
                rows.append([part[spelled] for part in row])
    predictions, traits, weight, offset = map(np.concatenate, zip(*rows, strict=True))
    known = predictions.any(axis=1)
    chosen = np.flatnonzero(known)[:: 1 + known.sum() // (2 * HELD_OUT)]
    gates = fit_gates(predictions[chosen], traits[chosen], weight[chosen], offset[chosen])
    # The base's novelty counts for as much as a thousand words.
    unknown = np.average(~known, weights=weight) * len(known)
    novelty = float((unknown + 1000 * novelty) / (len(known) + 1000)) if novelty else 0.0
    return softmax(offsets + _traits(phrases, offsets) @ gates, axis=1), novelty


def _traits(phrases: Phrases, offsets: Floats) -> Floats:
    """What the weights after a word depend on: the base's weights, and how the corpus used it."""
    size = len(offsets)
    seen = np.bincount(phrases.ids, minlength=size)
    last = np.bincount(phrases.ids[np.cumsum(phrases.lengths) - 1], minlength=size)
    seen[UNKNOWN] = last[UNKNOWN] = 0
    start = np.arange(size) == START
    return np.column_stack(
        [
            np.ones(size),
            start,
            np.log1p(seen - last),
            np.log1p(last),
            offsets - offsets.mean(axis=0),
        ]
    )
