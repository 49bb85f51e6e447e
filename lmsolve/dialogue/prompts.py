"""What a player is told. A prompt is made from the board alone, so it cannot leak the secret."""

import re
from collections.abc import Callable
from functools import partial
from string import ascii_lowercase

from lmsolve.board import Board
from lmsolve.errors import InputError
from lmsolve.importing import resolve
from lmsolve.text import printable

Prompt = Callable[[Board, str], str]

RULES = (
    "You are playing hangman. Each _ covers one letter, and / parts the words.\n"
    "A letter that you call shows wherever it is. A wrong or repeated guess costs a life."
)
REQUEST = "End your reply with your move in square brackets: one letter, or the whole answer."
_HEADINGS = {
    "category": "Category",
    "board": "Board",
    "lengths": "Word lengths",
    "missed": "Missed letters",
    "rejected": "Wrong answers",
    "lives": "Lives left",
    "legal": "Letters you may call",
}
# Other braces are left as they are, since templates hold JSON and \boxed{}.
_FIELD = re.compile(rf"\{{(rules|state|request|{'|'.join(_HEADINGS)})\}}")


def prompt(board: Board, alphabet: str = "") -> str:
    """The rules, all that a player may know of the game, and how to reply."""
    return "\n".join([RULES, state(board, alphabet), REQUEST])


def state(board: Board, alphabet: str = "") -> str:
    """A line for each thing that is known, such as `Lives left: 6`."""
    facts = _facts(board, alphabet)
    return "\n".join(f"{_HEADINGS[name]}: {fact}" for name, fact in facts.items() if fact)


def as_prompt(given: Prompt | str | None) -> Prompt:
    """A function, its `module:name`, or a template such as `{state} Which letter?`."""
    if given is None:
        return prompt
    if isinstance(given, str) and not re.fullmatch(r"[\w.]+:[\w.]+", given):
        if "{board}" not in given and "{state}" not in given:
            raise InputError("a prompt must show the game: put {state} or {board} in it")
        return partial(_filled, given)
    found: Prompt = resolve(given, "prompt")
    if not callable(found):
        raise InputError(f"a prompt is a template or a function, not {given!r:.60}")
    return found


def _filled(template: str, board: Board, alphabet: str) -> str:
    parts = {"rules": RULES, "state": state(board, alphabet), "request": REQUEST}
    fields = parts | _facts(board, alphabet)
    return _FIELD.sub(lambda field: fields[field[1]], template)


def _facts(board: Board, alphabet: str) -> dict[str, str]:
    words = board.pattern.split()
    over = board.solved or board.lives == 0
    facts = {
        "category": board.category or "",
        "board": "  /  ".join(" ".join(word) for word in words),
        "lengths": ", ".join(str(len(word)) for word in words),
        "missed": " ".join(board.missed) or "none",
        "rejected": "; ".join(board.rejected),
        "lives": "no limit" if board.lives is None else str(board.lives),
        "legal": "" if over else " ".join(board.uncalled(alphabet or ascii_lowercase)),
    }
    return {name: printable(fact) for name, fact in facts.items()}
