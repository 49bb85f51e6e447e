"""The sweeps and scripts under evaluation/."""

import re
import runpy
import sys
from pathlib import Path

import numpy as np
import pytest

import lmsolve
from lmsolve.sweeps import run, tables
from lmsolve.sweeps.figures import HEADINGS
from lmsolve.sweeps.plan import read_sweep

ROOT = Path(__file__).parents[2]
EVALUATION = ROOT / "evaluation"
SWEEPS = sorted(EVALUATION.glob("*.toml"))
PAGE = (ROOT / "docs" / "results.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("path", SWEEPS, ids=lambda path: path.stem)
def test_each_sweep_is_sound_and_published(path, monkeypatch):
    monkeypatch.syspath_prepend(EVALUATION)
    plan = read_sweep(path)
    run.check(plan)
    assert (plan.folder / plan.secrets.file).exists() != plan.name.startswith("tv-")
    regions = re.findall(f"<!-- {plan.name}: (.*) -->", PAGE)
    assert regions or plan.name == "quick"
    for part in " ".join(regions).split():
        assert part in (*HEADINGS, "lost") or part.startswith("plot:")


def test_remake_rewrites_only_its_regions(words, monkeypatch):
    page = Path("results.md")
    other = (
        "<!-- pairs: misses -->\nkept\n<!-- end -->\n<!-- tv-bonus: wins -->\nkept\n<!-- end -->"
    )
    page.write_text(f"Top\n<!-- quick: wins lost plot:lives -->\nstale\n<!-- end -->\n{other}")
    Path("README.md").write_text("Hello\n<!-- headline -->\nstale\n<!-- /headline -->\nBye")
    monkeypatch.syspath_prepend(EVALUATION)
    options = ["--page", str(page), "--readme", "README.md", "--out", "out", "--workers", "1"]
    options += ["--set", f"secrets.file={Path('words.txt').absolute()}"]
    monkeypatch.setattr(sys, "argv", ["remake.py", "quick", "tv-bonus", *options])
    runpy.run_path(str(EVALUATION / "remake.py"), run_name="__main__")
    text, row = page.read_text(encoding="utf-8"), lmsolve.Results.load("out/quick")["frequency"]
    lost = round(60 * (1 - row.figures["wins"].value))
    assert f"| frequency | {tables.cell('wins', row.figures['wins'])} | {lost} | -" in text
    assert text.startswith("Top\n") and text.endswith(other) and "stale" not in text
    assert "<svg" in Path(re.search(r"\]\((.*)\)", text)[1]).read_text(encoding="utf-8")


def test_the_ablation_forgets_context_an_order_at_a_time():
    guesser = runpy.run_path(str(EVALUATION / "ablation.py"))["guesser"]
    model = lmsolve.train(["a b c"] * 5 + ["d b e"] * 5 + ["c c c"] * 5, kind="phrases")
    letters, unigram, bigram, trigram = (guesser(model, order).model for order in range(4))

    def same(model, *histories):
        first, second = (model.next_words(history, None) for history in histories)
        return first == pytest.approx(second)

    assert trigram.fingerprint == model.fingerprint and not same(trigram, "a b", "d b")
    assert same(bigram, "a b", "d b") and not same(bigram, "a", "b")
    assert same(unigram, "a", "b")
    spellings = ["a", "c", "e"]
    gaps = letters.scores(spellings) - model.letters.scores(spellings)
    assert np.allclose(gaps, gaps[0])
