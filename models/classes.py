"""Word classes: a bigram over them knows that an adjective leads to a noun, whatever the two."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from lmsolve.lm.ngram import NGram
from lmsolve.lm.symbols import END, FIRST, START, UNKNOWN, Floats, Ints, padded
from lmsolve.lm.words import Component
from lmsolve.training.fitting import Phrases

from .lexicon import Lexicon
from .traits import ENDINGS

# These were chosen on the puzzles of 2019 and before.
CLASSES = 250
ROUNDS = 12  # of moving words between classes
FIELD_WEIGHT = 3  # a word's meaning counts as this many neighbours, as a rare word has few
EVERYDAY_WEIGHT = 3  # and a neighbour or a category in an everyday phrase as this many
PROFILE_PRIOR = 100  # neighbours of the average word in each class, so a small one fits loosely
# What one pair of words counts for, beside one of an everyday phrase. Speech is plentiful.
COMPOUND_WEIGHT, EXAMPLE_WEIGHT, SPEECH_WEIGHT = 0.2, 0.1, 0.01
END_SHARE = 0.2  # of the unigram
ROW_PRIOR = 20  # pairs of the average class in each row, so a rare class predicts little
CATEGORY_PRIOR = 100  # pairs of the whole model's row in each of a category's rows
UNIGRAM_PRIOR = 300  # words of the whole model in a category's unigram
LEAN = 0.7  # from the sources' classes to the target's: 0 not at all, 1 fully
BACK_OFF = 0.05, 0.3  # the least and the most of the unigram that a row is taken to hold already
LEAST_EXCESS = 0.5  # times the unigram: an entry that adds less is not worth storing
LEAST_PAIR = 3e-5  # nor is one that comes less often than this
MOST_STORED = 0.95  # of a row, so that no class is ever ruled out

Matrix = sparse.csr_array


@dataclass(frozen=True)
class Classes:
    tokens: Ints  # each word's class
    pairs: Floats  # classes × classes: how often one follows another in the sources

    @classmethod
    def of(cls, lexicon: Lexicon) -> Self:
        size = lexicon.vocabulary.size
        written = {name: _bigrams(phrases, size) for name, phrases in lexicon.phrases.items()}
        spoken, everyday = _stored_bigrams(lexicon.trigrams["speech"]), written.pop("everyday")
        shapes = [lexicon.traits[name] for name in ("lower_case", *(f"-{e}" for e in ENDINGS))]
        topics = [np.bincount(p.ids, minlength=size) for p in lexicon.categories.values()]
        tags = [FIELD_WEIGHT * lexicon.fields, *shapes, 1 - shapes[0]]
        tags += [EVERYDAY_WEIGHT * np.sqrt(counts) for counts in topics]
        neighbours = sum((m.sign() for m in written.values()), spoken)
        neighbours = neighbours + EVERYDAY_WEIGHT * everyday.sqrt()
        tokens = _cluster(neighbours, Matrix(np.column_stack(tags)))
        pairs = everyday + COMPOUND_WEIGHT * written["compounds"]
        pairs = pairs + EXAMPLE_WEIGHT * written["examples"] + SPEECH_WEIGHT * spoken
        members = _one_hot(tokens)
        return cls(tokens, (members.T @ pairs @ members).toarray())

    def component(self, target: Floats) -> Component:
        """A bigram of classes, each of which emits its words in proportion to `target`."""
        totals = np.bincount(self.tokens, target).astype(np.float64)
        emission = target / np.maximum(totals[self.tokens], 1e-300)
        emission[[END, START]] = 1
        ngram = _sparse(totals, self._rows(totals))
        return Component("classes", ngram, self.tokens, emission, np.ones(len(target)))

    def ngram_for(self, phrases: Phrases, target: Floats) -> NGram:
        """The bigram of one category: its own counts, drawn towards the whole model's."""
        members = _one_hot(self.tokens)
        counts = (members.T @ _bigrams(phrases, len(target)) @ members).toarray()
        totals = counts.sum(axis=0) + UNIGRAM_PRIOR * np.bincount(self.tokens, target)
        totals[END] = 0
        totals /= totals.sum()
        return _sparse(totals, _normalised(counts + CATEGORY_PRIOR * self._rows(totals)))

    def _rows(self, totals: Floats) -> Floats:
        """What follows each class in the sources, leaning towards some totals of the classes."""
        seen = self.pairs.sum(axis=0) / self.pairs.sum()
        lean = (totals * (1 - seen[END]) / np.maximum(seen, 1e-12)) ** LEAN
        lean[END] = 1
        return _normalised((self.pairs + ROW_PRIOR * seen) * lean)


