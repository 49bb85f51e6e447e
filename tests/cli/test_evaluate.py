import json
import os
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

import lmsolve
from lmsolve.sweeps.report import page as report

posix = pytest.mark.skipif(os.name != "posix", reason="needs sh and signals")

AGENTS = """
import time

class Diarist:
    def guess(self, board):
        with open("diary", "wb") as diary:
            diary.write(bytes(10**6))

class Sleeper:
    def guess(self, board):
        print("asleep", flush=True)
        time.sleep(600)
"""


@pytest.fixture
def evaluate(command, monkeypatch):
    monkeypatch.setattr(report, "drawn", lambda *_: {})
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


def test_a_guesser_that_ends_its_process_gets_its_table_and_status_1(evaluate):
    Path("gone.py").write_text(
        "import os\nclass Gone:\n    def guess(self, _):\n        os._exit(0)"
    )
    status, out, _ = evaluate("--secrets words.txt --split known --games 2 --guesser gone:Gone")
    assert status == 1
    assert "failed in 2 of 2 games" in out and "exited with status 0" in out


def test_reading_options_and_several_corpora(evaluate):
    Path("more.txt").write_text("ñu\naño")
    Path("table.csv").write_text("left,right\nabc,AÑO\nabd,Café\n")
    status, out, err = evaluate(
        "--secrets table.csv --column right --language es --train words.txt --train more.txt "
        "--guesser entropy --judge model --json"
    )
    (row,) = json.loads(out)["rows"]
    assert (status, row["training"], row["in_training"]) == (0, 12, 2)
    assert "regret" in row["figures"] and "read table.csv" in err


@pytest.mark.parametrize("secrets", ["words.txt", "table.csv"])
def test_columns_go_to_whichever_files_have_them(evaluate, secrets):
    Path("table.csv").write_text("word,right,group\nabc,face,x\nabd,bad,y\n")
    columns = "--column right --category-column group"
    status, _, err = evaluate(f"--secrets {secrets} --train table.csv {columns} --guesser entropy")
    assert status == 0
    assert err.count("text from 'right', categories from 'group'") == 1 + (secrets == "table.csv")


def test_replay_shows_a_game_by_the_model_that_played_it(evaluate, command):
    evaluate("--secrets words.txt --split known --lives 1")
    record = lmsolve.play("fed", lmsolve.EntropyGuesser(model := lmsolve.train("words.txt")), 1)
    status, out, _ = command("replay", "results/words", "FED", "--player", "entropy")
    assert (status, out) == (0, f"{lmsolve.review(record, model)}\n")
    assert "--player: dictionary, entropy" in command("replay", "results/words", "fed")[2]
    assert "did you mean" in command("replay", "results/words", "fed", "--player", "entopy")[2]


def test_force_spares_the_training_corpus(evaluate):
    Path("games.jsonl").write_text(mine := '{"text": "abc"}\n{"text": "bcd"}\n')
    status, _, told = evaluate("--secrets words.txt --train games.jsonl --out . --force")
    assert status and "is an input" in told and Path("games.jsonl").read_text() == mine


def test_only_force_replaces_what_is_not_a_sweeps(evaluate):
    Path("results.json").write_text('{"mine": 1}')
    line = "--secrets words.txt --split known --guesser frequency --out ."
    assert evaluate(line)[0] == 1 and Path("results.json").read_text() == '{"mine": 1}'
    assert evaluate(f"{line} --force")[0] == 0 and lmsolve.Results.load(".").secrets == 10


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


def start(guesser, shell='exec "$@"'):
    """A sweep in a process group of its own, as in a terminal."""
    Path("agents.py").write_text(AGENTS)
    line = f"-m lmsolve evaluate --secrets words.txt --workers 1 --guesser agents:{guesser}"
    command = ["sh", "-c", shell, "sh", sys.executable, *line.split()]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    # Tests that run in the background ignore Ctrl-C, and the sweep would inherit that.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    process = subprocess.Popen(command, text=True, start_new_session=True, preexec_fn=heed, **pipes)
    assert "read words.txt" in process.stderr.readline()
    return process


@posix
def test_a_full_disk_stops_the_sweep_and_loses_no_game(evaluate):
    with start("Diarist", 'ulimit -f 200; "$@"') as process:
        assert (process.stdout.read(), process.wait()) == ("", 1)
        (line,) = process.stderr
    assert "too large" in line and not Path("results/words/games.jsonl").exists()


@posix
def test_ctrl_c_in_a_guesser_stops_the_sweep_quietly(evaluate):
    with start("Sleeper") as process:
        assert "asleep\n" in process.stderr
        os.killpg(process.pid, signal.SIGINT)
        assert (process.wait(60), process.stdout.read(), process.stderr.read()) == (130, "", "")
