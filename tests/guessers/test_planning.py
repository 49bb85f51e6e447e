import gzip
import random
import re
from collections import defaultdict
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
import pytest

import lmsolve
from lmsolve import Board, DictionaryGuesser, EntropyGuesser, InputError, PlanningGuesser
from lmsolve.guessers import lookahead

SCOWL = Path(__file__).parents[2] / "corpora/scowl/american-english.gz"


def won_at_best(weights, lives, width=None):
    """The plain twin of the search: no bounds, and at full width every letter at every board."""

    @cache
    def won(texts, lives):
        if lives == 0:
            return 0
        splits = []
        for letter in sorted(set("".join(texts))):
            families = defaultdict(list)
            for text in texts:
                families[tuple(i for i, c in enumerate(text) if c == letter)].append(text)
            if len(families) > 1:
                splits.append((sum(weights[text] for text in families.get((), ())), families))
        splits.sort(key=lambda split: split[0])
        if width and splits:
            splits = splits[: width if splits[0][0] else 1]
        return max(
            (
                sum(won(tuple(family), lives - (not shown)) for shown, family in families.items())
                for _, families in splits
            ),
            default=weights[texts[0]],
        )

    return won(tuple(weights), lives)


def random_lists(count):
    draw = random.Random(0)
    for _ in range(count):
        length, most = draw.randint(1, 4), draw.choice([1, 50])
        words = ("".join(draw.choices("abcdefg", k=length)) for _ in range(draw.randint(2, 25)))
        yield {word: draw.randint(1, most) for word in words}, draw.randint(1, 3)


def won_in_play(guesser, weights, lives):
    return sum(w for text, w in weights.items() if lmsolve.play(text, guesser, lives).won)


def planner(words, **options):
    return PlanningGuesser(lmsolve.train(words, novelty=0.0, letter_order=2), **options)


@pytest.mark.parametrize("width", [1, 2, 3, None])
def test_the_kernel_equals_its_plain_twin(width):
    for weights, lives in random_lists(150):
        codes = np.array([list(word.encode()) for word in weights]) - ord("a")
        _, lost = lookahead.best_play(codes, np.array([*weights.values()]), lives, width)
        assert sum(weights.values()) - lost == won_at_best(weights, lives, width)


def test_at_full_width_it_plays_and_reports_the_best_there_is():
    for weights, lives in random_lists(40):
        guesser, best = planner(weights, width=None), won_at_best(weights, lives)
        board = Board.hide(next(iter(weights)), lives=lives)
        assert guesser.win_rate(board) == pytest.approx(best / sum(weights.values()))
        assert won_in_play(guesser, weights, lives) == best


def test_two_words_are_planned_together():
    words = ["ab", "ac", "bd", "ef", "ge"]
    phrases = dict.fromkeys(map(" ".join, product(words, words)), 1)
    assert won_in_play(planner(words, width=None), phrases, 2) == won_at_best(phrases, 2)


def test_it_wins_where_the_textbook_strategy_does_not():
    words = dict.fromkeys(["abc", "abd", "aef", "egh"], 1)
    assert won_in_play(DictionaryGuesser(words), words, 1) == 1
    assert won_in_play(planner(words), words, 1) == 2


@pytest.mark.parametrize(("length", "lost"), [(1, 20), (2, 65), (3, 387)])
def test_the_best_possible_on_short_english_words(length, lost):
    listed = gzip.decompress(SCOWL.read_bytes()).decode().split()
    words = [word for word in listed if re.fullmatch("[a-z]" * length, word)]
    guesser = planner(words, width=26)
    rate = guesser.win_rate(Board("_" * length, lives=6))
    assert rate == pytest.approx(1 - lost / len(words))
    assert won_in_play(guesser, dict.fromkeys(words, 1), 6) == len(words) - lost


def test_beyond_its_reach_it_plays_as_the_entropy_guesser(monkeypatch):
    guesser = planner(["abc", "abd", "aef", "egh"])
    entropy, board = EntropyGuesser(guesser.model), Board("___", lives=1)
    assert guesser.guess(board) != entropy.guess(board)
    far = [Board("___"), Board("___", lives=1, partial=True), Board("___ " * 9, lives=1)]
    far += [Board("____", lives=1)]
    for board_ in far:
        assert guesser.letters(board_) == entropy.letters(board_)
        with pytest.raises(InputError, match="reach"):
            guesser.win_rate(board_)
    monkeypatch.setattr(lookahead, "STEPS", 1)
    assert PlanningGuesser(guesser.model).letters(board) == entropy.letters(board)


def test_win_rates_of_games_that_are_over_or_narrowed():
    guesser = planner(["ab", "ac", "ad"])
    assert guesser.win_rate(Board("ab", lives=1)) == 1
    assert guesser.win_rate(Board("a_", lives=0)) == 0
    assert guesser.win_rate(Board("a_", lives=1, rejected=("ab",))) == pytest.approx(0.5)


@pytest.mark.parametrize("width", [0, -1, 1.5, "all"])
def test_a_width_is_a_whole_number(width):
    with pytest.raises(InputError, match="width"):
        planner(["ab"], width=width)
