"""Turning texts into word numbers, a block at a time, so that no list of all their words is made.

No word holds a space. So the texts are first cut into runs between spaces, which is quick, and
only the number of each run is kept. Then each distinct run is tokenised once: `Mill.` becomes the
word `mill` and the end of a sentence, however often it came.
"""

import re
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count, filterfalse, islice
from typing import AnyStr, Protocol

import numpy as np
import regex

from lmsolve import text
from lmsolve.arrays import PIECE, gather, in_threads, pieces
from lmsolve.corpus.documents import blocks
from lmsolve.corpus.kinds import STOP
from lmsolve.corpus.records import Entries, Ints

# The numbers of what is not a word. The words follow.
TEXT_END, SENTENCE_END, RUN_END, GAP = 0, 1, 2, 3
_TEXT_END, _SENTENCE_END, _RUN_END = "\0", "\t", "\n"
_TOKEN = regex.compile(f"{text.TEXT_TOKEN.pattern}|[{_TEXT_END}{_SENTENCE_END}{_RUN_END}]")
_SPACE = re.compile(r"[ \n]")
_FIRST_RUN = 0
_TEXTS_AT_ONCE, _CHARACTERS_AT_ONCE = 2**16, 2**20
COMPILED_FROM = 2**22  # bytes of text. Up to here a dict takes a fifth of a second.


def word_numbers() -> dict[str, int]:
    """A dict that gives each new word the next number."""
    markers = {
        _TEXT_END: TEXT_END,
        _SENTENCE_END: SENTENCE_END,
        _RUN_END: RUN_END,
        text.NUMBER: GAP,
    }
    return defaultdict(count(len(markers)).__next__, markers)


def numbered(names: Sequence[AnyStr], numbers: dict[AnyStr, int]) -> Ints:
    return np.fromiter(map(numbers.__getitem__, names), np.int32, len(names))


class Numberer(Protocol):
    def numbers(self, block: bytes) -> Ints:
        """The number of each run in a block that ends in white space. A new run gets the next."""

    def runs(self) -> bytes:
        """The distinct runs in the order of their numbers, each with a space after it."""


class RunDict:
    def __init__(self) -> None:
        self._numbers: dict[bytes, int] = defaultdict(count().__next__)

    def numbers(self, block: bytes) -> Ints:
        return numbered(block.split(), self._numbers)

    def runs(self) -> bytes:
        return b" ".join([*self._numbers, b""])


class Runs:
    """The texts of all the inputs that are spelled and cut into sentences `like` one of them."""

    def __init__(self, like: Entries) -> None:
        self._like = like._replace(texts=(), weights=(), categories=())
        self._numberer: Numberer = RunDict()
        self._numberer.numbers(f"{_TEXT_END} ".encode())  # so that it is the first run
        self._runs = array("i")  # it grows in place, where a list of arrays would scatter memory
        self._bytes = 0

    def add(self, texts: Iterable[str], advance: Callable[[int], None]) -> int:
        """Take in some texts and say how many they were. `advance` hears of each block's words."""
        added = 0
        # One thread numbers a block while this one prepares the next.
        for numbers in in_threads(self._numbers, _blocks(iter(texts)), threads=1):
            self._runs.frombytes(numbers.tobytes())
            ends = int(np.count_nonzero(numbers == _FIRST_RUN))
            advance(len(numbers) - ends)
            added += ends
        return added

    def words(self, numbers: dict[str, int]) -> Iterator[Ints]:
        """The texts as `numbers` of their words, gaps and ends. This empties the object."""
        typed = self._numberer.runs().decode(errors="surrogatepass")
        self._numberer = RunDict()
        cut = (self._cut(block, numbers) for block in blocks(typed, _SPACE))
        held = np.concatenate([np.zeros(0, np.int32), *cut])
        held = _as_words(numbers)[held]
        ends = np.flatnonzero(held == RUN_END).astype(np.int32)
        sizes = np.diff(ends, prepend=np.int32(-1)) - 1
        starts = ends - sizes
        runs, self._runs = np.frombuffer(self._runs, np.int32), array("i")
        parts = (runs[piece] for piece in pieces(len(runs), PIECE // 2))
        yield from in_threads(lambda some: gather(held, starts[some], sizes[some]), parts)

    def _numbers(self, block: bytes) -> Ints:
        self._bytes += len(block)
        if self._bytes > COMPILED_FROM and isinstance(self._numberer, RunDict):
            from lmsolve.corpus.run_table import RunTable

            self._numberer = RunTable(self._numberer.runs())
        return self._numberer.numbers(block)

    def _cut(self, runs: str, numbers: dict[str, int]) -> Ints:
        """The numbers of what the runs hold, with RUN_END after each run."""
        joined = runs.replace(" ", _RUN_END)
        if self._like.kind == "text":
            joined = STOP.sub(_SENTENCE_END, self._like.language.lower(joined))
        joined = self._like.spelled(joined)
        bare = joined.replace(text.APOSTROPHE, "")
        if bare.replace(_RUN_END, "").isalpha() and _RUN_END * 2 not in _RUN_END + bare:
            words = numbered(joined.split(), numbers)  # each run is one word as it stands
            return np.column_stack([words, np.full_like(words, RUN_END)]).ravel()
        return numbered(_TOKEN.findall(joined), numbers)


def _as_words(numbers: dict[str, int]) -> Ints:
    """For each token, the number of the word that a model sees: `&` is `and`, and `66` is a gap."""
    tokens = filterfalse(str.isalpha, islice(numbers, GAP + 1, None))  # which is quick, and few
    odd = [token for token in tokens if not token[0].isalpha()]
    seen = numbered(list(map(text.as_word, odd)), numbers)
    words = np.arange(len(numbers), dtype=np.int32)
    words[numbered(odd, numbers)] = seen
    return words


def _blocks(texts: Iterator[str]) -> Iterator[bytes]:
    """The texts in UTF-8, each with its end marked."""
    while batch := list(islice(texts, _TEXTS_AT_ONCE)):
        joined = f" {_TEXT_END} ".join([*batch, ""])
        if joined.count(_TEXT_END) > len(batch):  # some text has that character in it
            joined = "".join(f"{each.replace(_TEXT_END, '*')} {_TEXT_END} " for each in batch)
        for block in blocks(joined, _SPACE, _CHARACTERS_AT_ONCE):  # one text may be a whole book
            yield block.encode(errors="surrogatepass")
