"""From the stored games to one record a game and one row a player."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import BinaryIO

from lmsolve.sweeps.figures import Game, Tally
from lmsolve.sweeps.match import Deal
from lmsolve.sweeps.plan import Player, Sweep
from lmsolve.sweeps.results import Row
from lmsolve.sweeps.splits import Puzzle
from lmsolve.sweeps.store import Store
from lmsolve.text import is_letter


@dataclass(frozen=True)
class Played:
    """One player's games: every puzzle once for each seed, numbered in that order."""

    player: Player
    key: str
    puzzles: list[Puzzle]
    seeds: range
    inputs: dict[str, str]
    model: str
    training: int
    in_training: list[bool] | None
    unlisted: list[bool]

    @property
    def games(self) -> int:
        return len(self.seeds) * len(self.puzzles)

    def deal(self, number: int) -> Deal:
        repeat, i = divmod(number, len(self.puzzles))
        return Deal(number, *self.puzzles[i], self.seeds[repeat])


def summarise(plan: Sweep, played: list[Played], store: Store, records: BinaryIO) -> list[Row]:
    """Write each game to `records`. The baseline goes first, as only its tallies are kept."""
    lengths = [sum(map(is_letter, puzzle.text)) for puzzle in played[0].puzzles]
    rows, baselines = {}, {}
    for each in sorted(played, key=lambda each: each.player.guesser != plan.baseline):
        tally = Tally(len(lengths), each.player.rules)
        for secret, game in _records(each, lengths, store):
            tally.add(secret, game)
            records.write(json.dumps(game, default=str).encode() + b"\n")
        if each.player.guesser == plan.baseline:
            baselines[each.player.name] = tally
        rows[each.player.name] = _row(each, lengths, tally, plan.reference(each.player), baselines)
    return [rows[player.name] for player in plan.players]


def _records(played: Played, lengths: list[int], store: Store) -> Iterator[tuple[int, Game]]:
    """A player's records in order, each after the number of its secret."""
    player = played.player
    same = {"player": player.name, "guesser": player.guesser} | player.settings
    same |= {"game": player.rules.game, "lives": player.rules.limit}
    for number, outcome in store.games(played.key, played.games):
        deal, i = played.deal(number), number % len(lengths)
        about = {
            "seed": player.arguments.get("seed", deal.seed),
            "secret": deal.secret,
            "category": deal.category,
            "length": lengths[i],
            "unlisted": played.unlisted[i],
            "in_training": played.in_training and played.in_training[i],
        }
        yield i, same | about | outcome


def _row(
    played: Played, lengths: list[int], tally: Tally, baseline: str | None, rivals: dict[str, Tally]
) -> Row:
    player, texts = played.player, [puzzle.text for puzzle in played.puzzles]
    phrases = 2 * sum(" " in text for text in texts) > len(texts)
    breakdowns = {"length": tally.by_length(lengths, phrases)}
    if any(puzzle.category for puzzle in played.puzzles):
        breakdowns["category"] = tally.breakdown(p.category or "none" for p in played.puzzles)
    breakdowns["unlisted"] = tally.breakdown(played.unlisted, ("no", "yes").__getitem__)
    return Row(
        player=player.name,
        guesser=player.guesser,
        settings=player.settings,
        rules=asdict(player.rules),
        model=played.model,
        training=played.training,
        games=tally.games,
        failed=tally.failed,
        in_training=None if played.in_training is None else sum(played.in_training),
        unlisted=sum(played.unlisted),
        figures=tally.figures(),
        baseline=baseline,
        differences=tally.differences(rivals[baseline]) if baseline else {},
        wins_by_lives=tally.wins_by_lives(),
        breakdowns=breakdowns,
        calibration=tally.calibration.bins(),
        difficulty=tally.difficulty(texts) if len(played.seeds) > 1 else [],
        failures=tally.failures,
    )
