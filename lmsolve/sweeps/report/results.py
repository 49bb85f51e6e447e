"""The results of a sweep: the folder that stores them, and the forms in which they leave it."""

import hashlib
import json
import logging
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from lmsolve import __version__, files, languages
from lmsolve.board import tidy
from lmsolve.display import shorten
from lmsolve.errors import InputError
from lmsolve.files import StrPath
from lmsolve.importing import extra
from lmsolve.sweeps.plan.names import check_names
from lmsolve.sweeps.report import plots, tables
from lmsolve.sweeps.report.markup import TextTable, as_csv, as_html, wrapped
from lmsolve.sweeps.report.stats import Bin, Estimate
from lmsolve.sweeps.report.summary import PlayerSummary
from lmsolve.text import printable

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame

    from lmsolve.games import Record
    from lmsolve.judging import Review

Names = Sequence[str] | None

# Later releases must open what this one stores. A new field needs a default; any other change
# needs a new FORMAT, and a step in `Results.load` that brings the older ones up to it.
FORMAT = 1

GAMES = "games.jsonl"
PLOTS = "plots"
PROGRESS = "progress.sqlite"
REPORT = "report.html"
RESULTS = "results.json"

HARDEST = 10  # secrets that are printed for a player with repeats

# One table as we write it, with nothing before or after it.
_CSV = files.Kind("a sweep's CSV table", rb"\Aplayer,guesser,")
_MARKDOWN = files.Kind("a sweep's Markdown table", rb"\A\| player \|((?!\n[^|]).)*\Z")
_LATEX = files.Kind(
    "a sweep's LaTeX table",
    rb"\A\\begin\{tabular\}\{l+r*\}\s+\\toprule\s((?!\\begin|\\end).)*\\end\{tabular\}\s*\Z",
)

log = logging.getLogger("lmsolve")


