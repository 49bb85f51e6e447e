from collections import Counter
from itertools import product

import pytest

import lmsolve
from lmsolve import Board, EntropyGuesser, InputError, Weighted


def test_on_paper():
    belief = Weighted({"Hot Dog": 2, "hot  dog": 1, "hot tub": 1, "hot mud": 0}).belief(
        Board("___ ___")
    )
    assert belief.answers() == [("hot dog", 0.75), ("hot tub", 0.25)]
    figures = {c: (hit, round(bits, 3)) for c, hit, bits in belief.letters()}
    assert [figures[c] for c in "hdt"] == [(1, 0), (0.75, 0.811), (1, 0.811)]


def test_every_figure_by_brute_force(language, boards, agrees):
    counts = Counter(
        t.replace(" ", "-", i % 7 == 0) for i, t in enumerate(language(0, phrases=400))
    )
    prior = Weighted(list(counts.elements()))
    for board in boards(list(counts), 60):
        left = {text: n for text, n in counts.items() if board.fits(text)}
        truth = {text: n / sum(left.values()) for text, n in left.items()}
        agrees(prior.belief(board), board, prior.alphabet, truth)


def test_it_is_the_slow_twin_of_a_model(language, boards, agrees):
    model = lmsolve.train(language(1), kind="phrases", letter_order=3, novelty=0.2)
    for board in boards([text for text in language(1) if len(text) <= 5], 15):
        texts = [*map("".join, product(*("abcd" if c != " " else c for c in board.pattern)))]
        twin = Weighted(dict(zip(texts, 2 ** model.scores(texts), strict=True))).belief(board)
        agrees(lmsolve.belief(model, board), board, "abcd", dict(twin.answers(2000)), bits=False)


def test_rounding_makes_nothing_certain():
    belief = Weighted({"ab": 1e30, "ac": 1, "de": 3}).belief(Board("__", missed="d"))
    a, b, c, e = (option.hit for option in belief.letters())
    assert (a, e) == (1, 0) and 0 < c < b < 1 and belief.probability("ab") < 1


def test_where_nothing_fits_there_is_still_a_legal_guess():
    guesser, board = EntropyGuesser(Weighted(["hot dog"])), Board("o___", missed="d")
    assert guesser.answers(board) == [] and not guesser.blanks(board).any()
    assert guesser.guess(board) in "ght" and len(guesser.pick(board)) == 3


@pytest.mark.parametrize(
    "phrases",
    ["hot dog", [], ["66"], ["h_t"], [3], {"a": 0}, {"a": -1}, {"a": float("nan")}, {"a": "3"}],
)
def test_bad_phrases_get_a_message(phrases):
    with pytest.raises(InputError):
        Weighted(phrases)


def test_a_language_says_which_accents_are_letters():
    assert Weighted(["Año", "canción"]).alphabet == "acinoñó"
    assert Weighted(["Año", "canción"], language="es").alphabet == "acinoñ"
    assert Weighted(["KIZ"], language="tr").belief(Board("k__")).probability("KIZ") == 1


def test_beliefs_show_themselves():
    prior, board = Weighted({"<b> dog": 3, "<b> tub": 1}), Board("<_> ___")
    for shown in prior, lmsolve.Rescored(prior, lambda texts, _: [0] * len(texts), weight=0):
        belief = shown.belief(board)
        assert repr(belief).endswith("Belief about '<_> ___'>")
        assert "<td>75.0%</td><td>&lt;b&gt; dog</td>" in belief._repr_html_()


def test_weights_of_any_size_give_their_ratios():
    prior = Weighted({"cat": 1e308, "cot": 1e308, "dog": 3e-320, "dig": 1e-320})
    assert prior.belief(Board("c_t")).answers() == [("cat", 0.5), ("cot", 0.5)]
    assert prior.belief(Board("d_g")).answers() == [("dog", 0.75), ("dig", 0.25)]
    for beyond in {"cat": 10**400}, {"Cat": 1e308, "cat": 1e308}:
        with pytest.raises(InputError, match="scale the weights"):
            Weighted(beyond)


def test_under_a_fragment_a_text_is_known_by_its_words():
    prior = Weighted({"hot dog": 3, "hot tub!": 1})
    assert prior.belief(lmsolve.Fragment("hot .*")).probability("hot tub") == 0.25
    assert "<table" in prior.belief(lmsolve.Fragment("hot"))._repr_html_()