def _normalised(rows: Floats) -> Floats:
    return np.asarray(rows / rows.sum(axis=1, keepdims=True))


def _sparse(totals: Floats, rows: Floats) -> NGram:
    """A bigram that stores only what each row has over a part of the unigram."""
    unigram = (1 - END_SHARE) * totals
    unigram[END] = END_SHARE
    # A row in which phrases seldom end must back off less, or the unigram would end them.
    back_off = (rows[:, [END]] / END_SHARE).clip(*BACK_OFF)
    excess = rows - back_off * unigram
    often = np.where(np.arange(len(rows)) == START, END_SHARE, unigram)[:, None]
    slight = (excess < LEAST_EXCESS * unigram) | (often * excess < LEAST_PAIR)
    slight[:, END] = excess[:, END] < 0  # however rare a class is, its ends are worth storing
    excess[slight] = 0
    excess[[END, UNKNOWN]] = 0
    excess *= MOST_STORED / np.maximum(excess.sum(axis=1, keepdims=True), MOST_STORED)
    before, after = (index.astype(np.int32) for index in np.nonzero(excess))
    return NGram.of(unigram, (before, after, excess[before, after]))


def _cluster(bigrams: Matrix, tags: Matrix) -> Ints:
    """Move each word to the class that best predicts its tags and its neighbours' classes."""
    met = bigrams.sum(axis=0) + bigrams.sum(axis=1)
    tokens = (FIRST + np.argsort(np.argsort(-met, kind="stable")) % CLASSES).astype(np.int32)
    # Words that have no neighbours shape no class, so they are placed once, at the end.
    shaping = np.flatnonzero(met > 0)
    for moved in [shaping] * ROUNDS + [np.arange(len(met))]:
        tokens[:FIRST] = range(FIRST)
        members = _one_hot(tokens)
        profiles = Matrix(sparse.hstack([bigrams @ members, bigrams.T @ members, tags]))
        counts = (members[shaping].T @ profiles[shaping]).toarray()
        counts += PROFILE_PRIOR * counts.sum(axis=0) / counts.sum() + 1e-9
        fit = np.log(_normalised(counts))
        tokens[moved] = FIRST + (profiles[moved] @ fit[FIRST:].T).argmax(axis=1)
    tokens[:FIRST] = range(FIRST)
    return np.unique(tokens, return_inverse=True)[1].astype(np.int32)


def _one_hot(tokens: Ints) -> Matrix:
    return Matrix((np.ones(len(tokens)), (np.arange(len(tokens)), tokens)))


def _bigrams(phrases: Phrases, size: int) -> Matrix:
    stream = padded(phrases.ids, phrases.lengths)
    kept = (stream[1:] != START) & (stream[1:] != UNKNOWN) & (stream[:-1] != UNKNOWN)
    return Matrix((np.ones(kept.sum()), (stream[:-1][kept], stream[1:][kept])), (size, size))


def _stored_bigrams(words: Component) -> Matrix:
    ngram, size = words.ngram, len(words.tokens)
    ids = np.zeros(ngram.size, np.int32)
    ids[words.tokens] = np.arange(size)
    nodes = np.array(ngram.levels[2])
    pairs = ids[ngram.parents()[nodes] - 1], ids[ngram.symbol[nodes]]
    return Matrix((np.ones(len(nodes)), pairs), (size, size))
