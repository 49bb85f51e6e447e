"""Grids with no list, and hidden messages."""

import math

import pytest

import lmsolve
from lmsolve import InputError, boggle, discover, generate, read_message

WORDS = ["mountain", "kitchen", "rainbow", "teacher", "umbrella", "hospital", "morning", "bicycle"]


def test_planted_words_are_found_without_their_fragments(english):
    key = generate(WORDS, 12, seed=1)
    found = discover(key.grid, english)
    words = [match.word for match in found.matches]
    assert len(set(found.matches) & set(key)) >= 7 and len(words) <= 10
    assert not {"mount", "rain", "teach", "each", "itch", "cycle"} & set(words)
    assert found.chances == sorted(found.chances) and len(found.chances) == len(words)
    assert found.message == ""


def test_the_number_of_words_is_judged_from_the_grid(english):
    """A short word counts as planted among many others, and as chance in a grid of few."""
    crowd = [*WORDS, "elephant", "airport", "library", "holiday", "station", "picture"]
    short = ["moon", "cold", "road"]

    def found(others):
        keys = [generate(others + short, 16, filler="english", seed=seed) for seed in range(2)]
        return sum(m.word in short for key in keys for m in discover(key.grid, english).matches)

    assert found(crowd) >= found([]) + 3


def test_the_rarity_of_words_is_judged_from_the_grid(english):
    """A rare word counts as planted among other rare ones, and as chance among common ones."""
    rare = ["porcupine", "flamingo", "barnacle", "mongoose", "pelican", "antelope", "gazelle"]
    doubtful = ["heron", "otter", "llama", "bison", "hyena"]

    def found(others):
        keys = [generate(others + doubtful, 16, filler="english", seed=seed) for seed in range(2)]
        return sum(m.word in doubtful for key in keys for m in discover(key.grid, english).matches)

    assert found(rare) >= found(WORDS) + 2


def test_a_small_easy_puzzle_gives_up_its_rarer_words(english):
    grid = ["WRENXQ", "BZKPLM", "ROBINT", "JXQVCD", "HERONZ", "QKXJVB"]
    assert {match.word for match in discover(grid, english).matches} == {"wren", "robin", "heron"}


def test_planted_words_may_wrap(english):
    key = generate(WORDS, 12, wrap=True, seed=1)
    assert len(set(discover(key.grid, english).matches) & set(key)) >= 7
    assert len(set(discover(list(key.grid), english).matches) & set(key)) < 7


def test_discovery_follows_the_models_language(english):
    words = ["kırmızı", "bilgisayar", "ışıklar"]
    model = lmsolve.train([*words, "kirmizi", "deniz", "çocuk"], language="tr")
    key = generate(words, 10, language="tr")
    assert set(discover(list(key.grid), model).matches) == set(key)
    with pytest.raises(InputError, match=r"no such letters .* --model"):
        discover(generate(["кошка"], 8).grid, english)


def test_boggle_lists_each_word_once_and_the_likeliest_first():
    counts = {"tea": 3, "quite": 5, "tie": 9, "it": 20, "tit": 7, "quit": 1, "cat": 8, "ate": 2}
    model, board = lmsolve.train(counts), [["Qu", "I", "X"], ["E", "T", "X"], ["A", "E", "X"]]

    def words(**options):
        return [match.word for match in boggle(board, model, **options)]

    assert words() == ["tie", "quite", "tea", "ate", "quit"]
    assert words(shortest=4) == ["quite", "quit"] and words(shortest=2)[0] == "it"
    assert words(paths="snake4") == ["quite", "tea", "quit"]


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
    with pytest.raises(InputError, match="10,000 cells"):
        boggle(["a" * 101] * 100, model)
    with pytest.raises(InputError, match="no words of 3"):
        discover(["cat"], model)
