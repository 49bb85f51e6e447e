"""The sweep file: read, checked key by key, and multiplied out into players."""

import difflib
import itertools
import math
import os
import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from datetime import date
from pathlib import Path
from typing import Any, Literal, TypeVar, get_args, get_origin

from lmsolve.board import Board
from lmsolve.errors import InputError
from lmsolve.files import StrPath, read_text
from lmsolve.lm.ngram import MAX_ORDER
from lmsolve.lm.words import MAX_WORD_ORDER

Table = Mapping[str, Any]
T = TypeVar("T")

MAX_PLAYERS = 1000
_RANGES = {
    "consonants": (0, 10),
    "games": (1, 10**7),
    "letter_order": (1, MAX_ORDER),
    "lives": (1, 1000),
    "novelty": (0, 1),
    "repeats": (1, 10**4),
    "seed": (0, 2**32 - 1),
    "since": (1, 9999),
    "size": (0, math.inf),
    "test_share": (0, 1),
    "until": (1, 9999),
    "vowels": (0, 10),
    "word_order": (1, MAX_WORD_ORDER),
    "words": (1, 50),
}
_IN_WORDS = {
    bool: "true or false",
    date: "a date",
    dict: "a table",
    float: "a number",
    int: "a whole number",
    str: "text in quotes",
}


@dataclass(frozen=True)
class Secrets:
    """The [secrets] table: what is played, and what is learnt from."""

    file: str = ""
    train: str | None = None
    column: str | None = None
    encoding: str | None = None
    match: str | None = None
    skip: dict[str, str] = field(default_factory=dict)
    only: dict[str, str] = field(default_factory=dict)
    split: Literal["none", "known", "hash", "date"] = "none"
    test_share: float = 0.5
    date_column: str = "date"
    date_format: str = "%Y-%m-%d"
    since: int | date | None = None
    until: int | date | None = None
    words: int = 1
    games: int | None = None

    def __post_init__(self) -> None:
        if not self.file:
            raise InputError("no secrets: name a file with secrets.file or --secrets")
        if self.train and self.split != "none":
            raise InputError("give secrets.train or secrets.split, not both")
        if self.split == "date" and self.since is None:
            raise InputError("a split by date needs secrets.since, the first year or day to play")
        if self.split != "date" and (self.since or self.until):
            raise InputError('secrets.since and secrets.until need split = "date"')
        for pattern in (self.match or "", *self.skip.values(), *self.only.values()):
            try:
                re.compile(pattern)
            except (re.error, TypeError, OverflowError) as error:
                raise InputError(f"{pattern!r} is not a regular expression: {error}") from error


@dataclass(frozen=True)
class Rules:
    """The [rules] table, with one value for each setting."""

    game: Literal["hangman", "bonus", "tossup"] = "hangman"
    lives: int | Literal["unlimited"] = 6
    hidden: str = ""
    consonants: int = 3
    vowels: int = 1
    answers: bool = True
    cache: bool = False

    def __post_init__(self) -> None:
        Board("_", hidden=self.hidden)  # refuses what cannot be hidden

    @property
    def limit(self) -> int | None:
        """The misses that lose a game of hangman."""
        return self.lives if self.game == "hangman" and self.lives != "unlimited" else None


@dataclass(frozen=True)
class Recipe:
    """A [model] table, with one value for each setting. None leaves the choice to `train`."""

    base: str | None = None
    size: int | Literal["all"] = "all"
    kind: Literal["words", "counts", "phrases", "text"] | None = None
    letter_order: int | None = None
    word_order: int | None = None
    smoothing: Literal["kneser-ney", "witten-bell", "add-k"] | None = None
    k: float | None = None
    novelty: float | None = None
    derive: bool | None = None
    weight: float | None = None


@dataclass(frozen=True)
class Player:
    """A guesser with one value for every setting: a row of the results."""

    guesser: str
    use: str
    version: str
    arguments: dict[str, Any]
    recipe: Recipe
    rules: Rules
    settings: dict[str, Any]  # those that were swept

    @property
    def name(self) -> str:
        return " ".join([self.guesser, *(f"{key}={value}" for key, value in self.settings.items())])


@dataclass(frozen=True)
class _File:
    title: str = ""
    seed: int = 0
    repeats: int = 1
    baseline: str | None = None
    secrets: dict[str, Any] = field(default_factory=dict)
    rules: dict[str, Any] = field(default_factory=dict)
    model: dict[str, Any] = field(default_factory=dict)
    guessers: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Sweep:
    """A checked sweep. Paths in it count from `folder`."""

    name: str
    title: str
    folder: Path
    seed: int
    repeats: int
    baseline: str
    secrets: Secrets
    players: list[Player]
    table: Table  # as it was given

    def path(self, given: str) -> Path:
        return self.folder / os.path.expanduser(given)

    def reference(self, player: Player) -> str | None:
        """The name of the player that `player` is compared with, under the same rules.

        It is the baseline's player with most settings in common. The baseline's own variants face
        the first of them.
        """
        rivals = [p for p in self.players if p.guesser == self.baseline and p.rules == player.rules]
        if player.guesser == self.baseline:
            return None if rivals[0] is player else rivals[0].name
        ours = player.settings.items()
        return max(rivals, key=lambda rival: sum(s in ours for s in rival.settings.items())).name


