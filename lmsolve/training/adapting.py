"""Word models of several components: a corpus mixed into a base model, and its categories.

The base's components lean towards the corpus's words. Beside them go an n-gram of the corpus
and, for each category, an n-gram of its words and a bigram of the base's word classes.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lmsolve.corpus import Corpus
from lmsolve.errors import InputError
from lmsolve.lm.categories import nearest
from lmsolve.lm.components import LEANS, WHOLE, Catalogue, Component, Once
from lmsolve.lm.model import Model
from lmsolve.lm.ngram import NGram
from lmsolve.lm.smoothing import Smoother
from lmsolve.lm.symbols import END, FIRST, START, UNKNOWN, Codec, Floats, Ints
from lmsolve.lm.vocabulary import Vocabulary
from lmsolve.lm.words import WordModel
from lmsolve.training import fitting
from lmsolve.training.fitting import Phrases
from lmsolve.training.mixing import fit_gates

DEFAULT_WEIGHT = 0.3  # where nothing can be held out: a list of words, or very few phrases
FEWEST_RECORDS = 20
FOLDS = 5
HELD_OUT = 50_000  # words, after which no more folds are needed
LEAN = 0.75  # the power of a word's surplus in the corpus by which the base leans to it
LEAN_PRIOR = 0.5  # added to both counts, so that a word that never came is not ruled out
UNIGRAM_PRIOR = 0.02  # words for each token, by which a category's unigram is drawn to the corpus's
STEP = 0.125  # between the logs of leans and of fitted weights, which are rounded to store small
MAX_CATEGORY_WORDS = 20_000_000  # categories times distinct words

ByCategory = dict[str, list[Component]]


def widen(base: Model, corpus: Corpus) -> tuple[Vocabulary, Ints, Catalogue]:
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

    def widened(array: Floats | None) -> Floats | None:
        return None if array is None else array[old]

    fields = dict.fromkeys(("tokens", "emission", "weight", "lean"), widened)
    return vocabulary, vocabulary.find(spellings), base.words.catalogue.changed(**fields)


class _HeldOut(NamedTuple):
    """A row for each word or end that was held out. `fit_gates` takes the first four."""

    predictions: Floats
    traits: Floats
    weights: Floats
    offsets: Floats
    is_word: Floats  # 1, or 0 for an end


class _Group(NamedTuple):
    """Categories whose components differ only in their n-grams. They share a lean and weights."""

    names: list[str]
    asked: Ints  # for each record, the place among those names that it is predicted under, or -1


@dataclass(frozen=True)
class Mixer:
    """Mixes a corpus with `base`, which may be None, over a vocabulary of `size` ids."""

    base: Catalogue | None
    corpus: Corpus
    size: int
    order: int
    smoother: Smoother

    def mix(self, phrases: Phrases, weight: float | None) -> tuple[WordModel, Floats]:
        """The word model, and for each held-out word whether it was unlisted, weighted."""
        if len(self.corpus.categories) * len(self.corpus.words) > MAX_CATEGORY_WORDS:
            raise InputError(f"categories times distinct words is over {MAX_CATEGORY_WORDS:,}")
        can_fit = weight is None and self.corpus.kind in ("phrases", "text")
        learner = _Learner(self, phrases, self.corpus.category)
        mixed: ByCategory = {}
        unlisted = np.empty(0)
        for group in self._groups():
            fitted = can_fit and np.count_nonzero(group.asked >= 0) >= FEWEST_RECORDS
            expected = self._expected(group, phrases) if fitted and self.base else None
            lean = _lean(phrases.where(group.asked >= 0), expected)
            components = learner.components(group.names, lean)
            weights = self._constant(group, components, weight or DEFAULT_WEIGHT)
            if fitted:
                weights, new = self._fit(group, phrases, expected, weights)
                unlisted = new if WHOLE in group.names else unlisted
            for name, each in components.items():
                mixed[name] = [replace(c, weight=w) for c, w in zip(each, weights, strict=True)]
        return WordModel(mixed), unlisted

    @cached_property
    def of_base(self) -> dict[str, Sequence[Component]]:
        """For the whole model and each category of either, the base's nearest components."""
        base = self.base or {WHOLE: ()}
        return {name: base[nearest(name, base)] for name in (*base, *self.corpus.categories)}

    @cached_property
    def of_corpus(self) -> dict[str, int]:
        """For the same, the place of the corpus's category that adds to it, or -1."""
        own = {name: i for i, name in enumerate(self.corpus.categories)}
        # A corpus's `events` adds to the base's `event` too, unless it has one of that name.
        places = {nearest(name, self.base or ()): i for name, i in own.items()} | own | {WHOLE: -1}
        return {name: places.get(name, -1) for name in self.of_base}

    def _groups(self) -> list[_Group]:
        """A category of the base that the corpus lacks is kept apart, as nothing can fit it."""
        groups = defaultdict(list)
        for name, base in self.of_base.items():
            spoken_of = name == WHOLE or self.of_corpus[name] >= 0
            groups[spoken_of, *(id(c.weight) for c in base)].append(name)
        found = []
        for names in groups.values():
            # The whole model answers boards of no category, so it may be asked about any record.
            asked = np.full(len(self.corpus.categories) + 1, 0 if WHOLE in names else -1, np.int32)
            for i, name in enumerate(names):
                if name in self.corpus.categories:
                    asked[self.of_corpus[name]] = i
            found.append(_Group(names, asked[self.corpus.category]))
        return found

    def _expected(self, group: _Group, phrases: Phrases) -> Floats:
        """In proportion, how often the base expects each word in the group's records."""
        base = _model_of({name: list(self.of_base[name]) for name in group.names})
        words = np.bincount(group.asked + 1, phrases.weights * phrases.lengths)[1:]
        priors = (n * base.prior(category=c) for c, n in zip(group.names, words, strict=False) if n)
        return np.asarray(sum(priors))

    def _constant(self, group: _Group, components: ByCategory, weight: float) -> list[Floats]:
        """Weights that give the corpus's components `weight` together, after every word."""
        base = self.of_base[group.names[0]]
        added, total = len(components[group.names[0]]) - len(base), sum(c.weight for c in base)
        parts = [(1 - weight) * c.weight / total for c in base]
        return parts + [np.full(self.size, weight / added)] * added

    def _fit(
        self, group: _Group, phrases: Phrases, expected: Floats | None, weights: list[Floats]
    ) -> tuple[list[Floats], Floats]:
        """The weights under which each fold is best predicted from the others."""
        offsets = np.log(np.maximum(np.column_stack(weights), 1e-9))
        held = self._held_out(group, phrases, expected, offsets)
        known = held.predictions.sum(axis=1) > 0
        gates = fit_gates(*(column[known] for column in held[:4]))
        scores = offsets + _traits(phrases, offsets) @ gates
        scores = np.maximum(scores - scores.max(axis=1, keepdims=True), -30)
        unlisted = ~known * held.weights / np.average(held.weights, weights=held.is_word)
        return [_rounded(column) for column in scores.T], unlisted[held.is_word > 0]

    def _held_out(
        self, group: _Group, phrases: Phrases, expected: Floats | None, offsets: Floats
    ) -> _HeldOut:
        """Each fold as the other folds predict it."""
        rng = np.random.default_rng(0)
        folds = rng.permutation(len(group.asked)) % FOLDS
        words = phrases.lengths[group.asked >= 0].sum()
        sampled = 2 * FOLDS * HELD_OUT / words  # a fold gives twice HELD_OUT at most
        rows: list[tuple[Floats, ...]] = []
        for out in range(FOLDS):
            rest, kept_in = phrases.where(folds != out), folds != out
            if rest.ids.max() < FIRST or sum(len(row[0]) for row in rows) > HELD_OUT:
                continue
            learner = _Learner(self, rest, self.corpus.category[kept_in])
            lean = _lean(phrases.where(kept_in & (group.asked >= 0)), expected)
            model, traits = _model_of(learner.components(group.names, lean)), _traits(rest, offsets)
            for i, name in enumerate(group.names):
                held = phrases.where((folds == out) & (group.asked == i))
                if len(held.lengths):
                    before, word, predictions = model.step_predictions(held.ids, held.lengths, name)
                    weight = np.repeat(held.weights, held.lengths + 1)
                    kept = np.flatnonzero(word != UNKNOWN)
                    kept = kept[rng.random(len(kept)) < sampled]
                    before, is_word = before[kept], 1.0 * (word[kept] != END)
                    rows.append(
                        (predictions[kept], traits[before], weight[kept], offsets[before], is_word)
                    )
        return _HeldOut(*map(np.concatenate, zip(*rows, strict=True)))


