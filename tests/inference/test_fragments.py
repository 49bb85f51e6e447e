"""Beliefs about fragments: the plain algorithm against brute force, and the kernels against it."""

import re
from collections import Counter
from itertools import product
from math import inf, log2, prod

import numpy as np
import pytest

import lmsolve
from lmsolve import Board, Fragment, InputError, Posterior
from lmsolve.inference import loops, word_graph
from lmsolve.inference.fragments import readings, trie, unlisted
from lmsolve.inference.plain import PlainPosterior
from lmsolve.lm.spelling import Derived
from lmsolve.lm.vocabulary import Vocabulary

FINITE = ["[ab]_{1,2} [^a ]", "_ ?_ ?a_?", "(ab|_b|a_)( _)?", "_{0,2}a_{0,2}", ".{3,5}", ".?.?b.?"]
LOOPING = [".*", ".*c.*", "a.*b a", "[^b]+ _", "(_ )+ab", "[ab ]*c[ab ]*d[ab ]*", "(a_* b_* )*c"]
TEXTS = ["".join(t) for n in range(1, 7) for t in product("abcd ", repeat=n)]
TEXTS = [text for text in TEXTS if all(text.split(" "))]


def with_derived_words(model):
    words = [w for w in ("aa", "cb", "dd", "abd", "cab", "dad") if w not in model.vocabulary]
    derived = Vocabulary.of(model.codec, words)
    weights = np.append([0, 0, 0], np.linspace(0.02, 0.15, len(derived)))
    model.spelling.derived = Derived(derived, weights)
    return model


@pytest.fixture(scope="module")
def models(language):
    def trained(order, novelty, seed=1):
        options = {"kind": "phrases", "letter_order": 3, "word_order": order, "novelty": novelty}
        return lmsolve.train(language(seed, words=9), **options)

    rows = [
        {"phrase": t, "category": "odd" if len(t) % 2 else "even"} for t in language(6, words=8)
    ]
    return {
        "listed": trained(3, 0),
        "unigram": trained(1, 0.3),
        "trigram": trained(3, 0.3),
        "unlisted": trained(2, 1),
        "derived": with_derived_words(trained(2, 0.4)),
        "adapted": lmsolve.train(rows, base=trained(3, 0.1), novelty=0.1),
    }


each_model = pytest.mark.parametrize(
    "name", ["listed", "unigram", "trigram", "unlisted", "derived", "adapted"]
)


def weighed(model, pattern, category=None):
    texts = list(filter(re.compile(pattern.replace("_", "[a-d]")).fullmatch, TEXTS))
    return {t: w for t, w in zip(texts, 2 ** model.scores(texts, category), strict=True) if w}


def plain(model, fragment):
    return PlainPosterior(model, fragment.automaton(model.alphabet, ""), fragment.category)


def check(belief, weights, k=12):
    total = sum(weights.values())
    assert belief.possible == bool(total)
    if not total:
        return
    assert belief.evidence == pytest.approx(log2(total), abs=1e-9)
    answers = belief.answers(k)
    best = sorted(weights.values(), reverse=True)[:k]
    assert [p * total for _, p in answers] == pytest.approx(best, rel=1e-8)
    assert [weights[text] for text, _ in answers] == pytest.approx(best, rel=1e-8)
    assert [belief.probability(text) * total for text, _ in answers] == pytest.approx(best)
    assert len(dict(answers)) == len(answers)


def check_samples(belief, fits, n=3000):
    if not belief.possible:
        return
    drawn = Counter(belief.sample(n, seed=1))
    assert drawn.total() == n and all(map(fits, drawn))
    assert all(map(belief.probability, list(drawn)[:50]))
    for text, p in belief.answers(6):
        assert drawn[text] / n == pytest.approx(p, abs=4.5 * (p * (1 - p) / n) ** 0.5 + 1e-3)


@each_model
def test_the_plain_algorithm_agrees_with_brute_force(models, name):
    for pattern in FINITE[:4]:
        belief, weights = plain(models[name], Fragment(pattern)), weighed(models[name], pattern)
        assert 2**belief.evidence == pytest.approx(sum(weights.values()), rel=1e-10)
        for text in list(weights)[:3]:
            assert belief.probability(text) == pytest.approx(weights[text] / sum(weights.values()))


@each_model
@pytest.mark.parametrize("pattern", FINITE)
def test_a_finite_pattern_agrees_with_brute_force(models, name, pattern):
    category = "odd" if name == "adapted" else None
    belief = Posterior(models[name], Fragment(pattern, category))
    weights = weighed(models[name], pattern, category)
    check(belief, weights)
    check(belief, weights, k=300)
    check_samples(belief, weights.__contains__)
    assert belief.probability("dddddd dd") == belief.probability("") == 0


