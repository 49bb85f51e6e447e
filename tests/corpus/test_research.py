"""Corpora as researchers have them. All the texts here are model-written."""

import gzip
import json
import random
import sys
from collections import Counter

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from lmsolve import InputError, corpus, text
from lmsolve.corpus import numbering
from lmsolve.corpus.run_table import RunTable

WIKITEXT = [
    "",
    " = The Mill = \n",
    "",
    " The <unk> 's wheel was 1 @,@ 200 years old . It didn 't turn . \n",
    " = = Water = = \n",
    "",
    ' A well @-@ fed stream ran past it ( see " <unk> " ) . So it stood . \n',
]
WIKI_RECORDS = ["the mill", "the # wheel was # years old", "it didn't turn", "water"]
WIKI_RECORDS += ["a well fed stream ran past it see #", "so it stood"]


class Dataset:
    """The part of `datasets.Dataset` that is read."""

    def __init__(self, **columns):
        self.table = pa.table(columns)
        self.num_rows = len(self.table)

    def with_format(self, name):
        assert name == "arrow"
        return self.table


def parquet(folder, **columns):
    pq.write_table(pa.table(columns), folder / "train.parquet", row_group_size=2)
    return folder / "train.parquet"


def test_wikitext_reads_the_same_from_a_file_from_parquet_and_from_a_data_set(saved, tmp_path):
    raw = saved("".join(line or " \n" for line in WIKITEXT).replace("= \n =", "= \n\n ="))
    for source in raw, parquet(tmp_path, text=WIKITEXT), Dataset(text=WIKITEXT):
        assert corpus.read(source).texts() == sorted(WIKI_RECORDS)


def test_the_penn_treebank_has_a_sentence_to_a_line_and_n_for_numbers(saved, tmp_path):
    lines = [" acme corp. 's <unk> rose N points ", " mr. pike ca n't sell acme inc. shares "]
    for source in saved("\n".join(lines)), parquet(tmp_path, sentence=lines):
        assert corpus.read(source).texts() == [
            "acme corp 's # rose # points",
            "mr pike can't sell acme inc shares",
        ]
    assert corpus.read(["Vitamin N is <unk>"]).texts() == ["vitamin n is #"]


def test_parquet_is_a_table_like_any_other(records, tmp_path):
    path = parquet(
        tmp_path,
        tokens=[["Do", "n't", "go"], ["old", "mill"], None],
        tags=[[1, 2, 3], [4, 5], []],
        sound=[b"\0", b"\1", b"\2"],
        topic=pa.array(["Talk", "Place", "Talk"]).dictionary_encode(),
        count=[3, 1.5, None],
    )
    assert records(path) == ("phrases", {("don't go", "talk"): 3, ("old mill", "place"): 1.5})


def test_parquet_that_cannot_be_read_says_why(tmp_path, monkeypatch):
    path = parquet(tmp_path, text=["old mill " * 200_000])
    monkeypatch.setattr("lmsolve.files.MAX_BYTES", 2**20)
    with pytest.raises(InputError, match="over the limit"):
        corpus.read(path)
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(InputError, match=r"train\.parquet is a broken Parquet file"):
        corpus.read(path)
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(InputError, match=r"\[parquet\]"):
        corpus.read(path)


def test_a_data_set_of_several_splits_is_refused():
    class Splits(dict):
        num_rows = None

    with pytest.raises(InputError, match=r"splits.*'train', 'test'"):
        corpus.read(Splits(train=Dataset(text=["a"]), test=Dataset(text=["b"])))


@pytest.mark.parametrize("name", ["fr.conllu", "fr.txt"])
def test_a_treebank_gives_its_words_as_they_were_written(saved, name):
    rows = [
        ("1", "L'", "DET", "SpaceAfter=No"),
        ("2", "eau", "NOUN", "_"),
        ("2.1", "vient", "VERB", "_"),
        ("3-4", "du", "_", "_"),
        ("3", "de", "ADP", "_"),
        ("4", "le", "DET", "_"),
        ("5", "'", "PUNCT", "SpaceAfter=No"),
        ("6", "moulin", "NOUN", "SpaceAfter=No"),
        ("7", "'", "PUNCT", "_"),
    ]
    lines = "".join(f"{i}\t{w}\t_\t{tag}\t_\t_\t_\t_\t_\t{misc}\n" for i, w, tag, misc in rows)
    assert corpus.read(saved(f"# sent_id = 1\n{lines}\n", name)).texts() == ["l'eau du moulin"]


def test_a_broken_treebank_is_refused(saved):
    with pytest.raises(InputError, match="CoNLL-U but is broken"):
        corpus.read(saved("The mill stood idle.\n", "a.conllu"))


def test_a_quotation_mark_between_tabs_is_text_unless_it_encloses_its_cell(saved):
    sentences = saved("1\t\"Bring it.\n2\tWe came.\"\n3\t'Too late,' he said.\n")
    assert corpus.read(sentences).texts() == ["bring it", "too late he said", "we came"]
    sheet = saved('"phrase"\t"count"\n"old\nmill"\t"2"\n"a ""big"" cat"\t1\n', "a.tsv")
    assert list(corpus.texts(sheet)) == ["old\nmill", 'a "big" cat']


