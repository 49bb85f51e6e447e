"""What is left of a game once it has been played."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from lmsolve import display
from lmsolve.board import Board
from lmsolve.dialogue.transcript import Exchange, as_html, tokens
from lmsolve.errors import InputError
from lmsolve.text import BLANK

Kind = Literal["letter", "answer", "repeat", "square", "illegal"]
_VERBS = {
    "letter": "calls",
    "answer": "answers",
    "repeat": "repeats",
    "square": "sees",
    "illegal": "illegally says",
}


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

    @property
    def action(self) -> str:
        return f"{_VERBS[self.kind]} {self.guess}"

    @property
    def result(self) -> str:
        """`hit` or `miss`; nothing for a move that is neither."""
        if self.miss:
            return "miss"
        return "hit" if self.kind in ("letter", "answer") else ""


@dataclass(frozen=True, repr=False)
class Record:
    """A game: its secret, its moves, and the board that they left.

    secret:     as it was played, in the game's alphabet: `cancion`
    picks:      so many opening moves were chosen together, on the first board, as in a bonus round
    written:    the secret with its accents: `canción`
    transcript: the prompts and replies, if the player spoke in words
    """

    secret: str
    won: bool
    moves: tuple[Move, ...]
    board: Board
    picks: int = 0
    written: str = field(default="", compare=False)
    transcript: tuple[Exchange, ...] = field(default=(), compare=False)

    def __repr__(self) -> str:
        return f"<Record of {len(self.moves)} moves. {display.shorten(self.outcome, 80)}>"

    def _repr_html_(self) -> str:
        rows = [
            (number, display.code(self.shown(move.board)), move.action, move.result)
            for number, move in enumerate(self.moves, 1)
        ]
        table = display.table(["", "board", "move", ""], rows, self.outcome, len(rows))
        return table + as_html(self.transcript) if self.transcript else table

    @property
    def outcome(self) -> str:
        """The game in one line, such as `Won with 2 misses: wheel`."""
        over = self.board.solved or self.board.lives == 0
        verb = "Won" if self.won else "Lost" if over else "Unsolved"
        misses = "1 miss" if self.misses == 1 else f"{self.misses} misses"
        return f"{verb} with {misses}: {self.written or self.secret}"

    def shown(self, board: Board) -> str:
        """One of the game's boards as a person would see it, where calling `o` has shown `ó`."""
        squares = zip(board.pattern, self.written or board.pattern, strict=True)
        return "".join(BLANK if square == BLANK else written for square, written in squares)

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
        return [*(move.board for move in self.moves), self.board][1:]

    @property
    def seen(self) -> list[Board]:
        """The board on which each move was chosen."""
        return [self.moves[0 if i < self.picks else i].board for i in range(len(self.moves))]

    @property
    def tokens(self) -> tuple[int, int] | None:
        """The tokens of all prompts and of all replies, if an endpoint counted them."""
        return tokens(self.transcript)


class IllegalGuess(InputError):
    """A move that the rules do not allow on `board`."""

    def __init__(self, board: Board, guess: object, reason: str) -> None:
        super().__init__(board, guess, reason)  # so that it crosses between processes whole
        self.board, self.guess, self.reason = board, guess, reason

    def __str__(self) -> str:
        missed = f" with {self.board.missed} missed" if self.board.missed else ""
        return f"illegal guess {self.guess!r} on {self.board.pattern!r}{missed}: {self.reason}"
