import gzip
import hashlib
import tomllib
from importlib import resources
from pathlib import Path
from string import ascii_lowercase

import numpy as np
import pytest
from lmsolve.models import sphinx, wordnet

import lmsolve
from lmsolve.loading import bundled_phrases

CORPORA = Path(__file__).parents[2] / "corpora"
MANIFEST = tomllib.loads((CORPORA / "manifest.toml").read_text("utf-8"))


def test_the_model_is_small_and_ships_with_its_notices(english):
    folder = resources.files("lmsolve.models")
    assert len((folder / "english.npz").read_bytes()) <= 30_000_000
    assert len(list((folder / "notices").iterdir())) == 3
    assert english.alphabet == ascii_lowercase


def test_it_was_built_from_the_manifest_s_sources_alone(english):
    listed = {digest for s in MANIFEST.values() for digest in s.get("files", {}).values()}
    assert {source["sha256"] for source in english.provenance["sources"]} == listed


def test_the_bundled_lists_match_the_manifest():
    for source in (MANIFEST["scowl"], MANIFEST["scowl-huge"]):
        data = gzip.decompress((CORPORA / source["bundled"]).read_bytes())
        assert [hashlib.sha256(data).hexdigest()] == list(source["files"].values())
    everyday = (CORPORA / "everyday.csv").read_bytes()
    assert [hashlib.sha256(everyday).hexdigest()] == list(MANIFEST["everyday"]["files"].values())
    for source in (MANIFEST["phrases"], MANIFEST["prose"]):
        data = (CORPORA / source["bundled"]).read_bytes()
        assert hashlib.sha256(data).hexdigest() == source["sha256"]


@pytest.mark.parametrize("secret", ["a blessing in disguise", "rock & roll", "don't look back"])
def test_it_wins_everyday_phrases(english, secret):
    assert lmsolve.play(secret, lmsolve.EntropyGuesser(english), lives=3).won


def test_it_keeps_its_strength(english):
    """On a fixed sample it makes 18 misses (word frequencies make 46), and wins 39 of 40 rounds."""
    secrets = (CORPORA / "phrases.txt").read_text("utf-8").splitlines()[::6]
    guesser = lmsolve.EntropyGuesser(english)
    assert sum(lmsolve.play(secret, guesser, lives=None).misses for secret in secrets) <= 21
    assert sum(lmsolve.bonus_round(secret, guesser).won for secret in secrets) >= 37


def test_the_sweeps_phrases_are_not_among_those_that_it_learnt(english):
    learnt = set(map(tuple, english.split(bundled_phrases(english))))
    secrets = (CORPORA / "phrases.txt").read_text("utf-8").splitlines()
    assert len(learnt) > 100_000 and learnt.isdisjoint(map(tuple, english.split(secrets)))


@pytest.mark.parametrize(
    ("category", "answer"), [("Food & Drink", "corn dog"), ("Occupations", "bank teller")]
)
def test_a_category_tells(english, category, answer):
    others = (english.score(answer, other) for other in (None, "On the Map", "Event"))
    assert english.score(answer, category) > max(others) + 1


def test_compounds_outscore_their_halves_unless_people_write_them_apart(english):
    for halves in ("snow shoes", "pull over", "shuffle board", "wind mill", "gold fish"):
        assert english.score(halves.replace(" ", "")) > english.score(halves)
    assert english.score("hot dog") > english.score("hotdog")


def test_lone_letters_are_rare(english):
    """They are under a thousandth of the words of puzzles, and of prose."""
    letters = english.vocabulary.find(sorted(set(ascii_lowercase) - set("ai")))
    for history in ([], english.vocabulary.find(["dog"]).tolist()):
        assert english.words.following(history)[letters].sum() < 0.001


def test_it_does_not_stutter(english):
    for answer in lmsolve.Posterior(english, lmsolve.Board.parse("5 5 5 5")).answers():
        assert len(set(answer.text.split())) > 1


def test_packed_columns_are_unpacked():
    rows, widths = [(5, 70_000), (7, 3), (0, 131_071)], (3, 17)
    bits = sum((a | b << 3) << 20 * i for i, (a, b) in enumerate(rows))
    columns, end = sphinx._unpack(b"xx" + bits.to_bytes(16, "little"), 2, 3, widths)
    assert (np.transpose(columns).tolist(), end) == ([list(row) for row in rows], 18)


def test_a_synset_is_read():
    line = '01 13 n 02 hot_soup 0 broth(a) 0 000 | a warm dish (thin); "eat your soup"  \n'
    files = {f"data.{part}": b"  1 licence\n" for part in wordnet.PARTS} | {
        "data.noun": line.encode()
    }
    (synset,) = wordnet.synsets(files)
    assert synset[:2] == (13, ["hot soup", "broth"]) and synset.examples == ["eat your soup"]