@pytest.mark.parametrize(
    ("name", "pattern"),
    [
        *product(["listed", "unlisted", "trigram"], LOOPING),
        *product(["derived", "adapted"], LOOPING[3:6]),
    ],
)
def test_a_pattern_with_loops_agrees_with_the_plain_algorithm(models, name, pattern):
    model, fragment = models[name], Fragment(pattern)
    belief, evidence = Posterior(model, fragment), plain(model, fragment).evidence
    assert belief.evidence == pytest.approx(evidence, abs=1e-9)
    if evidence > -inf:
        short = {text: w / 2**evidence for text, w in weighed(model, pattern).items()}
        answers = belief.answers(8)
        assert [p for _, p in answers] == pytest.approx([belief.probability(t) for t, _ in answers])
        assert all(p <= answers[-1][1] * (1 + 1e-9) or t in dict(answers) for t, p in short.items())
        check_samples(belief, re.compile(pattern.replace("_", "[a-d]")).fullmatch)


@each_model
@pytest.mark.parametrize("pattern", [*LOOPING[:4], "b .* (a|dd) .*c", "[ab ]+ [cd]+ [ab ]*a"])
def test_an_open_junction_changes_no_figure(models, monkeypatch, name, pattern):
    fragment = Fragment(pattern, "odd" if name == "adapted" else None)
    plainly = Posterior(models[name], fragment)
    expected = plainly.evidence, plainly.possible and [p for _, p in plainly.answers(20)]
    monkeypatch.setattr(readings, "OPEN", 1)
    for underflow in 1, word_graph.UNDERFLOW:  # rescaling must leave the kept arcs as they were
        monkeypatch.setattr(word_graph, "UNDERFLOW", underflow)
        spliced = Posterior(models[name], fragment)
        assert spliced.evidence == pytest.approx(expected[0], abs=1e-9)
        if spliced.possible:
            assert [p for _, p in spliced.answers(20)] == pytest.approx(expected[1])
    check_samples(spliced, bool, n=500)


@pytest.mark.parametrize("pattern", ["bo[a-z ]+lan", "qzx[a-z ]+jq", "_*j_*j_*j_*"])
def test_a_wide_gap_is_summed_to_its_stated_limits(english, monkeypatch, pattern):
    sums = Posterior(english, Fragment(pattern))._sums
    rough, for_samples = sums._readings.graph, sums._for_samples.graph
    monkeypatch.setattr(readings, "OPEN", inf)
    monkeypatch.setattr(loops, "_IF_LARGE", (1e-5, 1e-9))
    true = sums._read(may_be_rough=False).graph
    assert 2 ** (rough.score - true.score) == pytest.approx(1, abs=2e-6)
    drawn, exact = (graph.backward[graph.exits["node"]] for graph in (for_samples, true))
    assert np.abs(true.forward[true.exits["node"]] * (drawn - exact)).sum() < 1e-5


@pytest.mark.parametrize("large", [0, inf])
def test_loops_settle_where_phrases_are_long(monkeypatch, large):
    rng = np.random.default_rng(0)
    words = ["".join(rng.choice([*"abcd"], rng.integers(1, 6))) for _ in range(400)]
    phrases = [" ".join(rng.choice(words, 500)) for _ in range(3)]
    model = lmsolve.train(phrases, kind="phrases", novelty=0)
    monkeypatch.setattr(loops, "LARGE", large)
    whole, having, lacking = (
        Posterior(model, Fragment(p)) for p in (".*", ".*dada.*", "(?!.*dada).*")
    )
    assert 2**whole.evidence == pytest.approx(1, abs=2e-6)
    assert 2**having.evidence + 2**lacking.evidence == pytest.approx(1, abs=2e-6)
    best = max(words, key=model.score)
    assert whole.answers(1)[0].probability >= whole.probability(best) * (1 - 1e-9)


def test_loops_that_hold_only_rounding_error_settle(models):
    listed = next(word for word in models["unlisted"].vocabulary if len(word) == 1)
    for pattern in f"(([^a]* )*{listed} ).+c", f".* {listed} .*", f"({listed} )+.+":
        assert not Posterior(models["unlisted"], Fragment(pattern)).possible


def test_the_texts_with_a_letter_and_those_without_are_all_texts(models):
    model = models["listed"]
    found = [2 ** Posterior(model, Fragment(p)).evidence for p in (".*", ".*a.*", "[^a]*", "a.*")]
    assert found[0] == pytest.approx(1) and found[1] + found[2] == pytest.approx(1)
    assert found[3] == pytest.approx(model.next_letters("")["a"])


