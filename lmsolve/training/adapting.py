"""Word models of several components: a corpus mixed into a base model, and its categories.

The base's components lean towards the corpus's words. Beside them go an n-gram of the corpus
and, for each category, an n-gram of its words and a bigram of the base's word classes.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import logsumexp, softmax

from lmsolve.corpus import Corpus
from lmsolve.errors import InputError
from lmsolve.lm.categories import nearest
from lmsolve.lm.components import LEANS, WHOLE, Catalogue, Component, Once
from lmsolve.lm.model import Model
from lmsolve.lm.ngram import NGram
from lmsolve.lm.smoothing import Smoother
from lmsolve.lm.symbols import END, FIRST, START, UNKNOWN, Codec, Floats, Ints
from lmsolve.lm.vocabulary import Vocabulary
from lmsolve.lm.words import WordModel, trigrams_of
from lmsolve.training import fitting
from lmsolve.training.fitting import Phrases
from lmsolve.training.mixing import HeldOut, fit_weights

DEFAULT_WEIGHT = 0.3  # where nothing can be held out: a list of words, or very few phrases
FEWEST_RECORDS = 20
FOLDS = 5
HELD_OUT = 50_000  # words, after which no more folds are needed
LEAN = 0.6  # the power of a word's surplus in the corpus by which the base leans to it
LEAN_PRIOR = 1  # added to both counts, so that a word that never came is not ruled out
CLASS_PRIOR = 20  # the same for a class of words
LONGEST = 12  # letters: in fitting the weights, longer words count as this long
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


class _Group(NamedTuple):
    """Categories that share a lean and weights. They differ only in their n-grams and trust."""

    names: list[str]
    asked: Ints  # for each record, the place among those names that it is predicted under, or -1


@dataclass(frozen=True)
class Mixer:
    """Mixes a corpus with `base`, which may be None, over a vocabulary of both."""

    base: Catalogue | None
    corpus: Corpus
    vocabulary: Vocabulary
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
            if can_fit and np.count_nonzero(group.asked >= 0) >= FEWEST_RECORDS:
                fit = _Fit(self, group, phrases)
                components, new = fit.weighed(learner.components(group.names, fit.lean()))
                unlisted = new if WHOLE in group.names else unlisted
            else:
                components = self.constant(learner.components(group.names, None), weight)
            mixed |= components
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

    def constant(self, components: ByCategory, weight: float | None = None) -> ByCategory:
        """With weights that give the corpus's components `weight` together, after every word."""
        name, weight = next(iter(components)), weight or DEFAULT_WEIGHT
        base = self.of_base[name]
        added, total = len(components[name]) - len(base), sum(c.weight for c in base)
        weights = [(1 - weight) * c.weight / total for c in base]
        weights += [np.full(self.vocabulary.size, weight / added)] * added
        return {
            name: [replace(c, weight=w) for c, w in zip(each, weights, strict=True)]
            for name, each in components.items()
        }


