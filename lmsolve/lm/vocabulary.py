"""The listed words, kept as bytes: strings and a dict would take longer to build than a guess."""

from collections.abc import Iterator, Sequence
from typing import Self

import numpy as np
from numpy.typing import NDArray

from lmsolve.errors import InputError
from lmsolve.kernels import kernel
from lmsolve.lm.symbols import END, FIRST, MARKERS, UNKNOWN, Codec, Codes, Floats, Ints


class Vocabulary:
    """Words by length, then by spelling. A word's id is its rank, counted from FIRST.

    codes:  the words' letters, run together
    counts: how many words there are of length 0, 1, 2, ...
    """

    def __init__(self, codec: Codec, codes: Codes, counts: Ints) -> None:
        self.codec, self.codes, self.counts = codec, codes, counts
        self._first_id = np.cumsum([FIRST, *counts]).tolist()
        self._first_code = np.cumsum([0, *(counts * np.arange(len(counts)))]).tolist()
        self.size: int = self._first_id[-1]

    @classmethod
    def of(cls, codec: Codec, words: Sequence[str]) -> Self:
        """The vocabulary of those words that the codec can spell."""
        groups = {}
        for _, matrix in _by_length(*codec.encode_all(words)):
            distinct = np.unique(as_strings(matrix[(matrix != UNKNOWN).all(axis=1)]))
            groups[matrix.shape[1]] = distinct
        counts = [len(groups.get(length, ())) for length in range(max(groups, default=0) + 1)]
        codes = np.frombuffer(b"".join(group.tobytes() for group in groups.values()), np.uint8)
        return cls(codec, codes.copy(), np.array(counts, np.int32))

    def check(self) -> None:
        if self.counts[0] or self.counts.min() < 0 or self._first_code[-1] != len(self.codes):
            raise InputError("the word lengths do not add up")
        if self.codes.min(initial=FIRST) < FIRST or self.codes.max(initial=0) >= self.codec.size:
            raise InputError("a word has a letter outside the alphabet")
        for length in np.flatnonzero(self.counts):
            spellings = as_strings(self.matrix(int(length)))
            if (spellings[1:] <= spellings[:-1]).any():
                raise InputError("the words are out of order")

    def __len__(self) -> int:
        return self.size - FIRST

    def __contains__(self, word: str) -> bool:
        return bool(self.find([word])[0] != UNKNOWN)

    def __iter__(self) -> Iterator[str]:
        for length in range(1, len(self.counts)):
            text = self.codec.decode(self.matrix(length))
            yield from (text[i : i + length] for i in range(0, len(text), length))

    def lengths(self) -> Ints:
        return np.repeat(np.arange(len(self.counts), dtype=np.int32), self.counts)

    def ids(self, length: int) -> range:
        return (
            range(*self._first_id[length : length + 2]) if length < len(self.counts) else range(0)
        )

    def matrix(self, length: int) -> Codes:
        """The words of one length, a row each."""
        start = self._first_code[min(length, len(self.counts))]
        count = len(self.ids(length))
        return self.codes[start : start + count * length].reshape(count, length)

    def word(self, word_id: int) -> str:
        if word_id < FIRST:
            return MARKERS[word_id]
        length = int(np.searchsorted(self._first_id, word_id, "right")) - 1
        return self.codec.decode(self.matrix(length)[word_id - self._first_id[length]])

    def spellings(self, ids: Ints) -> Codes:
        """A row of codes for each word id, filled up with END."""
        first_id, first_code = np.array(self._first_id), np.array(self._first_code)
        lengths = first_id.searchsorted(ids, "right") - 1
        starts = first_code[lengths] + (ids - first_id[lengths]) * lengths
        cells = np.arange(lengths.max(initial=0))
        codes: Codes = self.codes.take(starts[:, None] + cells, mode="clip")
        codes[cells >= lengths[:, None]] = END
        return codes

    def find(self, words: Sequence[str]) -> Ints:
        """The id of each word, or UNKNOWN."""
        return self.find_codes(*self.codec.encode_all(words))

    def find_codes(self, codes: Codes, lengths: Ints) -> Ints:
        """The same for words whose codes are run together."""
        found = np.full(len(lengths), UNKNOWN, np.int32)
        for rows, matrix in _by_length(codes, lengths):
            found[rows] = self.find_spellings(matrix)
        return found

    def find_spellings(self, spellings: Codes) -> Ints:
        """The id of each row of codes, or UNKNOWN."""
        ids = self.ids(spellings.shape[1])
        if not ids:
            return np.full(len(spellings), UNKNOWN, np.int32)
        listed, sought = as_strings(self.matrix(spellings.shape[1])), as_strings(spellings)
        rank = np.minimum(np.searchsorted(listed, sought), len(listed) - 1)
        return np.where(listed[rank] == sought, ids.start + rank, UNKNOWN).astype(np.int32)

    def branches(self, prefix: Codes, weights: Floats) -> Floats:
        """Sum the weights, by id, of the words that start with `prefix`, by the code that follows.

        The prefix itself, if it is a word, comes under END.
        """
        return _branches(self.codes, self.counts, prefix, weights, self.codec.size)


@kernel
def _branches(codes: Codes, counts: Ints, prefix: Codes, weights: Floats, size: int) -> Floats:
    sums = np.zeros(size)
    first_id, first_code = FIRST, 0
    for length in range(len(counts)):
        # The words of one length are sorted, so each letter of the prefix narrows a run of them.
        low, high = 0, counts[length] if length >= len(prefix) else 0
        for depth in range(len(prefix) if high else 0):
            column = codes[first_code + depth :: length][low:high]
            high = low + np.searchsorted(column, prefix[depth], "right")
            low += np.searchsorted(column, prefix[depth], "left")
        for rank in range(low, high):
            at = first_code + rank * length + len(prefix)
            sums[codes[at] if length > len(prefix) else END] += weights[first_id + rank]
        first_id += counts[length]
        first_code += counts[length] * length
    return sums


def as_strings(matrix: Codes) -> NDArray[np.bytes_]:
    return np.ascontiguousarray(matrix).view(f"S{matrix.shape[1]}")[:, 0]


def _by_length(codes: Codes, lengths: Ints) -> Iterator[tuple[NDArray[np.intp], Codes]]:
    """Words that were run together, as (their positions, a matrix) for each length."""
    starts = np.cumsum(lengths) - lengths
    for length in np.unique(lengths[lengths > 0]):
        rows = np.flatnonzero(lengths == length)
        yield rows, np.lib.stride_tricks.sliding_window_view(codes, int(length))[starts[rows]]
