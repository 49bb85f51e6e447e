"""Each player in turn does what the store lacks: it plays, is judged, and is reviewed."""

import logging
import os
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from string import ascii_lowercase

from lmsolve.errors import InputError
from lmsolve.sweeps.plan.splits import Secret
from lmsolve.sweeps.plan.sweep import Sweep
from lmsolve.sweeps.play import analysis, replaying, tasks
from lmsolve.sweeps.play.played import Played, PlayerGames
from lmsolve.sweeps.play.players import PreparedPlayer, prepare
from lmsolve.sweeps.play.playing import Playing
from lmsolve.sweeps.play.workers.placing import Pools
from lmsolve.sweeps.store import keys
from lmsolve.sweeps.store.database import Store
from lmsolve.sweeps.store.models import Models

log = logging.getLogger("lmsolve")


@dataclass
class Schedule:
    sweep: Sweep
    secrets: list[Secret]
    folder: Path
    models: Models
    pools: Pools
    store: Store
    progress: bool

    def __post_init__(self) -> None:
        self.inputs: dict[str, str] = {}  # the digest of each corpus and module that counted
        self.reused = 0  # games that an earlier run played
        # How many were there at first, since players that differ only in name share their games.
        self._stored: dict[tuple[str, int], int] = {}

    def play_all(self) -> list[Played]:
        """Every player is prepared first, so that a mistake in the last costs no game."""
        sweep = self.sweep
        players = [prepare(p, sweep, self.secrets, self.pools, self.store) for p in sweep.players]
        if sweep.repeats > 1 and all(len(player.seeds) == 1 for player in players):
            log.warning("no player takes a seed: to repeat one, give `repeats` in its table")
        return [self._complete(player) for player in players]

    def _complete(self, player: PreparedPlayer) -> Played:
        plan, maker = player.plan, player.maker
        model = self.models.facts(plan.recipe)
        model_key = self.models.key(plan.recipe) if player.learns else None
        key = keys.key(player.key, self._secrets_key, model_key)
        self.store.refresh(key, [maker.arguments, maker.prior.scorer, maker.game.given])
        games = PlayerGames(player, self.secrets, self.store, key, self.progress)
        self._play(games)
        if self.sweep.judge:
            analysis.judge(games, self.sweep, self.sweep.judge, self.models, self.pools)
        review = analysis.review(games, self.models, self.pools)
        self.inputs |= {f"train/{name}": sha for name, sha in model["sources"].items()}
        self.inputs |= self.store.modules(key)
        recipe = replaying.recipe(maker, games.guesser) | {
            "novelty": plan.recipe.novelty,
            "modules": review["modules"],
            "folder": _relative(self.sweep.folder.resolve(), self.folder.resolve()),
        }
        letters: str = games.guesser["alphabet"] or ascii_lowercase
        return Played(
            name=plan.name,
            guesser=plan.guesser,
            settings=plan.settings,
            rules=player.rules,
            recipe=recipe,
            baseline=self.sweep.reference(plan),
            secrets=self.secrets,
            model=model["model"],
            training=model["training"],
            training_words=model["training_words"],
            alphabet="".join({*model["alphabet"], *letters}),
            in_training=model["in_training"],
            unlisted=model["unlisted"],
            scores=review["scores"],
            figures=games.figures,
            worst=review["worst"],
            games=partial(games.lines, model, judged=bool(self.sweep.judge)),
        )

    @cached_property
    def _secrets_key(self) -> str:
        return keys.key(self.secrets, self.sweep.seed)

    def _play(self, games: PlayerGames) -> None:
        player, (count, trials) = games.player, games.left()
        self.reused += self._stored.setdefault((games.key, games.total), games.total - count)
        if not count:
            return
        pool, rules = player.placement.pool, player.plan.rules
        trusted = player.placement.user_code is None
        work = Playing(
            maker=player.with_model(self.models) if player.learns else player.maker,
            seeded="seed" in player.takes,
            answers=rules.answers,
            cache=rules.cache,
            timed=rules.timeout is not None,
            trusted=trusted,
            warm=player.has_prior or (trusted and player.learns),
        )
        job = player.placement.job(work, rules.timeout)
        # An empty task has a worker make its guesser, and say what only the guesser can show.
        empty: list[tasks.Task] = [(player.seeds[0], [])] * min(pool.size, count)
        for _, outcome in pool.map(job, empty):
            guesser = outcome.needed(f"cannot make {player.plan.name}")
            games.add([], outcome.sources)
        self.store.set_fact(games.key, "guesser", guesser)
        with games.progress_bar(count) as bar:
            for finished, sources in tasks.play(player, job, trials, count, guesser["batches"]):
                games.add(finished, sources)
                bar.update(len(finished))
        if lost := games.total - self.store.count(games.key, games.total):
            raise InputError(
                f"{player.plan.name}: {lost:,} of {games.total:,} games never came back from their"
                " workers; run the sweep again to play them"
            )


def _relative(path: Path, start: Path) -> str:
    """So that a sweep's folder can be moved with its results, if they are on one drive."""
    return os.path.relpath(path, start) if path.drive == start.drive else str(path)
