"""What a model believes about a board. Every question about a game is asked of this."""

import logging
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property, lru_cache

import numpy as np

from lmsolve.board import Answer, Board, Letter, tidy
from lmsolve.display import ShownBelief
from lmsolve.errors import InputError
from lmsolve.inference import phrases
from lmsolve.inference.cells import cells_of
from lmsolve.inference.chain import Chain
from lmsolve.inference.independent import Independent
from lmsolve.inference.lexicon import Lexicon
from lmsolve.inference.reveals import less, settle, summary
from lmsolve.inference.slot import Options
from lmsolve.languages import fold
from lmsolve.lm.model import Model
from lmsolve.lm.symbols import UNKNOWN, Codes, Floats
from lmsolve.text import BLANK

MAX_ANSWERS = 100_000
_ROUNDING = 1e-12  # a probability that is this near to 1 is 1
_LEAST = 5e-324  # what an answer keeps where its probability underflows


class Posterior(ShownBelief):
    """The model's distribution over the phrases that fit a board.

    It is exact, unless a `width` is given. Then only so many listed words are kept in context for
    each word of the board, and the others keep their mass among the unlisted.

    Where the model allows nothing for some word, the board is not `possible`: there are no answers,
    and the letter model fills that word.
    """

    def __init__(self, model: Model, board: Board, width: int | None = None) -> None:
        if width is not None and width < 1:
            raise InputError(f"the width must be 1 or more, not {width}")
        self.model, self.board = model, board.spelled(model.alphabet)
        if board.category and not model.knows_category(board.category):
            _notice_unknown(board.category)
        self._uncalled = self.board.uncalled(model.alphabet)
        self._codes = model.codec.encode("".join(self._uncalled)).astype(np.intp)
        words, lexicon = cells_of(self.board, model.codec, self._codes), Lexicon.of(model)
        self._joint = (
            Independent(lexicon, words, width)
            if model.words.context_free
            else Chain(lexicon, words, board.category, width)
        )
        self._slots = self._joint.slots
        self._open = [i for i, slot in enumerate(self._slots) if len(slot.blanks)]
        self.possible = all(slot.possible for slot in self._slots)
        # The joint knows nothing of rejected answers: they are taken out of each figure after it.
        self._wrong: list[Options] = []
        self._wrong_mass, self._left = np.empty(0), 1.0
        if (
            self.possible
            and self.board.rejected
            and len((wrong := self._located(self.board.rejected))[0].parts)
        ):
            mass = self._joint.probabilities(wrong)
            self.possible = 1 - mass.sum() > _ROUNDING
            if self.possible:
                self._wrong, self._wrong_mass, self._left = wrong, mass, 1 - float(mass.sum())

    def letters(self) -> list[Letter]:
        """Every letter not yet called, in the alphabet's order."""
        return list(map(Letter, self._uncalled, *self._worth))

    def blanks(self) -> Floats:
        """Blanks × the model's alphabet: the probability that each blank holds each letter."""
        rows = [np.empty((0, self.model.codec.size))]
        for i in self._open:
            contents = self._slots[i].contents(self._joint.marginals[i])
            if self._wrong:
                taken = self._slots[i].summary(self._wrong[i].spellings, self._wrong_mass)
                contents = less(contents, taken)
            rows.append(contents[:-1] / self._left)
        return _rounded(np.concatenate(rows)[:, self.model.codec.encode(self.model.alphabet)])

    def answers(self, k: int = 5) -> list[Answer]:
        """The `k` likeliest whole phrases, punctuated as the board is."""
        if not 0 <= k <= MAX_ANSWERS:
            raise InputError(f"ask for 0 to {MAX_ANSWERS:,} answers, not {k}")
        if not (self.possible and k):
            return []
        fillings, probabilities, _ = phrases.likeliest(self._joint, k + len(self._wrong_mass))
        probabilities = np.maximum(_rounded(probabilities / self._left), _LEAST)
        answers = map(Answer, self._texts(fillings), probabilities.tolist())
        rejected = set(self.board.rejected)
        return [answer for answer in answers if answer.text not in rejected][:k]

    def probability(self, text: str) -> float:
        """The probability that the secret is this phrase."""
        text = tidy(fold(text, self.model.alphabet))
        if not self.possible or text in self.board.rejected:
            return 0.0
        if not len((words := self._located([text]))[0].parts):
            return 0.0
        return float(_rounded(np.maximum(self._joint.probabilities(words), 0) / self._left)[0])

    def spellings(self, i: int, unlisted: int = 300) -> tuple[Codes, Floats]:
        """The codes and probabilities of what the i-th word may be, likeliest first.

        They sum to less than 1 by what the unlisted spellings that are left out come to.
        """
        slot, marginal = self._slots[i], self._joint.marginals[i]
        words, _, _ = slot.likeliest(
            marginal, max(len(slot.spellings) + unlisted, 1), 4 * unlisted + 1
        )
        probabilities = marginal[words.candidates] * words.parts
        if self._wrong:
            same = (words.spellings[:, None] == self._wrong[i].spellings).all(axis=2)
            probabilities = less(probabilities, same @ self._wrong_mass) / self._left
        order = np.argsort(-probabilities, kind="stable")[: np.count_nonzero(probabilities)]
        return words.spellings[order], probabilities[order]

    @cached_property
    def _worth(self) -> tuple[list[float], list[float]]:
        """The hits and the bits of the letters not yet called."""
        joint, size = self._joint, self.model.codec.size
        hits, bits = np.zeros((len(self._open) + 1, size)), np.zeros(size)
        for row, i in enumerate(self._open):
            if self._wrong:
                masses = joint.marginals[i] / self._left, self._wrong_mass / self._left
                hits[row], told = self._slots[i].worth_without(self._wrong[i].spellings, *masses)
            else:
                hits[row], told = joint.worth(i)
            bits += told
        if len(self._open) > 1:  # or else that one word's hits are the board's
            hits[-1] = 1 - joint.misses(precise=bool(self._wrong))
            if self._wrong:
                fillings = np.hstack(
                    [self._wrong[i].spellings[:, self._slots[i].blanks] for i in self._open]
                )
                shown = summary(fillings, np.arange(fillings.shape[1]), self._wrong_mass, size)
                hits[-1] = (hits[-1] - shown[-1]) / self._left
        hit = _rounded(settle(hits)[-1, self._codes])
        return hit.tolist(), bits[self._codes].tolist()

    def _located(self, texts: Iterable[str]) -> list[Options]:
        """Those of some texts that fit, rejected or not, as the options of each slot."""
        blanks = [at for at, square in enumerate(self.board.pattern) if square == BLANK]
        fitting = filter(replace(self.board, rejected=()).fits, texts)
        letters = ("".join(text[at] for at in blanks) for text in fitting)
        known = [each for each in letters if set(each).issubset(self._uncalled)]
        fillings = self.model.codec.encode("".join(known)).reshape(len(known), len(blanks))
        fillings = fillings[(fillings != UNKNOWN).all(axis=1)]
        parts = np.split(fillings, np.cumsum([len(slot.blanks) for slot in self._slots])[:-1], 1)
        return [s.locate(s.filled(part)) for s, part in zip(self._slots, parts, strict=True)]

    def _texts(self, fillings: Codes) -> list[str]:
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
