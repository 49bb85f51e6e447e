import ast
import hashlib
import re
import runpy
from pathlib import Path
from statistics import fmean

import pandas
import pytest

import lmsolve
from lmsolve import Board, InputError

PLAIN = {"use": "own:Plain"}


def test_figures_are_those_of_the_games_played_one_by_one(sweep, words):
    results = sweep({"frequency": {}, "dictionary": {}})
    ours = [lmsolve.play(word, lmsolve.DictionaryGuesser(words), 3) for word in words]
    theirs = [lmsolve.play(word, lmsolve.FrequencyGuesser(), 3) for word in words]
    row = results["dictionary"]
    expected = {
        "wins": fmean(game.won for game in ours),
        "misses": fmean(game.misses for game in ours),
        "guesses": fmean(game.guesses for game in ours),
        "guesses_in_wins": fmean(game.guesses for game in ours if game.won),
    }
    assert {name: row.figures[name].value for name in expected} == pytest.approx(expected)
    assert row.differences["misses"].value == pytest.approx(
        expected["misses"] - fmean(game.misses for game in theirs)
    )
    assert [share.value for share in row.wins_by_lives] == pytest.approx(
        [fmean(game.misses < lives for game in ours) for lives in (1, 2, 3)]
    )
    assert row.breakdowns["length"]["4"]["misses"].value == pytest.approx(
        fmean(game.misses for game in ours if len(game.secret) == 4)
    )
    assert (row.in_training, row.unlisted, row.training) == (60, 0, 60)


def test_the_top_answer_is_followed_through_a_game(sweep):
    Path("words.txt").write_text("ab\nac\nad\nae")
    results = sweep({"dictionary": {}}, {"rules.lives": "unlimited"})
    game = next(game for game in results.games() if game["secret"] == "ad")
    assert game["moves"] == ["a", "b", "c", "d"]
    assert game["top_probabilities"] == pytest.approx([1 / 4, 1 / 4, 1 / 3, 1 / 2], abs=1e-6)
    assert (game["top_right"], game["letters_to_know"]) == ([False, False, False, True], 3)
    figures = results["dictionary"].figures
    assert figures["calibration_error"].value == pytest.approx(0, abs=1e-6)  # its model is true
    assert figures["wins_3_lives"].value == 3 / 4


def test_bonus_rounds_and_toss_ups_are_the_games_own(sweep, words):
    Path("words.txt").write_text("\n".join([*words, "interlocks"]))
    model = lmsolve.train("words.txt", letter_order=2)
    rules = {"rules.game": ["bonus", "tossup"], "rules.consonants": 1, "rules.vowels": 0}
    results = sweep({"entropy": {}}, rules | {"repeats": 2, "secrets.games": 10})
    guesser = lmsolve.EntropyGuesser(model, confidence=0.9)
    for game in results.games():
        if game["game"] == "bonus":
            record = lmsolve.bonus_round(game["secret"], guesser, consonants=1, vowels=0)
            assert game["top_right"] == [record.won]
        else:
            record = lmsolve.toss_up(game["secret"], guesser, seed=game["seed"])
            assert game["shown"] == (
                (len(record.moves) - 1) / game["length"] if record.won else None
            )
        assert (game["won"], game["moves"]) == (record.won, [move.guess for move in record.moves])
    assert [row.games for row in results.rows] == [10, 20]


def test_repeats_rank_the_secrets_and_count_once_each(sweep):
    results = sweep({"random": {"alphabet": "abcdef"}, "dictionary": {}}, {"repeats": 8})
    games = pandas.read_json(results.folder / "games.jsonl", lines=True)
    assert games.groupby("player").seed.nunique().to_dict() == {"random": 8, "dictionary": 1}
    means = games[games.player == "random"].groupby("secret")[["won", "misses"]].mean()
    ranked = [(s["wins"], -s["misses"]) for s in results["random"].difficulty]
    assert ranked == sorted(zip(means.won, -means.misses, strict=True))
    assert means.won.between(0, 1, "neither").any()
    assert results["random"].figures["wins"].n == 60


def test_a_guessers_own_seed_is_a_setting_like_any_other(sweep):
    results = sweep({"random": {"seed": [7, 8]}}, {"secrets.games": 1})
    assert [game["seed"] for game in results.games()] == [7, 8]


def test_a_guesser_of_ones_own_learns_from_the_training_half_alone(sweep, words):
    changes = {"secrets.split": "hash", "model.novelty": 1, "model.size": [20, 10], "seed": 5}
    results = sweep({"own:Pupil": {}}, changes)
    training, listed, novelty, seed = ast.literal_eval(Path("taught").read_text())
    assert (len(training), sorted(listed), novelty, seed) == (10, training, 1, 5)
    assert {game["secret"] for game in results.games()}.isdisjoint(training)
    assert [(row.training, row.in_training) for row in results.rows] == [(20, 0), (10, 0)]
    assert results.rows[0].unlisted == results.secrets


def test_named_files_are_hashed_and_their_overlap_is_counted(sweep):
    Path("train.txt").write_text("a bad cab\nfed a bee\n")
    Path("test.csv").write_text("phrase,category\nA bad cab!,X\na bad bee,X\na fab bee,Y\n")
    changes = {"secrets": {"file": "test.csv", "train": "train.txt"}}
    results = sweep({"entropy": {}}, changes)
    row = results["entropy"]
    assert (row.in_training, row.unlisted) == (1, 1)
    assert {name: group["wins"].n for name, group in row.breakdowns["category"].items()} == {
        "X": 2,
        "Y": 1,
    }
    assert row.breakdowns["unlisted"]["yes"]["wins"].n == 1
    hashes = [hashlib.sha256(Path(f).read_bytes()).hexdigest() for f in ("test.csv", "train.txt")]
    assert list(results.inputs.values()) == hashes


