"""Each compiled kernel against a plain twin. Those of the chain have theirs in test_posterior."""

import random
from collections import Counter, defaultdict
from itertools import combinations, product
from math import log2

import numpy as np
import pytest

import lmsolve
from lmsolve import Board
from lmsolve.inference import reveals
from lmsolve.inference.cells import cells_of
from lmsolve.inference.lattice import Lattice
from lmsolve.inference.listed import WordIndex


@pytest.fixture(scope="module")
def model():
    draw = random.Random(0)
    words = ("".join(draw.choices("abcde", k=draw.randint(3, 6))) for _ in range(9000))
    return lmsolve.train({w: draw.randint(1, 400) for w in words}, letter_order=5, derive=False)


def cells(model, board):
    free = model.codec.encode("".join(board.uncalled(model.alphabet)))
    return cells_of(board, model.codec, free)[0]


def spellings(model, board):
    texts = map("".join, product(model.alphabet, repeat=len(board.pattern)))
    texts = list(filter(board.fits, texts))
    return texts, np.array([model.codec.encode(text) for text in texts])


BOARDS = [Board("______"), Board("_a__a_", "e"), Board("__b_c", partial=True), Board("abc")]


@pytest.mark.parametrize("board", BOARDS)
@pytest.mark.parametrize("limit", [7, 10**6])
def test_matching(model, board, limit):
    prior = dict(zip(model.vocabulary, model.words.prior()[3:], strict=True))
    fitting = sorted(filter(board.fits, prior), key=lambda word: -prior[word])
    kept = [word for word in fitting if prior[word] >= prior[fitting[:limit][-1]]]
    found = WordIndex(model.vocabulary, model.words.prior).fitting(cells(model, board), limit)
    assert [model.vocabulary.word(i) for i in found.ids] == kept
    assert [model.codec.decode(row) for row in found.spellings] == kept


@pytest.mark.parametrize("board", BOARDS)
@pytest.mark.parametrize("width", [1, 20, 1000])
def test_the_lattice_sums_what_it_holds(model, board, width):
    texts, codes = spellings(model, board)
    word = cells(model, board)
    lattice = Lattice(model.letters, word, width)
    held = lattice.masses(codes)
    assert held.min() > 0 and lattice.mass == pytest.approx(held.sum())
    if width == 1000:
        assert held == pytest.approx(2 ** model.letters.scores(texts))
    under = codes[:, word.blanks]
    each = range(model.codec.size)
    assert lattice.avoiding() == pytest.approx([held[(under != c).all(1)].sum() for c in each])
    by_blank = [[held[column == c].sum() for c in each] for column in under.T]
    assert lattice.blanks() == pytest.approx(np.reshape(by_blank, (-1, len(each))))
    assert lattice.masses(lattice.best(len(texts)))[:5] == pytest.approx(np.sort(held)[::-1][:5])
    steps = np.searchsorted(np.cumsum(held), (np.arange(50) + 0.5) / 50 * held.sum())
    assert (lattice.spread(50) == codes[steps]).all()


@pytest.mark.parametrize("length", [1, 4, 80])
def test_reveals(length):
    rng = np.random.default_rng(length)
    codes = rng.integers(3, 8, (60, length)).astype(np.uint8)
    weights, blanks = np.sort(rng.dirichlet(np.ones(60)))[::-1].copy(), np.arange(0, length, 1)

    def shown(row, called):
        return tuple(code if code in called else 0 for code in row)

    hit, bits = reveals.tally(codes, blanks, weights, 9)
    absent = reveals.absences(codes, blanks, np.arange(9), 9, 60)
    for code in range(9):
        outcomes = Counter()
        for row, weight in zip(codes, weights, strict=True):
            outcomes[shown(row, [code])] += weight
        assert hit[code] == pytest.approx(1 - outcomes.get((0,) * length, 0))
        assert bits[code] == pytest.approx(-sum(p * log2(p) for p in outcomes.values()))
        assert absent[:, code].tolist() == [code not in row for row in codes]
    picks = np.array(list(combinations(range(3, 9), 2)))
    for called, chance in zip(picks, reveals.solvable(codes, weights, picks, 9), strict=True):
        best = defaultdict(float)
        for row, weight in zip(codes, weights, strict=True):
            best[shown(row, called)] = max(best[shown(row, called)], weight)
        assert chance == pytest.approx(sum(best.values()))
