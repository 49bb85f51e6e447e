"""A model file comes back as it was saved, or is refused with the reason."""

import io
import json
import os
import pickle
import random
import zipfile
from pathlib import Path

import numpy as np
import pytest

import lmsolve
from lmsolve import InputError
from lmsolve.lm import archive, storage

TEXTS = ["the cat sat", "the dog sat down", "a cat's café", "down the cat sat", "dog"]


@pytest.fixture(scope="module")
def model():
    return lmsolve.train(
        ["phrase,category", "a new cat,Pet", "new dog,"], base=lmsolve.train(TEXTS)
    )


@pytest.fixture
def path(model, tmp_path):
    model.save(tmp_path / "model.npz")
    return tmp_path / "model.npz"


def opened(path):
    with np.load(path) as file:
        arrays = dict(file)
    return json.loads(arrays.pop("header").tobytes()), arrays


def rewrite(path, header, arrays, seal=False):
    """Save changed contents. Sealing mends the hashes, as a faulty writer would have."""
    if seal:
        header = {name: value for name, value in header.items() if name != "checksum"}
        header["fingerprint"] = storage.digest(header["layout"], arrays)
        header["checksum"] = storage.digest(header, {})
    np.savez(path, header=np.frombuffer(json.dumps(header).encode(), np.uint8), **arrays)


def test_a_model_comes_back_the_same(model, path):
    asked = [*TEXTS, "new zebra"]
    for again in (lmsolve.load(path), pickle.loads(pickle.dumps(model))):
        assert again.info() == model.info()
        assert again.scores(asked, "pet").tolist() == model.scores(asked, "pet").tolist()
        assert again.replace(novelty=model.novelty).fingerprint == model.fingerprint


def test_a_file_of_format_1_still_opens():
    """An adapted model with categories and derived words. Never write these files again."""
    folder = Path(__file__).with_name("format-1")
    expected = json.loads((folder / "expected.json").read_text("utf-8"))
    model = lmsolve.load(folder / "model.npz")
    assert model.fingerprint == expected["fingerprint"]
    for category, scores in expected["scores"].items():
        assert model.scores(scores, category) == pytest.approx(list(scores.values()), abs=1e-8)
    for category, answer in (("food and drink", "hot soup"), ("place", "hot sand")):
        board = lmsolve.Board("hot s___", partial=True, category=category)
        assert lmsolve.Posterior(model, board).answers(1)[0].text == answer


def test_a_file_of_format_2_still_opens():
    """Trained on IŞIK, İNCİR and KAPI in Turkish, at novelty 0. Never write this file again."""
    model = lmsolve.load(Path(__file__).with_name("format-2") / "model.npz")
    assert model.scores(["KAPI", "KAPİ"]) == pytest.approx([np.log2(1 / 6), -np.inf])
    assert model.language.code == "tr"


@pytest.mark.parametrize("format", [2, 3])
def test_an_adapted_model_of_each_later_format_still_opens(format, tmp_path):
    """Spanish, adapted twice, with categories and a tilt. Never write these files again."""
    folder = Path(__file__).with_name(f"format-{format}")
    expected = json.loads((folder / "adapted.json").read_text("utf-8"))
    model = lmsolve.load(folder / "adapted.npz")
    assert (model.info()["format"], model.fingerprint) == (format, expected["fingerprint"])
    model.save(tmp_path / "again.npz")
    for each in (model, lmsolve.load(tmp_path / "again.npz")):
        for category, scores in expected["scores"].items():
            assert each.scores(scores, category) == pytest.approx(list(scores.values()), abs=1e-8)


@pytest.fixture
def categorised(tmp_path):
    rows = [{"phrase": text, "category": name} for text in TEXTS for name in ("pet", text[:3])]
    lmsolve.train(rows).save(tmp_path / "categorised.npz")
    return tmp_path / "categorised.npz"


def test_a_category_is_unpacked_only_when_it_is_asked_for(categorised, monkeypatch):
    unpacked, unpack = [], archive.Archive.__getitem__
    monkeypatch.setattr(
        archive.Archive, "__getitem__", lambda a, name: unpacked.append(name) or unpack(a, name)
    )
    model = pickle.loads(pickle.dumps(lmsolve.load(categorised)))
    assert model.knows_category("Pets") and not any("ngram" in name for name in unpacked)
    lmsolve.EntropyGuesser(model).guess(lmsolve.Board("___ ___", category="pet"))
    assert sum(name.startswith("ngram") and name.endswith("higher") for name in unpacked) == 2


def test_a_faulty_category_is_refused_before_it_is_used(categorised):
    header, arrays = opened(categorised)
    name = header["layout"]["words"]["categories"]["pet"][-1]["ngram"] + ".higher"
    rewrite(categorised, header, arrays | {name: arrays[name] + 100}, seal=True)
    with np.load(categorised) as faulty:
        archive.write(categorised.with_name("sealed.npz"), dict(faulty))
    model = lmsolve.load(categorised.with_name("sealed.npz"))
    for _ in range(2):
        with pytest.raises(InputError, match=r"sealed\.npz has been altered or damaged"):
            model.score("the cat", "pet")


def test_damage_to_any_category_is_refused_on_opening(categorised):
    whole = categorised.read_bytes()
    with zipfile.ZipFile(categorised) as file:
        last = max(
            (m for m in file.infolist() if "ngram" in m.filename), key=lambda m: m.header_offset
        )
    at = last.header_offset + 60 + len(last.filename)
    categorised.write_bytes(whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :])
    with pytest.raises(InputError, match="altered or damaged"):
        lmsolve.load(categorised)


