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

_ESCAPE = r"\\(?:x..|u.{4}|U.{8}|N\{[^}]*\}|0[0-7]{0,2}|[0-7]{3}|.)"
_TOKEN = re.compile(
    rf"""(?P<atom>{_ESCAPE} | \[\^?\]?(?:\\.|[^\]\\])*\] | \(\?(?:P<\w+>|[aisu]*:|[=!]|[^)]*\)) | .)
         (?P<times> (?:[*+?] | \{{(?=[\d,])\d*,?\d*\}}) [?+]? )?""",
    re.VERBOSE | re.DOTALL,
)
_MEMBER = re.compile(f"({_ESCAPE}|.)(?:-({_ESCAPE}|.))?", re.DOTALL)
# As editors mark what is lost. To `re` it is a class of punctuation, and so it would part words.
_LACUNA = re.compile(r"(?<!\\)\[ ?(?:(?:\. ?){2,}|(?:- ?){2,}|… ?)\]|(?<=\w)…(?=\w)")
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
_MARK = Atom("-")  # stands for any punctuation
_MAYBE_MARK = Repeat(BREAK, 0, 1)  # equal to a typed ` ?`, so it is known by its identity
# For punctuation at the edge of a group, where a space or the text's end may lie beside it.
_PARTING = Choice([BREAK, Anchor("b"), Sequence([Anchor("B"), Ahead(Atom(r"\w"), False)])])


def parse(pattern: str) -> Node:
    if len(pattern) > MAX_LENGTH:
        raise InputError(f"a pattern has at most {MAX_LENGTH:,} characters")
    if lost := _LACUNA.search(pattern):
        raise InputError(
            f"a pattern does not mark a gap by {shorten(lost[0], 20)}: write _ for each lost "
            "letter, or .+ for a stretch of any length"
        )
    try:
        with warnings.catch_warnings(action="error"):  # as for [[:alpha:]], which Python misreads
            re.compile(pattern)
    except (re.error, OverflowError, RecursionError, ValueError, Warning) as error:
        wildcards = "; any letter is written _, and any run of letters is written _*"
        hint = wildcards if "nothing to repeat" in str(error) else ""
        raise InputError(f"the pattern {shorten(pattern)!r} is malformed: {error}{hint}") from None
    tokens = [(token["atom"], token["times"]) for token in _TOKEN.finditer(pattern)]
    return _choice(tokens[::-1], 0)


def members(brackets: str) -> list[tuple[str, str]]:
    """The two ends of each range of a class. A lone character or escape has "" as its second."""
    return _MEMBER.findall(brackets[1:-1].removeprefix("^"))


def _choice(tokens: list[tuple[str, str | None]], depth: int) -> Choice:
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
    if opening in ("(?=", "(?!"):
        return Ahead(inside, opening == "(?=")
    return _MARK if all(option == Sequence([_PARTING]) for option in inside.options) else inside


def _single(text: str) -> Node:
    if re.fullmatch(r"\\[1-9]", text):
        raise _beyond(text)
    if text.isdecimal():
        return Atom(str(int(text)))
    if text.startswith("[") and not text.startswith("[^"):
        return _class(text)
    return Anchor(_ANCHORS[text]) if text in _ANCHORS else Atom(text)


def _class(text: str) -> Node:
    """Some members are not one symbol: ß may be two letters, & is a word, and punctuation parts."""
    held = {low + high: [low, high or low] for low, high in members(text)}
    marks = {member for member, ends in held.items() if _only_marks(*ends)}
    others: list[Node] = [
        Atom(c) for c in dict.fromkeys(text) if is_letter(c) and len(plain(c)) > 1
    ]
    if "&" in marks:
        others.append(Sequence(_tidied([Atom("&")], outermost=False)))
    if marks - {" ", "&"}:
        if marks == held.keys() and not others:
            return _MARK
        others.append(_PARTING)
    return Choice([Atom(text), *others]) if others else Atom(text)


def _only_marks(low: str, high: str) -> bool:
    """A range such as `!-~` has letters between its ends."""
    if not (_is_mark(low) and _is_mark(high)):
        return False
    return not any(chr(code).isalpha() for code in range(ord(low[-1]), ord(high[-1])))


def _repeated(part: Node, times: str) -> Node:
    if len(times) > 1 and times.endswith("+"):
        raise _beyond(times)
    least, comma, most = _BOUNDS.get(times[0], times.strip("{}?")).partition(",")
    repeat = Repeat(part, int(least or 0), int(most) if most else None if comma else int(least))
    if part != BREAK and _is_punctuation(part) and repeat.most != 0:  # several are as good as one
        return part if repeat.least else _MAYBE_MARK
    return repeat


def _tidied(parts: list[Node], outermost: bool) -> list[Node]:
    """As on a board, punctuation only parts words, and & is a word. Outer ^ and $ say nothing."""
    if outermost:
        parts = parts[parts[:1] == [Anchor("^")] : len(parts) - (parts[-1:] == [Anchor("$")])]
    parts = [each for p in parts for each in (map(Atom, "-and-") if p == Atom("&") else [p])]
    grouped = groupby(_with_numbers(parts), lambda p: p is _MAYBE_MARK or _is_punctuation(p))
    runs = [list(run) for _, run in grouped]
    tidy: list[Node] = []
    for i, run in enumerate(runs):
        if not any(map(_is_punctuation, run)) or set(run) == {BREAK}:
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


def _is_punctuation(part: Node) -> bool:
    return isinstance(part, Atom) and part.text != "." and _is_mark(part.text)


def _is_mark(typed: str) -> bool:
    """Whether a character, which may be escaped, is punctuation or a space."""
    symbol = typed.removeprefix("\\")
    return len(symbol) == 1 and typed != BLANK and not (symbol.isalnum() or _spells(symbol))


def _beyond(text: str) -> InputError:
    return InputError(
        f"a fragment cannot hold {shorten(text, 20)}: it has no backreferences, lookbehinds, "
        "conditions, flags or possessive repeats"
    )
