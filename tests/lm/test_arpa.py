"""ARPA files mean what the format says, in both directions."""

import gzip
import math
import random
import re
from itertools import product

import numpy as np
import pytest

import lmsolve
from lmsolve import InputError, export_arpa, import_arpa
from lmsolve.lm.arpa_text import blocks
from lmsolve.lm.backoff import sections_of
from lmsolve.lm.counting import count
from lmsolve.lm.smoothing import METHODS, WittenBell
from lmsolve.lm.symbols import MARKERS, padded

TEXTS = ["the cat sat", "the dog sat down", "a cat", "the cat's café", "down the cat sat", "dog"]
ASKED = [*TEXTS, "sat the", "café café dog a", "the"]

# As SRILM writes a back-off model: `dog` after `cat` gets less than backing off would give it,
# and the trigram has lost its suffix `dog cat` to pruning.
BACK_OFF = """\
Comments may come first.

\\data\\
ngram 1=4
ngram  2 = 3
ngram 3=1

\\1-grams:
-0.6989700 </s>
-99 <s> -0.0791812
-0.3979400 cat 0.1760913
-0.3979400 dog

\\2-grams:
-0.3010300 <s> dog -0.4771213
-1 cat dog
-0.5228787 cat </s>

\\3-grams:
-0.0969100 <s> dog cat

\\end\\
"""


def scorer(contents):
    """The format's own rule: the longest entry there is, and the weights of the contexts passed."""
    entries = {}
    for fields in (line.split("\t") for line in contents.splitlines() if "\t" in line):
        entries[tuple(fields[1].split())] = float(fields[0]), float([*fields, 0][2])

    def step(gram):
        if gram in entries:
            return entries[gram][0]
        return entries.get(gram[:-1], (0, 0))[1] + step(gram[1:])

    def score(symbols):
        padded = ("<s>", *(s if (s,) in entries else "<unk>" for s in symbols), "</s>")
        return sum(step(padded[:end]) for end in range(2, len(padded) + 1)) / math.log10(2)

    return score


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.arpa"


@pytest.mark.parametrize(("order", "smoothing"), list(product([1, 2, 3], METHODS)))
def test_words_go_out_and_come_back(path, order, smoothing):
    model = lmsolve.train(TEXTS, word_order=order, smoothing=smoothing, novelty=0)
    export_arpa(model, path)
    score, expected = scorer(path.read_text("utf-8")), pytest.approx(model.scores(ASKED), abs=1e-5)
    assert [score(text.split()) for text in ASKED] == expected
    assert import_arpa(path, novelty=0).scores(ASKED) == expected


@pytest.mark.parametrize(("order", "smoothing"), list(product([1, 2, 5], METHODS)))
def test_letters_go_out_and_come_back(path, order, smoothing):
    model = lmsolve.train(TEXTS, letter_order=order, smoothing=smoothing)
    export_arpa(model, path, "letters")
    words = ["cat", "dot", "café's", "zed", "", "tttttt"]
    score = scorer(path.read_text("utf-8"))
    expected = pytest.approx(model.letters.scores(words), abs=1e-5)
    assert [score(word) for word in words] == expected
    imported = import_arpa(path, base=lmsolve.train(TEXTS, letter_order=3, novelty=0.25))
    assert imported.letters.scores(words) == expected
    assert imported.novelty == 0.25


def test_a_gz_name_packs_the_file(path):
    model, packed = lmsolve.train(TEXTS), path.with_suffix(".arpa.gz")
    export_arpa(model, path)
    export_arpa(model, packed)
    assert gzip.decompress(packed.read_bytes()) == path.read_bytes()
    assert import_arpa(packed).fingerprint == import_arpa(path).fingerprint


def test_a_mixture_goes_out_a_component_at_a_time(path):
    base = lmsolve.train(TEXTS, novelty=0)
    mixed = lmsolve.train(["a new cat", "new dog"], base=base, weight=0.5)
    with pytest.raises(InputError, match=r"choose a part from letters, 1 \(corpus\), 2"):
        export_arpa(mixed, path)
    export_arpa(mixed, path, "1")
    assert import_arpa(path, novelty=0).scores(ASKED) == pytest.approx(base.scores(ASKED), abs=1e-5)


def test_a_back_off_model_keeps_its_probabilities(path):
    path.write_bytes(BACK_OFF.replace("\n", "\r\n").encode("utf-8-sig"))
    model = import_arpa(path, novelty=0)
    assert model.next_words("cat") == pytest.approx({"cat": 0.6, "dog": 0.1, "</s>": 0.3})
    assert model.next_words("dog") == pytest.approx({"cat": 0.8, "dog": 2 / 15, "</s>": 1 / 15})
    model.save(path.with_suffix(".npz"))
    assert lmsolve.load(path.with_suffix(".npz")).score("cat dog") == model.score("cat dog")
    assert lmsolve.EntropyGuesser(model).answers(lmsolve.Board("___ ___"), 1)[0].text == "dog cat"


