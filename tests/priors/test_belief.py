"""What guessers ask of a prior, and how seldom."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest

import lmsolve
from lmsolve import Board, EntropyGuesser, InputError, PlanningGuesser, Rescored, Weighted
from lmsolve.guessers import entropy

PHRASES = {"abc": 1, "abd": 2, "aef": 3, "egh": 4, "ab cd": 1}


class Own:
    """A prior that has only what the docs ask for, and answers in plain lists and tuples."""

    alphabet = "abcdefgh"

    def __init__(self):
        self.asked = []

    def belief(self, board):
        self.asked.append(board)
        inner = Weighted(PHRASES).belief(board)

        class OwnBelief:
            def letters(self):
                return [tuple(option) for option in inner.letters()]

            def blanks(self):
                return inner.blanks().tolist()

            def answers(self, k):
                return [tuple(answer) for answer in inner.answers(k)]

            def probability(self, text):
                return inner.probability(text)

        return OwnBelief()


def figures(guesser, board):
    return (
        guesser.guess(board),
        guesser.letters(board),
        guesser.blanks(board).tolist(),
        guesser.answers(board),
        guesser.pick(board, 1, 1),
        guesser.solve(board),
    )


@pytest.mark.parametrize("player", [EntropyGuesser, PlanningGuesser])
@pytest.mark.parametrize("judged", [False, True])
def test_a_class_of_ones_own_plays_like_any_prior(player, judged):
    priors = [Own(), Weighted(PHRASES)]
    if judged:
        priors = [Rescored(p, lambda texts, _: [0] * len(texts), candidates=2) for p in priors]
    own, ours = (player(prior, confidence=0.3) for prior in priors)
    for board in Board("___", lives=1), Board("a__"), Board("__ __", lives=2):
        assert figures(own, board) == figures(ours, board)
        assert own.guess(board) == own.letters(board)[0].letter


def test_a_board_is_worked_out_once_whatever_the_lives():
    guesser = PlanningGuesser(prior := Own(), confidence=0.5)
    for lives in None, 1, 2:
        figures(guesser, Board("___", lives=lives))
    assert prior.asked == [Board("___")]
    guesser.letters(Board("___")).clear()
    assert len(guesser.letters(Board("___"))) == 8
    others = [{"missed": "h"}, {"category": "x"}, {"partial": True}, {"rejected": ("abc",)}]
    for fields in others:
        guesser.guess(Board("___", **fields))
    assert len(prior.asked) == 5


def test_the_memory_is_bounded_shared_by_threads_and_never_pickled(monkeypatch):
    monkeypatch.setattr(entropy, "CACHED_BELIEFS", 2)
    monkeypatch.setattr(entropy, "CACHED_GUESSES", 3)
    boards = [Board("___", category=str(i), missed="abcdefgh"[i % 8]) for i in range(20)] * 10
    expected = [EntropyGuesser(Own()).guess(board) for board in boards]
    guesser = EntropyGuesser(prior := Own())
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(guesser.guess, boards)) == expected
    assert len(prior.asked) > 100
    prior.asked.clear()
    assert b"Letter" not in (pickled := pickle.dumps(guesser))
    assert pickle.loads(pickled).guess(boards[0]) == expected[0]


def test_a_width_reaches_the_posterior(english):
    board = Board("____ ___")
    narrow = EntropyGuesser(model=english, width=5)
    assert narrow.model is english
    assert sorted(narrow.letters(board)) == lmsolve.Posterior(english, board, 5).letters()
    assert narrow.letters(board) != EntropyGuesser(english).letters(board)


@pytest.mark.parametrize(
    ("given", "options", "advice"),
    [
        (lambda texts, category: [], {}, r"Rescored\(model, scorer\)"),
        ({"hot dog": 1}, {}, "Weighted"),
        ("english", {}, "load"),
        (Own, {}, "an instance"),
        (None, {}, "belief"),
        (Own(), {"width": 5}, "none to prune"),
        (Own(), {"width": 0}, "whole number"),
    ],
)
def test_what_is_no_prior_gets_advice(given, options, advice):
    with pytest.raises(InputError, match=advice):
        EntropyGuesser(given, **options)


def test_answers_that_do_not_fit_are_refused():
    prior = Own()
    prior.belief = lambda board: Own().belief(Board("___"))
    with pytest.raises(InputError, match="do not fit"):
        EntropyGuesser(prior).pick(Board("____"))
