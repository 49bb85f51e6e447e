import random
import re
from contextlib import suppress

import numpy as np
import pytest

from lmsolve import InputError
from lmsolve.sweeps.plan.sweep import read_change, read_sweep

FILE = """
baseline = "old"
[secrets]
file = "words.txt"
split = "hash"
[rules]
lives = [3, "unlimited"]
[model]
novelty = 1
letter_order = [2, 3]
[guessers.new]
use = "window"
weights = [[1, 2]]
model.letter_order = 3
[guessers.old]
use = "entropy"
"""


@pytest.fixture
def path(tmp_path):
    (tmp_path / "mine.toml").write_text(FILE)
    return tmp_path / "mine.toml"


def test_lists_multiply_out(path):
    players = read_sweep(path).players
    assert [player.name for player in players] == [
        "new lives=3",
        "new lives=unlimited",
        *(f"old letter_order={n} lives={lives}" for n in (2, 3) for lives in (3, "unlimited")),
    ]
    assert players[0].arguments == {"weights": [1, 2]}
    assert [player.recipe.letter_order for player in players] == [3, 3, 2, 2, 3, 3]
    assert [player.rules.lives for player in players[:2]] == [3, "unlimited"]


def test_numpys_numbers_are_settings_like_any_other():
    guessers = {"entropy": {"width": list(np.arange(2, 4))}}
    sweep = read_sweep({"secrets": ["cat"], "rules": {"lives": np.int64(3)}, "guessers": guessers})
    assert [player.name for player in sweep.players] == ["entropy width=2", "entropy width=3"]
    assert sweep.players[0].rules.lives == 3


def test_a_player_faces_the_baseline_under_its_own_rules_and_settings(path):
    plan = read_sweep(path, {"guessers.new.model.letter_order": [3, 4], "rules.lives": [3, 4]})
    faced = {player.name: plan.reference(player) for player in plan.players}
    assert faced["new letter_order=3 lives=4"] == "old letter_order=3 lives=4"
    assert faced["old letter_order=3 lives=4"] == "old letter_order=2 lives=4"
    assert faced["old letter_order=2 lives=4"] is None


def test_chosen_guessers_keep_their_tables(path):
    plan = read_sweep(path, {"rules.lives": 6, "model.letter_order": 2}, ["random", "new"])
    assert [(p.name, p.use) for p in plan.players] == [("random", "random"), ("new", "window")]
    assert plan.baseline == "random"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_is_the_same_sweep(path, encoding):
    clean = read_sweep(path)
    path.write_bytes(FILE.replace("\n", "\r\n").encode(encoding))
    assert read_sweep(path) == clean


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("sede=1", "unknown key sede; did you mean seed?"),
        ("secrets.gmaes=1", "unknown key secrets.gmaes; did you mean games?"),
        ("guessers.old.model.order=2", "unknown key model.order; did you mean word_order?"),
        ("rules.lives=six", 'rules.lives must be a whole number or "unlimited"'),
        ("rules.lives=true", "rules.lives must be a whole number"),
        ("rules.lives=[3, 0]", "rules.lives must be at least 1"),
        ('secrets.file="\\u0000"', "null character"),
        ("rules.lives=[]", "is empty"),
        ("rules.lives=[3, 3]", "same value twice"),
        ("model.smoothing=kn", '"kneser-ney", "witten-bell" or "add-k"'),
        ("model.novelty=[0, 2]", "model.novelty must be at most 1"),
        ("secrets.test_share=nan", "must be at most 1"),
        ("secrets.match='('", "not a regular expression"),
        ("secrets.split=date", "needs secrets.since"),
        ("secrets.until=2020", 'need split = "date"'),
        ("rules=3", "rules must be a table"),
        ("guessers={}", "no guessers"),
        ("guessers.old.repeats=0", "guessers.old.repeats must be at least 1"),
        ("secrets.skip.round=1", "secrets.skip.round must be text in quotes"),
        ("judge=model", "a judge is one model"),
        ("baseline=olde", "did you mean old?"),
        (f"rules.lives={list(range(1, 600))}", "at most 1000 combinations"),
        ("lives", "KEY=VALUE"),
    ],
    ids=lambda text: text[:30],
)
def test_a_bad_setting_is_named(path, change, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read_sweep(path, dict([read_change(change)]))


def test_a_mangled_file_is_read_or_refused(path):
    draw, read = random.Random(0), 0
    values = ["[]", "{}", "[[1]]", "[{a=1}]", "-1", "1e999", "9" * 400, "2020-01-01", '""', "true"]
    for _ in range(500):
        lines = FILE.splitlines()
        i, j = draw.choices(range(len(lines)), k=2)
        key = lines[i].partition("=")[0]
        lines[i] = draw.choice([f"{key}= {draw.choice(values)}", lines[j], lines[i][:-1], ""])
        path.write_text("\n".join(lines))
        with suppress(InputError):
            read += len(read_sweep(path).players) > 0
    assert 50 < read < 450
