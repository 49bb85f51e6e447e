"""What a finished sweep holds for each player: all that its figures and report are made from."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from lmsolve.text import is_letter


class Secret(NamedTuple):
    text: str
    category: str | None = None

    @property
    def length(self) -> int:
        """Its letters."""
        return len(self.text) if self.text.isalpha() else sum(map(is_letter, self.text))


@dataclass(frozen=True)
class Played:
    """One player's games: every secret once for each repeat, numbered in that order."""

    name: str
    guesser: str
    settings: dict[str, Any]  # those that were swept
    rules: dict[str, Any]  # with "lives" only if the game takes them
    recipe: dict[str, Any]  # what it takes to replay its games
    baseline: str | None  # the player that it is compared with
    secrets: list[Secret]
    repeats: int
    model: str  # the fingerprint
    training: int  # records that the model was trained on here
    alphabet: str
    # For each secret:
    in_training: list[bool] | None
    unlisted: list[bool]
    scores: list[tuple[float, int, int]] | None  # bits, characters and words, ends included
    figures: list[str]  # the fields of a game that its own `figures` added
    worst: list[dict[str, Any]]  # a few games, move by move
    games: Callable[[], Iterator[dict[str, Any]]]  # the lines of games.jsonl
