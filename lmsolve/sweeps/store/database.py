"""Finished games, kept as they come in, so that a sweep that is killed loses none."""

import json
import math
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from lmsolve.errors import InputError
from lmsolve.files import Kind
from lmsolve.sweeps.store.sources import Import

_TABLES = {
    # `slowest` is null if the game failed, and `judge` is the key of the judge that has seen it.
    "outcomes": "key, number, slowest, judge, game, UNIQUE (key, number)",
    "facts": "key, name, value, UNIQUE (key, name)",
}
PROGRESS_FILE = Kind(
    "a sweep's store", rb"\ASQLite format 3.*CREATE TABLE (games|outcomes) \(key\b"
)
_PAGE = 2000  # games read at once


class Store:
    """Games by number and facts by name, under keys that digest all on which they depend.

    A key cannot tell which modules the user's code will import, so those are kept beside it.
    """

    def __init__(self, database: sqlite3.Connection, search: Sequence[str]) -> None:
        self._database, self._search = database, search
        for table, columns in _TABLES.items():
            database.execute(f"CREATE TABLE IF NOT EXISTS {table} ({columns})")

    def add(self, key: str, games: Iterable[dict[str, Any]], judge: str = "") -> None:
        rows = [
            (key, g["number"], None if g["error"] else g["slowest_ms"], judge, json.dumps(g))
            for g in games
        ]
        with self._database:
            self._database.executemany("REPLACE INTO outcomes VALUES (?, ?, ?, ?, ?)", rows)

    def finished(self, key: str, total: int, timeout: float | None) -> Iterator[int]:
        """The games that need no playing. One that failed, or now would, is tried again."""
        query = "SELECT number FROM outcomes WHERE key = ? AND number < ? AND slowest <= ?"
        limit = 1000 * (timeout or math.inf)
        return (number for (number,) in self._database.execute(query, [key, total, limit]))

    def games(self, key: str, total: int, unseen_by: str | None = None) -> Iterator[dict[str, Any]]:
        """The games in order, or those that a judge has not seen. More may be added meanwhile."""
        query = (
            "SELECT game FROM outcomes WHERE key = ? AND number >= ? AND number < ?"
            " AND judge IS NOT ? ORDER BY number"
        )
        for start in range(0, total, _PAGE):
            page = self._database.execute(query, [key, start, min(start + _PAGE, total), unseen_by])
            yield from (json.loads(game) for (game,) in page.fetchall())

    def worst(self, key: str, total: int, count: int) -> list[dict[str, Any]]:
        """Of the finished games with a miss or a loss, the lost ones first, then by misses."""
        query = (
            "SELECT game, json_extract(game, '$.won') AS won, json_extract(game, '$.misses') AS n"
            " FROM outcomes WHERE key = ? AND number < ? AND slowest NOT NULL AND (n OR NOT won)"
            " ORDER BY won, n DESC, number LIMIT ?"
        )
        return [json.loads(row[0]) for row in self._database.execute(query, [key, total, count])]

    def fact(self, key: str, name: str) -> Any:
        query = "SELECT value FROM facts WHERE key = ? AND name = ?"
        found = self._database.execute(query, [key, name]).fetchone()
        return found and json.loads(found[0])

    def set_fact(self, key: str, name: str, value: Any) -> None:
        with self._database:
            row = [key, name, json.dumps(value)]
            self._database.execute("REPLACE INTO facts VALUES (?, ?, ?)", row)

    def extend(self, key: str, name: str, items: Iterable[Any]) -> None:
        """Add to a fact that is a set."""
        known = {json.dumps(item) for item in self.fact(key, name) or ()}
        if new := set(map(json.dumps, items)) - known:
            self.set_fact(key, name, list(map(json.loads, sorted(known | new))))

    def modules(self, key: str) -> dict[str, str]:
        """The SHA-256 of each of the user's modules that the fact "imports" holds."""
        return {module: sha256 for module, _, sha256 in self.fact(key, "imports") or ()}

    def current(self, key: str) -> str:
        """The key, under which nothing is left if a module that it depends on has been edited."""
        imports = (Import(*each) for each in self.fact(key, "imports") or ())
        if not all(each.is_current(self._search) for each in imports):
            self.forget(key)
        return key

    def forget(self, pattern: str) -> None:
        """Drop all under a key, or under the keys that fit a pattern with `*`."""
        with self._database:
            self._database.execute("UPDATE outcomes SET judge = '' WHERE judge GLOB ?", [pattern])
            for table in _TABLES:
                self._database.execute(f"DELETE FROM {table} WHERE key GLOB ?", [pattern])


@contextmanager
def open_store(path: Path, search: Sequence[str]) -> Iterator[Store]:
    """`search` is the folders from which the workers import."""
    try:
        with closing(sqlite3.connect(path, timeout=60)) as database:
            yield Store(database, search)
    except sqlite3.OperationalError as error:
        raise InputError(f"{path}: {error}") from error
    except sqlite3.DatabaseError as error:
        raise InputError(f"{path} is damaged ({error}): delete it to start again") from error
