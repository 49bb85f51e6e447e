"""Hangman as RMIT's COSC 1285 prints it, to the byte. Lines that list words end in a space."""

from collections.abc import Iterator

from lmsolve.board import Board, places
from lmsolve.games.record import Record
from lmsolve.text import BLANK


def transcript(record: Record) -> Iterator[str]:
    yield "Welcome to Rmit Hangman!"
    yield "We are solving the following word(s):"
    for number, move in enumerate(record.moves, 1):
        yield from _status(move.board)
        yield f"[{number}] Making guess: {move.guess}"
        if move.hit:
            yield f"Hit! {move.guess} occurs in positions: {_positions(move.guess, record.secret)}"
        else:
            yield f"Miss! Character {move.guess} is not in word(s)."
    yield from _status(record.board)
    if record.won:
        yield "Game finished! You have guessed the word, well done!"
    else:
        yield (
            "Gameover! You have failed to guess the word and consumed all your tries, "
            "try again next time."
        )
        yield f"Word(s) to guess was: {record.secret} "


def trace(record: Record) -> str:
    """The game's line in a trace file. `replay(*line.split("|"))` reads it back."""
    return f"{record.secret}|{', '.join(move.guess for move in record.moves)}"


def _status(board: Board) -> tuple[str, str]:
    return f"{board.pattern.replace(BLANK, '*')} ", f"Incorrect guesses left: {board.lives}"


def _positions(letter: str, secret: str) -> str:
    return "".join(
        f"word {number}: {list(places(letter, word))} "
        for number, word in enumerate(secret.split())
        if letter in word
    )
