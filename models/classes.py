"""Word classes: a bigram over them knows that an adjective leads to a noun, whatever the two."""

import numpy as np
from scipy import sparse

from lmsolve.lm.ngram import NGram
from lmsolve.lm.symbols import END, FIRST, START, UNKNOWN, Floats, Ints, padded
from lmsolve.lm.words import Component
from lmsolve.training.fitting import Phrases

from .lexicon import ENDINGS, Lexicon
from .rounding import compact

# These were chosen on the puzzles of 2019 and before.
CLASSES = 160
ROUNDS = 12  # of moving words between classes
FIELD_WEIGHT = 3  # a word's meaning counts as this many neighbours, as a rare word has few
PROFILE_PRIOR = 100  # neighbours of the average word in each class, so a small one fits loosely
# What one pair of words counts for. Compounds are the most like puzzles, and speech is plentiful.
EXAMPLE_WEIGHT, SPEECH_WEIGHT = 0.3, 0.02
END_ODDS = 0.1  # of a phrase's end against a word
ROW_PRIOR = 20  # pairs of the average class in each row, so a rare class predicts little
LEAN = 0.7  # from the sources' classes to the target's: 0 not at all, 1 fully
BACK_OFF = 0.3  # the part of the unigram that a row is taken to hold already
LEAST_EXCESS = 0.5  # times the unigram: an entry that adds less is not worth storing
MOST_STORED = 0.95  # of a row, so that no class is ever ruled out

Matrix = sparse.csr_array


def component(lexicon: Lexicon, target: Floats) -> Component:
    """A bigram of classes, each of which emits its words in proportion to `target`."""
    size = lexicon.vocabulary.size
    written = {name: _bigrams(phrases, size) for name, phrases in lexicon.phrases.items()}
    spoken = _stored_bigrams(lexicon.speech)
    shapes = [lexicon.traits[name] for name in ("lower_case", *(f"-{e}" for e in ENDINGS))]
    tags = Matrix(np.column_stack([FIELD_WEIGHT * lexicon.fields, *shapes, 1 - shapes[0]]))
    tokens = _cluster(sum((m.sign() for m in written.values()), spoken), tags)
    members = _one_hot(tokens)
    pairs = written["compounds"] + EXAMPLE_WEIGHT * written["examples"] + SPEECH_WEIGHT * spoken
    counts = (members.T @ pairs @ members).toarray()
    unigram = np.bincount(tokens, target).astype(np.float64)
    emission = target / np.maximum(unigram[tokens], 1e-300)
    emission[[END, START]] = 1
    unigram[END] = END_ODDS
    unigram /= unigram.sum()
    # Lean the rows towards the target, then keep only what each has over a part of the unigram.
    seen = counts.sum(axis=0) / counts.sum()
    rows = (counts + ROW_PRIOR * seen) * (unigram / np.maximum(seen, 1e-12)) ** LEAN
    excess = rows / rows.sum(axis=1, keepdims=True) - BACK_OFF * unigram
    excess[excess < LEAST_EXCESS * unigram] = excess[[END, UNKNOWN]] = 0
    excess *= MOST_STORED / np.maximum(excess.sum(axis=1, keepdims=True), MOST_STORED)
    before, after = (index.astype(np.int32) for index in np.nonzero(excess))
    ngram = NGram.of(unigram, (before, after, excess[before, after]))
    return Component("classes", compact(ngram), tokens, emission, np.ones(size))


def _cluster(bigrams: Matrix, tags: Matrix) -> Ints:
    """Move each word to the class that best predicts its tags and its neighbours' classes."""
    met = bigrams.sum(axis=0) + bigrams.sum(axis=1)
    tokens = (FIRST + np.argsort(np.argsort(-met, kind="stable")) % CLASSES).astype(np.int32)
    for _ in range(ROUNDS):
        tokens[:FIRST] = range(FIRST)
        members = _one_hot(tokens)
        profiles = Matrix(sparse.hstack([bigrams @ members, bigrams.T @ members, tags]))
        counts = (members[met > 0].T @ profiles[met > 0]).toarray()
        counts += PROFILE_PRIOR * counts.sum(axis=0) / counts.sum() + 1e-9
        fit = np.log(counts / counts.sum(axis=1, keepdims=True))
        tokens = FIRST + (profiles @ fit[FIRST:].T).argmax(axis=1)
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
