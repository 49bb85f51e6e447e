"""A prior under a rule, and any prior's belief about a fragment, against brute force."""

import pickle
import re
from collections import Counter
from math import inf, log2

import pytest

import lmsolve
from lmsolve import Board, EntropyGuesser, Fragment, Given, InputError, Rescored, Weighted

ALIKE = "|".join(f"{c}_*( {c}_*)*" for c in "abcd")
RULES = [ALIKE, "[^b]*", ".*cd.*", "(?!.*aa).*c"]


def keeps(rule):
    return re.compile(rule.replace("_", "[a-d]")).fullmatch


def kept(weights, rule):
    weights = {text: w for text, w in weights.items() if keeps(rule)(text)}
    return {text: w / sum(weights.values()) for text, w in weights.items()}


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize(("order", "novelty"), [(1, 0.3), (3, 0), (3, 0.3), (2, 1)])
def test_a_model_keeps_a_rule_exactly(language, enumerated, boards, agrees, order, novelty, rule):
    texts = language(2)
    model = lmsolve.train(texts, kind="phrases", letter_order=3, word_order=order, novelty=novelty)
    prior = pickle.loads(pickle.dumps(Given(model, Fragment(rule))))
    for board in [Board("__ __"), *boards([t for t in texts if 3 <= len(t) <= 5], 7)]:
        belief = prior.belief(board)
        if truth := kept(enumerated(model, board), rule):
            agrees(belief, board, model.alphabet, truth, bits=not novelty)
            assert set(belief.sample(30)) <= truth.keys()
        else:
            assert belief.answers() == belief.sample(3) == [] and belief.evidence == -inf
            assert not any(hit for _, hit, _ in belief.letters()) and not belief.blanks().any()


def test_the_evidence_is_of_the_board_given_the_rule(language):
    model = lmsolve.train(language(2), kind="phrases", letter_order=3, novelty=0.2)
    prior = Given(Given(model, ".{1,3}"), "[^a]*")
    shares = [2 ** prior.belief(Board(p)).evidence for p in ("_", "__", "___", "_ _")]
    assert sum(shares) == pytest.approx(1)
    assert 2 ** prior.belief(Fragment("_+")).evidence == pytest.approx(sum(shares[:3]))


def test_a_rule_may_weigh_the_texts(language, enumerated, agrees):
    model, board = lmsolve.train(language(2), kind="phrases", letter_order=3), Board("__ _", "d")
    rule = Fragment.squares([{"a": 4, "b": 1}, "_", " ", {"c": 2, "_": 1}])
    weights = {
        text: p * {"a": 4, "b": 1, "c": 0}[text[0]] * (3 if text[3] == "c" else 1)
        for text, p in enumerated(model, board).items()
    }
    truth = kept({text: w for text, w in weights.items() if w}, ".*")
    agrees(Given(model, rule).belief(board), board, model.alphabet, truth, bits=False)


def test_a_rule_reads_the_words_of_a_board(english):
    prior = Given(english, "r_+ and r_+( 66)?")
    assert prior.belief(Board("___k & ____!")).answers(1)[0].text == "rock & roll!"
    assert prior.belief(Board("___k & ____ 66")).possible
    assert not prior.belief(Board("___k & ____ 67")).possible


def test_a_rule_that_needs_a_number_has_no_evidence(language):
    belief = Given(lmsolve.train(language(2), kind="phrases"), "_+ 66").belief(Board("__ 66"))
    with pytest.raises(InputError, match="no evidence"):
        _ = belief.evidence


def test_a_rule_puts_no_apostrophe_where_the_model_has_none(language):
    model, board = lmsolve.train(language(2), kind="phrases"), Board("__ __", hidden="'")
    ours, theirs = Given(model, ".*").belief(board), lmsolve.belief(model, board)
    assert ours.blanks() == pytest.approx(theirs.blanks())


def test_a_game_under_a_rule_never_calls_what_it_forbids(english):
    guesser = EntropyGuesser(Given(english, "[^e]*"))
    assert "e" not in [move.guess for move in lmsolve.play("a cold night", guesser).moves]


MENU = {"ab cd": 3, "Ac-ad!": 1, "ab ab": 2, "b": 2}


class Own:
    alphabet = "abcd"

    def belief(self, board):
        return Weighted(MENU).belief(board)


@pytest.mark.parametrize(
    "prior", [Weighted(MENU), Own(), Rescored(Weighted(MENU), lambda t, _: [0] * len(t), weight=0)]
)
def test_other_priors_keep_a_rule(prior):
    given = Given(prior, ALIKE)
    assert given.belief(Board("__ __")).answers() == [("ab ab", 1)]
    assert dict(given.belief(Fragment("a.*")).answers()) == pytest.approx(
        {"ab ab": 2 / 3, "ac-ad!": 1 / 3}
    )


@pytest.mark.parametrize("make", [Weighted, lambda menu: lmsolve.train(menu, novelty=0)])
def test_any_prior_says_when_nothing_fits(make):
    base = make(MENU)
    for prior in base, Given(base, ALIKE), Rescored(base, lambda texts, _: [0] * len(texts)):
        belief = lmsolve.belief(prior, Fragment("dd"))
        assert not belief.possible and belief.evidence == -inf and belief.probability("dd") == 0
        assert lmsolve.belief(prior, Fragment("b")).possible
        with pytest.raises(InputError, match="no evidence"):
            lmsolve.belief(prior, "dd")


def test_a_list_has_evidence_samples_and_squares():
    prior = Weighted(MENU)
    assert prior.belief(Board("__ __")).evidence == pytest.approx(log2(5 / 8))
    assert Given(prior, ALIKE).belief(Board("__ __")).evidence == pytest.approx(log2(2 / 5))
    belief = lmsolve.belief(prior, Fragment.squares(["a", {"b": 1, "c": 5}, " ", "_", "_"]))
    assert belief.evidence == pytest.approx(log2(10 / 8))
    assert belief.squares()[1] == {"b": 0.5, "c": 0.5} and belief.breaks() == [0, 1, 0, 0, 0]
    assert Counter(belief.sample(2000))["ab cd"] / 2000 == pytest.approx(0.3, abs=0.04)
    with pytest.raises(InputError, match="no text fits"):
        prior.belief(Fragment("dd")).answers()


@pytest.mark.parametrize(
    ("rule", "cause"), [("a  b", "no text fits"), (5, "a rule is"), ("(", "malformed")]
)
def test_a_bad_rule_gets_a_message(rule, cause):
    with pytest.raises(InputError, match=cause):
        Given(Weighted(MENU), rule)


def test_an_ampersand_keeps_a_rule_in_any_alphabet():
    model = lmsolve.train(["да", "нет", "кот"], novelty=0.1)
    assert Given(model, "[^к]*").belief(Board("__ & ___")).answers(1)[0].text == "да & нет"
    assert Weighted(["r & b"]).belief(Fragment(".*")).answers() == [("r & b", 1)]


def test_a_belief_that_has_been_asked_can_be_pickled(language):
    prior = Given(lmsolve.train(language(2), kind="phrases", letter_order=3), ALIKE)
    for belief in prior.belief(Board("__ _")), prior.belief(Fragment(".{3}")):
        answers, copy = belief.answers(50), pickle.loads(pickle.dumps(belief))
        assert (copy.answers(50), copy.evidence) == (answers, belief.evidence)
