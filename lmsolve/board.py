"""What a player sees, and what a player is."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Protocol, Self

from lmsolve import display, typed
from lmsolve.errors import InputError
from lmsolve.languages import fold, language_of, spell
from lmsolve.text import BLANK, BOARD_TOKEN, is_letter, normalise
from lmsolve.text import MAX_WORD as MAX_WORD

MAX_SQUARES = 1000
NOT_AWAITED = "a guesser cannot be async: have a plain `def` return `asyncio.run(...)`"


@dataclass(frozen=True, repr=False)
class Board:
    """A phrase with blanks, and all else that a player knows of it.

    pattern:  the squares, with `_` for a blank; digits and punctuation stay as shown
    missed:   letters called in vain
    lives:    the misses that would lose the game, or None for no limit
    category: the show's hint
    partial:  a shown letter may be under a blank too, as in a toss-up or a crossword
    hidden:   symbols besides letters that a blank may hold, and that are called like letters
    rejected: whole answers known to be wrong
    called:   letters that no blank holds; derived, so give it only on a partial board

    Sets of letters are kept sorted, so boards that say the same are equal.
    """

    pattern: str
    missed: str = ""
    lives: int | None = None
    category: str | None = None
    partial: bool = False
    hidden: str = ""
    rejected: tuple[str, ...] = ()
    called: str = ""

    def __post_init__(self) -> None:
        rejected = [self.rejected] if isinstance(self.rejected, str) else self.rejected
        self._set(
            pattern=tidy(self.pattern),
            rejected=tuple(sorted(set(map(tidy, rejected or ())))),
            hidden=_letter_set(self.hidden),
            missed=_letter_set(self.missed),
        )
        shown = set(filter(self.is_callable, set(self.pattern)))
        called = shown.intersection(normalise(self.called)) if self.partial else shown
        self._set(called="".join(sorted(called.union(self.missed))))
        self._check()

    def __repr__(self) -> str:
        """The shortest call that makes this board."""
        keywords = "".join(f", {name}={value!r}" for name, value in self._known())
        return f"Board({self.pattern!r}{keywords})"

    def _repr_html_(self) -> str:
        notes = (f"{k}: {', '.join(v) if k == 'rejected' else v}" for k, v in self._known())
        squares = display.tag("p", display.code(self.pattern), style="font-size: 150%")
        return display.tag("div", squares, display.tag("p", " · ".join(notes)))

    def _known(self) -> list[tuple[str, Any]]:
        """The fields that say more than the pattern does."""
        names = ["missed", "lives", "category", "partial", "hidden", "rejected"]
        if self.partial and self.called != self.missed:
            names.append("called")
        return [(n, getattr(self, n)) for n in names if getattr(self, n) != getattr(Board, n)]

    def _check(self) -> None:
        if len(self.pattern) > MAX_SQUARES:
            raise InputError(f"a board has at most {MAX_SQUARES} squares")
        if not BOARD_TOKEN.search(self.pattern):
            raise InputError("the board is empty: give its squares, with _ for each blank")
        if len(self.pattern) > MAX_WORD < max(map(len, BOARD_TOKEN.findall(self.pattern))):
            raise InputError(f"a word has at most {MAX_WORD} letters")
        if not self.pattern.isprintable():
            raise InputError(f"the board {self.pattern!r} holds a control character")
        if "*" in self.pattern:
            raise InputError("a blank is written _ here; Board.parse reads the other forms")
        if BLANK in self.hidden or " " in self.hidden or not self.hidden.isprintable():
            raise InputError("blanks, spaces and control characters cannot be hidden")
        if self.lives is not None and self.lives < 0:
            raise InputError(f"lives cannot be negative, as {self.lives} is")
        for letter in self.missed:
            if not self.is_callable(letter):
                raise InputError(f"{letter!r} is not a letter, so it cannot be missed")
            if letter in self.pattern:
                raise InputError(f"{letter!r} is both on the board and missed")

    @classmethod
    def parse(
        cls, text: str, missed: str = "", *, blank: str = "", alphabet: str = "", **fields: Any
    ) -> Self:
        """Read a board as people type it: `WH**L`, `W H _ _ L`, or word lengths as in `5 2 7`.

        With a model's `alphabet`, capitals and accents are read as its language has them.
        """
        lower = language_of(alphabet).lower
        text, missed = typed.pattern(lower(text), lower(blank)), lower(missed)
        if rejected := fields.get("rejected"):
            fields["rejected"] = [
                *map(lower, [rejected] if isinstance(rejected, str) else rejected)
            ]
        return cls(text, re.sub(r"[\s,;]", "", missed), **fields).spelled(alphabet)

    @classmethod
    def hide(cls, secret: str, *, hidden: str = "", **fields: Any) -> Self:
        """The board on which a game for `secret` starts."""
        if BLANK in secret or "*" in secret:
            raise InputError("a secret is written in full, with no _ or *")
        hidden = normalise(hidden)
        squares = [BLANK if c.isalpha() or c in hidden or is_letter(c) else c for c in tidy(secret)]
        return cls("".join(squares), hidden=hidden, **fields)

    @property
    def solved(self) -> bool:
        return BLANK not in self.pattern

    def is_callable(self, symbol: str) -> bool:
        return len(symbol) == 1 and (symbol.isalpha() or symbol in self.hidden or is_letter(symbol))

    def uncalled(self, alphabet: Iterable[str]) -> list[str]:
        """The legal guesses: the letters of `alphabet` and the hidden symbols not yet called."""
        called = self.called
        symbols = dict.fromkeys((*alphabet, *self.hidden)) if self.hidden else alphabet
        return [c for c in symbols if c not in called]

    def fits(self, answer: str) -> bool:
        """Could this be the secret?"""
        answer = tidy(answer)
        return (
            len(answer) == len(self.pattern)
            and answer not in self.rejected
            and all(
                self.is_callable(c) and c not in self.called if square == BLANK else c == square
                for square, c in zip(self.pattern, answer, strict=True)
            )
        )

    def after(self, letter: str, secret: str) -> Self:
        """The board once `letter` is called. Calling a letter again changes nothing."""
        letter, secret = normalise(letter), tidy(secret)
        if not self.is_callable(letter):
            raise InputError(f"{letter!r} is not a letter")
        if len(secret) != len(self.pattern) or (letter in self.pattern and letter not in secret):
            raise InputError(f"{secret!r} does not fit the board {self.pattern!r}")
        return self if letter in self.called else self.reveal(letter, secret)

    def reveal(self, letter: str, secret: str) -> Self:
        """`after` without its checks, for a letter not yet called and a secret known to fit."""
        called = "".join(sorted(self.called + letter))
        if letter not in secret:
            missed = "".join(sorted(self.missed + letter))
            return self._changed(called=called, missed=missed, lives=self._one_life_less())
        pattern = self.pattern
        for at in places(letter, secret):
            pattern = pattern[:at] + letter + pattern[at + 1 :]
        return self._changed(called=called, pattern=pattern)

    def without_lives(self) -> Self:
        """All that the board says of the secret, on which a belief depends."""
        return self if self.lives is None else self._changed(lives=None)

    def given(self, letters: str) -> Self:
        """The board on which `letters` were shown for free, so that those not on it are missed."""
        absent = set(letters).difference(self.pattern)
        called = self.called + "".join(letters)
        return replace(self, missed=self.missed + "".join(absent), called=called)

    def reject(self, answer: str) -> Self:
        """The board once a whole answer has proved wrong, which costs a life the first time."""
        if tidy(answer) in self.rejected:
            return self
        return replace(self, rejected=(*self.rejected, answer), lives=self._one_life_less())

    def spelled(self, alphabet: str) -> Self:
        """The same board in the letters of `alphabet`: `c_fé` is `c_fe` in English."""
        letters = (self.pattern, self.missed, self.called, *self.rejected)
        if not "".join(letters).strip(f" _{alphabet}"):  # as on most boards
            return self
        foreign = set("".join(letters)).difference(" _", alphabet)
        if not alphabet or not any(map(is_letter, foreign)):
            return self
        pattern = spell(self.pattern, alphabet)
        # A short word list may lack a z or a ж, and it can be missed all the same.
        missed, called, *rejected = (fold(text, alphabet) for text in letters[1:])
        return replace(
            self, pattern=pattern, missed=missed, called=called, rejected=tuple(rejected)
        )

    def _changed(self, **fields: Any) -> Self:
        """A copy with other values, which are not checked.

        Every move makes one. With `replace`, or even `copy.copy`, whole games on a word list take
        over a third longer: evaluation/benchmarks/hangman.py shows it.
        """
        board = object.__new__(type(self))
        object.__setattr__(board, "__dict__", self.__dict__ | fields)
        return board

    def _set(self, **fields: Any) -> None:
        """Fill in a frozen board before anyone has seen it."""
        for name, value in fields.items():
            object.__setattr__(self, name, value)

    def _one_life_less(self) -> int | None:
        return None if self.lives is None else max(self.lives - 1, 0)


class Letter(NamedTuple):
    letter: str
    hit: float  # the probability that some blank holds it
    bits: float  # the entropy of where it would show, summed over the words


class Answer(NamedTuple):
    """A whole phrase, in lower case and punctuated as the board is."""

    text: str
    probability: float


class Guesser(Protocol):
    """A player, which sees only boards.

    It may also have `alphabet`, the letters in which a secret is spelled for it; `solve(board)`,
    which offers a whole answer or None; and `answers`, `pick` and `guess_many`, as docs/games.md
    describes.
    """

    def guess(self, board: Board) -> str:
        """One letter that has not been called."""
        ...


def places(letter: str, text: str) -> tuple[int, ...]:
    """What a letter reveals of a text: the squares that hold it. A miss reveals none.

    Calling the letter tells two texts apart just when their places differ.
    """
    found: tuple[int, ...] = ()
    at = text.find(letter)
    while at >= 0:
        found, at = (*found, at), text.find(letter, at + 1)
    return found


def tidy(text: str) -> str:
    """A pattern or an answer in its normal form, with single spaces."""
    return " ".join(normalise(text).split())


def _letter_set(letters: Iterable[str]) -> str:
    return "".join(sorted(set(normalise("".join(letters))))) if letters else ""
