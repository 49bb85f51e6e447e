"""A list of strings may name files, and then its names are never taken for the text."""

from pathlib import Path

import pytest

from lmsolve import InputError, corpus, train


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("data").mkdir()
    for name, text in {"words.txt": "cat\ndog", "big.txt": "emu", "data/birds": "emu"}.items():
        Path(name).write_text(text)


@pytest.mark.parametrize("collection", [list, tuple, set, iter])
@pytest.mark.parametrize("other", ["big.txt", Path("big.txt"), "data/birds", "data"])
def test_names_are_read_as_files(collection, other):
    assert sorted(corpus.read(collection(["words.txt", other])).words) == ["cat", "dog", "emu"]


@pytest.mark.parametrize(
    "names", [["wrods.txt"], ["words.txt", "bigtxt"], ["a b.CSV", "c.csv.gz"], ["data/brids"]]
)
def test_a_mistyped_name_is_reported(names):
    with pytest.raises(InputError, match="No such file"):
        train(names)


def test_a_word_that_is_also_a_path_is_refused_only_if_all_are():
    with pytest.raises(InputError, match=r"give Path\('data'\)"):
        train(["data"])
    assert sorted(corpus.read(["data", "datum"]).words) == ["data", "datum"]
    assert "see" in corpus.read(["see words.txt", "and/or", "hello there"]).words
