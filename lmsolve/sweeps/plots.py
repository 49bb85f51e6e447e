"""Plots of results, as SVG. Only this module needs matplotlib."""

import io
import warnings
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from lmsolve.errors import extra
from lmsolve.sweeps.results import Results, Row
from lmsolve.sweeps.stats import Estimate
from lmsolve.sweeps.tables import HEADINGS, headline, is_rate
from lmsolve.text import printable

_STYLE = {
    "axes.grid": True,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "grid.color": "#e6e6e6",
    "legend.frameon": False,
    "svg.fonttype": "none",  # text stays text, in the reader's own fonts
    "svg.hashsalt": "lmsolve",  # the same results give the same file
    "text.parse_math": False,
    "text.usetex": False,
}
_MARKERS = "os^Dv<>P*X"


@dataclass(frozen=True)
class Plot:
    title: str
    svg: str


def plots(results: Results) -> dict[str, Plot]:
    """Every plot that these results allow, by a short name."""
    rows, (wins, second) = results.rows, headline(results.rows)
    found = {}
    by_lives = {r.player: dict(enumerate(r.wins_by_lives, 1)) for r in rows if r.wins_by_lives}
    if by_lives:
        found["lives"] = _lines("Wins against lives", "lives", {"wins": by_lives})
    by_length = {
        row.player: {length: group[wins] for length, group in row.breakdowns["length"].items()}
        for row in rows
    }
    found["length"] = _lines("Wins by length", "letters", {wins: by_length})
    for setting in dict.fromkeys(key for row in rows for key in row.settings):
        panels = {figure: _against(rows, setting, figure) for figure in (wins, second)}
        found[f"by-{setting}"] = _lines(f"The effect of {setting}", setting, panels)
    if calibrated := [row for row in rows if row.calibration]:
        found["calibration"] = _calibration(calibrated)
    return found


def _against(rows: list[Row], setting: str, figure: str) -> dict[str, dict[str, Estimate]]:
    """A line for each guesser and each choice of its other settings."""
    lines: dict[str, dict[str, Estimate]] = defaultdict(dict)
    for row in rows:
        if setting in row.settings and figure in row.figures:
            others = (f"{key}={value}" for key, value in row.settings.items() if key != setting)
            lines[" ".join([row.guesser, *others])][str(row.settings[setting])] = row.figures[
                figure
            ]
    return lines


def _lines(
    title: str, across: str, panels: Mapping[str, Mapping[str, Mapping[Any, Estimate]]]
) -> Plot:
    with _canvas(len(panels)) as (all_axes, svg):
        for axes, (figure, lines) in zip(all_axes, panels.items(), strict=True):
            scale = 100 if is_rate(figure) else 1
            for i, (name, points) in enumerate(lines.items()):
                x = [printable(str(key)) for key in points]
                y, low, high = zip(*(_scaled(e, scale) for e in points.values()), strict=True)
                (line,) = axes.plot(x, y, marker=_marker(i), markersize=4, label=printable(name))
                axes.fill_between(x, low, high, color=line.get_color(), alpha=0.15, linewidth=0)
            axes.set(xlabel=printable(across), ylabel=HEADINGS[figure] + ", %" * is_rate(figure))
    return Plot(title, svg.getvalue())


def _scaled(estimate: Estimate, scale: int) -> list[float]:
    ends = (estimate.value, estimate.low, estimate.high)
    return [scale * (estimate.value if end is None else end) for end in ends]


def _marker(line: int) -> str:
    return _MARKERS[(line + line // 10) % len(_MARKERS)]  # the colours come round after ten


def _calibration(rows: list[Row]) -> Plot:
    with _canvas(1) as ((axes,), svg):
        axes.plot([0, 1], [0, 1], color="grey", linestyle=":", label="_")
        for i, row in enumerate(rows):
            x, y = zip(*((b.probability, b.right) for b in row.calibration), strict=True)
            axes.plot(x, y, marker=_marker(i), markersize=4, label=printable(row.player))
        axes.set(xlabel="probability of the top answer", ylabel="share of top answers right")
    return Plot("Calibration of the top answer", svg.getvalue())


@contextmanager
def _canvas(panels: int) -> Iterator[tuple[Any, io.StringIO]]:
    """Axes to draw on, and the file that holds the drawing afterwards."""
    svg = io.StringIO()
    with extra("matplotlib", "plots").rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the browser has more fonts
        figure = extra("matplotlib.figure", "plots").Figure(figsize=(3.5 + 3.5 * panels, 3.8))
        axes = figure.subplots(1, panels, squeeze=False, gridspec_kw={"wspace": 0.25})[0]
        yield axes, svg
        axes[-1].legend(*axes[0].get_legend_handles_labels(), loc=2, bbox_to_anchor=(1.01, 1))
        blank = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        figure.savefig(svg, format="svg", bbox_inches="tight", metadata=blank)
