"""One model, indexed for inference: it makes the slots, and remembers what has been worked out."""

from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from lmsolve.cache import Cache
from lmsolve.inference.cells import Cells
from lmsolve.inference.kinds import Likeness, likeness
from lmsolve.inference.lattice import Lattice
from lmsolve.inference.listed import Listed, WordIndex
from lmsolve.inference.ranking import heaviest
from lmsolve.inference.slot import Slot
from lmsolve.inference.unlisted import Spellings, Unlisted
from lmsolve.lm.model import Model
from lmsolve.lm.symbols import END, UNKNOWN, Floats

CACHED_BYTES = 2**28
CACHED_BOARDS = 2**14  # whose letters are kept, at about 1 kB each
_LIGHT = 2**15  # bytes, up to which an entry is kept the first time
_OVERHEAD = 2000  # bytes in the objects around an entry's arrays


class Lexicon:
    """Threads may share it. It does not hold the model itself, so it goes when the model does."""

    def __init__(self, model: Model) -> None:
        self.words, self._spelling = model.words, model.spelling
        self._novelty, self._listed = float(model.novelty), WordIndex(model.vocabulary)
        self.cache: Cache[Any] = Cache(CACHED_BYTES, _weigh, _LIGHT)
        self.letters: Cache[Floats] = Cache(CACHED_BOARDS)
        self._by_length: Cache[Any] = Cache(1000)

    @staticmethod
    def of(model: Model) -> "Lexicon":
        return _LEXICONS.get(model) or _LEXICONS.setdefault(model, Lexicon(model))

    def slot(self, cells: Cells, width: int | None) -> Slot:
        """Past the `width` likeliest, listed words join the unlisted ones, with all their mass."""
        if not cells.shown:  # a number: an unlisted word that costs nothing to spell
            return self.marker(UNKNOWN)
        fitting = words = self._listed.fitting(cells)
        nothing = Spellings(fitting.spellings[:0], np.empty(0))
        listed, scale, named = nothing, 0.0, []
        if self._novelty == 1:
            words = Listed(fitting.ids[:0], nothing.codes)
        elif width and len(fitting.ids) > width:
            prior = (1 - self._novelty) * self.prior(fitting) / self.goes_on
            kept = np.zeros(len(prior), bool)
            kept[np.argmax(prior)] = kept[heaviest(prior, width)[0]] = True
            words = Listed(fitting.ids[kept], fitting.spellings[kept])
            named.append(Spellings(fitting.spellings[~kept], prior[~kept]))
        if self._novelty and (END in cells.shown or not len(fitting.ids)):
            listed = Spellings(fitting.spellings, self._spelled(fitting))
            scale = self._novelty * self._spelling.letter_weight
            if len(self._derived.vocabulary):
                ids, codes = self._derived.fitting(cells)
                named.append(
                    Spellings(codes, self._novelty * self._spelling.derived.probability[ids])
                )
        if scale or named:
            unlisted = Unlisted(self._lattice, scale, cells, listed, *named)
            if unlisted.mass:
                return Slot(cells, words, 1 - self._novelty, unlisted)
        if len(words.ids):
            return Slot(cells, words, 1 - self._novelty)
        return Slot(cells, words, 1.0, Unlisted(self._lattice, 1.0, cells, nothing), possible=False)

    def marker(self, word: int) -> Slot:
        """The slot of START, END or UNKNOWN, which has no cells."""
        cells = Cells(b"", bytes(self._listed.vocabulary.codec.size))
        return Slot(cells, Listed(np.array([word], np.int32), np.empty((1, 0), np.uint8)), 1.0)

    @cached_property
    def goes_on(self) -> float:
        """The probability that some word comes, where there is no context."""
        return 1 - float(self.words.prior(slice(END, END + 1))[0])

    def prior(self, words: Listed) -> Floats:
        """The probability of some listed words, where there is no context."""
        ids = self._ids(words)
        every = self._by_length.get(
            ("prior", ids), lambda: self.words.prior(slice(ids.start, ids.stop))
        )
        prior: Floats = every[words.ids - ids.start]
        return prior

    def likeness(self, length: int) -> Likeness:
        ids = self._listed.vocabulary.ids(length)
        alike: Likeness = self._by_length.get(ids, lambda: likeness(self.words.mixture(), ids))
        return alike

    def _spelled(self, words: Listed) -> Floats:
        """The letter model's probability of some listed words."""
        ids, matrix = self._ids(words), self._listed.vocabulary.matrix
        every = self._by_length.get(
            ("spelled", ids), lambda: self._lattice.probabilities(matrix(words.spellings.shape[1]))
        )
        spelled: Floats = every[words.ids - ids.start]
        return spelled

    def _ids(self, words: Listed) -> range:
        return self._listed.vocabulary.ids(words.spellings.shape[1])

    @cached_property
    def _lattice(self) -> Lattice:
        return Lattice(self._spelling.letters)

    @cached_property
    def _derived(self) -> WordIndex:
        return WordIndex(self._spelling.derived.vocabulary)


def _weigh(entry: Any) -> int:
    return int(entry.nbytes) + _OVERHEAD


_LEXICONS: WeakKeyDictionary[Model, Lexicon] = WeakKeyDictionary()
