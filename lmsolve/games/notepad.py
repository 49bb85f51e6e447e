"""What a person has told the live helper of a game whose secret neither of them knows."""

import re
from dataclasses import replace
from typing import Any

from lmsolve.board import Board, tidy
from lmsolve.errors import InputError
from lmsolve.languages import fold
from lmsolve.text import BLANK

MAX_LINE = 4000
_CALL = re.compile(r"([^\s0-9])((?:[\s,:]*[0-9]{1,4}(?![0-9]))*)[\s,]*")  # a letter, then squares
HELP = """\
e 3 4          e showed in squares 3 and 4
e              e is not there
miss r s t     nor is any of these
_hee_ __       the whole board, as it is now
not ANSWER     that answer was wrong
category NAME  the hint; with no name, none
new BOARD      start another game
undo           take back the last entry"""


class Notepad:
    """The boards of a game so far, in `alphabet`. `fields` are those that a game starts with."""

    def __init__(self, alphabet: str, blank: str = "", **fields: Any) -> None:
        if Board(BLANK, **fields).lives == 0:
            raise InputError("a game needs at least one life")
        self.alphabet, self.blank, self.fields = alphabet, blank, fields
        self.history: list[Board] = []

    @property
    def board(self) -> Board | None:
        return self.history[-1] if self.history else None

    def enter(self, line: str) -> None:
        """Take in one line, of a form in `HELP`. One that raises `InputError` changes nothing."""
        if len(line) > MAX_LINE:
            raise InputError(f"an entry has at most {MAX_LINE} characters")
        if tidy(line) == "undo":
            if not self.history:
                raise InputError("there is nothing to undo")
            self.history.pop()
            return
        board = self._read(line.strip()).spelled(self.alphabet)
        if board == self.board:
            raise InputError("that is known already, so nothing changes")
        self.history.append(board)

    def _read(self, line: str) -> Board:
        word, rest = (*line.split(maxsplit=1), "", "")[:2]
        word, board = word.lower(), self.board
        # A board may open with any word, so a command is a line that is not the board.
        if board and board.lives != 0 and (typed := self._as_board(board, line)):
            return typed
        if word == "new" or board is None:
            return self._start(rest if word == "new" else line)
        if word == "category":
            return replace(board, category=rest or None)
        if board.solved or board.lives == 0:
            raise InputError("this game is over: enter undo, or new and a board")
        if word == "not" and rest:
            return self._reject(board, self._fold(rest))
        if word == "miss" and rest:
            return _miss(board, re.sub(r"[\s,;]", "", self._fold(rest)))
        if call := _CALL.fullmatch(self._fold(line)):
            letter = call[1]
            numbers = [int(number) for number in re.findall("[0-9]+", call[2])]
            return _hit(board, letter, numbers) if numbers else _miss(board, letter)
        raise InputError(f"that neither fits {board.pattern} nor is an entry that help lists")

    def _fold(self, text: str) -> str:
        return tidy(fold(text, self.alphabet))

    def _start(self, text: str) -> Board:
        board = Board.parse(text, blank=self.blank, alphabet=self.alphabet, **self.fields)
        if board.solved:
            raise InputError("enter a board: its squares, with _ for each blank, or word lengths")
        return board

    def _as_board(self, board: Board, line: str) -> Board | None:
        """The board that this line shows, if it is the last one with more squares turned."""
        try:
            pattern = Board.parse(line, blank=self.blank, alphabet=self.alphabet).pattern
        except InputError:  # in doubt by itself, as `_ am _` is, but the last board may settle it
            pattern = self._fold(line)
        follows = len(pattern) == len(board.pattern) and all(
            new == old or (old == BLANK and board.is_callable(new))
            for old, new in zip(board.pattern, pattern, strict=True)
        )
        return replace(board, pattern=pattern) if follows else None

    def _reject(self, board: Board, answer: str) -> Board:
        if not replace(board, rejected=()).fits(answer):
            raise InputError(f"{answer} does not fit the board, so it is ruled out already")
        return board.reject(answer)


def squares(board: Board) -> list[int]:
    """Where the numbered squares are in the pattern: spaces and punctuation have no number."""
    return [i for i, c in enumerate(board.pattern) if c == BLANK or board.is_callable(c)]


def _miss(board: Board, letters: str) -> Board:
    missed = replace(board, missed=board.missed + letters)
    cost = len(missed.missed) - len(board.missed)
    return missed if board.lives is None else replace(missed, lives=max(board.lives - cost, 0))


def _hit(board: Board, letter: str, numbers: list[int]) -> Board:
    if not board.is_callable(letter):
        raise InputError(f"{letter!r} is not a letter")
    pattern, places = list(board.pattern), squares(board)
    for number in numbers:
        if not 1 <= number <= len(places):
            raise InputError(
                f"the squares are numbered 1 to {len(places)}, so there is no {number}"
            )
        if (shown := pattern[places[number - 1]]) not in (BLANK, letter):
            raise InputError(f"square {number} already shows {shown}")
        pattern[places[number - 1]] = letter
    return replace(board, pattern="".join(pattern))
