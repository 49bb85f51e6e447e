import random
from collections import defaultdict
from math import log2

import pytest

from lmsolve import Board


@pytest.fixture(scope="session")
def boards():
    """Seeded boards for some secrets: plain, partial, with a hidden symbol or a wrong answer."""

    def boards(secrets, count):
        draw = random.Random(0)
        for i in range(count):
            secret, other = draw.choices(secrets, k=2)
            board = Board.hide(secret, hidden="-" * ("-" in secret)).after(
                draw.choice("abcd"), secret
            )
            if i % 5 == 0:
                board = Board(secret[0] + Board.hide(secret).pattern[1:], partial=True)
            if i % 3 == 0 and other != secret:
                board = board.reject(other)
            if not board.solved:
                yield board

    return boards


@pytest.fixture(scope="session")
def agrees():
    """Checks each figure of a belief against the probability of every phrase."""

    def agrees(belief, board, alphabet, truth, bits=True):
        def near(value):
            return pytest.approx(value, abs=1e-9)

        blanks = [i for i, square in enumerate(board.pattern) if square == "_"]
        assert [option.letter for option in belief.letters()] == board.uncalled(alphabet)
        for c, hit, told in belief.letters():
            assert hit == near(sum(p for t, p in truth.items() if c in (t[i] for i in blanks)))
            shows = defaultdict(float)
            for text, p in truth.items():
                marked = "".join(
                    "!" if i in blanks and x == c else s
                    for i, (x, s) in enumerate(zip(text, board.pattern, strict=True))
                )
                for place, word in enumerate(marked.replace("-", " ").split()):
                    shows[place, word] += p
            assert not bits or told == near(-sum(p * log2(p) for p in shows.values()))
        held = [sum(p for t, p in truth.items() if t[i] == c) for i in blanks for c in alphabet]
        assert belief.blanks().ravel().tolist() == near(held)
        for k in (0, 1, 4, len(truth) + 1):
            answers = belief.answers(k)
            assert [p for _, p in answers] == near(sorted(truth.values(), reverse=True)[:k])
            assert [p for _, p in answers] == near([truth[text] for text, _ in answers])
        assert [belief.probability(text.upper()) for text in truth] == near([*truth.values()])
        assert belief.probability("x" + board.pattern.replace("_", "a")) == 0

    return agrees