def test_an_imported_model_goes_out_again(path):
    path.write_text(BACK_OFF)
    model, asked = import_arpa(path, novelty=0), ["dog cat", "cat dog", "dog dog cat"]
    export_arpa(model, path)
    score = scorer(path.read_text())
    assert [score(text.split()) for text in asked] == pytest.approx(model.scores(asked), abs=1e-5)


def test_what_is_no_word_is_left_out_and_the_rest_keep_their_ratios(path, caplog):
    unigrams = {"</s>": 0.1, "<UNK>": 0.05, "CAT": 0.3, "DOG": 0.1, "66": 0.45}
    lines = "".join(
        f"{math.log10(p)} {name} {-1 * (name == 'CAT')}\n" for name, p in unigrams.items()
    )
    bigrams = "-0.30103 CAT 66\n-0.30103 CAT DOG\n-0.1 66 DOG\n"
    path.write_text(
        f"\\data\\\nngram 1=5\nngram 2=3\n\\1-grams:\n{lines}\\2-grams:\n{bigrams}\\end\\\n"
    )
    model = import_arpa(path)
    assert list(model.vocabulary) == ["cat", "dog"]
    assert model.novelty == pytest.approx(0.05)
    assert "symbols left out: 1" in caplog.text
    following = {"dog": 0.5 / 0.54, "cat": 0.03 / 0.54, "</s>": 0.01 / 0.54}
    assert model.replace(novelty=0).next_words("cat") == pytest.approx(following)
    # Two unlisted words differ only by their spelling.
    god, tag = model.letters.scores(["god", "tag"])
    assert model.score("god") - model.score("tag") == pytest.approx(god - tag)


def written(path, sentences, order):
    """The n-gram of any tokens, as another toolkit would write it."""
    names = [*MARKERS, *sorted({token for sentence in sentences for token in sentence})]
    ids = np.array([names.index(token) for sentence in sentences for token in sentence], np.int32)
    stream = padded(ids, np.array(list(map(len, sentences)), np.int32))
    ngram = WittenBell().fit(count(stream, len(names), order))
    path.write_text("".join(blocks(names, sections_of(ngram))), "utf-8")
    return path


def test_cases_add_up_as_predictions_and_are_averaged_as_contexts(path):
    unigrams = {"</s>": 0.1, "cat": 0.3, "Cat": 0.1, "dog": 0.2, "!": 0.1, ",": 0.2}
    lines = "".join(f"{math.log10(p)} {name}\n" for name, p in unigrams.items())
    path.write_text(f"\\data\\\nngram 1=6\n\\1-grams:\n{lines}\\end\\\n")
    following = import_arpa(path, novelty=0).next_words("dog")
    assert following == pytest.approx({"cat": 0.5, "dog": 0.25, "</s>": 0.25})
    sentences = [["Cat", "ran"]] * 100 + [["cat", "sat"]] * 300
    following = import_arpa(written(path, sentences, 2), novelty=0).next_words("cat")
    assert (following["ran"], following["sat"]) == pytest.approx((0.25, 0.75), abs=0.01)


@pytest.mark.parametrize("tokens", [r"\w+|\S", r"\S+"])
def test_a_cased_and_punctuated_file_is_as_good_as_a_clean_one(path, tokens):
    choices = (
        ["The", "A"],
        ["cat", "dog"],
        ["sat", "ran"],
        ["by", "to"],
        ["the", "a"],
        ["mill", "cat"],
    )
    draw = random.Random(0)
    texts = [" ".join(map(draw.choice, choices)) + draw.choice(".!") for _ in range(300)]
    clean = import_arpa(written(path, [text[:-1].lower().split() for text in texts], 3))
    cased = import_arpa(written(path, [re.findall(tokens, text) for text in texts], 3))
    assert list(cased.vocabulary) == list(clean.vocabulary)
    assert cased.perplexity(texts)[0] == pytest.approx(clean.perplexity(texts)[0], rel=0.05)


def test_marks_for_noises_and_brackets_are_no_words(path):
    written(path, [["[NOISE]", "the", "-LRB-", "cat", "++UM++", "-pau-", "<sil>", "(sat)"]], 2)
    assert list(import_arpa(path).vocabulary) == ["cat", "sat", "the"]


@pytest.mark.parametrize("gap", ["<space>", "-pau-", "|"])
def test_a_longer_token_among_letters_parts_their_words(path, gap):
    written(path, [[*"Cat", gap, *"dog", gap, *"dog"]] * 50, 3)
    model = import_arpa(path, base=lmsolve.train(["cat", "dog"]))
    assert list(model.vocabulary) == ["cat", "dog"]
    assert model.letters.next_symbols("cat")["</s>"] > 0.95
    assert model.letters.next_symbols("")["d"] == pytest.approx(2 / 3, abs=0.1)


