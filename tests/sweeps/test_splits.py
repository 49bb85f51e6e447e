import hashlib
from datetime import date

import pytest

from lmsolve import InputError
from lmsolve.sweeps.plan.settings import Secrets
from lmsolve.sweeps.plan.splits import held_out, split

AIRED = """Puzzle,Category,Date,Round
WET PAINT,Thing,1/5/21,BR
Wet  Paint,Sign,12/30/19,R1
DRY TOAST,Food,3/3/21,R1
DRY TOAST,Food,2/2/20,BR
COLD TEA,Food,2/3/20,R2
RED BLUE GREEN,Colors,1/1/18,R2^
RED BLUE GREEN,Colors,1/1/21,BR
ROUTE 66,Place,2/4/20,BR
NEXT YEAR,Event,1/1/22,BR
"""


def texts(secrets):
    return [secret.text for secret in secrets]


@pytest.fixture
def aired(tmp_path):
    def read(**options):
        (tmp_path / "aired.csv").write_text(AIRED)
        dated = {"split": "date", "date_format": "%m/%d/%y", "since": 2020, "until": 2021}
        return split(tmp_path / "aired.csv", Secrets(file="aired.csv", **dated | options), 0)

    return read


def test_a_hash_split_plays_odd_digests_in_order_whatever_the_file_repeats(words, tmp_path):
    digests = {word: hashlib.sha256(word.encode()).digest() for word in words}
    path = tmp_path / "words.txt"
    path.write_text("\n".join([*words[::-1], *map(str.upper, words), "", "123"]))
    halves = split(path, Secrets(file="words.txt", split="hash"), 0)
    assert texts(halves.test) == sorted((w for w in words if digests[w][-1] % 2), key=digests.get)
    assert sorted(texts(halves.test + halves.training)) == words
    assert set(split(path, Secrets(file="words.txt", split="hash"), 1).test) != set(halves.test)


def test_a_larger_share_holds_the_smaller():
    tenth, third = ({n for n in range(5000) if held_out(str(n), 7, s)} for s in (0.1, 0.3))
    assert tenth < third
    assert (len(tenth), len(third)) == pytest.approx((500, 1500), abs=100)


def test_a_repeat_belongs_to_its_first_date(aired):
    halves = aired(match="[A-Za-z ]+", skip={"Round": r"\^"})
    assert halves.training == [("wet paint", "Sign")]
    assert sorted(texts(halves.test)) == ["cold tea", "dry toast", "red blue green"]


def test_only_picks_secrets_and_leaves_training_whole(aired):
    halves = aired(only={"round": "^BR$"}, until=date(2020, 2, 3))
    assert texts(halves.test) == ["dry toast"]
    assert texts(halves.training) == ["red blue green", "wet paint"]


def test_several_words_are_drawn_with_the_seed(words, tmp_path):
    options = Secrets(file="words.txt", words=2, games=100)
    first, again, other = (split(tmp_path / "words.txt", options, s).test for s in (0, 0, 1))
    assert first == again != other
    assert len(first) == 100
    assert all(len(p.text.split()) == 2 and set(p.text.split()) <= set(words) for p in first)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"date_format": "%Y-%m-%d"}, "'1/5/21' is not written %Y-%m-%d"),
        ({"date_column": "dates"}, "did you mean date"),
        ({"skip": {"rond": "x"}}, "did you mean round"),
        ({"since": 2030}, "no secrets are left"),
        ({"since": 2000}, "nothing to train on"),
    ],
)
def test_a_split_that_cannot_be_made_says_why(aired, options, message):
    with pytest.raises(InputError, match=message):
        aired(**options)


def test_a_line_that_is_no_secret_is_refused():
    with pytest.raises(InputError, match="'snake_case' cannot be played"):
        split(["cat", "snake_case"], Secrets(file="words.txt"), 0)


def test_counts_are_no_part_of_a_secret(tmp_path):
    (tmp_path / "words.txt").write_text("cat 12\ndog 7")
    halves = split(tmp_path / "words.txt", Secrets(file="words.txt"), 0)
    assert sorted(texts(halves.test)) == ["cat", "dog"]


@pytest.mark.parametrize(
    ("language", "typed", "played"),
    [
        ("es", ["Canción", "cancion", "AÑO", "ano"], ["ano", "año", "cancion"]),
        ("tr", ["IŞIK", "ışık", "İNCİR"], ["incir", "ışık"]),
    ],
)
def test_texts_that_a_language_plays_alike_count_once(language, typed, played):
    assert sorted(texts(split(typed, Secrets(file=typed, language=language), 0).test)) == played
