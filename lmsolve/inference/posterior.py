"""What a model believes about a board. Every question about a game is asked of this."""

import logging
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from itertools import repeat
from typing import NamedTuple

import numpy as np

from lmsolve.board import Answer, Board, Letter, tidy
from lmsolve.display import ShownBelief
from lmsolve.errors import InputError
from lmsolve.inference import phrases
from lmsolve.inference.cells import cells_of
from lmsolve.inference.chain import Chain
from lmsolve.inference.independent import Independent
from lmsolve.inference.indexing import ModelIndex
from lmsolve.inference.ranking import heaviest
from lmsolve.inference.reveals import less, settle, summary
from lmsolve.inference.slot import Options
from lmsolve.languages import fold
from lmsolve.lm.model import Model
from lmsolve.lm.symbols import END, UNKNOWN, Codes, Floats
from lmsolve.text import BLANK

MAX_ANSWERS = 100_000
_ROUNDING = 1e-12  # a probability that is this near to 1 is 1
_LEAST = 5e-324  # what an answer keeps where its probability underflows


class _Sums(NamedTuple):
    """The joint knows nothing of rejected answers: they are taken out of each figure after it."""

    joint: Chain | Independent
    possible: bool
    wrong: list[Options]  # the rejected answers, a slot at a time; empty if there are none
    wrong_mass: Floats
    left: float


