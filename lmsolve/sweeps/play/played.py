"""One player's games: in the store while they are played, and as a finished sweep holds them."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from tqdm import tqdm

from lmsolve.sweeps.plan.names import label
from lmsolve.sweeps.plan.splits import Secret
from lmsolve.sweeps.play.players import PreparedPlayer
from lmsolve.sweeps.play.playing import Trial
from lmsolve.sweeps.store.database import Store
from lmsolve.sweeps.store.sources import Source
from lmsolve.text import printable

log = logging.getLogger("lmsolve")


@dataclass
class PlayerGames:
    """Those in the store. Game n is secret `n % len(secrets)`, in repeat `n // len(secrets)`."""

    player: PreparedPlayer
    secrets: list[Secret]
    store: Store
    key: str
    progress: bool
    warned: bool = False

    @property
    def total(self) -> int:
        return len(self.secrets) * len(self.player.seeds)

    @property
    def guesser(self) -> dict[str, Any]:
        """What `Playing` found out about it."""
        return dict(self.store.fact(self.key, "guesser"))

    @property
    def figures(self) -> list[str]:
        """The names of the game's own."""
        return list(self.store.fact(self.key, "figures") or ())

    def trial(self, number: int) -> Trial:
        repeat, i = divmod(number, len(self.secrets))
        return Trial(number, *self.secrets[i], self.player.seeds[repeat])

    def left(self) -> tuple[int, Iterator[Trial]]:
        """How many games are still to be played, and which."""
        left = np.ones(self.total, bool)
        finished = self.store.finished(self.key, self.total, self.player.plan.rules.timeout)
        left[np.fromiter(finished, int)] = False
        return int(left.sum()), (self.trial(int(number)) for number in np.flatnonzero(left))

    def add(self, outcomes: list[dict[str, Any]], sources: list[Source]) -> None:
        """The games go in last, so that a kill never leaves one without what it depends on."""
        self.store.add_sources(self.key, sources)
        if new := {name for each in outcomes for name in each.get("figures", ())} - {*self.figures}:
            self.store.set_fact(self.key, "figures", sorted([*self.figures, *new]))
        self.store.add(self.key, outcomes)
        error = next((each["error"] for each in outcomes if each["error"]), None)
        if error and not self.warned:  # at once, since a wrong address would fail games for hours
            self.warned = True
            log.warning("%s failed a game: %s", *map(printable, (self.player.plan.name, error)))

    def with_secret(self, outcome: dict[str, Any]) -> dict[str, Any]:
        """An outcome with its seed, secret and category."""
        _, secret, category, seed = self.trial(outcome["number"])
        return {"seed": seed, "secret": secret, "category": category} | outcome

    def progress_bar(self, left: int, doing: str = "") -> "tqdm[Any]":
        title, done = printable(doing + self.player.plan.name), self.total - left
        return tqdm(None, title, self.total, initial=done, unit=" games", disable=not self.progress)

    def lines(self, model: dict[str, Any], judged: bool) -> Iterator[dict[str, Any]]:
        """Those of games.jsonl, given the facts of the player's model."""
        player, rules = self.player.plan, self.player.rules
        lives = None if rules.get("lives") == "unlimited" else rules.get("lives")
        same = {"player": player.name, "guesser": player.guesser} | player.settings
        same |= {"game": rules["game"], "lives": lives} | dict.fromkeys(self.figures)
        fixed = {} if judged else {"regret": None, "judged": None}
        if "seed" in player.arguments:
            fixed["seed"] = label(player.arguments["seed"])
        for outcome in self.store.games(self.key, self.total):
            i, own = outcome["number"] % len(self.secrets), outcome.pop("figures", {})
            about = {
                "length": self.secrets[i].length,
                "unlisted": model["unlisted"][i],
                "in_training": model["in_training"] and model["in_training"][i],
            }
            yield same | self.with_secret(outcome) | own | about | fixed


@dataclass(frozen=True)
class Played:
    """All that a player's figures and its part of the report are made from."""

    name: str
    guesser: str
    settings: dict[str, Any]  # those that were swept
    rules: dict[str, Any]  # with "lives" only if the game takes them
    recipe: dict[str, Any]  # what it takes to replay its games
    baseline: str | None  # the player that it is compared with
    secrets: list[Secret]
    model: str  # the fingerprint
    training: int  # records that the model was trained on here
    training_words: int
    alphabet: str
    # For each secret:
    in_training: list[bool] | None
    unlisted: list[bool]
    scores: list[tuple[float, int, int]] | None  # bits, characters and words, ends included
    figures: list[str]  # the fields of a game that its own `figures` added
    worst: list[dict[str, Any]]  # a few games, move by move
    games: Callable[[], Iterator[dict[str, Any]]]  # the lines of games.jsonl