@each_model
def test_likelihoods_weigh_the_texts(models, name):
    squares = [{"a": 7, "B": 2}, {"c": 1e-3, " ": 5e-4, "d": 1e-4}, "ab ", {"_": 0.1, "a": 0.2}]
    folded = [{"a": 7, "b": 2}, squares[1], dict.fromkeys("ab ", 1), dict.fromkeys("bcd", 0.1)]
    folded[-1]["a"] = 0.3
    prior = weighed(models[name], "....")
    weights = {
        t: p * prod(s.get(c, 0) for s, c in zip(folded, t, strict=True)) for t, p in prior.items()
    }
    weights = {text: weight for text, weight in weights.items() if weight}
    check(belief := Posterior(models[name], Fragment.squares(squares)), weights)
    check_samples(belief, weights.__contains__)


@each_model
@pytest.mark.parametrize(
    "fragment", [Fragment.joined("__[a-c]_"), Fragment("_..b"), Fragment("__ [ab]")], ids=repr
)
def test_squares_and_breaks(models, name, fragment):
    belief = Posterior(models[name], fragment)
    texts = dict(belief.answers(2000))
    assert sum(texts.values()) == pytest.approx(1)
    squares, breaks = [Counter() for _ in range(4)], [0] * 4
    for text, p in texts.items():
        cells = re.findall(r"(\S)(?=( ?))" if fragment.dropped else "(.)(?=( ?))", text)
        for i, (symbol, space) in enumerate(cells):
            squares[i][symbol] += p
            breaks[i] += p * len(space)
    assert belief.breaks() == pytest.approx(breaks, abs=1e-9)
    for ours, truth in zip(belief.squares(), squares, strict=True):
        assert ours == pytest.approx(dict(truth), abs=1e-9)
        assert list(ours.values()) == sorted(ours.values(), reverse=True)
    first = {
        symbol: p
        for (state, symbol), p in plain(models[name], fragment).symbols().items()
        if not state
    }
    assert belief.squares()[0] == pytest.approx(first)


@each_model
def test_a_board_is_a_fragment(models, name):
    board, model = Board("_b _ __", missed="d"), models[name]
    ours, theirs = Posterior(model, board), Posterior(model, Fragment("[ac]b [ac] [ac][ac]"))
    assert ours.evidence == pytest.approx(theirs.evidence)
    if ours.possible:
        assert dict(ours.answers(99)) == pytest.approx(dict(theirs.answers(99)))
        check_samples(ours, board.fits)
        best, p = ours.answers(1)[0]
        after = Posterior(model, board.reject(best))
        assert after.evidence == pytest.approx(ours.evidence + log2(1 - p))
        check_samples(after, after.board.fits)


@each_model
@pytest.mark.parametrize("pattern", ["_ ?_ ?a_?", "a.*b a", "[ab ]*c[ab ]*d[ab ]*"])
def test_rescaling_changes_no_figure(models, monkeypatch, name, pattern):
    plainly = Posterior(models[name], Fragment(pattern))
    expected = plainly.evidence, plainly.possible and [p for _, p in plainly.answers(20)]
    monkeypatch.setattr(word_graph, "UNDERFLOW", 1)
    scaled = Posterior(models[name], Fragment(pattern))
    assert scaled.evidence == pytest.approx(expected[0], abs=1e-9)
    if scaled.possible:
        assert [p for _, p in scaled.answers(20)] == pytest.approx(expected[1])
        check_samples(scaled, bool, n=1000)


def test_a_long_text_does_not_underflow(english):
    text = " ".join(["the quick brown fox jumps over the lazy dog"] * 30)
    belief = Posterior(english, Fragment.joined(text.replace(" ", "")))
    (best, p), second = belief.answers(2)
    assert best == text and belief.evidence < -1500
    assert log2(p) == pytest.approx(english.score(text) - belief.evidence, abs=1e-6)
    assert second.probability == pytest.approx(belief.probability(second.text))
    assert sum(belief.breaks()) == pytest.approx(text.count(" "), abs=5)
    assert belief.sample(2)[0].replace(" ", "") == text.replace(" ", "")


def test_nor_does_a_long_text_with_loops(english):
    short, half, whole = (
        Posterior(english, Fragment.joined("thqckbrwnfxjmpsvrthlzydg" * n, "aeiou")).evidence
        for n in (2, 10, 18)
    )
    assert whole - half == pytest.approx(half - short, abs=1e-3) and whole < -1100


@pytest.mark.parametrize(
    ("fragment", "answer"),
    [
        (Fragment("wh[ae]_l of fortun."), "wheel of fortune"),
        (Fragment.joined("#Whe_lOfFortune"), "wheel of fortune"),
        (Fragment.joined("whlffrtn", dropped="aeiou"), "wheel of fortune"),
        (Fragment.joined("dontgiveup", dropped="'"), "don't give up"),
        (Fragment.joined("top10songs"), "top 10 songs"),
        (Fragment("Café & Cr_am!"), "cafe and cream"),
        (Fragment("a bl_+ in disguise"), "a blessing in disguise"),
        (Fragment.squares([{"c": 0.7, "e": 0.001}, "a", "t"]), "cat"),
        (Fragment("snorf[l]ed"), "snorfled"),
    ],
    ids=repr,
)
def test_english(english, fragment, answer):
    belief = Posterior(english, fragment)
    (text, p), *_ = belief.answers(1)
    assert text == answer and p == pytest.approx(belief.probability(answer.upper()), rel=1e-6)


