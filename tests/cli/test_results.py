from pathlib import Path

import pytest

from lmsolve import Results

STORED = Path(__file__).parents[1] / "sweeps" / "format-1"


@pytest.mark.parametrize("form", ["csv", "markdown", "latex"])
def test_the_command_prints_what_python_gives(command, form):
    status, out, _ = command("results", str(STORED), "--format", form, "--figure", "misses")
    assert (status, out) == (0, getattr(Results.load(STORED), f"to_{form}")(figures=["misses"]))
    assert "misses" in out and "wins" not in out


def test_by_default_it_prints_what_the_sweep_printed(command):
    assert command("results", str(STORED))[1] == f"{Results.load(STORED)}\n"


def test_games_are_a_table_too(command):
    options = ["--format", "csv", "--table", "games", "--player", "dictionary"]
    assert len(command("results", str(STORED), *options)[1].splitlines()) == 1 + 4


@pytest.mark.parametrize(("form", "start"), [("pdf", b"%PDF"), ("png", b"\x89PNG")])
def test_plots_replace_earlier_plots_and_nothing_else(command, form, start):
    line = ["results", str(STORED), "--plots", "a/b", "--plot-format", form, "--player", "random"]
    assert command(*line)[0] == 0
    assert Path(f"a/b/lives.{form}").read_bytes().startswith(start)
    Path(f"a/b/length.{form}").write_text("my thesis")
    status, _, err = command(*line)
    assert status == 1 and f"length.{form} exists" in err
    assert Path(f"a/b/length.{form}").read_text() == "my thesis"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nowhere"], "results.json"),
        ([str(STORED), "--figure", "winz"], "no figure 'winz'; they have wins,"),
        ([str(STORED), "--player", "nobody", "--plots", "p"], "no player 'nobody'"),
    ],
)
def test_a_mistake_gets_one_line(command, arguments, message):
    status, out, err = command("results", *arguments)
    assert (status, out, err.count("\n")) == (1, "", 1) and message in err
