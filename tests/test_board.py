import pickle
import random
import re
from dataclasses import asdict
from string import ascii_lowercase

import pytest

from lmsolve import Board, InputError


@pytest.mark.parametrize(
    ("typed", "pattern"),
    [
        ("WH__L", "wh__l"),
        ("wh**l", "wh__l"),
        ("W H _ _ L", "wh__l"),
        ("A _  _ F", "a_ _f"),
        ("A _ / _ F", "a_ _f"),
        ("A _\n_ F\r\n", "a_ _f"),
        ("5 2 7", "_____ __ _______"),
        ("3,2-1", "___ __-_"),
        ("d_n’t", "d_n't"),
        ("__–__\u00a0_", "__-__ _"),
        ("r___ & r___!", "r___ & r___!"),
        ("r_ute 66", "r_ute 66"),
        ("wh_?", "wh_?"),
    ],
)
def test_boards_as_people_type_them(typed, pattern):
    assert Board.parse(typed) == Board(pattern)


@pytest.mark.parametrize(
    ("typed", "pattern"),
    [
        ("  _   H   E   E   _ ", "_hee_"),
        ("_  H  E    O  _", "_he o_"),
        ("w\th\t_\t\to\t_", "wh_ o_"),
        ("H _ _ _ _,  Y _ U!", "h____, y_u!"),
        ("D _ N'T", "d_n't"),
        ("W H _ | O F", "wh_ of"),
        (r"wh\_\_l", "wh__l"),
        (r"W H \* \* L", "wh__l"),
        ("`wh__l`", "wh__l"),
        ("'wh__l of'", "wh__l of"),
        ("['w', 'h', '_', '_', 'l']", "wh__l"),
        ('["d", "_", "n", "\'", "t", " ", "_"]', "d_n't _"),
        ("[['w', None], ['o', '*']]", "w_ o_"),
        ("['w' 'h' '_']", "wh_"),
        ("['wh__l', 'of']", "wh__l of"),
        ("[w, h, _, _, l]", "wh__l"),
        ("[w h _ _ l]", "wh__l"),
        ("[W][H][ ][_][L]", "wh__l"),
        ("W,H,_,_,L", "wh__l"),
        ("W, H, _,  , O, F", "wh_ of"),
        ("| W | H | _ |", "wh_"),
        ("W;IJ;_", "wij_"),
        ("W IJ _ / _ _", "wij_ __"),
        ("_ / am / _", "_ am _"),
        ("(3,2)", "___ __"),
    ],
)
def test_boards_as_programs_print_them(typed, pattern):
    assert Board.parse(typed) == Board(pattern)


@pytest.mark.parametrize(
    "board",
    [
        *("_ __ _ ___", "_ am _ ma_", "th_ ca_ sa_", "_, _", "___, ___, ___", "_._._.", "*.*. ***"),
        *("_'_ _ ___", "_-___", "___/__", "(___) (__)", "'___ _ ___", "___ '_' ____", "$___ #1"),
    ],
)
def test_short_words_and_punctuation_stay_as_typed(board):
    assert Board.parse(board).pattern == board.replace("*", "_")


@pytest.mark.parametrize(
    "typed",
    [
        "W IJ _",
        "M _ _ CH _",
        "wh_ _ l",
        "W-H-_-_-L",
        "w/h/_",
        "w\nh\n_",
        "Word: _ _ e _",
    ],
)
def test_squares_that_could_be_words_of_one_letter_are_refused(typed):
    with pytest.raises(InputError, match="squares of one word"):
        Board.parse(typed)


@pytest.mark.parametrize(
    "typed", ["c[ao]t _og", "a _+ in disguise", "a bl.*guise", "(cat|dog) ___", "_{3}", r"\w_t"]
)
def test_a_regular_expression_is_sent_to_fill(typed):
    with pytest.raises(InputError, match=re.escape(f"lmsolve fill '{typed}'")):
        Board.parse(typed)