def test_a_gap_lists_its_likeliest_texts(english):
    belief = Posterior(english, Fragment.joined("itwas.+ofthenight"))
    assert list(dict(belief.answers(10))) == list(dict(belief.answers(100)))[:10]


def test_numbers(english):
    years = Posterior(english, Fragment("in 19(14|18)"))
    assert dict(years.answers()) == pytest.approx({"in 1914": 0.5, "in 1918": 0.5})
    assert Posterior(english, Fragment.joined("top10songs")).probability("top 1 0 songs") == 0
    for pattern in r"(?!.*i)top 10 s[io]ngs", r"(?=.*on)\btop 10\b s[io]ngs":
        assert Posterior(english, Fragment(pattern)).answers() == [("top 10 songs", 1)]
    for pattern in "route 6+", "route 6[56]", r"route \d\d":
        with pytest.raises(InputError, match="digits"):
            Posterior(english, Fragment(pattern)).answers()


def test_a_letter_that_the_model_lacks_does_not_drown_the_others(english):
    belief = Posterior(english, Fragment.squares([{"я": 1, c: 1e-200} for c in "cat"]))
    assert belief.evidence == pytest.approx(english.score("cat") + 3 * log2(1e-200), abs=1e-6)


def test_a_category_counts(english):
    plainly, food = (Posterior(english, Fragment("_o_ _o_", c)) for c in (None, "Food & Drink"))
    assert food.probability("hot dog") > 3 * plainly.probability("hot dog")
    on_board = Posterior(english, Board("_o_ _o_", category="Food & Drink", partial=True))
    assert food.probability("hot dog") == pytest.approx(on_board.probability("hot dog"))


def test_a_language_keeps_its_own_letters():
    model = lmsolve.train({"año": 3, "ano": 1, "canción": 2}, language="es", novelty=0)
    assert Posterior(model, Fragment("A[ñ]O")).answers() == [("año", 1)]
    assert Posterior(model, Fragment.joined("CANCIÓNaño")).answers() == [("cancion año", 1)]


@pytest.mark.parametrize(
    ("name", "pattern", "cause"),
    [
        ("trigram", "a  b", "one space parts"),
        ("trigram", "привет", "no such letters"),
        ("listed", "dddddd", "only listed words"),
    ],
)
def test_what_nothing_fits_gets_a_message(models, name, pattern, cause):
    belief = Posterior(models[name], Fragment(pattern))
    assert not belief.possible and belief.evidence == -inf and belief.probability("a") == 0
    for ask in belief.answers, belief.sample, belief.squares:
        with pytest.raises(InputError, match=cause):
            ask()


def test_a_novelty_of_one_rules_out_listed_words(models, language):
    model = models["unlisted"]
    assert not Posterior(model, Fragment(" ".join(list(model.vocabulary)[-3:]))).possible
    for seed in range(12):  # taking them off the lattice leaves a trace, of either sign or none
        model = lmsolve.train(language(seed, "abc"), kind="phrases", novelty=1)
        assert not any(Posterior(model, Fragment(word)).possible for word in model.vocabulary)


def test_questions_that_do_not_apply_get_a_message(models):
    model = models["trigram"]
    for ask, cause in [
        (Posterior(model, Fragment("a_")).letters, "no blanks"),
        (Posterior(model, Fragment("a_+")).squares, "differ in length"),
        (Posterior(model, Board("a_")).breaks, "blanks()"),
        (lambda: Posterior(model, "a_"), "make a Board or a Fragment"),
        (lambda: Posterior(model, Fragment("a_"), width=3), "width"),
        (lambda: Posterior(model, Fragment("a_")).sample(-1), "whole number"),
    ]:
        with pytest.raises(InputError, match=cause):
            ask()


def test_a_prior_in_place_of_a_model_is_refused(models):
    with pytest.raises(InputError, match=r"belief\(prior"):
        Posterior(lmsolve.Given(models["listed"], Fragment("[^a]*")), Fragment("_b"))


def test_what_is_too_open_is_refused(english, monkeypatch):
    monkeypatch.setattr(trie, "MAX_WORDS", 20_000)
    with pytest.raises(InputError, match="too much open"):
        Posterior(english, Fragment("_{7}")).answers()
    monkeypatch.undo()
    monkeypatch.setattr(unlisted, "MAX_ARCS", 1000)
    with pytest.raises(InputError, match="too many letters"):
        Posterior(english, Fragment("_{70}")).answers()
