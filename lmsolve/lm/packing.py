"""A model's arrays, n-grams and vocabularies as the narrow arrays of its file, and back."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lmsolve.arrays import in_threads, pieces
from lmsolve.errors import InputError
from lmsolve.lm.archive import Arrays
from lmsolve.lm.ngram import NGram
from lmsolve.lm.symbols import Codec, Floats, Ints
from lmsolve.lm.vocabulary import Vocabulary


class Packer:
    def __init__(self) -> None:
        self.arrays: Arrays = {}

    def array(self, name: str, array: NDArray[Any]) -> None:
        if array.dtype.kind == "f":  # few distinct values, as a rule: store each once
            self.arrays[f"{name}.values"], array = _indexed(array)
        narrow = np.min_scalar_type(array.max(initial=0))
        same = narrow.itemsize == array.itemsize  # then it needs no copy, as none is negative
        self.arrays[name] = array.view(narrow) if same else array.astype(narrow)

    def ngram(self, name: str, ngram: NGram) -> None:
        self.array(f"{name}.children", np.diff(ngram.first[: ngram.levels[-1].start + 1]))
        self.array(f"{name}.higher", ngram.symbol[1 + ngram.size :])
        self.array(f"{name}.share", ngram.share)

    def vocabulary(self, name: str, vocabulary: Vocabulary) -> None:
        self.array(f"{name}.codes", vocabulary.codes)
        self.array(f"{name}.counts", vocabulary.counts)


def _indexed(floats: Floats) -> tuple[Floats, NDArray[Any]]:
    """`np.unique` with its inverse, a piece at a time. It is quick where the values are few."""
    parts = [floats[piece] for piece in pieces(len(floats))]
    values = np.unique(np.concatenate(list(in_threads(np.unique, parts))))
    narrow = np.min_scalar_type(len(values))
    places = in_threads(lambda part: values.searchsorted(part).astype(narrow), parts)
    return values, np.concatenate(list(places))


class Unpacker:
    """N-grams and vocabularies are checked as they are unpacked."""

    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self.arrays = arrays

    def ints(self, name: str) -> Ints:
        return self._take(name).astype(np.int32)

    def floats(self, name: str) -> Floats:
        values = self._take(f"{name}.values", "f").astype(np.float64, copy=False)
        return np.asarray(values[self._take(name)])

    def ngram(self, name: str) -> NGram:
        share, children = self.floats(f"{name}.share"), self._take(f"{name}.children")
        first = np.zeros(len(share) + 1, np.int32)
        first[0], first[1 : len(children) + 1] = 1, children
        if f"{name}.symbol" in self.arrays:  # formats 1 and 2 spell out the unigrams' symbols too
            symbol = self.ints(f"{name}.symbol")
        else:
            higher = self._take(f"{name}.higher")
            unigrams = np.arange(-1, len(share) - len(higher) - 1, dtype=np.int32).clip(min=0)
            symbol = np.concatenate([unigrams, higher], dtype=np.int32, casting="unsafe")
        ngram = NGram(np.cumsum(first, out=first), symbol, share)
        ngram.check()
        return ngram

    def vocabulary(self, name: str, codec: Codec) -> Vocabulary:
        codes = self._take(f"{name}.codes").astype(np.uint8, copy=False)
        vocabulary = Vocabulary(codec, codes, self.ints(f"{name}.counts"))
        vocabulary.check()
        return vocabulary

    def _take(self, name: str, kind: str = "u") -> NDArray[Any]:
        array = self.arrays[name]
        if array.ndim != 1 or array.dtype.kind != kind:
            raise InputError(f"{name} has the wrong type")
        return array
