import random
import subprocess
import sys
from collections import Counter
from fractions import Fraction
from itertools import product
from math import prod

import pytest

import lmsolve
from lmsolve import (
    Board,
    ClassroomGuesser,
    DictionaryGuesser,
    FrequencyGuesser,
    InputError,
    RandomGuesser,
    WindowGuesser,
)
from lmsolve.guessers import dictionary, registry

ORDER = "etaoinshrdlcumwfgypbvkjxqz"


def random_cases(count):
    """Word lists with boards of one to three words, which may be partial or hide apostrophes."""
    draw = random.Random(0)

    def word():
        return draw.choice("abcd") + "".join(draw.choices("abcde'", k=draw.randint(1, 3)))

    for _ in range(count):
        words = sorted({word() for _ in range(draw.choice([8, 200]))})
        secret = " ".join(draw.choices([*words, word()], k=draw.randint(1, 3)))
        board = Board.hide(secret, hidden=draw.choice(["", "'"]), partial=draw.random() < 0.2)
        if board.partial:
            board = Board(secret[0] + board.pattern[1:], hidden=board.hidden, partial=True)
        for letter in draw.sample("abcde", draw.randint(0, 3)):
            board = board.after(letter, secret)
        if not board.solved:
            yield words, board


def fits(word, squares, board):
    return len(word) == len(squares) and all(
        board.is_callable(c) and c not in board.called if square == "_" else c == square
        for square, c in zip(squares, word, strict=True)
    )


def agrees(word, squares, board):
    known = set(board.called + squares) - {"_"}
    return len(word) == len(squares) and all((c in word) == (c in squares) for c in known)


@pytest.mark.parametrize(("kind", "keeps"), [(DictionaryGuesser, fits), (ClassroomGuesser, agrees)])
def test_list_guessers_keep_to_their_definitions(kind, keeps):
    for words, board in random_cases(400):
        slots = [squares for squares in board.pattern.split() if "_" in squares]
        lists = [[w for w in words if keeps(w, squares, board)] for squares in slots]
        legal = board.uncalled(ORDER)
        miss, best = min(
            (prod(Fraction(sum(c not in w for w in left), len(left)) for left in lists if left), c)
            for c in legal
        )
        assert kind(words).guess(board) == (best if miss < 1 else legal[0])


def test_the_classroom_strategy_is_blind_to_positions():
    words, board = ["abc", "dad", "dda", "eda"], Board("a__")
    assert (DictionaryGuesser(words).guess(board), ClassroomGuesser(words).guess(board)) == (
        "b",
        "d",
    )


def test_dictionary_answers_are_the_listed_ways_to_fill_the_board():
    words = ["ab", "ac", "bc", "cb"]
    board = Board("a_ & __", rejected=("ab & bc", "ac & bc", "ad & bc", "nonsense"))
    texts = [text for text in map(" & ".join, product(words, words)) if board.fits(text)]
    assert DictionaryGuesser(words).answers(board, 9) == [(text, 1 / 2) for text in texts]
    assert texts == ["ab & cb", "ac & cb"]
    board = Board("__", rejected=("cb",))
    assert DictionaryGuesser(words).answers(board, 1) == [("ab", 1 / 3)]
    assert [DictionaryGuesser(words, c).solve(board) for c in (0.3, 0.4, None)] == [
        "ab",
        None,
        None,
    ]


def test_a_list_is_read_in_its_normal_form():
    assert DictionaryGuesser(["Ab", "ab", "AB\r", "cd", "ce", ""]).guess(Board("__")) == "c"
    assert DictionaryGuesser(["да", "ад", "яд"]).alphabet == "дая"
    assert DictionaryGuesser(["año"]).alphabet == ORDER + "ñ"
    assert DictionaryGuesser([]).guess(Board("__")) == WindowGuesser([]).guess(Board("__")) == "e"


def test_the_cache_of_guesses_is_bounded(monkeypatch):
    monkeypatch.setattr(dictionary, "CACHED_BOARDS", 3)
    guesser = DictionaryGuesser(["alphabet"])
    assert lmsolve.play("alphabet alphabet", guesser).misses == 0
    assert len(guesser._guesses) <= 3


def test_a_guesser_that_has_played_before_guesses_as_a_new_one():
    for words, _ in random_cases(12):
        guesser = DictionaryGuesser(words)
        for secret, hidden in product([*words[:8], "abed"], ["", "'"]):
            for move in lmsolve.play(secret, guesser, None, hidden=hidden).moves:
                assert move.guess == DictionaryGuesser(words).guess(move.board)


def test_frequency_order():
    record = lmsolve.play("z's", FrequencyGuesser(), None, hidden="'")
    assert "".join(move.guess for move in record.moves) == ORDER + "'"


def test_random_guesses_are_uniform_and_repeatable():
    board = Board("a__", "b", hidden="'")
    guesses = [RandomGuesser("abcd", seed).guess(board) for seed in range(900)]
    assert guesses == [RandomGuesser("abcd", seed).guess(board) for seed in range(900)]
    assert Counter(guesses) == pytest.approx(dict.fromkeys("cd'", 300), abs=45)


