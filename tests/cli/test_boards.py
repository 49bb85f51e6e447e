"""guess and assist, as a person runs them."""

import json
import sys
from pathlib import Path
from string import ascii_lowercase

import pytest

from lmsolve import Board

JUDGES = """
import math

def last_letter(texts, category):
    print("judging")
    return [0 if text.endswith(category) else -math.inf for text in texts]

def broken(texts, category):
    return 1 / 0
"""


@pytest.fixture
def result(run):
    """The JSON of a command that succeeds. Any answers in it are checked against its board."""

    def result(*arguments):
        status, out, err = run(*arguments, "--json")
        assert status == 0, err
        found = json.loads(out)
        board = Board(**found["board"])
        texts = [answer["text"] for answer in found.get("answers", ())]
        assert len(set(texts)) == len(texts) and all(map(board.fits, texts))
        assert not {option["letter"] for option in found.get("letters", ())} & set(board.called)
        return found

    return result


def test_guess_shows_letters_and_answers(run):
    status, out, _ = run("guess", "_hee_ __ ___t_ne", "--missed", "as", "--top", "30")
    letters, answers = (table.splitlines() for table in out.split("\n\n"))
    assert status == 0 and answers[1].endswith("%  wheel of fortune")
    assert {line[0] for line in letters if line.endswith("vowel")} == set("iou")


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        (["WH__L"], "wh__l"),
        (["wh**l"], "wh__l"),
        (["W H _ _ L"], "wh__l"),
        (["G _  _ P"], "g_ _p"),
        (["G _ / _ P"], "g_ _p"),
        (["5 2 7"], "_____ __ _______"),
        (["5", "2", "7"], "_____ __ _______"),
        (["wh??l", "--blank", "?"], "wh__l"),
        (["d_n’t"], "d_n't"),
        (["__–__\u00a0_"], "__-__ _"),
        (["c_fé"], "c_fe"),
        (["œ_vre"], "oe_vre"),
    ],
)
def test_the_same_board_however_it_is_typed(result, typed, plain):
    advice = result("guess", *typed)
    assert advice == result("guess", plain) and advice["board"]["pattern"] == plain


@pytest.mark.parametrize(
    ("board", "answer"),
    [("r___ & r___!", "rock & roll!"), ("r_ute 66", "route 66"), ("d_n't", "don't"), ("__-__", "")],
)
def test_punctuation_and_digits_stay_and_are_never_guessed(result, board, answer):
    advice = result("guess", board)
    assert all(option["letter"] in ascii_lowercase for option in advice["letters"])
    assert answer in advice["answers"][0]["text"]


def test_missed_letters_as_typed(result):
    assert result("guess", "___", "--missed", "A, S, s")["board"]["missed"] == "as"
    assert result("guess", "___", "--missed", "z", "-w", "words.txt")["answers"]


@pytest.mark.parametrize("board", ["qzx_j", " ".join("5" * 12), "45"])
def test_boards_that_no_listed_word_fits_or_that_are_large(result, board):
    advice = result("guess", board)
    assert advice["letters"] and len(advice["answers"]) == 5


def test_no_listed_word_fits_at_novelty_0(run):
    status, out, err = run("guess", "qzx_j", "--novelty", "0", "--json")
    assert status == 0 and "no listed word fits" in err
    assert json.loads(out)["letters"] and not json.loads(out)["answers"]


def test_an_unknown_category_gets_a_notice(run):
    status, out, err = run("guess", "wh__l", "--category", "Song Lyrics")
    assert (status, out) == run("guess", "wh__l")[:2] and "'Song Lyrics'" in err


def test_wrong_answers_toss_ups_bonus_picks_and_plans(result):
    assert result("guess", "wh__l", "--not", "Wheel")["answers"][0]["text"] != "wheel"
    assert result("guess", "whe_l", "--partial")["answers"][0]["text"] == "wheel"
    advice = result("guess", "____ ___", "--bonus", "--consonants", "4")
    assert advice["board"]["missed"] == "elnrst"
    assert len(set(advice["picks"]) - set("rstlne")) == 5
    Path("four.txt").write_text("abc\nabd\naef\negh\n")
    advice = result("guess", "3", "-w", "four.txt", "--plan", "--lives", "1")
    assert advice["letters"][0]["letter"] == "e"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["guess", "wh??l"], "--blank '?'"),
        (["guess", "wh?_l"], "--blank '?'"),
        (["guess", "_e__", "--missed", "e"], "'e'"),
        (["guess", "wheel"], "no blanks left"),
        (["guess", "___", "--lives", "0"], "no lives left"),
        (["guess", ""], "empty"),
        (["guess", "пр_вет"], "no such letters"),
        (["guess", "___", "--missed", ascii_lowercase], "every letter"),
        (["guess", "___", "--hidden", "\x1b"], "cannot be hidden"),
        (["guess", "___", "--plan"], "--lives"),
        (["guess", "___", "-w", "absent.txt"], "absent.txt"),
        (["guess", "___", "-w", "words.txt", "-m", "model.npz"], "not both"),
        (["assist", "--lives", "0"], "at least one life"),
    ],
)
def test_bad_input_gets_one_line(run, arguments, cause):
    status, out, err = run(*arguments)
    assert (status, out, err.count("\n")) == (1, "", 1) and cause in err


