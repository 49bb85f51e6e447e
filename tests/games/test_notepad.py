import random
from string import ascii_lowercase

import pytest

from lmsolve import Board, InputError
from lmsolve.games.notepad import Notepad


def noted(*lines, **fields):
    pad = Notepad(ascii_lowercase, **fields)
    for line in lines:
        pad.enter(line)
    return pad


@pytest.mark.parametrize(
    "line", ["e 3 4 14", "E 3,4,14", "é: 3 4 14", "e3 4 14", "__EE* __ ______E"]
)
def test_ways_to_enter_a_hit(line):
    assert noted("5 2 7", line).board == Board("__ee_ __ ______e")


def test_punctuation_has_no_square():
    assert noted("___'_ & __", "t 4 5").board.pattern == "___'t & t_"


def test_misses_and_wrong_answers_cost_a_life_each():
    pad = noted("3", "x", "miss X, y z", "not Cat", "category Living Thing", lives=6)
    assert pad.board == Board("___", "xyz", 2, "Living Thing", rejected=("cat",))


def test_a_board_may_open_with_the_name_of_an_entry():
    assert noted("___ ___", "not ye_").board.pattern == "not ye_"
    assert noted("___ ____", "new y___").board.pattern == "new y___"


def test_undo_goes_back_through_a_new_game_to_the_start():
    pad = noted("3", "a 2", "new 4", "undo")
    assert pad.board == Board("_a_")
    pad.enter("undo")
    pad.enter("UNDO")
    assert pad.board is None
    with pytest.raises(InputError, match="nothing to undo"):
        pad.enter("undo")


def test_a_toss_up_square_calls_no_letter():
    board = noted("4", "e 2", partial=True).board
    assert (board.pattern, board.called) == ("_e__", "") and board.fits("beer")


def test_the_last_board_settles_one_that_is_in_doubt_by_itself():
    assert noted("1 2 1", "_ am _").board.pattern == "_ am _"


@pytest.mark.parametrize(
    ("slip", "cause"),
    [
        ("x", "known already"),
        ("a", "'a' is both"),
        ("x 1", "'x' is both"),
        ("c 4", "1 to 3"),
        ("c 0", "1 to 3"),
        ("c 2", "already shows a"),
        ("? 1", "not a letter"),
        ("я 1", "no such letters"),
        ("_a__", "neither fits"),
        ("_e_", "neither fits"),
        ("udno", "neither fits"),
        ("not dog", "does not fit"),
        ("new", "empty"),
        ("c" * 5000, "at most"),
    ],
)
def test_a_slip_gets_a_message_and_loses_nothing(slip, cause):
    pad = noted("3", "a 2", "x", lives=3)
    history = list(pad.history)
    with pytest.raises(InputError, match=cause):
        pad.enter(slip)
    assert pad.history == history and pad.board.lives == 2


def test_a_finished_game_takes_no_more_letters():
    for lines in ("3", "cat"), ("3", "x"):
        with pytest.raises(InputError, match="over"):
            noted(*lines, "y", lives=1)


def test_any_line_is_taken_or_refused():
    parts = [*"aeß_*'3019 ,-\x1b", "undo", "new ", "not ", "miss ", "category ", "œ", "\u0301"]
    draw, pad, taken = random.Random(0), noted(lives=5), 0
    for _ in range(5000):
        history = list(pad.history)
        try:
            pad.enter("".join(draw.choices(parts, k=draw.randint(0, 3))))
            taken += 1
        except InputError:
            assert pad.history == history
    assert taken > 200
