"""`next_letters`, `letter_scores` and `sample` against the scores of whole phrases."""

from collections import Counter
from itertools import product
from pathlib import Path

import numpy as np
import pytest

import lmsolve
from lmsolve import InputError

TEXTS = [
    "hot soup",
    "the cat's whiskers",
    "rock 'n' roll",
    "zorbling hot so",
    "Route 66 & 7 cafés!",
    "привет hot",
    "a",
]


@pytest.fixture(scope="module")
def adapted():
    """It has categories and derived words."""
    return lmsolve.load(Path(__file__).with_name("format-1") / "model.npz")


@pytest.mark.parametrize("novelty", [0, 0.3, 1])
def test_every_short_phrase_gets_its_probability_a_letter_at_a_time(novelty):
    """Only one set of rows that sum to 1 can do so. The letter z stands for the unknown one."""
    model = lmsolve.train(["ab a", "a abb", "b", "a ab", "b'a"], kind="phrases", novelty=novelty)
    texts = ["".join(t) for n in range(1, 5) for t in product("abz' ", repeat=n)]
    texts = [text for text in texts if " ".join(model.split(text)[0]) == text]
    for text, score in zip(texts, model.scores(texts), strict=True):
        assert sum(bits for _, bits in model.letter_scores(text)) == pytest.approx(score, 1e-9)
        if score > -np.inf:
            assert sum(model.next_letters(text).values()) == pytest.approx(1)


@pytest.mark.parametrize("category", [None, "Food & Drink"])
def test_the_letters_of_a_phrase_add_up_to_its_score(english, adapted, category):
    derived = list(adapted.spelling.derived.vocabulary)[::500]
    for model, text in product((english, adapted), [*TEXTS, " ".join(derived), "qzx" * 100]):
        steps = model.letter_scores(text, category)
        assert sum(bits for _, bits in steps) == pytest.approx(model.score(text, category), 1e-9)
        assert "".join(s for s, _ in steps) == " ".join(model.split(text)[0]) + "</s>"


def test_next_letters_sums_to_one_and_agrees_with_letter_scores(english, adapted):
    for model, text in product((english, adapted), TEXTS[:4]):
        for at, (symbol, bits) in enumerate(model.letter_scores(text, "place")):
            row = model.next_letters(text[:at], "place")
            assert sum(row.values()) == pytest.approx(1)
            assert row.get(symbol, row["<unk>"]) == pytest.approx(2**bits)


def test_the_words_before_count(english):
    assert english.next_letters("wheel of fortu")["n"] > 0.99
    assert next(iter(english.next_letters("Wheel of "))) == "f"
    assert english.next_letters("WHEEL-OF-") == english.next_letters("wheel  of ")
    assert english.next_letters("")[" "] == english.next_letters("hot ")["</s>"] == 0
    after_number = english.next_letters("route 66")
    assert after_number[" "] + after_number["</s>"] == pytest.approx(1)


def test_what_the_model_rules_out():
    model = lmsolve.train(["ab", "ba"], novelty=0)
    assert [bits for _, bits in model.letter_scores("aa")] == [-1, -np.inf, -np.inf]
    assert model.letter_scores("!") == [("</s>", -np.inf)]
    with pytest.raises(InputError, match="no word of the model starts with 'aa'"):
        model.next_letters("ab aa")
    with pytest.raises(InputError, match="at most 1000 letters"):
        model.next_letters("a" * 1001)


@pytest.mark.parametrize("text", ["hot dog", "hot\u00a0", "hot\tdog", "hot\ndog"])
def test_the_letter_ngram_refuses_a_space(english, text):
    letters = english.letters
    for ask in (letters.next_symbols, letters.symbol_scores, lambda t: letters.scores(["a", t])):
        with pytest.raises(InputError, match="next_letters or letter_scores"):
            ask(text)


def test_the_branches_kernel_matches_its_twin(language):
    vocabulary = lmsolve.train(language(0), kind="phrases").vocabulary
    weights = np.random.default_rng(0).random(vocabulary.size)
    for prefix in map("".join, (p for n in range(5) for p in product("abdz", repeat=n))):
        expected = np.zeros(vocabulary.codec.size)
        for word, weight in zip(vocabulary, weights[3:], strict=True):
            if word.startswith(prefix):
                expected[vocabulary.codec.code(word[len(prefix)]) if word != prefix else 0] += (
                    weight
                )
        assert vocabulary.branches(vocabulary.codec.encode(prefix), weights) == pytest.approx(
            expected
        )


def test_a_whole_row_of_words_matches_one_at_a_time(english, adapted):
    for model, text in product((english, adapted), ("", "hot", "of the", "zorb the")):
        history = model.vocabulary.find(text.split()).tolist()
        ids = np.arange(0, model.vocabulary.size, 1 + model.vocabulary.size // 3000)
        rows = np.array([[0, 1, *history, word][-3:] for word in ids])
        expected = model.words.probabilities(rows, "place")
        assert model.words.following(history, "place")[ids] == pytest.approx(expected, rel=1e-9)


def test_samples_of_a_mixture_with_classes_follow_its_scores(english):
    samples = english.sample(400, seed=3)
    first = Counter(sample.split()[0] for sample in samples)
    for word, p in english.next_words(k=5).items():
        assert first[word] / 400 == pytest.approx(p, abs=4 * (p / 400) ** 0.5)


def test_samples_follow_a_category(language):
    rows = [{"phrase": p, "category": "xy"[i % 2]} for i in range(2) for p in language(i, words=3)]
    model = lmsolve.train(rows, kind="phrases", novelty=0)
    for text, count in Counter(model.sample(2000, category="x")).most_common(6):
        p = 2 ** model.score(text, "x")
        assert count / 2000 == pytest.approx(p, abs=4 * (p / 2000) ** 0.5)
