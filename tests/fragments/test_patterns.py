"""Automata against `re.fullmatch`."""

import random
import re
from itertools import product
from math import inf

import pytest

from lmsolve import Fragment, InputError

TEXTS = ["".join(t) for n in range(1, 6) for t in product("ab ", repeat=n)]
TEXTS = [text for text in TEXTS if all(text.split(" "))]


def random_pattern(draw, depth=0):
    def part():
        roll = draw.random()
        if roll < 0.08:
            return draw.choice(["^", "$", r"\b", r"\B"])
        if roll < 0.16 and depth < 2:
            return f"(?{draw.choice('=!')}{random_pattern(draw, depth + 1)})"
        atom = draw.choice(["a", "b", " ", ".", "[ab]", "[^a]", r"\w", r"\s", "[a-b ]", r"\x61"])
        if roll < 0.4 and depth < 2:
            atom = f"({draw.choice(['', '?:'])}{random_pattern(draw, depth + 1)})"
        return atom + draw.choice(["", "", "", "*", "+", "?", "{2}", "{,2}", "{1,}", "{1,3}?"])

    options = (
        "".join(part() for _ in range(draw.randint(1, 3))) for _ in range(draw.randint(1, 2))
    )
    return "|".join(options)


def fitting(fragment, alphabet="ab", texts=TEXTS):
    """Each text that fits, which must have one path: two would give it a score of 1."""
    automaton = fragment.automaton(alphabet)
    scores = {text: automaton.score(text.split()) for text in texts}
    assert set(scores.values()) <= {0, -inf}
    return [text for text, score in scores.items() if score == 0]


def test_random_patterns_are_read_as_re_reads_them():
    draw = random.Random(0)
    patterns = [random_pattern(draw) for _ in range(400)]
    for pattern in (p for p in patterns if p.strip() and len(p) < 50):
        assert fitting(Fragment(pattern)) == [t for t in TEXTS if re.fullmatch(pattern, t)], pattern


@pytest.mark.parametrize(
    ("fragment", "pattern"),
    [
        (Fragment("_[_ ]a"), "[ab][ab ]a"),
        (Fragment("Á[À-Â]B"), "aab"),
        (Fragment("[^á]+"), "[b ]+"),
        (Fragment(r"\"a, b-a!\?"), "a b a"),
        (Fragment("a-?b"), "a ?b"),
        (Fragment("(a,|b!) (-a|b!)"), "[ab] [ab]"),
        (Fragment("a[,;] b[.!?]"), "a b"),
        (Fragment(r"a[ \-_]b"), "a[ab ]b"),
        (Fragment("a[,b]? a"), "ab? a"),
        (Fragment(r"a\.{3} b[!?]+"), "a b"),
        (Fragment("a (,|;) b -? a"), "a b a"),
        (Fragment("[A-z]+"), "[ab]+"),
        (Fragment("a[!-~]b"), "a[ab]b"),
        (Fragment.joined("a[,;]bb"), "a b ?b"),
        (Fragment("(a,|bb)a"), "a a|bba"),
        (Fragment.joined("b_{2,}b", dropped="a"), "[a ]*b *[ab] *[ab].*b[a ]*"),
        (Fragment("b[ab]*", dropped="a"), "a*b[ab]*"),
        (Fragment("(?i)(?P<x>a)(?#why)b"), "ab"),
        (Fragment.joined("a_b"), "a ?[ab] ?b"),
        (Fragment.joined("ab a"), "a ?b a"),
        (Fragment.joined("bb", dropped="A"), "[a ]*b[a ]*b[a ]*"),
        (Fragment.joined("ab", dropped="a"), "[a ]*a[a ]*b[a ]*"),
        (Fragment("b b", dropped="a"), "a*ba* a*ba*"),
        (Fragment.squares([["a", "b"], {"b"}]), "[ab]b"),
        (Fragment.squares(["ab", {" ": 3, "a": 0}, "_"]), "[ab] [ab]"),
    ],
    ids=str,
)
def test_what_a_fragment_adds(fragment, pattern):
    automaton = fragment.automaton("ab")
    fits = [text for text in TEXTS if automaton.score(text.split()) > -inf]
    assert fits == [text for text in TEXTS if re.fullmatch(pattern, text)] != []
    assert fragment.likelihoods or fitting(fragment) == fits


