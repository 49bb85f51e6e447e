import csv
import random
from dataclasses import replace

import numpy as np
import pytest

import lmsolve
from lmsolve import Board, InputError
from lmsolve.lm.tilting import tilt
from lmsolve.lm.words import Component, WordModel
from lmsolve.loading import model_file

FOODS = ["hot soup", "cold soup", "hot toast", "jam on toast", "zorbleberry jam", "cold jam"]
PLACES = ["old town", "hot sand", "cold lake", "town by a lake", "old road", "sand road"]


@pytest.fixture(scope="module")
def puzzles(tmp_path_factory):
    path = tmp_path_factory.mktemp("corpus") / "puzzles.csv"
    rows = [
        (f"{opening} {text}", category)
        for category, texts in (("Food & Drink", FOODS), ("Place", PLACES))
        for opening in ("", "the", "my", "some", "that")
        for text in texts
    ]
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([("phrase", "category"), *rows])
    return path


@pytest.fixture(scope="module")
def adapted(english, puzzles):
    return lmsolve.train(puzzles, base=english)


def test_adapting_learns_the_corpus_and_keeps_the_base(english, adapted):
    assert "zorbleberry" in adapted.vocabulary and "zorbleberry" not in english.vocabulary
    assert adapted.score("hot toast") > english.score("hot toast") + 5
    board = Board("_hee_ __ ___t_ne", "as")
    assert lmsolve.EntropyGuesser(adapted).answers(board)[0].text == "wheel of fortune"
    assert adapted.provenance["base"]["fingerprint"] == english.fingerprint


@pytest.mark.parametrize("food", ["Food & Drink", "FOOD AND DRINK", "food&drink"])
def test_a_category_changes_the_answer(adapted, food):
    def top(category):
        board = Board("hot s___", partial=True, category=category)
        return lmsolve.Posterior(adapted, board).answers()[0].text

    assert (top(food), top("place")) == ("hot soup", "hot sand")
    assert adapted.score("hot soup", "Song Lyrics") == adapted.score("hot soup")


@pytest.mark.parametrize("history", ["", "hot", "jam on", "qqq", "of the"])
def test_an_adapted_model_sums_to_one(adapted, history):
    older, last = [0, 1, *adapted.vocabulary.find(history.split())][-2:]
    rows = np.array([(older, last, 0)] * adapted.vocabulary.size, np.int32)
    rows[:, 2] = range(len(rows))
    assert adapted.words.probabilities(rows, "place").sum() == pytest.approx(1)


def test_adapting_adds_to_a_category_of_the_same_name_and_keeps_the_others(english, adapted):
    assert adapted.categories == english.categories
    assert adapted.score("zorbleberry jam", "food") > adapted.score("zorbleberry jam", "place") + 1
    for text, category in ("apple pie", "food"), ("a baker", "occupation"), ("paris", "on the map"):
        assert adapted.score(text, category) > adapted.score(text, "place") + 3
    # The corpus has 0.3 of each word of a category that it says nothing of.
    lost = english.score("pastry chef", "occupation") - adapted.score("pastry chef", "occupation")
    assert 0 < lost < 2 and adapted.score("zorbleberry", "occupation") > -30


def test_a_category_of_the_corpus_starts_from_the_base_s_nearest():
    def rows(**categories):
        return [{"phrase": t, "category": c} for c, texts in categories.items() for t in texts]

    base = lmsolve.train(rows(pet=["a cat", "a dog"], tool=["a saw", "a nail"]))
    model = lmsolve.train(rows(pets=["a rat"], bird=["a hen"]), base=base)
    assert model.categories == ["bird", "pet", "pets", "tool"]
    for name in ("pet", "pets"):
        assert model.score("a cat", name) > model.score("a saw", name)
        assert model.score("a rat", name) > model.score("a hen", name)


def test_an_adapted_model_costs_what_its_corpus_adds(adapted, tmp_path):
    adapted.save(tmp_path / "adapted.npz")
    assert (tmp_path / "adapted.npz").stat().st_size < model_file().stat().st_size + 1_000_000
    again = lmsolve.load(tmp_path / "adapted.npz")
    for category in (None, "place", "event"):
        assert again.scores(FOODS, category).tolist() == adapted.scores(FOODS, category).tolist()


def test_categories_need_no_base(puzzles):
    model = lmsolve.train(puzzles)
    assert model.categories == ["food and drink", "place"]
    assert model.score("hot soup", "Food & Drink") > model.score("hot soup", "Place")


def test_a_given_weight_is_the_corpus_s_exact_part():
    base = lmsolve.train(["ab", "ba"], novelty=0)
    for weight, part in ((0.25, 0.25), (None, 0.3)):
        model = lmsolve.train(["ab", "bb"], base=base, weight=weight)
        expected = np.array([1, 1 - part, part]) / 4
        assert 2 ** model.scores(["ab", "ba", "bb"]) == pytest.approx(expected)


