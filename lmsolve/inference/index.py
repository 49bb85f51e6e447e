"""One model, indexed for inference. Each part is worked out when it is first needed."""

from functools import cached_property, partial
from weakref import WeakKeyDictionary

import numpy as np

from lmsolve.inference.fragments.trie import WordTrie
from lmsolve.inference.graph import Indices
from lmsolve.inference.kinds import Keys, Kinds, kinds
from lmsolve.inference.lattice import LetterTrie
from lmsolve.inference.open_junction import OpenJunction
from lmsolve.inference.scratch import Scratch
from lmsolve.lm.letters import LetterModel
from lmsolve.lm.model import Model
from lmsolve.lm.symbols import END, Codes, Floats, Ints
from lmsolve.lm.words import Mixture
from lmsolve.memory import Memory

_SUMMARY_BYTES = 2**25


class ModelIndex:
    """Threads may share it. It does not hold the model itself, so it goes when the model does."""

    def __init__(self, model: Model, letters: LetterModel) -> None:
        self.words, self.spelling, self.letters = model.words, model.spelling, letters
        self.vocabulary, self.novelty = model.vocabulary, float(model.novelty)
        self._spelled = np.zeros(self.vocabulary.size)
        # Those of boards' lattices are small for the work that they save.
        self.summaries: Memory[Floats] = Memory(_SUMMARY_BYTES, _weigh)
        self.scratch = Scratch()
        self._keys: dict[int, Keys] = {}
        self._open: Memory[OpenJunction] = Memory(1)  # it is twice as large as the word n-grams

    @staticmethod
    def of(model: Model) -> "ModelIndex":
        return _INDEXES.get(model) or _INDEXES.setdefault(model, ModelIndex(model, model.letters))

    def kinds(self, mixture: Mixture, words: Ints, weights: Floats, groups: Ints) -> Kinds:
        if (alike := id(mixture.weight)) not in self._keys:  # as all categories often are
            self._keys[alike] = np.zeros(self.vocabulary.size, np.uint64)
        return kinds(mixture, self._keys[alike], words, weights, groups)

    def open_junction(self, mixture: Mixture, ids: Ints, first_node: int) -> OpenJunction:
        key = id(mixture), ids.tobytes(), first_node
        return self._open.get(key, partial(OpenJunction, mixture, ids, first_node))

    def spelled(self, ids: Ints) -> Floats:
        """The probability of some listed words under the letter model."""
        known: Floats = self._spelled.take(ids)
        if len(new := np.flatnonzero(known == 0)):
            codes = self.vocabulary.spellings(ids[new])
            lengths = np.count_nonzero(codes, axis=1).astype(np.int32)
            scores = self.letters.code_scores(codes[codes != END], lengths)
            known[new] = self._spelled[ids[new]] = np.exp2(scores)
        return known

    @cached_property
    def letter_trie(self) -> LetterTrie:
        return LetterTrie.of(self.letters)

    @cached_property
    def word_tries(self) -> tuple[WordTrie, WordTrie]:
        """Of the listed words, and of the derived ones."""
        return WordTrie.of(self.vocabulary), WordTrie.of(self.spelling.derived.vocabulary)

    @cached_property
    def known_codes(self) -> tuple[Codes, Indices]:
        """The listed words and then the derived ones, each with its END; and where each begins."""
        lists = self.vocabulary, self.spelling.derived.vocabulary
        lengths = np.concatenate([words.lengths() for words in lists])
        ends = np.cumsum(lengths)
        codes = np.insert(np.concatenate([words.codes for words in lists]), ends, END)
        return codes, ends - lengths + np.arange(len(lengths))


def _weigh(summary: Floats) -> int:
    return summary.nbytes + 500


_INDEXES: WeakKeyDictionary[Model, ModelIndex] = WeakKeyDictionary()
