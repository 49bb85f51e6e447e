"""Models by name, and the cache of languages. Two languages are built; all others alike."""

import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import lmsolve
from lmsolve import InputError, loading
from lmsolve.corpus import frequencies


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("LMSOLVE_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    return tmp_path / "cache"


@pytest.fixture
def small(monkeypatch):
    monkeypatch.setattr(frequencies, "MOST_WORDS", 300)


@pytest.mark.parametrize(("code", "secret"), [("tr", "ARKADAŞLARI"), ("el", "άνθρωπος")])
def test_a_language_builds_and_wins(code, secret, capsys):
    model = lmsolve.load(code)
    assert "counting letters" in capsys.readouterr().err
    assert model.alphabet == model.language.alphabet and model.listed([secret]) == [True]
    assert "CC BY-SA 4.0" in model.info()["provenance"]["licence"]
    assert lmsolve.play(secret, lmsolve.EntropyGuesser(model)).won


def test_a_later_load_needs_no_wordfreq_and_shows_no_bar(small, monkeypatch, capsys):
    built = lmsolve.load("bg")
    capsys.readouterr()
    monkeypatch.setitem(sys.modules, "wordfreq", None)
    assert lmsolve.load("Bulgarian").info() == built.info()
    assert capsys.readouterr().err == ""
    with pytest.raises(InputError, match=r"pip install .*\[languages\]"):
        lmsolve.load("fr")


@pytest.mark.parametrize("damage", [lambda b: b[:-9], lambda b: b"", lambda b: b[:99] + b[199:]])
def test_a_damaged_copy_is_built_again(small, damage):
    fingerprint, file = lmsolve.load("bg").fingerprint, loading.model_file("bg")
    file.write_bytes(damage(file.read_bytes()))
    assert lmsolve.load("bg").fingerprint == lmsolve.load(file).fingerprint == fingerprint


def test_builds_at_once_leave_one_whole_file(small, cache):
    with ThreadPoolExecutor(3) as pool:
        fingerprints = {model.fingerprint for model in pool.map(lmsolve.load, ["bg"] * 3)}
    assert [{lmsolve.load(file).fingerprint} for file in cache.iterdir()] == [fingerprints]


def test_a_cache_that_cannot_be_written_costs_only_time(small, cache, caplog):
    cache.write_text("in the way")
    assert lmsolve.load("bg").language.code == "bg"
    assert "LMSOLVE_CACHE" in caplog.text


def test_wordfreq_is_a_corpus_whose_licence_follows_it(small):
    model = lmsolve.train("wordfreq:bg")
    assert model.language.code == "bg" and model.provenance["kind"] == "counts"
    assert lmsolve.train(["котка"], base=model).provenance["licence"] == frequencies.LICENCE


def test_a_copy_from_an_earlier_edition_of_the_words_is_not_used(small, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(loading, "EDITION", 1)
        lmsolve.train(["стар"], language="bg").save(loading.model_file("bg"))
    assert "стар" not in lmsolve.load("bg").vocabulary


def test_korean_has_no_built_model_but_serves_a_corpus_of_ones_own():
    with pytest.raises(InputError, match=r"no Korean model.* --language ko"):
        lmsolve.load("ko")
    assert lmsolve.train(["먹다", "가다"], language="ko").listed(["먹다", "먹"]) == [True, False]


def test_a_file_comes_before_a_name_but_a_folder_does_not(tmp_path):
    english = loading.model_file()
    (tmp_path / "English").mkdir()
    assert loading.model_file("English") == english
    (tmp_path / "sub").mkdir()
    for name in ("es", "english"):
        lmsolve.train(["mine"]).save(tmp_path / "sub" / name)
        assert list(lmsolve.load(name, folder="sub").vocabulary) == ["mine"]
    assert loading.model_file(None, folder="sub") == english


@pytest.mark.parametrize("name", ["klingon", "zh", "absent.npz"])
def test_an_unknown_name_lists_the_known_ones(name):
    with pytest.raises(InputError, match=rf"{name}: No such file.* english, ar, bg, .* vi$"):
        lmsolve.load(name)