def test_the_name_is_kept_as_given(model, tmp_path):
    model.save(tmp_path / "mine")
    assert os.listdir(tmp_path) == ["mine"]


def test_a_file_cut_short_anywhere_says_so(path):
    whole = path.read_bytes()
    for size in (*range(0, len(whole), 97), len(whole) - 1):
        path.write_bytes(whole[:size])
        with pytest.raises(InputError, match=r"model\.npz is cut short"):
            lmsolve.load(path)


def test_a_changed_array_or_header_says_so(path):
    header, arrays = opened(path)
    shares = {"letters.share.values": arrays["letters.share.values"] * 0.999}
    for changed in ((header, arrays | shares), (header | {"provenance": {}}, arrays)):
        rewrite(path, *changed)
        with pytest.raises(InputError, match="has been altered"):
            lmsolve.load(path)


def test_a_newer_format_says_so(path):
    rewrite(path, {"format": storage.FORMAT + 1}, {})
    with pytest.raises(InputError, match=r"newer format.*upgrade"):
        lmsolve.load(path)


def test_other_files_are_not_models(path):
    other = io.BytesIO()
    np.savez(other, weights=np.ones(3))
    for contents in (b"cat\ndog\n", other.getvalue()):
        path.write_bytes(contents)
        with pytest.raises(InputError, match="not an lmsolve model"):
            lmsolve.load(path)
    with pytest.raises(InputError, match=r"absent\.npz"):
        lmsolve.load(path.with_name("absent.npz"))


class Marks:
    """Leaves a folder behind if it is ever unpickled."""

    def __init__(self, path):
        self.path = str(path)

    def __reduce__(self):
        return os.mkdir, (self.path,)


def test_a_model_file_runs_no_code(path):
    header, arrays = opened(path)
    rewrite(path, header, arrays | {"extra": np.array([Marks(path.with_name("ran"))])})
    with pytest.raises(InputError):
        lmsolve.load(path)
    assert not path.with_name("ran").exists()


def test_sizes_are_checked_before_memory_is_taken(path, monkeypatch):
    with zipfile.ZipFile(path, "a") as file, file.open("vast.npy", "w") as member:
        described = {"descr": "<f8", "fortran_order": False, "shape": (2**50,)}
        np.lib.format.write_array_header_1_0(member, described)
    with pytest.raises(InputError, match="damaged"):
        lmsolve.load(path)
    monkeypatch.setattr("lmsolve.lm.archive.MAX_BYTES", 1000)
    with pytest.raises(InputError, match="over the limit"):
        lmsolve.load(path)


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("letters.higher", lambda a: np.append(a[:-1], np.uint8(255))),
        ("letters.children", lambda a: a + 1),
        ("letters.share", lambda a: a[:-1]),
        ("letters.share.values", lambda a: a * np.nan),
        ("vocabulary.codes", lambda a: a[::-1]),
        ("vocabulary.counts", lambda a: a + 1),
        ("tokens0", lambda a: a * 9),
        ("emission0.values", lambda a: a / 2),
        ("ngram0.higher", lambda a: a.astype(float)),
    ],
)
def test_inconsistent_arrays_are_refused_whatever_their_hashes(path, name, change):
    header, arrays = opened(path)
    rewrite(path, header, arrays, seal=True)
    assert lmsolve.load(path).fingerprint == header["fingerprint"]
    rewrite(path, header, arrays | {name: change(arrays[name])}, seal=True)
    with pytest.raises(InputError, match="altered or damaged"):
        lmsolve.load(path)


@pytest.mark.parametrize("failure", [KeyboardInterrupt(), OSError(28, "No space left on device")])
def test_an_interrupted_save_leaves_the_earlier_file(path, monkeypatch, failure):
    earlier, other = path.read_bytes(), lmsolve.train(["other"])

    def fail(_):
        raise failure

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(type(failure)):
        other.save(path)
    assert path.read_bytes() == earlier
    assert os.listdir(path.parent) == [path.name]


def test_a_flipped_bit_is_refused_or_changes_nothing(model, path):
    whole, draw, refused = path.read_bytes(), random.Random(0), 0
    for _ in range(200):
        damaged = bytearray(whole)
        damaged[draw.randrange(len(whole))] ^= 1 << draw.randrange(8)
        path.write_bytes(damaged)
        try:
            assert lmsolve.load(path).scores(TEXTS).tolist() == model.scores(TEXTS).tolist()
        except InputError:
            refused += 1
    assert refused > 100


def test_a_sealed_but_mangled_file_is_refused_or_usable(path):
    (header, arrays), draw, refused = opened(path), random.Random(0), 0
    for _ in range(200):
        name = draw.choice(sorted(name for name in arrays if len(arrays[name])))
        array = arrays[name].astype(float if name.endswith("values") else np.uint64)
        odd = (
            [-1.0, 0.0, 1.0, 7.0, np.inf, np.nan]
            if name.endswith("values")
            else [0, 1, 2, 5, 2**31]
        )
        array[draw.randrange(len(array))] = draw.choice(odd)
        array = array[: draw.choice([None, None, None, -1, 0])]
        rewrite(path, header, arrays | {name: array}, seal=True)
        try:
            loaded = lmsolve.load(path)
        except InputError:
            refused += 1
            continue
        assert not np.isnan(loaded.scores([*TEXTS, "new zebra"], "pet")).any(), name
        assert lmsolve.EntropyGuesser(loaded).guess(lmsolve.Board("___ ___")) in loaded.alphabet
    assert refused > 100
