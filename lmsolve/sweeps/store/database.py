"""Finished games, kept as they come in, so that a sweep that is killed loses none."""

import json
import logging
import math
import os
import sqlite3
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from lmsolve.errors import InputError
from lmsolve.files import Kind
from lmsolve.sweeps.store.keys import ONCE
from lmsolve.sweeps.store.sources import Source, named, search_path

_TABLES = {
    # `slowest` is null if the game failed, and `judge` is the key of the judge that has seen it.
    "outcomes": "key, number, slowest, judge, game, UNIQUE (key, number)",
    "facts": "key, name, value, UNIQUE (key, name)",
    "sources": "key, use, name, state, UNIQUE (use, key, name, state)",
}
PROGRESS_FILE = Kind(
    "a sweep's store", rb"\ASQLite format 3.*CREATE TABLE (games|outcomes) \(key\b"
)
_PAGE = 2000  # games read at once
_HOME = "<sweep>"  # stands for the sweep's folder, so that it may be moved with its results

log = logging.getLogger("lmsolve")


class Store:
    """Games by number and facts by name, under keys that digest all on which they depend.

    A key cannot tell which modules and files the user's code will use, so those sources are kept
    beside it, and `refresh` checks them.
    """

    def __init__(self, database: sqlite3.Connection, folder: Path, fresh: bool) -> None:
        """`folder` is the sweep file's. If `fresh`, no game of an earlier run is used."""
        self._database, self._folder, self._fresh = database, os.path.abspath(folder), fresh
        self._refreshed: set[str] = set()
        for table, columns in _TABLES.items():
            database.execute(f"CREATE TABLE IF NOT EXISTS {table} ({columns})")
        database.execute("CREATE INDEX IF NOT EXISTS sources_by_key ON sources (key)")
        self._forget(f"{ONCE}*")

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

    def count(self, key: str, total: int) -> int:
        query = "SELECT count(*) FROM outcomes WHERE key = ? AND number < ?"
        return int(self._database.execute(query, [key, total]).fetchone()[0])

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

    def add_sources(self, key: str, sources: Iterable[Source]) -> None:
        rows = [(key, use, self._stored(name), state or "") for use, name, state in sources]
        with self._database:
            self._database.executemany("INSERT OR IGNORE INTO sources VALUES (?, ?, ?, ?)", rows)

    def modules(self, key: str) -> dict[str, str]:
        """The SHA-256 of each of the user's modules that ran."""
        return {s.name: s.state for s in self._sources(key) if s.use == "imported" and s.state}

    def refresh(self, key: str, settings: object = None) -> None:
        """Drop all under a key if one of its sources has changed. `settings` may name more.

        This happens once in a run, so that the run keeps what it has itself stored.
        """
        if key in self._refreshed:
            return
        self._refreshed.add(key)
        if self._fresh:
            self._forget(key)
        elif changed := self._changed(key):
            if games := self.count(key, sys.maxsize):
                log.warning("%s has changed, so %s games are played again", changed, f"{games:,}")
            self._forget(key)
        self.add_sources(key, named(_texts_in(settings), self._folder))

    def _changed(self, key: str) -> str | None:
        """A file that is only named does not count if its contents do, or if it is an output."""
        sources, search = self._sources(key), search_path(self._folder)
        excused = {os.path.abspath(source.name) for source in sources if source.use == "read"}
        written = self._database.execute("SELECT DISTINCT name FROM sources WHERE use = 'written'")
        if any(source.use == "named" for source in sources):
            excused |= {os.path.abspath(self._path(name)) for (name,) in written}
        for source in sources:
            counts = source.use != "named" or os.path.abspath(source.name) not in excused
            if counts and source.has_changed(search):
                return source.name
        return None

    def _sources(self, key: str) -> list[Source]:
        query = "SELECT use, name, state FROM sources WHERE key = ? ORDER BY use, name"
        rows = self._database.execute(query, [key])
        return [Source(use, self._path(name), state or None) for use, name, state in rows]

    def _stored(self, path: str) -> bytes:
        """As bytes, since a file's name need not be valid text."""
        inside = path == self._folder or path.startswith(self._folder + os.sep)
        return os.fsencode(_HOME + path.removeprefix(self._folder) if inside else path)

    def _path(self, stored: bytes) -> str:
        return os.fsdecode(stored).replace(_HOME, self._folder, 1)

    def _forget(self, pattern: str) -> None:
        """Drop all under a key, or under the keys that fit a pattern with `*`."""
        with self._database:
            self._database.execute("UPDATE outcomes SET judge = '' WHERE judge GLOB ?", [pattern])
            for table in _TABLES:
                self._database.execute(f"DELETE FROM {table} WHERE key GLOB ?", [pattern])


def _texts_in(settings: object) -> Iterator[str]:
    """The strings and paths among settings. A long list holds words, and no names of files."""
    if isinstance(settings, str | os.PathLike):
        yield os.fspath(settings)
    elif isinstance(settings, Mapping | list | tuple) and len(settings) <= 100:
        for each in settings.values() if isinstance(settings, Mapping) else settings:
            yield from _texts_in(each)


@contextmanager
def open_store(path: Path, folder: Path, fresh: bool) -> Iterator[Store]:
    """The caller must hold the lock on its folder, as this drops the last run's fleeting games."""
    try:
        with closing(sqlite3.connect(path, timeout=60)) as database:
            yield Store(database, folder, fresh)
    except sqlite3.OperationalError as error:
        raise InputError(f"{path}: {error}") from error
    except sqlite3.DatabaseError as error:
        raise InputError(f"{path} is damaged ({error}): delete it to start again") from error
