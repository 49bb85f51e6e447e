"""From one player's games to its figures."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from lmsolve.sweeps import stats
from lmsolve.sweeps.plan import Rules
from lmsolve.sweeps.stats import Calibration, Estimate, Floats

Game = dict[str, Any]

MOST_LIVES = 10  # where the curve of wins against lives ends
LONG_WORD = 20
FAILURES_SHOWN = 5


@dataclass(frozen=True)
class Figure:
    """How a figure is read off a game (None where the game has no say), and how it is headed."""

    heading: str
    of: Callable[[Game], float | None]
    rate: bool = False

    def estimate(self, values: Floats) -> Estimate | None:
        return stats.share(values) if self.rate else stats.mean(values)


def _in_three_lives(game: Game) -> bool | None:
    unlimited = game["game"] == "hangman" and game["lives"] is None
    return (game["won"] and game["misses"] < 3) if unlimited else None


FIGURES = {
    "wins": Figure("wins", lambda game: game["won"], rate=True),
    "wins_3_lives": Figure("under 3 misses", _in_three_lives, rate=True),
    "misses": Figure("misses", lambda game: game["misses"]),
    "guesses": Figure("guesses", lambda game: game["guesses"]),
    "guesses_in_wins": Figure(
        "guesses in wins", lambda game: game["guesses"] if game["won"] else None
    ),
    "letters_to_know": Figure("letters to know", lambda game: game["letters_to_know"]),
    "shown": Figure("shown at a win", lambda game: game["shown"], rate=True),
    "cpu_ms": Figure("CPU ms", lambda game: game["cpu_ms"]),
}


class Tally:
    """A player's games, boiled down as they stream past to a few numbers a secret.

    Repeats of a secret are averaged first, so that they never pass for independent evidence.
    """

    def __init__(self, secrets: int, rules: Rules) -> None:
        self._sums = np.zeros((len(FIGURES), secrets))
        self._counts = np.zeros((len(FIGURES), secrets), np.uint16)
        lives = min(rules.limit or MOST_LIVES, MOST_LIVES) if rules.game == "hangman" else 0
        self._wins_by_misses = np.zeros((lives, secrets), np.uint16)
        self.calibration = Calibration()
        self.games = self.failed = 0
        self.failures: list[dict[str, str]] = []

    def add(self, secret: int, game: Game) -> None:
        self.games += 1
        for i, figure in enumerate(FIGURES.values()):
            if (value := figure.of(game)) is not None:
                self._sums[i, secret] += value
                self._counts[i, secret] += 1
        if game["won"] and game["misses"] < len(self._wins_by_misses):
            self._wins_by_misses[game["misses"], secret] += 1
        if game["top_right"]:
            self.calibration.add(secret, game["top_probabilities"], game["top_right"])
        if game["error"] is not None:
            self.failed += 1
            if self.failed <= FAILURES_SHOWN:
                self.failures.append({key: game[key] for key in ("secret", "board", "error")})

    def values(self, name: str) -> Floats:
        """A figure for each secret, or NaN."""
        i = list(FIGURES).index(name)
        with np.errstate(invalid="ignore"):
            return np.asarray(self._sums[i] / self._counts[i])

    def figures(self) -> dict[str, Estimate]:
        estimates = {name: figure.estimate(self.values(name)) for name, figure in FIGURES.items()}
        return _present(estimates | {"calibration_error": self.calibration.error()})

    def differences(self, other: "Tally") -> dict[str, Estimate]:
        return _present({f: stats.difference(self.values(f), other.values(f)) for f in FIGURES})

    def wins_by_lives(self) -> list[Estimate]:
        """The share of games won with fewer than 1, 2, ... misses."""
        won = self._wins_by_misses.cumsum(axis=0, dtype=np.uint16)
        return list(filter(None, (stats.share(row / self._counts[0]) for row in won)))

    def breakdown(self, groups: Iterable[Any], label: Callable[[Any], str] = str) -> dict[str, Any]:
        """The figures of each group of secrets, given the group of each secret."""
        kinds, kind_of = np.unique(list(groups), return_inverse=True)
        values = {name: self.values(name) for name in FIGURES}
        return {
            label(kind): _present({f: FIGURES[f].estimate(values[f][kind_of == i]) for f in values})
            for i, kind in enumerate(kinds.tolist())
        }

    def by_length(self, lengths: list[int], phrases: bool) -> dict[str, Any]:
        """Words go by their letters, and phrases by fives."""
        if phrases:
            return self.breakdown((math.ceil(n / 5) * 5 for n in lengths), lambda n: f"{n - 4}–{n}")
        capped = (min(n, LONG_WORD) for n in lengths)
        return self.breakdown(capped, lambda n: f"{n}+" if n == LONG_WORD else str(n))

    def difficulty(self, secrets: list[str]) -> list[dict[str, Any]]:
        """The secrets, hardest first: by their share of wins over the repeats, then by misses."""
        wins, misses = self.values("wins"), self.values("misses")
        return [
            {"secret": secrets[i], "wins": float(wins[i]), "misses": float(misses[i])}
            for i in np.lexsort((-misses, wins))
            if not np.isnan(misses[i])
        ]


def _present(estimates: dict[str, Estimate | None]) -> dict[str, Estimate]:
    return {name: estimate for name, estimate in estimates.items() if estimate}
