"""The results of a sweep, and the folder in which they are stored."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any, Self

from lmsolve.errors import InputError
from lmsolve.files import StrPath, read_text
from lmsolve.sweeps.stats import Bin, Estimate

# Later releases must open what this one stores. A new field needs a default; any other change
# needs a new FORMAT, and a step in `Results.load` that brings the older ones up to it.
FORMAT = 1

GAMES = "games.jsonl"
PROGRESS = "progress.sqlite"
REPORT = "report.html"
RESULTS = "results.json"


@dataclass(frozen=True)
class Row:
    """One player's results. `differences` are its figures less those of the player `baseline`."""

    player: str
    guesser: str
    settings: dict[str, Any]
    rules: dict[str, Any]
    model: str
    training: int
    games: int
    failed: int
    in_training: int | None
    unlisted: int
    figures: dict[str, Estimate]
    baseline: str | None
    differences: dict[str, Estimate]
    wins_by_lives: list[Estimate]
    breakdowns: dict[str, dict[str, dict[str, Estimate]]]
    calibration: list[Bin]
    difficulty: list[dict[str, Any]]
    failures: list[dict[str, str]]


@dataclass(frozen=True)
class Results:
    """What a sweep found, and what it takes to run it again. `results[name]` is a player's row."""

    folder: Path
    title: str
    version: str
    code: str
    seed: int
    sweep: dict[str, Any]
    inputs: dict[str, str]
    secrets: int
    rows: list[Row]

    def __getitem__(self, player: str) -> Row:
        return {row.player: row for row in self.rows}[player]

    def __str__(self) -> str:
        from lmsolve.sweeps.tables import as_text

        return as_text(self)

    def games(self) -> Iterator[dict[str, Any]]:
        """The record of each game, read as it is needed."""
        with (self.folder / GAMES).open(encoding="utf-8") as file:
            yield from map(json.loads, file)

    def to_json(self) -> str:
        stored = {"format": FORMAT} | asdict(self)
        del stored["folder"]
        return json.dumps(stored, indent=1, default=str)

    @classmethod
    def load(cls, folder: StrPath) -> Self:
        """The results that a sweep left in `folder`."""
        path = Path(folder, RESULTS)
        text = read_text(path)
        try:
            stored = json.loads(text, object_hook=_revived)
            newer = stored["format"] > FORMAT
            if not newer:
                rows = [Row(**_known(Row, row)) for row in stored["rows"]]
                return cls(**_known(cls, stored | {"folder": Path(folder), "rows": rows}))
        except (ValueError, LookupError, TypeError, RecursionError) as error:
            raise InputError(f"{path} is damaged, or holds no results of a sweep") from error
        raise InputError(f"{path} is in format {stored['format']}, which needs a newer lmsolve")


def _known(kind: Any, stored: dict[str, Any]) -> dict[str, Any]:
    return {f.name: stored[f.name] for f in fields(kind) if f.name in stored}


def _revived(stored: dict[str, Any]) -> Any:
    for kind in (Estimate, Bin):
        if stored.keys() == {f.name for f in fields(kind)}:
            return kind(**stored)
    return stored
