"""Every figure about one board.

The *joint* is the distribution of all the board's words together, from `chain` or `independent`.
It knows nothing of rejected answers, so they are subtracted here.
"""

from collections.abc import Iterable
from dataclasses import replace
from math import inf, log2

import numpy as np

from lmsolve.board import Board, tidy
from lmsolve.fragments.automaton import Automaton
from lmsolve.fragments.fragment import words_of
from lmsolve.inference import phrases
from lmsolve.inference.boards.cells import Cells
from lmsolve.inference.boards.chain import Chain
from lmsolve.inference.boards.independent import Independent
from lmsolve.inference.boards.reveals import less, summary
from lmsolve.inference.boards.rules import passages
from lmsolve.inference.boards.slot import Options, Word
from lmsolve.inference.boards.slots import Slots
from lmsolve.inference.choices import Texts
from lmsolve.inference.ranking import heaviest
from lmsolve.kernels import kernel
from lmsolve.lm.symbols import END, UNKNOWN, Codes, Floats
from lmsolve.lm.vocabulary import as_strings
from lmsolve.text import BLANK

ROUNDING = 1e-12  # a probability that is this near to 1 is 1
_MOST_DRAWS = 10**6  # that are made in search of answers that are not rejected


class BoardSums:
    """possible: False if there are no answers. Then the letter model fills a word that nothing
    fits, unless there is a rule: no figure may break that, so all are 0.
    """

    def __init__(
        self, source: Slots, board: Board, words: list[Cells], rule: Automaton | None
    ) -> None:
        self._board, self._rule, self._codec = board, rule, source.index.vocabulary.codec
        self._open = [i for i, cells in enumerate(words) if END in cells.shown]
        ways = None if rule is None else passages(board, rule, self._codec)
        self._joint: Chain | Independent
        if source.index.words.context_free and rule is None:
            self._joint = Independent(source, words)
        else:
            self._joint = Chain(source, words, board.category, ways)
        self.possible = self._joint.possible and ways != []
        self._wrong: list[Options] = []  # the rejected answers, a slot at a time
        self._masses, self._left = np.empty(0), 1.0
        if self.possible and board.rejected:
            wrong, masses = self._weighed(board.rejected)
            self.possible = bool(1 - masses.sum() > ROUNDING)
            if self.possible:
                self._wrong, self._masses, self._left = wrong, masses, 1 - float(masses.sum())
        self._void = rule is not None and not self.possible

    @property
    def evidence(self) -> float:
        shift = self._rule.shift if self._rule else 0
        return self._joint.score + shift + log2(self._left) if self.possible else -inf

    def letters(self) -> Floats:
        """Two rows by code: the hits and the bits."""
        figures, joint, wrong = np.zeros((2, self._codec.size)), self._joint, self._wrong
        if self._void or not self._open:
            return figures
        each = np.array([self._word(i).worth() if wrong else joint.worth(i) for i in self._open])
        if len(self._open) > 1:  # or else that one word's hits are the board's
            figures[0] = 1 - joint.misses(precise=bool(wrong))
            if wrong:
                held = np.hstack([wrong[i].spellings[:, joint.slots[i].blanks] for i in self._open])
                held = np.ascontiguousarray(held)
                shown = summary(held, np.arange(held.shape[1]), self._masses, self._codec.size)
                figures[0] = (figures[0] - shown[-1]) / self._left
        _add_up(each, figures)
        return figures

    def blanks(self) -> Floats:
        """Blanks × codes."""
        rows = [self._word(i).summary()[:-1] for i in self._open]
        return np.concatenate([np.empty((0, self._codec.size)), *rows]) * (not self._void)

    def spellings(self, i: int, unlisted: int) -> tuple[Codes, Floats]:
        codes, masses = [], []
        for slot, marginal in self._joint.marginals(i):
            words, _ = slot.likeliest(
                marginal, len(slot.ids) + unlisted, phrases.BEAMS[-1], 0.0, {}
            )
            codes.append(words.spellings)
            masses.append(marginal[words.candidates] * words.parts * (not self._void))
        if self._wrong:
            codes.append(self._wrong[i].spellings)
            masses.append(-self._masses)
        every, mass = np.concatenate(codes), np.concatenate(masses)
        keys = as_strings(np.pad(every, ((0, 0), (0, 1))))
        _, first, rows = np.unique(keys, return_index=True, return_inverse=True)
        given, taken = (
            np.bincount(rows, np.maximum(sign * mass, 0)).astype(float) for sign in (1, -1)
        )
        order, _ = heaviest(left := less(given, taken) / self._left, len(first))
        return every[first[order]], left[order]

    def answers(self, k: int) -> tuple[list[str], Floats]:
        """The likeliest phrases: `k` of them, once any that are rejected are passed over."""
        fillings, probabilities = self._joint.likeliest(k + len(self._masses))
        return self._texts(fillings), probabilities / self._left

    def sample(self, count: int, rng: np.random.Generator) -> list[str]:
        """About so many phrases.

        Rejected answers may hold nearly all the mass, and drawing until others come would not end.
        Then the likeliest others are drawn from their list.
        """
        if self._left < min(0.5, count / _MOST_DRAWS):
            texts, chances = self.answers(phrases.BEAMS[-1])
            chances[[text in self._board.rejected for text in texts]] = 0
            return [texts[i] for i in rng.choice(len(texts), count, p=chances / chances.sum())]
        return self._texts(self._joint.sample(int(count / self._left), rng))

    def probability(self, text: str) -> float:
        if (text := tidy(text)) in self._board.rejected:
            return 0.0
        return float(self._weighed([text])[1].sum()) / self._left

    def _word(self, i: int) -> Word:
        word = self._joint.word(i)
        return word.without(self._wrong[i].spellings, self._masses) if self._wrong else word

    def _weighed(self, texts: Iterable[str]) -> tuple[list[Options], Floats]:
        """The texts that fit, rejected or not, a slot at a time; and their probabilities."""
        blanks = [at for at, square in enumerate(self._board.pattern) if square == BLANK]
        texts = list(filter(replace(self._board, rejected=()).fits, texts))
        held = "".join(text[at] for text in texts for at in blanks)
        fillings = self._codec.encode(held).reshape(len(texts), len(blanks))
        spelled = (fillings != UNKNOWN).all(axis=1)
        if not spelled.any():
            return [], np.empty(0)
        slots = self._joint.slots
        parts = np.split(fillings[spelled], np.cumsum([len(slot.blanks) for slot in slots])[:-1], 1)
        located = [slot.locate(part) for slot, part in zip(slots, parts, strict=True)]
        scores = self._joint.scores(located)
        if self._rule:
            ruled = [self._rule.score(words_of(text, self._codec.alphabet)) for text in texts]
            scores += np.array(ruled)[spelled] - self._rule.shift
        return located, np.exp2(scores)

    def _texts(self, fillings: Texts) -> list[str]:
        if not len(fillings):
            return []
        squares = np.array(list(self._board.pattern))
        rows = np.repeat(squares[None], len(fillings), axis=0)
        rows[:, squares == BLANK] = fillings
        return list(rows.view(f"U{len(squares)}")[:, 0].tolist())


def rounded(probabilities: Floats) -> Floats:
    probabilities[probabilities > 1 - ROUNDING] = 1
    return probabilities


@kernel
def _add_up(words: Floats, board: Floats) -> None:
    """Add up the words' bits. Hold each hit between the greatest of the words' and their sum."""
    for code in range(board.shape[1]):
        most = together = 0.0
        for i in range(len(words)):
            most, together = max(most, words[i, 0, code]), together + words[i, 0, code]
            board[1, code] += words[i, 1, code]
        hit = min(max(board[0, code], most), together)
        board[0, code] = 1.0 if hit > 1 - ROUNDING else hit
