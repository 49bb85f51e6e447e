"""What each table of a sweep file may hold, with one value for each setting."""

import re
from collections.abc import Mapping
from datetime import date
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator
from pydantic_core import ErrorDetails

from lmsolve.errors import InputError
from lmsolve.lm.ngram import MAX_ORDER
from lmsolve.lm.words import MAX_WORD_ORDER
from lmsolve.sweeps.plan.names import check_names

S = TypeVar("S", bound="Schema")

Share = Annotated[float, Field(ge=0, le=1)]
Year = Annotated[int, Field(ge=1, le=9999)]
Repeats = Annotated[int, Field(ge=1, le=10**4)]
Column = str | Annotated[int, Field(ge=1)]

_IN_WORDS = {
    "a valid boolean": "true or false",
    "a valid date": "a date",
    "a valid dictionary": "a table",
    "a valid integer": "a whole number",
    "a valid number": "a number",
    "a valid string": "text in quotes",
    "greater than or equal to": "at least",
    "less than or equal to": "at most",
}


class Schema(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", frozen=True, defer_build=True)


class Top(Schema):
    """The keys outside any table, and the tables as they were given."""

    title: str = ""
    seed: int = Field(0, ge=0, lt=2**32)
    repeats: Repeats = 1
    baseline: str | None = None
    judge: Any = None
    secrets: dict[str, Any] = {}
    rules: dict[str, Any] = {}
    model: dict[str, Any] = {}
    guessers: dict[str, dict[str, Any]] = {}


class Secrets(Schema):
    """[secrets]: what is played, and which part is learnt from."""

    file: str | list[Any] = ""
    column: Column | None = None
    category_column: Column | None = None
    encoding: str | None = None
    language: str | None = None
    match: str | None = None
    skip: dict[str, str] = {}
    only: dict[str, str] = {}
    split: Literal["none", "known", "hash", "date"] = "none"
    test_share: Share = 0.5
    date_column: str = "date"
    date_format: str = "%Y-%m-%d"
    since: Year | date | None = None
    until: Year | date | None = None
    words: int = Field(1, ge=1, le=50)
    games: int | None = Field(None, ge=1, le=10**7)

    @model_validator(mode="after")
    def _agree(self) -> Self:
        if not self.file:
            raise InputError("no secrets: name a file with secrets.file or --secrets")
        if self.split == "date" and self.since is None:
            raise InputError("a split by date needs secrets.since, the first year or day to play")
        if self.split != "date" and (self.since or self.until):
            raise InputError('secrets.since and secrets.until need split = "date"')
        for pattern in (self.match or "", *self.skip.values(), *self.only.values()):
            try:
                re.compile(pattern)
            except (re.error, OverflowError) as error:
                raise InputError(f"{pattern!r} is not a regular expression: {error}") from error
        return self


class Rules(Schema):
    """[rules]. Any other key is a setting of the game, which `makers.examine` checks."""

    model_config = ConfigDict(extra="allow")

    game: Any = "hangman"
    lives: Annotated[int, Field(ge=1, le=1000)] | Literal["unlimited"] | None = None
    illegal: Literal["fail", "miss"] = "fail"
    timeout: float | None = Field(None, gt=0, le=10**6)
    answers: bool = True
    cache: bool = False


class Recipe(Schema):
    """[model]. None leaves the choice to `train`."""

    base: Any = None
    train: Any = None
    size: Annotated[int, Field(ge=0)] | str = "all"  # records, or "N words"
    # How the training data is read.
    kind: Literal["words", "counts", "phrases", "text"] | None = None
    column: Column | None = None
    category_column: Column | None = None
    weight_column: Column | None = None
    encoding: str | None = None
    language: str | None = None
    letters: str | None = None
    fold_accents: bool | None = None
    # How it is learnt.
    letter_order: int | None = Field(None, ge=1, le=MAX_ORDER)
    word_order: int | None = Field(None, ge=1, le=MAX_WORD_ORDER)
    smoothing: Literal["kneser-ney", "witten-bell", "add-k"] | None = None
    k: float | None = None
    novelty: Share | None = None
    derive: bool | None = None
    weight: float | None = None
    # What the guesser is handed in its place.
    prior: Any = None
    rule: str | None = None
    rescore: Any = None
    rescore_weight: Share | None = None
    candidates: int | None = Field(None, ge=1)

    @field_validator("size", mode="before")
    @classmethod
    def _check_size(cls, size: Any) -> Any:
        """No words are no records, so that nothing else need know two ways to say it."""
        if size == "all" or type(size) is int:
            return size
        return size if words_in(size) else 0

    def given(self, *keys: str) -> dict[str, Any]:
        return {key: value for key in keys if (value := getattr(self, key)) is not None}


class Entry(Schema):
    """[guessers.NAME]. Any other key is an argument of the guesser."""

    model_config = ConfigDict(extra="allow")

    use: Any = None
    version: Any = ""
    repeats: Repeats | None = None


def words_in(size: object) -> int:
    """The number in a size such as "50,000 words"."""
    if not (found := re.fullmatch(r"(\d{1,15}|\d{1,3}([,_ ]\d{3}){1,4}) ?words?", str(size))):
        raise InputError(
            f'size must be a number of records, "all", or like "5000 words", not {size!r:.60}'
        )
    return int(re.sub(r"\D", "", found[1]))


def checked(kind: type[S], table: Mapping[str, Any], prefix: str) -> S:
    """A table as its schema, or its first fault in one line."""
    for key, value in table.items():
        if isinstance(value, str) and "\0" in value:
            raise InputError(f"{prefix}{key} holds a null character")
    if kind.model_config["extra"] == "forbid":
        check_names(table, kind.model_fields, "key", prefix)
    try:
        return kind.model_validate(table)
    except ValidationError as error:
        raise InputError(_explained(error.errors(), prefix)) from None


def _explained(faults: list[ErrorDetails], prefix: str) -> str:
    """What pydantic found wrong with one value. Each type that it might have had is a fault."""
    first = faults[0]
    if isinstance(cause := first.get("ctx", {}).get("error"), InputError):
        return str(cause)
    same = [f for f in faults if f["loc"][:1] == first["loc"][:1] and f["input"] is first["input"]]
    key = ".".join(map(str, first["loc"][: 1 if len(same) > 1 else None]))
    wanted = (re.sub(r"^\w+ should be ", "", fault["msg"]).replace("'", '"') for fault in same)
    words = " or ".join(dict.fromkeys(wanted))
    words = re.sub("|".join(_IN_WORDS), lambda found: _IN_WORDS[found[0]], words)
    return f"{prefix}{key} must be {words}, not {first['input']!r:.60}"
