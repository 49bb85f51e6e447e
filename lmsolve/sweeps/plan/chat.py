"""What a plan does differently when a language model is among its players."""

from collections.abc import Mapping
from typing import Any

from lmsolve.errors import InputError
from lmsolve.guessers.chat import ChatGuesser
from lmsolve.guessers.endpoint import check_address
from lmsolve.sweeps.plan.names import package


def default_rules(guessers: Mapping[str, Mapping[str, Any]]) -> dict[str, Any]:
    """An illegal move costs a life, for every player, so that all play by the same rules.

    If it failed the game, the next run would play that again, until the model got lucky.
    """
    uses = (use for name, table in guessers.items() for use in _each(table.get("use", name)))
    return {"illegal": "miss"} if any(map(_is_chat, uses)) else {}


def prepared(name: str, table: dict[str, Any], language: str | None) -> dict[str, Any]:
    """A guesser's table. A language model plays in the `language` of the secrets by default."""
    uses = _each(table["use"])
    if not uses or not all(use == "chat" or use is ChatGuesser for use in uses):
        return table
    if "name" not in table:
        raise InputError(f'guessers.{name} needs its language model, as name = "..."')
    for address in _each(table.get("base_url")):
        check_address(address)  # now, before a password in it can get into a player's name
    return {"language": language} | table if language else table


def named_code(use: Any, arguments: Mapping[str, Any]) -> list[str]:
    """A prompt or reader named as `module:name` is the user's code, whose edits must count."""
    settings = [arguments.get("prompt"), arguments.get("read")] if _is_chat(use) else []
    return [str(setting) for setting in settings if package(setting)]


def _is_chat(use: Any) -> bool:
    return use == "chat" or use is ChatGuesser or isinstance(use, ChatGuesser)


def _each(setting: Any) -> list[Any]:
    return setting if isinstance(setting, list) else [setting]
