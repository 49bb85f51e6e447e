"""Every option that names a file to write, tried on what may already be there."""

import os
from pathlib import Path

import pytest

import lmsolve

# Each command, less its output, and one of its inputs.
WRITERS = {
    "train words.txt -o": "words.txt",
    "arpa export -m model.npz -o": "model.npz",
    "arpa import words.arpa -o": "words.arpa",
    "search grid.txt --words words.txt --svg": "grid.txt",
    "search grid.txt --words words.txt --preset co1401 --filtered": "words.txt",
    "generate --words words.txt --key": "words.txt",
    "generate --words words.txt --svg": "words.txt",
    "generate --words words.txt --html": "words.txt",
    "hangman dict words.txt 5 cat": "words.txt",
}
THEIRS = {
    "notes.txt": "Pets|cat, dog\n",
    "drawing.svg": '<svg xmlns="http://www.w3.org/2000/svg"><rect width="1" height="1"/></svg>',
    "page.html": "<!doctype html>\n<p>Mine",
}


@pytest.fixture(params=WRITERS)
def line(request):
    return request.param


@pytest.fixture
def write(command, line):
    for name, text in (THEIRS | {"words.txt": "cat\ndog\n", "grid.txt": "catx\ndogx\n"}).items():
        Path(name).write_text(text)
    model = lmsolve.train(["cat", "dog"])
    model.save("model.npz")
    lmsolve.export_arpa(model, "words.arpa")
    return lambda *output: command(*line.split(), *output)


def refusal(write, *output):
    def contents():
        return {path: path.is_file() and path.read_bytes() for path in Path().iterdir()}

    before = contents()
    status, out, err = write(*output)
    assert (status, out, contents()) == (1, "", before)
    return err.splitlines()[-1]


def test_a_file_gives_way_only_to_its_own_kind_or_to_force(write):
    assert write("new")[0] == write("new")[0] == 0
    for name, text in THEIRS.items():
        assert "--force" in refusal(write, name)
        assert write(name, "--force")[0] == 0
        assert Path(name).read_bytes() != text.encode()


def test_a_read_only_file_stays(write, monkeypatch):
    write("new")
    # Mode bits would not do, as root may write anything.
    monkeypatch.setattr(
        os, "access", lambda path, mode: (Path(path).name, mode) != ("new", os.W_OK)
    )
    assert "read-only" in refusal(write, "new")


@pytest.mark.skipif(os.name != "posix", reason="needs links")
def test_a_link_stands_for_its_file_and_an_input_never_gives_way(write, line):
    os.symlink("notes.txt", "link")
    os.symlink("absent/file", "dangling")
    os.symlink(WRITERS[line], "soft")
    os.link(WRITERS[line], "hard")
    assert "--force" in refusal(write, "link")
    assert "does not exist" in refusal(write, "dangling")
    assert "not a file" in refusal(write, "-")
    for name in WRITERS[line], "soft", "hard":
        assert "is an input" in refusal(write, name, "--force")
