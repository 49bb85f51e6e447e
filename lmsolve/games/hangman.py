"""Hangman, on any number of words: played by a guesser, or replayed from its trace."""

from collections.abc import Iterable
from typing import Any

from lmsolve.board import Guesser, tidy
from lmsolve.errors import InputError
from lmsolve.games.game import Game
from lmsolve.games.record import Record
from lmsolve.games.setters import EvilSetter
from lmsolve.languages import language_of
from lmsolve.text import APOSTROPHE


class Hangman(Game):
    """Call letters until the secret shows or the misses reach `lives` (None for no limit).

    `hidden` symbols are covered and called like letters. With `evil`, a list of words or phrases,
    the setter keeps swapping the secret for others of the same shape.
    """

    def __init__(
        self,
        secret: str,
        lives: int | None = 6,
        *,
        hidden: str = "",
        evil: Iterable[str] | None = None,
        **common: Any,
    ) -> None:
        super().__init__(secret, lives=lives, hidden=hidden, **common)
        if evil is not None:
            if isinstance(evil, str) or not isinstance(evil, Iterable):
                raise InputError(f"evil is a list of words or phrases, not {evil!r:.40}")
            self.setter = EvilSetter(self.secret, self.board, evil, self.alphabet)


def play(secret: str, guesser: Guesser, lives: int | None = 6, **rules: Any) -> Record:
    """Let a guesser play `Hangman`. One with `solve` may give an answer before each letter."""
    return Hangman(secret, lives, alphabet=getattr(guesser, "alphabet", ""), **rules).play(guesser)


def replay(
    secret: str,
    letters: str | Iterable[str],
    lives: int | None = None,
    *,
    hidden: str = "",
    **rules: Any,
) -> Record:
    """The record of a game from its trace: `"esu"`, `"e, s, u"`, or a list.

    An item of several letters in a list or between commas is a whole answer. A trace that calls
    the apostrophe was played with apostrophes hidden. A repeated guess costs nothing, unless
    `illegal="miss"`. A move after the end is an `IllegalGuess`.
    """
    lower = language_of(rules.get("alphabet", "")).lower
    if isinstance(letters, str):
        letters = letters.split(",") if "," in letters else "".join(lower(letters).split())
    guesses = [tidy(lower(guess)) for guess in letters]
    if APOSTROPHE in guesses:
        hidden += APOSTROPHE
    game = Hangman(secret, lives, hidden=hidden, **rules)
    for guess in map(game.spelled, filter(None, guesses)):
        game.check_open(guess)
        if game.illegal == "fail" and guess in (*game.board.called, *game.board.rejected):
            game.add("repeat", guess, False, game.board)
        else:
            game.step(guess)
    return game.record
