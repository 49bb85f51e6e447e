"""Our n-grams against nltk.lm wherever the two define one estimator, and against the formulas."""

import random
from collections import Counter, defaultdict
from itertools import product

import numpy as np
import pytest
from nltk.lm import KneserNeyInterpolated, Lidstone, Vocabulary, WittenBellInterpolated

import lmsolve
from lmsolve.lm.smoothing import METHODS, KneserNey
from lmsolve.lm.symbols import END, MARKERS, START, UNKNOWN

DRAW = random.Random(0)
WORDS = sorted(
    {"".join(DRAW.choices("abcde", [8, 5, 3, 2, 1], k=DRAW.randint(1, 6))) for _ in range(400)}
)
PHRASES = [DRAW.choices(WORDS[:7], range(1, 8), k=DRAW.randint(1, 4)) for _ in range(60)]
TEXTS = [" ".join(phrase) for phrase in PHRASES]


def ngrams(sequence, order):
    """Each symbol and the end, with up to `order` - 1 symbols before it, after one start marker."""
    padded = ("<s>", *sequence, "</s>")
    return [padded[max(0, end - order) : end] for end in range(2, len(padded) + 1)]


def fitted(estimator, sequences, order, *extra):
    grams = [
        g[i:] for sequence in sequences for g in ngrams(sequence, order) for i in range(len(g))
    ]
    symbols = {symbol for gram in [*grams, *extra] for symbol in gram}
    oracle = estimator(order, vocabulary=Vocabulary(symbols))
    oracle.fit([[*grams, *extra]])
    return oracle


def histories(symbols, order):
    """Every history that an n-gram of this order can tell apart, seen or not."""
    return [history for n in range(order) for history in product(symbols, repeat=n)]


def context(history, order):
    return ngrams(history, order)[-1][:-1]


def word_row(model, history):
    """The word model's distribution over every id after a history."""
    before = [END, START, *model.vocabulary.find(history)][-2:]
    trigrams = np.array([[*before, word] for word in range(model.vocabulary.size)], np.int32)
    return dict(
        zip([*MARKERS, *model.vocabulary], model.words.probabilities(trigrams), strict=True)
    )


def assert_letters_match(model, order, oracle):
    for history in histories("abcde", order):
        for symbol, p in model.letters.next_symbols("".join(history)).items():
            assert p == pytest.approx(oracle(symbol, context(history, order)), rel=1e-9)


@pytest.mark.parametrize("order", [1, 2, 4])
def test_witten_bell_letters(order):
    model = lmsolve.train(WORDS, letter_order=order, smoothing="witten-bell")
    oracle = fitted(WittenBellInterpolated, WORDS, order, ("<unk>",))  # which we count once
    assert_letters_match(model, order, oracle.score)


@pytest.mark.parametrize("order", [1, 2, 3])
def test_witten_bell_words(order):
    model = lmsolve.train(TEXTS, word_order=order, smoothing="witten-bell")
    oracle = fitted(WittenBellInterpolated, PHRASES, order)
    for history in histories(WORDS[:7], order):
        for word, p in word_row(model, history).items():
            assert p == pytest.approx(oracle.score(word, context(history, order)), rel=1e-9)


@pytest.mark.parametrize(("order", "k"), [(2, 1.0), (3, 0.1)])
def test_add_k_letters(order, k):
    model = lmsolve.train(WORDS, letter_order=order, smoothing="add-k", k=k)
    # nltk spreads k over its whole vocabulary, so the start marker must not be in it. As its
    # unknown label, it stands in contexts for the start and as an outcome for our `<unk>`.
    oracle = Lidstone(k, order, vocabulary=Vocabulary([*"abcde", "</s>"]))
    oracle.fit([[gram for word in WORDS for gram in ngrams(word, order)]])
    assert_letters_match(model, order, oracle.score)


@pytest.mark.parametrize(("order", "k"), [(1, 1.0), (2, 1.0), (3, 0.1)])
def test_add_k_words(order, k):
    model = lmsolve.train(TEXTS, word_order=order, smoothing="add-k", k=k)
    # Here nltk's unknown label stands for the start in contexts, and for the end as an outcome.
    oracle = Lidstone(k, order, vocabulary=Vocabulary(list(model.vocabulary)))
    oracle.fit([[gram for phrase in PHRASES for gram in ngrams(phrase, order)]])
    for history in histories(WORDS[:7], order):
        row = word_row(model, history)
        for word in (*model.vocabulary, "</s>"):
            assert row[word] == pytest.approx(oracle.score(word, context(history, order)), rel=1e-9)


