"""What shows only in a process of its own: pipes, descriptors, signals and a full disk."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from lmsolve import cli

posix = pytest.mark.skipif(os.name != "posix", reason="needs sh and signals")

GUESSERS = """
import os

print("importing")

class Loud:
    def __init__(self):
        print("making")

    def guess(self, board):
        print("guessing", flush=True)
        os.write(1, b"as compiled code does")
        return board.uncalled("abcd")[0]

    def answers(self, board, k):
        print("answering")
        return []

class Interrupted:
    def guess(self, board):
        raise SystemError("returned a result with an exception set") from KeyboardInterrupt()

class Deaf:
    def guess(self, board):
        assert os.getpgrp() != os.getpgid(os.getppid())  # a terminal signals one group
        return board.uncalled("abcd")[0]
"""
PLAY = "play cab --words words.txt --guesser mine:"
SWEEP = "evaluate --secrets words.txt --split known --guesser mine:"


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    Path("words.txt").write_text("cab\ncad\nbad\n")
    Path("mine.py").write_text(GUESSERS)

    def run(line, shell=None, **streams):
        start = ["sh", "-c", shell, "sh"] if shell else []
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
        done = subprocess.run(
            [*start, sys.executable, "-m", "lmsolve", *line.split()], text=True, **streams
        )
        return done.returncode, done.stdout, done.stderr

    return run


@pytest.mark.parametrize("line", [PLAY + "Loud", SWEEP + "Loud --workers 2"])
def test_what_a_guesser_prints_stays_out_of_the_results(run, line):
    status, out, err = run(line + " --json")
    assert status == 0
    assert json.loads(out)
    assert all(word in err for word in ("importing", "making", "guessing", "compiled"))


def test_ctrl_c_as_a_kernel_returns_stops_the_command(run):
    status, out, err = run(PLAY + "Interrupted")
    assert (status, out) == (130, "")
    assert re.fullmatch("lmsolve: read words.txt.*\nimporting\n", err)


def test_redirected_output_is_utf_8_whatever_the_code_page(run, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    assert "КІТ" in run("generate кіт", encoding="utf-8")[1].upper()


def test_redirected_input_is_utf_8_too(run, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    Path("words.txt").write_text("кіт\nрік\n", "utf-8")
    assert "кіт" in run("assist --words words.txt", input="\ufeffк__\n", encoding="utf-8")[1]


def test_a_board_is_not_expanded_as_windows_would(command, monkeypatch):
    monkeypatch.setattr(cli, "app", lambda **options: print(options["windows_expand_args"]))
    assert command()[1] == "False\n"


@posix
def test_workers_leave_ctrl_c_to_the_command(run):
    assert run(SWEEP + "Deaf --workers 2")[0] == 0


@posix
def test_a_closed_pipe_is_silent(run):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer) as pipe:
        assert run("generate cat", stdout=pipe) == (1, None, "")


@posix
@pytest.mark.parametrize(
    ("shell", "line", "message"),
    [
        ('ulimit -f 0; "$@" > out', "generate cat", "too large"),
        ('ulimit -f 0; "$@"', "generate cat --key words.txt --force", "words.txt: File too large"),
        ('"$@" < words.txt', "train - -o words.txt", "is an input"),
        ('"$@" < words.txt', "search --svg words.txt", "is an input"),
        ('"$@" <&- >&-', "search", "grid"),
    ],
)
def test_one_line_and_nothing_lost(run, shell, line, message):
    status, _, err = run(line, shell)
    assert (status, err.count("\n")) == (1, 1)
    assert message in err
    assert Path("words.txt").read_text() == "cab\ncad\nbad\n"
