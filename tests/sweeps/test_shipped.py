"""The sweeps and scripts under evaluation/, and the example notebook."""

import json
import re
import runpy
import sys
from pathlib import Path

import numpy as np
import pytest

import lmsolve
from lmsolve.sweeps import run
from lmsolve.sweeps.plan.sweep import read_sweep
from lmsolve.sweeps.report import tables
from lmsolve.sweeps.report.figures import HEADINGS

ROOT = Path(__file__).parents[2]
EVALUATION = ROOT / "evaluation"
# languages.py fills in its own sweep, and runs it.
SWEEPS = sorted(set(EVALUATION.glob("*.toml")) - {EVALUATION / "languages.toml"})
PAGE = (ROOT / "docs" / "results.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("path", SWEEPS, ids=lambda path: path.stem)
def test_each_sweep_is_sound_and_published(path, monkeypatch):
    monkeypatch.syspath_prepend(EVALUATION)
    plan = read_sweep(path)
    run.check(plan)
    assert (plan.folder / plan.secrets.file).exists() != plan.name.startswith("tv-")
    regions = re.findall(f"<!-- {plan.name}: (.*) -->", PAGE)
    assert regions or plan.name == "quick" or path.name in PAGE
    for part in " ".join(regions).split():
        assert part in (*HEADINGS, "lost", "new") or part.startswith("plot:")


def remake(monkeypatch, *arguments):
    """Run remake.py on docs/results.md and README.md in the working folder."""
    monkeypatch.syspath_prepend(EVALUATION)
    monkeypatch.setattr(sys, "argv", ["remake.py", *arguments, "--page", "docs/results.md"])
    runpy.run_path(str(EVALUATION / "remake.py"), run_name="__main__")


@pytest.fixture
def pages(words):
    Path("docs").mkdir()
    Path("README.md").write_text("Top\n<!-- headline -->\nstale\n<!-- /headline -->\nEnd")
    return Path("docs/results.md"), Path("README.md")


def test_remake_rewrites_only_its_regions(pages, monkeypatch):
    page, _ = pages
    stale = f"Top\n<!-- quick: wins lost plot:lives -->\nstale\n<!-- end -->\n{PAGE}"
    page.write_text(stale, "utf-8")
    secrets = f"secrets.file={Path('words.txt').absolute()}"
    remake(monkeypatch, "quick", "tv-bonus", "--out", "out", "--workers", "1", "--set", secrets)
    text, row = page.read_text("utf-8"), lmsolve.Results.load("out/quick")["frequency"]
    lost = round(60 * (1 - row.figures["wins"].value))
    assert f"| frequency | {tables.cell('wins', row.figures['wins'])} | {lost} | -" in text
    assert text.startswith("Top\n") and text.endswith(PAGE) and "\nstale" not in text
    assert "<svg" in Path("docs", re.search(r"\]\((.*)\)", text)[1]).read_text("utf-8")
    page.write_text(stale, "utf-8")
    remake(monkeypatch, "quick", "--out", "out", "--stored")
    assert page.read_text("utf-8") == text


def test_the_headline_takes_the_strongest_baseline(pages, monkeypatch):
    page, readme = pages
    page.write_text(PAGE.replace("| window |", "| frequency | 99.9% ±0.1 |\n| window |"), "utf-8")
    remake(monkeypatch, "headline")
    text = readme.read_text("utf-8")
    assert re.search(r"unseen words.*\(`entropy`\) \| 99.9% \(`frequency`\) \|\n", text)
    assert re.search(r"wrong letters.*\(`unigram`\) \|\n", text)
    assert text.startswith("Top\n") and text.endswith("End") and "stale" not in text


def test_the_readme_agrees_with_the_results_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    rewritten = runpy.run_path(str(EVALUATION / "headline.py"))["rewritten"]
    assert rewritten(readme, PAGE) == readme, "run python evaluation/remake.py headline"


def test_the_notebook_makes_a_table_and_a_figure_in_under_25_lines(no_plots, tmp_path, monkeypatch):
    cells = json.loads((ROOT / "docs/examples/paper.ipynb").read_text("utf-8"))["cells"]
    code = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    assert len(code.splitlines()) < 25
    monkeypatch.chdir(tmp_path)
    evaluate, few = lmsolve.evaluate, {"secrets.games": 2}
    monkeypatch.setattr(lmsolve, "evaluate", lambda s, more, **k: evaluate(s, more | few, **k))
    exec(code, names := {"__name__": "notebook"})
    frame = names["results"].to_frame()
    assert len(frame) == 12 and not frame.failed.any()
    assert frame.bits_per_character.nunique() >= 6
    plain, rescored = (list(g.calibration_error) for _, g in frame.groupby("rescore", sort=False))
    assert plain != rescored
    assert Path("table.tex").read_text("utf-8").count("kneser-ney &") == 4
    assert Path("smoothing.pdf").read_bytes().startswith(b"%PDF")


def test_the_ablation_forgets_context_an_order_at_a_time():
    ablation = runpy.run_path(str(EVALUATION / "ablation.py"))
    model = lmsolve.train(["a b c"] * 5 + ["d b e"] * 5 + ["c c c"] * 5, kind="phrases")
    letters, unigram, bigram = (ablation[name](model) for name in ("letters", "words", "pairs"))

    def same(model, *histories):
        first, second = (model.next_words(history, None) for history in histories)
        return first == pytest.approx(second)

    assert not same(model, "a b", "d b")
    assert same(bigram, "a b", "d b") and not same(bigram, "a", "b")
    assert same(unigram, "a", "b")
    spellings = ["a", "c", "e"]
    gaps = letters.scores(spellings) - model.letters.scores(spellings)
    assert np.allclose(gaps, gaps[0])