class _Learner:
    """The components that some of a corpus's phrases give. Their weights are set afterwards."""

    def __init__(self, mixer: Mixer, phrases: Phrases, category: Ints) -> None:
        self.mixer, self.phrases, self.category = mixer, phrases, category
        name = "adaptation" if mixer.base else "corpus"
        self.own = fitting.component(name, phrases, mixer.size, mixer.order, mixer.smoother)
        self._ngrams: dict[tuple[int, int], NGram] = {}

    def components(self, names: list[str], lean: Floats | None) -> ByCategory:
        """For some categories, the base's components with a lean if any, then the corpus's."""
        mixer, once, found = self.mixer, Once(), {}
        by_category = any(mixer.of_corpus[name] >= 0 for name in names)
        for name in names:
            base, place = mixer.of_base[name], mixer.of_corpus[name]
            added = [self.own]
            if by_category:
                added.append(self._like(self.own, "category", place, mixer.order))
            if lean is not None:
                # The first component that knows which class of word follows which, if any does.
                for c in [c for c in base if c.ngram.order > 1 and c.has_classes][:1]:
                    added.append(self._like(c, f"category {c.name}", place, 2))
                base = [replace(c, lean=once(_combined, c.lean, lean)) for c in base]
            found[name] = [*base, *added]
        return found

    def _like(self, like: Component, name: str, place: int, order: int) -> Component:
        """Over the tokens of `like`, an n-gram of one category's phrases, or with -1 of all."""
        return replace(like, name=name, ngram=self._ngram(like, place, order), lean=None)

    def _ngram(self, like: Component, place: int, order: int) -> NGram:
        if place >= 0 and not (self.category == place).any():
            place = -1
        if (key := (id(like.tokens), place)) not in self._ngrams:
            part = self.phrases.where(self.category == place) if place >= 0 else self.phrases
            wider = (self._ngram(like, -1, order) if place >= 0 else like.ngram).unigram
            fitted = part.ngram(like.tokens, min(order, self.mixer.order), self.mixer.smoother)
            # The fewer the phrases, the more of the unigram is that of the wider set.
            words = np.count_nonzero(like.tokens[part.ids] != UNKNOWN)
            trust = words / (words + UNIGRAM_PRIOR * len(wider))
            fitted.unigram[:] = trust * fitted.unigram + (1 - trust) * wider
            self._ngrams[key] = fitted
        return self._ngrams[key]


