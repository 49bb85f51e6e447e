"""The one set of rules. Every variant is a short script of moves on a `Game`."""

from collections.abc import Iterable
from dataclasses import replace
from string import ascii_lowercase
from typing import Any

from lmsolve.board import Board, tidy
from lmsolve.errors import InputError
from lmsolve.games.record import IllegalGuess, Kind, Move, Record
from lmsolve.games.setters import EvilSetter, Setter
from lmsolve.text import BLANK, BOARD_TOKEN, spell

_PLAIN = frozenset(ascii_lowercase)  # guesses that need no tidying


class Game:
    """A game in progress. `fields` are those of the first `Board`.

    The secret is spelled in `alphabet`, if there is one. With `evil`, the setter may swap it for
    any of those texts.
    """

    def __init__(
        self, secret: str, alphabet: str = "", evil: Iterable[str] | None = None, **fields: Any
    ) -> None:
        secret = tidy(spell(secret, alphabet) if alphabet else secret)
        if not BOARD_TOKEN.search(secret) or (board := Board.hide(secret, **fields)).solved:
            raise InputError("the secret has no letters to guess")
        if board.lives == 0:
            raise InputError("a game needs at least one life")
        self.board = board
        self.setter = Setter(secret) if evil is None else EvilSetter(secret, board, evil, alphabet)
        self.moves: list[Move] = []

    @property
    def over(self) -> bool:
        return BLANK not in self.board.pattern or self.board.lives == 0

    def give(self, letters: str) -> None:
        """Show letters for free: they are no move, and cost no life."""
        lives = self.board.lives
        for letter in letters:
            self.setter.hear_letter(letter)
            self.board = replace(self.board.after(letter, self.setter.secret), lives=lives)

    def call(self, guess: str) -> None:
        """Call a letter, which costs a life if the secret lacks it."""
        letter = self._heard(guess)
        if not self.board.is_callable(letter):
            raise IllegalGuess(self.board, guess, "that is not a letter")
        if letter in self.board.called:
            raise IllegalGuess(self.board, guess, "it has been called")
        self.setter.hear_letter(letter)
        secret = self.setter.secret
        self._move("letter", letter, letter in secret, self.board.reveal(letter, secret))

    def answer(self, guess: str) -> None:
        """Give the whole answer, which costs a life if it is wrong."""
        answer = self._heard(guess)
        if answer in self.board.rejected:
            raise IllegalGuess(self.board, guess, "it has been tried")
        self.setter.hear_answer(answer)
        hit = answer == self.setter.secret
        after = replace(self.board, pattern=answer) if hit else self.board.reject(answer)
        self._move("answer", answer, hit, after)

    def repeat(self, guess: str) -> None:
        """Say again what has been said, as people do. It costs nothing."""
        self._move("repeat", self._heard(guess), False, self.board)

    def turn(self, square: int) -> None:
        """Turn one square of a partial board."""
        letter, pattern = self.setter.secret[square], self.board.pattern
        after = replace(self.board, pattern=pattern[:square] + letter + pattern[square + 1 :])
        self._move("square", letter, True, after)

    def record(self) -> Record:
        # Squares that all turned by themselves are nobody's win.
        won = self.board.solved and not (self.moves and self.moves[-1].kind == "square")
        return Record(self.setter.secret, won, tuple(self.moves), self.board)

    def _heard(self, guess: object) -> str:
        if self.over:
            raise IllegalGuess(self.board, guess, "the game is over")
        if not isinstance(guess, str):
            raise IllegalGuess(self.board, guess, "that is not text")
        return guess if guess in _PLAIN else tidy(guess)

    def _move(self, kind: Kind, guess: str, hit: bool, after: Board) -> None:
        self.moves.append(Move(self.board, guess, hit, kind))
        self.board = after