@dataclass(frozen=True, repr=False)
class Results:
    """What a sweep found, and what it takes to run it again. `results[name]` is a player's row.

    The `to_` methods give one `table`: "figures", "differences", or a breakdown such as "length".
    `figures` and `players` choose its columns and rows, by name. Text is returned, and is also
    written to a `path` if one is given. A file that holds more than such a table needs `force`.
    """

    folder: Path
    title: str
    version: str
    code: str
    seed: int
    sweep: dict[str, Any]
    inputs: dict[str, str]
    secrets: int
    rows: list[PlayerSummary]
    judge: str | None = None
    games_digest: str | None = None

    def __getitem__(self, player: str) -> PlayerSummary:
        return {row.player: row for row in self.rows}[player]

    def __repr__(self) -> str:
        players = f"{len(self.rows):,} player{'s' * (len(self.rows) != 1)}"
        return f"<Results of {shorten(self.title)!r}: {players} on {self.secrets:,} secrets>"

    def __str__(self) -> str:
        rows = self.rows
        shown = tables.overview(rows) + [tables.hardest(r, HARDEST) for r in rows if r.difficulty]
        parts = [wrapped([self.title, *self.notes()]), *(table.text() for table in shown)]
        for summary, *cases in (tables.failures(row) for row in rows if row.failed):
            # A case keeps to one line, so that its board can be pasted into Python.
            parts.append("\n".join([wrapped([summary]), *map(printable, cases)]))
        return "\n\n".join(parts)

    def _repr_html_(self) -> str:
        failures = (line for row in self.rows if row.failed for line in tables.failures(row))
        notes = "<br>".join(map(as_html, [*self.notes(), *failures]))
        shown = (f"<p>{as_html(t.title)}</p>{t.html()}" for t in tables.overview(self.rows))
        whole = f"<p><b>{as_html(self.title)}</b><br>{notes}</p>{''.join(shown)}"
        return f'<div class="tex2jax_ignore mathjax_ignore">{whole}</div>'  # a $ is no formula

    def notes(self) -> list[str]:
        """What a reader should know of the secrets, the judge and the tokens."""
        judged = [f"Regret is judged by {self.judge}."] if self.judge else []
        return tables.overlap(self.rows, self.secrets) + judged + tables.usage(self.rows)

    def games(self) -> Iterator[dict[str, Any]]:
        """The record of each game, read as it is needed."""
        if self.games_digest and self.games_digest != digest_of(self.folder / GAMES):
            raise InputError(f"{self.folder / GAMES} has changed since these results were made")
        with (self.folder / GAMES).open(encoding="utf-8") as file:
            yield from map(json.loads, file)

    def replay(
        self, secret: str, player: str | None = None, *, seed: int | None = None
    ) -> "Review":
        """A stored game, judged move by move with the model that played it."""
        from lmsolve.sweeps.play.replaying import model_of, replay  # which brings in all that plays

        names = [row.player for row in self.rows]
        if player is None and len(names) > 1:
            raise InputError(f"name a player with --player: {', '.join(names)}")
        check_names([player := player or names[0]], names, "player")
        row, game = self[player], self._game(player, secret, seed)
        if game["error"]:
            log.warning("the game failed after these moves, with %s", game["error"])
        recipe, older = _recipe(row), self.version != __version__ and not row.training
        model = model_of(self.folder, row.model, recipe.get("novelty"), older)
        return replay(game, recipe, self.folder, model, self.seed)

    def records(self, player: str | None = None) -> "Iterator[Record]":
        """The `Record` of each game that did not fail: one player's, or else those of all."""
        from lmsolve.sweeps.play.replaying import records

        for row in self._players(None if player is None else [player]):
            games = (game for game in self._games_of(row.player) if not game["error"])
            yield from records(games, row.player, _recipe(row), self.folder, row.model)

    def _games_of(self, player: str) -> Iterator[dict[str, Any]]:
        for game in self.games():
            if game["player"] == player:
                if "number" in game:  # its "seed" may be one that the guesser alone was given
                    game["seed"] = self.seed + game["number"] // self.secrets
                yield game

    def _game(self, player: str, secret: str, seed: int | None) -> dict[str, Any]:
        language = languages.choose(self[player].recipe.get("language"))
        typed = (tidy(secret), tidy(language.fold(secret) if language.letters else secret))
        seeds = []
        for game in self._games_of(player):
            if game["secret"] in typed:
                if seed in (None, game["seed"]):
                    return game
                seeds.append(game["seed"])
        if seeds:
            raise InputError(f"{secret!r} was played with the seeds {seeds[0]} to {seeds[-1]}")
        raise InputError(f"{player} played no game on {secret!r}")

    def to_frame(self, table: str = "figures", **chosen: Names) -> "DataFrame":
        """A pandas data frame. The table "games" has a row for each game."""
        return extra("pandas", "plots").DataFrame(self._records(table, **chosen))

    def to_csv(self, path: StrPath | None = None, *, force: bool = False, **chosen: Any) -> str:
        """The columns of `to_frame`. Takes `table`, `figures` and `players`."""
        return _written(as_csv(self._records(**chosen)), path, _CSV, force)

    def to_markdown(
        self, path: StrPath | None = None, *, force: bool = False, **chosen: Any
    ) -> str:
        """A Markdown table. Takes `table`, `figures` and `players`."""
        return _written(self._table(paper=False, **chosen).markdown(), path, _MARKDOWN, force)

    def to_latex(self, path: StrPath | None = None, *, force: bool = False, **chosen: Any) -> str:
        """A booktabs `tabular` of the chief figures. Takes `table`, `figures` and `players`."""
        return _written(self._table(paper=True, **chosen).latex(), path, _LATEX, force)

    def to_json(self) -> str:
        stored = {"format": FORMAT} | asdict(self)
        del stored["folder"]
        return json.dumps(stored, indent=1, default=str)

    @property
    def plots(self) -> list[str]:
        """The names of the plots that these results allow."""
        return list(plots.available(self.rows))

    def plot(
        self, name: str = "players", *, figures: Names = None, players: Names = None
    ) -> "Figure":
        """One of `plots`, as a matplotlib figure."""
        rows = self._players(players)
        available = plots.available(rows)
        tables.check_among([name], available, "plot")
        return plots.draw(available[name], rows, self._figures(figures))

    def _figures(self, names: Names) -> list[str]:
        return tables.check_among(names or [], tables.measured(self.rows), "figure")

    def _players(self, names: Names) -> list[PlayerSummary]:
        chosen = tables.check_among(names or [], [row.player for row in self.rows], "player")
        return [self[name] for name in chosen] or self.rows

    def _table(
        self, paper: bool, table: str = "figures", figures: Names = None, players: Names = None
    ) -> TextTable:
        usual = tables.chief if paper else tables.informative
        names = self._figures(figures) or usual(self.rows)
        return tables.table(self._players(players), table, names, apart=paper)

    def _records(
        self, table: str = "figures", figures: Names = None, players: Names = None
    ) -> list[dict[str, Any]]:
        rows = self._players(players)
        if table == "games":
            names = {row.player for row in rows}
            return [game for game in self.games() if game["player"] in names]
        return tables.records(rows, table, self._figures(figures) or tables.measured(rows))

    @classmethod
    def load(cls, folder: StrPath) -> Self:
        """The results that a sweep left in `folder`."""
        path = Path(folder, RESULTS)
        text = files.read_text(path)
        try:
            stored = json.loads(text, object_hook=_revived)
            newer = stored["format"] > FORMAT
            if not newer:
                rows = [PlayerSummary(**_known(PlayerSummary, row)) for row in stored["rows"]]
                return cls(**_known(cls, stored | {"folder": Path(folder), "rows": rows}))
        except (ValueError, LookupError, TypeError, RecursionError) as error:
            raise InputError(f"{path} is damaged, or holds no results of a sweep") from error
        raise InputError(f"{path} is in format {stored['format']}, which needs a newer lmsolve")


def _recipe(row: PlayerSummary) -> dict[str, Any]:
    rules = dict(row.rules)  # which are all that version 0.1 stored of a recipe
    return row.recipe or {**row.settings, "game": rules.pop("game"), "rules": rules}


def digest_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _written(text: str, path: StrPath | None, kind: files.Kind, force: bool) -> str:
    if path is not None:
        with files.writing(path, kind, force) as file:
            file.write(text.encode())
    return text


def _known(kind: Any, stored: dict[str, Any]) -> dict[str, Any]:
    return {f.name: stored[f.name] for f in fields(kind) if f.name in stored}


def _revived(stored: dict[str, Any]) -> Any:
    for kind in (Estimate, Bin):
        if stored.keys() == {f.name for f in fields(kind)}:
            return kind(**stored)
    return stored
