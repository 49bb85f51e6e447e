"""Which texts are played and which are learnt from. The order of a file's lines decides nothing."""

import hashlib
import random
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date, datetime
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

from lmsolve import corpus, languages
from lmsolve.board import MAX_WORD, Board
from lmsolve.errors import InputError
from lmsolve.sweeps.plan.names import check_names
from lmsolve.sweeps.plan.settings import Secrets
from lmsolve.text import is_letter

DRAWS = 2000  # secrets of several words, unless `games` says otherwise


class Secret(NamedTuple):
    text: str
    category: str | None = None

    @property
    def length(self) -> int:
        """Its letters."""
        return len(self.text) if self.text.isalpha() else sum(map(is_letter, self.text))


@dataclass(frozen=True)
class Split:
    test: list[Secret]
    training: list[Secret]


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


def split(source: Path | str | list[Any], options: Secrets, seed: int) -> Split:
    """Read the secrets. A text that comes more than once counts once, at its earliest date."""
    path = "the list of secrets" if isinstance(source, list) else str(source)
    test, training, seen = [], [], set()
    since, until = _day(options.since or 1, 1, 1), _day(options.until or 9999, 12, 31)
    hashed, known = options.split == "hash", options.split == "known"
    for day, secret, wanted in sorted(_read(source, path, options), key=itemgetter(0)):
        if secret.text in seen:
            continue
        seen.add(secret.text)
        played = held_out(secret.text, seed, options.test_share) if hashed else day >= since
        if not played or known:
            training.append(secret)
        if played and wanted and day <= until:
            test.append(secret)
    if not test:
        raise InputError(f"{path}: no secrets are left to play, of {len(seen):,} that were read")
    if not training and options.split != "none":
        raise InputError(f"{path}: the split leaves nothing to train on")
    if options.words > 1:
        draw, texts = random.Random(seed), sorted(secret.text for secret in test)
        count = options.games or DRAWS
        test = [Secret(" ".join(draw.choices(texts, k=options.words))) for _ in range(count)]
    else:
        test = sorted(test, key=lambda secret: digest(secret.text, seed))[: options.games]
    for secret in test:
        if secret.text.isalpha() and len(secret.text) <= MAX_WORD:
            continue
        try:
            Board.hide(secret.text)
        except InputError as error:
            problem = f"{secret.text!r:.60} cannot be played ({error})"
            raise InputError(f"{path}: {problem}; secrets.match can leave it out") from error
    return Split(test, training)


def _read(source: Any, name: str, options: Secrets) -> Iterator[tuple[date, Secret, bool]]:
    """Each row that counts: its day, its secret, and whether `only` lets it be played."""
    skip, only = ({k.lower(): v for k, v in each.items()} for each in (options.skip, options.only))
    dates = options.date_column.lower() if options.split == "date" else None
    columns = [*skip, *only, *filter(None, [dates])]
    matches = re.compile(options.match).fullmatch if options.match else None
    rows = list(_rows(source, options))
    typed = [" ".join(row["phrase"].split()) for row in rows]
    language = languages.choose(options.language, text=(lines := "\n".join(typed)))
    spelled = language.fold(lines) if language.letters else language.lower(lines)
    for row, as_typed, text in zip(rows, typed, spelled.split("\n") if rows else [], strict=True):
        if columns:
            check_names(columns, row, f"column of {Path(name).name}:")
        if matches and not matches(as_typed):
            continue
        if skip and any(re.search(sought, row[column]) for column, sought in skip.items()):
            continue
        if text.isalpha() or any(map(is_letter, text := " ".join(text.split()))):
            wanted = not only or all(re.search(sought, row[c]) for c, sought in only.items())
            day = _parsed(row[dates], options.date_format) if dates else date.min
            yield day, Secret(text, row["category"] or None), wanted


def _rows(source: Any, options: Secrets) -> Iterator[dict[str, str]]:
    """The rows of a file, or of a list of texts or of records."""
    if not isinstance(source, list):
        reading = options.model_dump(include={"column", "category_column", "encoding"})
        yield from corpus.rows(source, **reading)
        return
    text, category = str(options.column or "phrase"), str(options.category_column or "category")
    for item in source:
        if isinstance(item, str):
            yield {"phrase": item, "category": ""}
        elif isinstance(item, Mapping):
            # NaN, which differs from itself, is a data frame's empty cell.
            row = {
                str(k).lower(): str(v) if v == v and v is not None else "" for k, v in item.items()
            }
            check_names([text.lower()], row, "secrets.column")
            yield row | {"phrase": row[text.lower()], "category": row.get(category.lower(), "")}
        else:
            raise InputError(
                f'a secret is text or {{"phrase": ..., "category": ...}}, not {item!r:.40}'
            )


def _parsed(cell: str, form: str) -> date:
    try:
        return datetime.strptime(cell, form).date()
    except (ValueError, re.error) as error:
        raise InputError(
            f"the date {cell!r:.40} is not written {form}: set secrets.date_format, as in %m/%d/%y"
        ) from error


def _day(when: int | date, month: int, day: int) -> date:
    return when if isinstance(when, date) else date(when, month, day)
