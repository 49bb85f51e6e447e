"""Every question that a posterior answers, against brute force."""

import csv
import pickle
import random
import tracemalloc
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from math import log2
from pathlib import Path

import numpy as np
import pytest

import lmsolve
from lmsolve import Board, Posterior
from lmsolve.inference import graph, phrases
from lmsolve.inference.boards import slots
from lmsolve.lm.spelling import Derived
from lmsolve.lm.vocabulary import Vocabulary


def boards(texts, seed, count=12, **fields):
    """Boards of a few blanks: after a called letter, part turned, and with answers rejected."""
    draw = random.Random(seed)
    for secret in draw.sample([text for text in texts if len(text) <= 9], count):
        board = Board.hide(secret, **fields).after(draw.choice("abcd"), secret)
        turned = "".join(c if c == " " or draw.random() < 0.4 else "_" for c in secret)
        for each in (board, board.reject(secret), Board(turned, partial=True, **fields)):
            if 0 < each.pattern.count("_") <= 6:
                yield each


def check(model, board, truth):
    posterior = Posterior(model, board)
    assert posterior.possible == bool(truth)
    if not truth:
        assert posterior.answers() == []
        return
    blanks = [i for i, square in enumerate(board.pattern) if square == "_"]
    for letter, hit, bits in posterior.letters():
        shows = sum(p for text, p in truth.items() if any(text[i] == letter for i in blanks))
        assert hit == pytest.approx(shows, abs=1e-9)
        assert shows or bits < 1e-7
        if not model.novelty:
            outcomes = Counter()
            for text, p in truth.items():
                for i, word in enumerate(text.split()):
                    outcomes[i, tuple(c == letter for c in word)] += p
            assert bits == pytest.approx(-sum(p * log2(p) for p in outcomes.values()), abs=1e-7)
    held = [
        [sum(p for text, p in truth.items() if text[i] == letter) for letter in model.alphabet]
        for i in blanks
    ]
    assert posterior.blanks() == pytest.approx(np.array(held), abs=1e-9)
    answers = posterior.answers(4)
    assert [a.probability for a in answers] == pytest.approx(sorted(truth.values())[::-1][:4])
    assert [a.probability for a in answers] == pytest.approx([truth[a.text] for a in answers])
    assert len({a.text for a in answers}) == len(answers)
    for text in list(truth)[:: 1 + len(truth) // 3]:
        assert posterior.probability(text) == pytest.approx(truth[text])
    assert not any(map(posterior.probability, (*board.rejected, "no fit at all")))


@pytest.mark.parametrize("order", [1, 2, 3])
@pytest.mark.parametrize("novelty", [0, 0.3, 1])
def test_one_component(language, enumerated, novelty, order):
    texts = language(order)
    model = lmsolve.train(texts, kind="phrases", letter_order=3, word_order=order, novelty=novelty)
    for board in boards(texts, order):
        check(model, board, enumerated(model, board))


@pytest.mark.parametrize("smoothing", ["witten-bell", "add-k"])
def test_other_smoothers(language, enumerated, smoothing):
    texts = language(4)
    model = lmsolve.train(texts, kind="phrases", smoothing=smoothing, novelty=0.2)
    for board in boards(texts, 4, count=5):
        check(model, board, enumerated(model, board))


@pytest.mark.parametrize("category", [None, "odd"])
def test_a_sum_of_trigrams_with_categories(language, enumerated, tmp_path, category):
    texts = language(6)
    with open(tmp_path / "more.csv", "w", newline="") as file:
        rows = [(text, "odd" if len(text) % 2 else "even") for text in texts]
        csv.writer(file).writerows([("phrase", "category"), *rows])
    base = lmsolve.train(language(5), kind="phrases", letter_order=3)
    model = lmsolve.train(tmp_path / "more.csv", base=base, novelty=0.1)
    assert len(model.words.components) == 3
    for board in boards(texts, 6, category=category):
        check(model, board, enumerated(model, board))


def test_derived_words(language, enumerated):
    texts = language(7)
    model = lmsolve.train(texts, kind="phrases", letter_order=3, novelty=0.4)
    unlisted = [w for w in ("aa", "cb", "dd", "abd", "cab", "dad") if w not in model.vocabulary]
    derived = Vocabulary.of(model.codec, unlisted)
    weights = np.append([0, 0, 0], np.linspace(0.02, 0.15, len(derived)))
    model.spelling.derived = Derived(derived, weights)
    for board in boards(texts + unlisted * 20, 7, count=20):
        check(model, board, enumerated(model, board))


@pytest.mark.parametrize(
    "board",
    [
        Board("__ 66 _", missed="d"),
        Board("_ & __!", missed="b"),
        Board("_-__", rejected=("a-bc", "no such thing")),
        Board("___ _", hidden="'", missed="c"),
        Board("_'_ 7", rejected=("b'b 7",)),
    ],
)
def test_numbers_and_punctuation(language, enumerated, board):
    texts = [*language(8), "a'b and c", "b'a 12 ab", "a and ab"] * 2
    model = lmsolve.train(texts, kind="phrases", letter_order=3, novelty=0.2)
    truth = enumerated(model, board)
    if board.hidden:  # a run of bare apostrophes is no word to the scorer
        texts = [a.text for a in Posterior(model, board).answers(3)]
        assert (
            texts
            == sorted((t for t in truth if len(lmsolve.text.words(t)) == 2), key=truth.get)[::-1][
                :3
            ]
        )
    else:
        check(model, board, truth)


@pytest.mark.parametrize(
    "board",
    [
        Board("ice cre__"),
        Board("_og _ark"),
        Board("ne_ yor_ _ity"),
        Board("snicker_oo_les"),
        Board("a __ _", missed="eo"),
        Board("enl_stee", missed="ar", rejected=("enlistee",)),
    ],
)
def test_english_is_exact(english, enumerated, board):
    check(english, board, enumerated(english, board))


@pytest.mark.parametrize("secret", ["unfriendability", "blorping", "zorpification"])
def test_a_rejected_unlisted_word_leaves_no_trace(english, enumerated, secret):
    board = Board(secret[:-1] + "_", partial=True, rejected=(secret,))
    truth, posterior = enumerated(english, board), Posterior(english, board)
    for letter, hit, bits in posterior.letters():
        p = truth.get(secret[:-1] + letter, 0)
        assert hit == pytest.approx(p, abs=1e-6)
        assert bits == pytest.approx(p and -p * log2(p) - (1 - p) * log2(1 - p), abs=1e-6)
    assert secret not in map(english.codec.decode, posterior.spellings(0)[0])


def test_a_narrow_posterior_is_still_a_distribution(english):
    board = Board("____ __ ___ _____")
    for width in (1, 10, 100):
        posterior = Posterior(english, board, width)
        assert posterior.blanks().sum(axis=1) == pytest.approx(1)
        assert all(0 <= option.hit <= 1 for option in posterior.letters())
        assert sum(answer.probability for answer in posterior.answers(50)) <= 1 + 1e-9


def test_where_nothing_fits_the_letter_model_guesses():
    model = lmsolve.train(["cat", "cot", "dog"], novelty=0)
    posterior = Posterior(model, Board("c_t __"))
    assert not posterior.possible and posterior.answers() == []
    assert posterior.blanks().sum(axis=1) == pytest.approx(1)
    everything_tried = Board("c_t", rejected=("cat", "cot"))
    assert Posterior(model, everything_tried).answers() == []
    assert lmsolve.EntropyGuesser(model).guess(everything_tried) in "ao"


@pytest.mark.parametrize("pattern", ["qzxvj " * 59 + "qzx_j", "x" * 60 + "_", "the _at " * 120])
def test_the_longest_boards_do_not_underflow(english, pattern):
    """Against brute force over the last blank, with the others filled in."""
    *before, after = pattern.strip().split("_")
    texts = {c: "c".join(before) + c + after for c in english.alphabet}
    scores = english.scores(texts.values())
    truth = 2 ** (scores - scores.max())
    posterior = Posterior(english, Board("c".join(before) + "_" + after, partial=True))
    assert [hit for _, hit, _ in posterior.letters()] == pytest.approx(
        truth / truth.sum(), abs=1e-9
    )
    assert posterior.evidence == pytest.approx(scores.max() + log2(truth.sum()))
    assert posterior.answers(1)[0].text == list(texts.values())[scores.argmax()]


def test_many_blanks_on_a_long_board_each_sum_to_one(english):
    for pattern in ("_" * 100, "qzx_j " * 60):
        posterior = Posterior(english, Board(pattern))
        blanks, hits = posterior.blanks(), np.array([hit for _, hit, _ in posterior.letters()])
        held = blanks[:, [english.alphabet.index(c) for c, _, _ in posterior.letters()]]
        assert blanks.sum(axis=1) == pytest.approx(1)
        if " " in pattern:  # each word is unlisted, and so tells nothing of the next
            assert hits == pytest.approx(1 - (1 - held).prod(axis=0), abs=1e-9)


def test_a_word_whose_mass_underflows_is_not_possible():
    draw = random.Random(0)
    words = ["z", *("".join(draw.choices("abcdefgh", k=8)) for _ in range(3000))]
    model = lmsolve.train(words, letter_order=6, smoothing="witten-bell", derive=False)
    posterior = Posterior(model, Board("z" * 80 + "_" * 20))
    assert not posterior.possible and posterior.evidence == -np.inf
    assert [figures for _, *figures in posterior.letters()] == [[0, 0]] * 8


def test_a_hidden_symbol_that_the_model_cannot_spell_is_refused(english):
    with pytest.raises(lmsolve.InputError, match=r"'-'.*cannot be hidden"):
        Posterior(english, Board("x_ray", hidden="-"))
    assert Posterior(english, Board("x-r_y", hidden="-")).answers(1)[0].text == "x-ray"


def test_rejected_answers_cost_next_to_no_memory(english):
    board = Board("_____ ______")
    wrong = dict(Posterior(english, board).answers(1000))
    tracemalloc.start()
    posterior = Posterior(english, replace(board, rejected=tuple(wrong)))
    evidence, peak = posterior.evidence, tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert 2 ** (evidence - Posterior(english, board).evidence) == pytest.approx(
        1 - sum(wrong.values())
    )
    assert peak < 100e6  # a column of the graph for each would take several times that


def test_blanks_that_no_letter_is_left_for():
    posterior = Posterior(lmsolve.train(["ab", "ba"]), Board("a__", missed="b"))
    assert posterior.blanks().tolist() == [[0, 0], [0, 0]]
    assert posterior.letters() == posterior.answers() == []


def test_threads_share_a_guesser_and_its_cache_is_bounded(language, monkeypatch):
    texts = language(9)
    model = lmsolve.train(texts, kind="phrases")
    guesser, asked = lmsolve.EntropyGuesser(model), list(boards(texts, 9, count=40))
    alone = list(map(pickle.loads(pickle.dumps(guesser)).letters, asked))
    monkeypatch.setattr(slots, "CACHED_BYTES", 50_000)
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(guesser.letters, asked * 3)) == alone * 3
    assert 0 < slots.Slots.of(model).memory._results.currsize <= 50_000


