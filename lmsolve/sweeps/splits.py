"""Which texts are played and which are learnt from. The order of a file's lines decides nothing."""

import hashlib
import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path
from typing import NamedTuple

from lmsolve import corpus
from lmsolve.board import Board
from lmsolve.errors import InputError
from lmsolve.sweeps.plan import Secrets, check_names
from lmsolve.text import is_letter, normalise

DRAWS = 2000  # secrets of several words, unless `games` says otherwise


class Puzzle(NamedTuple):
    text: str
    category: str | None = None


@dataclass(frozen=True)
class Split:
    test: list[Puzzle]
    training: list[Puzzle]


def digest(text: str, seed: int) -> bytes:
    """Seed 0 is the text's plain SHA-256, which any other program can match."""
    return hashlib.sha256((f"{seed}:{text}" if seed else text).encode()).digest()


def held_out(text: str, seed: int, share: float) -> bool:
    """Whether a hash split plays this text. A larger share only ever adds texts.

    The digest is read from its last bit backwards, so that the side that a text falls on is
    independent of its place in the order of play. At a share of a half, odd digests are played.
    """
    backwards = f"{int.from_bytes(digest(text, seed)[-4:]):032b}"[::-1]
    return int(backwards, 2) >= (1 - share) * 2**32


def split(path: Path, options: Secrets, seed: int) -> Split:
    """Read the secrets. A text that comes more than once counts once, at its earliest date."""
    test, training, seen = [], [], set()
    since, until = _day(options.since or 1, 1, 1), _day(options.until or 9999, 12, 31)
    for day, puzzle, wanted in sorted(_read(path, options), key=lambda row: row[0]):
        if puzzle.text in seen:
            continue
        seen.add(puzzle.text)
        if options.split == "hash":
            played = held_out(puzzle.text, seed, options.test_share)
        else:
            played = day >= since
        if not played or options.split == "known":
            training.append(puzzle)
        if played and wanted and day <= until:
            test.append(puzzle)
    if 10 * sum(bool(re.fullmatch(r"\S+ [\d.]+", text)) for text in seen) > 9 * len(seen):
        raise InputError(f"{path} seems to hold counts: part them from the words by tabs or commas")
    if not test:
        raise InputError(f"{path}: no secrets are left to play, of {len(seen):,} that were read")
    if not training and options.split != "none":
        raise InputError(f"{path}: the split leaves nothing to train on")
    if options.words > 1:
        draw, texts = random.Random(seed), sorted(puzzle.text for puzzle in test)
        count = options.games or DRAWS
        test = [Puzzle(" ".join(draw.choices(texts, k=options.words))) for _ in range(count)]
    else:
        test = sorted(test, key=lambda puzzle: digest(puzzle.text, seed))[: options.games]
    for puzzle in test:
        try:
            Board.hide(puzzle.text)
        except InputError as error:
            problem = f"{puzzle.text!r:.60} cannot be played ({error})"
            raise InputError(f"{path}: {problem}; secrets.match can leave it out") from error
    return Split(test, training)


def _read(path: Path, options: Secrets) -> Iterator[tuple[date, Puzzle, bool]]:
    """Each row that counts: its day, its puzzle, and whether `only` lets it be played."""
    dated = options.split == "date"
    columns = [
        name.lower() for name in (*options.skip, *options.only, *[options.date_column] * dated)
    ]
    for row in corpus.rows(path, encoding=options.encoding, column=options.column):
        if columns:
            check_names(columns, row, f"column of {path.name}:")
        typed = " ".join(row["phrase"].split())
        if options.match and not re.fullmatch(options.match, typed):
            continue
        if any(re.search(sought, row[name.lower()]) for name, sought in options.skip.items()):
            continue
        if any(map(is_letter, text := " ".join(normalise(typed).split()))):
            wanted = all(
                re.search(sought, row[name.lower()]) for name, sought in options.only.items()
            )
            day = (
                _parsed(row[options.date_column.lower()], options.date_format)
                if dated
                else date.min
            )
            yield day, Puzzle(text, row["category"] or None), wanted


def _parsed(cell: str, form: str) -> date:
    try:
        return datetime.strptime(cell, form).date()
    except (ValueError, re.error) as error:
        raise InputError(
            f"the date {cell!r:.40} is not written {form}: set secrets.date_format, as in %m/%d/%y"
        ) from error


def _day(when: int | date, month: int, day: int) -> date:
    return when if isinstance(when, date) else date(when, month, day)
