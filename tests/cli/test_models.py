"""The train, score, info and arpa commands."""

import csv
import hashlib
import io
import json
import shlex
from pathlib import Path

import numpy as np
import pytest

import lmsolve
from lmsolve.cli import options

PHRASES = "the cat sat\nthe dog sat\nthe cat ran\na café\n"


@pytest.fixture
def run(command):
    Path("phrases.txt").write_bytes(PHRASES.encode())
    lmsolve.train("phrases.txt").save("model.npz")
    return lambda line, stdin="": command(*shlex.split(line), typed=stdin)


def test_train_says_how_it_read_the_input(run):
    status, out, err = run("train phrases.txt -o new.npz")
    assert status == 0
    assert "read phrases.txt as phrases: 4 lines, 4 distinct records, 7 distinct words" in err
    assert "alphabet: acdefghnorsté\n" in out
    assert lmsolve.load("new.npz").fingerprint == lmsolve.load("model.npz").fingerprint


def test_train_passes_its_options_on(run):
    given = "--kind counts --letter-order 2 --smoothing add-k --k 0.5 --novelty 0 --fold-accents"
    _, out, _ = run(f"train - -o new.npz {given} --json", stdin=PHRASES)
    expected = lmsolve.train(
        "phrases.txt",
        kind="counts",
        letter_order=2,
        smoothing="add-k",
        k=0.5,
        novelty=0,
        fold_accents=True,
    )
    assert json.loads(out)["fingerprint"] == expected.fingerprint


def test_train_adapts_to_several_files(run):
    Path("a.csv").write_text("Puzzle,Category\nthe yak sat,Wild & Free\n")
    Path("b.txt").write_text("a yak ran\n")
    assert run("train a.csv b.txt --base model.npz --weight 0.3 -o new.npz")[0] == 0
    base = lmsolve.load("model.npz")
    expected = lmsolve.train([Path("a.csv"), Path("b.txt")], base=base, weight=0.3)
    assert lmsolve.load("new.npz").fingerprint == expected.fingerprint
    run("info new.npz")  # takes what the library said meanwhile
    _, out, err = run("score -m new.npz yak --category 'WILD AND FREE' --json")
    assert json.loads(out)[0]["surprisal"] == -expected.score("yak", "wild & free")
    assert not err
    assert "no category 'Tame'" in run("score -m new.npz yak --category Tame")[2]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("train phrases.txt -o phrases.txt", "is an input"),
        ("train . -o phrases.txt", "is an input"),
        ("train phrases.txt --base model.npz -o model.npz", "is an input"),
        ("arpa export -m model.npz -o model.npz", "is an input"),
        ("arpa import phrases.txt -o phrases.txt", "is an input"),
        ("train phrases.txt -o phrases.txt --force", "is an input"),
        ("train -o phrases.txt model.npz", "is not a model: name another file, or --force"),
        ("arpa import absent.arpa -o phrases.txt", "is not a model"),
        ("arpa export -m model.npz -o phrases.txt", "is not an ARPA file"),
        ("score -m model.npz cat --by word --perplexity", "--by or --perplexity"),
        ("score cat --column 2", "--column says how to read --file"),
        ("guess c_t --language es", "--model names a language"),
        ("score -m klingon cat", "english"),
        ("train phrases.txt -o absent/new.npz", "does not exist"),
        ("train absent.txt -o new.npz", "absent.txt"),
        ("train model.npz -o new.npz", "not text"),
        ("train phrases.txt -o new.npz --kind poems", "kind is one of"),
        ("train phrases.txt -o new.npz --encoding klingon", "unknown encoding"),
        ("score -m model.npz", "nothing to score"),
        ("score -m model.npz cat --csv --json", "--csv goes with neither"),
        ("score -m model.npz cat --novelty 2", "between 0 and 1"),
        ("info phrases.txt", "not an lmsolve model"),
        ("arpa import phrases.txt -o new.npz", "not an ARPA file"),
        ("arpa export -m model.npz -o new.arpa --part verbs", "choose a part"),
    ],
)
def test_a_mistake_costs_one_line_and_no_file(run, line, message):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    status, out, err = run(line)
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert message in err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_file_gives_way_to_its_own_kind_or_to_force(run):
    Path("notes.txt").write_text("mine")
    Path("empty").touch()
    np.savez("arrays.npz", mine=[1])
    assert run("train phrases.txt -o arrays.npz")[0] == 1
    for output in ("model.npz", "empty", "notes.txt --force"):
        assert run(f"train phrases.txt --novelty 0.25 -o {output}")[0] == 0
        assert lmsolve.load(output.split()[0]).novelty == 0.25
    for output in ("a.arpa", "a.arpa", "a.arpa.gz", "a.arpa.gz"):
        assert run(f"arpa export -m model.npz -o {output}")[0] == 0


