"""The games: hangman on any number of words, the bonus round, the toss-up, and a replay."""

import random
from collections.abc import Iterable
from dataclasses import replace
from string import ascii_lowercase

from lmsolve.board import Board, Guesser, tidy
from lmsolve.errors import InputError
from lmsolve.games.record import IllegalGuess, Record
from lmsolve.games.rules import Game
from lmsolve.text import APOSTROPHE, BLANK, is_vowel, normalise

BONUS_LETTERS = "rstlne"
TOSS_UP_CONFIDENCE = 0.9  # at which to answer, unless the user says otherwise


def play(
    secret: str,
    guesser: Guesser,
    lives: int | None = 6,
    *,
    category: str | None = None,
    hidden: str = "",
    evil: Iterable[str] | None = None,
) -> Record:
    """Call letters until the secret shows or the misses reach `lives` (None for no limit).

    A guesser with `solve` may give one whole answer before each letter. With `evil`, a list of
    words or phrases, the setter keeps swapping the secret for others of the same shape.
    """
    game = Game(secret, _alphabet(guesser), evil, lives=lives, category=category, hidden=hidden)
    while not game.over:
        if (answer := _offer(guesser, game.board)) is not None:
            game.answer(answer)
            if game.over:
                break
        game.call(guesser.guess(game.board))
    return game.record()


def bonus_round(
    secret: str,
    guesser: Guesser,
    *,
    category: str | None = None,
    given: str = BONUS_LETTERS,
    consonants: int = 3,
    vowels: int = 1,
    tries: int = 1,
) -> Record:
    """`given` is shown, the guesser calls its picks all at once, then it has `tries` answers."""
    if consonants < 0 or vowels < 0 or tries < 1:
        raise InputError("a bonus round takes 0 or more picks of each sort, and 1 or more tries")
    game = Game(secret, _alphabet(guesser), category=category)
    game.give(normalise(given))
    for letter in "" if game.over else _picks(guesser, game.board, consonants, vowels):
        if not game.over:
            game.call(letter)
    game.board = replace(game.board, lives=tries)
    while not game.over and (answer := _best_answer(guesser, game.board)) is not None:
        game.answer(answer)
    return game.record()


def toss_up(secret: str, guesser: Guesser, *, category: str | None = None, seed: int = 0) -> Record:
    """Squares turn in a seeded order until the guesser's `solve` offers its one answer."""
    game = Game(secret, _alphabet(guesser), lives=1, category=category, partial=True)
    squares = [i for i, square in enumerate(game.board.pattern) if square == BLANK]
    random.Random(f"{seed} {game.setter.secret}").shuffle(squares)
    while not game.over:
        if (answer := _offer(guesser, game.board)) is not None:
            game.answer(answer)
        else:
            game.turn(squares.pop())
    return game.record()


def replay(
    secret: str, letters: str | Iterable[str], lives: int | None = None, *, hidden: str = ""
) -> Record:
    """The record of a game from its trace: `"esu"`, `"e, s, u"`, or a list.

    An item of several letters in a list or between commas is a whole answer. A trace that calls
    the apostrophe was played with apostrophes hidden. A move after the end is an `IllegalGuess`.
    """
    if isinstance(letters, str):
        letters = letters.split(",") if "," in letters else "".join(normalise(letters).split())
    guesses = [tidy(guess) for guess in letters]
    game = Game(secret, lives=lives, hidden=hidden + APOSTROPHE * (APOSTROPHE in guesses))
    for guess in filter(None, guesses):
        if guess in (*game.board.called, *game.board.rejected):
            game.repeat(guess)
        elif len(guess) == 1:
            game.call(guess)
        else:
            game.answer(guess)
    return game.record()


def _alphabet(guesser: Guesser) -> str:
    return getattr(guesser, "alphabet", "")


def _offer(guesser: Guesser, board: Board) -> str | None:
    """The answer that a guesser volunteers."""
    return guesser.solve(board) if hasattr(guesser, "solve") else None


def _best_answer(guesser: Guesser, board: Board) -> str | None:
    """The answer that a guesser gives when it must, however unsure."""
    if not hasattr(guesser, "answers"):
        return _offer(guesser, board)
    return next((answer.text for answer in guesser.answers(board, k=1)), None)


def _picks(guesser: Guesser, board: Board, consonants: int, vowels: int) -> list[str]:
    """A guesser's `pick`, or else the letters that it would call if each in turn missed."""
    wanted = {False: consonants, True: vowels}
    if hasattr(guesser, "pick"):
        picks = list(guesser.pick(board, consonants=consonants, vowels=vowels))
        if any(sum(is_vowel(c) == sort for c in picks) > n for sort, n in wanted.items()):
            raise IllegalGuess(board, picks, f"pick {consonants} consonants and {vowels} vowels")
        return picks
    picks = []
    while any(wanted.values()) and board.uncalled(_alphabet(guesser) or ascii_lowercase):
        letter = guesser.guess(board)
        if not isinstance(letter, str) or not board.is_callable(letter) or letter in board.called:
            raise IllegalGuess(board, letter, "that is not a letter that is left")
        if wanted[is_vowel(letter)]:
            wanted[is_vowel(letter)] -= 1
            picks.append(letter)
        board = replace(board, missed=board.missed + letter)
    return picks
