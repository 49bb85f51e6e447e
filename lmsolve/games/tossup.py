"""The toss-up of Wheel of Fortune: squares turn one by one until the player dares an answer."""

import random
from collections.abc import Iterable
from dataclasses import replace
from types import MappingProxyType
from typing import Any, Literal

from lmsolve.board import Board, Guesser, places
from lmsolve.games.game import Game, Turns
from lmsolve.games.record import Kind, Record
from lmsolve.text import BLANK

CONFIDENCE = 0.9  # at which to answer, unless the user says otherwise


class TossUp(Game):
    """A step of None waits for one more square, in a seeded order. Any other is the one answer."""

    guesser_defaults = MappingProxyType({"confidence": CONFIDENCE})

    def __init__(self, secret: str, *, seed: int = 0, **common: Any) -> None:
        super().__init__(secret, lives=1, partial=True, **common)
        self._covered = list(places(BLANK, self.board.pattern))
        self._squares = len(self._covered)
        random.Random(f"{seed} {self.secret}").shuffle(self._covered)

    @property
    def won(self) -> bool:
        """Squares that all turned by themselves are nobody's win."""
        return super().won and bool(self._covered)

    @property
    def legal(self) -> list[str]:
        return []

    def figures(self) -> dict[str, float]:
        """The share of the squares that had turned at a win."""
        return {"shown": (self._squares - len(self._covered)) / self._squares} if self.won else {}

    def step(self, guess: Any, kind: Literal["letter", "answer"] | None = None) -> Board:
        if guess is not None:
            return super().step(guess, "answer")
        self.check_open(guess)
        at, pattern = self._covered.pop(), self.board.pattern
        letter = self.secret[at]
        after = replace(self.board, pattern=pattern[:at] + letter + pattern[at + 1 :])
        self.add("square", letter, True, after)
        return self.board

    def redo(self, moves: Iterable[tuple[str, Kind | None]]) -> Record:
        return super().redo((g, kind or ("square" if len(g) == 1 else None)) for g, kind in moves)

    def turns(self, guesser: Guesser) -> Turns:
        self.check_player(guesser)
        while not self.over:
            self.step(guesser.solve(self.board) if hasattr(guesser, "solve") else None)
        yield from ()  # no letter is ever wanted


def toss_up(secret: str, guesser: Guesser, **rules: Any) -> Record:
    """Let a guesser play a `TossUp`. It answers when its `solve` offers an answer."""
    return TossUp(secret, alphabet=getattr(guesser, "alphabet", ""), **rules).play(guesser)
