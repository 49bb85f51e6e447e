"""A prior of your own: a small model for each category, and English for any other."""

import lmsolve

WORDS = {
    "animal": ["badger", "ferret", "fox", "jackal", "lynx", "otter", "yak"],
    "food": ["bagel", "fig", "fudge", "kiwi", "olive", "waffle", "yam"],
}


class ByCategory:
    def __init__(self, model):
        self.alphabet, self.otherwise = model.alphabet, model
        self.models = {name: lmsolve.train(words, language="en") for name, words in WORDS.items()}

    def belief(self, board: lmsolve.Board) -> lmsolve.Belief:
        return lmsolve.belief(self.models.get(board.category, self.otherwise), board)
