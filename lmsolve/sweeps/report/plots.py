"""Plots of the players' figures. Only this module needs matplotlib."""

import io
import math
import textwrap
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from lmsolve.importing import extra
from lmsolve.sweeps.report.figures import figure
from lmsolve.sweeps.report.stats import Estimate
from lmsolve.sweeps.report.tables import Players, headline, swept
from lmsolve.text import printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Lines = Mapping[str, Mapping[Any, Estimate]]  # each line's name, and its estimate at each place

MOST_PLAYERS = 40  # in one plot
LINES_A_PANEL = 6
WIDTH = 4.7  # inches, which is the text of a LaTeX article
TICKS_ACROSS, LEGEND_ACROSS = 46, 70  # the characters that fit in that width
MAKER = "lmsolve sweep"  # marks the files that a later run may replace

_STYLE = {
    "axes.axisbelow": True,
    "axes.grid": True,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "font.size": 9,
    "grid.color": "#e6e6e6",
    "legend.fontsize": 8,
    "legend.frameon": False,
    "svg.fonttype": "none",  # text stays text, in the reader's own fonts
    "svg.hashsalt": "lmsolve",  # the same results give the same file
    "text.parse_math": False,
    "text.usetex": False,
}
# Okabe and Ito's, which the colour-blind can tell apart.
_COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"]
_MARKERS = "os^DvP"


class Plot(NamedTuple):
    """`draw` takes the players, and the figures to show: by default, `figures`."""

    title: str
    draw: Callable[[Players, Sequence[str]], "Figure"]
    figures: Sequence[str]


def available(players: Players) -> dict[str, Plot]:
    """Every plot that these players allow, by a short name."""
    both = headline(players)
    wins = [name for name in both if figure(name).rate][:1]
    found = {"players": Plot("The players", _ranking, both[:1])}
    if any(each.wins_by_lives for each in players):
        found["lives"] = Plot("Wins against lives", _by_lives, ["wins"])
    found["length"] = Plot("Wins by length", _by_length, wins)
    for setting in swept(players):
        draw = partial(_by_setting, setting)
        found[f"by-{setting}"] = Plot(f"The effect of {setting}", draw, both)
    bits = {each.figures.get("bits_per_character") for each in players}
    if len(bits - {None}) > 1:
        found["models"] = Plot("Play against the model's bits per character", _by_model, both[:1])
    if any(each.calibration for each in players):
        found["calibration"] = Plot("Calibration of the top answer", _calibration, [])
    return found


def draw(plot: Plot, players: Players, figures: Sequence[str] | None = None) -> "Figure":
    with _styled():
        drawn = plot.draw(players[:MOST_PLAYERS], figures or plot.figures)
    # A notebook shows a figure by itself only if pyplot made it.
    drawn._repr_png_ = partial(saved, drawn, "png")  # type: ignore[attr-defined]
    return drawn


def saved(drawn: "Figure", form: str) -> bytes:
    """A figure as an SVG, PDF or PNG file."""
    file = io.BytesIO()
    undated = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}.get(form, {})
    with _styled(), warnings.catch_warnings():
        if form == "svg":  # its reader has more fonts
            warnings.filterwarnings("ignore", "Glyph .* missing")
        drawn.savefig(file, format=form, dpi=150, metadata={"Creator": MAKER} | undated)
    return file.getvalue()


@contextmanager
def _styled() -> Iterator[None]:
    with extra("matplotlib", "plots").rc_context(_STYLE):
        yield


def _ranking(players: Players, names: Sequence[str]) -> "Figure":
    """A line for each player, with its figure as a dot on its interval."""
    labels = [_wrapped(each.player, 40) for each in players]
    lines = len(labels) * max(label.count("\n") + 1.6 for label in labels)
    drawn, panels = _panels([0.7 + 0.13 * lines] * len(names))
    for axes, name in zip(panels, names, strict=True):
        values, arms = _points(name, [each.figures.get(name) for each in players])
        _bars(axes, 0, values, range(len(players)), xerr=arms, linestyle="")
        axes.set_yticks(range(len(players)), labels, fontsize=8)
        axes.set(xlabel=_label(name), ylim=(len(players) - 0.5, -0.5))
    return drawn