def test_kneser_ney_words_with_one_discount(monkeypatch):
    """nltk has one discount where we have three, and only its bigram's base is ours."""
    monkeypatch.setattr(KneserNey, "discounts", lambda *_: (0.1, 0.1, 0.1))
    model = lmsolve.train(TEXTS, word_order=2)
    oracle = fitted(KneserNeyInterpolated, PHRASES, 2)
    for history in histories(WORDS[:7], 2):
        for word, p in word_row(model, history).items():
            assert p == pytest.approx(oracle.score(word, context(history, 2)), rel=1e-9)


def modified_kneser_ney(sequences, order):
    """Chen and Goodman's estimator, straight from its definition. nltk does not have it."""
    counts = Counter(gram for sequence in sequences for gram in ngrams(sequence, order))
    for n in range(order, 1, -1):
        counts.update([gram[1:] for gram in counts if len(gram) == n])
    counts["<unk>",] = 1
    following, discounts = defaultdict(dict), {}
    for gram, count in counts.items():
        following[gram[:-1]][gram[-1]] = count
    for n in range(2, order + 1):
        t = Counter(count for gram, count in counts.items() if len(gram) == n)
        discounts[n] = (0.5, 1.0, 1.5)
        if all(t[c] for c in (1, 2, 3, 4)):
            y = t[1] / (t[1] + 2 * t[2])
            estimated = [c - (c + 1) * y * t[c + 1] / t[c] for c in (1, 2, 3)]
            discounts[n] = estimated if min(estimated) > 0 else discounts[n]

    def probability(symbol, before):
        seen = following[before]
        if not before:
            return seen.get(symbol, 0) / sum(seen.values())
        if not seen:
            return probability(symbol, before[1:])
        cut = {s: discounts[len(before) + 1][min(c, 3) - 1] for s, c in seen.items()}
        kept = seen.get(symbol, 0) - cut.get(symbol, 0)
        return (kept + sum(cut.values()) * probability(symbol, before[1:])) / sum(seen.values())

    return probability


def test_modified_kneser_ney_letters():
    model = lmsolve.train(WORDS, letter_order=4)
    assert 4 not in model.provenance["fixed_discounts"]["letters"]  # so estimates are checked too
    assert_letters_match(model, 4, modified_kneser_ney(WORDS, 4))


@pytest.mark.parametrize("smoothing", METHODS)
@pytest.mark.parametrize(
    "source",
    [["a"], ["ab", "b", "cab"], TEXTS, {"a b": 0.3, "b": 1e-9, "c a b": 2.5}, ["a 66 b", "b a"]],
    ids=["one word", "three words", "phrases", "real weights", "numbers"],
)
def test_every_context_sums_to_one(source, smoothing):
    model = lmsolve.train(source, letter_order=9, smoothing=smoothing)
    for history in histories("abcz", 5):
        row = model.letters.next_symbols("".join(history))
        assert min(row.values()) > 0 and sum(row.values()) == pytest.approx(1, abs=1e-9)
    for history in histories([*model.vocabulary, "zz"], 3):
        row = word_row(model, history)
        assert row[MARKERS[START]] == row[MARKERS[UNKNOWN]] == 0
        assert sum(row.values()) == pytest.approx(1, abs=1e-9)


@pytest.mark.parametrize("smoothing", METHODS)
def test_every_context_of_an_adapted_model_sums_to_one(smoothing):
    rows = ["phrase,category", *(f"{t} new,Kind {'xy'[len(t) % 2]}" for t in TEXTS[:20])]
    model = lmsolve.train(rows, base=lmsolve.train(TEXTS[20:]), smoothing=smoothing)
    assert model.categories == ["kind x", "kind y"]
    ids = range(model.vocabulary.size)
    trigrams = np.array(list(product(ids, ids[START:], ids)), np.int32)
    for category in (None, *model.categories):
        sums = model.words.probabilities(trigrams, category).reshape(-1, len(ids)).sum(axis=1)
        assert sums == pytest.approx(1, abs=1e-9)
