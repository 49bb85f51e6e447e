"""The bonus round of Wheel of Fortune: some letters given, some picked blind, then an answer."""

from collections.abc import Generator, Iterable
from dataclasses import replace
from itertools import takewhile
from string import ascii_lowercase
from typing import Any, Literal

from lmsolve.board import Board, Guesser
from lmsolve.errors import InputError
from lmsolve.games.game import Game, Turns
from lmsolve.games.record import IllegalGuess, Kind, Record
from lmsolve.languages import is_vowel, language_of


class BonusRound(Game):
    """`given` is shown. The first step calls all the picks, and the next `tries` give answers.

    Unless it is named, `given` is R S T L N E, or their twins in the alphabet's script.
    An illegal pick that is let pass is forfeited, and a step of None gives up.
    """

    letter_by_letter = False

    def __init__(
        self,
        secret: str,
        *,
        given: str | None = None,
        consonants: int = 3,
        vowels: int = 1,
        tries: int = 1,
        **common: Any,
    ) -> None:
        if consonants < 0 or vowels < 0 or tries < 1:
            raise InputError(
                "a bonus round takes 0 or more picks of each sort, and 1 or more tries"
            )
        super().__init__(secret, **common)
        self.consonants, self.vowels, self.tries = consonants, vowels, tries
        self.picking, self._given_up, self._picks = True, False, 0
        self.give(language_of(self.alphabet).given if given is None else given)
        if self.over or not consonants + vowels:
            self._pick([])

    @property
    def over(self) -> bool:
        return self._given_up or super().over

    @property
    def legal(self) -> list[str]:
        quota = self._quota()
        return [c for c in super().legal if self.picking and quota[is_vowel(c, self.alphabet)]]

    @property
    def record(self) -> Record:
        return replace(super().record, picks=self._picks)

    def step(self, guess: Any, kind: Literal["letter", "answer"] | None = None) -> Board:
        self.check_open(guess)
        if self.picking:
            self._pick(guess)
        elif guess is None:
            self._given_up = True
        else:
            super().step(guess, "answer")
        return self.board

    def turns(self, guesser: Guesser) -> Turns:
        self.check_player(guesser)
        if self.picking and hasattr(guesser, "pick"):
            self.step(guesser.pick(self.board, consonants=self.consonants, vowels=self.vowels))
        elif self.picking:
            self.step((yield from self._as_if_each_missed()))
        while not self.over:
            self.step(_best_answer(guesser, self.board))

    def redo(self, moves: Iterable[tuple[str, Kind | None]]) -> Record:
        moves = list(moves)
        if self.picking and moves:
            self.step([guess for guess, _ in takewhile(_is_pick, moves)])
        return super().redo(moves)

    def _quota(self) -> dict[bool, int]:
        """How many picks there are of each sort, by whether they are vowels."""
        return {False: self.consonants, True: self.vowels}

    def _pick(self, picks: Any) -> None:
        if isinstance(picks, str):
            picks = self.spelled(picks).replace(",", "").replace(" ", "")
        # All are checked before any is called, so that a refused step changes nothing.
        quota, board = self._quota(), self.board
        checked: list[str | IllegalGuess] = []
        for pick in picks if isinstance(picks, Iterable) else [picks]:
            letter = self._checked(pick, board, quota)
            if isinstance(letter, str):
                board = replace(board, missed=board.missed + letter)
            checked.append(letter)
        for letter in checked:
            if self.over:
                break
            if isinstance(letter, str):
                self.on_letter(letter)
            else:
                self.on_illegal(letter)
        self.picking, self._picks = False, len(self.moves)
        self.board = replace(self.board, lives=0 if self.board.lives == 0 else self.tries)

    def _checked(self, pick: object, board: Board, quota: dict[bool, int]) -> str | IllegalGuess:
        """A pick as a letter, taken from the quota; or why it is illegal, if that is let pass."""
        try:
            self.check_letter(letter := self.spelled(pick), board)
            if not quota[is_vowel(letter, self.alphabet)]:
                limit = f"pick {self.consonants} consonants and {self.vowels} vowels"
                raise IllegalGuess(self.board, pick, limit)
        except IllegalGuess as error:
            if self.illegal == "fail":
                raise
            return error
        quota[is_vowel(letter, self.alphabet)] -= 1
        return letter

    def _as_if_each_missed(self) -> Generator[Board, Any, list[object]]:
        """The picks of a guesser that can only call letters, one after another."""
        quota, board = self._quota(), self.board
        picks: list[object] = []
        while len(picks) < self.consonants + self.vowels and board.uncalled(
            self.alphabet or ascii_lowercase
        ):
            guess = yield board
            try:
                self.check_letter(letter := self.spelled(guess), board)
            except IllegalGuess:
                if self.illegal == "fail":
                    raise
                picks.append(guess)
                continue
            if quota[is_vowel(letter, self.alphabet)]:
                quota[is_vowel(letter, self.alphabet)] -= 1
                picks.append(letter)
            board = replace(board, missed=board.missed + letter)
        return picks


def bonus_round(secret: str, guesser: Guesser, **rules: Any) -> Record:
    """Let a guesser play a `BonusRound`."""
    return BonusRound(secret, alphabet=getattr(guesser, "alphabet", ""), **rules).play(guesser)


def _is_pick(move: tuple[str, Kind | None]) -> bool:
    guess, kind = move
    return len(guess) == 1 if kind is None else kind != "answer"


def _best_answer(guesser: Guesser, board: Board) -> str | None:
    """The answer that a guesser gives when it must, however unsure."""
    if hasattr(guesser, "answers"):
        return next((answer.text for answer in guesser.answers(board, k=1)), None)
    return guesser.solve(board) if hasattr(guesser, "solve") else None