def test_adapting_folds_accents_and_learns_other_new_letters():
    model = lmsolve.train(["bébé", "zebra"], base=lmsolve.train(["abe", "bar"]))
    assert (model.alphabet, sorted(model.vocabulary)) == ("aberz", ["abe", "bar", "bebe", "zebra"])


def test_adapting_moves_novelty_to_the_share_of_held_out_words_that_are_new():
    base = lmsolve.train(["ab", "ba"], novelty=0.1)
    # A thousand words, half of which come only once, against the thousand that the base counts for.
    texts = [f"ab c{i:09b}".translate({48: "a", 49: "b"}) for i in range(500)]
    assert lmsolve.train(texts, base=base).novelty == pytest.approx((500 + 100) / 2000)


def test_adapting_twice_and_in_any_order(language, tmp_path):
    base = lmsolve.train(language(0), kind="phrases")
    texts = language(1)
    once = lmsolve.train(texts, base=base, kind="phrases")
    random.Random(0).shuffle(texts)
    assert lmsolve.train(texts, base=base, kind="phrases").fingerprint == once.fingerprint
    twice = lmsolve.train(language(2), base=once, kind="phrases")
    twice.save(tmp_path / "twice.npz")
    assert np.array_equal(lmsolve.load(tmp_path / "twice.npz").scores(texts), twice.scores(texts))


def test_a_saved_base_adapts_as_it_did_in_memory(tmp_path):
    base = lmsolve.train(["ab", "ba"])
    base.save(tmp_path / "base.npz")
    bases = base, lmsolve.load(tmp_path / "base.npz")
    assert [lmsolve.train(["bb"], base=each).spelling.derives for each in bases] == [False, False]


def test_a_tilt_multiplies_and_renormalises_every_context(language):
    model = lmsolve.train(language(3, words=8), kind="phrases")
    size = model.vocabulary.size
    lean = np.append([1, 1, 1], np.random.default_rng(0).uniform(0.1, 5, size - 3))
    tilted = WordModel([replace(model.words.components[0], lean=lean)])
    for older, last in np.ndindex(size, size):
        rows = np.array([(older, last, word) for word in range(size)], np.int32)
        expected = model.words.probabilities(rows) * lean
        assert tilted.probabilities(rows) == pytest.approx(expected / expected.sum())


def test_a_tilt_refuses_what_it_would_get_wrong(language):
    model = lmsolve.train(language(3), kind="phrases", letter_order=4)
    with pytest.raises(InputError, match="up to 3"):
        tilt(model.letters.ngram, np.ones(model.codec.size))


def test_classes_are_known_by_their_shape_and_not_their_name(language):
    base = lmsolve.train(language(0), kind="phrases", word_order=2)
    size = base.vocabulary.size
    tokens = np.append([0, 1, 2], 3 + np.arange(size - 3) % 2).astype(np.int32)
    ngram = lmsolve.train(["a b", "b a a"], kind="phrases", word_order=2).words.components[0].ngram
    parity = Component("parity", ngram, tokens, 1 / np.bincount(tokens)[tokens], np.ones(size))
    for components, added in (([parity], ["category parity"]), ([], [])):
        words = WordModel([replace(base.words.components[0], name="classes"), *components])
        adapted = lmsolve.train(language(1), kind="phrases", base=replace(base, words=words))
        assert [c.name for c in adapted.words.components][len(components) + 2 :] == added


def test_novelty_by_the_documented_rule():
    assert lmsolve.train(["a", "b"]).novelty == 0.1
    assert lmsolve.train({"a": 8, "b": 1, "c": 1}).novelty == pytest.approx(0.2)
    assert lmsolve.train({"a": 0.8, "b": 0.1, "c": 0.1}).novelty == pytest.approx(0.2)


def test_real_weights_are_kept_in_proportion():
    model = lmsolve.train({"ab": 1e-20, "ba": 3e-5, "bb": 0.7}, novelty=0)
    scores = model.scores(["ab", "ba", "bb"])
    assert 2 ** (scores - scores[-1]) == pytest.approx(np.array([1e-20, 3e-5, 0.7]) / 0.7)


def test_a_few_foreign_words_do_not_sink_training():
    draw = random.Random(0)
    words = {"".join(draw.choices("abcdefgh", k=8)) for _ in range(2000)}
    model = lmsolve.train([*words, *(chr(0x4E00 + i) for i in range(400))])
    assert set("abcdefgh") < set(model.alphabet) and all(w in model.vocabulary for w in words)
    with pytest.raises(InputError, match="400 letters"):
        lmsolve.train([chr(0x4E00 + i) for i in range(400)])


@pytest.mark.parametrize(
    "options",
    [
        {"letter_order": 0},
        {"letter_order": 2.5},
        {"word_order": 4},
        {"novelty": float("nan")},
        {"weight": 0.5},
        {"smoothing": "laplace"},
        {"smoothing": "add-k", "k": 0},
    ],
)
def test_bad_options_get_a_message(options):
    with pytest.raises(InputError):
        lmsolve.train(["a"], **options)
