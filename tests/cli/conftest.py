import io
import logging
import sys
from pathlib import Path

import pytest

import lmsolve
from lmsolve.cli import main

WORDS = ["aha", "ant", "are", "axe's", "bee", "cat", "colour"]


@pytest.fixture
def command(tmp_path, monkeypatch, capsys, english):
    """Run a command in an empty folder; give its status, stdout and stderr."""
    load = lmsolve.load
    monkeypatch.setattr(
        lmsolve, "load", lambda path=None, *folder: load(path, *folder) if path else english
    )
    monkeypatch.setattr(logging.getLogger("lmsolve"), "handlers", [])  # the command sets its own
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.chdir(tmp_path)

    def command(*arguments, typed=""):
        monkeypatch.setattr(sys, "argv", ["lmsolve", *arguments])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed.encode()), "utf-8"))
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    return command


@pytest.fixture
def run(command):
    """The same, with WORDS in words.txt."""
    Path("words.txt").write_bytes("\r\n".join(WORDS).encode())
    return command
