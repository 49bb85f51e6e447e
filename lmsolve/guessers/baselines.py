"""The textbook guessers that others are measured against. Each keeps to its usual definition."""

import random
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice, product

import numpy as np

from lmsolve.board import Answer, Board
from lmsolve.errors import InputError, check_probability
from lmsolve.guessers.wordlist import ENGLISH_ORDER, Shelf, WordList, code_points
from lmsolve.text import BLANK, BOARD_TOKEN

CACHED_BOARDS = 2**19  # 60 MB at most


class RandomGuesser:
    """Any symbol not yet called, uniformly. The same seed and board give the same guess."""

    def __init__(self, alphabet: str = ENGLISH_ORDER, seed: int = 0) -> None:
        self.alphabet, self.seed = alphabet, seed

    def guess(self, board: Board) -> str:
        draw = random.Random(f"{self.seed} {board.pattern} {board.called}")
        return draw.choice(sorted(_legal(board, self.alphabet)))


class FrequencyGuesser:
    """The letters in one fixed order, by default that of English text. Hidden symbols come last."""

    def __init__(self, alphabet: str = ENGLISH_ORDER) -> None:
        self.alphabet = alphabet

    def guess(self, board: Board) -> str:
        return _legal(board, self.alphabet)[0]


class DictionaryGuesser:
    """The symbol in most of the listed words that still fit; of equals, the first by code point.

    With several words it is the symbol likeliest to be in at least one, each being drawn uniformly
    from those that fit. Once no listed word fits, it goes by the frequency order.
    """

    def __init__(self, words: Iterable[str], confidence: float | None = None) -> None:
        check_probability("confidence", confidence or 0)
        self.words = WordList(words)
        self.alphabet, self.confidence = self.words.alphabet, confidence
        self._guesses: dict[str, str] = {}

    def guess(self, board: Board) -> str:
        key = f"{board.pattern}\n{board.called}\n{board.hidden}"
        if (letter := self._guesses.get(key)) is None:
            if len(self._guesses) >= CACHED_BOARDS:
                self._guesses.clear()
            letter = self._guesses[key] = self._choose(board)
        return letter

    def _choose(self, board: Board) -> str:
        legal, shelves = _legal(board, self.alphabet), []
        for squares in _open_words(board):
            shelf = self.words.shelf(len(squares))
            if left := self._narrow(shelf, squares, board):
                shelves.append((shelf, left))
        if len(shelves) == 1 and left.bit_count() == 1:  # as on most boards: one word is left
            return min(set(shelf.words[left.bit_length() - 1]).intersection(legal) or legal[:1])
        # Whole numbers keep ties exact: the ways to fill the board, and those that lack a symbol.
        symbols = sorted(legal)
        ways, lacking = 1, [1] * len(symbols)
        for shelf, left in shelves:
            count, holding = shelf.tally(left, symbols)
            ways *= count
            lacking = [n * (count - held) for n, held in zip(lacking, holding, strict=True)]
        return symbols[lacking.index(fewest)] if (fewest := min(lacking)) < ways else legal[0]

    def answers(self, board: Board, k: int = 5) -> list[Answer]:
        """The first `k` ways to fill the board from the list, which are all equally likely."""
        slots = [slot for slot in BOARD_TOKEN.finditer(board.pattern) if BLANK in slot[0]]
        choices, ways = [], 1
        tried = list(filter(replace(board, rejected=()).fits, board.rejected))
        for slot in slots:
            shelf = self.words.shelf(len(slot[0]))
            left = shelf.fitting(slot[0], board)
            choices.append(list(islice(shelf.members(left), k + len(tried))))
            ways *= left.bit_count()
            tried = [text for text in tried if shelf.holds(left, text[slot.start() : slot.end()])]
        texts = filter(board.fits, (_filled(board, words) for words in product(*choices)))
        return [Answer(text, 1 / (ways - len(tried))) for text in islice(texts, k)]

    def solve(self, board: Board) -> str | None:
        """The first answer, once its chance reaches `confidence`."""
        if self.confidence is None:
            return None
        sure = (a.text for a in self.answers(board, k=1) if a.probability >= self.confidence)
        return next(sure, None)

    def _narrow(self, shelf: Shelf, squares: str, board: Board) -> int:
        return shelf.fitting(squares, board)


