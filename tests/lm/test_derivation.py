import gzip
import random
from pathlib import Path

import numpy as np
import pytest

import lmsolve

SCOWL = Path(__file__).parents[2] / "corpora/scowl/american-english.gz"


@pytest.fixture(scope="module")
def halves():
    words = gzip.decompress(SCOWL.read_bytes()).decode().split()
    words = [w for w in words if w.isascii() and w.isalpha() and w.islower() and w < "e"]
    random.Random(0).shuffle(words)
    return words[::2], words[1::2]


@pytest.fixture(scope="module")
def model(halves):
    return lmsolve.train(halves[0], novelty=1)


def test_relatives_predict_the_other_half_better_than_letters_alone(halves, model):
    letters_alone = lmsolve.train(halves[0], novelty=1, derive=False)
    assert not len(letters_alone.spelling.derived.vocabulary)
    assert model.scores(halves[1]).mean() > letters_alone.scores(halves[1]).mean() + 0.5


def test_derived_words_are_unlisted_and_leave_the_letters_their_share(halves, model):
    words, probability = model.spelling.derived
    assert set(words).isdisjoint(halves[0])
    assert 0.2 <= probability.sum() <= 0.6
    spelled = 2 ** model.letters.scores(list(words)) * model.spelling.letter_weight
    assert 2 * 2 ** model.scores(words) == pytest.approx(probability[3:] + spelled)
    assert model.spelling.letter_weight * model.spelling.unlisted_mass == pytest.approx(
        1 - probability.sum()
    )


def test_they_are_stored_and_do_not_depend_on_the_order_of_the_list(halves, model, tmp_path):
    model.replace(novelty=0).save(tmp_path / "model.npz")
    loaded = lmsolve.load(tmp_path / "model.npz").replace(novelty=1)
    assert np.array_equal(loaded.scores(halves[1]), model.scores(halves[1]))
    assert lmsolve.train(sorted(halves[0]), novelty=1).fingerprint == model.fingerprint


@pytest.mark.parametrize("length", [2, 12, 40])
def test_a_list_with_no_pattern_derives_nothing(length):
    draw = random.Random(length)
    letters = "abcdefghijklmnopqrstuvwxyzабвгдежзиклмнопрст"
    words = {"".join(draw.choices(letters, k=length)) for _ in range(2500)}
    assert not len(lmsolve.train(words).spelling.derived.vocabulary)


def test_novelty_0_derives_nothing_until_it_is_raised(halves, model, tmp_path):
    lmsolve.train(halves[0], novelty=0).save(tmp_path / "model.npz")
    known = lmsolve.load(tmp_path / "model.npz")
    assert not len(known.spelling.derived.vocabulary)
    assert known.replace(novelty=1).fingerprint == model.fingerprint


def test_a_letter_of_one_word_does_not_spoil_the_rest(halves, model):
    """One of the letter n-grams that judge the proposals has never seen it."""
    odd = lmsolve.train([*halves[0], *(f"b{letter}rking" for letter in "åäöñçø")], novelty=1)
    assert 0.2 <= odd.spelling.derived.probability.sum() <= 0.6
    assert odd.scores(halves[1]).mean() == pytest.approx(model.scores(halves[1]).mean(), abs=0.1)
