"""A prior of your own: a list of secrets for each category, and all of them where none is given."""

import lmsolve

LISTS = {
    "animal": ["cat", "dog", "hen", "fox", "red fox", "sea cow"],
    "food": ["ham", "jam", "pie", "egg", "hot dog", "pea pod"],
}


class ByCategory:
    alphabet = "abcdefghijklmnopqrstuvwxyz"

    def __init__(self):
        self.lists = {name: Spelled(texts) for name, texts in LISTS.items()}
