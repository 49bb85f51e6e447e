"""A language model as a player of hangman."""

import math
from collections.abc import Mapping
from typing import Any

from lmsolve import languages
from lmsolve.board import Board
from lmsolve.dialogue.prompts import Prompt, as_prompt
from lmsolve.dialogue.replies import Reader, as_reader, spoken
from lmsolve.dialogue.transcript import Spoken
from lmsolve.errors import InputError
from lmsolve.fragments.fragment import require_board
from lmsolve.guessers.endpoint import Endpoint


class ChatGuesser:
    """Asks the model `name`, at an endpoint of the OpenAI protocol, once for each move.

    prompt, read: replace `lmsolve.prompt` and `lmsolve.read_reply`
    system:       a system message, sent before each prompt
    extra_body:   more fields for each request, such as `{"top_p": 0.9}`
    language:     the one whose alphabet is played
    key_variable: the name of the environment variable that holds the key
    timeout:      the seconds to wait for a reply, before one of the `retries`
    """

    hangman_only = True  # the prompt tells no other game's rules

    def __init__(
        self,
        name: str,
        *,
        base_url: str,
        prompt: Prompt | str | None = None,
        read: Reader | str | None = None,
        system: str = "",
        temperature: float | None = None,
        max_tokens: int | None = None,
        extra_body: Mapping[str, Any] | None = None,
        language: str = "en",
        key_variable: str | None = None,
        timeout: float = 600,
        retries: int = 5,
    ) -> None:
        _check("name", "the model's name at the endpoint", isinstance(name, str) and name != "")
        _check("system", "text", isinstance(system, str))
        _check("temperature", "a number from 0", temperature is None or _is_from(0, temperature))
        _check(
            "max_tokens", "a whole number from 1", max_tokens is None or _is_count(1, max_tokens)
        )
        _check("extra_body", "a table of fields", isinstance(extra_body, Mapping | None))
        _check("timeout", "a number of seconds above 0", _is_from(0, timeout) and timeout > 0)
        _check("retries", "a whole number from 0", _is_count(0, retries))
        if ours := {"model", "messages", "stream"}.intersection(extra_body or {}):
            raise InputError(f"extra_body cannot set {min(ours)}")
        self.name, self.system = name, system
        self.endpoint = Endpoint(base_url, key_variable, timeout, retries)
        self.prompt, self.read = as_prompt(prompt), as_reader(read)
        self.alphabet = languages.choose(language or "en").alphabet
        given = {"model": name, "temperature": temperature, "max_tokens": max_tokens}
        self.settings = {k: v for k, v in given.items() if v is not None} | dict(extra_body or {})

    def __repr__(self) -> str:
        return f"ChatGuesser({self.name!r}, base_url={self.endpoint.base_url!r})"

    def guess(self, board: Board) -> Spoken:
        """The letter or whole answer that the model plays, or "" if its reply has no clear move."""
        board = require_board(board)
        messages = [{"role": "system", "content": self.system}] if self.system else []
        messages.append({"role": "user", "content": self.prompt(board, self.alphabet)})
        return spoken(self.endpoint.ask(messages, self.settings), board, self.alphabet, self.read)


def _check(setting: str, wanted: str, is_so: bool) -> None:
    if not is_so:
        raise InputError(f"{setting} must be {wanted}")


def _is_from(least: int, value: object) -> bool:
    return isinstance(value, int | float) and least <= value < math.inf


def _is_count(least: int, value: object) -> bool:
    return isinstance(value, int) and value >= least
