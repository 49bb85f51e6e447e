import pickle
import zlib
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from math import inf, nan

import numpy as np
import pytest

import lmsolve
from lmsolve import Board, EntropyGuesser, Fragment, InputError, PlanningGuesser, Rescored, Weighted


def arbitrary(texts, category):
    return [-(zlib.crc32(text.encode()) % 1000) / 100 for text in texts]


def choosy(texts, category):
    return [score if score > -6 else -inf for score in arbitrary(texts, category)]


class Counting:
    def __init__(self, scorer=arbitrary, slow=False):
        self.scorer, self.slow, self.calls = scorer, slow, []

    def __call__(self, texts, category):
        self.calls.append([(text, category) for text in texts])
        return self.scorer(texts, category)


@pytest.fixture(scope="module")
def tiny(language):
    model = lmsolve.train(language(2), kind="phrases", letter_order=3, novelty=0.3)
    return model, [text for text in language(2) if 3 <= len(text) <= 5]


def reweighed(before, scorer, weight):
    """The candidates' new probabilities, which add up as the old ones did."""
    scores = zip(before.items(), scorer(list(before), None), strict=True)
    after = {t: p ** (1 - weight) * 2 ** (weight * s) for (t, p), s in scores if s > -inf}
    return {t: w * sum(before.values()) / sum(after.values()) for t, w in after.items()}


def ruling(keeps):
    return lambda texts, category: [0 if keeps(text) else -inf for text in texts]


@pytest.mark.parametrize("scorer", [arbitrary, choosy])
@pytest.mark.parametrize("weight", [0, 0.6, 1])
def test_exact_when_the_candidates_cover_the_board(
    tiny, boards, enumerated, agrees, scorer, weight
):
    model, secrets = tiny
    prior = Rescored(model, scorer, weight, candidates=1024)
    for board in boards(secrets, 8):
        if truth := reweighed(enumerated(model, board), scorer, weight):
            agrees(prior.belief(board), board, model.alphabet, truth)


def test_other_phrases_keep_their_probabilities(tiny, boards, enumerated, agrees):
    model, secrets = tiny
    for board in boards(secrets, 15):
        before, counting = enumerated(model, board), Counting()
        belief = Rescored(model, counting, candidates=5).belief(board)
        if belief.answers(1):
            seen = {text: before.pop(text) for text, _ in counting.calls[0]}
            assert min(seen.values()) >= max(before.values(), default=0) - 1e-12 and len(seen) <= 5
            truth = before | reweighed(seen, arbitrary, 0.6)
            agrees(belief, board, "abcd", truth, bits=False)
            best = max(truth, key=truth.get)
            assert belief.sample(1500).count(best) / 1500 == pytest.approx(truth[best], abs=0.05)


@pytest.mark.parametrize(
    "keeps", [lambda t: "c" not in t, lambda t: t[0] == t[4], lambda t: "ddd" not in t]
)
@pytest.mark.parametrize("evidence", [Board("___ __"), Fragment("___ __")], ids=repr)
def test_a_rule_is_obeyed_beyond_the_candidates(tiny, enumerated, keeps, evidence):
    model, everything = tiny[0], enumerated(tiny[0], Board("___ __"))
    share = sum(p for text, p in everything.items() if keeps(text))
    truth = {text: p / share for text, p in everything.items() if keeps(text)}
    belief = Rescored(model, ruling(keeps), weight=0, candidates=5).belief(evidence)
    answers = dict(belief.answers(2000))
    assert answers == pytest.approx(truth, rel=0.08) and set(belief.sample(300)) <= truth.keys()
    assert all(bool(belief.probability(text)) == keeps(text) for text in list(everything)[::40])
    plain = lmsolve.Posterior(model, evidence)
    assert 2 ** (belief.evidence - plain.evidence) == pytest.approx(share, rel=0.08)
    if isinstance(evidence, Board):
        for letter, hit, _ in belief.letters():
            shows = sum(p for text, p in truth.items() if letter in text)
            assert hit == pytest.approx(shows, abs=0.03) and bool(hit) == bool(shows)
    else:
        for letter, p in belief.squares()[0].items():
            assert p == pytest.approx(sum(q for t, q in truth.items() if t[0] == letter), abs=0.03)


@pytest.mark.parametrize("keeps", [lambda t: t.count("d") >= 4, lambda t: len(set(t)) == 2])
def test_a_tight_rule_is_right_with_one_candidate(tiny, enumerated, keeps):
    board = Board("___ __")
    truth = Weighted({t: p for t, p in enumerated(tiny[0], board).items() if keeps(t)})
    belief = Rescored(tiny[0], ruling(keeps), weight=0, candidates=1).belief(board)
    assert belief.blanks() == pytest.approx(truth.belief(board).blanks(), abs=0.005)


def test_a_rule_that_spares_the_candidates_is_still_obeyed(english):
    board = Board("____ _____")
    assert not any("x" in text for text, _ in lmsolve.Posterior(english, board).answers(40))
    belief = Rescored(english, ruling(lambda text: "x" not in text), weight=0).belief(board)
    assert {letter: hit for letter, hit, _ in belief.letters()}["x"] == 0


