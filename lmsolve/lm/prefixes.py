"""The next letter under the whole model, from the mass of the words that start with a prefix."""

from typing import NamedTuple

import numpy as np

from lmsolve.errors import InputError
from lmsolve.lm.spelling import SpellingModel
from lmsolve.lm.symbols import END, FIRST, MARKERS, UNKNOWN, Floats
from lmsolve.lm.words import History, WordModel
from lmsolve.text import NUMBER

MAX_LETTERS = 1000  # in a word
_UNDERFLOW = 1e-280  # no listed or derived word is this unlikely, but a long spelling can be


class Prefixes(NamedTuple):
    """The parts of a `Model`, and the category to ask them about."""

    words: WordModel
    spelling: SpellingModel
    novelty: float
    category: str | None

    def following(self, history: History, begun: str) -> dict[str, float]:
        """What comes after the first letters of a word. All is 0 if no word starts with them."""
        if len(begun) > MAX_LETTERS:
            raise InputError(f"a word has at most {MAX_LETTERS} letters")
        vocabulary = self.spelling.vocabulary
        row = self._branches(history, begun)
        row /= row.sum() or 1
        word = vocabulary.find_spellings(vocabulary.codec.encode(begun)[None]).item()
        ends = self.words.ending([*history, word], self.category)
        return dict(zip(vocabulary.codec.symbols, row[FIRST:].tolist(), strict=True)) | {
            " ": float(row[END]) * (1 - ends),
            MARKERS[END]: float(row[END]) * ends,
            MARKERS[UNKNOWN]: float(row[UNKNOWN]),
        }

    def _branches(self, history: History, begun: str) -> Floats:
        """In proportion, the mass of the words that go on with each code, or with END stop."""
        vocabulary = self.spelling.vocabulary
        if begun == NUMBER:
            return np.eye(1, vocabulary.codec.size, END).ravel()
        prefix = vocabulary.codec.encode(begun)
        listed = self.words.following(history, self.category)
        row = (1 - self.novelty) * vocabulary.branches(prefix, listed)
        if not self.novelty:
            return row
        row += self.novelty * (1 - listed[END]) * self.spelling.branches(prefix)
        return row if row.sum() > _UNDERFLOW else self.spelling.letters.following(prefix)
