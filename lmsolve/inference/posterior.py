"""What a model believes about a board. Every question about a game is asked of this."""

import logging
from dataclasses import replace
from functools import lru_cache, reduce

import numpy as np

from lmsolve.board import Answer, Board, Letter
from lmsolve.errors import InputError
from lmsolve.inference import phrases
from lmsolve.inference.cells import cells_of
from lmsolve.inference.chain import Chain, Independent
from lmsolve.inference.slot import Slots
from lmsolve.lm.model import Model
from lmsolve.lm.symbols import END, START, Codes, Floats
from lmsolve.text import BLANK

WIDTH = 4000
MAX_ANSWERS = 2000
_BEAM = 100  # phrases searched beyond those asked for
_LEAST_LEFT = 1e-13  # what rejected answers must leave, for it to be more than rounding


class Posterior:
    """The model's distribution over the phrases that fit a board.

    `width` is how many listed words are kept for each word of the board, and all other pruning
    follows it: the wider, the nearer to exact. Where the model allows nothing for some word, the
    board is not `possible`: there are no answers, and the letter model fills that word.
    """

    def __init__(self, model: Model, board: Board, width: int = WIDTH) -> None:
        if width < 1:
            raise InputError(f"the width must be 1 or more, not {width}")
        self.model, self.board = model, board.spelled(model.alphabet)
        if board.category and not model.knows_category(board.category):
            _notice_unknown(board.category)
        self.uncalled = self.board.uncalled(model.alphabet)
        self._codes = model.codec.encode("".join(self.uncalled)).astype(np.intp)
        self._worth: tuple[Floats, Floats] | None = None
        slots = Slots.of(model)
        self._slots = [slots.get(w, width) for w in cells_of(self.board, model.codec, self._codes)]
        mixture = model.words.mixture(board.category)
        self._chain = (
            Independent(mixture, self._slots)
            if model.words.context_free
            else Chain(mixture, self._slots, 1 + width // 4)
        )
        # The chain knows nothing of rejected answers: they are taken out of each figure after it.
        self._wrong, self._wrong_mass = self._rejected()
        self._left = 1 - sum(self._wrong_mass.tolist())
        self.possible = self._left > _LEAST_LEFT and all(slot.possible for slot in self._slots)
        if not self.possible:
            self._wrong, self._wrong_mass, self._left = self._wrong[:0], self._wrong_mass[:0], 1

    def letters(self) -> list[Letter]:
        """Every letter not yet called, in the alphabet's order."""
        hit, bits = self.worth()
        return list(map(Letter, self.uncalled, hit.tolist(), bits.tolist()))

    def worth(self) -> tuple[Floats, Floats]:
        """The same as two arrays, which run over `uncalled`: hits and bits."""
        if self._worth is None:
            self._worth = self._weigh()
        return self._worth

    def _weigh(self) -> tuple[Floats, Floats]:
        codes, pairs = self._codes, list(zip(self._slots, self._chain.marginals, strict=True))
        if len(self._wrong):
            absent = (self._wrong[:, :, None] != codes).all(axis=1)
            miss = (self._misses() - self._wrong_mass @ absent) / self._left
            bits = [
                slot.bits_without(marginal, wrong, self._wrong_mass)
                for (slot, marginal), wrong in zip(pairs, self._split(self._wrong), strict=True)
            ]
        else:
            tallies = [slot.tally(marginal) for slot, marginal in pairs]
            misses, bits = [t.miss for t in tallies], [t.bits for t in tallies]
            independent = self.model.words.context_free
            miss = reduce(np.multiply, misses)[codes] if independent else self._misses()
        return np.maximum(1 - np.maximum(miss, 0), 0), reduce(np.add, bits)[codes]

    def blanks(self) -> Floats:
        """Blanks × the model's alphabet: the probability that each blank holds each letter."""
        pairs = zip(self._slots, self._chain.marginals, strict=True)
        contents = np.concatenate([slot.contents(marginal) for slot, marginal in pairs])
        for filled, mass in zip(self._wrong, self._wrong_mass, strict=True):
            contents[np.arange(len(filled)), filled] -= mass
        columns = self.model.codec.encode(self.model.alphabet)
        return np.clip(contents[:, columns] / self._left, 0, 1)

    def answers(self, k: int = 5) -> list[Answer]:
        """The `k` likeliest whole phrases, punctuated as the board is."""
        if not 0 <= k <= MAX_ANSWERS:
            raise InputError(f"ask for 0 to {MAX_ANSWERS} answers, not {k}")
        filled, probabilities = self.fillings(_BEAM + k)
        template = self.board.pattern.replace("{", "{{").replace("}", "}}").replace(BLANK, "{}")
        texts = (template.format(*self.model.codec.decode(row)) for row in filled[:k])
        return list(map(Answer, texts, probabilities.tolist()))

    def probability(self, text: str) -> float:
        """The probability that the secret is this phrase."""
        if not (self.possible and self.board.fits(text)):
            return 0.0
        score = self.model.score(text, self.board.category) - self._chain.log_total
        empty = np.array([[END, START, END]], np.int32)
        scale = 1 - self.model.words.probabilities(empty, self.board.category)[0]
        return min(float(np.exp2(score) * scale / self._left), 1.0)

    def words(self, i: int, k: int = 5) -> list[Answer]:
        """The `k` likeliest spellings of the i-th word."""
        codes, probabilities = self.spellings(i)
        return list(map(Answer, map(self.model.codec.decode, codes[:k]), probabilities.tolist()))

    def fillings(self, count: int) -> tuple[Codes, Floats]:
        """About `count` likeliest phrases: the codes in their blanks, and their probabilities."""
        if not self.possible:
            return self._wrong[:0], np.empty(0)
        filled, probabilities = phrases.best_phrases(
            self.model, self.board.category, self._slots, self._chain, count + len(self._wrong)
        )
        open_ = ~(filled[:, None] == self._wrong).all(axis=2).any(axis=1)
        left = max(self._left, float(probabilities[open_].sum()))
        return filled[open_], probabilities[open_] / left

    def spellings(self, i: int, unlisted: int = 300) -> tuple[Codes, Floats]:
        """The codes and probabilities of what the i-th word may be, likeliest first.

        They sum to less than 1 by what the unlisted spellings that are left out come to.
        """
        slot, marginal = self._slots[i], self._chain.marginals[i]
        words = phrases.options(slot, marginal, max(len(slot.spellings) + unlisted, 1))
        kept = np.ones(len(words.spellings))  # the part of each that no rejected answer takes
        if len(self._wrong):
            wrong = self._split(self._wrong)[i]
            taken = self._wrong_mass / np.maximum(marginal @ slot.indicators(wrong), 1e-300)
            for filled, part in zip(wrong, taken, strict=True):
                kept[(words.spellings[:, slot.blanks] == filled).all(axis=1)] -= part
        probabilities = words.probabilities * kept * (kept > 1e-12) / self._left
        order = np.argsort(-probabilities, kind="stable")[: np.count_nonzero(probabilities)]
        return words.spellings[order], probabilities[order]

    def _misses(self) -> Floats:
        """For each uncalled letter, the probability that no word has it, were none rejected."""
        return self._chain.expect([slot.absences(self._codes) for slot in self._slots])

    def _rejected(self) -> tuple[Codes, Floats]:
        """The rejected answers that would otherwise fit, as fillings, and their probabilities."""
        board = self.board
        if not board.rejected:
            return np.empty((0, board.pattern.count(BLANK)), np.uint8), np.empty(0)
        blanks = [i for i, square in enumerate(board.pattern) if square == BLANK]
        answers = filter(replace(board, rejected=()).fits, board.rejected)
        fillings = ("".join(answer[i] for i in blanks) for answer in answers)
        fitting = [filling for filling in fillings if set(filling).issubset(self.uncalled)]
        wrong = self.model.codec.encode("".join(fitting)).reshape(len(fitting), len(blanks))
        parts = zip(self._slots, self._split(wrong), strict=True)
        return wrong, self._chain.expect([slot.indicators(part) for slot, part in parts])

    def _split(self, fillings: Codes) -> list[Codes]:
        """Fillings cut into each slot's blanks."""
        return np.split(fillings, np.cumsum([len(slot.blanks) for slot in self._slots])[:-1], 1)


@lru_cache(maxsize=256)
def _notice_unknown(category: str) -> None:
    logging.getLogger("lmsolve").info(
        "the model does not know the category %r, so the whole model answers", category
    )