def test_windows_vote_as_defined():
    for words, board in random_cases(150):
        guesser, legal, score = WindowGuesser(words), board.uncalled(ORDER), Counter()
        for n, weight in enumerate(guesser.weights, 1):

            def windows(texts, n=n):
                return [f" {t} "[i : i + n] for t in texts for i in range(len(t) + 3 - n)]

            counts = Counter(windows(words))
            for window in windows(board.pattern.split()):
                fit = {c: counts[window.replace("_", c)] for c in legal if window.count("_") == 1}
                score.update({c: weight * k / sum(fit.values()) for c, k in fit.items() if k})
        assert score[guesser.guess(board)] == pytest.approx(max(score.values(), default=0))


@pytest.mark.parametrize("name", ["random", "frequency", "classroom", "dictionary", "window"])
def test_no_guess_where_there_is_none_to_make(name):
    guesser = registry.make(name, words=["cat"])
    for board, cause in (Board("cat"), "no blanks"), (Board("___", ORDER), "every letter"):
        with pytest.raises(InputError, match=cause):
            guesser.guess(board)


def test_a_guesser_that_is_made_already_may_be_named(monkeypatch):
    monkeypatch.setattr(lmsolve, "agent", agent := lmsolve.FrequencyGuesser(), raising=False)
    assert registry.make("lmsolve:agent") is agent


def test_the_registry_hands_a_guesser_what_it_takes():
    guesser = registry.make("lmsolve:RandomGuesser", words=["да"], seed=7)
    assert (guesser.alphabet, guesser.seed) == ("ад", 7)
    assert "да" in registry.make("dictionary", lmsolve.train(["да"])).words


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("entorpy", {}, "use random, "),
        ("no_such_module:Guesser", {}, "cannot import"),
        ("lmsolve:__version__", {}, "not a class or function"),
        ("builtins:dict", {}, "makes no guesser"),
        ("entropy", {}, "cannot be made.*model"),
        ("frequency", {"width": 3}, "takes no width"),
    ],
)
def test_the_registry_says_what_is_wrong(name, options, cause):
    with pytest.raises(InputError, match=cause):
        registry.make(name, words=["cat"], **options)


def test_an_agent_that_needs_no_model_starts_without_numpy():
    script = (
        "import lmsolve, sys, types; from lmsolve.guessers import registry;"
        "agent = registry.make(lambda: types.SimpleNamespace(guess=lambda board: 'a'));"
        "sys.exit(not lmsolve.play('a', agent).won or 'numpy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_a_guesser_named_by_its_file_is_told_the_module():
    with pytest.raises(InputError, match="mine:Follower"):
        registry.find("mine.py:Follower")


def test_the_unigram_guesser_knows_frequencies_and_no_context():
    model = lmsolve.train(["red cat"] * 30 + ["big cut"] * 60, novelty=0.0)
    unigram, board = lmsolve.UnigramGuesser(model), Board("red c_t")
    assert (lmsolve.EntropyGuesser(model).guess(board), unigram.guess(board)) == ("a", "u")
    alone = unigram.answers(Board("c_t"), 1)[0].probability
    assert alone == pytest.approx(2 / 3, abs=0.02)
    for word in "red", "big":
        assert unigram.answers(Board(f"{word} c_t"), 1) == [(f"{word} cut", pytest.approx(alone))]


def test_the_unigram_guesser_counts_the_words_of_a_list_of_phrases():
    unigram = lmsolve.UnigramGuesser(lmsolve.Weighted({"red cat": 1, "big cut": 3}))
    assert unigram.answers(Board("red c_t"), 1) == [("red cut", pytest.approx(0.75))]


class Opaque:
    """A prior that cannot list its words."""

    alphabet = "acdghot"

    def belief(self, board):
        return lmsolve.Weighted(["hot dog", "hot cat"]).belief(board)


@pytest.mark.parametrize("name", sorted(registry.GUESSERS.keys() - {"chat"}))
def test_every_guesser_is_made_from_any_prior(name):
    phrases, listed = lmsolve.Weighted(["hot dog", "hot cat"]), Opaque()
    listed.vocabulary = ["hot", "dog", "cat"]
    for prior in phrases, lmsolve.Rescored(phrases, lambda texts, _: [0] * len(texts)), listed:
        assert lmsolve.play("hot dog", registry.make(name, prior), None).won
    if name == "unigram" or "words" in registry.parameters(name):
        with pytest.raises(InputError, match="Opaque has no vocabulary"):
            registry.make(name, Opaque())
    else:
        assert lmsolve.play("hot dog", registry.make(name, Opaque()), None).won


@pytest.mark.parametrize("name", sorted(registry.GUESSERS.keys() - {"chat"}))
def test_every_guesser_keeps_its_models_language(name):
    guesser = registry.make(name, lmsolve.train(["ışık", "incir"], language="tr"))
    assert lmsolve.play("IŞIK", guesser, None).secret == "ışık" and "w" not in guesser.alphabet
