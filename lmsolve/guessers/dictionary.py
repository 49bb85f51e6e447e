"""The textbook strategy: call the letter that is in most of the listed words that still fit."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import islice, product

import numpy as np
from numpy.typing import NDArray

from lmsolve.board import Answer, Board
from lmsolve.errors import check_probability
from lmsolve.guessers.baselines import legal_letters, open_words
from lmsolve.guessers.wordlist import by_frequency, vocabulary_of
from lmsolve.inference.cells import Cells
from lmsolve.inference.listed import WordIndex
from lmsolve.kernels import kernel
from lmsolve.lm.symbols import END, FIRST, Codes
from lmsolve.text import BLANK, BOARD_TOKEN, is_letter

CACHED_BOARDS = 2**19  # 60 MB at most


class DictionaryGuesser:
    """The symbol in most of the listed words that still fit; of equals, the first by code point.

    With several words it is the symbol likeliest to be in at least one, each being drawn uniformly
    from those that fit. Once no listed word fits, it goes by the frequency order.
    """

    def __init__(self, words: Iterable[str], confidence: float | None = None) -> None:
        check_probability("confidence", confidence or 0)
        self.words, self.confidence = vocabulary_of(words), confidence
        self.alphabet, self._codec = by_frequency(self.words), self.words.codec
        self._index = WordIndex(self.words)
        self._letters = bytes([0] * FIRST + [is_letter(c) for c in self._codec.symbols])
        self._guesses: dict[str, str] = {}

    def guess(self, board: Board) -> str:
        key = f"{board.pattern}\n{board.called}\n{board.hidden}"
        if (letter := self._guesses.get(key)) is None:
            if len(self._guesses) >= CACHED_BOARDS:
                self._guesses.clear()
            letter = self._guesses[key] = self._choose(board)
        return letter

    def answers(self, board: Board, k: int = 5) -> list[Answer]:
        """The first `k` ways to fill the board from the list, which are all equally likely."""
        slots = [slot for slot in BOARD_TOKEN.finditer(board.pattern) if BLANK in slot[0]]
        choices, ways = [], 1
        tried = list(filter(replace(board, rejected=()).fits, board.rejected))
        for slot in slots:
            left = self._fitting(slot[0], board)
            choices.append(list(map(self._codec.decode, left[: k + len(tried)])))
            ways *= len(left)
            tried = [text for text in tried if text[slot.start() : slot.end()] in self.words]
        texts = filter(board.fits, (_filled(board, words) for words in product(*choices)))
        return [Answer(text, 1 / (ways - len(tried))) for text in islice(texts, k)]

    def solve(self, board: Board) -> str | None:
        """The first answer, once its chance reaches `confidence`."""
        if self.confidence is None:
            return None
        sure = (a.text for a in self.answers(board, k=1) if a.probability >= self.confidence)
        return next(sure, None)

    def _choose(self, board: Board) -> str:
        legal = legal_letters(board, self.alphabet)
        # Whole numbers keep ties exact: the ways to fill the board, and those that lack a symbol.
        symbols = sorted(legal)
        ways, lacking = 1, [1] * len(symbols)
        for squares in open_words(board):
            if count := len(left := self._left(squares, board)):
                holding = _holding(left, self._codec.size).tolist()
                ways *= count
                lacking = [
                    n * (count - holding[self._codec.code(symbol)])
                    for n, symbol in zip(lacking, symbols, strict=True)
                ]
        return symbols[lacking.index(fewest)] if (fewest := min(lacking)) < ways else legal[0]

    def _left(self, squares: str, board: Board) -> Codes:
        """The words that the strategy still counts for these squares."""
        return self._fitting(squares, board)

    def _fitting(self, squares: str, board: Board) -> Codes:
        """The spellings of the words that could fill these squares of the board."""
        code, free = self._codec.code, bytearray(self._letters)
        for symbol in board.hidden:
            free[code(symbol)] = True
        for symbol in board.called:
            free[code(symbol)] = False
        shown = bytes([END if square == BLANK else code(square) for square in squares])
        return self._index.fitting(Cells(shown, bytes(free))).spellings


class ClassroomGuesser(DictionaryGuesser):
    """As `DictionaryGuesser`, but blind to positions.

    A word of the right length stays while it has each letter that hit and none that missed.
    """

    def _left(self, squares: str, board: Board) -> Codes:
        shown = set(squares) - {BLANK}
        wanted = np.zeros(self._codec.size, np.int8)
        wanted[self._codec.encode(board.called)] = -1
        wanted[self._codec.encode("".join(shown))] = 1
        return _agreeing(self.words.matrix(len(squares)), wanted, len(shown))


def _filled(board: Board, words: Iterable[str]) -> str:
    fill = iter(words)
    return BOARD_TOKEN.sub(lambda slot: next(fill) if BLANK in slot[0] else slot[0], board.pattern)


@kernel
def _holding(spellings: Codes, size: int) -> NDArray[np.intp]:
    """For each code, how many of the spellings have it."""
    counts, last = np.zeros(size, np.intp), np.full(size, -1)
    for row in range(len(spellings)):
        for code in spellings[row]:
            counts[code] += last[code] != row
            last[code] = row
    return counts


@kernel
def _agreeing(spellings: Codes, wanted: NDArray[np.int8], count: int) -> Codes:
    """The spellings that have all `count` codes that are wanted (1), and none that is not (-1)."""
    agrees, last = np.zeros(len(spellings), np.bool_), np.full(len(wanted), -1)
    for row in range(len(spellings)):
        score = 0
        for code in spellings[row]:
            score += wanted[code] * (last[code] != row)
            last[code] = row
        agrees[row] = score == count
    return spellings[agrees]
