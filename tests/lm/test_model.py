import pickle
from itertools import product
from math import log2

import numpy as np
import pytest

import lmsolve
from lmsolve.lm.symbols import END, START


def plain(ngram, history, symbol):
    """The interpolated form, straight from its definition."""

    def node(path):
        at = 0
        for step in path:
            children = range(ngram.first[at], ngram.first[at + 1])
            if (at := next((c for c in children if ngram.symbol[c] == step), None)) is None:
                return None
        return at

    shorter = plain(ngram, history[1:], symbol) if history else 0
    if (context := node(history)) is None:
        return shorter
    given = ngram.share[ngram.first[context] : ngram.first[context + 1]].sum()
    child = node([*history, symbol])
    return (ngram.share[child] if child else 0) + (1 - given) * shorter


def test_kneser_ney_on_paper():
    # Unigrams count distinct predecessors: a 1, b 2, end 2, and 1 for the unknown letter.
    # With too few counts to estimate them, the discounts are 0.5 for one and 1 for two.
    model = lmsolve.train(["ab", "a", "b"], letter_order=2)
    after_start = {"</s>": 1 / 6, "<unk>": 1 / 12, "a": 1 / 3 + 1 / 12, "b": 1 / 6 + 1 / 6}
    assert model.letters.next_symbols("") == pytest.approx(after_start)
    assert model.provenance["fixed_discounts"]["letters"] == [2]


def test_the_letter_kernels_match_their_twin(language):
    letters = lmsolve.train(" ".join(language(0)).split(), letter_order=4).letters
    for word in ("a", "abcd", "ddddd", "cazb"):
        codes = [START, *letters.codec.encode(word), END]
        steps = [plain(letters.ngram, codes[:i], codes[i]) for i in range(1, len(codes))]
        assert 2 ** letters.symbol_scores(word) == pytest.approx(steps)
        assert letters.scores([word])[0] == pytest.approx(np.log2(steps).sum())
        assert letters.next_symbols(word)["</s>"] == pytest.approx(steps[-1])


def test_the_word_kernel_matches_its_twin(language):
    words = lmsolve.train(language(1, words=6), kind="phrases").words
    (component,) = words.components
    rows = np.array(list(product(range(component.ngram.size), repeat=3)), np.int32)
    expected = [plain(component.ngram, [older, last], word) for older, last, word in rows]
    assert words.probabilities(rows) == pytest.approx(expected)


@pytest.mark.parametrize("novelty", [0, 0.3, 1])
def test_phrases_sum_to_one(novelty):
    model = lmsolve.train(["a", "ab", "b"], letter_order=2, novelty=novelty)
    # z stands for the one unknown letter. A list's phrases end with probability 1/2 a word.
    spellings = ["".join(w) for n in range(1, 11) for w in product("abz", repeat=n)]
    assert (2 ** model.scores(spellings)).sum() == pytest.approx(0.5, abs=0.01)
    assert model.score("a zb") == pytest.approx(model.score("a") + model.score("zb"))
    assert model.score("") == -np.inf


def test_one_tokeniser_scores_what_people_type(english):
    assert english.score("Rock & Roll!") == english.score("rock-and-roll")
    assert english.score("Café") == english.score("cafe") > english.score("cafq")
    assert english.score("route 66") == english.score("route 1,000")
    # Every foreign letter is the one unknown letter, which costs more than any known one.
    assert english.score("привет") == english.score("ψυχάρι") < english.score("qzxjvk")
    assert english.score("привет") == pytest.approx(
        sum(b for _, b in english.letter_scores("привет"))
    )
    assert english.score("привет") > -200
    assert sum(bits for _, bits in english.word_scores("a zorb")) == pytest.approx(
        english.score("a zorb")
    )


def test_perplexity_counts_the_unlisted_words():
    model = lmsolve.train(["a", "b"], novelty=0.5)
    assert model.score("a") == log2(0.5 * 0.5 * 0.5)
    assert model.perplexity(["a", "b"]) == pytest.approx((8**0.5, 1.5, 2, 0))
    assert model.perplexity(["a ab", "bb"]).unlisted == 2


def test_samples_follow_the_model_and_the_seed():
    model = lmsolve.train({"ab": 3, "ba": 1}, novelty=0.2)
    samples = model.sample(600, seed=1)
    assert samples[:20] == model.sample(20, seed=1) != model.sample(20, seed=2)
    assert samples.count("ab") / 600 == pytest.approx(2 ** model.score("ab"), abs=0.05)
    assert sum(model.next_words("ab", k=None).values()) == pytest.approx(1)


def test_a_pickled_model_is_the_same(language):
    model = lmsolve.train(language(2), kind="phrases")
    assert pickle.loads(pickle.dumps(model)).fingerprint == model.fingerprint
