"""Results as plot files, and as one HTML page that needs no other file, script or network."""

import json
import logging
import shlex
from importlib import resources
from pathlib import Path
from urllib.parse import quote

from lmsolve import files
from lmsolve.dialogue import transcript
from lmsolve.errors import InputError
from lmsolve.sweeps.report import plots, tables
from lmsolve.sweeps.report.markup import TextTable, as_html
from lmsolve.sweeps.report.results import PLOTS, REPORT, Results
from lmsolve.sweeps.report.summary import PlayerSummary

HARDEST = 25
PAGE: files.Kind = files.Kind(
    "a sweep's report", rb'\A<!doctype html>.*(content="lmsolve"|&quot;models&quot;)'
)
PLOT = files.Kind("a sweep's plot", plots.MAKER.encode())

log = logging.getLogger("lmsolve")


def write(results: Results) -> None:
    """Put the report and its plots in the results' folder, in place of an earlier run's."""
    try:
        pictures = drawn(results, "svg")
    except InputError as error:
        log.warning("the report has no plots, as %s", error)
        pictures = {}
    with files.replacing(results.folder / REPORT) as file:
        file.write(page(results, pictures).encode())
    for path in filter(PLOT.matches, (results.folder / PLOTS).glob("*.svg")):
        path.unlink()
    try:
        save(pictures, results.folder / PLOTS, "svg")
    except InputError as error:
        log.warning("the plots are in the report alone, as %s", error)


def drawn(
    results: Results, form: str, figures: list[str] | None = None, players: list[str] | None = None
) -> dict[str, bytes]:
    """Each plot by its name, as the contents of a file."""
    names = plots.available([results[name] for name in players or []] or results.rows)
    return {n: plots.saved(results.plot(n, figures=figures, players=players), form) for n in names}


def save(pictures: dict[str, bytes], folder: Path, form: str, force: bool = False) -> list[Path]:
    """Write each picture to a file of its name. A file that is no sweep's plot needs `force`."""
    paths = [folder / f"{quote(name, safe='')}.{form}" for name in pictures]
    for path in paths:
        folder.mkdir(parents=True, exist_ok=True)
        files.protect(path, kind=PLOT, force=force)
    for path, picture in zip(paths, pictures.values(), strict=True):
        with files.replacing(path) as file:
            file.write(picture)
    return paths


def page(results: Results, pictures: dict[str, bytes]) -> str:
    rows = results.rows
    parts = [_tag("h1", results.title), *(_tag("p", line) for line in results.notes())]
    for row in (row for row in rows if row.failed):
        summary, *cases = tables.failures(row)
        items = "".join(_tag("li", case) for case in cases)
        parts.append(f'<div class="failed">{_tag("p", summary)}<ul>{items}</ul></div>')
    parts.append('<p class="narrow">Wide tables scroll sideways.</p>')
    parts += map(_table, tables.overview(rows))
    if any(row.differences for row in rows):
        others = [f for f in tables.informative(rows) if f not in tables.headline(rows)]
        more = _table(tables.table(rows, "differences", others))
        parts.append(_folded("Differences in the other figures", more))
    sections = {
        "Plots": _plots(results, pictures),
        "Worst games": _worst_games(results),
        "Breakdowns": _breakdowns(rows),
        "Hardest secrets": [
            _folded(row.player, _table(tables.hardest(row, HARDEST)))
            for row in rows
            if row.difficulty
        ],
        "How this was made": [_folded("Settings, inputs and models", _provenance(results))],
    }
    for title, section in sections.items():
        parts += [_tag("h2", title), *section] if section else []
    style = resources.files(__package__).joinpath("report.css").read_text("utf-8")
    return (
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        '<meta name="generator" content="lmsolve">\n'
        f"{_tag('title', results.title)}\n<style>\n{style}</style>\n"
        + "\n".join(parts)
        + "\n</html>\n"
    )


def _plots(results: Results, pictures: dict[str, bytes]) -> list[str]:
    if not pictures:
        return []
    about = "Bars are 95% intervals."
    if len(results.rows) > plots.MOST_PLAYERS:
        about += f" Only the first {plots.MOST_PLAYERS} players are drawn."
    figures = (
        f"<figure>{_tag('figcaption', plot.title)}<svg{pictures[name].decode().split('<svg', 1)[1]}"
        "</figure>"
        for name, plot in plots.available(results.rows).items()
    )
    return [_tag("p", about), '<div class="plots">', *figures, "</div>"]


def _worst_games(results: Results) -> list[str]:
    parts = []
    for row in (row for row in results.rows if row.worst):
        games = []
        for game in row.worst:
            command = ["lmsolve", "replay", str(results.folder), game["secret"]]
            command += [
                "--player",
                row.player,
                *["--seed", str(game["seed"])] * bool(row.difficulty),
            ]
            games += [_table(tables.moves(game)), _tag("pre", shlex.join(command))]
            if said := game.get("transcript"):
                games.append(transcript.as_html([transcript.Exchange(**each) for each in said]))
        secrets = ", ".join(game["secret"] for game in row.worst)
        parts.append(
            _folded(f"{row.player}: {secrets}", f'<div class="moves">{"".join(games)}</div>')
        )
    about = (
        "For each move, the player's own model gives the secret's rank and probability among the"
        " answers, the move's chance to hit, and the letter with the best chance. ✗ marks a miss."
        " A blank rank is past the first thousand."
    )
    return [_tag("p", about), *parts] if parts else []


def _breakdowns(rows: list[PlayerSummary]) -> list[str]:
    """The first figure lies open, and the others are a click away."""
    parts = []
    for by in dict.fromkeys(by for row in rows for by in row.breakdowns):
        groups = [found for row in rows for found in row.groups(by).items()]
        if len({group for group, _ in groups}) > 1:
            names = [f for f in tables.informative(rows) if any(f in found for _, found in groups)]
            first, *rest = (_table(tables.across(rows, by, name)) for name in names)
            parts += [first, _folded(f"Other figures by {by}", "".join(rest))]
    return parts


def _provenance(results: Results) -> str:
    facts = {key: getattr(results, key) for key in ("version", "code", "seed", "inputs", "sweep")}
    facts["models"] = {row.player: row.model for row in results.rows}
    text = json.dumps(facts, indent=2, ensure_ascii=False, default=str)
    return "<pre>" + "\n".join(map(as_html, text.split("\n"))) + "</pre>"


def _table(table: TextTable) -> str:
    return f'{_tag("h3", table.title)}<div class="scroll">{table.html()}</div>'


def _folded(summary: str, content: str) -> str:
    return f"<details>{_tag('summary', summary)}{content}</details>"


def _tag(name: str, text: str) -> str:
    return f"<{name}>{as_html(text)}</{name}>"