def test_a_cache_saves_guesses_and_changes_no_game(sweep, started, untimed):
    guessers = {"own": PLAIN, "random": {}}
    plain = untimed(sweep(guessers, {"repeats": 2}))
    assert started() == 60
    assert untimed(sweep(guessers, {"repeats": 2, "rules.cache": True})) == plain
    assert started() == 4  # one for each length


def test_failures_are_reported_with_their_boards_and_tried_again(sweep, words):
    results = sweep({"own": PLAIN, "faulty": {"use": "own:Faulty"}})
    games = {g["secret"]: g for g in results.games() if g["player"] == "faulty"}
    failed = [word for word in words if len(word) < 5]
    assert sorted(word for word in games if games[word]["error"]) == failed
    for word in failed:
        assert games[word]["error"].startswith("KeyError" if len(word) == 3 else "IllegalGuess")
        assert games[word]["moves"] == ["a"]
        assert eval(games[word]["board"]) == Board.hide(word, lives=3).after("a", word)
    row = results["faulty"]
    assert (row.failed, row.figures["wins"].n) == (len(failed), 60)
    # It plays as the other does, but for the failed games, each of which costs all three lives.
    theirs = {g["secret"]: g["misses"] for g in results.games() if g["player"] == "own"}
    assert row.differences["misses"].value == pytest.approx(sum(3 - theirs[w] for w in failed) / 60)
    assert row.failures[0]["board"] in str(results)
    Path("mended").touch()
    assert sweep({"faulty": {"use": "own:Faulty"}})["faulty"].failed == 0


@pytest.mark.parametrize(
    ("guesser", "changes", "message"),
    [
        ({"use": "entropy", "objectve": "bits"}, {}, "late.objectve; did you mean objective"),
        ({"use": "entropie"}, {}, "no guesser is named"),
        ({"use": "own:Absent"}, {}, "cannot import"),
        ({"use": "textwrap:indent"}, {}, "needs a value for text"),
        ({"use": "entropy", "model": {"base": "absent.npz"}}, {}, "absent.npz: No such file"),
        ({"use": "entropy"}, {"rules.hidden": "_"}, "cannot be hidden"),
        ({"use": "entropy"}, {"rules.livs": 3}, "rules.livs; did you mean lives"),
        ({"use": "entropy"}, {"rules.game": "bonus", "rules.vowels": "2"}, "rules.vowels must be"),
        ({"use": "entropy"}, {"secrets.train": "words.txt"}, "not both"),
        ({"use": "entropy", "rescore": "own:f"}, {}, "did you mean model.rescore"),
        ({"use": "entropy", "model": {"rescore": "own:f"}}, {}, "cannot import the scorer"),
        ({"use": 1}, {}, "not a class or function"),
        ({"use": "entropy"}, {"secrets.split": "none"}, "letter_order needs secrets.split"),
    ],
)
def test_a_mistake_stops_the_sweep_before_any_game(sweep, started, guesser, changes, message):
    with pytest.raises(InputError, match=message):
        sweep({"own": PLAIN, "late": guesser}, changes)
    assert not started()


@pytest.mark.parametrize(
    ("maker", "message"),
    [("broken", "no weights"), ("fatal", "cannot make own:fatal: Crash")],
)
def test_a_guesser_that_cannot_be_made_is_an_input_error(sweep, maker, message):
    with pytest.raises(InputError, match=message):
        sweep({f"own:{maker}": {}})


def test_a_malformed_cluster_address_is_refused(sweep):
    with pytest.raises(InputError, match="unknown address scheme"):
        sweep({"own": PLAIN}, cluster="tpc://127.0.0.1:0")


def test_other_files_in_the_folder_are_never_replaced(sweep):
    Path("report.html").write_text("my thesis")
    with pytest.raises(InputError, match="is not a sweep's report"):
        sweep({"own": PLAIN}, out=".")
    assert Path("report.html").read_text() == "my thesis"


def test_a_damaged_store_is_named(sweep):
    folder = sweep({"own": PLAIN}, {"secrets.games": 1}).folder
    (folder / "progress.sqlite").write_bytes((folder / "progress.sqlite").read_bytes()[:4096])
    with pytest.raises(InputError, match="delete it"):
        sweep({"own": PLAIN})


def test_the_tutorials_guesser_and_sweep_run(words, no_plots):
    tutorial = (Path(__file__).parents[2] / "docs" / "sweeps.md").read_text(encoding="utf-8")
    for kind in ("py", "toml"):
        Path(f"mine.{kind}").write_text(re.search(f"(?s)```{kind}\n(.*?)```", tutorial)[1])
    results = lmsolve.evaluate("mine.toml", workers=1)
    assert [row.failed for row in results.rows] == [0] * 4
    games = [game for game in results.games() if game["player"] == "mine context=2"]
    training = sorted(set(words) - {game["secret"] for game in games})
    follower = runpy.run_path("mine.py")["Follower"](training, context=2)
    records = [lmsolve.play(game["secret"], follower, 6) for game in games]
    assert games and [g["moves"] for g in games] == [[m.guess for m in r.moves] for r in records]
    assert Path("results/mine/report.html").exists()