def _by_lives(players: Players, _: Sequence[str]) -> "Figure":
    lines = {each.player: dict(enumerate(each.wins_by_lives, 1)) for each in players}
    return _curves("lives", {"wins": lines})


def _by_length(players: Players, names: Sequence[str]) -> "Figure":
    def lines(name: str) -> Lines:
        return {
            each.player: {n: f[name] for n, f in each.groups("length").items() if name in f}
            for each in players
        }

    of_games = [name for name in names if any(lines(name).values())] or ["wins"]
    return _curves("letters", {name: lines(name) for name in of_games})


def _by_setting(setting: str, players: Players, names: Sequence[str]) -> "Figure":
    """A line for each guesser and each choice of its other settings."""
    panels: dict[str, dict[str, dict[str, Estimate]]] = {name: defaultdict(dict) for name in names}
    players = [each for each in players if setting in each.settings]
    axis, ticks = _axis(setting, [str(each.settings[setting]) for each in players])
    for each, tick in zip(players, ticks, strict=True):
        others = (f"{key}={value}" for key, value in each.settings.items() if key != setting)
        line = " ".join([each.guesser, *others])
        for name in each.figures.keys() & panels.keys():
            panels[name][line][tick] = each.figures[name]
    return _curves(axis, panels)


def _axis(setting: str, values: list[str]) -> tuple[str, list[str]]:
    """An axis's title and ticks. That of a learning curve says what its sizes count."""
    in_words = [value.endswith(("word", "words")) for value in values]
    in_records = [value.isdigit() and value != "0" for value in values]
    if setting not in ("size", "model.size"):
        return setting, values
    if not any(in_words):
        return "training records", values
    if not any(in_records):
        return "training words", [value.rstrip("words ") for value in values]
    pairs = zip(values, in_records, strict=True)
    return "training size", [f"{value} records" if bare else value for value, bare in pairs]


def _curves(across: str, figures: Mapping[str, Lines]) -> "Figure":
    """Lines with error bars, set a little apart so that the bars do not hide each other."""
    places = list(dict.fromkeys(x for f in figures.values() for line in f.values() for x in line))
    labels = [_wrapped(str(place), 18) for place in places]
    slanted = len(labels) * (max(map(len, labels), default=0) + 1) > TICKS_ACROSS
    parts = [
        (name, {line: lines[line] for line in batch})
        for name, lines in figures.items()
        for batch in _batches([line for line in lines if lines[line]])
    ]
    drawn, panels = _panels([_height(list(lines)) + 0.3 * slanted for _, lines in parts])
    first: dict[str, Axes] = {}
    for axes, (name, lines) in zip(panels, parts, strict=True):
        if first.setdefault(name, axes) is not axes:
            axes.sharey(first[name])
        for i, line in enumerate(lines.values()):
            aside = (i - (len(lines) - 1) / 2) * min(0.07, 0.012 * len(places))
            values, arms = _points(name, [line.get(place) for place in places])
            _bars(axes, i, np.arange(len(places)) + aside, values, yerr=arms)
        slant = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"} if slanted else {}
        axes.set_xticks(range(len(places)), labels, **slant)  # type: ignore[arg-type]
        axes.set(xlabel=printable(across), ylabel=_label(name), xlim=(-0.4, len(places) - 0.6))
        _legend(axes, axes.containers, list(lines))
    return drawn


