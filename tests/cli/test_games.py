"""guess, play, assist and hangman, as a person runs them."""

import json
from pathlib import Path
from string import ascii_lowercase

import pytest

import lmsolve
from lmsolve import Board

WORDS = ["aha", "ant", "are", "axe's", "bee", "cat", "colour"]


@pytest.fixture
def run(command):
    Path("words.txt").write_bytes("\r\n".join(WORDS).encode())
    return command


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


def test_an_apostrophe_costs_no_guess(result):
    moves = result("play", "Don’t")["moves"]
    assert moves[0]["board"]["pattern"] == "___'_" and "'" not in [m["guess"] for m in moves]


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
    status, out, err = run("guess", "wh__l", "--category", "Spinning Things")
    assert (status, out) == run("guess", "wh__l")[:2] and "'Spinning Things'" in err


def test_accents_are_folded_unless_the_model_has_them(result):
    assert result("play", "café œuvre", "--lives", "26")["secret"] == "cafe oeuvre"
    Path("es.txt").write_text("año\naño\nano\nniño\n", "utf-8")
    record = result("play", "niño", "--words", "es.txt")
    assert record["won"] and "ñ" in [move["guess"] for move in record["moves"]]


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
        (["play", "cat", "-g", "dictionary", "--confidence", "90"], "between 0 and 1"),
        (["hangman", "dict", ".", "6", "cat", "words.txt"], "is an input"),
        (["guess", "___", "--plan"], "--lives"),
        (["guess", "___", "-w", "absent.txt"], "absent.txt"),
        (["guess", "___", "-w", "words.txt", "-m", "model.npz"], "not both"),
        (["play", "привет"], "no such letters"),
        (["play", "cat", "--lives", "0"], "at least one life"),
        (["play", ""], "no letters"),
        (["play", "cat", "--bonus", "--evil"], "choose one"),
        (["play", "cat", "--bonus", "--lives", "2"], "no --lives"),
        (["play", "cat", "--guesser", "best"], "no guesser is named"),
        (["play", "cat", "--width", "2"], "takes no width"),
        (["play", "cat", "--replay", "catx"], "the game is over"),
        (["assist", "--lives", "0"], "at least one life"),
        (["hangman", "dict", "words.txt", "0", "cat"], "at least one life"),
        (["hangman", "dict", "words.txt", "6", "cat", "words.txt"], "is an input"),
        (["hangman", "dict", "words.txt", "6", "cat", "absent/trace.txt"], "trace.txt"),
    ],
)
def test_bad_input_gets_one_line(run, arguments, cause):
    status, out, err = run(*arguments)
    assert (status, out, err.count("\n")) == (1, "", 1) and cause in err


def test_play_shows_each_move_with_the_guessers_belief(run, result):
    lines = run("play", "a", "blessing", "in", "disguise")[1].splitlines()
    assert lines[0].startswith(" 1. _ ________ __ ________   likeliest: ") and "bits" in lines[1]
    assert lines[-1].startswith("Won with") and lines[-1].endswith("a blessing in disguise")
    record = result("play", "cat", "-w", "words.txt", "--confidence", "1")
    assert record["moves"][0]["belief"]["hit"] == pytest.approx(0.8)
    assert record["moves"][-1]["kind"] == "answer"


@pytest.mark.parametrize("rules", ["--bonus", "--toss-up"])
def test_play_the_rounds_of_the_show(result, rules):
    record = result("play", "wheel of fortune", rules)
    assert record["won"] and record["moves"][-1]["guess"] == "wheel of fortune"


def test_play_an_evil_setter_with_a_guesser_of_ones_own(result):
    Path("by_rote.py").write_text(
        "class Rote:\n"
        "    def guess(self, board):\n"
        f"        return board.uncalled({ascii_lowercase!r})[0]\n"
    )
    record = result("play", "cat", "--evil", "-w", "words.txt", "-g", "by_rote:Rote")
    assert [move["guess"] for move in record["moves"][:2]] == ["a", "b"]
    assert record["secret"] == "ant"


def test_the_same_wrong_letter_twice_costs_one_life(run, result):
    assert result("play", "cat", "--replay", "x,x,c,a,t", "--lives", "2")["won"]
    _, out, err = run("assist", "3", "--lives", "2", typed="x\nX\na 2\n")
    assert out.count("lives: 1") == 2 and "known already" in err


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
    assert run("assist", "-w", "words.txt")[0] == 0


def test_the_course_game_to_the_byte(run):
    assert run("hangman", "twoword", "words.txt", "1", "aha ant", "trace.txt") == (
        0,
        "Welcome to Rmit Hangman!\n"
        "We are solving the following word(s):\n"
        "*** *** \n"
        "Incorrect guesses left: 1\n"
        "[1] Making guess: a\n"
        "Hit! a occurs in positions: word 0: [0, 2] word 1: [0] \n"
        "a*a a** \n"
        "Incorrect guesses left: 1\n"
        "[2] Making guess: h\n"
        "Hit! h occurs in positions: word 0: [1] \n"
        "aha a** \n"
        "Incorrect guesses left: 1\n"
        "[3] Making guess: e\n"
        "Miss! Character e is not in word(s).\n"
        "aha a** \n"
        "Incorrect guesses left: 0\n"
        "Gameover! You have failed to guess the word and consumed all your tries, "
        "try again next time.\n"
        "Word(s) to guess was: aha ant \n",
        "",
    )
    out = run("hangman", "dict", "words.txt", "1", "axe's", "trace.txt")[1]
    assert "\n***** \n" in out
    assert out.endswith("left: 1\nGame finished! You have guessed the word, well done!\n")
    lines = Path("trace.txt").read_text().splitlines()
    assert lines == ["aha ant|a, h, e", "axe's|', a, e, s, x"]
    assert lmsolve.replay(*lines[1].split("|")).won


def test_the_courses_random_game_repeats_by_seed(run):
    games = [run("hangman", "random", "words.txt", "27", "cat", "--seed", s) for s in "112"]
    assert games[0] == games[1] != games[2] and "well done" in games[0][1]


def test_the_course_plays_a_word_that_its_dictionary_lacks(run):
    status, out, err = run("hangman", "dict", "words.txt", "26", "hello")
    assert status == 0 and "well done" in out and "lacks hello" in err


def test_the_courses_wheel_wins_on_words_that_are_listed_nowhere(run, english):
    assert "unfriendable" not in english.vocabulary
    status, out, err = run("hangman", "wheel", "words.txt", "4", "it's an unfriendable colour")
    assert status == 0 and "well done" in out and "lacks" not in err