class ClassroomGuesser(DictionaryGuesser):
    """As `DictionaryGuesser`, but blind to positions.

    A word of the right length stays while it has each letter that hit and none that missed.
    """

    def _narrow(self, shelf: Shelf, squares: str, board: Board) -> int:
        return shelf.agreeing(squares, board)


class WindowGuesser:
    """Sliding letter n-grams, the usual approach to words that are not in the list.

    Each window of n squares that holds just one blank has `weights[n - 1]` votes, which it shares
    among the uncalled letters by the counts of the n-grams that fit it. A word's two ends count as
    squares.
    """

    def __init__(
        self, words: Iterable[str], weights: Iterable[float] = (0.05, 0.1, 0.2, 0.3, 0.5)
    ) -> None:
        listed = WordList(words)
        self.alphabet, self.weights = listed.alphabet, tuple(weights)
        symbols, text = np.unique(code_points(f" {' '.join(listed.words)} "), return_inverse=True)
        self._digits = {chr(symbol): digit for digit, symbol in enumerate(symbols)}
        if not self.weights or len(symbols) ** len(self.weights) >= 2**63:
            raise InputError(f"cannot count windows of {len(self.weights)} in this alphabet")
        # An n-gram is a number of n digits, so counting is sorting.
        self._grams, keys = [], text
        for size in range(1, len(self.weights) + 1):
            self._grams.append(np.unique(keys, return_counts=True))
            keys = keys[:-1] * len(symbols) + text[size:]

    def guess(self, board: Board) -> str:
        legal = _legal(board, self.alphabet)
        known = sorted(symbol for symbol in legal if symbol in self._digits)
        digits = np.array([self._digits[symbol] for symbol in known], dtype=np.int64)
        score = np.zeros(len(known))
        for size, (grams, counts) in enumerate(self._grams, 1):
            if len(grams) and (windows := self._windows(board, size)):
                shown, place = np.array(windows).T
                keys = shown[:, None] + place[:, None] * digits
                at = np.searchsorted(grams, keys).clip(max=len(grams) - 1)
                fitting = counts[at] * (grams[at] == keys)
                shares = fitting / fitting.sum(axis=1, keepdims=True).clip(min=1)
                score += self.weights[size - 1] * shares.sum(axis=0)
        return known[score.argmax()] if score.any() else legal[0]

    def _windows(self, board: Board, size: int) -> list[tuple[int, int]]:
        """Each window with one blank: the number that its letters make, and the blank's place."""
        base, found = len(self._digits), []
        for squares in _open_words(board):
            padded = f" {squares} "
            for start in range(len(padded) - size + 1):
                window = padded[start : start + size][::-1]
                shown = [
                    self._digits[c] * base**i
                    for i, c in enumerate(window)
                    if c != BLANK and c in self._digits
                ]
                if BLANK in window and len(shown) == size - 1:
                    found.append((sum(shown), base ** window.index(BLANK)))
        return found


def _legal(board: Board, alphabet: str) -> list[str]:
    if board.solved:
        raise InputError("the board has no blanks left")
    if not (legal := board.uncalled(alphabet)):
        raise InputError("every letter has been called")
    return legal


def _open_words(board: Board) -> list[str]:
    if board.pattern.replace(BLANK, "a").isalpha():  # one plain word needs no tokeniser
        return [board.pattern]
    return [squares for squares in BOARD_TOKEN.findall(board.pattern) if BLANK in squares]


def _filled(board: Board, words: Iterable[str]) -> str:
    fill = iter(words)
    return BOARD_TOKEN.sub(lambda slot: next(fill) if BLANK in slot[0] else slot[0], board.pattern)
