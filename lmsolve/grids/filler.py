"""Filler, the letters between a puzzle's words: which they are, and what they must not spell."""

import string
import zipfile
from collections import Counter
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from lmsolve import languages
from lmsolve.errors import InputError
from lmsolve.grids.grid import bare
from lmsolve.languages import Language

if TYPE_CHECKING:
    from lmsolve.lm.model import Model

# Each letter from a to z in a thousand of English text.
_ENGLISH = "82 15 28 43 127 22 20 61 70 2 8 40 24 67 75 19 1 60 63 91 28 10 24 2 20 1"


def frequencies(
    filler: str, cells: Counter[str], language: Language, model: "Model | None"
) -> dict[str, float]:
    """How often, in proportion, each letter is drawn. `cells` counts those of the hidden words."""
    match filler:
        case "uniform":
            return dict.fromkeys([*_alphabet(cells, language), *cells], 1)
        case "english":
            return dict(zip(string.ascii_lowercase, map(float, _ENGLISH.split()), strict=True))
        case "words":
            return dict(cells)
        case "model":
            from lmsolve.grids.lexicon import letter_shares, model_of

            return letter_shares(model or model_of(language))
    raise InputError(f"unknown filler {filler!r}: choose among uniform, english, words, model")


def _alphabet(cells: Counter[str], language: Language) -> list[str]:
    """The language's letters or, with none named, those of every language that the words suit."""
    used = set("".join(cells))
    if language.code:
        letters = set(language.letters)
    elif used & set(string.ascii_lowercase):
        letters = set(string.ascii_lowercase)
    else:
        alphabets = [set(known.letters) for known in languages.table().values()]
        most = max(len(alphabet & used) for alphabet in alphabets)
        letters = set.intersection(*(a for a in alphabets if len(a & used) == most))
    return [letter for letter in letters if letter.isalpha()]  # a vowel sign is no cell


def obscenities(cells: Counter[str], language: Language) -> list[str]:
    """Those of English and of the language. Words beyond a to z, in no named one, get them all."""
    lists = _lists()
    named = language.code or "".join(cells).isascii()
    codes = {"en", language.code} & set(lists) if named else set(lists)
    return [entry for code in sorted(codes) for entry in _entries(code)]


@cache
def _lists() -> dict[str, str]:
    """By language. obscenities-notice.txt gives their sources and licences."""
    with zipfile.ZipFile(Path(__file__).with_name("obscenities.zip")) as archive:
        return {Path(name).stem: archive.read(name).decode() for name in archive.namelist()}


@cache
def _entries(code: str) -> list[str]:
    """Without their punctuation. One or two Latin letters offend nobody."""
    return [entry for entry in bare(_lists()[code]).split() if len(entry) > 2 * entry.isascii()]
