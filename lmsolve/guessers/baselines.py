"""Simple guessers that others are measured against. Each keeps to its usual definition."""

import random
from collections.abc import Iterable

import numpy as np

from lmsolve.board import Board
from lmsolve.errors import InputError
from lmsolve.fragments.fragment import require_board
from lmsolve.guessers.wordlist import ENGLISH_ORDER, by_frequency, vocabulary_of
from lmsolve.text import BLANK, BOARD_TOKEN


class RandomGuesser:
    """Any symbol not yet called, uniformly. The same seed and board give the same guess."""

    def __init__(self, alphabet: str = ENGLISH_ORDER, seed: int = 0) -> None:
        self.alphabet, self.seed = alphabet, seed

    def guess(self, board: Board) -> str:
        legal = sorted(legal_letters(board, self.alphabet))
        return random.Random(f"{self.seed} {board.pattern} {board.called}").choice(legal)


class FrequencyGuesser:
    """The letters in one fixed order, by default that of English text. Hidden symbols come last."""

    def __init__(self, alphabet: str = ENGLISH_ORDER) -> None:
        self.alphabet = alphabet

    def guess(self, board: Board) -> str:
        return legal_letters(board, self.alphabet)[0]


class WindowGuesser:
    """Sliding letter n-grams, the usual approach to words that are not in the list.

    Each window of n squares that holds just one blank has `weights[n - 1]` votes, which it shares
    among the uncalled letters by the counts of the n-grams that fit it. A word's two ends count as
    squares.
    """

    def __init__(
        self, words: Iterable[str], weights: Iterable[float] = (0.05, 0.1, 0.2, 0.3, 0.5)
    ) -> None:
        listed = vocabulary_of(words)
        self.alphabet, self.weights = by_frequency(listed), tuple(weights)
        points = np.frombuffer(f" {' '.join(listed)} ".encode("utf-32-le"), "<u4")
        symbols, text = np.unique(points, return_inverse=True)
        self._digits = {chr(symbol): digit for digit, symbol in enumerate(symbols)}
        if not self.weights or len(symbols) ** len(self.weights) >= 2**63:
            raise InputError(f"cannot count windows of {len(self.weights)} in this alphabet")
        # An n-gram is a number of n digits, so counting is sorting.
        self._grams, keys = [], text
        for size in range(1, len(self.weights) + 1):
            self._grams.append(np.unique(keys, return_counts=True))
            keys = keys[:-1] * len(symbols) + text[size:]

    def guess(self, board: Board) -> str:
        legal = legal_letters(board, self.alphabet)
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
        for squares in open_words(board):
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


def legal_letters(board: Board, alphabet: str) -> list[str]:
    """The symbols that may be called, in the alphabet's order. There is at least one."""
    if require_board(board).solved:
        raise InputError("the board has no blanks left")
    if not (legal := board.uncalled(alphabet)):
        raise InputError("every letter has been called")
    return legal


def open_words(board: Board) -> list[str]:
    """The squares of each word that has a blank."""
    if BLANK in board.pattern and board.pattern.replace(BLANK, "a").isalpha():
        return [board.pattern]  # one plain word needs no tokeniser
    return [squares for squares in BOARD_TOKEN.findall(board.pattern) if BLANK in squares]
