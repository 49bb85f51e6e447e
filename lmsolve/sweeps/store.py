"""Finished games, kept as they come in, so that a sweep that is killed loses none."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from lmsolve.errors import InputError


class Store:
    """Games by number, under a key that digests everything on which their outcome depends."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        database.execute(
            "CREATE TABLE IF NOT EXISTS games"
            " (key TEXT, number INTEGER, failed INTEGER, record TEXT, UNIQUE (key, number))"
        )

    def add(self, key: str, games: Iterable[tuple[int, dict[str, Any]]]) -> None:
        rows = [(key, n, game["error"] is not None, json.dumps(game)) for n, game in games]
        with self._database:
            self._database.executemany("REPLACE INTO games VALUES (?, ?, ?, ?)", rows)

    def finished(self, key: str, total: int) -> Iterator[int]:
        """The games that need no playing. One that failed is tried again."""
        query = "SELECT number FROM games WHERE key = ? AND number < ? AND NOT failed"
        return (number for (number,) in self._database.execute(query, [key, total]))

    def games(self, key: str, total: int) -> Iterator[tuple[int, dict[str, Any]]]:
        query = "SELECT number, record FROM games WHERE key = ? AND number < ? ORDER BY number"
        return (
            (n, json.loads(record)) for n, record in self._database.execute(query, [key, total])
        )


@contextmanager
def open_store(path: Path) -> Iterator[Store]:
    try:
        with closing(sqlite3.connect(path, timeout=60)) as database:
            yield Store(database)
    except sqlite3.OperationalError as error:
        raise InputError(f"{path}: {error}") from error
    except sqlite3.DatabaseError as error:
        raise InputError(f"{path} is damaged ({error}): delete it to start again") from error