def test_a_scorer_may_give_a_dict():
    prior = Rescored(Weighted(["a", "b"]), lambda texts, _: {"b": 2, "a": 0}, weight=1)
    assert prior.belief(Board("_")).answers() == [("b", 0.8), ("a", 0.2)]


def test_a_model_that_judges_itself_changes_nothing(english):
    board = Board("_o_ _o_", missed="e")
    plain, judged = EntropyGuesser(english), EntropyGuesser(Rescored(english, english.scores))
    figures = [np.array([x[1:] for x in g.letters(board)]) for g in (plain, judged)]
    assert figures[0] == pytest.approx(figures[1], abs=1e-4)
    assert dict(judged.answers(board, 60)) == pytest.approx(
        dict(plain.answers(board, 60)), abs=1e-4
    )


def test_a_strict_rule_looks_further_for_its_candidates():
    prior = Weighted(
        {f"{a}{b}{c}": 1 + (a != "g") for a in "abcdefg" for b in "hijk" for c in "lmn"}
    )
    rule = Rescored(
        prior, lambda texts, _: [0 if t[0] == "g" else -inf for t in texts], candidates=3
    )
    guesser, board = EntropyGuesser(rule), Board("___")
    assert guesser.letters(board)[0][:2] == ("g", 1) and guesser.pick(board, 1, 0) != ["g"]
    assert {answer.text[0] for answer in guesser.answers(board, 50)} == {"g"}


@pytest.mark.parametrize("player", [EntropyGuesser, PlanningGuesser])
def test_ruling_everything_out_gives_no_figures_and_says_so(tiny, player, caplog):
    model, board = tiny[0], Board("__ _", lives=2)
    guesser = player(Rescored(model, lambda texts, _: [-inf] * len(texts)), confidence=0.1)
    assert [option[1:] for option in guesser.letters(board)] == [(0, 0)] * 4
    assert "rules out every text" in caplog.text and not guesser.blanks(board).any()
    with pytest.raises(InputError, match="rules out every text"):
        guesser.prior.belief(Fragment("__ _")).answers()
    assert guesser.answers(board) == [] and guesser.solve(board) is None
    assert len(guesser.pick(board, 1, 1)) == 2 and lmsolve.play("ab c", guesser).won


def test_no_text_is_scored_twice_even_by_threads(tiny):
    (model, secrets), scorer = tiny, Counting()
    guesser = EntropyGuesser(Rescored(model, scorer, batch=16))
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda secret: lmsolve.play(secret, guesser), secrets[:10] * 2))
    guesser.answers(Board.hide(secrets[0], category="Thing"))
    seen = Counter(pair for call in scorer.calls for pair in call)
    assert set(seen.values()) == {1} and {category for _, category in seen} == {None, "Thing"}
    assert max(map(len, scorer.calls)) == 16


def test_a_slow_scorer_is_spared_easy_moves_and_no_figure_changes(english):
    scorer, spared = Counting(slow=True), 0
    sparing, thorough = (EntropyGuesser(Rescored(english, s)) for s in (scorer, arbitrary))
    for move in lmsolve.play("a quiet village", EntropyGuesser(english)).moves:
        calls, letter = len(scorer.calls), sparing.guess(move.board)
        spared += len(scorer.calls) == calls
        letters = sparing.letters(move.board)
        assert letters[0].letter == letter
        assert sorted(letters) == sorted(thorough.letters(move.board))
        assert sparing.answers(move.board) == thorough.answers(move.board)
    assert spared >= 3


def test_it_pickles_without_its_scores_and_takes_a_width(tiny):
    prior, board = Rescored(tiny[0], arbitrary), Board("___ _")
    answers = prior.belief(board).answers()
    assert pickle.loads(pickle.dumps(prior)).belief(board).answers() == answers
    assert answers[0].text.encode() not in pickle.dumps(prior)
    narrow = EntropyGuesser(prior, width=1).belief(board).base
    assert narrow.letters() == lmsolve.Posterior(tiny[0], board, 1).letters()


@pytest.mark.parametrize(
    ("verdict", "cause"),
    [
        (lambda texts: 1 / 0, "ZeroDivisionError"),
        (lambda texts: [0, nan], "nan for 'b'"),
        (lambda texts: [inf, 0], "inf for 'a'"),
        (lambda texts: [0], "1 scores for 2 texts"),
        (lambda texts: None, "TypeError"),
        (lambda texts: texts, "ValueError"),
        (lambda texts: {"a": 0}, "KeyError"),
        (lambda texts: {0, 1}, "no order"),
    ],
)
def test_a_faulty_scorer_is_named(verdict, cause):
    def my_scorer(texts, category):
        return verdict(texts)

    with pytest.raises(InputError, match=f"my_scorer.*{cause}"):
        EntropyGuesser(Rescored(Weighted(["a", "b"]), my_scorer)).guess(Board("_"))


@pytest.mark.parametrize(
    "settings",
    [{"weight": 1.5}, {"candidates": 0}, {"candidates": 2.5}, {"batch": 0}, {"scorer": "gpt2"}],
)
def test_bad_settings_get_a_message(settings):
    with pytest.raises(InputError, match=next(iter(settings))):
        Rescored(Weighted(["a"]), **{"scorer": arbitrary} | settings)
