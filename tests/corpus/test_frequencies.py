"""wordfreq's lists, mended so that their words are those that a board shows."""

import pytest

from lmsolve import Board, Weighted
from lmsolve.corpus import elisions, frequencies
from lmsolve.languages import choose


@pytest.fixture
def counts(monkeypatch):
    monkeypatch.setattr(frequencies, "MOST_WORDS", 20_000)
    return lambda code: frequencies.frequencies(choose(code))


@pytest.mark.parametrize(
    ("code", "firsts", "invented"),
    [
        (
            "fr",
            {"_'__": "j'ai", "_'___": "c'est", "__'__": "qu'il"},
            "l'et d'et j'est c'un l'haut qu",
        ),
        (
            "it",
            {"_'_": "c'e", "__'_____": "un'altra", "__'": "po'"},
            "l'e l'il d'in c'un un'altro l",
        ),
        ("ca", {"_'__": "d'un", "_'___": "d'una"}, "l'i d'a l'el s'amb l'universitat l"),
        ("el", {"__'": "απ'"}, "απ don't"),
        ("nl", {"'_": "'t"}, "t i'm"),
    ],
)
def test_apostrophes_stand_where_the_language_has_them(counts, code, firsts, invented):
    words = counts(code)
    prior = Weighted({word: n for word, n in words.items() if "'" in word})
    assert {board: prior.belief(Board(board)).answers(1)[0].text for board in firsts} == firsts
    assert not words.keys() & invented.split()


def test_a_joined_word_takes_its_count_from_its_parts():
    joined = elisions.rejoined(
        {"l": 900, "eau": 1000, "et": 500, "of": 100, "zut": 1}, "fr", {"of"}
    )
    expected = {"eau": 470, "l'eau": 350, "d'eau": 180, "et": 500, "of": 100, "zut": 1}
    assert joined == pytest.approx(expected)


def test_english_keeps_its_contractions_and_spanish_has_none(counts):
    assert "don't" in counts("en") and "don't" not in counts("es")


def test_the_notice_credits_the_sources_that_ask_for_it():
    for credit in "SUBTLEX", "Brysbaert", "freely available", "OpenSubtitles":
        assert credit in frequencies.LICENCE
