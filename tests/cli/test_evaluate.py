import json
from pathlib import Path

import pytest

import lmsolve


@pytest.fixture
def evaluate(command):
    Path("words.txt").write_text("cab cad fad bad bed fed deaf face cafe bead".replace(" ", "\n"))
    return lambda line: command("evaluate", "--workers", "1", *line.split())


def test_options_alone_make_a_sweep(evaluate):
    status, out, err = evaluate("--secrets words.txt --split known --lives 2")
    assert status == 0
    assert "10 in the training data" in out
    assert "Difference from dictionary, paired on the same secrets" in out
    assert out == f"{lmsolve.Results.load('results/words')}\n"
    assert "report.html" in err


def test_options_override_a_file_and_count_from_the_working_folder(evaluate):
    Path("sweeps").mkdir()
    Path("sweeps/mine.toml").write_text('secrets.file = "absent.txt"\n[guessers.entropy]')
    lmsolve.train("words.txt").save("model.npz")
    status, out, _ = evaluate(
        "sweeps/mine.toml --secrets words.txt --model model.npz --games 4 --lives unlimited "
        "--set model.novelty=[0,0.5] --json"
    )
    stored = json.loads(out)
    assert (status, stored["format"], stored["secrets"]) == (0, 1, 4)
    assert [row["player"] for row in stored["rows"]] == ["entropy novelty=0", "entropy novelty=0.5"]
    assert stored == json.loads(Path("sweeps/results/mine/results.json").read_text())


def test_a_name_is_no_path_even_beside_a_sweep_file(evaluate):
    Path("mine.toml").write_text('secrets.file = "words.txt"\n[guessers.frequency]')
    assert evaluate("mine.toml --model english")[0] == 0
    assert "no corpus named 'absent'" in evaluate("mine.toml --train nltk:absent")[2]


def test_a_failing_guesser_gets_its_table_and_status_1(evaluate):
    Path("stuck.py").write_text("class Stuck:\n    def guess(self, board):\n        return 'z'\n")
    status, out, _ = evaluate("--secrets words.txt --train words.txt --guesser stuck:Stuck")
    assert status == 1
    assert "stuck:Stuck failed in 10 of 10 games" in out
    assert "Board('___', missed='z', lives=5)" in out


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "no secrets"),
        ("absent.toml", "absent.toml"),
        ("words.txt", "not valid TOML"),
        ("--secrets absent.txt", "absent.txt"),
        ("--secrets words.txt --split half", 'secrets.split must be "none", '),
        ("--secrets words.txt --games 0", "secrets.games must be at least 1"),
        ("--secrets words.txt --workers 0", "workers must be from 1"),
        ("--secrets words.txt --out words.txt", "words.txt"),
    ],
)
def test_bad_input_gets_one_line(evaluate, line, message):
    status, out, err = evaluate(line)
    *notices, last = err.splitlines()
    assert (status, out) == (1, "")
    assert message in last and all(line.startswith("lmsolve: read ") for line in notices)
