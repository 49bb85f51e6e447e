import json
import re
import sys
from pathlib import Path

import pytest

from lmsolve import InputError, Results
from lmsolve.sweeps import report, tables
from lmsolve.sweeps.stats import Estimate

STORED = Path(__file__).with_name("format-1")


def test_results_stored_in_format_1_still_open():
    """The sample is never remade: it stands for the results that users have kept."""
    results = Results.load(STORED)
    row = results["dictionary"]
    assert (results.secrets, row.baseline, row.figures["wins"].value) == (4, "random", 0.75)
    assert row.calibration[0].probability == 0.25
    assert results["random"].difficulty[0]["wins"] == 0
    assert sum(game["won"] for game in results.games() if game["player"] == "dictionary") == 3
    assert "75% ±45" in str(results)
    assert "75% ±45" in report.page(results)


@pytest.mark.parametrize(
    ("change", "message"), [({"format": 2}, "newer lmsolve"), ({"rows": [{}]}, "damaged")]
)
def test_results_that_cannot_be_opened_say_why(tmp_path, change, message):
    stored = json.loads((STORED / "results.json").read_text())
    (tmp_path / "results.json").write_text(json.dumps(stored | change))
    with pytest.raises(InputError, match=message):
        Results.load(tmp_path)


def test_the_report_stands_alone_and_users_text_stays_text(sweep):
    hostile = "<script>$\\frac$\x1b[2J"
    Path("words.csv").write_text("phrase,category\nabc,<script>\nabd,Thing\nfade,Thing")
    changes = {"secrets.file": "words.csv", "title": hostile, "model.novelty": [0, 0.5]}
    results = sweep({hostile: {"use": "entropy"}, "dictionary": {}}, changes)
    page = (results.folder / "report.html").read_text(encoding="utf-8")
    assert re.findall("<h3>([^<]*)</h3><svg", page) == [
        "Wins against lives",
        "Wins by length",
        "The effect of novelty",
        "Calibration of the top answer",
    ]
    assert "<td>&lt;script&gt;</td>" in page
    assert not re.search('<script|\x1b|src=|href="[^#]', page)
    assert "\x1b" not in str(results)
    assert Results.load(results.folder) == results


def test_without_matplotlib_only_the_plots_are_missing(sweep, monkeypatch, caplog):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    results = sweep({"dictionary": {}})
    page = (results.folder / "report.html").read_text(encoding="utf-8")
    assert "<table>" in page
    assert "<svg" not in page
    assert 'pip install ".[plots]"' in caplog.text
    assert len(list(results.games())) == 60


@pytest.mark.parametrize(
    ("figure", "estimate", "shown"),
    [
        ("wins", Estimate(0.8213, 0.8101, 0.8316, 5000), "82.1% ±1.1"),
        ("misses", Estimate(0.77512, 0.7, 0.85024, 1000), "0.775 ±0.075"),
        ("cpu_ms", Estimate(1234.5, 1100, 1369, 9), "1234 ±134"),
        ("misses", Estimate(3, None, None, 1), "3.00"),
    ],
)
def test_a_cell_has_the_digits_that_its_interval_warrants(figure, estimate, shown):
    assert tables.cell(figure, estimate) == shown
