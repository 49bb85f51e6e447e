"""From games to figures, tables, plots and the report. Most games here are written out by hand."""

import csv
import io
import json
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from markdown_it import MarkdownIt

import lmsolve
from lmsolve import InputError, Results
from lmsolve.games.game import MAX_ILLEGAL
from lmsolve.sweeps.play.played import Played, Secret
from lmsolve.sweeps.report import groups, tables
from lmsolve.sweeps.report import page as report
from lmsolve.sweeps.report.stats import Estimate
from lmsolve.sweeps.report.summary import summarise

STORED = Path(__file__).with_name("format-1")
HOSTILE = "=[a]*b* <script>&amp;$\\frac$ _c_ 5% #1 {x}^~|`--\x1b[2J"
SHOWN = HOSTILE.replace("\x1b", "\\x1b")


def game(misses=0, **fields):
    blank = dict.fromkeys(("error", "board", "top_right", "letters_to_know"))
    plain = {"secret": "abcd", "length": 4, "lives": 6, "won": misses < 6, "cpu_ms": 1.0 + misses}
    return blank | plain | {"misses": misses, "guesses": misses + 4} | fields


def player(name, games, **fields):
    plain = {
        "name": name,
        "guesser": name,
        "settings": {},
        "rules": {"lives": games[0]["lives"] or "unlimited"},
        "recipe": {},
        "baseline": None,
        "secrets": [Secret(g["secret"], g.get("category")) for g in games],
        "model": "",
        "training": 0,
        "training_words": 0,
        "alphabet": "abcdefghijklmnopqrstuvwxyz",
        "in_training": None,
        "unlisted": [False] * len(games),
        "scores": None,
        "figures": [],
        "worst": [],
        "games": lambda: iter(games),
    }
    return Played(**plain | fields)


def results_of(*players):
    rows = summarise(list(players), io.BytesIO())
    return Results(Path(), "A title", "", "", 0, {}, {}, len(players[0].secrets), rows)


@pytest.fixture(scope="module")
def hostile():
    games = [game(n % 8) for n in range(24)]
    scores = [(10.0 + n, 5, 2) for n in range(24)]
    return results_of(
        player(HOSTILE, games, settings={"k_&": HOSTILE}, scores=scores),
        player("plain", [*games[:0:-1], game(error="gave up", won=False)], baseline=HOSTILE),
    )


def test_results_stored_in_format_1_open_with_the_same_numbers():
    """The sample is never remade: it stands for the results that users have kept."""
    results = Results.load(STORED)
    stored = json.loads((STORED / "results.json").read_text())["rows"]
    for before, after in zip(stored, json.loads(results.to_json())["rows"], strict=True):
        assert {key: after[key] for key in before} == before
    assert results["dictionary"].figures["wins"].value == 0.75
    assert sum(game["won"] for game in results.games() if game["player"] == "dictionary") == 3
    assert "75% [30, 95]" in str(results)
    assert "75%<br><small>[30,&nbsp;95]" in report.page(results, report.drawn(results, "svg"))


@pytest.mark.parametrize(
    ("change", "message"), [({"format": 2}, "newer lmsolve"), ({"rows": [{}]}, "damaged")]
)
def test_results_that_cannot_be_opened_say_why(tmp_path, change, message):
    stored = json.loads((STORED / "results.json").read_text())
    (tmp_path / "results.json").write_text(json.dumps(stored | change))
    with pytest.raises(InputError, match=message):
        Results.load(tmp_path)