def test_train_takes_columns_and_a_language(run):
    Path("a.csv").write_text("AÑO,x,7,3\ncanción,y,5,1\n", "utf-8")
    picked = "--column 1 --category-column 2 --weight-column 4 --language es --novelty 0"
    _, _, err = run(f"train a.csv -o new.npz {picked}")
    assert "text from column 1, categories from column 2, weights from column 4" in err
    model = lmsolve.load("new.npz")
    assert (list(model.vocabulary), model.categories) == (["año", "cancion"], ["x", "y"])


@pytest.mark.parametrize(
    "line",
    [
        "train a.csv -o new.npz",
        "guess к__ --words a.csv",
        "assist к__ --words a.csv",
        "play кот --words a.csv",
        "hangman dict a.csv 5 кот",
        "score -m model.npz --file a.csv",
        "evaluate --secrets a.csv --split known --guesser frequency --workers 1",
    ],
)
def test_every_reader_takes_the_options_and_says_what_it_made_of_them(run, line):
    Path("a.csv").write_text("en;ru;set;x;y\ncat;кот;pet;1;7\nwhale;кит;sea;5;2\n", "cp1251")
    picked = "--column ru --category-column set --weight-column y --encoding cp1251"
    status, _, err = run(f"{line} {picked}")
    assert status == 0
    assert "text from 'ru', categories from 'set'" in err
    assert ("weights from 'y'" in err) != ("--weight-column has no effect" in err)


def test_train_expands_a_pattern_that_the_shell_left(run):
    Path("more.txt").write_text("a yak\n")
    assert run("train *.txt -o new.npz")[0] == 0
    assert {"yak", "cat"} <= set(lmsolve.load("new.npz").vocabulary)
    assert "is an input" in run("train *.txt -o more.txt --force")[2]


def test_arpa_import_takes_an_encoding(run):
    unigrams = "-0.5 </s>\n-0.5 кот\n-0.5 кит\n"
    Path("a.arpa").write_text(f"\\data\\\nngram 1=3\n\\1-grams:\n{unigrams}\\end\\\n", "koi8-r")
    assert run("arpa import a.arpa -o new.npz --encoding koi8-r")[0] == 0
    assert list(lmsolve.load("new.npz").vocabulary) == ["кит", "кот"]


def test_words_that_are_phrases_hold_the_secret_whole(run):
    Path("a.csv").write_text("phrase,count\nHot dog,3\nhot tub,1\nRoute 66!,1\n")
    assert options.chosen_prior(None, "a.csv").weights == {
        "hot dog": 3,
        "hot tub": 1,
        "route 66!": 1,
    }
    assert options.chosen_prior(None, "a.csv", 0.1).novelty == 0.1
    Path("b.txt").write_text("\n".join([*"abcdefghijklm", "hot dog"]))
    assert "hot dog" in options.chosen_prior(None, "b.txt").weights
    assert "hot" in options.chosen_prior(None, "b.txt", kind="words").vocabulary
    assert "read a.csv as phrases" in run("guess '___ ___' --words a.csv")[2]


def test_score_compares_models(run):
    lmsolve.train(["cat", "dog"]).save("other.npz")
    bits = {name: -lmsolve.load(name).score("cat") for name in ("model.npz", "other.npz")}
    line = "score cat -m model.npz -m other.npz"
    assert {row["model"]: row["surprisal"] for row in json.loads(run(f"{line} --json")[1])} == bits
    assert run(f"{line} --csv")[1].startswith("model,text,surprisal,listed\nmodel.npz,cat,")
    assert run(line)[1] == "".join(f"{name}:\n{b:8.2f}  cat\n" for name, b in bits.items())
    assert [row["model"] for row in json.loads(run(f"{line} --perplexity --json")[1])] == [*bits]


@pytest.mark.parametrize(("by", "steps"), [("word", ["a", "cat"]), ("letter", [*"a cat"])])
def test_score_by_word_or_letter_adds_up(run, by, steps):
    bits = -lmsolve.load("model.npz").score("a cat")
    rows = json.loads(run(f"score -m model.npz 'A cat' --by {by} --json")[1])
    assert [row[by] for row in rows] == [*steps, "</s>"]
    assert sum(row["surprisal"] for row in rows) == pytest.approx(bits)
    first, *others = run(f"score -m model.npz 'A cat' --by {by}")[1].splitlines()
    assert (first, len(others)) == (f"{bits:8.2f}  A cat", len(rows))


def test_score_ranks_the_likeliest_first(run):
    _, out, _ = run("score -m model.npz 'sat the' 'the ñu' 'The cat sat'")
    lines = [line.split(None, 1) for line in out.splitlines()]
    assert [text for _, text in lines] == ["The cat sat", "sat the", "the ñu  (unlisted)"]
    assert float(lines[0][0]) == round(-lmsolve.load("model.npz").score("the cat sat"), 2)