@pytest.mark.filterwarnings("error")
def test_a_spelling_that_the_letters_rule_out_scores_without_a_warning(path):
    unigrams = "-0.5 </s>\n-99 <s>\n-0.5 a\n-0.5 b"
    path.write_text(
        f"\\data\\\nngram 1=4\nngram 2=1\n\\1-grams:\n{unigrams}\n\\2-grams:\n-99 a a\n\\end\\\n"
    )
    model = import_arpa(path, base=lmsolve.train(["ab", "b"]))
    assert model.score("aa") == model.letters.symbol_scores("aa")[1] == -math.inf


def test_a_word_that_only_follows_another_is_found(path):
    unigrams = "-0.30103 </s>\n-0.30103 san -0.30103\n-99 diego\n"
    path.write_text(
        f"\\data\\\nngram 1=3\nngram 2=1\n\\1-grams:\n{unigrams}"
        "\\2-grams:\n-0.30103 san diego\n\\end\\\n"
    )
    posterior = lmsolve.Posterior(import_arpa(path, novelty=0), lmsolve.Board("___ _____"))
    assert posterior.answers() == [("san diego", pytest.approx(1))]


def test_word_orders_above_three_are_left_out(path, caplog):
    longer = BACK_OFF.replace("ngram 3=1", "ngram 3=1\nngram 4=1")
    path.write_text(longer.replace("\\end", "\\4-grams:\n-1 <s> dog cat dog\n\\end"))
    assert import_arpa(path).words.order == 3
    assert "above order 3" in caplog.text


def test_letters_need_a_base_that_has_them(path):
    export_arpa(lmsolve.train(TEXTS), path, "letters")
    with pytest.raises(InputError, match="give a base model"):
        import_arpa(path)
    with pytest.raises(InputError, match="none of the base model's letters"):
        import_arpa(path, base=lmsolve.train(["кіт"]))
    wider = import_arpa(path, base=lmsolve.train(["cat", "quiz"]))
    following = wider.letters.next_symbols("ca")
    assert min(following.values()) > 0 and sum(following.values()) == pytest.approx(1)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\\data\\", "data", "not an ARPA file"),
        ("\\end\\\n", "", "cut short"),
        ("\\end\\", "\\4-grams:", r"line 22: expected \\end"),
        ("ngram 1=4\n", "", "line 4: expected the sizes"),
        ("ngram 1=4", "ngram 1=999999999999", "promises 999999999999 1-grams, but there are 4"),
        ("\\2-grams:", "\\3-grams:", r"line 14: expected \\2-grams"),
        ("-1 cat dog", "0.1 cat dog", "line 16: expected a log10 probability"),
        ("-1 cat dog", "nan cat dog", "line 16: expected a log10 probability"),
        ("-1 cat dog", "-1 cat", "line 16: expected a log10 probability"),
        ("-1 cat dog", "-1 cat yak", "line 16: yak is no 1-gram"),
        ("-1 cat dog", "-1 cat </s>", "2-gram is listed twice"),
        ("-0.3979400 dog", "-0.3979400 cat", "1-gram is listed twice"),
        ("<s> dog cat", "dog dog cat", "context is missing"),
        ("</s>", "end", "no </s>"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(path, old, new, message):
    path.write_text(BACK_OFF.replace(old, new))
    with pytest.raises(InputError, match=f"model.arpa: .*{message}"):
        import_arpa(path)


@pytest.mark.filterwarnings("error")
def test_a_mangled_file_is_refused_or_gives_a_proper_model(path):
    base, draw, read = lmsolve.train(["cat", "dog"]), random.Random(0), 0
    odd = ["0", "-99", "99", "-inf", "1e999", "-1e-300", "7", "\\", "\n"]
    odd += ["<s>", "</s>", "<unk>", "cat", "Cat", "dog", ","]
    for _ in range(500):
        letters = draw.random() < 0.5
        fields = BACK_OFF.replace("\n", " \n ").split(" ")
        for _ in range(draw.randint(1, 3)):
            fields[draw.randrange(len(fields))] = draw.choice(odd)
        contents = " ".join(fields)
        path.write_text(contents.replace("cat", "c").replace("dog", "d") if letters else contents)
        try:
            model = import_arpa(path, base if letters else None, novelty=0.1)
        except InputError:
            continue
        read += 1
        assert (model.scores(["cat", "dog cat", "cod dog"]) <= 0).all(), contents
        for prefix in ("", "c", "d"):
            assert sum(model.letters.next_symbols(prefix).values()) == pytest.approx(1), contents
        ids = range(model.vocabulary.size)
        rows = model.words.probabilities(np.array(list(product(ids, repeat=3)), np.int32))
        assert rows.reshape(-1, len(ids)).sum(axis=1) == pytest.approx(1), contents
    assert read > 25
