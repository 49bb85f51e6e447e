"""Games by name. Commands and sweeps learn of games here alone."""

import inspect
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from lmsolve.errors import InputError
from lmsolve.games.bonus import BonusRound
from lmsolve.games.game import Game
from lmsolve.games.hangman import Hangman
from lmsolve.games.record import Record
from lmsolve.games.tossup import TossUp
from lmsolve.importing import resolve

GAMES: dict[str, type[Game]] = {"hangman": Hangman, "bonus": BonusRound, "tossup": TossUp}
_DEALT = ("self", "secret", "alphabet", "category")  # come with the secret or the guesser


def find(name: str | type[Game]) -> type[Game]:
    """The game of that name: one of `GAMES`, or anyone's subclass of `Game` as `module:name`."""
    found = resolve(name, "game", GAMES)
    if not (isinstance(found, type) and issubclass(found, Game)):
        raise InputError(f"{name} is not a subclass of lmsolve.Game")
    return found


def settings(game: type[Game]) -> dict[str, inspect.Parameter]:
    """The rules that can be set: the game's named arguments, and those it passes on with `**`."""
    return _settings(game.__mro__)


@lru_cache(64)  # a sweep asks at every game, and a quick game takes 60% longer without this
def _settings(ancestors: tuple[type, ...]) -> dict[str, inspect.Parameter]:
    found: dict[str, inspect.Parameter] = {}
    for ancestor in (c for c in ancestors if issubclass(c, Game) and "__init__" in vars(c)):
        parameters = inspect.signature(ancestor.__init__).parameters.values()
        named = (p for p in parameters if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY))
        found = {p.name: p for p in named if p.name not in _DEALT} | found
        if all(p.kind is not p.VAR_KEYWORD for p in parameters):
            break
    return found


def start(
    game: type[Game], secret: str, guesser: object, category: str | None = None, **rules: Any
) -> Game:
    """A game in the guesser's alphabet, under those of `rules` that are among its `settings`."""
    takes = settings(game)
    chosen = {name: value for name, value in rules.items() if name in takes}
    return game(secret, alphabet=getattr(guesser, "alphabet", ""), category=category, **chosen)


def restore(
    game: type[Game],
    secret: str,
    guesser: object,
    category: str | None,
    moves: Iterable[Any],
    **rules: Any,
) -> Record:
    """The record of a stored game, whose moves are `[guess, kind]` pairs or bare guesses."""
    pairs = ((move, None) if isinstance(move, str) else move for move in moves)
    return start(game, secret, guesser, category, **rules).redo(pairs)