def test_apostrophes_stay_where_nothing_shows_them_to_be_quotation_marks():
    assert corpus.read(["rock 'n' roll", "'tis the season"]).words[:2] == ["'n'", "'tis"]
    assert corpus.read(["'n'", "'em", "goin'"]).words == ["'em", "'n'", "goin'"]


@pytest.mark.parametrize(
    ("affixes", "forbidden", "compound", "plain"),
    [
        ("FORBIDDENWORD F\nONLYINCOMPOUND O\n", "F", "OS", "S"),
        ("FLAG long\nFORBIDDENWORD Fw\nONLYINCOMPOUND Oc\n", "Fw", "SsOc", "SFwx"),
        ("FLAG num\nFORBIDDENWORD 1\nNEEDAFFIX 2\n", "1", "7,2", "12"),
        ("AF 3\nAF S\nAF F\nAF SO\nFORBIDDENWORD F\nONLYINCOMPOUND O\n", "2", "3", "1"),
    ],
)
def test_hunspell_entries_that_are_no_words_are_left_out(
    saved, affixes, forbidden, compound, plain
):
    saved(affixes, "en.aff")
    path = saved(f"4\nheron/{plain}\nherron/{forbidden}\nmill\nmills/{compound}\n", "en.dic")
    assert corpus.read(path).words == ["heron", "mill"]


@pytest.mark.parametrize(
    ("words", "encoding"),
    [
        ("żółta łódź mały książę śpi", "cp1250"),
        ("старая мельница стоит", "cp1251"),
        ("café naïve", "cp1252"),
    ],
)
def test_windows_code_pages(saved, words, encoding):
    assert corpus.read(saved(words.encode(encoding))).texts() == [words]


def test_dictzip_is_gzip(saved):
    assert corpus.read(saved(gzip.compress(b"word,count\ncat,2\n"), "a.csv.dz")).words == ["cat"]


@pytest.mark.parametrize("mark", ["\u2028", "\u2029", "\x85"])
def test_only_a_line_feed_ends_a_record(records, saved, mark):
    line = json.dumps({"text": f"the old{mark}mill", "category": "x"}, ensure_ascii=False)
    table = saved(f"category,phrase\nx,the old{mark}mill\n", "a.csv")
    for source in saved(line, "a.jsonl"), [line], table:
        assert records(source) == ("phrases", {("the old mill", "x"): 1})


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        ("Puzzle,Category,Round\n,Food,R1\n,Place,R2\n", "its column 'Puzzle' is empty"),
        ("Puzzle,Category,Date Used,Round\n", "no letters"),
        (f"id,text\n1,{'mill ' * 30_000}\n", "line 2: a cell is over the limit of 131,072"),
    ],
    ids=["empty column", "header alone", "long cell"],
)
def test_a_table_that_cannot_be_read_names_the_cause(saved, contents, message):
    with pytest.raises(InputError, match=message):
        corpus.read(saved(contents, "a.csv"))


def test_a_name_decides_the_delimiter(records, saved):
    assert records(saved("route 66,5\narea 51,2\n", "a.csv"))[1] == {"route #": 5, "area #": 2}
    assert records(saved("a, b\t5\nc, d\t2\n", "a.tsv"))[1] == {"a b": 5, "c d": 2}
    ragged = saved("1 May,Food,plum jam\n2 May\n3 May\n", "b.csv")
    assert corpus.read(ragged, column=3).texts() == ["plum jam"]


def test_a_pronouncing_list_may_be_in_lower_case_and_have_more_sounds(saved):
    path = saved("heron hh eh r ax n\nbutter b ah dx axr\nbottle b aa t el\n", "en.dic")
    assert corpus.read(path).words == ["bottle", "butter", "heron"]


@pytest.mark.parametrize(
    ("name", "contents", "first"),
    [("a.txt", "\nWeek one\nheron\nwren\n", "Week one"), ("a.csv", "sana\nkissa\nkoira\n", "sana")],
)
def test_what_may_be_a_title_or_a_header_is_shown(saved, caplog, name, contents, first):
    caplog.set_level("INFO", "lmsolve")
    corpus.read(saved(contents, name))
    assert caplog.messages[-1].endswith(f"the first entry is {first!r}")


def test_the_compiled_table_numbers_runs_as_a_dict_does():
    draw, plain, compiled = random.Random(0), numbering.RunDict(), RunTable(b"")
    for size in (0, 1, 30, 5000, 50_000, 10):
        block = bytes(draw.choices(b"abcd\0\xc3\x1f  \t\n\r", k=size)) + b" "
        assert compiled.numbers(block).tolist() == plain.numbers(block).tolist()
        assert compiled.runs() == plain.runs()


def test_a_long_corpus_gives_the_records_that_a_plain_count_does(monkeypatch):
    """Long enough for many blocks, the compiled table, and several rounds of sorting."""
    monkeypatch.setattr(numbering, "COMPILED_FROM", 100_000)
    draw, some = random.Random(0), ["a", "B,", "c-d", "7", *(f"w{c}" for c in "éxyz")]
    lines = [" ".join(["a"] * draw.randrange(30) + draw.choices(some, k=3)) for _ in range(20_000)]
    right = Counter(" ".join(text.words(line)) for line in lines)
    del right["# # #"]
    read = corpus.read(lines, kind="phrases")
    assert list(zip(read.texts(), read.weights, strict=True)) == sorted(right.items())
