import random
from collections import Counter

import pytest

from lmsolve import InputError, generate, search

WORDS = ["tiger", "Sea lion", "ox", "level", "antelope", "emu", "crocodile", "yak"]


@pytest.mark.parametrize("paths", ["all", "E", "forward", "all,bent", "snake4", "snake8"])
@pytest.mark.parametrize("filler", ["uniform", "english", "words"])
def test_each_word_occurs_once_where_the_key_says(paths, filler):
    key = generate(WORDS, (9, 12), paths=paths, filler=filler, seed=3)
    assert (key.grid.height, key.grid.width) == (9, 12)
    assert [match.word for match in key] == WORDS
    assert search(list(key.grid), WORDS, paths) == key


def test_the_seed_decides_the_puzzle():
    grids = [list(generate(WORDS, seed=seed).grid) for seed in (1, 1, 2)]
    assert grids[0] == grids[1] != grids[2]


def test_filler_never_repeats_a_word_even_in_a_small_alphabet():
    draw = random.Random(0)
    words = sorted({"a" + "".join(draw.choices("abc", k=4)) + "c" for _ in range(6)})
    assert generate(words, 12, filler="words").counts.tolist() == [1] * len(words)


def test_a_word_inside_another_is_hidden_with_it():
    key = generate(["rain", "rainbow", "stop", "pots", "Rain"], 8)
    rain, rainbow, stop, pots = key
    assert rain.cells == rainbow.cells[:4] and stop.cells == pots.cells[::-1]


def test_the_message_takes_the_first_free_cells():
    assert generate(WORDS, 12, message="Well done, you!").leftover.startswith("welldoneyou")


def test_fillers_have_their_frequencies():
    english = Counter(generate(["jackdaws"], 60, filler="english").leftover)
    uniform = Counter(generate(["jackdaws"], 60).leftover)
    assert english["e"] > 20 * english["z"] and uniform["e"] < 2 * uniform["z"]


@pytest.mark.parametrize("words", [["кошка", "собака"], ["straße", "größe"], ["किताब", "पानी"]])
def test_other_alphabets(words):
    assert [match.word for match in search(list(generate(words, 8).grid), words)] == words


@pytest.mark.parametrize(
    ("words", "options", "message"),
    [
        ([], {}, "no words"),
        (["?!"], {}, "1 to 100 letters"),
        (["elephant"], {"size": 5}, "'elephant' fit"),
        (["elephant"], {"paths": "bent"}, "'elephant' fit"),
        (["cat"], {"size": 3, "message": "far too long"}, "message fit"),
        (["rain", "train", "rainbow"], {}, "part of 'train' and 'rainbow'"),
        (["aa"], {"filler": "words"}, "exactly once"),
        (["cat"], {"size": 0}, "empty"),
        (["cat"], {"size": 6000}, "may have"),
        (["cat"], {"seed": -1}, "negative"),
        (["cat"], {"filler": "klingon"}, "unknown filler"),
    ],
)
def test_what_cannot_be_made_is_named(words, options, message):
    with pytest.raises(InputError, match=message):
        generate(words, **options)
