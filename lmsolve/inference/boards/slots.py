"""Making a model's slots, and remembering what has been worked out: games open alike."""

from collections.abc import Callable, Hashable
from functools import cached_property
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from lmsolve.inference.boards.cells import Cells
from lmsolve.inference.boards.listed import Listed, WordIndex
from lmsolve.inference.boards.slot import Slot
from lmsolve.inference.boards.unlisted import Unlisted, WeightedWords
from lmsolve.inference.index import ModelIndex
from lmsolve.inference.lattice import Speller
from lmsolve.inference.ranking import heaviest
from lmsolve.lm.letters import LetterModel
from lmsolve.lm.model import Model
from lmsolve.lm.ngram import NGram
from lmsolve.lm.symbols import END, FIRST, UNKNOWN, Codes, Floats
from lmsolve.memory import Memory

CACHED_BYTES = 2**28  # of slots
CACHED_BOARDS = 2**14  # whose letters are kept, at about 1 kB each
_WIDTHS = 2  # at which one model is indexed at a time
_NGRAMS = 100  # of letters that a width allows, for each word that it allows
_RECURRING = 4  # the most symbols that are ruled out of a slot which is remembered
_OVERHEAD = 8000  # bytes in the objects around an entry's arrays

Made = TypeVar("Made")


class Slots:
    """Threads may share it. It does not hold the model itself, so it goes when the model does."""

    def __init__(self, model: Model, width: int | None) -> None:
        self.index, self._width = ModelIndex.of(model), width
        if width:
            self.index = ModelIndex(model, _cut(model.letters, width * _NGRAMS))
        self._listed = WordIndex(model.vocabulary)
        self.memory: Memory[Any] = Memory(CACHED_BYTES, _weigh)
        self.letters: Memory[Floats] = Memory(CACHED_BOARDS)

    @staticmethod
    def of(model: Model, width: int | None = None) -> "Slots":
        by_width = _SLOTS.get(model) or _SLOTS.setdefault(model, Memory(_WIDTHS))
        return by_width.get(width, lambda: Slots(model, width))

    @cached_property
    def prior(self) -> Floats:
        """The probability of each word id where there is no context. UNKNOWN's is of any word."""
        prior = self.index.words.prior()
        prior[UNKNOWN] = 1 - prior[END]
        return prior

    def remembered(self, cells: Cells, key: Hashable, make: Callable[[], Made]) -> Made:
        """What is made of a slot. Late in a game slots seldom recur, and are not worth the room."""
        if END in cells.shown and cells.free.count(False) > FIRST + _RECURRING:
            return make()
        made: Made = self.memory.get((cells, key), make)
        return made

    def slot(self, cells: Cells, rule: Speller | None = None) -> Slot:
        """A `rule` is an automaton of this one word, which reads only what fits the cells."""
        if not cells.shown:  # a number: an unlisted word that costs nothing to spell
            return Slot(
                cells, Listed(np.array([UNKNOWN], np.int32), np.empty((1, 0), np.uint8)), 1.0
            )
        novelty, (fitting, weights) = self.index.novelty, _kept(self._listed.fitting(cells), rule)
        (ids, spellings), named = fitting, []
        factors: Floats | float
        if novelty == 1:
            ids, spellings, factors = ids[:0], spellings[:0], 0.0
        elif self._width and len(ids) > self._width:
            mass = (1 - novelty) * weights * self.prior[ids] / self.prior[UNKNOWN]
            kept = np.zeros(len(ids), bool)
            kept[heaviest(mass, self._width, floor=-1)[0]] = True
            named.append(WeightedWords(spellings[~kept], mass[~kept]))
            factors = np.broadcast_to((1 - novelty) * weights, len(ids))[kept]
            ids, spellings = ids[kept], spellings[kept]
        else:
            factors = (1 - novelty) * weights
        words, unlisted = Listed(ids, spellings), None
        if novelty and (END in cells.shown or not len(fitting.ids)):
            listed = WeightedWords(fitting.spellings, self.index.spelled(fitting.ids) * weights)
            scale = novelty * self.index.spelling.letter_weight
            named += self._derived(cells, rule)
            unlisted = Unlisted(self.index, cells, rule, scale, listed, *named)
        elif named:
            unlisted = Unlisted(self.index, cells, rule, 0.0, _none(cells), *named)
        if unlisted and unlisted.mass:
            return Slot(cells, words, factors, unlisted)
        if len(ids) or rule:
            return Slot(cells, words, factors)
        anything = Unlisted(self.index, cells, None, 1.0, _none(cells))
        return Slot(cells, words, 1.0, anything, possible=False)

    def _derived(self, cells: Cells, rule: Speller | None) -> list[WeightedWords]:
        vocabulary, probability = self.index.spelling.derived
        if not len(vocabulary):
            return []
        (ids, spellings), weights = _kept(self._derived_words.fitting(cells), rule)
        return [WeightedWords(spellings, self.index.novelty * probability[ids] * weights)]

    @cached_property
    def _derived_words(self) -> WordIndex:
        return WordIndex(self.index.spelling.derived.vocabulary)


def _kept(words: Listed, rule: Speller | None) -> tuple[Listed, Floats | float]:
    """The words that a rule allows, and the weight that it gives each."""
    if rule is None:
        return words, 1.0
    weights = _weights(rule, words.spellings)
    rows = np.flatnonzero(weights)
    return Listed(words.ids[rows], words.spellings[rows]), weights[rows]


def _weights(rule: Speller, spellings: Codes) -> Floats:
    """Read all the words at once. Each state holds the rows that reach it, and their weights."""
    spellings = np.pad(spellings, ((0, 0), (0, 1)), constant_values=END)
    reached, cell_of = np.zeros((len(rule.between), len(spellings))), {0: 0}
    reached[0] = 1
    for tail, head, weights in zip(rule.tails, rule.heads, rule.weights, strict=True):
        rows, cell_of[head] = np.flatnonzero(reached[tail]), cell_of[tail] + 1
        reached[head, rows] += reached[tail, rows] * weights[spellings[rows, cell_of[tail]]]
    return reached[-1]  # type: ignore[no-any-return]


def _none(cells: Cells) -> WeightedWords:
    return WeightedWords(np.empty((0, len(cells.shown)), np.uint8), np.empty(0))


def _cut(letters: LetterModel, most: int) -> LetterModel:
    """The letter model without the orders that take it past so many n-grams."""
    ngram = letters.ngram
    count = max(level.stop for level in ngram.levels if level.stop <= max(most, 1 + ngram.size))
    first = np.minimum(ngram.first[: count + 1], count)
    return LetterModel(letters.codec, NGram(first, ngram.symbol[:count], ngram.share[:count]))


def _weigh(entry: Any) -> int:
    return int(entry.nbytes) + _OVERHEAD


_SLOTS: WeakKeyDictionary[Model, Memory[Slots]] = WeakKeyDictionary()