def test_letters_are_folded_as_on_a_board():
    assert fitting(Fragment("Œuf d’or"), "defour", ["oeuf d'or", "ouf d'or"]) == ["oeuf d'or"]
    for alphabet, found in ("gors", ["gros", "gross"]), ("gorsß", ["gros", "groß"]):
        assert fitting(Fragment("gro[sß]"), alphabet, ["gros", "gross", "groß"]) == found


def test_apostrophes_alone_are_no_word():
    texts = ["'", "a", "'a", "a'", "''", "' a", "a '", "''a"]
    assert fitting(Fragment(".*"), texts=texts) == ["a", "'a", "a'", "''a"]


def test_a_number_is_one_word():
    texts = ["a 10 b", "a 1 0 b", "a10b", "a10 b"]
    for fragment in Fragment("a10b"), Fragment.joined("a10b"), Fragment("a ١٠ b"):
        assert fitting(fragment, texts=texts) == ["a 10 b"]


@pytest.mark.parametrize(("gap", "dropped"), [(".+", ""), (".*", "a"), ("_+", "a")])
def test_a_gap_in_a_joined_text_does_not_stay_open(gap, dropped):
    automaton = Fragment.joined(f"c{gap}bcbbc", dropped).automaton("abcd")
    reading_d = [edges for edges in automaton.edges if any("d" in label for label, _ in edges)]
    assert len(reading_d) <= 6


def test_states_with_the_same_future_are_one():
    """Any word may begin after each of the six letters, and once more when they have been seen."""
    automaton = Fragment.joined("the.+andthe_+").automaton("adehntx")
    after_space = {to for edges in automaton.edges for label, to in edges if " " in label}
    assert sum(any("x" in label for label, _ in automaton.edges[s]) for s in after_space) <= 9


def test_an_ampersand_in_a_class_is_a_word():
    texts = ["a and a", "a a", "aanda"]
    assert fitting(Fragment("a[&+]a"), "adn", texts) == ["a and a", "a a"]


def test_a_pattern_with_one_way_to_match_stays_small():
    assert len(Fragment(".*a.{30}").automaton("ab").edges) < 100


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Fragment("c[at"), "malformed: unterminated"),
        (lambda: Fragment("*ing"), r"written _\*"),
        (lambda: Fragment("[[:alpha:]]"), "malformed"),
        (lambda: Fragment("bl[...]ing"), "each lost letter"),
        (lambda: Fragment("bl[- - -]ing"), "each lost letter"),
        (lambda: Fragment("bl…ing"), "each lost letter"),
        (lambda: Fragment.squares({"a": 1}), "one item for each square"),
        (lambda: Fragment(" "), "empty"),
        (lambda: Fragment(None), "strings"),
        (lambda: Fragment.joined("ab", ["a"]), "strings"),
        (lambda: Fragment("ab", 5), "category is a name"),
        (lambda: Fragment(r"(_)\1"), "backreferences"),
        (lambda: Fragment("(?P<a>_)(?P=a)"), "backreferences"),
        (lambda: Fragment("a(?<=a)b"), "lookbehinds"),
        (lambda: Fragment("a*+"), "possessive"),
        (lambda: Fragment("a" * 10_001), "10,000 characters"),
        (lambda: Fragment("(" * 60 + "a" + ")" * 60), "deep"),
        (lambda: Fragment("(a{1000}){1000}"), "too large"),
        (lambda: Fragment(".*a.{20}.*b.{20}"), "intricate"),
        (lambda: Fragment.joined("ab", dropped="a,b"), "not dropped"),
        (lambda: Fragment.squares([]), "empty"),
        (lambda: Fragment.squares([{"a": -1}]), "square 1 has -1"),
        (lambda: Fragment.squares(["a", {"a": float("nan")}]), "square 2 has nan"),
        (lambda: Fragment.squares([{"a": 0}]), "allows no letter"),
        (lambda: Fragment.squares([{"rn": 1}]), "not one letter"),
        (lambda: Fragment.squares([0.5]), "dict of likelihoods"),
    ],
)
def test_a_bad_fragment_gets_one_line(make, cause):
    with pytest.raises(InputError, match=cause) as error:
        make().automaton("ab")
    assert "\n" not in str(error.value)
