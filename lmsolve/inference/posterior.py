"""What a model believes about a board or a fragment. Every question is asked of this."""

import logging
import re
from functools import partial
from typing import Any, cast

import numpy as np

from lmsolve.board import Answer, Board, Letter
from lmsolve.display import ShownBelief
from lmsolve.errors import InputError, check_count
from lmsolve.fragments.automaton import Automaton
from lmsolve.fragments.fragment import Fragment, check_evidence, require_board, require_fragment
from lmsolve.inference.boards.cells import cells_of, uncalled
from lmsolve.inference.boards.slots import Slots
from lmsolve.inference.boards.sums import BoardSums, rounded
from lmsolve.inference.fragments.sums import FragmentSums
from lmsolve.languages import fold
from lmsolve.lm.model import Model
from lmsolve.lm.symbols import Codes, Floats
from lmsolve.memory import Memory
from lmsolve.text import APOSTROPHE, BLANK, category_key, is_letter

MAX_ANSWERS = 100_000
MAX_SAMPLES = 1_000_000
_LEAST = 5e-324  # what an answer keeps where its probability underflows
_NOTICED: Memory[None] = Memory(256)


class Posterior(ShownBelief):
    """The model's distribution over the texts that fit. Nothing is summed until it is asked for.

    It is exact, unless a `width` is given. Then only so many listed words are kept in context for
    each word of the board, the others keep their mass among the unlisted, and the letter n-gram is
    cut to a lower order. A `rule` is more evidence, as `Given` supplies it.
    """

    def __init__(
        self,
        model: Model,
        board: Board | Fragment,
        width: int | None = None,
        *,
        rule: Automaton | None = None,
    ) -> None:
        if not isinstance(model, Model):
            raise InputError(
                f"{model!r:.60} is no model: load(name) opens one, and belief(prior, board) asks "
                "any other prior"
            )
        check_evidence(board)
        if width is not None:
            check_count("the width", width)
            if isinstance(board, Fragment):
                raise InputError("a width prunes the words of a board, and a fragment takes none")
        self.model, self.board, self._rule = model, board.spelled(model.alphabet), rule
        if board.category and not model.knows_category(board.category):
            _notice_unknown(board.category)
        self._width = width
        self._summed: BoardSums | FragmentSums | None = None
        if isinstance(self.board, Board):
            _check_hidden(self.board)
            self._uncalled = uncalled(self.board, model.codec)
            self._words = cells_of(self.board, model.codec, self._uncalled.free)
            self._slots = Slots.of(model, width)

    def __reduce__(self) -> tuple[Any, ...]:
        """Its sums are large, and are done again."""
        return partial(type(self), rule=self._rule), (self.model, self.board, self._width)

    # About any evidence

    @property
    def possible(self) -> bool:
        """False if the model allows nothing that fits, or only answers that are rejected.

        A board then has no answers, and the letter model fills a word that nothing fits.
        """
        return self._sums.possible

    @property
    def evidence(self) -> float:
        """The log2 of the sum of prior × likelihood over all texts."""
        return self._sums.evidence

    def answers(self, k: int = 5) -> list[Answer]:
        """The `k` likeliest whole texts. Those for a board are punctuated as it is."""
        check_count("the number of answers", k, 0, MAX_ANSWERS)
        if not (k and self._has_answers()):
            return []
        texts, probabilities = self._sums.answers(k)
        probabilities = np.maximum(rounded(probabilities), _LEAST)
        rejected = set(self.board.rejected)
        answers = map(Answer, texts, probabilities.tolist())
        return [answer for answer in answers if answer.text not in rejected][:k]

    def probability(self, text: str) -> float:
        """The probability that the secret is this text."""
        chance = self.possible and self._sums.probability(fold(text, self.model.alphabet))
        return float(rounded(np.array([chance], float))[0])

    def sample(self, n: int = 1, seed: int = 0) -> list[str]:
        """Texts that are drawn from the belief. The same seed gives the same ones."""
        check_count("the number of samples", n, 0, MAX_SAMPLES)
        check_count("the seed", seed, 0)
        rng, rejected = np.random.default_rng(seed), set(self.board.rejected)
        texts: list[str] = []
        while len(texts) < n and self._has_answers():
            texts += [t for t in self._sums.sample(n - len(texts), rng) if t not in rejected]
        return texts[:n]

    # About a board

    def letters(self) -> list[Letter]:
        """Every letter not yet called, in the alphabet's order."""
        board, words = require_board(self.board), self.model.words
        if words.context_free and not (board.rejected or self._rule):
            figures = self._board_sums().letters()  # which is as quick as remembering them
        else:
            whole = (board.rejected or self._rule) and (board.pattern, board.rejected, self._rule)
            key = *self._words, id(words.mixture(board.category)), whole
            figures = self._slots.letters.get(key, lambda: self._board_sums().letters())
        letters, codes, _ = self._uncalled
        return list(map(Letter, letters, *figures.take(codes, 1).tolist()))

    def blanks(self) -> Floats:
        """Blanks × the model's alphabet: the probability that each blank holds each letter."""
        return rounded(self._board_sums().blanks()[:, self.model.codec.encode(self.model.alphabet)])

    def spellings(self, i: int, unlisted: int = 300) -> tuple[Codes, Floats]:
        """The codes and probabilities of what the i-th word may be, likeliest first.

        They sum to less than 1 by what the unlisted spellings that are left out come to.
        """
        return self._board_sums().spellings(i, unlisted)

    # About a fragment whose texts all have the same squares

    def squares(self) -> list[dict[str, float]]:
        """For each square, the probability of each symbol that it may hold, likeliest first."""
        return self._fragment_sums().squares()[0]

    def breaks(self) -> list[float]:
        """For each square, the probability that a space follows it."""
        return self._fragment_sums().squares()[1]

    @property
    def _sums(self) -> BoardSums | FragmentSums:
        if self._summed is None:  # a cached_property would make threads wait for one another
            if isinstance(self.board, Board):
                self._summed = BoardSums(self._slots, self.board, self._words, self._rule)
            else:
                self._summed = FragmentSums.of(self.model, self.board, self._rule)
        return self._summed

    def _has_answers(self) -> bool:
        """A game goes on though nothing fits its board. A fragment that nothing fits is a slip."""
        if not self.possible and isinstance(self.board, Fragment):
            raise self.board.nothing_fits(self.model.alphabet, self._likely_cause())
        return self.possible

    def _likely_cause(self) -> str:
        if re.search(r"\\d|\d", re.sub(r"\{[\d,]*\}", "", self.board.pattern)):
            return "a number is a word of its own, and its digits must be given, as in (65|66)"
        if self._rule:
            return "none that the model allows keeps the rule"
        return "" if self.model.novelty else "at a novelty of 0, the model has only listed words"

    def _board_sums(self) -> BoardSums:
        require_board(self.board)
        return cast(BoardSums, self._sums)

    def _fragment_sums(self) -> FragmentSums:
        require_fragment(self.board)
        self._has_answers()
        return cast(FragmentSums, self._sums)


def _check_hidden(board: Board) -> None:
    for symbol in board.hidden:
        if (
            not (symbol == APOSTROPHE or is_letter(symbol) or symbol in board.called)
            and BLANK in board.pattern
        ):
            raise InputError(
                f"a model knows words and not the {symbol!r} between them, so it cannot be hidden: "
                "show it on the board, or use Weighted"
            )


def _notice_unknown(category: str) -> None:
    """Once for each category, however it is spelled."""

    def say() -> None:
        logging.getLogger("lmsolve").info(
            "the model does not know the category %r, so the whole model answers; "
            "lmsolve categories lists those it knows",
            category,
        )

    _NOTICED.get(category_key(category), say)