@pytest.mark.parametrize("lives", [None, 20])
def test_no_figure_looks_better_because_games_failed(lives):
    def finished(misses):
        judged = {"regret": misses / 2, "judged": misses + 4, "illegal": misses // 4}
        tops = {"top_probabilities": [0.9], "top_right": [misses < 8], "letters_to_know": misses}
        return game(misses, lives=lives, won=True, **judged, **tops)

    whole = [finished(n) for n in range(16)]
    cut = [
        g if g["misses"] < 8 else finished(7) | {"won": False, "error": "gave up"} for g in whole
    ]
    results = results_of(
        player("whole", whole),
        player("quitter", cut, baseline="whole"),
        player("rival", whole, baseline="quitter"),
    )
    fair, quitter = results["whole"].figures, results["quitter"].figures
    assert fair.keys() - quitter.keys() == {"guesses_in_wins", "cpu_ms", "calibration_error"}
    assert quitter["wins"].value == 0.5
    charged = lives or 26 + MAX_ILLEGAL  # every life, or else every letter and illegal move
    assert quitter["misses"].value == (sum(range(8)) + 8 * charged) / 16
    for name in ("misses", "guesses", "letters_to_know", "regret", "illegal"):
        assert quitter[name].value > fair[name].value, name
        assert results["quitter"].differences[name].value > 0
    assert list(results["rival"].differences) == ["wins"]
    assert "games failed" in results.to_latex()
    assert re.findall(
        r"(\w+) \| 50% \S+ \| ≤", results.to_markdown(figures=["wins", "misses"])
    ) == ["quitter"]


def test_regret_and_illegal_moves_are_shares_of_all_moves():
    games = [
        game(0, regret=0.0, judged=4, illegal=0, wall_ms=50),
        game(4, regret=3.0, judged=6, illegal=2, wall_ms=70),
    ]
    figures = results_of(player("agent", games))["agent"].figures
    values = [figures[name].value for name in ("regret", "illegal", "wall_ms")]
    assert values == pytest.approx([3 / 10, 2 / 12, 60])
    assert (figures["regret"].low, figures["regret"].high) == (0, 1)


def test_a_games_own_figure_is_averaged_and_leads():
    games = [game(0, net_prize=prize, lives=None) for prize in (-300, 100, None)]
    results = results_of(player("p", games, rules={}, figures=["net_prize"]))
    assert results["p"].figures["net_prize"].value == -100
    assert not results["p"].wins_by_lives and "wins_3_lives" not in results["p"].figures
    assert "player & wins & net prize" in results.to_latex()


def test_model_figures_are_the_models_own(sweep, words):
    results = sweep({"entropy": {}}, {"model.novelty": [0.1, 0.9], "rules.answers": False})
    for row in results.rows:
        own = lmsolve.train(words, letter_order=2, **row.settings).perplexity(words)
        figures = [row.figures[name].value for name in ("bits_per_character", "perplexity")]
        assert figures == pytest.approx([own.bits_per_character, own.perplexity])
    first, second = (row.figures["bits_per_character"].value for row in results.rows)
    gap = results.rows[1].differences["bits_per_character"]
    assert gap.value == pytest.approx(second - first) and gap.low > 0
    assert "models" in results.plots


def test_an_impossible_secret_leaves_no_perplexity_and_says_so():
    results = results_of(player("p", [game(), game()], scores=[(3, 5, 2), (np.inf, 5, 2)]))
    assert "perplexity" not in results["p"].figures
    assert "1 impossible" in str(results)


def sizes(found):
    return {label: int(chosen.sum()) for label, chosen in found}


def test_small_groups_are_pooled_and_no_secret_is_lost():
    lengths = [2] + [3] * 9 + [4] * 12 + [6] * 10 + [25]
    assert sizes(groups.by_length(lengths, False, 10)) == {"2–3": 10, "4": 12, "6+": 11}
    assert sizes(groups.by_length(lengths, True, 10)) == {"1–5": 22, "6–25": 11}
    assert sizes(groups.by_length([3, 5], False, 10)) == {"3–5": 2}
    assert sizes(groups.by_name([*"a" * 20, *"b" * 10, "c"], 10)) == {"a": 20, "(2 others)": 11}
    assert sizes(groups.by_name([*"a" * 10, *"b" * 10], 10)) == {"a": 10, "b": 10}
    games = [game(secret="x" * n) for n in lengths]
    results = results_of(player("p", games))
    assert list(results.to_frame("length").secrets) == [10, 12, 11]
    assert results["p"].breakdowns["length"]["2"]["wins"].n == 1


@pytest.mark.parametrize(
    ("figure", "estimate", "shown"),
    [
        ("wins", Estimate(0.8213, 0.8101, 0.8316, 5000), "82.1% ±1.1"),
        ("wins", Estimate(1, 0.2065, 1, 1), "100% [21, 100]"),
        ("misses", Estimate(0.77512, 0.7, 0.85024, 1000), "0.775 ±0.075"),
        ("misses", Estimate(-0.0001, -0.1001, 0.0999, 1000), "0.00 ±0.10"),
        ("cpu_ms", Estimate(1234.5, 1100, 1369, 9), "1230 ±130"),
        ("misses", Estimate(2.8, 0, 6.2, 12), "2.8 [0.0, 6.2]"),
        ("perplexity", Estimate(9876, 543, 181234, 12), "9900 [540, 180000]"),
        ("perplexity", Estimate(9876, 543, 2.5e9, 2), "9900 [540, 2.5e+09]"),
        ("misses", Estimate(3, None, None, 1), "3.00"),
        ("misses", Estimate(3, 3, 3, 4), "3.00"),
    ],
)
def test_a_cell_has_the_digits_that_its_interval_warrants(figure, estimate, shown):
    assert str(tables.cell(figure, estimate)) == shown


def test_a_frame_and_csv_hold_the_unrounded_figures(hostile, tmp_path):
    frame, misses = hostile.to_frame().set_index("player"), hostile["plain"].figures["misses"]
    assert [*frame.loc["plain", ["misses", "misses_low"]]] == [misses.value, misses.low]
    assert frame.loc[HOSTILE, "k_&"] == HOSTILE
    text = hostile.to_csv(tmp_path / "t.csv")
    first, second = csv.DictReader(io.StringIO((tmp_path / "t.csv").read_text("utf-8")))
    assert (first["player"], float(second["misses"])) == ("'" + SHOWN, misses.value)
    assert "\x1b" not in text
    (gaps,) = csv.DictReader(io.StringIO(hostile.to_csv(table="differences", figures="misses")))
    gap = hostile["plain"].differences["misses"]
    assert [float(gaps[f"misses{end}"]) for end in ("", "_low", "_p")] == [0.25, gap.low, gap.p]


def test_markdown_and_a_notebook_show_users_text_as_it_is(hostile):
    rendered = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    escaped = SHOWN.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    assert f"<td>{escaped}</td>" in rendered.render(hostile.to_markdown())
    assert escaped in hostile._repr_html_() and "<script" not in hostile._repr_html_()
    assert "\x1b" not in str(hostile)
    assert repr(hostile) == "<Results of 'A title': 2 players on 24 secrets>"
    assert len(repr(hostile["plain"])) < 200


def test_latex_gives_each_setting_a_column(hostile):
    lines = hostile.to_latex(figures=["wins"], players=["plain", HOSTILE]).splitlines()
    assert lines[:3] == [
        r"\begin{tabular}{llrr}",
        r"\toprule",
        r"guesser & k\_\& & wins & games failed \\",
    ]
    assert lines[4] == r"plain &  & $71\%\,[51,\,85]$ & $1$ \\"
    assert r"\&amp;\$\textbackslash{}frac\$ \_c\_ 5\% \#1 \{x\}" in lines[5]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles(hostile, tmp_path):
    body = "\n".join(hostile.to_latex(table=kind) for kind in tables.kinds(hostile.rows))
    start = "\\documentclass{article}\\usepackage{booktabs}\\begin{document}\n"
    (tmp_path / "paper.tex").write_text(start + body + "\\end{document}", encoding="utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize(
    "choice", [{"table": "size"}, {"figures": ["regret"]}, {"players": ["nobody"]}]
)
def test_an_unknown_name_is_refused_with_the_known_ones(hostile, choice):
    with pytest.raises(InputError, match=r"these results have no .*; they have"):
        hostile.to_markdown(**choice)


def test_a_plot_is_a_figure_that_holds_the_figures(hostile):
    (axes,) = hostile.plot("lives", players=["plain"]).axes
    shares = [100 * share.value for share in hostile["plain"].wins_by_lives]
    assert list(axes.lines[0].get_ydata()) == pytest.approx(shares)
    figure = hostile.plot("by-k_&", figures=["perplexity"])
    figure.savefig(
        io.BytesIO(), format="pdf"
    )  # with the user's own settings, $\frac$ is still text
    assert figure._repr_png_().startswith(b"\x89PNG")


def test_many_players_are_drawn_in_several_panels_with_labels_apart():
    games = [game(n % 8, secret="x" * (2 + n % 20)) for n in range(200)]
    figure = results_of(*(player(f"p{i}", games) for i in range(7))).plot("length")
    figure.draw_without_rendering()
    assert [len(axes.get_legend().texts) for axes in figure.axes] == [4, 3]
    assert [label.get_rotation() for label in figure.axes[0].get_xticklabels()[-2:]] == [45, 45]


def test_the_report_stands_alone_and_users_text_stays_text(sweep):
    Path("words.csv").write_text("phrase,category\nabc,<script>\nabd,Thing\nabe,Thing\nfade,Thing")
    changes = {"secrets.file": "words.csv", "title": HOSTILE, "model.novelty": [0, 0.5]}
    results = sweep({HOSTILE: {"use": "entropy"}, "dictionary": {}}, changes)
    page = (results.folder / "report.html").read_text(encoding="utf-8")
    assert results.plots == ["players", "lives", "length", "by-novelty", "models", "calibration"]
    assert {path.stem for path in results.folder.glob("plots/*.svg")} == set(results.plots)
    assert page.count("</figcaption><svg") == 6
    assert not re.search('<script|\x1b|src=|href="[^#]', page)
    assert Results.load(results.folder) == results


def test_the_report_shows_the_worst_games_with_the_secrets_rank(sweep):
    Path("words.txt").write_text("ab\nac\nad\nae\naf")
    results = sweep({"entropy": {}}, {"model.novelty": 0})
    worst = results["entropy"].worst[0]
    shown = tables.moves(worst)
    assert shown.title == f"{worst['secret']}: lost, 3 misses"
    assert [str(row[3]) for row in shown.rows] == ["20.0%", "20.0%", "25.0%", "33.3%"]
    review = results.replay(worst["secret"])
    assert [int(str(row[2])) for row in shown.rows] == [move.rank for move in review]
    page = (results.folder / "report.html").read_text(encoding="utf-8")
    assert shown.html() in page
    assert f"lmsolve replay {results.folder} {worst['secret']} --player entropy" in page


def test_old_plots_are_cleared_but_a_users_own_are_kept(tmp_path, caplog):
    results = replace(results_of(player("p", [game(), game(1)])), folder=tmp_path)
    report.write(results)
    (tmp_path / "plots/lives.svg").rename(tmp_path / "plots/by-gone.svg")
    (tmp_path / "plots/lives.svg").write_text("<svg>mine</svg>")
    report.write(results)
    assert not (tmp_path / "plots/by-gone.svg").exists()
    assert (tmp_path / "plots/lives.svg").read_text() == "<svg>mine</svg>"
    assert "lives.svg exists" in caplog.text


def test_results_never_read_the_games_of_a_later_sweep(sweep):
    first = sweep({"frequency": {}}, {"secrets.games": 2}, out="shared")
    assert len(first.to_frame("games")) == 2
    sweep({"frequency": {}}, {"secrets.games": 3}, out="shared")
    with pytest.raises(InputError, match="has changed"):
        first.to_frame("games")


def test_without_matplotlib_only_the_plots_are_missing(sweep, monkeypatch, caplog):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    results = sweep({"dictionary": {}})
    page = (results.folder / "report.html").read_text(encoding="utf-8")
    assert "<table>" in page and "<svg" not in page
    assert 'pip install ".[plots]"' in caplog.text
    with pytest.raises(InputError, match=r"\[plots\]"):
        results.plot()


@pytest.mark.parametrize(
    ("sizes", "title", "ticks"),
    [
        ([10, "all"], "training records", ["10", "all"]),
        ([0, "1,000 words", "all"], "training words", ["0", "1,000", "all"]),
        ([10, "50 words"], "training size", ["10 records", "50 words"]),
    ],
)
def test_a_learning_curve_says_what_its_sizes_count(sizes, title, ticks):
    players = (player(f"p {n}", [game()], guesser="p", settings={"size": n}) for n in sizes)
    axes = results_of(*players).plot("by-size").axes[0]
    assert (axes.get_xlabel(), [tick.get_text() for tick in axes.get_xticklabels()]) == (
        title,
        ticks,
    )


@pytest.mark.parametrize("columns", [50, 80, 200])
def test_printed_results_fit_the_terminal_and_lose_nothing(monkeypatch, columns):
    results = Results.load(STORED)
    monkeypatch.setenv("COLUMNS", "1000")
    cells = set(str(results).split())
    monkeypatch.setenv("COLUMNS", str(columns))
    lines = str(results).splitlines()
    assert max(map(len, lines)) <= columns
    assert set(" ".join(lines).split()) == cells
    assert not any(re.match(r"player +p\b", line) for line in lines)
