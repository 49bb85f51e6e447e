"""A game of your own: hangman with a host who takes pity."""

import lmsolve


class Mercy(lmsolve.Hangman):
    """After every `patience` misses the host shows the first covered letter, but never the last."""

    def __init__(self, secret: str, patience: int = 2, **rules):
        super().__init__(secret, **rules)
        self.patience, self.hints = patience, 0

    def on_letter(self, letter: str) -> None:
        super().on_letter(letter)
        pitied = self.moves[-1].miss and self.record.misses % self.patience == 0
        covered = [
            c for c, square in zip(self.secret, self.board.pattern, strict=True) if square == "_"
        ]
        if pitied and not self.over and len(set(covered)) > 1:
            self.give(covered[0])
            self.hints += 1

    def figures(self) -> dict[str, float]:
        return {"hints": self.hints}