def _by_model(players: Players, names: Sequence[str]) -> "Figure":
    """Does a better model play better? A dot for each player, marked by its guesser."""
    players = [each for each in players if "bits_per_character" in each.figures]
    batches = _batches(list(dict.fromkeys(each.guesser for each in players)))
    parts = [(name, batch) for name in names for batch in batches]
    drawn, panels = _panels([_height(batch) for _, batch in parts])
    for axes, (name, batch) in zip(panels, parts, strict=True):
        for i, guesser in enumerate(batch):
            found = [each.figures for each in players if each.guesser == guesser]
            bits, _ = _points("bits_per_character", [f.get("bits_per_character") for f in found])
            values, arms = _points(name, [f.get(name) for f in found])
            _bars(axes, i, bits, values, yerr=arms, linestyle="")
        axes.set(xlabel=_label("bits_per_character"), ylabel=_label(name))
        _legend(axes, axes.containers, batch)
    return drawn


def _calibration(players: Players, _: Sequence[str]) -> "Figure":
    bins = {each.player: each.calibration for each in players if each.calibration}
    batches = _batches(list(bins))
    drawn, panels = _panels([_height(batch) for batch in batches])
    for axes, batch in zip(panels, batches, strict=True):
        for i, name in enumerate(batch):
            axes.plot(*zip(*((b.probability, b.right) for b in bins[name]), strict=True), **_pen(i))
        _legend(axes, list(axes.lines), batch)
        axes.plot([0, 1], [0, 1], color="grey", linestyle=":", zorder=1)
        axes.set(xlabel="probability of the top answer", ylabel="share of top answers right")
    return drawn


def _batches(names: list[str]) -> list[list[str]]:
    """The lines of each panel: few enough to be told apart, and shared out evenly."""
    panels = math.ceil(len(names) / LINES_A_PANEL)
    size = math.ceil(len(names) / panels) if names else 1
    return [names[i : i + size] for i in range(0, len(names), size)]


def _panels(heights: list[float]) -> "tuple[Figure, list[Axes]]":
    """A column of panels, which suits a phone and a journal's column alike."""
    size = (WIDTH, sum(heights) or 1)
    drawn = extra("matplotlib.figure", "plots").Figure(figsize=size, layout="constrained")
    return drawn, [drawn.add_subplot(len(heights), 1, i + 1) for i in range(len(heights))]


def _legend_layout(names: list[str]) -> tuple[list[str], int]:
    """A legend's labels, and its columns."""
    columns = max(LEGEND_ACROSS // (max(map(len, names)) + 6), 1)  # a key is six letters wide
    return [_wrapped(name, LEGEND_ACROSS - 6) for name in names], columns


def _height(names: list[str]) -> float:
    labels, columns = _legend_layout(names)
    return 2.6 + 0.17 * math.ceil(sum(label.count("\n") + 1 for label in labels) / columns)


def _legend(axes: "Axes", handles: Sequence[Any], names: list[str]) -> None:
    labels, columns = _legend_layout(names)
    axes.legend(handles, labels, loc="lower left", bbox_to_anchor=(-0.02, 1), ncols=columns)


def _pen(line: int) -> dict[str, Any]:
    return {"color": _COLOURS[line], "marker": _MARKERS[line], "markersize": 4, "linewidth": 1.1}


def _bars(axes: "Axes", line: int, x: Any, y: Any, **options: Any) -> None:
    """Points with error bars, which are pale so that the points stand out."""
    axes.errorbar(x, y, ecolor=(_COLOURS[line], 0.4), **_pen(line), **options)


def _points(name: str, estimates: Sequence[Estimate | None]) -> tuple[Any, Any]:
    """Values, and the arms of their intervals below and above, with NaN for what is unknown."""
    ends = np.array([(e.value, e.low, e.high) if e else (None,) * 3 for e in estimates], float).T
    ends *= 100 if figure(name).rate else 1
    return ends[0], abs(ends[1:] - ends[0])


def _label(name: str) -> str:
    return printable(figure(name).heading) + ", %" * figure(name).rate


def _wrapped(text: str, width: int) -> str:
    return textwrap.fill(
        printable(text), width, break_on_hyphens=False, max_lines=5, placeholder="…"
    )