def read_sweep(
    source: StrPath | Table, changes: Table | None = None, guessers: Iterable[str] | None = None
) -> Sweep:
    """A sweep from a TOML file or a mapping like one, with the overrides of `evaluate`."""
    if isinstance(source, Mapping):
        table, path = source, None
    else:
        table, path = _parse(read_text(source, limit=2**20), str(source)), Path(source)
    if guessers:
        defined = _checked(_File, table, "").guessers
        chosen = {name: defined.get(name, {}) for name in guessers}
        table = {**table, "guessers": chosen, "baseline": next(iter(chosen))}
    for key, value in (changes or {}).items():
        table = _changed(table, key.split("."), value)
    file = _checked(_File, table, "")
    secrets = _checked(Secrets, file.secrets, "secrets.")
    if not file.guessers:
        raise InputError("no guessers: add a table such as [guessers.entropy], or --guesser")
    baseline = file.baseline or next(iter(file.guessers))
    check_names([baseline], file.guessers, "baseline")
    each = (player for name in file.guessers for player in _players(name, file))
    players = list(itertools.islice(each, MAX_PLAYERS + 1))
    if len(players) > MAX_PLAYERS:
        raise InputError(f"a sweep has at most {MAX_PLAYERS} combinations of settings")
    if len({player.name for player in players}) < len(players):
        raise InputError("a list of settings holds the same value twice")
    name = Path(path or secrets.file).name.split(".")[0] or "sweep"
    folder = path.parent if path else Path()
    return Sweep(
        name, file.title or name, folder, file.seed, file.repeats, baseline, secrets, players, table
    )


def read_change(text: str) -> tuple[str, Any]:
    """`key=value` as typed in a shell, where text needs no quotes."""
    key, equals, value = (part.strip() for part in text.partition("="))
    if not (key and equals):
        raise InputError(f"a setting is written KEY=VALUE, as in rules.lives=3, not {text!r}")
    try:
        return key, _parse(f"value = {value}", key)["value"]
    except InputError:
        return key, value


def check_names(names: Iterable[str], known: Iterable[str], what: str, prefix: str = "") -> None:
    """Refuse the first unknown name, and offer the nearest known one."""
    known = list(known)
    for name in names:
        if name not in known:
            near = difflib.get_close_matches(str(name), known, 1)
            hint = f"did you mean {near[0]}?" if near else f"known: {', '.join(known) or 'none'}"
            raise InputError(f"unknown {what} {prefix}{name}; {hint}")


def _parse(text: str, name: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name} is not valid TOML: {error}") from error


def _changed(table: Any, path: list[str], value: Any) -> Any:
    if not path:
        return value
    table = table if isinstance(table, Mapping) else {}
    return {**table, path[0]: _changed(table.get(path[0]), path[1:], value)}


def _players(name: str, file: _File) -> Iterable[Player]:
    where = f"guessers.{name}"
    arguments = dict(_typed(file.guessers[name], dict, where))
    use = _typed(arguments.pop("use", name), str, f"{where}.use")
    version = str(arguments.pop("version", ""))
    model = file.model | _typed(arguments.pop("model", {}), dict, f"{where}.model")
    tables = (arguments, model, file.rules)
    swept = [(i, k) for i, table in enumerate(tables) for k in table if isinstance(table[k], list)]
    for i, key in swept:
        if not tables[i][key]:
            raise InputError(f"the list of values for {key} is empty")
    for values in itertools.product(*(tables[i][key] for i, key in swept)):
        chosen = [dict(table) for table in tables]
        settings = {}
        for (i, key), value in zip(swept, values, strict=True):
            chosen[i][key] = value
            if len(tables[i][key]) > 1:
                settings[key] = value
        recipe, rules = _checked(Recipe, chosen[1], "model."), _checked(Rules, chosen[2], "rules.")
        yield Player(name, use, version, chosen[0], recipe, rules, settings)


def _checked(kind: type[T], table: Table, prefix: str) -> T:
    """A table as a dataclass, whose annotations say what each key may hold."""
    types = {f.name: f.type for f in fields(kind)}  # type: ignore[arg-type]
    check_names(table, types, "key", prefix)
    values = {key: _typed(value, types[key], prefix + key) for key, value in table.items()}
    for key in values.keys() & _RANGES.keys():
        low, high = _RANGES[key]
        if isinstance(values[key], int | float) and not low <= values[key] <= high:
            raise InputError(f"{prefix}{key} must be from {low} to {high}, not {values[key]}")
    return kind(**values)


def _typed(value: Any, annotation: Any, key: str) -> Any:
    value = os.fspath(value) if isinstance(value, os.PathLike) else value
    if isinstance(value, str) and "\0" in value:
        raise InputError(f"{key} holds a null character")
    allowed = list(_alternatives(annotation))
    if type(value) is int and float in allowed:
        value = float(value) if abs(value) < 2**64 else math.inf
    if type(value) in allowed or (isinstance(value, str) and value in allowed):
        return value
    words = [_IN_WORDS.get(option, f'"{option}"') for option in allowed if option is not type(None)]
    raise InputError(f"{key} must be {' or '.join(words)}, not {value!r:.60}")


def _alternatives(annotation: Any) -> Iterable[Any]:
    """The types and literal values that an annotation allows."""
    if get_origin(annotation) in (None, dict):
        yield get_origin(annotation) or annotation
    else:
        for option in get_args(annotation):
            yield from _alternatives(option)
