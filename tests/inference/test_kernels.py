"""Each compiled kernel against a plain twin. The word graph's is `plain`, in test_fragments."""

import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import permutations, product
from math import log2

import numpy as np
import pytest

import lmsolve
from lmsolve import Board, Model
from lmsolve.board import places
from lmsolve.inference import lattice
from lmsolve.inference.boards import reveals
from lmsolve.inference.boards.cells import cells_of, uncalled
from lmsolve.inference.boards.listed import WordIndex
from lmsolve.inference.boards.unlisted import Unlisted, WeightedWords
from lmsolve.inference.index import ModelIndex
from lmsolve.inference.scratch import Scratch
from lmsolve.lm.letters import LetterModel
from lmsolve.lm.ngram import NGram
from lmsolve.lm.symbols import END, START


@pytest.fixture(scope="module")
def model():
    draw = random.Random(0)
    words = ("".join(draw.choices("abcde", k=draw.randint(3, 6))) for _ in range(9000))
    return lmsolve.train({w: draw.randint(1, 400) for w in words}, letter_order=5, derive=False)


def cells(model, board):
    return cells_of(board, model.codec, uncalled(board, model.codec).free)[0]


def spellings(model, board):
    texts = map("".join, product(model.alphabet, repeat=len(board.pattern)))
    texts = list(filter(board.fits, texts))
    return texts, np.array([model.codec.encode(text) for text in texts])


BOARDS = [Board("______"), Board("_a__a_", "e"), Board("__b_c", partial=True), Board("abc")]


def plain_summary(codes, blanks, weights, size):
    under = codes[:, blanks]
    having = [[column == c for c in range(size)] for column in under.T]
    totals = np.array([*having, [(under == c).any(axis=1) for c in range(size)]]) @ weights
    totals[:, END] = weights.sum()
    return totals


@pytest.mark.parametrize("board", [*BOARDS, Board("__"), Board("_" * 9)])
def test_matching(model, board):
    fitting = list(filter(board.fits, model.vocabulary))
    found = WordIndex(model.vocabulary).fitting(cells(model, board))
    assert [model.vocabulary.word(i) for i in found.ids] == fitting
    assert [model.codec.decode(row) for row in found.spellings] == fitting


def check_lattice(model, board, tolerance=1e-9):
    texts, codes = spellings(model, board)
    word, none = cells(model, board), WeightedWords(codes[:0], np.empty(0))
    unlisted = Unlisted(ModelIndex.of(model), word, None, 1.0, none)
    truth = 2 ** model.letters.scores(texts)
    totals = plain_summary(codes, word.blanks, truth, model.codec.size)
    assert unlisted.mass * unlisted.summary == pytest.approx(totals, rel=tolerance, abs=0)
    parts = dict(zip(texts, truth / truth.sum(), strict=True))
    for beam in (3, 50):
        found, (bound,) = unlisted.spellings().likeliest(beam, np.zeros(1))
        kept = [model.codec.decode(row[: len(board.pattern)]) for row in found.codes]
        assert len(set(kept)) == min(beam, len(texts))
        assert found.weights == pytest.approx([parts[text] for text in kept])
        assert max(map(parts.get, parts.keys() - kept), default=0) <= bound * (1 + 1e-9)


@pytest.mark.parametrize("board", BOARDS)
def test_the_lattice_sums_every_spelling(model, board):
    check_lattice(model, board)


@pytest.mark.parametrize("order", [1, 2, 3])
@pytest.mark.parametrize("smoothing", ["kneser-ney", "add-k"])
def test_a_row_of_blanks_longer_than_the_order(order, smoothing):
    words = ["abba", "cab", "bab", "acca", "c"]
    model = lmsolve.train(words, letter_order=order, smoothing=smoothing)
    for pattern in ("_" * 8, "______a_"):
        check_lattice(model, Board(pattern, partial=True))


def test_a_trie_that_lacks_suffixes():
    """As one from a pruned ARPA file may: it has abc and abca, but neither bc nor ca."""
    base, a, b, c = lmsolve.train(["abc"]), 3, 4, 5
    unigram = np.array([0.2, 0, 0.05, 0.3, 0.25, 0.2])
    levels = ([START, a], [a, b], [0.5, 0.6]), ([1], [c], [0.7]), ([0, 0], [END, a], [0.3, 0.4])
    letters = LetterModel(base.codec, NGram.of(unigram, *(tuple(map(np.array, x)) for x in levels)))
    check_lattice(Model.of(base.vocabulary, base.words, letters, 0.5, {}), Board("______"))


def test_a_large_lattice_in_single_precision(english):
    check_lattice(english, Board("____", missed="fgjkqvwxz"), tolerance=1e-5)


@pytest.mark.parametrize("length", [1, 4, 80])
def test_reveals(length):
    rng = np.random.default_rng(length)
    codes = rng.integers(3, 8, (60, length)).astype(np.uint8)
    weights, blanks = rng.dirichlet(np.ones(60)), np.arange(length)
    totals = reveals.summary(codes, blanks, weights, 9)
    assert totals == pytest.approx(plain_summary(codes, blanks, weights, 9))
    hit, bits = reveals.worth(reveals.outcomes(codes, blanks, 9), weights, 0 * totals)
    for code in range(3, 9):
        outcomes = Counter()
        for row, weight in zip(codes, weights, strict=True):
            outcomes[places(str(code), "".join(map(str, row)))] += weight
        assert hit[code] == pytest.approx(1 - outcomes[()], abs=1e-12)
        assert bits[code] == pytest.approx(-sum(p * log2(p) for p in outcomes.values()), abs=1e-9)


def test_bits_from_a_summary_are_exact_for_letters_that_never_repeat():
    codes = np.array(list(permutations(range(3, 8), 3)), np.uint8)
    weights, blanks = np.random.default_rng(0).dirichlet(np.ones(len(codes))), np.arange(3)
    totals = reveals.summary(codes, blanks, weights, 9)
    exact = reveals.worth(reveals.outcomes(codes, blanks, 9), weights, 0 * totals)
    estimated = reveals.worth(reveals.outcomes(codes[:0], blanks, 9), weights, totals)
    assert np.array(estimated) == pytest.approx(np.array(exact))


def test_a_lattice_that_outgrows_its_room_gives_the_same_sums(model, monkeypatch):
    monkeypatch.setattr(lattice, "_FIRST_ROOM", 64)
    monkeypatch.setattr(lattice, "KEPT", 0)
    check_lattice(model, Board("_b____", "a"))


def test_each_thread_has_its_own_scratch():
    scratch = Scratch()
    ours = scratch.empty("rows", 10, float)
    with ThreadPoolExecutor(1) as pool:
        theirs = pool.submit(scratch.empty, "rows", 10, float).result()
    assert not np.shares_memory(ours, theirs)
    assert np.shares_memory(ours, scratch.empty("rows", 4, float))