def test_an_unknown_category_is_the_whole_model(english):
    board = Board("_ee_ __ ___e")
    named = replace(board, category="No Such Thing")
    assert Posterior(english, named).answers() == Posterior(english, board).answers()


def test_a_narrow_posterior_keeps_the_mass_of_the_words_left_out(enumerated):
    model = lmsolve.train({"cat": 6, "cot": 3, "cut": 2, "cit": 1, "dog": 9}, novelty=0.1)
    truth, narrow = enumerated(model, Board("c_t")), Posterior(model, Board("c_t"), width=1)
    assert {a.text: a.probability for a in narrow.answers(99)} == pytest.approx(truth)
    assert [hit for _, hit, _ in narrow.letters()] == pytest.approx(
        [truth[f"c{letter}t"] for letter, _, _ in narrow.letters()]
    )


@pytest.mark.parametrize("order", [1, 3])
def test_a_narrow_beam_widens_until_it_has_the_likeliest(language, enumerated, monkeypatch, order):
    monkeypatch.setattr(phrases, "BEAMS", (2, 8, 32, 5000))
    monkeypatch.setattr(phrases, "_BLOCK", 16)
    model = lmsolve.train(
        language(3), kind="phrases", letter_order=3, word_order=order, novelty=0.3
    )
    board = Board("__ _ ___")
    truth = sorted(enumerated(model, board).values(), reverse=True)
    for k in (1, 2, 7, 30, 500):
        found = [answer.probability for answer in Posterior(model, board).answers(k)]
        assert found == pytest.approx(truth[:k])


