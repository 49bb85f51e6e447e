"""A game, a prior and a guesser, each in one file outside the package, run in a sweep."""

import shutil
from pathlib import Path

import lmsolve

EXAMPLES = Path(__file__).parents[1] / "docs/examples"


def test_the_three_examples_run_in_a_sweep(tmp_path):
    shutil.copytree(
        EXAMPLES, tmp_path, dirs_exist_ok=True, ignore=shutil.ignore_patterns("results")
    )
    results = lmsolve.evaluate(tmp_path / "own.toml", workers=1)
    rows = results.to_frame().set_index("player")
    assert len(rows) == 6 and not rows.failed.any()
    assert rows.hints["vowels patience=2"] > 0 == rows.hints["vowels patience=6"]
    assert rows.misses["informed patience=6"] < rows.misses["entropy patience=6"] / 2
    assert rows.guesses["vowels patience=6"] != rows.guesses["entropy patience=6"]
