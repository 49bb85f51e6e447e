import random
from dataclasses import replace

import numpy as np
import pytest

import lmsolve
from lmsolve import InputError
from lmsolve.lm.symbols import START
from lmsolve.lm.words import Component, WordModel
from lmsolve.training.mixing import MOST_APART, MOST_CLUSTERS, HeldOut, fit_weights


def every_trigram(size):
    return np.array(list(np.ndindex(size, size, size)), np.int32)


@pytest.fixture
def classy(language):
    """A trigram, and a bigram of two classes: the words with even ids, and those with odd."""
    model = lmsolve.train(language(0, words=12), kind="phrases")
    size = model.vocabulary.size
    tokens = np.append([0, 1, 2], 3 + np.arange(size - 3) % 2).astype(np.int32)
    ngram = lmsolve.train(["a b", "b a a"], kind="phrases", word_order=2).words.components[0].ngram
    emission = (tokens != 2) / np.bincount(tokens)[tokens]
    parity = Component("parity", ngram, tokens, emission, np.ones(size))
    return replace(model, words=WordModel([*model.words.components, parity]))


def trusting(model, trust):
    first, second = model.words.catalogue[""]
    words = WordModel({"": [first, second], "x": [replace(first, trust=np.array(trust)), second]})
    return replace(model, words=words)


def test_trust_multiplies_a_weight_at_the_start_and_later_on(classy, tmp_path):
    trusting(classy, [3.0, 0.25]).save(tmp_path / "model.npz")
    words = lmsolve.load(tmp_path / "model.npz").words
    rows = every_trigram(classy.vocabulary.size)
    first, second = classy.words.predictions(rows, None).T
    part = np.where(rows[:, 1] == START, 3 / 4, 1 / 5)
    assert words.probabilities(rows, "x") == pytest.approx(part * first + (1 - part) * second)
    assert words.probabilities(rows) == pytest.approx((first + second) / 2)
    assert words.mixture("x").emission is words.mixture().emission


@pytest.mark.parametrize("trust", [[1.0], [1.0, 0.0], [np.nan, 1.0], [1.0, np.inf]])
def test_a_file_with_bad_trust_is_refused(classy, trust, tmp_path):
    trusting(classy, trust).save(tmp_path / "model.npz")
    with pytest.raises(InputError, match="component"):
        lmsolve.load(tmp_path / "model.npz").score("a", "x")


def test_a_set_has_the_sum_of_its_words(classy):
    size = classy.vocabulary.size
    rows, sets = every_trigram(size), np.arange(size, dtype=np.int32) % 3
    each = classy.words.predictions(rows, None).reshape(-1, size, 2)
    expected = (sets[:, None] == sets) @ each
    assert classy.words.of_sets(rows, sets, None) == pytest.approx(expected.reshape(-1, 2))


def test_a_word_that_never_came_leans_with_its_class(classy):
    words, draw = list(classy.vocabulary), random.Random(0)
    texts = [" ".join(draw.choices(words[4::2], k=3)) for _ in range(200)]
    alone = replace(classy, words=WordModel(classy.words.components[:1]))
    models = (lmsolve.train(texts, base=base, kind="phrases") for base in (classy, alone))
    # Neither of the first two words came, but the others of the first one's class did.
    by_class, plain = (np.divide(*model.words.catalogue[""][0].lean[3:5]) for model in models)
    assert by_class > 1.5 * plain


def held_out(predictions, category, of_length=1.0):
    ones = np.ones(len(category))
    shaped = [np.broadcast_to(x, predictions.shape) for x in (of_length, 1.0, 0.0)]
    return HeldOut(predictions, *shaped, ones[:, None], ones, category, 0 * category + 1, ones)


@pytest.mark.parametrize("categories", [2, 30, MOST_APART + 20])
def test_categories_share_their_trust_with_those_like_them(categories):
    category = np.repeat(np.arange(categories), 40)
    liked = (category % 2) ^ (np.arange(len(category)) % 10 == 0)
    _, trust, clusters = fit_weights(held_out(np.eye(2)[liked] + 0.01, category), categories)
    assert len(trust) <= MOST_CLUSTERS and len(clusters) == categories
    large = np.arange(min(categories, MOST_APART - 1))
    assert (trust[clusters[large], 1].argmax(axis=1) == large % 2).all()


def test_a_component_gains_little_by_knowing_lengths():
    """The first gives each word more, but only as it gives all words of that length more."""
    predictions, category = np.tile([0.3, 0.2], (100, 1)), np.zeros(100, int)
    plain, given = (fit_weights(held_out(predictions, category, x), 1)[0] for x in (1, [0.9, 0.3]))
    assert (plain.argmax(), given.argmax()) == (0, 1)


def test_a_category_of_set_phrases_trusts_its_own_ngram_more():
    draw = random.Random(0)
    words = [a + b for a in "abcdef" for b in "abcdef"]
    rows = []
    for _ in range(300):
        i = draw.randrange(len(words) - 2)
        rows.append({"phrase": " ".join([draw.choice(words), *words[i : i + 2]]), "category": "a"})
        rows.append({"phrase": " ".join(draw.choices(words, k=3)), "category": "b"})
    model = lmsolve.train(rows)
    own = [model.words.components_of(name)[1].weight[3:].mean() for name in "ab"]
    assert own[0] > own[1]
    # A later corpus still gets about the share that it is given.
    later = lmsolve.train(["zz"], base=model, weight=0.25)
    for name in "ab":
        assert later.words.components_of(name)[-1].weight[START] == pytest.approx(0.25, abs=0.02)
        assert later.words.components_of(name)[-1].weight.mean() == pytest.approx(0.25, abs=0.05)