def test_asking_for_more_answers_changes_none_of_the_first(english):
    tied = lmsolve.train([a + b + c for a in "bcdf" for b in "aeiou" for c in "gnpt"], novelty=0)
    for model, pattern in (english, "_______ ___ _e____ ______e"), (tied, "___ ___"):
        posterior = Posterior(model, Board(pattern))
        most = posterior.answers(500)
        assert all(posterior.answers(k) == most[:k] for k in (1, 5, 40))


def test_a_rare_word_that_its_neighbours_force_counts(english):
    posterior = Posterior(english, Board("a _ai_ o_ _____ _oo__"))
    (answer,) = posterior.answers(1)
    assert answer.text == "a pair of suede boots"
    assert {letter: hit for letter, hit, _ in posterior.letters()}["u"] > answer.probability > 0.7


def test_letters_blanks_and_answers_agree_on_english(english):
    draw = random.Random(0)
    secrets = (Path(__file__).parents[2] / "corpora/phrases.txt").read_text("utf-8").splitlines()
    for secret in draw.sample(secrets, 25):
        board = Board.hide(secret)
        for letter in draw.sample("etaoinshrdlcu", draw.randint(2, 9)):
            board = board.after(letter, secret)
        if board.solved:
            continue
        if draw.random() < 0.4:
            board = board.reject(Posterior(english, board).answers(1)[0].text)
        posterior = Posterior(english, board)
        answers, blanks = posterior.answers(20), posterior.blanks()
        assert blanks.sum(axis=1) == pytest.approx(1)
        assert answers[0].probability == pytest.approx(posterior.probability(answers[0].text))
        for letter, hit, _ in posterior.letters():
            column = blanks[:, english.alphabet.index(letter)]
            holding = sum(p for text, p in answers if letter in text)
            lacking = sum(p for text, p in answers if letter not in text)
            assert hit > 0
            assert max(holding, column.max()) - 1e-6 <= hit <= min(1 - lacking, column.sum()) + 1e-6


def test_single_precision_moves_no_hit_by_much(english, monkeypatch):
    board = Board("_____ __ ______", missed="e")
    quick = Posterior(english, board).letters()
    monkeypatch.setattr(graph, "LARGE", 10**9)
    assert [x.hit for x in quick] == pytest.approx(
        [x.hit for x in Posterior(english, board).letters()], abs=2e-5
    )