def _model_of(group: ByCategory) -> WordModel:
    """To ask a group's categories about. Any of them will do for the whole model."""
    return WordModel({WHOLE: next(iter(group.values()))} | group)


def _lean(phrases: Phrases, expected: Floats | None) -> Floats | None:
    """For each word, by how much oftener it came than the base expected."""
    if expected is None:
        return None
    seen = np.bincount(phrases.ids, np.repeat(phrases.weights, phrases.lengths), len(expected))
    expected = expected * seen[FIRST:].sum() / expected[FIRST:].sum()
    lean = _rounded(LEAN * np.log((seen + LEAN_PRIOR) / (expected + LEAN_PRIOR)))
    lean[:FIRST] = 1
    return lean


def _rounded(logs: Floats) -> Floats:
    return np.exp(np.round(logs / STEP) * STEP)


def _combined(earlier: Floats | None, lean: Floats) -> Floats:
    """To lean one way and then another is to lean by their product."""
    return np.clip(lean if earlier is None else earlier * lean, *LEANS)


def _traits(phrases: Phrases, offsets: Floats) -> Floats:
    """What the weights after a word depend on: how the corpus used it, and the base's weights."""
    size = len(offsets)
    seen = np.bincount(phrases.ids, minlength=size)
    last = np.bincount(phrases.ids[np.cumsum(phrases.lengths) - 1], minlength=size)
    seen[UNKNOWN] = last[UNKNOWN] = 0
    used = np.ones(size), np.arange(size) == START, np.log1p(seen - last), np.log1p(last)
    return np.column_stack([*used, offsets - offsets.mean(axis=0)])
