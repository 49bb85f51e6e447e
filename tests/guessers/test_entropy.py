import random
from collections import defaultdict
from itertools import combinations

import pytest

import lmsolve
from lmsolve import Board, EntropyGuesser, InputError


def guesser(words, **options):
    return EntropyGuesser(lmsolve.train(words, novelty=0), **options)


def test_the_two_objectives_on_paper():
    # z halves the list: 1 bit at even odds. a is in seven of eight: 0.54 bits, so 4.3 a miss.
    words = ["zab", "zac", "zad", "zae", "fag", "hai", "jak", "lmn"]
    best = guesser(words, objective="bits").letters(Board("___"))[0]
    assert best == pytest.approx(("z", 0.5, 1.0))
    best = guesser(words).letters(Board("___"))[0]
    assert best == pytest.approx(("a", 0.875, 0.5436), abs=1e-4)


def test_bits_are_not_chased_once_the_answer_is_known():
    assert guesser({"ab": 10**6, "ac": 1, "ad": 1}, objective="bits").guess(Board("__")) == "a"


def test_rounding_breaks_no_tie():
    prior = lmsolve.Weighted({"a": 0.3, "b": 0.1 + 0.2, "c": 0.2})
    for objective in "misses", "bits":
        letters = EntropyGuesser(prior, objective).letters(Board("_"))
        assert [option.letter for option in letters] == ["a", "b", "c"]


def test_a_certain_letter_is_free():
    assert guesser(["qab", "qba", "qcc"]).guess(Board("___")) == "q"


def test_the_last_life_goes_on_the_likeliest_letter():
    # a is in six of seven words, but always first. z is in five, each time in other places.
    words = ["azbcd", "aezfg", "ahizj", "aklmz", "azzno", "apqrs", "tuvwx", "yyyyz"]
    player = guesser(words[:-1])
    assert player.guess(Board("_____", lives=2)) == "z"
    assert player.guess(Board("_____", lives=1)) == "a"


def test_solve_waits_for_its_confidence():
    words = {"cat": 8, "cot": 2}
    assert guesser(words).solve(Board("c_t")) is None
    assert guesser(words, confidence=0.9).solve(Board("c_t")) is None
    assert guesser(words, confidence=0.8).solve(Board("c_t")) == "cat"
    assert guesser(words, confidence=1).solve(Board("c_t", "a")) == "cot"


@pytest.mark.parametrize("novelty", [0, 0.2])
@pytest.mark.parametrize("order", [1, 3])
def test_picks_are_the_best_by_brute_force(language, enumerated, novelty, order):
    texts = language(order, letters="abcdef", words=30)
    model = lmsolve.train(texts, kind="phrases", word_order=order, letter_order=3, novelty=novelty)
    for secret in random.Random(0).sample([t for t in texts if 4 <= len(t) <= 5], 6):
        truth = enumerated(model, board := Board.hide(secret))

        def chance(called, truth=truth):
            best = defaultdict(float)
            for text, p in truth.items():
                shown = tuple(c in called and c for c in text)
                best[shown] = max(best[shown], p)
            return sum(best.values())

        picks = EntropyGuesser(model).pick(board, consonants=2, vowels=1)
        assert [letter in "ae" for letter in picks] == [False, False, True]
        most = max(chance((*pair, v)) for pair in combinations("bcdf", 2) for v in "ae")
        assert chance(picks) == pytest.approx(most)


def test_picks_on_the_english_model(english):
    player = EntropyGuesser(english)
    picks = player.pick(Board("____ ___ ____", "rstlne"), consonants=4, vowels=1)
    assert len(set(picks) - set("rstlne")) == 5
    assert [letter in "aiou" for letter in picks] == [False] * 4 + [True]
    assert player.pick(Board("_a_", "eiou"), consonants=0, vowels=1) == []
    assert len(player.pick(Board("____"), consonants=30, vowels=9)) == 26


def test_bad_requests_get_a_message():
    player = guesser(["ab", "ba"])
    for ask, message in [
        (lambda: player.guess(Board("ab")), "no blanks"),
        (lambda: player.guess(Board("a_", "b")), "every letter"),
        (lambda: player.answers(Board("__"), k=-1), "answers"),
        (lambda: player.pick(Board("__"), consonants=-1), "negative"),
        (lambda: EntropyGuesser(player.model, objective="luck"), "objective"),
    ]:
        with pytest.raises(InputError, match=message):
            ask()


def test_a_fragment_has_answers_but_no_letters_to_call():
    model, fragment = lmsolve.train({"cat": 3, "cot": 1}, novelty=0), lmsolve.Fragment("c_+")
    for player in EntropyGuesser, lmsolve.PlanningGuesser:
        playing = player(model, confidence=0.7)
        assert dict(playing.answers(fragment)) == pytest.approx({"cat": 0.75, "cot": 0.25})
        assert playing.solve(fragment) == "cat"
    listed = lmsolve.DictionaryGuesser(["cat"], confidence=0.5)
    others = lmsolve.RandomGuesser(), lmsolve.FrequencyGuesser(), lmsolve.WindowGuesser(["cat"])
    methods = [playing.letters, playing.blanks, playing.pick, playing.win_rate, listed.solve]
    for method in methods + [each.guess for each in (playing, listed, *others)]:
        with pytest.raises(InputError, match="needs a Board"):
            method(fragment)
        with pytest.raises(InputError, match="make a Board"):
            method("c_t")
