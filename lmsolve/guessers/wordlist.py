"""The plain word list behind a prior, for the guessers that learn from one."""

from collections import Counter
from collections.abc import Iterable, Mapping
from string import ascii_lowercase

import numpy as np

from lmsolve import text
from lmsolve.errors import InputError
from lmsolve.languages import Alphabet, fold, language_of
from lmsolve.lm.symbols import Codec
from lmsolve.lm.vocabulary import Vocabulary

ENGLISH_ORDER = "etaoinshrdlcumwfgypbvkjxqz"


def vocabulary_of(words: Iterable[str], alphabet: str = "") -> Vocabulary:
    """Distinct words in their normal form, and in the language of `alphabet`."""
    if isinstance(words, Vocabulary):
        return words
    if isinstance(words, str):
        raise InputError("give a list of words, not one text")
    listed = fold(" ".join(words), alphabet).split()
    return Vocabulary.of(Codec.of(listed or ["a"], language=language_of(alphabet)), listed)


def by_frequency(vocabulary: Vocabulary) -> Alphabet:
    """A list's letters, commonest first. Unless it has another language, a-z go as in English."""
    codec = vocabulary.codec
    counts = np.bincount(vocabulary.codes, minlength=codec.size)
    letters = sorted(filter(text.is_letter, codec.symbols), key=lambda c: -counts[codec.code(c)])
    others = [letter for letter in letters if letter not in ascii_lowercase]
    if codec.language.code in ("", "en") and len(others) < len(letters):
        letters = [*ENGLISH_ORDER, *others]
    return Alphabet("".join(letters) or ENGLISH_ORDER, codec.language)


def source_of(prior: object) -> object:
    """What a prior such as `Rescored` is built on, in the end."""
    while hasattr(prior, "prior"):
        prior = prior.prior
    return getattr(prior, "model", prior)


def words_of(prior: object) -> Iterable[str] | None:
    """A prior's `vocabulary`, or the words of its phrases with their weights, if it has either."""
    source = source_of(prior)
    if not isinstance(phrases := getattr(source, "weights", None), Mapping):
        return getattr(source, "vocabulary", None)
    counts: Counter[str] = Counter()
    for phrase, weight in phrases.items():
        for word in text.words(phrase):
            counts[word] += weight
    del counts[text.NUMBER]
    return counts