def test_csv_keeps_the_order_and_holds_only_text(run):
    _, out, _ = run("score -m model.npz -f - --csv", stdin="zebra\n=cat\nthe, cat\nzebra\n\x1b[2J")
    rows = list(csv.DictReader(io.StringIO(out)))
    assert [row["text"] for row in rows] == ["zebra", "'=cat", "the, cat", "zebra", "\\x1b[2J"]
    assert [row["listed"] for row in rows] == ["False", "True", "True", "False", "False"]
    assert float(rows[0]["surprisal"]) == -lmsolve.load("model.npz").score("zebra")


def test_what_a_model_rules_out_is_null_in_json(run):
    _, out, _ = run("score -m model.npz zebra --novelty 0 --json")
    assert json.loads(out) == [{"text": "zebra", "surprisal": None, "listed": False}]


def test_perplexity_of_a_file(run):
    _, out, _ = run("score -m model.npz -f phrases.txt --perplexity --json")
    assert json.loads(out) == lmsolve.load("model.npz").perplexity(PHRASES.splitlines())._asdict()
    assert "unlisted: 1\n" in run("score -m model.npz 'the yak' --perplexity")[1]


def test_info_shows_the_hashes_of_the_sources(run):
    assert hashlib.sha256(PHRASES.encode()).hexdigest() in run("info model.npz")[1]
    assert json.loads(run("info model.npz --json")[1]) == lmsolve.load("model.npz").info()


def test_both_parts_make_the_round_trip_through_arpa(run):
    model = lmsolve.load("model.npz")
    for line in (
        "arpa export -m model.npz -o words.arpa",
        "arpa export -m model.npz -o letters.arpa.gz --part letters",
        f"arpa import words.arpa -o half.npz --novelty {model.novelty}",
        "arpa import letters.arpa.gz --base half.npz -o whole.npz",
    ):
        assert run(line)[0] == 0
    asked = ["the cat sat", "a dog", "the rat ran"]
    assert lmsolve.load("whole.npz").scores(asked) == pytest.approx(model.scores(asked), abs=1e-4)


STIMULI = "Item,Sentence,word,Contrast\n1,The cat sat,x,-0.5\n2,,y,=1\n3,the <i>yak</i>,z,+0.5\n"


def test_csv_keeps_the_columns_of_the_stimuli(run):
    Path("stimuli.csv").write_text(STIMULI)
    out = run("score -m model.npz -f stimuli.csv --column Sentence --csv")[1]
    bits = -lmsolve.load("model.npz").scores(["the cat sat", "the yak"])
    assert out.splitlines() == [
        "text,surprisal,listed,Item,Sentence,word,Contrast",
        f"The cat sat,{bits[0]},True,1,The cat sat,x,-0.5",
        ",,,2,,y,'=1",
        f"the <i>yak</i>,{bits[1]},False,3,the <i>yak</i>,z,+0.5",
    ]


def test_csv_by_word_is_ready_for_a_regression(run):
    Path("stimuli.csv").write_text(STIMULI)
    out = run("score -m model.npz -f stimuli.csv --column Sentence --csv --by word")[1]
    rows = [row for row in csv.DictReader(io.StringIO(out)) if row["Item"] == "3"]
    assert [(r["position"], r["word"], r["listed"], r["input_word"]) for r in rows] == [
        ("1", "the", "True", "z"),
        ("2", "yak", "False", "z"),
        ("3", "</s>", "True", "z"),
    ]
    steps = lmsolve.load("model.npz").word_scores("the yak")
    assert [float(row["surprisal"]) for row in rows] == [-score for _, score in steps]


def test_tokenised_running_text_is_scored_as_it_is_trained_on(run):
    Path("test.txt").write_text(" The cat 's <unk> sat . Mr. Dog did n't run . \n")
    model, sentences = lmsolve.load("model.npz"), ["the cat's 0 sat", "mr dog didn't run"]
    out = run("score -m model.npz -f test.txt --perplexity --json")[1]
    assert json.loads(out) == model.perplexity(sentences)._asdict()
    assert model.score("The cat 's <unk> sat") == model.score(sentences[0])


def test_categories_are_listed(run):
    status, out, _ = run("categories")
    assert status == 0 and "food and drink" in out.splitlines()
    assert json.loads(run("categories english --json")[1]) == out.splitlines()
    status, out, err = run("categories model.npz")
    assert (status, out) == (0, "") and "no categories" in err


def test_the_english_model_uses_a_category_with_no_notice(run):
    status, out, err = run("guess '_o_ _o_' --category 'Food & Drink' --json")
    assert (status, json.loads(out)["answers"][0]["text"]) == (0, "hot dog")
    assert "category" not in err and out != run("guess '_o_ _o_' --json")[1]
