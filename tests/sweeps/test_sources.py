"""Stored games give way when a file or module that the user's code used has changed."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

import lmsolve

READERS = """
import ctypes, glob, importlib, os, sqlite3, sys, tempfile
from own import HERE, Plain

def natively(path):
    '''Reads as a library in C or Rust does, without Python's knowledge.'''
    c, text = ctypes.CDLL(None), ctypes.create_string_buffer(7)
    c.read(c.open(os.fsencode(path), 0), text, 6)
    return text.value.decode()

def optional(module):
    try:
        return importlib.import_module(module).ORDER
    except ImportError:
        return "abcdef"

def at_step(n):
    return f"runs/step{n}.onnx"

def make(how, argument=None):
    return Plain(eval(how))

def scribbler():
    with tempfile.NamedTemporaryFile("w") as scratch:
        open(scratch.name).close()
    with open("log.txt", "a") as log:
        log.write("made")
    return Plain()

NAMES = ["weights.safetensors", "checkpoint", "tuned.txt"]
"""
native = pytest.mark.skipif(os.name != "posix", reason="reads through the C library")


@pytest.fixture
def opening(sweep):
    """The letter with which a guesser opens, if it gets its order by the expression `how`."""
    Path("readers.py").write_text(READERS)

    def run(how, **arguments):
        guesser = {"use": "readers:make", "how": how, **arguments}
        (game,) = sweep({"mine": guesser}, {"secrets.games": 1}).games()
        return game["moves"][0]

    return run


def write(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text)


@pytest.mark.parametrize(
    ("how", "file"),
    [
        ("open('order').read()", "order"),
        pytest.param("natively(HERE / NAMES[0])", "weights.safetensors", marks=native),
        pytest.param("natively('checkpoint/model')", "checkpoint/model", marks=native),
        pytest.param("natively(at_step(7))", "runs/step7.onnx", marks=native),
        pytest.param("natively(argument)", "given.bin", marks=native),
    ],
)
def test_retrained_weights_play_at_once(opening, caplog, how, file):
    write(file, "abcdef")
    assert opening(how, argument="given.bin") == "a"
    write(file, "fedcba")
    assert opening(how, argument="given.bin") == "f"
    assert f"{file} has changed" in caplog.text


def test_an_edited_database_plays_at_once(opening):
    for order in ("abcdef", "fedcba"):
        with closing(sqlite3.connect("db")) as database:
            database.executescript(f"DROP TABLE IF EXISTS t; CREATE TABLE t AS SELECT '{order}'")
        assert opening("sqlite3.connect('db').execute('SELECT * FROM t').fetchone()[0]") == order[0]


@pytest.mark.parametrize(
    ("how", "file", "text"),
    [
        ("optional('tuning')", "tuning.py", "ORDER = 'fedcba'"),
        ("sys.path.append('lib') or optional('tuning')", "lib/tuning.py", "ORDER = 'fedcba'"),
        ("'fedcba' if os.path.exists(NAMES[2]) else 'abcdef'", "tuned.txt", ""),
        ("'fedcba' if glob.glob('lib/*.pt') else 'abcdef'", "lib/9.pt", ""),
    ],
)
def test_what_a_guesser_looked_for_in_vain_counts_once_it_is_there(opening, how, file, text):
    Path("lib").mkdir()
    assert opening(how) == "a"
    write(file, text)
    assert opening(how) == "f"


def test_only_the_player_whose_weights_changed_plays_again(sweep, opening, started):
    guesser = {"use": "readers:make", "how": "open(argument).read()", "argument": ["one", "two"]}
    write("one", "abcdef"), write("two", "abcdef")
    sweep({"mine": guesser}, {"secrets.games": 2})
    assert started() == 4
    write("one", "fedcba"), write("two", "abcdef")
    games = sweep({"mine": guesser}, {"secrets.games": 2}).games()
    assert ([game["moves"][0] for game in games], started()) == (["f", "f", "a", "a"], 2)


def test_logs_scratch_files_and_a_move_cost_no_game(sweep, opening, started, tmp_path, monkeypatch):
    guessers = {"quiet": {"use": "readers:make", "how": "'abcdef'"}, "loud": "readers:scribbler"}
    sweep(guessers, {"secrets.games": 2})
    assert started() == 4
    write("notes.txt", "a file that nobody uses")
    monkeypatch.chdir(shutil.move(tmp_path, f"{tmp_path}-moved"))
    sweep(guessers, {"secrets.games": 2})
    assert started() == 0


def test_a_judges_edited_data_judges_again(sweep, words):
    write("judges.py", "import lmsolve\nprior = lmsolve.Weighted(open('list').read().split())")
    regrets = []
    for listed in (["ab"], ["ab", "cb", "db"]):
        write("list", " ".join(listed))
        changes = {"judge": "judges:prior", "secrets.file": ["ab"]}
        regrets += [game["regret"] for game in sweep({"own": "own:Plain"}, changes).games()]
    assert regrets == pytest.approx([0, 2 / 3])


def test_every_run_says_what_it_reused_and_fresh_reuses_nothing(sweep, caplog):
    def told(games, **options):
        caplog.clear()
        with caplog.at_level("INFO", "lmsolve"):
            sweep({"frequency": {}, "twin": "frequency"}, {"secrets.games": games}, **options)
        return caplog.records[-1].levelname, caplog.messages[-1]

    assert told(3) == ("INFO", "reused 0 of 6 games from earlier runs")
    level, message = told(3)
    assert level == "WARNING" and message.startswith("reused 6 of 6") and "--fresh" in message
    assert told(3, fresh=True) == ("INFO", "reused 0 of 6 games from earlier runs")


def test_a_library_that_pip_put_in_any_folder_is_not_the_users(sweep, tmp_path, monkeypatch):
    """So it goes to a worker by its name, which is the only way that numpy can."""
    write("target/stiff.py", "import threading\nLOCK = threading.Lock()\ndef f(): return LOCK")
    write("target/stiff-1.0.dist-info/RECORD", "stiff.py,sha256=,1\n")
    monkeypatch.syspath_prepend(tmp_path / "target")
    import stiff

    class Mine:
        def guess(self, board, uses=stiff.f):
            Path("pid").write_text(str(os.getpid()))
            return board.uncalled("abcdef")[0]

    del stiff
    try:
        sweep({"mine": Mine}, {"secrets.games": 1}, workers=2)
    finally:
        del sys.modules["stiff"]
    assert int(Path("pid").read_text()) != os.getpid()


def test_a_scripts_class_has_the_same_digest_in_every_process():
    script = """
import enum, typing, sys
from lmsolve.sweeps.store.pickling import digest
class Mood(enum.Enum): CALM = 1
class Mine(typing.Generic[typing.TypeVar("T")]): mood = Mood.CALM
print(digest(Mine()), digest([Mine(), "a" * 32]) == digest([Mine(), "b" * 32]))
"""
    root = Path(lmsolve.__file__).parents[1]
    one, other = (subprocess.check_output([sys.executable, "-c", script], cwd=root) for _ in "12")
    assert one == other and one.split()[1] == b"False"
