"""Parsing a regular expression. `re` says whether it is well formed, but keeps its parse private.

`ca(t|b+)` is `Sequence([c, a, Choice([t, Repeat(b, 1, None)])])`, where each letter is an `Atom`.
"""

import re
import warnings
from itertools import groupby
from typing import NamedTuple

from lmsolve.display import shorten
from lmsolve.errors import InputError
from lmsolve.text import APOSTROPHE, BLANK, is_letter, plain

MAX_LENGTH = 10_000  # characters in a pattern
MAX_DEPTH = 50  # of groups within groups

ESCAPE = r"\\(?:x..|u.{4}|U.{8}|N\{[^}]*\}|0[0-7]{0,2}|[0-7]{3}|.)"
_TOKEN = re.compile(
    rf"""(?P<atom> {ESCAPE} | \[\^?\]?(?:\\.|[^\]\\])*\] | \(\?(?:P<\w+>|[aisu]*:|[=!]|[^)]*\)) | .)
         (?P<times> (?:[*+?] | \{{(?=[\d,])\d*,?\d*\}}) [?+]? )?""",
    re.VERBOSE | re.DOTALL,
)
_BOUNDS = {"*": "0,", "+": "1,", "?": "0,1"}
_ANCHORS = {"^": "^", r"\A": "^", "$": "$", r"\Z": "$", r"\b": "b", r"\B": "B"}


class Atom(NamedTuple):
    """One character, a class in brackets, or an escape, as it was typed; or a run of digits."""

    text: str


class Sequence(NamedTuple):
    parts: list["Node"]


class Choice(NamedTuple):
    options: list["Node"]


class Repeat(NamedTuple):
    part: "Node"
    least: int
    most: int | None


class Ahead(NamedTuple):
    """What follows must begin with `part`, or must not."""

    part: "Node"
    wanted: bool


class Anchor(NamedTuple):
    kind: str  # ^ the start, $ the end, b the edge of a word, B no such edge


Node = Atom | Sequence | Choice | Repeat | Ahead | Anchor
BREAK = Atom(" ")
# For punctuation at the edge of a group, where a space or the text's end may lie beside it.
_PARTING = Choice([BREAK, Anchor("b"), Sequence([Anchor("B"), Ahead(Atom(r"\w"), False)])])


def parse(pattern: str) -> Node:
    if len(pattern) > MAX_LENGTH:
        raise InputError(f"a pattern has at most {MAX_LENGTH:,} characters")
    try:
        with warnings.catch_warnings(action="error"):  # as for [[:alpha:]], which Python misreads
            re.compile(pattern)
    except (re.error, OverflowError, RecursionError, ValueError, Warning) as error:
        wildcards = "; any letter is written _, and any run of letters is written _*"
        hint = wildcards if "nothing to repeat" in str(error) else ""
        raise InputError(f"the pattern {shorten(pattern)!r} is malformed: {error}{hint}") from None
    tokens = [(token["atom"], token["times"]) for token in _TOKEN.finditer(pattern)]
    return _choice(tokens[::-1], 0)


def _choice(tokens: list[tuple[str, str | None]], depth: int) -> Node:
    """Takes tokens from the end of the list, up to the bracket that closes this group."""
    if depth > MAX_DEPTH:
        raise InputError(f"a pattern has groups at most {MAX_DEPTH} deep")
    options: list[list[Node]] = [[]]
    while tokens and tokens[-1][0] != ")":
        text, times = tokens.pop()
        if text == "|":
            options.append([])
        elif not re.fullmatch(r"\(\?(#.*|[aisu]+)\)", text):  # a comment, or flags that are moot
            if text.startswith("("):
                part, times = _group(text, tokens, depth), tokens.pop()[1]
            else:
                part = _single(text)
            options[-1].append(_repeated(part, times) if times else part)
    return Choice([Sequence(_tidied(parts, outermost=not depth)) for parts in options])


def _group(opening: str, tokens: list[tuple[str, str | None]], depth: int) -> Node:
    if opening.endswith(")"):
        raise _beyond(opening)
    inside = _choice(tokens, depth + 1)
    return Ahead(inside, opening == "(?=") if opening in ("(?=", "(?!") else inside


def _single(text: str) -> Node:
    if re.fullmatch(r"\\[1-9]", text):
        raise _beyond(text)
    if text.isdecimal():
        return Atom(str(int(text)))
    if text.startswith("[") and not text.startswith("[^"):  # a ß in a class may read two letters
        long = [Atom(c) for c in dict.fromkeys(text) if is_letter(c) and len(plain(c)) > 1]
        return Choice([Atom(text), *long]) if long else Atom(text)
    return Anchor(_ANCHORS[text]) if text in _ANCHORS else Atom(text)


def _repeated(part: Node, times: str) -> Node:
    if len(times) > 1 and times.endswith("+"):
        raise _beyond(times)
    least, comma, most = _BOUNDS.get(times[0], times.strip("{}?")).partition(",")
    part = BREAK if is_punctuation(part) else part
    return Repeat(part, int(least or 0), int(most) if most else None if comma else int(least))


def _tidied(parts: list[Node], outermost: bool) -> list[Node]:
    """As on a board, punctuation only parts words, and & is a word. Outer ^ and $ say nothing."""
    if outermost:
        parts = parts[parts[:1] == [Anchor("^")] : len(parts) - (parts[-1:] == [Anchor("$")])]
    parts = [each for p in parts for each in (map(Atom, "-and-") if p == Atom("&") else [p])]
    runs = [list(run) for _, run in groupby(_with_numbers(parts), is_punctuation)]
    tidy: list[Node] = []
    for i, run in enumerate(runs):
        if not is_punctuation(run[0]) or set(run) == {BREAK}:
            tidy += run
        elif 0 < i < len(runs) - 1:
            tidy.append(BREAK)
        elif not outermost:
            tidy.append(_PARTING)
    return tidy


def _with_numbers(parts: list[Node]) -> list[Node]:
    """A run of digits is one atom, and a word of its own: `4th` is `4 th`, as on a board."""
    joined = parts[:1]
    for part in parts[1:]:
        before, text = (p.text if isinstance(p, Atom) else "" for p in (joined[-1], part))
        if before.isdecimal() and text.isdecimal():
            joined[-1] = Atom(before + text)
        elif any(a.isdecimal() and _spells(b) for a, b in [(before, text), (text, before)]):
            joined += [BREAK, part]
        else:
            joined.append(part)
    return joined


def _spells(text: str) -> bool:
    return text == APOSTROPHE or is_letter(text)


def is_punctuation(part: Node) -> bool:
    if not isinstance(part, Atom) or part.text in (".", BLANK):
        return False
    symbol = part.text.removeprefix("\\")
    return len(symbol) == 1 and not (symbol.isalnum() or _spells(symbol))


def _beyond(text: str) -> InputError:
    return InputError(
        f"a fragment cannot hold {shorten(text, 20)}: it has no backreferences, lookbehinds, "
        "conditions, flags or possessive repeats"
    )
