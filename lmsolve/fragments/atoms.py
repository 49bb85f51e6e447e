"""Which symbols each atom of a pattern stands for, in one alphabet."""

import re
from functools import lru_cache

from lmsolve.fragments.automaton import Label
from lmsolve.fragments.syntax import Atom, members
from lmsolve.languages import Language
from lmsolve.text import BLANK, is_letter

_LONGEST_FOLDED = 1000  # characters in a range whose letters are folded one by one


@lru_cache(maxsize=4096)
def labels(atom: Atom, symbols: str, language: Language) -> list[Label]:
    """What an atom reads, in turn: `É` reads e in English, and `œ` reads o and then e.

    A class or a wildcard chooses among `symbols`.
    """
    text = atom.text
    if text.isascii() and text.isdigit():
        return [{digit: 1.0} for digit in text]
    if len(text.removeprefix("\\")) == 1 and not re.fullmatch(r"[._]|\\[a-zA-Z]", text):
        return [{symbol: 1.0} for symbol in language.fold(text[-1], symbols)]
    if not text.startswith("["):
        chosen = _matching(text, symbols)
    else:
        chosen = set().union(*(_member(*ends, symbols, language) for ends in members(text)))
        chosen = set(symbols) - chosen if text.startswith("[^") else chosen
    return [{symbol: 1.0 for symbol in symbols if symbol in chosen}]


def _member(low: str, high: str, symbols: str, language: Language) -> set[str]:
    """The symbols for one character, escape or range of a class."""
    if (low, high) == (BLANK, ""):
        return _matching(BLANK, symbols)
    if len(low) == 1 >= len(high) and ord(high or low) - ord(low) < _LONGEST_FOLDED:
        return {language.fold(chr(i), symbols) for i in range(ord(low), ord(high or low) + 1)}
    ends = (end if len(end) > 1 else re.escape(end) for end in (low, high) if end)
    return _matching(f"[{'-'.join(ends)}]", symbols)


def _matching(pattern: str, symbols: str) -> set[str]:
    if pattern == BLANK:
        return set(filter(is_letter, symbols))
    return set(filter(re.compile(pattern).fullmatch, symbols))