def test_another_blank_must_be_named():
    assert Board.parse("wh??l", blank="?") == Board("wh__l")
    with pytest.raises(InputError, match="--blank"):
        Board.parse("wh??l")


def test_boards_that_say_the_same_are_equal():
    board = Board.parse("_E__", "S, A, s", rejected=["Next", "next"])
    assert board == Board("_e__", "as", rejected="next") == pickle.loads(pickle.dumps(board))
    assert (board.missed, board.called) == ("as", "aes")
    assert len({board, Board("_e__", "sa", rejected=("next",))}) == 1


@pytest.mark.parametrize(
    ("pattern", "fields", "cause"),
    [
        ("", {}, "empty"),
        ("-!", {}, "empty"),
        ("_e__", {"missed": "e"}, "'e' is both"),
        ("___", {"missed": "1"}, "not a letter"),
        ("___", {"lives": -1}, "negative"),
        ("___", {"hidden": "_"}, "cannot be hidden"),
        ("a*", {}, "Board.parse"),
        ("_\x1b_", {}, "control"),
        ("_" * 101, {}, "at most 100"),
        ("_ " * 600, {}, "at most 1000"),
    ],
)
def test_what_is_no_board(pattern, fields, cause):
    with pytest.raises(InputError, match=cause):
        Board(pattern, **fields)


def test_calling_letters():
    board = Board.hide("Don’t  stop!", lives=2)
    assert board.pattern == "___'_ ____!"
    board = board.after("O", "don't stop!").after("x", "don't stop!")
    assert board == Board("_o_'_ __o_!", "x", lives=1)
    assert board.after("x", "don't stop!") == board
    for letter, secret in [("'", "don't stop!"), ("d", "short"), ("o", "can't skip!")]:
        with pytest.raises(InputError):
            board.after(letter, secret)


def test_a_board_after_a_letter_is_the_one_that_the_constructor_makes():
    draw = random.Random(0)
    for _ in range(200):
        secret = " ".join("".join(draw.choices("abcñ'", k=3)) + "d" for _ in range(2))
        board = Board.hide(secret, lives=3, hidden="'", partial=draw.random() < 0.5)
        for letter in draw.choices("abcñ'xyz", k=6):
            board = board.after(letter, secret)
            assert board == Board(**asdict(board))
            assert board.fits(secret)


def test_what_fits():
    board = Board("_e__", "s", rejected=("next",))
    words = ["bead", "beer", "best", "next", "bread", "we'd", "lean"]
    assert list(filter(board.fits, words)) == ["bead", "lean"]
    assert Board("_e__", partial=True).fits("beer")
    assert not Board("_e__", partial=True).given("e").fits("beer")
    assert Board("_e__", hidden="'").fits("we'd")


def test_a_wrong_answer_costs_one_life_once():
    assert Board("__", lives=3).reject("to").reject("TO") == Board("__", lives=2, rejected=("to",))


def test_free_letters_that_do_not_show_are_missed():
    assert Board("_e_t", lives=1).given("rstlne") == Board("_e_t", "lnrs", lives=1)


def test_spelling_a_board():
    assert Board("c_fé", "ü").spelled(ascii_lowercase) == Board("c_fe", "u")
    assert Board("a__", "z").spelled("abc") == Board("a__", "z")
    assert Board("м__", "ж").spelled("имр") == Board("м__", "ж")
    with pytest.raises(InputError, match="no such letters"):
        Board("пр_вет").spelled(ascii_lowercase)


def test_any_text_is_a_board_or_a_message():
    draw, boards = random.Random(0), 0
    for _ in range(3000):
        text, missed = ("".join(draw.choices("aB_*? /\n'’-&09İß\u0301\0٣", k=k)) for k in (5, 1))
        try:
            board = Board.parse(text, missed)
        except InputError:
            continue
        assert Board(board.pattern, board.missed) == board
        boards += 1
    assert boards > 100
