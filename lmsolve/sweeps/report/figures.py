"""The figures of a sweep: how each is read off a game, and added up over a player's games."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from operator import methodcaller
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lmsolve.games.game import MAX_ILLEGAL
from lmsolve.sweeps.report import stats
from lmsolve.sweeps.report.stats import Calibration, Estimate, Floats

Outcome = dict[str, Any]  # a game, as a line of games.jsonl holds it
Chosen = slice | NDArray[np.bool_]  # some of the secrets

MOST_LIVES = 10  # where the curve of wins against lives ends
EVERY = slice(None)
_MOVES = ("guesses", "letters_to_know", "illegal", "regret", "judged")  # at most one for each move


@dataclass(frozen=True)
class Figure:
    """How a figure is headed, and read off a game.

    of:      its value in a game, or None where the game has no say
    per:     makes it a ratio, of the sum of those values to the sum of this field
    rate:    it is a share, shown as a percentage
    bounded: it has a worst value, which a failed game is charged; if not, a failure withholds it
    """

    heading: str
    of: Callable[[Outcome], float | None]
    per: str | None = None
    rate: bool = False
    bounded: bool = False


def _field(name: str) -> Callable[[Outcome], Any]:
    return methodcaller("get", name)


def _under_3_misses(game: Outcome) -> bool | None:
    return game["won"] and game["misses"] < 3 if game["unlimited"] else None


def _guesses_in_a_win(game: Outcome) -> int | None:
    return game["guesses"] if game["won"] else None


FIGURES = {
    "wins": Figure("wins", _field("won"), rate=True, bounded=True),
    "wins_3_lives": Figure("under 3 misses", _under_3_misses, rate=True, bounded=True),
    "misses": Figure("misses", _field("misses"), bounded=True),
    "guesses": Figure("guesses", _field("guesses"), bounded=True),
    "guesses_in_wins": Figure("guesses in wins", _guesses_in_a_win),
    "letters_to_know": Figure("letters to know", _field("letters_to_know"), bounded=True),
    "shown": Figure("shown at a win", _field("shown"), rate=True),
    "illegal": Figure("illegal moves", _field("illegal"), "guesses", rate=True, bounded=True),
    "regret": Figure("regret", _field("regret"), "judged", bounded=True),
    "prompt_tokens": Figure("prompt tokens", _field("prompt_tokens")),
    "reply_tokens": Figure("reply tokens", _field("reply_tokens")),
    "cpu_ms": Figure("CPU ms", _field("cpu_ms")),
    "wall_ms": Figure("wall ms", _field("wall_ms")),
}
MODEL_FIGURES = {"bits_per_character": "bits per character", "perplexity": "perplexity"}
HEADINGS = {name: f.heading for name, f in FIGURES.items()} | MODEL_FIGURES
HEADINGS["calibration_error"] = "calibration error"


def figure(name: str) -> Figure:
    """One of `FIGURES`, or else one that a game adds, which is a plain mean."""
    return FIGURES.get(name) or Figure(HEADINGS.get(name, name.replace("_", " ")), _field(name))


def at_worst(game: Outcome, letters: int) -> Outcome:
    """A failed game, as if it had gone on as badly as its rules and so many `letters` allow."""
    most = letters + (MAX_ILLEGAL if game.get("illegal") is not None else 0)
    misses = game["lives"] or max(most, game["misses"] or 0)
    moves = misses + game["length"]
    counts = dict.fromkeys(_MOVES, moves)
    return game | counts | {"won": False, "misses": misses}


class Totals:
    """A player's games, boiled down as they stream past to a few numbers for each secret.

    Repeats of a secret are averaged first, so that they never pass for independent evidence.
    """

    def __init__(
        self, secrets: int, letters: int, rules: Mapping[str, Any], own: Iterable[str]
    ) -> None:
        """`letters` is the size of the alphabet, and `own` names the figures that the game adds."""
        lives = rules.get("lives", 0)
        self._letters, self._unlimited = letters, lives == "unlimited"
        curve = MOST_LIVES if self._unlimited else min(lives, MOST_LIVES)
        self._sums: dict[str, Floats] = defaultdict(lambda: np.zeros(secrets))
        self._weights: dict[str, Floats] = defaultdict(lambda: np.zeros(secrets))
        self._wins_by_misses = np.zeros((curve, secrets), np.uint16)
        self._figures = {name: figure(name) for name in (*FIGURES, *own)}
        self._measured = {"wins", "wins_3_lives", "misses", "guesses"}
        self.calibration = Calibration()
        self.games = self.failed = 0

    def add(self, secret: int, game: Outcome) -> None:
        self.games += 1
        game = game | {"unlimited": self._unlimited}
        if failed := game["error"] is not None:
            self.failed += 1
            game = at_worst(game, self._letters)
        for name, each in self._figures.items():
            if (value := each.of(game)) is not None:
                self._sums[name][secret] += value
                self._weights[name][secret] += game[each.per] if each.per else 1
                if not failed:
                    self._measured.add(name)
        if game["won"] and game["misses"] < len(self._wins_by_misses):
            self._wins_by_misses[game["misses"], secret] += 1
        if game["top_right"]:
            self.calibration.add(secret, game["top_probabilities"], game["top_right"])

    @property
    def names(self) -> list[str]:
        """The figures that these games give. Leaving failed games out could flatter a player."""
        fair = (name for name, each in self._figures.items() if each.bounded or not self.failed)
        return [name for name in fair if name in self._measured and name in self._sums]

    @property
    def ceilings(self) -> list[str]:
        """The figures that failed games may have made higher than they would have been."""
        return [name for name in self.names if self.failed and name in ("misses", *_MOVES)]

    def values(self, name: str, chosen: Chosen = EVERY) -> Floats:
        """A figure for each secret, or NaN."""
        sums, weights = self._sums[name][chosen], self._weights[name][chosen]
        if figure(name).per:
            return stats.linearised(sums, weights)
        with np.errstate(invalid="ignore"):
            return sums / weights

    def figures(self, chosen: Chosen = EVERY) -> dict[str, Estimate]:
        found = {}
        for name in self.names:
            method = stats.share if figure(name).rate else stats.mean
            if estimate := method(self.values(name, chosen)):
                most = 1 if figure(name).per else math.inf  # no move adds more than 1
                found[name] = estimate.within(0, most) if name in FIGURES else estimate
        return found

    def differences(self, baseline: "Totals") -> dict[str, Estimate]:
        """The worst case that a failing baseline is charged must not pass for another's lead."""
        shared = ["wins"] if baseline.failed else [f for f in self.names if f in baseline.names]
        gaps = (
            stats.difference(self.values(name), baseline.values(name), figure(name).rate)
            for name in shared
        )
        return {name: gap for name, gap in zip(shared, gaps, strict=True) if gap}

    def wins_by_lives(self) -> list[Estimate]:
        """The share of games won with fewer than 1, 2, ... misses."""
        won = self._wins_by_misses.cumsum(axis=0, dtype=np.uint16)
        return list(filter(None, (stats.share(row / self._weights["wins"]) for row in won)))
