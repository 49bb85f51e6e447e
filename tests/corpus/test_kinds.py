"""Word lists, token streams, phrases and running text are told apart and cut up."""

import math
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lmsolve import InputError, corpus, text

BOOK = """\
The ferry left at dawn, and Mr. Pike watched it go from the end
of the quay. 'It won't be back,' he said to nobody. The gulls had
heard this before!

Chapter Two

By noon the sailors' wives had gone home along the old sea wall
and the wind had turned.
"""
SENTENCES = [
    "the ferry left at dawn and mr pike watched it go from the end of the quay",
    "it won't be back he said to nobody",
    "the gulls had heard this before",
    "chapter two",
    "by noon the sailors' wives had gone home along the old sea wall and the wind had turned",
]


def test_a_list_with_duplicates_stays_uniform(records):
    listed = ["Polish", "polish", "POLISH", "cat", "cat"]
    assert records(listed) == ("words", {"polish": 1, "cat": 1})


def test_a_list_may_hold_the_odd_compound(records):
    listed = [*"abcdefghi", "ice cream", "x-ray", "1999"]
    assert records(listed) == ("words", dict.fromkeys([*"abcdefghix", "ice", "cream", "ray"], 1))


def test_the_tokens_of_a_text_are_counted(records):
    tokens = ["The", "cat", "saw", "the", "dog", ",", "and", "the", "dog", "saw", "the", "cat", "."]
    counts = {"the": 4, "cat": 2, "saw": 2, "dog": 2, "and": 1}
    assert records(iter(tokens)) == ("counts", counts)
    assert records(tokens, kind="words") == ("words", dict.fromkeys(counts, 1))


def test_phrases_keep_their_numbers_and_add_up(records):
    lines = ["Route 66", "rock & roll", "Rock and roll!", "St. Elmo's fire", "1066"]
    expected = {"route #": 1, "rock and roll": 2, "st elmo's fire": 1}
    assert records(lines) == ("phrases", expected)


@pytest.mark.parametrize("book", [BOOK, BOOK.upper(), BOOK.replace("\n", "\n\n")])
def test_sentences_run_across_hard_wrapped_lines(records, saved, book):
    assert records(saved(book)) == ("text", dict.fromkeys(SENTENCES, 1))


def test_lines_that_were_never_wrapped_stand_alone(records, saved):
    lines = ["Chapter one", "It rained. " * 12, "Chapter two", "It snowed", "The end"]
    expected = {"chapter one": 1, "it rained": 12, "chapter two": 1, "it snowed": 1, "the end": 1}
    assert records(saved("\n".join(lines))) == ("text", expected)


def test_an_open_file_and_a_whole_book_read_as_its_path_does(saved):
    path = saved(BOOK)
    with path.open() as lines:
        assert corpus.read(lines).digest == corpus.read([BOOK]).digest == corpus.read(path).digest


def test_no_sentence_runs_from_one_item_to_the_next(records):
    assert records(["Go on. I do", "we do"], kind="text")[1] == {"go on": 1, "i do": 1, "we do": 1}


@pytest.mark.parametrize("marks", ["''", "‘’", "`'", ("``", "''"), '""', "“”"])
def test_quotation_marks_do_not_stick_to_words(records, marks):
    line = f"She said {marks[0]}don't feed the cat{marks[1]} twice."
    assert records([line], kind="text")[1] == {"she said don't feed the cat twice": 1}


def test_rare_letters_and_combining_vowel_signs_are_letters():
    assert corpus.read(["किताब", "straße", "plain"]).words == ["plain", "straße", "किताब"]


def test_accents_fold_on_request(records):
    assert records(["Café", "cafe", "œuvre"], fold_accents=True)[1] == {"cafe": 1, "oeuvre": 1}


def test_a_mapping_brings_real_weights(records):
    weights = {"Cat": 0.25, "cat": 0.5, "dog": 1e-30, "never": 0}
    assert records(weights) == ("counts", {"cat": 0.75, "dog": 1e-30})
    assert records({"black\ncat": 2.5}) == ("phrases", {"black cat": 2.5})


@pytest.mark.parametrize("weight", [-3.2, math.nan, math.inf, 10**400, "3", None])
def test_a_bad_weight_is_named(weight):
    with pytest.raises(InputError, match="the weight of 'dog'"):
        corpus.read({"cat": 1, "dog": weight})


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        ([], {}, "no letters"),
        ({}, {}, "no letters"),
        (["123", "?!", "#"], {}, "no letters"),
        ({"cat": 0}, {}, "weight of 0"),
        ({3: 1.0}, {}, "holds texts"),
        (["cat", None], {}, "holds texts"),
        (b"cat", {}, "holds texts"),
        (7, {}, "a path or an iterable"),
        (["cat"], {"kind": "poems"}, "kind is one of"),
    ],
)
def test_what_is_no_corpus_is_refused(source, options, message):
    with pytest.raises(InputError, match=message):
        corpus.read(source, **options)


@pytest.mark.parametrize("run", [".", "'", "1,", " ", '\t"'])
def test_a_long_run_of_one_mark_is_read_through(run):
    assert corpus.read([f"go on {run * 100_000}1 now. And on"]).words == ["and", "go", "now", "on"]


LINES = st.lists(st.text("abÉé'’-&1.,# \t\u00a0\u0301Σ", max_size=12), max_size=12)


@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(LINES)
def test_the_quick_tokeniser_agrees_with_the_plain_one(lines):
    phrases = Counter(tuple(words) for words in map(text.words, lines) if set(words) - {"#"})
    read = corpus.read({"a": 1} | Counter(f"{line} " for line in lines), kind="phrases")
    names = [*read.words, "#"]
    found = [
        (tuple(names[t] for t in read.tokens[start:end]), weight)
        for start, end, weight in zip(read.offsets, read.offsets[1:], read.weights, strict=False)
    ]
    assert found == sorted((phrases + Counter([("a",)])).items(), key=_by_words)


def _by_words(record):
    return ["" if word == "#" else word for word in record[0]]


def test_weights_add_up_the_same_in_any_order():
    items = [("cat", 1e16), ("Cat", 1.0), ("CAT", 1.0), ("cAt", 0.1), ("dog", 2.0)]
    digests = {corpus.read(dict(items[i:] + items[:i])).digest for i in range(len(items))}
    assert len(digests) == 1
    assert corpus.read(dict(items[1:])).digest not in digests