class Posterior(ShownBelief):
    """The model's distribution over the phrases that fit a board. Nothing is summed until asked.

    It is exact, unless a `width` is given. Then only so many listed words are kept in context for
    each word of the board, the others keep their mass among the unlisted, and the letter n-gram is
    cut to a lower order.
    """

    def __init__(self, model: Model, board: Board, width: int | None = None) -> None:
        if width is not None and width < 1:
            raise InputError(f"the width must be 1 or more, not {width}")
        self.model, self.board = model, board.spelled(model.alphabet)
        if board.category and not model.knows_category(board.category):
            _notice_unknown(board.category)
        self._uncalled = self.board.uncalled(model.alphabet)
        self._codes = list(map(model.codec.code, self._uncalled))
        self._words = cells_of(self.board, model.codec, self._codes)
        self._open = [i for i, cells in enumerate(self._words) if END in cells.shown]
        self._index = ModelIndex.of(model, width)
        self._summed: _Sums | None = None

    @property
    def possible(self) -> bool:
        """False if the model allows nothing for some word, or only answers that are rejected.

        There are then no answers, and the letter model fills such a word.
        """
        return self._sums.possible

    def letters(self) -> list[Letter]:
        """Every letter not yet called, in the alphabet's order."""
        mixture, rejected = self.model.words.mixture(self.board.category), self.board.rejected
        key = *self._words, id(mixture), rejected and (self.board.pattern, rejected)
        hits, bits = self._index.letters.get(key, self._weigh).take(self._codes, 1).tolist()
        rows = zip(self._uncalled, hits, bits, strict=True)
        return list(map(tuple.__new__, repeat(Letter), rows))  # thrice as quick as calling Letter

    def blanks(self) -> Floats:
        """Blanks × the model's alphabet: the probability that each blank holds each letter."""
        joint, _, wrong, wrong_mass, left = self._sums
        rows = [np.empty((0, self.model.codec.size))]
        for i in self._open:
            contents = joint.slots[i].contents(joint.marginals[i])
            if wrong:
                contents = less(contents, joint.slots[i].summary(wrong[i].spellings, wrong_mass))
            rows.append(contents[:-1] / left)
        return _rounded(np.concatenate(rows)[:, self.model.codec.encode(self.model.alphabet)])

    def answers(self, k: int = 5) -> list[Answer]:
        """The `k` likeliest whole phrases, punctuated as the board is."""
        if not 0 <= k <= MAX_ANSWERS:
            raise InputError(f"ask for 0 to {MAX_ANSWERS:,} answers, not {k}")
        joint, possible, _, wrong_mass, left = self._sums
        if not (possible and k):
            return []
        fillings, probabilities, _ = phrases.likeliest(joint, k + len(wrong_mass))
        probabilities = np.maximum(_rounded(probabilities / left), _LEAST)
        answers = map(Answer, self._texts(fillings), probabilities.tolist())
        rejected = set(self.board.rejected)
        return [answer for answer in answers if answer.text not in rejected][:k]

    def probability(self, text: str) -> float:
        """The probability that the secret is this phrase."""
        joint, possible, _, _, left = self._sums
        text = tidy(fold(text, self.model.alphabet))
        words = possible and text not in self.board.rejected and self._locate([text], joint)
        return max(float(_rounded(joint.probabilities(words) / left)[0]), 0.0) if words else 0.0

    def spellings(self, i: int, unlisted: int = 300) -> tuple[Codes, Floats]:
        """The codes and probabilities of what the i-th word may be, likeliest first.

        They sum to less than 1 by what the unlisted spellings that are left out come to.
        """
        joint, _, wrong, wrong_mass, left = self._sums
        slot, marginal = joint.slots[i], joint.marginals[i]
        words, _, _ = slot.likeliest(marginal, len(slot.ids) + unlisted, phrases.BEAMS[-1])
        probabilities = marginal[words.candidates] * words.parts
        if wrong:
            same = (words.spellings[:, None] == wrong[i].spellings).all(axis=2)
            probabilities = less(probabilities, same @ wrong_mass) / left
        order, _ = heaviest(probabilities, len(probabilities))
        return words.spellings[order], probabilities[order]

    @property
    def _sums(self) -> _Sums:
        if self._summed is None:  # a cached_property would make threads wait for one another
            self._summed = self._sum()
        return self._summed

    def _sum(self) -> _Sums:
        joint: Chain | Independent
        if self.model.words.context_free:
            joint = Independent(self._index, self._words)
        else:
            joint = Chain(self._index, self._words, self.board.category)
        possible = all(slot.possible for slot in joint.slots)
        if possible and self.board.rejected and (wrong := self._locate(self.board.rejected, joint)):
            mass = joint.probabilities(wrong)
            if possible := bool(1 - mass.sum() > _ROUNDING):
                return _Sums(joint, True, wrong, mass, 1 - float(mass.sum()))
        return _Sums(joint, possible, [], np.empty(0), 1.0)

    def _weigh(self) -> Floats:
        """Two rows by code: the hits and the bits."""
        (joint, _, wrong, wrong_mass, left), size = self._sums, self.model.codec.size
        hits, bits = np.zeros((len(self._open) + 1, size)), np.zeros(size)
        for row, i in enumerate(self._open):
            if wrong:
                masses = joint.marginals[i] / left, wrong_mass / left
                hits[row], told = joint.slots[i].worth_without(wrong[i].spellings, *masses)
            else:
                hits[row], told = joint.worth(i)
            bits += told
        if len(self._open) > 1:  # or else `settle` takes that one word's hits for the board's
            hits[-1] = 1 - joint.misses(precise=bool(wrong))
            if wrong:
                held = np.hstack([wrong[i].spellings[:, joint.slots[i].blanks] for i in self._open])
                shown = summary(
                    np.ascontiguousarray(held), np.arange(held.shape[1]), wrong_mass, size
                )
                hits[-1] = (hits[-1] - shown[-1]) / left
        return np.array([_rounded(settle(hits)[-1]), bits])

    def _locate(self, texts: Iterable[str], joint: Chain | Independent) -> list[Options]:
        """Those of some texts that fit, rejected or not, a slot at a time. Empty if none does."""
        blanks = [at for at, square in enumerate(self.board.pattern) if square == BLANK]
        fitting = filter(replace(self.board, rejected=()).fits, texts)
        held = ["".join(text[at] for at in blanks) for text in fitting]
        fillings = self.model.codec.encode("".join(held)).reshape(len(held), len(blanks))
        if not len(fillings := fillings[(fillings != UNKNOWN).all(axis=1)]):
            return []
        parts = np.split(fillings, np.cumsum([len(slot.blanks) for slot in joint.slots])[:-1], 1)
        return [slot.locate(part) for slot, part in zip(joint.slots, parts, strict=True)]

    def _texts(self, fillings: Codes) -> list[str]:
        if not len(fillings):
            return []
        squares = np.array(list(self.board.pattern))
        rows = np.repeat(squares[None], len(fillings), axis=0)
        letters = np.frombuffer(self.model.codec.decode(fillings).encode("utf-32-le"), "<U1")
        rows[:, squares == BLANK] = letters.reshape(fillings.shape)
        return list(rows.view(f"U{len(squares)}")[:, 0].tolist())


def _rounded(probabilities: Floats) -> Floats:
    probabilities[probabilities > 1 - _ROUNDING] = 1
    return probabilities


@lru_cache(maxsize=256)
def _notice_unknown(category: str) -> None:
    logging.getLogger("lmsolve").info(
        "the model does not know the category %r, so the whole model answers", category
    )
