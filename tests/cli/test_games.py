"""play and hangman, as a person runs them."""

import json
from pathlib import Path
from string import ascii_lowercase

import pytest

import lmsolve


@pytest.fixture
def result(run):
    """The JSON of a command that succeeds."""

    def result(*arguments):
        status, out, err = run(*arguments, "--json")
        assert status == 0, err
        return json.loads(out)

    return result


def test_an_apostrophe_costs_no_guess(result):
    moves = result("play", "Don’t")["moves"]
    assert moves[0]["board"]["pattern"] == "___'_" and "'" not in [m["guess"] for m in moves]


def test_accents_are_folded_unless_the_model_has_them(result):
    assert result("play", "café œuvre", "--lives", "26")["secret"] == "cafe oeuvre"
    Path("es.txt").write_text("año\naño\nano\nniño\n", "utf-8")
    record = result("play", "niño", "--words", "es.txt")
    assert record["won"] and "ñ" in [move["guess"] for move in record["moves"]]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["play", "cat", "-g", "dictionary", "--confidence", "90"], "between 0 and 1"),
        (["hangman", "dict", ".", "6", "cat", "words.txt"], "is an input"),
        (["play", "привет"], "no such letters"),
        (["play", "cat", "--lives", "0"], "at least one life"),
        (["play", ""], "no letters"),
        (["play", "cat", "--bonus", "--evil"], "choose one"),
        (["play", "cat", "--bonus", "--lives", "2"], "no --lives"),
        (["play", "cat", "--vowels", "2"], "no --vowels"),
        (["play", "cat", "--game", "chess"], "no game is named"),
        (["play", "cat", "--game", "lmsolve:Board"], "not a subclass"),
        (["play", "cat", "--guesser", "best"], "no guesser is named"),
        (["play", "cat", "-g", "frequency", "--width", "2"], "takes no width"),
        (["play", "cat", "--replay", "catx"], "the game is over"),
        (["hangman", "dict", "words.txt", "0", "cat"], "at least one life"),
        (["hangman", "dict", "words.txt", "6", "cat", "words.txt"], "is an input"),
        (["hangman", "dict", "words.txt", "6", "cat", "absent/trace.txt"], "trace.txt"),
    ],
)
def test_bad_input_gets_one_line(run, arguments, cause):
    status, out, err = run(*arguments)
    (line,) = (line for line in err.splitlines() if not line.startswith("lmsolve: read "))
    assert (status, out) == (1, "") and cause in line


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


def test_the_same_wrong_letter_twice_costs_one_life(result):
    record = result("play", "cat", "--replay", "x,x,c,a,t", "--lives", "2")
    assert (record["won"], record["misses"]) == (True, 1)


def test_a_replay_judges_each_move(run, result):
    arguments = "play", "cat", "--replay", "e,a,c,t", "-w", "words.txt"
    lines = run(*arguments)[1].splitlines()
    assert lines[1].split()[:9] == [
        "1",
        "___",
        "calls",
        "e",
        "miss",
        "40.0%",
        "a",
        "80.0%",
        "40.0%",
    ]
    assert lines[-2:] == ["Mean regret: 10.0%", "Won with 1 miss: cat"]
    record = result(*arguments)
    assert record["regret"] == pytest.approx(0.1)
    assert record["moves"][1]["belief"]["probability"] == pytest.approx(1 / 3)


def test_a_replay_that_the_model_cannot_judge_is_still_checked(run):
    status, out, err = run("play", "да", "--replay", "дxа")
    assert (status, out.splitlines()[-1]) == (0, "Won with 1 miss: да") and "not judged" in err


def test_a_scorer_of_ones_own_changes_the_game(run, result):
    Path("no_a.py").write_text(
        "def score(texts, category):\n"
        "    print('scoring')\n"
        "    return [float('-inf') if 'a' in text else 0.0 for text in texts]\n"
    )
    arguments = "play", "bee", "-w", "words.txt"
    assert result(*arguments)["misses"] == 1
    assert result(*arguments, "--rescore", "no_a:score")["misses"] == 0
    assert result(*arguments, "--rescore", "no_a:score", "--replay", "be")["regret"] == 0
    status, _, err = run(*arguments, "--rescore", "no_a:score", "-g", "dictionary")
    assert status == 1 and "takes no model" in err


def test_play_follows_the_models_language(run, result):
    lmsolve.train(["año", "ano", "canción"], language="es", novelty=0.0).save("es.npz")
    assert run("play", "AÑO", "-m", "es.npz")[1].endswith(": año\n")
    out = run("play", "canción", "-m", "es.npz", "--replay", "o,c")[1]
    assert "_____ó_" in out and out.endswith("Unsolved with 0 misses: canción\n")
    record = result("play", "canción", "-m", "es.npz")
    assert (record["secret"], record["written"]) == ("cancion", "canción")


def test_the_course_game_to_the_byte(run):
    assert run("hangman", "twoword", "words.txt", "1", "aha ant", "trace.txt")[:2] == (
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
