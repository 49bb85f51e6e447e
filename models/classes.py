"""Word classes: a bigram over them knows that an adjective leads to a noun, whatever the two."""

import numpy as np
from scipy import sparse

from lmsolve.lm.ngram import NGram
from lmsolve.lm.symbols import END, FIRST, START, UNKNOWN, Floats, Ints, padded
from lmsolve.lm.words import Component
from lmsolve.training.fitting import Phrases

from .lexicon import ENDINGS, Lexicon
from .rounding import compact

CLASSES = 160
ROUNDS = 12
Matrix = sparse.csr_array


def component(lexicon: Lexicon, target: Floats) -> Component:
    """A bigram of classes, each of which emits its words in proportion to `target`."""
    size = lexicon.vocabulary.size
    written = {name: _bigrams(phrases, size) for name, phrases in lexicon.phrases.items()}
    spoken = _stored_bigrams(lexicon.speech)
    senses = [lexicon.traits[name] for name in ("lower_case", *(f"-{e}" for e in ENDINGS))]
    tags = Matrix(np.column_stack([3 * lexicon.fields, *senses, 1 - senses[0]]))
    tokens = _cluster(sum((m.sign() for m in written.values()), spoken), tags)
    members = _one_hot(tokens)
    pairs = written["compounds"] + 0.3 * written["examples"] + 0.02 * spoken
    counts = (members.T @ pairs @ members).toarray()
    unigram = np.bincount(tokens, target).astype(np.float64)
    emission = target / np.maximum(unigram[tokens], 1e-300)
    emission[[END, START]] = 1
    unigram[END] = 0.1
    unigram /= unigram.sum()
    # Lean the rows towards the target, then keep only what each has over a part of the unigram.
    seen = counts.sum(axis=0) / counts.sum()
    rows = (counts + 20 * seen) * (unigram / np.maximum(seen, 1e-12)) ** 0.7
    excess = rows / rows.sum(axis=1, keepdims=True) - 0.3 * unigram
    excess[excess < 0.5 * unigram] = excess[[END, UNKNOWN]] = 0
    excess *= 0.95 / np.maximum(excess.sum(axis=1, keepdims=True), 0.95)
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
        counts += 100 * counts.sum(axis=0) / counts.sum() + 1e-9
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
