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
from lmsolve.inference.unlisted import Unlisted, WeightedWords
from lmsolve.lm.letters import LetterModel
from lmsolve.lm.model import Model
from lmsolve.lm.ngram import NGram
from lmsolve.lm.symbols import END, UNKNOWN, Floats
from lmsolve.lm.vocabulary import Vocabulary
from lmsolve.lm.words import Mixture, WordModel

CACHED_BYTES = 2**28  # of slots, layers and links
CACHED_BOARDS = 2**14  # whose letters are kept, at about 1 kB each
_WIDTHS = 2  # at which one model is indexed at a time
_NGRAMS = 100  # of letters that a width allows, for each word that it allows
_OVERHEAD = 2000  # bytes in the objects around an entry's arrays


class Shelf:
    """Arrays over the listed words of one length, each worked out when it is first needed."""

    def __init__(
        self, vocabulary: Vocabulary, words: WordModel, letters: LetterModel, length: int
    ) -> None:
        self._ids, self._spellings = vocabulary.ids(length), vocabulary.matrix(length)
        self._words, self._letters, self.first = words, letters, self._ids.start
        self._likeness: dict[int, Likeness] = {}

    @cached_property
    def prior(self) -> Floats:
        """Their probabilities where there is no context."""
        return self._words.prior(slice(self.first, self._ids.stop))

    @cached_property
    def spelled(self) -> Floats:
        """Their probabilities under the letter model."""
        return self._letters.probabilities(self._spellings)

    def likeness(self, mixture: Mixture) -> Likeness:
        """Categories that weigh their components alike share it."""
        if id(mixture.weight) not in self._likeness:
            self._likeness[id(mixture.weight)] = likeness(mixture, self._ids)
        return self._likeness[id(mixture.weight)]


class ModelIndex:
    """Threads may share it. It does not hold the model itself, so it goes when the model does."""

    def __init__(self, model: Model, width: int | None) -> None:
        self.words, self._spelling, self._width = model.words, model.spelling, width
        self._letters = _cut(model.letters, width * _NGRAMS) if width else model.letters
        self._novelty, self._listed = float(model.novelty), WordIndex(model.vocabulary)
        self.cache: Cache[Any] = Cache(CACHED_BYTES, _weigh, recurring=True)
        self.letters: Cache[Floats] = Cache(CACHED_BOARDS)
        self._shelves: dict[int, Shelf] = {}

    @staticmethod
    def of(model: Model, width: int | None = None) -> "ModelIndex":
        by_width = _INDEXES.get(model) or _INDEXES.setdefault(model, Cache(_WIDTHS))
        return by_width.get(width, lambda: ModelIndex(model, width))

    def shelf(self, length: int) -> Shelf:
        if length not in self._shelves:
            parts = self._listed.vocabulary, self.words, self._letters
            self._shelves[length] = Shelf(*parts, length)
        return self._shelves[length]

    def slot(self, cells: Cells) -> Slot:
        if not cells.shown:  # a number: an unlisted word that costs nothing to spell
            return self.marker(UNKNOWN)
        fitting = self._listed.fitting(cells)
        words, left_out = self._choose(fitting)
        if (unlisted := self._unlisted(cells, fitting, left_out)) and unlisted.mass:
            return Slot(cells, words, 1 - self._novelty, unlisted)
        if len(words.ids):
            return Slot(cells, words, 1 - self._novelty)
        anything = Unlisted(self._lattice, 1.0, cells, WeightedWords(words.spellings, np.empty(0)))
        return Slot(cells, words, 1.0, anything, possible=False)

    def marker(self, word: int) -> Slot:
        """The slot of START, END or UNKNOWN, which has no cells."""
        cells = Cells(b"", bytes(self._listed.vocabulary.codec.size))
        return Slot(cells, Listed(np.array([word], np.int32), np.empty((1, 0), np.uint8)), 1.0)

    def _choose(self, fitting: Listed) -> tuple[Listed, list[WeightedWords]]:
        """The words that are candidates, and those past the width with their mass."""
        (ids, spellings), width = fitting, self._width
        if self._novelty == 1:
            return Listed(ids[:0], spellings[:0]), []
        if width is None or len(ids) <= width:
            return fitting, []
        shelf, kept = self.shelf(spellings.shape[1]), np.zeros(len(ids), bool)
        mass = (1 - self._novelty) * shelf.prior[ids - shelf.first] / self.goes_on
        kept[heaviest(mass, width, floor=-1)[0]] = True
        return Listed(ids[kept], spellings[kept]), [WeightedWords(spellings[~kept], mass[~kept])]

    def _unlisted(
        self, cells: Cells, fitting: Listed, named: list[WeightedWords]
    ) -> Unlisted | None:
        """All that is no candidate: the unlisted spellings, and the `named` ones."""
        ids, spellings = fitting
        if not self._novelty or (len(ids) and END not in cells.shown):
            if not named:
                return None
            return Unlisted(
                self._lattice, 0.0, cells, WeightedWords(spellings[:0], np.empty(0)), *named
            )
        if len(self._derived.vocabulary):
            derived, codes = self._derived.fitting(cells)
            mass = self._novelty * self._spelling.derived.probability[derived]
            named = [*named, WeightedWords(codes, mass)]
        shelf, scale = self.shelf(len(cells.shown)), self._novelty * self._spelling.letter_weight
        listed = WeightedWords(spellings, shelf.spelled[ids - shelf.first])
        return Unlisted(self._lattice, scale, cells, listed, *named)

    @cached_property
    def goes_on(self) -> float:
        """The probability that a word comes, with no context."""
        return 1 - float(self.words.prior(slice(END, END + 1))[0])

    @cached_property
    def _lattice(self) -> Lattice:
        return Lattice(self._letters)

    @cached_property
    def _derived(self) -> WordIndex:
        return WordIndex(self._spelling.derived.vocabulary)


def _cut(letters: LetterModel, most: int) -> LetterModel:
    """The letter model without the orders that take it past so many n-grams."""
    ngram = letters.ngram
    count = max(level.stop for level in ngram.levels if level.stop <= max(most, 1 + ngram.size))
    first = np.minimum(ngram.first[: count + 1], count)
    return LetterModel(letters.codec, NGram(first, ngram.symbol[:count], ngram.share[:count]))


def _weigh(entry: Any) -> int:
    return int(entry.nbytes) + _OVERHEAD


_INDEXES: WeakKeyDictionary[Model, Cache[ModelIndex]] = WeakKeyDictionary()
