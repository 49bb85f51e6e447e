"""A guesser of your own: vowels until one shows, and then the likeliest letter."""

import lmsolve


class VowelsFirst:
    def __init__(self, prior, vowels: str = "eaiou"):
        self.prior, self.vowels = prior, vowels
        self.alphabet = prior.alphabet

    def guess(self, board: lmsolve.Board) -> str:
        left = board.uncalled(self.vowels)
        if left and set(board.pattern).isdisjoint(self.vowels):
            return left[0]
        letters = lmsolve.belief(self.prior, board).letters()
        return max(letters, key=lambda option: option.hit).letter
