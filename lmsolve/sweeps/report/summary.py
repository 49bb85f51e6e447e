"""From each player's games to its summary."""

import json
from collections import Counter
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, BinaryIO

import numpy as np

from lmsolve.sweeps.report import groups, stats
from lmsolve.sweeps.report.figures import Outcome, Totals
from lmsolve.sweeps.report.stats import Bin, Estimate, Floats

if TYPE_CHECKING:
    from lmsolve.sweeps.play.played import Played

Breakdown = dict[str, dict[str, Estimate]]  # the figures of each group of secrets

FAILURES_KEPT = 5
_SUMMED = ("cut_off", "prompt_tokens", "reply_tokens")


@dataclass(frozen=True, repr=False)
class PlayerSummary:
    """One player's results. `differences` are its figures less those of the player `baseline`."""

    player: str
    guesser: str
    settings: dict[str, Any]
    rules: dict[str, Any]
    model: str
    training: int
    games: int
    failed: int
    in_training: int | None
    unlisted: int
    figures: dict[str, Estimate]
    baseline: str | None
    differences: dict[str, Estimate]
    wins_by_lives: list[Estimate]
    breakdowns: dict[str, Breakdown]
    calibration: list[Bin]
    difficulty: list[dict[str, Any]]
    failures: list[dict[str, str]]
    pooled: dict[str, Breakdown] = field(default_factory=dict)
    impossible: int = 0
    ceilings: list[str] = field(default_factory=list)
    worst: list[dict[str, Any]] = field(default_factory=list)
    recipe: dict[str, Any] = field(default_factory=dict)
    usage: dict[str, int] = field(default_factory=dict)  # sums over the transcripts of all games
    training_words: int | None = None

    def __repr__(self) -> str:
        figures = ", ".join(f"{name} {e.value:.3g}" for name, e in self.figures.items())
        return f"<{self.player!r} in {self.games:,} games: {figures}>"

    def groups(self, by: str) -> Breakdown:
        """A breakdown as it is shown, with its small groups pooled."""
        return (self.breakdowns | self.pooled).get(by, {})


def summarise(played: "list[Played]", records: BinaryIO) -> list[PlayerSummary]:
    """Write each game to `records`. Baselines go first, as only their totals are kept."""
    wanted = {each.baseline for each in played}
    summaries, baselines, as_json = {}, {}, json.JSONEncoder(default=str).encode
    for each in sorted(played, key=lambda p: (p.name not in wanted, bool(p.baseline))):
        summing = _Summing(each)
        for number, game in enumerate(each.games()):
            summing.add(number, game)
            records.write(as_json(game).encode() + b"\n")
        if each.name in wanted:
            baselines[each.name] = summing
        summaries[each.name] = summing.summary(baselines.get(each.baseline or ""))
    return [summaries[each.name] for each in played]


class _Summing:
    """What is kept of one player's games as they are read."""

    def __init__(self, played: "Played") -> None:
        self.played = played
        self.texts = [secret.text for secret in played.secrets]
        self.totals = Totals(len(self.texts), len(played.alphabet), played.rules, played.figures)
        self.failures: list[dict[str, str]] = []
        self.usage: Counter[str] = Counter()

    def add(self, number: int, game: Outcome) -> None:
        self.totals.add(number % len(self.texts), game)
        if game["error"] is not None and len(self.failures) < FAILURES_KEPT:
            self.failures.append({key: game[key] for key in ("secret", "board", "error")})
        for said in game.get("transcript", ()):
            counts = {key: said[key] for key in _SUMMED if said[key] is not None}
            self.usage.update(counts, replies=1)

    def summary(self, baseline: "_Summing | None") -> PlayerSummary:
        played, totals = self.played, self.totals
        figures = totals.figures() | self._model_figures()
        if not totals.failed and (error := totals.calibration.error()):
            figures["calibration_error"] = error
        whole, pooled = self._breakdowns(1), self._breakdowns(groups.SMALLEST)
        return PlayerSummary(
            player=played.name,
            guesser=played.guesser,
            settings=played.settings,
            rules=played.rules,
            model=played.model,
            training=played.training,
            games=totals.games,
            failed=totals.failed,
            in_training=None if played.in_training is None else sum(played.in_training),
            unlisted=sum(played.unlisted),
            figures=figures,
            baseline=played.baseline,
            differences=self._differences(baseline) if baseline else {},
            wins_by_lives=totals.wins_by_lives(),
            breakdowns=whole,
            calibration=[] if totals.failed else totals.calibration.bins(),
            difficulty=self._difficulty() if totals.games > len(self.texts) else [],
            failures=self.failures,
            pooled={by: found for by, found in pooled.items() if found != whole[by]},
            impossible=sum(not np.isfinite(bits) for bits, _, _ in played.scores or []),
            ceilings=totals.ceilings,
            worst=played.worst,
            recipe=played.recipe,
            usage={key: int(count) for key, count in self.usage.items()},
            training_words=played.training_words,
        )

    def _bits(self) -> tuple[Floats, Floats] | None:
        """Bits per character and per word, if the model gives every secret a probability."""
        scores = np.array(self.played.scores or [], float)
        if not len(scores) or not np.isfinite(scores).all():
            return None
        bits, characters, words = scores.T
        return stats.linearised(bits, characters), stats.linearised(bits, words)

    def _model_figures(self) -> dict[str, Estimate]:
        per_character, per_word = map(stats.mean, bits) if (bits := self._bits()) else (None, None)
        if not (per_character and per_word):
            return {}
        return {
            "bits_per_character": per_character.within(0, np.inf),
            "perplexity": per_word.within(0, 1023).mapped(lambda bits: 2**bits),  # a float's range
        }

    def _differences(self, baseline: "_Summing") -> dict[str, Estimate]:
        found = self.totals.differences(baseline.totals)
        ours, theirs = self._bits(), baseline._bits()
        if ours and theirs and (gap := stats.difference(ours[0], theirs[0])):
            found["bits_per_character"] = gap
        return found

    def _breakdowns(self, smallest: int) -> dict[str, Breakdown]:
        lengths = [secret.length for secret in self.played.secrets]
        phrases = 2 * sum(" " in text for text in self.texts) > len(self.texts)
        kinds = {"length": groups.by_length(lengths, phrases, smallest)}
        if any(categories := [secret.category for secret in self.played.secrets]):
            kinds["category"] = groups.by_name([name or "none" for name in categories], smallest)
        kinds["unlisted"] = groups.by_name(["yes" if x else "no" for x in self.played.unlisted])
        return {
            by: {label: self.totals.figures(chosen) for label, chosen in found}
            for by, found in kinds.items()
        }

    def _difficulty(self) -> list[dict[str, Any]]:
        """The secrets, hardest first: by their share of wins over the repeats, then by misses."""
        wins, misses = self.totals.values("wins"), self.totals.values("misses")
        return [
            {"secret": self.texts[i], "wins": float(wins[i]), "misses": float(misses[i])}
            for i in np.lexsort((-misses, wins))
        ]
