"""Results as tables of plain text, for the terminal, the report and the docs alike."""

import math
from itertools import groupby
from typing import NamedTuple

from lmsolve.sweeps.figures import FIGURES
from lmsolve.sweeps.results import Results, Row
from lmsolve.sweeps.stats import Estimate
from lmsolve.text import printable

HEADINGS = {name: figure.heading for name, figure in FIGURES.items()}
HEADINGS["calibration_error"] = "calibration error"
HARDEST = 10


class Table(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[str]]

    def __str__(self) -> str:
        lines = [[printable(cell) for cell in line] for line in (self.header, *self.rows)]
        first, *rest = (max(map(len, column)) for column in zip(*lines, strict=True))
        padded = ([name.ljust(first), *map(str.rjust, cells, rest)] for name, *cells in lines)
        return "\n".join([printable(self.title), *("  ".join(line).rstrip() for line in padded)])


def is_rate(figure: str) -> bool:
    return figure in FIGURES and FIGURES[figure].rate


def cell(figure: str, estimate: Estimate | None, sign: str = "") -> str:
    """A figure ± the longer arm of its interval, to the two digits that the interval warrants."""
    if estimate is None:
        return ""
    scale, unit = (100, "%") if is_rate(figure) else (1, "")
    value = scale * estimate.value
    if estimate.low is None or estimate.high is None:
        return f"{value:{sign}.2f}{unit}"
    arm = scale * max(estimate.high - estimate.value, estimate.value - estimate.low)
    digits = min(max(1 - math.floor(math.log10(arm)), 0), 3) if arm > 1e-9 else 1
    return f"{value:{sign}.{digits}f}{unit} ±{arm:.{digits}f}"


def telling(rows: list[Row]) -> list[str]:
    """The figures that can tell players apart, wins first. With unlimited lives, everybody wins."""
    unlimited = all("wins_3_lives" in row.figures for row in rows)
    idle = ("wins", "guesses_in_wins") if unlimited else ()
    return [f for f in HEADINGS if f not in idle and any(f in row.figures for row in rows)]


def headline(rows: list[Row]) -> list[str]:
    """The two figures that matter most."""
    return [telling(rows)[0], "shown" if all("shown" in row.figures for row in rows) else "misses"]


def figures(rows: list[Row], names: list[str]) -> Table:
    lines = [[row.player, *(cell(f, row.figures.get(f)) for f in names)] for row in rows]
    return Table(
        "Figures, with 95% intervals", ["player", *map(HEADINGS.__getitem__, names)], lines
    )


def differences(rows: list[Row], names: list[str]) -> list[Table]:
    """A table for each baseline. Each difference is followed by its p-value."""
    names = [name for name in names if any(name in row.differences for row in rows)]
    header = ["player", *(text for name in names for text in (HEADINGS[name], "p"))]
    return [
        Table(
            f"Difference from {baseline}, paired on the same secrets",
            header,
            [_gaps(row, names) for row in rows if row.baseline == baseline],
        )
        for baseline in dict.fromkeys(row.baseline for row in rows if row.baseline)
    ]


def _gaps(row: Row, names: list[str]) -> list[str]:
    line = [row.player]
    for name in names:
        gap = row.differences.get(name)
        p = "" if gap is None or gap.p is None else "<0.001" if gap.p < 0.001 else f"{gap.p:.3f}"
        line += [cell(name, gap, "+"), p]
    return line


def breakdown(rows: list[Row], by: str, figure: str) -> Table:
    """One figure for each group of secrets, with a column for each player."""
    columns = [row.breakdowns.get(by, {}) for row in rows]
    lines = []
    for group in dict.fromkeys(group for column in columns for group in column):
        found = [column.get(group, {}) for column in columns]
        sizes = sorted({estimates["wins"].n for estimates in found if estimates})
        count = "–".join(f"{n:,}" for n in dict.fromkeys((sizes[0], sizes[-1])))
        lines.append([group, count, *(cell(figure, estimates.get(figure)) for estimates in found)])
    title = f"{HEADINGS[figure].capitalize()} by {by}"
    return Table(title, [by, "secrets", *(row.player for row in rows)], lines)


def hardest(row: Row, count: int = HARDEST) -> Table:
    lines = [
        [s["secret"], f"{s['wins']:.0%}", f"{s['misses']:.2f}"] for s in row.difficulty[:count]
    ]
    title = f"Hardest for {row.player}, over {row.games // row.figures['wins'].n} repeats"
    return Table(title, ["secret", "wins", "misses"], lines)


def overlap(results: Results) -> list[str]:
    """How far the secrets lie inside what the models know, in a sentence for each kind of model."""
    groups = [
        (counts, [row.player for row in rows])
        for counts, rows in groupby(results.rows, lambda row: (row.in_training, row.unlisted))
    ]
    sentences = []
    for (seen, unlisted), players in groups:
        whose = f" ({', '.join(players)})" if len(groups) > 1 else ""
        trained = "" if seen is None else f"{seen:,} were in the training data and "
        sentences.append(
            f"Of {results.secrets:,} secrets, {trained}{unlisted:,} hold an unlisted word{whose}."
        )
    return sentences


def failures(row: Row) -> list[str]:
    """What went wrong in a player's first few failed games."""
    cases = [f"{f['secret']!r} on {f['board'] or 'no board'}: {f['error']}" for f in row.failures]
    return [
        f"{row.player} failed in {row.failed:,} of {row.games:,} games, counted as lost:",
        *cases,
    ]


def as_text(results: Results) -> str:
    rows = results.rows
    tables = [figures(rows, telling(rows)), *differences(rows, headline(rows))]
    tables += [hardest(row) for row in rows if row.difficulty]
    notes = [[results.title, *overlap(results)], *(failures(row) for row in rows if row.failed)]
    first, *rest = ("\n".join(map(printable, lines)) for lines in notes)
    return "\n\n".join([first, *map(str, tables), *rest])
