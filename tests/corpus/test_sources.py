"""However a corpus is saved or handed over, it gives the same model."""

import gzip
import hashlib
import io
import sys
import unicodedata

import nltk
import pytest
from nltk.corpus import CategorizedTaggedCorpusReader, LazyCorpusLoader, PlaintextCorpusReader

import lmsolve
from lmsolve import InputError, corpus, files

SAMPLES = {
    "words.txt": "café\ndon’t\nniño\nword\nzebra\n",
    "counts.tsv": "word\tcount\ncafé\t30\nthe\t1200\nword\t7\n",
    "phrases.txt": "café au lait\nready, set, go\nroute 66\n",
    "puzzles.csv": 'phrase,category\ncafé au lait,Food & Drink\n"ready, set, go",Phrase\n',
    "book.txt": "We met at the café. It was\nraining, and she didn’t stay. So I\nwalked home.\n",
}
SAVINGS = {
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "Windows-1252": lambda text: text.encode("cp1252"),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "blank lines": lambda text: f"\n\n{text}\n \n".encode(),
    "upper case": lambda text: text.upper().encode(),
    "decomposed": lambda text: unicodedata.normalize("NFD", text).encode(),
    "trailing spaces": lambda text: text.replace("\n", "  \n").encode(),
    "non-breaking spaces": lambda text: text.replace(" ", "\u00a0").encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
}


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize("saving", SAVINGS)
def test_a_file_saved_another_way_gives_the_same_model(saved, name, saving):
    other = saved(SAVINGS[saving](SAMPLES[name]), f"other/{name}" + ".gz" * (saving == "gzip"))
    assert lmsolve.train(other).fingerprint == lmsolve.train(saved(SAMPLES[name], name)).fingerprint


@pytest.mark.parametrize("name", list(SAMPLES)[:-1])
def test_records_in_another_order_give_the_same_model(saved, name):
    lines, header = SAMPLES[name].splitlines(), int(name.endswith("sv"))
    other = saved("\n\n".join(lines[:header] + lines[header:][::-1]), f"other/{name}")
    assert lmsolve.train(other).fingerprint == lmsolve.train(saved(SAMPLES[name], name)).fingerprint


def test_an_encoding_can_be_named(saved):
    assert corpus.read(saved("кіт\n".encode("cp1251")), encoding="cp1251").words == ["кіт"]


def test_a_folder_is_its_files_but_for_hidden_ones(records, saved, tmp_path):
    paths = [saved("cat\ndog\n", "a.txt"), saved("black cat\ncat\n", "more/b.txt")]
    saved(b"\0\0\0\1Bud1", ".DS_Store")
    assert records(tmp_path) == records(paths) == ("phrases", {"cat": 2, "dog": 1, "black cat": 1})
    digest = hashlib.sha256(b"cat\ndog\n").hexdigest()
    assert corpus.read(tmp_path).sources[0] == corpus.Source("a.txt", digest, 2)


def test_word_lists_that_overlap_stay_uniform(records, saved):
    paths = [saved(f"cat\n{word}\n", f"{word}.txt") for word in ("ant", "bee", "cow")]
    assert records(paths) == ("words", {"ant": 1, "bee": 1, "cat": 1, "cow": 1})


def test_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO("dog\r\ncat".encode("utf-16"))))
    assert corpus.read("-").words == ["cat", "dog"]


def test_sentences_may_come_as_lists_of_tokens(records):
    assert records([["I", "do", "n't", "know", "*T*-1", "."]]) == ("phrases", {"i don't know": 1})


def test_a_corpus_is_read_once():
    read = corpus.read(["cat"])
    assert corpus.read(read) is read


@pytest.mark.parametrize(
    ("name", "contents", "cause"),
    [
        ("a.pdf", b"%PDF-1.7\nwords", "a PDF"),
        ("a.xlsx", b"PK\x03\x04words", "a workbook"),
        ("a.png", b"\x89PNG\r\n", "an image"),
        ("a.txt", b"12 ! 34?\n", "no letters"),
        ("a.txt", b"", "no letters"),
        ("a.txt.gz", gzip.compress(b"cat\n" * 99)[:-9], "ended before"),
    ],
)
def test_an_error_names_the_file_and_the_cause(saved, name, contents, cause):
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        corpus.read(saved(contents, name))


def test_an_empty_folder_is_refused(tmp_path):
    with pytest.raises(InputError, match="holds no files"):
        corpus.read(tmp_path)


def test_an_endless_iterable_meets_the_limit(monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 2**20)
    with pytest.raises(InputError, match="over the limit"):
        corpus.read(iter(lambda: "again", None))


