"""What a letter is in each language's word games. The facts are in `languages.toml`.

A model's `alphabet` is a string that also knows its language. `spell`, `fold` and `is_vowel` take
such an alphabet or any plain string of letters, so their callers need not know of languages.
"""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any, Self

from lmsolve.errors import InputError
from lmsolve.text import is_letter, normalise, plain

# İ and ı are a third or more of the four kinds of i in Turkish, and next to none elsewhere.
TURKISH_SHARE = 0.2


@dataclass(frozen=True)
class Language:
    """One row of the table. With no `code` it is no language in particular.

    Then `letters` are only those that keep their accents, and any other letter may occur too.
    """

    code: str = ""
    name: str = ""
    letters: str = ""
    vowels: str = "aeiouαεηιουωаеиоуыэюяіє"  # as on the show, where Y is a consonant
    given: str = "rstlne"
    dotless: bool = False
    folds: Mapping[str, str] = field(default_factory=dict, hash=False)

    @property
    def alphabet(self) -> "Alphabet":
        return Alphabet("".join(sorted(self.letters)), self)

    def lower(self, text: str) -> str:
        """`text.normalise`, with this language's capitals."""
        if self.dotless:
            text = unicodedata.normalize("NFC", text).replace("I", "ı")
        return normalise(text)

    def upper(self, text: str) -> str:
        return (text.replace("i", "İ") if self.dotless else text).upper()

    def fold(self, text: str, keep: str = "") -> str:
        """Lower case, with accents and other forms as plain letters, but for those to `keep`."""
        text = self.lower(text)
        if text.isascii():
            return text
        kept = {*self.letters, *keep}
        changed = {ord(c): new for c in set(text) - kept if (new := self._played(c, kept)) != c}
        return text.translate(changed) if changed else text

    def _played(self, symbol: str, kept: set[str]) -> str:
        """The letters that stand for one character."""
        if symbol in kept:
            return symbol
        if symbol in self.folds:
            return self.folds[symbol]
        if not is_letter(symbol):
            return symbol
        parts = unicodedata.normalize("NFKD", symbol).lower()
        first, others = normalise(parts[0]), normalise(parts[1:])
        for mark in others:  # Vietnamese keeps the ê of ế
            if (accented := unicodedata.normalize("NFC", first + mark)) in kept:
                return accented
        if not self.code:
            return plain(symbol)
        if parts != symbol:
            return "".join(self._played(part, kept) for part in first + others)
        return "" if unicodedata.category(symbol)[0] == "M" else plain(symbol)


NO_LANGUAGE = Language()


class Alphabet(str):
    """The letters of a model, as a string that knows their language."""

    language: Language

    def __new__(cls, letters: str, language: Language = NO_LANGUAGE) -> Self:
        alphabet = super().__new__(cls, letters)
        alphabet.language = language
        return alphabet


def language_of(alphabet: str) -> Language:
    return alphabet.language if isinstance(alphabet, Alphabet) else NO_LANGUAGE


def fold(text: str, alphabet: str) -> str:
    """A text as it is played in an alphabet: `Café` is `cafe` in English. Foreign letters stay.

    An empty alphabet stands for any, and keeps every accent.
    """
    return language_of(alphabet).fold(text, alphabet) if alphabet else normalise(text)


def spell(text: str, alphabet: str) -> str:
    """`fold`, which refuses foreign letters."""
    text = fold(text, alphabet)
    if alphabet and (foreign := sorted(filter(is_letter, set(text).difference(alphabet)))):
        raise InputError(f"the model has no such letters: {' '.join(foreign)}")
    return text


def is_vowel(letter: str, alphabet: str = "") -> bool:
    vowels = set(language_of(alphabet).vowels)
    return letter in vowels or (letter != "й" and plain(letter)[:1] in vowels)


def choose(name: str | Language | None = None, keep: str | None = None, text: str = "") -> Language:
    """The language of a code or an English name, with more letters to `keep` as they are.

    Where none is named, `text` shows whether its capitals are Turkish.
    """
    language = find(name) if name and isinstance(name, str) else name or NO_LANGUAGE
    if language is None:
        raise InputError(f"there is no language {name!r}; there are {', '.join(table())}")
    kept = set(filter(is_letter, normalise(keep or "")))
    if keep and not kept:
        raise InputError(f"there are no letters to keep in {keep!r}")
    letters = language.letters + "".join(sorted(kept.difference(language.letters)))
    dotless = language.dotless or "ı" in letters or (not name and _has_turkish_capitals(text))
    return replace(language, letters=letters, dotless=dotless)


def find(name: str) -> Language | None:
    """The language of a code or an English name, in any case."""
    for code, row in _rows().items():
        if name.lower() in (code, row["name"].lower(), *row.get("aliases", ())):
            return table()[code]
    return None


@cache
def table() -> dict[str, Language]:
    """Every language, by its code."""

    def language(code: str, row: dict[str, Any]) -> Language:
        folds = {c: played for typed, played in row.get("folds", {}).items() for c in typed}
        facts = {key: value for key, value in row.items() if key not in ("aliases", "folds")}
        return Language(code, folds=folds, **facts)

    return {code: language(code, row) for code, row in _rows().items()}


@cache
def _rows() -> dict[str, dict[str, Any]]:
    import tomllib

    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def _has_turkish_capitals(text: str) -> bool:
    turkish = text.count("İ") + text.count("I\u0307") + text.count("ı")
    return turkish > 0 and turkish >= TURKISH_SHARE * sum(map(text.count, "İıIi"))
