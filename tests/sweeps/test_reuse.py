"""A stored game is used again exactly while all that it depends on stands."""

import importlib
import os
import shutil
import sys
from pathlib import Path

import pytest

import lmsolve
from lmsolve import InputError
from lmsolve.sweeps.play import analysis
from lmsolve.sweeps.play.workers.worker import Worker
from lmsolve.sweeps.store import keys, models

PLAIN = {"use": "own:Plain"}
MINE = """
from functools import partial
from own import Plain
import kit.early

class Lazy(Plain):
    def guess(self, board):
        from kit.late import ORDER
        return board.uncalled(ORDER)[0]

direct = partial(Plain, "abcdef")
helped = partial(Plain, kit.early.ORDER)
"""


def edit(name):
    """An edit that keeps the file's size and time, and so fools Python's cache of compiled code."""
    path = Path(name)
    before = path.stat()
    path.write_text(path.read_text().replace("abcdef", "fedcba"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def openings(results):
    return {game["moves"][0] for game in results.games()}


@pytest.fixture
def mine(words, monkeypatch):
    """mine.py and its helpers, already imported here as they would be in a notebook."""
    Path("kit").mkdir()
    Path("mine.py").write_text(MINE)
    for name in ("early", "late"):
        Path(f"kit/{name}.py").write_text('ORDER = "abcdef"')
    with monkeypatch.context() as patch:
        patch.syspath_prepend(".")
        patch.setattr(sys, "dont_write_bytecode", False)
        importlib.import_module("kit.late")
        module = importlib.import_module("mine")
    yield module
    for name in ("mine", "kit", "kit.early", "kit.late"):
        sys.modules.pop(name)


@pytest.mark.parametrize(
    ("use", "file"),
    [
        ("own:Plain", "own.py"),
        ("mine:direct", "mine.py"),
        ("mine:helped", "kit/early.py"),
        ("mine:Lazy", "kit/late.py"),
    ],
)
def test_edited_code_plays_at_once(sweep, mine, use, file):
    assert openings(sweep({"mine": use})) == {"a"}
    edit(file)
    assert openings(sweep({"mine": use})) == {"f"}


def test_edited_code_plays_on_a_cluster(sweep, mine, cluster):
    options = {"changes": {"secrets.games": 4}, "cluster": cluster.scheduler_address}
    assert openings(sweep({"mine": "mine:Lazy"}, **options)) == {"a"}
    edit("kit/late.py")
    assert openings(sweep({"mine": "mine:Lazy"}, **options)) == {"f"}


def test_a_copied_folder_answers_to_its_own_code(sweep, mine, tmp_path, monkeypatch):
    sweep({"mine": "mine:Lazy"})
    monkeypatch.chdir(shutil.copytree(tmp_path, f"{tmp_path}-copy"))
    edit("kit/late.py")
    assert openings(sweep({"mine": "mine:Lazy"})) == {"f"}


def test_an_object_plays_as_it_is_in_memory(sweep, mine):
    edit("own.py")
    assert openings(sweep({"mine": mine.Plain})) == {"a"}
    mine.Plain.__init__.__defaults__ = ("cbadef",)
    assert openings(sweep({"mine": mine.Plain})) == {"c"}
    assert openings(sweep({"mine": PLAIN})) == {"f"}


def test_an_objects_games_are_kept_only_under_a_version(sweep, mine, started):
    def replayed(guesser, **version):
        sweep({"mine": {"use": guesser, **version}}, {"secrets.games": 2})
        return started() > 0

    assert replayed(mine.Plain()) and replayed(mine.Plain())
    assert replayed(mine.Plain(), version=1) and not replayed(mine.Plain(), version=1)
    assert replayed(mine.Plain("fedcba"), version=1)


def test_stored_games_are_used_only_while_nothing_has_changed(sweep, words, started):
    def replayed(changes=None):
        sweep({"own": PLAIN}, {"secrets.games": 3} | (changes or {}))
        return started() > 0

    assert replayed()
    for change in ({"title": "x", "guessers.window": {}}, {"model.size": 9}, {"judge": "model"}):
        assert not replayed(change), change
    for change in (
        {"guessers.own.version": 2},
        {"guessers.own.order": "fedcba"},
        {"rules.lives": 2},
        {"rules.illegal": "miss"},
        {"seed": 1},
    ):
        assert replayed(change), change
    assert not replayed()
    Path("words.txt").write_text("\n".join(words[30:]))
    assert replayed()


def test_a_changed_model_plays_again(sweep, words):
    for half in (words[:30], words[30:]):
        Path("train.txt").write_text("\n".join(half))
        model = lmsolve.train(half, letter_order=2)
        model.save("base.npz")
        guessers = {
            "file": {"model": {"train": "train.txt", "letter_order": 2}},
            "texts": {"model": {"train": {"texts": half}, "letter_order": 2}},
            "saved": {"model": "base.npz"},
            "object": {"model": model},
        }
        guessers = {name: table | {"use": "dictionary"} for name, table in guessers.items()}
        results = sweep(guessers, {"secrets": words[:8], "model": {}}, out="kept")
        assert {row.model for row in results.rows} == {model.fingerprint}
        for game in results.games():
            record = lmsolve.play(game["secret"], lmsolve.DictionaryGuesser(half), 3)
            assert game["moves"] == [move.guess for move in record.moves]


def test_a_finished_sweep_trains_and_loads_nothing(sweep, monkeypatch):
    monkeypatch.setattr(analysis, "WORST", 1)
    guessers = {"own": PLAIN, "entropy": {"model": {"novelty": [0.1, 0.5]}}}
    changes = {"judge": {"letter_order": 3}, "secrets.games": 5}
    first = sweep(guessers, changes)
    monkeypatch.setattr(models, "_learn", None)
    monkeypatch.setattr(Worker, "run", None)
    assert sweep(guessers, changes) == first == lmsolve.Results.load(first.folder)


def test_an_edit_to_lmsolve_itself_asks_for_a_restart(sweep, monkeypatch):
    monkeypatch.setattr(keys, "IMPORTED_CODE", "another")
    with pytest.raises(InputError, match="restart Python"):
        sweep({"own": PLAIN})
