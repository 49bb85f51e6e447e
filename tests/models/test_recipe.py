"""The English model's recipe, on stand-ins for its sources."""

import gzip
import hashlib
import math
import sys
import tomllib
from pathlib import Path

import numpy as np
import pytest
from lmsolve.models import build, sources, sphinx, tune, wordnet
from lmsolve.models.classes import Classes
from lmsolve.models.lexicon import Lexicon

import lmsolve

LISTED = ["Paris", "a", "cat", "cats", "dog", "hot", "hotcat", "sat", "soup", "the", "walking"]
SYNSETS = (
    '01 13 n 02 hot_dog 0 soup 0 000 | a hot food; "the cat sat"\n'
    '02 05 n 02 cat 0 hot_cat 0 000 | a pet; "the dog sat"\n'
)
EVERYDAY = "phrase,category\nhot soup,Food\na hot dog,Food\nthe cat,Pet\nwalking the dog,Pet\n"


def sphinx_trigram():
    """Even unigrams, the bigrams "<s> the" and "the cat", and the trigram "<s> the cat"."""

    def logs(*probabilities):
        return np.array([math.log(p, 1.0001) for p in probabilities], "<f4")

    def packed(rows, widths):
        cells = [(cell, width) for row in rows for cell, width in zip(row, widths, strict=True)]
        bits = "".join(f"{cell:0{width}b}" for cell, width in reversed(cells))
        return int(bits, 2).to_bytes((len(bits) + 7) // 8 + 8, "little")

    names = ["</s>", "<s>", "the", "cat", "sat"]
    unigrams = np.array([(*logs(0.25, 0.5), n) for n in (0, 0, 0, 1, 2, 2)], sphinx._UNIGRAM)
    return b"".join(
        [
            bytes(20) + np.array([5, 2, 1, 0], "<u4").tobytes(),
            np.repeat(logs(0.625, 0.5, 0.8125), 1 << 16).tobytes() + unigrams.tobytes(),
            packed([(1, 0, 0, 0), (2, 0, 0, 0), (0, 0, 0, 1)], sphinx._BIGRAM_BITS),
            packed([(1, 0), (0, 0)], sphinx._TRIGRAM_BITS),
            bytes(4) + "\0".join(names).encode(),
        ]
    )


def parts_of(listed):
    lists = {f"american-english{size}": "\n".join(listed) for size in ("", "-large", "-huge")}
    texts = lists | {f"data.{part}": SYNSETS * (part == "noun") for part in wordnet.PARTS}
    files = {name: text.encode() for name, text in (texts | {"everyday.csv": EVERYDAY}).items()}
    lexicon = Lexicon.of(files | {"en-us.lm.bin": sphinx_trigram()})
    return lexicon, Classes.of(lexicon)


def test_sphinx_s_trigram_keeps_its_probabilities():
    words, trigram = sphinx.read(sphinx_trigram())
    assert words == ["cat", "sat", "the"]
    cat, the = 3, 5
    assert trigram.following([the])[cat] == pytest.approx(0.625, abs=1e-3)
    assert trigram.following([1, the])[cat] == pytest.approx(0.8125, abs=1e-3)


SETTINGS = tomllib.loads((build.HERE / "settings.toml").read_text("utf-8"))


def test_the_recipe_makes_one_proper_model_whatever_the_order_of_the_lists(tmp_path):
    build.build(*parts_of(LISTED), SETTINGS, {}).save(tmp_path / "model.npz")
    model = lmsolve.load(tmp_path / "model.npz")
    assert model.fingerprint == build.build(*parts_of(LISTED[::-1]), SETTINGS, {}).fingerprint
    assert model.categories == ["food", "pet"]
    for category in (None, "food"):
        for history in ([], [3], model.vocabulary.find(["the", "cat"]).tolist()):
            assert model.words.following(history, category).sum() == pytest.approx(1)
    assert model.score("hot dog") > model.score("dog hot")
    assert model.score("hot soup", "food") > model.score("hot soup", "pet")


@pytest.fixture
def samples(tmp_path):
    (tmp_path / "puzzles.csv").write_text("phrase,category\nthe hot soup,Foods\nthe cat sat,Pet\n")
    (tmp_path / "prose.txt").write_text("the cat sat\nthe dog sat\n")
    return str(tmp_path / "puzzles.csv"), str(tmp_path / "prose.txt")


def test_tuning_gives_every_setting(samples):
    def names(settings):
        return {
            (style, *part) for style in settings for part in map(list, settings[style].values())
        }

    assert names(tomllib.loads(tune.tune(*parts_of(LISTED), *samples))) == names(SETTINGS)


def test_tuning_follows_the_slope_of_its_loss(samples):
    lexicon, classes = parts_of(LISTED)
    style = build.Style("puzzles", lexicon, classes, {k: v["target"] for k, v in SETTINGS.items()})
    loss = tune.Likelihood(style, tune.samples(lexicon, *samples)["puzzles"])
    at, way = np.random.default_rng(0).normal(0, 0.05, (2, sum(p.size for p in loss.start)))
    rise = loss(at + 0.01 * way)[0] - loss(at - 0.01 * way)[0]
    assert rise / 0.02 == pytest.approx(loss(at)[1] @ way, rel=0.01)


@pytest.fixture
def offered(tmp_path, monkeypatch):
    """What the package manager would fetch next, for a manifest of two small lists."""
    right = hashlib.sha256(b"cat\ndog").hexdigest()
    (tmp_path / "small.gz").write_bytes(gzip.compress(b"cat\ndog"))
    (tmp_path / "manifest.toml").write_text(
        f'[small]\nbundled = "small.gz"\nfiles.small = "{right}"\n'
        f'[large]\napt = "large"\nversion = "1"\nfiles.large = ""\nsorted = "{right}"\n'
    )
    offers = []
    monkeypatch.setattr(
        sources, "_unpack", lambda _, folder: Path(folder, "large").write_bytes(offers.pop())
    )
    return offers


def test_a_list_in_another_order_is_accepted_and_kept(offered, tmp_path):
    offered.append(b"dog\ncat\n")
    fetched = {"small": b"cat\ndog", "large": b"dog\ncat\n"}
    assert sources.fetch(tmp_path) == sources.fetch(tmp_path) == fetched


def test_a_bad_download_does_not_block_a_retry(offered, tmp_path):
    offered += [b"cat\ndog\n", b"cat\ndog\n", b"cat\nyak\n"]
    with pytest.raises(
        lmsolve.InputError, match="other contents: try again, or copy large from large 1"
    ):
        sources.fetch(tmp_path)
    assert sources.fetch(tmp_path)["large"] == b"cat\ndog\n"
    (tmp_path / "downloads/large").write_bytes(b"cat\nd")
    assert sources.fetch(tmp_path)["large"] == b"cat\ndog\n"


@pytest.mark.parametrize(
    ("pip", "cause"),
    [
        ("import sys; sys.exit('Collecting\\nERROR: cut short')", "ERROR: cut short"),
        ("open('large.whl', 'wb').write(b'PK')", "not a zip file"),
    ],
)
def test_a_failed_download_is_told_in_one_line(tmp_path, monkeypatch, capfd, pip, cause):
    (tmp_path / "manifest.toml").write_text('[a]\npip = "large"\nversion = "1"\nfiles.large = ""')
    run = sources._run
    monkeypatch.setattr(sources, "_run", lambda folder, *_: run(folder, sys.executable, "-c", pip))
    with pytest.raises(lmsolve.InputError, match=rf"^large 1 could not be fetched \(.*{cause}.*$"):
        sources.fetch(tmp_path)
    assert capfd.readouterr() == ("", "")
    assert not list((tmp_path / "downloads").iterdir())