@pytest.fixture
def nltk_data(monkeypatch, tmp_path):
    """NLTK's own loaders, over an empty data folder."""
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    brown = LazyCorpusLoader("brown", CategorizedTaggedCorpusReader, "c.*", cat_pattern="(c).*")
    monkeypatch.setitem(vars(sys.modules["nltk.corpus"]), "brown", brown)
    monkeypatch.setitem(
        vars(sys.modules["nltk.corpus"]),
        "abc",
        LazyCorpusLoader("abc", PlaintextCorpusReader, ".*"),
    )


@pytest.mark.usefixtures("nltk_data")
def test_nltk_corpora(records, saved):
    saved("The/at dog/nn didn't/dod* bark/vb ./.\n", "corpora/brown/ca01")
    saved("It didn't\nbark. Odd!\n", "corpora/abc/rural.txt")
    assert records("nltk:brown") == ("phrases", {"the dog didn't bark": 1})
    assert records("nltk:abc") == ("text", {"it didn't bark": 1, "odd": 1})


@pytest.mark.usefixtures("nltk_data")
def test_nltk_corpora_of_news_talk_chat_and_plays_together(records, saved, monkeypatch):
    posts = '<Post class="System">JOIN</Post><Post class="Greet">hi 10-19-20sUser7, it\'s me</Post>'
    speech = "<SPEECH><SPEAKER>ANN</SPEAKER><LINE>Come</LINE><LINE>hither.</LINE></SPEECH>"
    saved("Acme &lt;ACM> rose.", "corpora/abc/news.txt")
    saved("SpeakerA.1: I/PRP do/VBP n't/RB ./.\n", "corpora/switchboard/tagged")
    saved(f"<Session><Posts>{posts}</Posts></Session>", "corpora/nps_chat/a.xml")
    saved(f"<PLAY><TITLE>A play</TITLE>{speech}</PLAY>", "corpora/shakespeare/a.xml")
    loaders = {
        "switchboard": (nltk.corpus.SwitchboardCorpusReader,),
        "nps_chat": (nltk.corpus.NPSChatCorpusReader, ".*xml"),
        "shakespeare": (nltk.corpus.XMLCorpusReader, ".*xml"),
    }
    for name, loader in loaders.items():
        monkeypatch.setitem(vars(sys.modules["nltk.corpus"]), name, LazyCorpusLoader(name, *loader))
    read = corpus.read("nltk:abc", *(f"nltk:{name}" for name in loaders))
    assert read.texts() == ["acme acm rose", "come hither", "hi it's me", "i don't"]


def test_wordfreq_is_a_corpus_in_its_language(records, monkeypatch):
    monkeypatch.setattr("lmsolve.corpus.frequencies.MOST_WORDS", 300)
    kind, counts = records("wordfreq:es")
    assert kind == "counts" and counts["de"] > counts["años"] and "más" not in counts
    assert corpus.read("wordfreq:spanish").language.code == "es"


def test_a_language_or_letters_say_which_accents_stay():
    assert corpus.read(["AÑO", "canción"], language="es").words == ["año", "cancion"]
    assert corpus.read(["AÑO", "canción"], letters="ó").words == ["ano", "canción"]
    assert corpus.read(["KIZ GELDI. KAPI"], language="tr").words == ["geldı", "kapı", "kız"]


def test_a_subset_is_the_corpus_of_its_records():
    rows = [
        {"phrase": "b 4 c", "category": "x"},
        {"phrase": "a b"},
        {"phrase": "d e", "category": "y"},
    ]
    whole = corpus.read(rows)
    assert whole.texts() == ["a b", "b # c", "d e"]
    assert whole.subset([1, 0]).digest == corpus.read(rows[:2]).digest


@pytest.mark.usefixtures("nltk_data")
def test_missing_nltk_data_comes_with_its_command():
    with pytest.raises(InputError, match=r"run python -m nltk\.downloader brown$"):
        corpus.read("nltk:brown")
    with pytest.raises(InputError, match="no corpus named 'reader'"):
        corpus.read("nltk:reader")


def test_the_limit_counts_words_and_not_the_spaces_between_them(monkeypatch):
    monkeypatch.setattr("lmsolve.corpus.collecting.MAX_TOKENS", 6)
    assert len(corpus.read(["One   two. Three  four. Five six."], kind="text").words) == 6
    with pytest.raises(InputError, match="limit of 6 words"):
        corpus.read(["One two. Three four. Five six seven."], kind="text")
