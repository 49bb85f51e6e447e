from math import log2
from types import SimpleNamespace

import pytest

import lmsolve
from lmsolve import Board, InputError, Weighted, replay, review
from lmsolve.board import places

PRIOR = Weighted({"cat": 4, "cot": 2, "dot": 1, "dog": 1})


def test_a_game_judged_by_hand():
    rows = review(replay("dot", "a, a, cot, d, t, dot"), PRIOR)
    assert [row[4:] for row in rows] == [
        # hit, best, best_hit, regret, bits, rank, probability
        (1 / 2, "t", 7 / 8, 3 / 8, 1.0, 3, 1 / 8),
        (0.0, "o", 1.0, 1.0, 0.0, 2, 1 / 4),
        (1 / 2, "cot", 1 / 2, 0.0, None, 2, 1 / 4),
        (1.0, "d", 1.0, 0.0, 0.0, 1, 1 / 2),
        (1 / 2, "o", 1.0, 1 / 2, 1.0, 1, 1 / 2),
        (1.0, "dot", 1.0, 0.0, None, 1, 1.0),
    ]
    assert [row.miss for row in rows] == [True, False, True, False, False, False]
    assert rows.regret == (3 / 8 + 1 + 0 + 1 / 2) / 4


@pytest.mark.parametrize("seed", range(3))
def test_a_review_agrees_with_brute_force(language, enumerated, seed):
    model = lmsolve.train(language(seed), novelty=0.0)
    secret = next(text for text in language(seed) if len(text) == 5 and text.count(" ") == 1)
    record = lmsolve.play(secret, lmsolve.RandomGuesser(model.alphabet, seed), None)
    for move, row in zip(record.moves, review(record, model), strict=True):
        texts = enumerated(model, move.board)
        left = move.board.uncalled(model.alphabet)
        hits = {c: sum(p for text, p in texts.items() if c in text) for c in left}
        assert row.hit == pytest.approx(hits[move.guess], abs=1e-5)
        assert row.regret == pytest.approx(max(hits.values()) - row.hit, abs=1e-5)
        assert row.probability == pytest.approx(texts[secret], rel=1e-4)
        assert row.rank == 1 + sum(p > texts[secret] * (1 + 1e-6) for p in texts.values())
        bits = 0
        for word in 0, 1:
            shown = {}
            for text, p in texts.items():
                where = places(move.guess, text.split()[word])
                shown[where] = shown.get(where, 0) + p
            bits -= sum(p * log2(p) for p in shown.values())
        assert row.bits == pytest.approx(bits, abs=1e-4)


def test_a_secret_that_is_ruled_out_or_far_down_has_no_rank():
    assert [(r.rank, r.probability) for r in review(replay("cod", "cd"), PRIOR)] == [(None, 0)] * 2
    assert [review(replay("dog", "d"), PRIOR, ranks)[0].rank for ranks in (0, 2, 3)] == [
        None,
        None,
        3,
    ]


def test_a_board_that_the_prior_rules_out_dilutes_no_regret():
    rows = review(replay("aaa", "cdt"), lmsolve.Weighted({"cat": 3, "dog": 1}))
    assert [row.regret for row in rows] == [0, 0, None]


def test_picks_are_judged_on_the_board_that_the_player_saw():
    game = lmsolve.BonusRound("cot", given="", consonants=2)
    game.step("cdo")
    rows = review(game.record, PRIOR)
    assert [(r.pattern, r.hit, r.regret) for r in rows] == [
        ("___", hit, None) for hit in (3 / 4, 1 / 4, 1 / 2)
    ]
    assert rows.regret is None


def test_turned_squares_are_nobodys_move_and_illegal_moves_hit_nothing():
    rows = review(lmsolve.toss_up("cat", lmsolve.FrequencyGuesser()), PRIOR)
    assert [row.hit for row in rows] == [None] * 3 and rows[0].probability == 1 / 2
    record = lmsolve.play("cat", SimpleNamespace(guess=lambda board: "to"), 1, illegal="miss")
    assert review(record, PRIOR).regrets == [7 / 8]


def test_a_game_played_as_typed_is_judged_in_the_priors_alphabet():
    assert review(replay("côt", "ôc"), PRIOR)[0].hit == 1 / 2
    with pytest.raises(InputError, match="not a model or a prior"):
        review(replay("cat", "c"), "english")


def test_boards_records_and_reviews_are_short_and_keep_text_as_text():
    record = replay("cat", ["<b>\x1b", "a", "a"], category="<b>")
    judged = review(record, PRIOR)
    for shown in record.board, record, judged:
        assert "<b>" not in shown._repr_html_() and "&lt;b&gt;" in shown._repr_html_()
        assert len(repr(shown)) < 130
    assert "\x1b" not in str(judged)
    assert len(repr(replay("ab " * 300, "ab"))) < 130


@pytest.mark.parametrize(
    "board",
    [
        Board("a__"),
        Board("a_'_", "xz", 0, "Thing", hidden="'", rejected=("ab'c",)),
        Board("ab__", "z", partial=True, called="a"),
    ],
)
def test_a_boards_repr_makes_it_again(board):
    assert eval(repr(board)) == board
