import pytest

from lmsolve import text


@pytest.mark.parametrize(
    ("typed", "normal"),
    [
        ("DON’T", "don't"),
        ("don`t", "don't"),
        ("x‑ray — yes", "x-ray - yes"),
        ("a\u00a0b", "a b"),
        ("\ufeffso\u00adft", "soft"),
        ("ﬁne", "fine"),
        ("Cafe\u0301", "café"),
        ("Straße", "straße"),
        ("İstanbul", "istanbul"),
    ],
)
def test_normal_form(typed, normal):
    assert text.normalise(typed) == normal == text.normalise(normal)


@pytest.mark.parametrize(
    ("phrase", "words"),
    [
        ("Rock & Roll!", ["rock", "and", "roll"]),
        ("don't x-ray", ["don't", "x", "ray"]),
        ("'tis the dogs'", ["'tis", "the", "dogs'"]),
        ("route 66, 1,000.5", ["route", "#", "#"]),
        ("हिन्दी भाषा", ["हिन्दी", "भाषा"]),
        ("' - !", []),
    ],
)
def test_words(phrase, words):
    assert text.words(phrase) == words


def test_a_category_has_one_key():
    names = ["Food & Drink", "FOOD AND DRINK", " food &amp; drink! "]
    assert set(map(text.category_key, names)) == {"food and drink"}


def test_control_characters_are_spelled_out():
    assert text.printable("é\x1b[2J\n") == "é\\x1b[2J\\n"


@pytest.mark.parametrize(
    ("tokenised", "words"),
    [
        ("The miller 's son did n't mind", "the miller's son didn't mind"),
        ("WE DON ’T , THEY ’RE SURE", "we don't they're sure"),
        ("the <unk> of <UNK> 's goats", "the # of # goats"),
        ("a well @-@ worn 1 @,@ 000 -LRB- or 2 @.@ 5 -rrb-", "a well worn # or #"),
        ("the letter 's' , 'tis 'em", "the letter 's' 'tis 'em"),
    ],
)
def test_tokenised_text_is_put_together_again(tokenised, words):
    assert text.words(text.untokenised(tokenised)) == words.split()
