"""Grids with no list, and hidden messages."""

import math

import pytest

import lmsolve
from lmsolve import InputError, discover, generate, read_message

WORDS = ["mountain", "kitchen", "rainbow", "teacher", "umbrella", "hospital", "morning", "bicycle"]


@pytest.fixture(scope="module")
def english():
    return lmsolve.load()


def test_planted_words_are_found_without_their_fragments(english):
    key = generate(WORDS, 12, seed=1)
    found = discover(key.grid, english)
    words = [match.word for match in found.matches]
    assert len(set(found.matches) & set(key)) >= 7 and len(words) <= 10
    assert not {"mount", "rain", "teach", "each", "itch", "cycle"} & set(words)
    assert found.chances == sorted(found.chances) and len(found.chances) == len(words)
    assert found.message == ""


def test_the_chance_is_that_of_filler_spelling_the_word():
    model = lmsolve.train(["abcdabdc", "dcba", "badcab"])
    key = generate(["abcdabdc"], (1, 400), paths="E", filler="words")
    found = discover(key.grid, model, paths="E")
    assert key[0] == found.matches[0]
    assert found.chances[0] == pytest.approx(1 - math.exp(-393 / 4**8), rel=0.25)


def test_a_message_is_not_taken_for_planted_words(english):
    key = generate(WORDS, 12, message="practice makes perfect", seed=2)
    found = discover(key.grid, english)
    assert found.message == "practice makes perfect"
    assert not {"practice", "perfect"} & {match.word for match in found.matches}


@pytest.mark.parametrize(
    ("letters", "message"),
    [
        ("THEEARLYBIRDCATCHESTHEWORM", "the early bird catches the worm"),
        ("dontgiveupxqzjvkwqpzxjqvgkzw", "don't give up"),
        ("xqzjvkwqpzxjqvgkzw", ""),
        ("привет123", ""),
        ("", ""),
    ],
)
def test_left_over_letters_are_parted_into_words(english, letters, message):
    assert read_message(letters, english) == message


def test_a_grid_of_holes_holds_nothing(english):
    assert discover(["..", ".."], english).matches == []


def test_what_cannot_be_judged_is_refused():
    model = lmsolve.train(["a", "be"])
    with pytest.raises(InputError, match="bend"):
        discover(["cat"], model, "snake4")
    with pytest.raises(InputError, match="100,000 cells"):
        discover(["a" * 400] * 400, model)
    with pytest.raises(InputError, match="no words of 3"):
        discover(["cat"], model)
