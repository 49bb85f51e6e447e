import random
import zipfile
from collections import Counter
from pathlib import Path

import pytest

import lmsolve
from lmsolve import InputError, generate, search
from lmsolve.grids import filler, generating

WORDS = ["tiger", "Sea lion", "ox", "level", "antelope", "emu", "crocodile", "yak"]


@pytest.mark.parametrize("paths", ["all", "E", "forward", "all,bent", "snake4", "snake8"])
@pytest.mark.parametrize(("fill", "wrap"), [("uniform", 0), ("english", 1), ("words", 0)])
def test_each_word_occurs_once_where_the_key_says(paths, fill, wrap):
    key = generate(WORDS, (9, 12), paths=paths, filler=fill, wrap=bool(wrap), seed=3)
    assert (key.grid.height, key.grid.width) == (9, 12)
    assert [match.word for match in key] == WORDS
    assert search(list(key.grid), WORDS, paths, wrap=bool(wrap)) == key


def test_words_of_a_wrapping_puzzle_do_cross_its_edges():
    key = generate(WORDS, 9, wrap=True)
    assert key.grid.wrap and search(list(key.grid), WORDS).missing


def listed(code):
    with zipfile.ZipFile(Path(filler.__file__).with_name("obscenities.zip")) as lists:
        return [word for word in lists.read(f"{code}.txt").decode().split("\n") if word.isalpha()]


def obscene(key, words):
    """Read every line of the grid both ways, with none of the product's searching."""
    rows = [row.lower() for row in key.grid]
    lines = {}
    for r, row in enumerate(rows):
        for c, letter in enumerate(row):
            for line in (("-", r), ("|", c), ("/", r + c), ("\\", r - c)):
                lines[line] = lines.get(line, "") + letter
    text = " ".join(lines.values())
    text += " " + text[::-1]
    return [word for word in words if word in text]


def test_filler_spells_no_obscenity(monkeypatch, grids=30):
    words = listed("en")
    assert len(words) > 500

    def spoiled():
        keys = (generate(WORDS, 15, filler="english", seed=seed) for seed in range(grids))
        return sum(bool(obscene(key, words)) for key in keys)

    assert spoiled() == 0
    monkeypatch.setattr(generating, "obscenities", lambda *_: [])
    assert spoiled() > grids / 2


@pytest.mark.parametrize(
    ("words", "language", "code"),
    [(["tigre", "gato"], "es", "es"), (["кошка", "собака"], None, "ru")],
)
def test_filler_is_clean_in_other_languages(words, language, code):
    assert not obscene(generate(words, 70, language=language), listed(code))


@pytest.mark.parametrize(("paths", "wrap"), [("snake8", False), ("all", True), ("E", False)])
def test_filler_is_clean_along_every_path(paths, wrap):
    key = generate(["tiger", "emu"], 14, paths=paths, wrap=wrap, filler="english")
    assert search(key.grid, listed("en"), f"all,{paths}") == []


def test_the_users_own_words_are_never_censored():
    key = generate(["classic", "Sussex", "damn"], 10, message="hell", filler="english")
    assert key.missing == [] and key.leftover.startswith("hell")
    assert set(obscene(key, listed("en"))) == {"ass", "sex", "damn"}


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


@pytest.mark.parametrize(
    "words", [["кошка", "собака"], ["straße", "größe"], ["पक्षी", "विद्या"], ["שלום", "מלך"]]
)
def test_other_alphabets_have_filler_of_their_own(words):
    key = generate(words, 12)
    assert [match.word for match in search(key.grid.rows, words)] == words
    assert len(key.grid.alphabet) > 20


def test_letters_and_capitals_are_those_of_the_language():
    spanish = generate(["canción", "año"], 30, language="es")
    assert set("".join(spanish.grid)) == set("ABCDEFGHIJKLMNÑOPQRSTUVWXYZ")
    for language in ("tr", None):
        key = generate(["ışık", "İNCİR"], 9, language=language)
        spelled = ["".join(key.grid.rows[r][c] for r, c in match.cells) for match in key]
        assert spelled == ["IŞIK", "İNCİR"]


def test_a_model_gives_the_filler_its_language_and_frequencies():
    model = lmsolve.train({"ñandú": 9, "sol": 1}, language="es")
    key = generate(["árbol"], 40, model=model)
    counts = Counter(key.leftover)
    assert set(counts) == set("ñandusol") and counts["ñ"] > 3 * counts["s"]
    assert key.grid.language.code == "es"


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
