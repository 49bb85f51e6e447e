"""What is left of a game once it has been played."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from lmsolve.board import Board
from lmsolve.errors import InputError

Kind = Literal["letter", "answer", "repeat", "square", "illegal"]


class Move(NamedTuple):
    """One step of a game, with the board that it was made on.

    kind: a called "letter", a whole "answer", a "repeat" of either, which changes nothing, a
          "square" that the host turned in a toss-up, or an "illegal" guess that was charged
    """

    board: Board
    guess: str
    hit: bool
    kind: Kind = "letter"

    @property
    def miss(self) -> bool:
        return not self.hit and self.kind != "repeat"


@dataclass(frozen=True)
class Record:
    """A game: its secret, its moves, and the board that they left.

    The first `picks` moves were chosen together, on the first board, as in a bonus round.
    """

    secret: str
    won: bool
    moves: tuple[Move, ...]
    board: Board
    picks: int = 0

    @property
    def misses(self) -> int:
        """Wrong letters, wrong answers and illegal guesses."""
        return sum(move.miss for move in self.moves)

    @property
    def guesses(self) -> int:
        """Letters called and answers given, right, wrong or illegal."""
        return sum(move.kind in ("letter", "answer", "illegal") for move in self.moves)

    @property
    def illegal(self) -> int:
        """The guesses that were charged as repeated or malformed."""
        return sum(move.kind == "illegal" for move in self.moves)

    @property
    def boards(self) -> list[Board]:
        """The board after each move."""
        return [move.board for move in self.moves[1:]] + [self.board] * bool(self.moves)


class IllegalGuess(InputError):
    """A move that the rules do not allow on `board`."""

    def __init__(self, board: Board, guess: object, reason: str) -> None:
        super().__init__(board, guess, reason)  # so that it crosses between processes whole
        self.board, self.guess, self.reason = board, guess, reason

    def __str__(self) -> str:
        missed = f" with {self.board.missed} missed" if self.board.missed else ""
        return f"illegal guess {self.guess!r} on {self.board.pattern!r}{missed}: {self.reason}"
