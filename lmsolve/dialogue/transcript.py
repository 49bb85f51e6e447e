"""What was said in a game, and how it is shown. Whatever a player wrote stays plain text."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lmsolve import display
from lmsolve.text import printable


class Exchange(NamedTuple):
    """One prompt and its reply. Tokens are None unless the endpoint counted them."""

    prompt: str
    reply: str
    reasoning: str = ""  # that the endpoint sent apart from the reply; it is never read for a move
    cut_off: bool = False  # the reply was stopped before its end
    prompt_tokens: int | None = None
    reply_tokens: int | None = None
    move: int | None = None  # the index of the move that it made, which the game fills in


class Spoken(str):
    """A guess that remembers the exchange in which it was made. It is empty if none was.

    Being a string, it passes through whatever handles guesses, and so reaches the transcript.
    """

    exchange: Exchange


def tokens(transcript: Sequence[Exchange]) -> tuple[int, int] | None:
    """The tokens of all prompts and of all replies, or None unless every one was counted."""
    prompts = [said.prompt_tokens for said in transcript if said.prompt_tokens is not None]
    replies = [said.reply_tokens for said in transcript if said.reply_tokens is not None]
    counted = transcript and len(prompts) == len(replies) == len(transcript)
    return (sum(prompts), sum(replies)) if counted else None


def as_text(transcript: Sequence[Exchange]) -> str:
    """Each text under its heading, indented so that it cannot pass for one."""
    lines = []
    for heading, text in _parts(transcript):
        lines += [f"{heading}:", *(f"    {line}".rstrip() for line in text.split("\n"))]
    return "\n".join(lines)


def as_html(transcript: Sequence[Exchange]) -> display.Html:
    parts = []
    for heading, text in _parts(transcript):
        parts += [
            display.tag("p", heading),
            display.tag("pre", text, style="white-space: pre-wrap"),
        ]
    return display.tag("details", display.tag("summary", "Transcript"), *parts)


def _parts(transcript: Sequence[Exchange]) -> Iterator[tuple[str, str]]:
    for said in transcript:
        move = "" if said.move is None else f"Move {said.move + 1}, "
        if said.prompt:
            yield f"{move}prompt{_counted(said.prompt_tokens)}", _printable(said.prompt)
        if said.reasoning:
            yield f"{move}reasoning", _printable(said.reasoning)
        ending = ", cut off" if said.cut_off else ""
        yield f"{move}reply{_counted(said.reply_tokens)}{ending}", _printable(said.reply)


def _counted(count: int | None) -> str:
    return "" if count is None else f" ({count:,} token{'' if count == 1 else 's'})"


def _printable(text: str) -> str:
    return "\n".join(map(printable, text.splitlines()))
