from statistics import fmean

import pytest

import lmsolve
from lmsolve import Board


def test_hit_probabilities_count_the_words_that_fit(words):
    model = lmsolve.train(words, novelty=0.0)
    boards = [Board.hide(word).after(letter, word) for word in words for letter in "af"]
    hits = lmsolve.hit_probabilities(model, iter([*boards, Board("abc")]), workers=1)
    for board, row in zip(boards, hits[:-1], strict=True):
        fitting = list(filter(board.fits, words))
        shares = [fmean(c in w and c not in board.called for w in fitting) for c in model.alphabet]
        assert row == pytest.approx(shares)
    assert not hits[-1].any()


def test_no_boards_and_bad_boards(words):
    model = lmsolve.train(words)
    assert lmsolve.hit_probabilities(model, [], workers=1).shape == (0, 6)
    with pytest.raises(lmsolve.InputError, match="not a Board"):
        lmsolve.hit_probabilities(model, ["a__"], workers=1)
