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


def test_any_prior_gives_them_on_any_number_of_workers():
    def never_tub(texts, category):
        return [-float("inf") if "tub" in text else 0 for text in texts]

    prior = lmsolve.Weighted({"hot dog": 3, "hot tub": 1, "hot mud": 4})
    boards = [Board("hot ___", partial=True)] * 150
    for each, expected in ((prior, 5 / 8), (lmsolve.Rescored(prior, never_tub, 0.0), 4 / 7)):
        hits = lmsolve.hit_probabilities(each, boards, workers=1)
        assert hits[:, prior.alphabet.index("u")] == pytest.approx([expected] * 150)
    assert (lmsolve.hit_probabilities(each, boards, workers=2) == hits).all()
