"""The English model, and tiny languages on which every phrase can be enumerated."""

import random
from itertools import product

import pytest

import lmsolve


@pytest.fixture(scope="session")
def english():
    return lmsolve.load()


@pytest.fixture(scope="session")
def language():
    """Makes seeded random phrases over a few letters."""

    def language(seed, letters="abcd", words=20, phrases=150):
        draw = random.Random(seed)
        spelled = ["".join(draw.choices(letters, k=draw.randint(1, 3))) for _ in range(words)]
        return [" ".join(draw.choices(spelled, k=draw.randint(1, 4))) for _ in range(phrases)]

    return language


@pytest.fixture(scope="session")
def enumerated():
    """The posterior by brute force: every way to fill the blanks, scored by the model."""

    def enumerated(model, board):
        free = board.uncalled(model.alphabet)
        cells = [free if square == "_" else square for square in board.pattern]
        texts = [text for text in map("".join, product(*cells)) if text not in board.rejected]
        weights = 2 ** model.scores(texts, board.category)
        return {text: w / weights.sum() for text, w in zip(texts, weights, strict=True) if w}

    return enumerated


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    """Language models are built in a folder of the tests' own, not in the user's cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LMSOLVE_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield
