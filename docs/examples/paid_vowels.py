"""A game of your own: hangman in which a vowel costs a life even when it hits."""

from dataclasses import replace

import lmsolve
from lmsolve.languages import is_vowel


class PaidVowels(lmsolve.Hangman):
    """The first `free` vowels are called as usual."""

    def __init__(self, secret: str, free: int = 1, **rules):
        super().__init__(secret, **rules)
        self.free, self.vowels = free, 0

    def on_letter(self, letter: str) -> None:
        super().on_letter(letter)
        if is_vowel(letter, self.alphabet):
            self.vowels += 1
            if self.vowels > self.free and self.moves[-1].hit and self.board.lives:
                self.board = replace(self.board, lives=self.board.lives - 1)

    def figures(self) -> dict[str, float]:
        return {"vowels": self.vowels}
