"""Letters and words as small integers. Both kinds begin with the same three markers."""

import logging
from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import NDArray

from lmsolve.errors import InputError
from lmsolve.languages import NO_LANGUAGE, Alphabet, Language
from lmsolve.text import APOSTROPHE

Codes = NDArray[np.uint8]
Ints = NDArray[np.int32]
Floats = NDArray[np.float64]

END, START, UNKNOWN = 0, 1, 2
MARKERS = ("</s>", "<s>", "<unk>")
FIRST = len(MARKERS)
MAX_SYMBOLS = 250
FOREIGN = 0.05  # the most of a corpus's letters that may be left out of the alphabet

log = logging.getLogger("lmsolve")


class Codec:
    """Gives each symbol of an alphabet a one-byte code. All other symbols share UNKNOWN."""

    def __init__(self, symbols: str, language: Language = NO_LANGUAGE) -> None:
        if not 0 < len(symbols) <= MAX_SYMBOLS:
            raise InputError(f"an alphabet has 1 to {MAX_SYMBOLS} letters, not {len(symbols)}")
        if list(symbols) != sorted(set(symbols)):
            raise InputError("an alphabet holds its symbols in order, each once")
        self.symbols, self.language = symbols, language
        self.alphabet = Alphabet(symbols.replace(APOSTROPHE, ""), language)
        self.size = FIRST + len(symbols)
        self._codes = {symbol: code for code, symbol in enumerate(symbols, FIRST)}
        self._points = np.array([ord(c) for c in "\ufffd" * FIRST + symbols], "<u4")
        self._table = np.full(ord(symbols[-1]) + 2, UNKNOWN, np.uint8)
        self._table[self._points[FIRST:]] = range(FIRST, self.size)

    @classmethod
    def of(cls, words: Sequence[str], required: str = "", language: Language = NO_LANGUAGE) -> Self:
        """The required letters, and those of the language or, with none, of the words."""
        if language.code:
            return cls(_of_language(words, required, language), language)
        return cls(_commonest(words, required + language.letters), language)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Codec):
            return NotImplemented
        return (self.symbols, self.language) == (other.symbols, other.language)

    def __hash__(self) -> int:
        return hash(self.symbols)

    def code(self, symbol: str) -> int:
        return self._codes.get(symbol, UNKNOWN)

    def encode(self, word: str) -> Codes:
        points = np.frombuffer(word.encode("utf-32-le", "surrogatepass"), "<u4")
        return self._table.take(points, mode="clip")

    def decode(self, codes: Codes) -> str:
        return self._points[codes].tobytes().decode("utf-32-le")

    def encode_all(self, words: Sequence[str]) -> tuple[Codes, Ints]:
        """The codes of many words, run together, and the length of each."""
        return self.encode("".join(words)), np.fromiter(map(len, words), np.int32, len(words))


def _of_language(words: Sequence[str], required: str, language: Language) -> str:
    """A language's letters, and the apostrophe if the words use it."""
    symbols = {*required, *language.letters, APOSTROPHE}
    if foreign := [word for word in words if not symbols.issuperset(word)]:
        letters = " ".join(sorted(set("".join(foreign)) - symbols)[:10])
        if 2 * len(foreign) > len(words):
            raise InputError(f"most words have letters that {language.name} lacks: {letters}")
        log.warning(
            "words left unlisted, as %s lacks their letters (%s): %d; --letters adds some",
            *(language.name, letters, len(foreign)),
        )
    if not any(APOSTROPHE in word for word in (required, *words)):
        symbols.remove(APOSTROPHE)
    return "".join(sorted(symbols))


def _commonest(words: Sequence[str], required: str) -> str:
    """The required letters and those of the words or, if there are too many, the commonest."""
    counts = np.bincount(np.frombuffer("".join([required, *words]).encode("utf-32-le"), "<u4"))
    points = np.flatnonzero(counts)
    if (letters := len(points)) > MAX_SYMBOLS:
        optional = ~np.isin(points, list(map(ord, required)))
        points = np.sort(points[np.lexsort((-counts[points], optional))[:MAX_SYMBOLS]])
        if counts[points].sum() < (1 - FOREIGN) * counts.sum():
            raise InputError(f"the words have {letters} letters; the limit is {MAX_SYMBOLS}")
        log.warning("words with the %d rarest letters are left unlisted", letters - MAX_SYMBOLS)
    return "".join(map(chr, points))


def padded(symbols: Codes | Ints, lengths: Ints) -> Ints:
    """Sequences that were run together, each put between START and END."""
    ends = np.cumsum(lengths + 2) - 1
    stream = np.full(len(symbols) + 2 * len(lengths), -1, np.int32)
    stream[ends], stream[ends - lengths - 1] = END, START
    stream[stream < 0] = symbols
    return stream


def row_hashes(rows: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """A Fibonacci hash of each row, which sorts far faster than the rows would."""
    hashes = np.zeros(len(rows), np.uint64)
    for column in rows.T:
        hashes = (hashes + column) * np.uint64(0x9E3779B97F4A7C15)
        hashes ^= hashes >> np.uint64(31)
    return hashes


def draw_from(weights: Floats, rng: np.random.Generator) -> int:
    """A random index, in proportion to the weights. `rng.choice` spends longer on its checks."""
    cumulative = np.cumsum(weights)
    return int(cumulative.searchsorted(rng.random() * cumulative[-1], "right"))