class _Fit:
    """The lean, weights and trust of one group, from the records that it is asked about."""

    def __init__(self, mixer: Mixer, group: _Group, phrases: Phrases) -> None:
        self.mixer, self.group, self.phrases = mixer, group, phrases
        self.base = mixer.of_base[group.names[0]]

    @cached_property
    def expected(self) -> Floats:
        """In proportion, how often the base expects each word in the group's records."""
        names, asked = self.group
        base = _model_of({name: list(self.mixer.of_base[name]) for name in names})
        words = np.bincount(asked + 1, self.phrases.weights * self.phrases.lengths)[1:]
        priors = (n * base.prior(category=c) for c, n in zip(names, words, strict=False) if n)
        return np.asarray(sum(priors))

    def lean(self, records: NDArray[np.bool_] | bool = True) -> Floats | None:
        """For each word, by how much oftener it came in some records than the base expected."""
        if not self.base:
            return None
        phrases, size = self.phrases.where(records & (self.group.asked >= 0)), len(self.expected)
        seen = np.bincount(phrases.ids, np.repeat(phrases.weights, phrases.lengths), size)
        expected = self.expected * seen[FIRST:].sum() / self.expected[FIRST:].sum()
        by_class = np.ones(size)
        for c in _classes(self.base):  # most words are too rare to tell for themselves
            came, due = (np.bincount(c.tokens, each) + CLASS_PRIOR for each in (seen, expected))
            by_class = (came / due)[c.tokens]
        surplus = (seen + LEAN_PRIOR) / (expected * by_class + LEAN_PRIOR)
        lean = _rounded(np.log(by_class) + LEAN * np.log(surplus))
        lean[:FIRST] = 1
        return lean

    def weighed(self, components: ByCategory) -> tuple[ByCategory, Floats]:
        """With the weights and trust that predict each fold best; and which words were unlisted."""
        constant = self.mixer.constant(components)[self.group.names[0]]
        offsets = np.log(np.maximum(np.column_stack([c.weight for c in constant]), 1e-9))
        held = HeldOut(*map(np.concatenate, zip(*self._held_out(offsets), strict=True)))
        known = held.predictions.sum(axis=1) > 0
        gates, trust, clusters = fit_weights(HeldOut._make(c[known] for c in held), len(components))
        unlisted = ~known * held.weights / np.average(held.weights, weights=held.is_word)

        # Trust is kept to what differs among categories, and leaves the weights' sum about as it
        # was. So a later corpus that is given a constant share gets about that share.
        shared = trust.mean(axis=0)
        scores = offsets + self._traits(self.phrases, offsets) @ gates
        scores += shared[1 * (np.arange(len(scores)) != START)]
        mix = softmax(scores[START]), softmax(scores[np.unique(self.phrases.ids)], axis=1).mean(0)
        trust -= shared + logsumexp(trust - shared, axis=2, b=mix, keepdims=True)
        scores = np.maximum(scores - scores.max(axis=1, keepdims=True), -30)
        weights = [_rounded(column) for column in scores.T]
        trusts = [[_rounded(pair) for pair in each.T] for each in trust]
        weighed = {
            name: [replace(c, weight=weights[k], trust=trusts[i][k]) for k, c in enumerate(each)]
            for (name, each), i in zip(components.items(), clusters, strict=True)
        }
        return weighed, unlisted[held.is_word > 0]

    def _held_out(self, offsets: Floats) -> Iterator[HeldOut]:
        """Each category's part of each fold, as the other folds predict it."""
        mixer, phrases, (names, asked) = self.mixer, self.phrases, self.group
        rng, rows = np.random.default_rng(0), 0
        folds = rng.permutation(len(asked)) % FOLDS
        sampled = 2 * FOLDS * HELD_OUT / phrases.lengths[asked >= 0].sum()  # twice that in a fold
        lengths = np.pad(mixer.vocabulary.lengths().clip(max=LONGEST), (FIRST, 0))
        for out in range(FOLDS):
            rest, kept_in = phrases.where(folds != out), folds != out
            if rest.ids.max() < FIRST or rows > HELD_OUT:
                continue
            learner = _Learner(mixer, rest, mixer.corpus.category[kept_in])
            model = _model_of(learner.components(names, self.lean(kept_in)))
            traits = self._traits(rest, offsets)
            for i in np.unique(asked[~kept_in & (asked >= 0)]):
                held = phrases.where(~kept_in & (asked == i))
                trigrams = trigrams_of(held.ids, held.lengths)
                kept = np.flatnonzero(trigrams[:, 2] != UNKNOWN)
                kept = kept[rng.random(len(kept)) < sampled]
                trigrams, rows = trigrams[kept], rows + len(kept)
                before, is_word = trigrams[:, 1], trigrams[:, 2:] != END
                ends = model.predictions(np.where([True, True, False], trigrams, END), names[i])
                yield HeldOut(
                    predictions=model.predictions(trigrams, names[i]),
                    of_length=np.where(is_word, model.of_sets(trigrams, lengths, names[i]), 1),
                    of_any=np.where(is_word, np.maximum(1 - ends, 0), 1),
                    offsets=offsets[before],
                    traits=traits[before],
                    weights=np.repeat(held.weights, held.lengths + 1)[kept],
                    category=np.full(len(kept), i),
                    later=1 * (before != START),
                    is_word=1.0 * is_word[:, 0],
                )

    def _traits(self, phrases: Phrases, offsets: Floats) -> Floats:
        """What the weights after a word depend on: how the corpus used it, and how the base did."""
        size = len(offsets)
        seen = np.bincount(phrases.ids, minlength=size)
        last = np.bincount(phrases.ids[np.cumsum(phrases.lengths) - 1], minlength=size)
        seen[UNKNOWN] = last[UNKNOWN] = 0
        used = np.ones(size), np.arange(size) == START, np.log1p(seen - last), np.log1p(last)
        unsure = [np.log(c.ngram.rest[1 + c.tokens].clip(min=1e-3)) for c in self.base[:1]]
        return np.column_stack([*used, *unsure, offsets - offsets.mean(axis=0)])


class _Learner:
    """The components that some of a corpus's phrases give. Their weights are set afterwards."""

    def __init__(self, mixer: Mixer, phrases: Phrases, category: Ints) -> None:
        self.mixer, self.phrases, self.category = mixer, phrases, category
        name = "adaptation" if mixer.base else "corpus"
        size = mixer.vocabulary.size
        self.own = fitting.component(name, phrases, size, mixer.order, mixer.smoother)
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
                for c in _classes(base):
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


def _classes(components: Sequence[Component]) -> list[Component]:
    """The first component that knows which class of word follows which, if any does."""
    return [c for c in components if c.ngram.order > 1 and c.has_classes][:1]


def _rounded(logs: Floats) -> Floats:
    return np.exp(np.round(logs / STEP) * STEP)


def _combined(earlier: Floats | None, lean: Floats) -> Floats:
    """To lean one way and then another is to lean by their product."""
    return np.clip(lean if earlier is None else earlier * lean, *LEANS)
