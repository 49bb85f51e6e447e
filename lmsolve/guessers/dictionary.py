"""The textbook strategy: call the letter that is in most of the listed words that still fit."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import islice, pairwise, product
from math import prod

import numpy as np
from numpy.typing import NDArray

from lmsolve.board import Answer, Board
from lmsolve.errors import check_probability
from lmsolve.fragments.fragment import require_board
from lmsolve.guessers.baselines import legal_letters, open_words
from lmsolve.guessers.wordlist import by_frequency, vocabulary_of
from lmsolve.inference.boards.cells import Cells
from lmsolve.inference.boards.listed import WordIndex
from lmsolve.kernels import kernel
from lmsolve.lm.symbols import END, FIRST, UNKNOWN, Codes
from lmsolve.text import BLANK, BOARD_TOKEN, is_letter

CACHED_BOARDS = 2**19  # 60 MB at most


class DictionaryGuesser:
    """The symbol in most of the listed words that still fit; of equals, the first by code point.

    With several words it is the symbol likeliest to be in at least one, each being drawn uniformly
    from those that fit. Once no listed word fits, it goes by the frequency order.
    """

    _by_position = True  # the words that are counted fit the board

    def __init__(self, words: Iterable[str], confidence: float | None = None) -> None:
        check_probability("confidence", confidence or 0)
        self.words, self.confidence = vocabulary_of(words), confidence
        self.alphabet, self._codec = by_frequency(self.words), self.words.codec
        self._index = WordIndex(self.words)
        self._codes = {c: self._codec.code(c) for c in self._codec.symbols} | {BLANK: END}
        self._letters = bytearray([0] * FIRST + [is_letter(c) for c in self._codec.symbols])
        self._guesses: dict[str, str] = {}

    def guess(self, board: Board) -> str:
        if (letter := self._guesses.get(key := _key(require_board(board)))) is None:
            if len(self._guesses) >= CACHED_BOARDS:
                self._guesses.clear()
            letter = self._guesses[key] = self._choose(board)
        return letter

    def answers(self, board: Board, k: int = 5) -> list[Answer]:
        """The first `k` ways to fill the board from the list, which are all equally likely."""
        board = require_board(board)
        slots = [slot for slot in BOARD_TOKEN.finditer(board.pattern) if BLANK in slot[0]]
        choices, ways = [], 1
        tried = list(filter(replace(board, rejected=()).fits, board.rejected))
        for slot in slots:
            left = self._index.fitting(self._cells(slot[0], board)).spellings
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
        counted = []  # for each word: how many are left, and how many of them hold each symbol
        for squares in open_words(board):
            cells = self._cells(squares, board)
            left = self._left(cells, board)
            fills_board = self._by_position and squares == board.pattern and not board.partial
            if fills_board and len(left) == 1:
                return self._spell_out(self._codec.decode(left), board)
            if len(left):
                counted.append((len(left), _holding(left, cells.allowed)))
        if len(counted) == 1:  # as on most boards
            code = int(counted[0][1].argmax())
        else:
            # The ways to fill the board without each symbol. Whole numbers keep ties exact.
            lacking = [(count - holding).tolist() for count, holding in counted]
            code = int(np.array([*map(prod, zip(*lacking, strict=True))] or [0], object).argmin())
        if code < FIRST:  # no listed word holds a symbol that is left
            return legal_letters(board, self.alphabet)[0]
        return self._codec.symbols[code - FIRST]

    def _spell_out(self, word: str, board: Board) -> str:
        """The next symbol of the one word left. The later ones are remembered for their boards.

        Most boards of a game are such, and this spares each a search of the list.
        """
        symbols = sorted(
            {c for c, square in zip(word, board.pattern, strict=True) if square == BLANK}
        )
        for symbol, following in pairwise(symbols):
            board = board.reveal(symbol, word)
            self._guesses[_key(board)] = following
        return symbols[0]

    def _left(self, cells: Cells, board: Board) -> Codes:
        """The spellings of the words that the strategy still counts for one word of the board."""
        return self._index.fitting(cells).spellings

    def _cells(self, squares: str, board: Board) -> Cells:
        codes, free = self._codes, self._letters.copy()
        for symbol in board.hidden:
            free[codes.get(symbol, UNKNOWN)] = True
        for symbol in board.called:
            free[codes.get(symbol, UNKNOWN)] = False
        return Cells(bytes([codes.get(square, UNKNOWN) for square in squares]), bytes(free))


class ClassroomGuesser(DictionaryGuesser):
    """As `DictionaryGuesser`, but blind to positions.

    A word of the right length stays while it has each letter that hit and none that missed.
    """

    _by_position = False

    def _left(self, cells: Cells, board: Board) -> Codes:
        shown = set(cells.shown) - {END}
        free = np.ones(self._codec.size, bool)
        free[self._codec.encode(board.called)], free[list(shown)] = False, True
        unmissed = self._index.fitting(Cells(bytes([END]) * len(cells.shown), free.tobytes()))
        return _having(unmissed.spellings, np.array(list(shown), np.uint8))


def _key(board: Board) -> str:
    return f"{board.pattern}\n{board.called}\n{board.hidden}"


def _filled(board: Board, words: Iterable[str]) -> str:
    fill = iter(words)
    return BOARD_TOKEN.sub(lambda slot: next(fill) if BLANK in slot[0] else slot[0], board.pattern)


@kernel
def _holding(spellings: Codes, allowed: NDArray[np.bool_]) -> NDArray[np.intp]:
    """For each code that is allowed, how many of the spellings have it."""
    counts, last = np.zeros(len(allowed), np.intp), np.full(len(allowed), -1)
    for row in range(len(spellings)):
        for cell in range(spellings.shape[1]):
            code = spellings[row, cell]
            counts[code] += allowed[code] & (last[code] != row)
            last[code] = row
    return counts


@kernel
def _having(spellings: Codes, codes: Codes) -> Codes:
    """The spellings that have every one of the codes."""
    kept, count = np.empty_like(spellings), 0
    for row in range(len(spellings)):
        has = True
        for code in codes:
            has = False
            for cell in range(spellings.shape[1]):
                has |= spellings[row, cell] == code
            if not has:
                break
        if has:
            for cell in range(spellings.shape[1]):
                kept[count, cell] = spellings[row, cell]
            count += 1
    return kept[:count]