def test_assist_follows_a_game_through_slips_and_undo(run):
    typed = "3\nhelp\na 1\nz 9\nnot ant\nundo\n\npick\ne 3\nare\nquit\nnew 4\n"
    status, out, err = run("assist", "-w", "words.txt", typed=typed)
    answers = [line for line in out.splitlines() if "%  a" in line and "vowel" not in line]
    assert status == 0 and "there is no 9" in err
    assert " a _ _\n 1 2 3\nnot: ant\n" in out and "\npick  " in out and "undo  " in out
    assert [line.split()[0] for line in answers if "are" in line] == [
        *("20.0%", "50.0%", "100%", "50.0%", "50.0%", "100%")
    ]
    assert out.strip().endswith("Solved. Enter new and a board, or undo.")


def test_assist_ends_cleanly_on_ctrl_c(run, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    monkeypatch.setattr("builtins.input", interrupt)
    status, out, err = run("assist", "-w", "words.txt")
    assert (status, out) == (0, "") and err.endswith("help lists the entries.\n\n")


def test_a_list_of_phrases_holds_the_secret_whole(run, result):
    Path("menu.txt").write_text("hot dog\nhot tub\nrock & roll!\n")
    answers = result("guess", "3 3", "-w", "menu.txt")["answers"]
    assert [tuple(a.values()) for a in answers] == [("hot dog", 0.5), ("hot tub", 0.5)]
    assert result("guess", "____ & ____!", "-w", "menu.txt")["answers"][0]["probability"] == 1
    status, _, err = run("guess", "4", "-w", "menu.txt")
    assert status == 0 and "no listed phrase fits" in err


def test_only_what_is_certain_prints_as_0_or_100_percent(run):
    Path("odds.tsv").write_text("hot dog\t1000000000000000000\nhot tub\t1\nbig top hat\t1\n")
    out = run("guess", "3 3", "-w", "odds.tsv", "--top", "26")[1]
    shown = dict(line.split()[:2] for line in out.split("\n\n")[0].splitlines())
    assert [shown[c] for c in "hdup"] == ["100%", ">99.9%", "<0.1%", "0%"]
    assert ">99.9%  hot dog" in out


@pytest.fixture
def judges():
    Path("judges.py").write_text(JUDGES)
    yield
    sys.modules.pop("judges", None)


def test_rescoring_by_a_function_of_ones_own(run, result, judges):
    options = "-w", "words.txt", "--rescore", "judges:last_letter", "--category", "e"
    assert [a["text"] for a in result("guess", "3", *options)["answers"]] == ["are", "bee"]
    status, out, _ = run("assist", "3", *options, typed="category a\n")
    assert status == 0 and "50.0%  bee" in out and "100%  aha" in out and "judging" not in out
    status, _, err = run("guess", "3", *options[:-1], "z")
    assert status == 0 and "the scorer rules out every text" in err


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("judges:broken", "the scorer broken failed"),
        ("judges:absent", "cannot import the scorer judges:absent"),
        ("judges.py:broken", "judges:broken"),
        ("judges:math", "not a scorer"),
    ],
)
def test_a_bad_scorer_gets_one_line(run, judges, name, cause):
    status, out, err = run("guess", "c_t", "--rescore", name)
    assert (status, out, err.count("\n")) == (1, "", 1) and cause in err


@pytest.mark.parametrize(
    ("board", "noticed"),
    [
        (["a blessing in ________"], True),
        (["a blessing in ________", "--partial"], False),
        (["the ___"], False),
        (["a blessing in _isg_ise"], False),
    ],
)
def test_a_sentence_with_a_gap_is_told_of_partial_and_fill(run, board, noticed):
    status, _, err = run("guess", *board)
    assert status == 0 and ("--partial" in err and "lmsolve fill" in err) == noticed
