"""Each player in turn does what the store lacks: it plays, is judged, and is reviewed."""

import logging
import os
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import chain, islice
from pathlib import Path
from string import ascii_lowercase
from typing import Any

from tqdm import tqdm

from lmsolve.errors import InputError
from lmsolve.sweeps.plan.makers import GuesserMaker
from lmsolve.sweeps.plan.settings import Recipe
from lmsolve.sweeps.plan.splits import Secret
from lmsolve.sweeps.plan.sweep import Sweep
from lmsolve.sweeps.play import players as entrants
from lmsolve.sweeps.play import replaying
from lmsolve.sweeps.play import tasks as dealing
from lmsolve.sweeps.play.played import Ledger, Played
from lmsolve.sweeps.play.players import Entrant
from lmsolve.sweeps.play.playing import Playing
from lmsolve.sweeps.play.reviewing import Reviewing
from lmsolve.sweeps.play.workers.hosting import Hosts
from lmsolve.sweeps.store import keys
from lmsolve.sweeps.store.database import Store
from lmsolve.sweeps.store.models import Models
from lmsolve.text import printable

WORST = 3  # games that the report shows for each player
JUDGED_AT_ONCE = 25
REVIEW_MOVES = 100  # a review may take as long as so many moves

log = logging.getLogger("lmsolve")


@dataclass
class Schedule:
    sweep: Sweep
    secrets: list[Secret]
    folder: Path
    models: Models
    hosts: Hosts
    store: Store
    progress: bool
    inputs: dict[str, str] = field(default_factory=dict)  # the digest of each file that counted

    def complete(self, entrant: Entrant) -> Played:
        player = entrant.player
        model = self.models.facts(player.recipe)
        model_key = self.models.key(player.recipe) if entrant.learns else None
        key = self.store.current(keys.key(entrant.key, self._secrets_key, model_key))
        ledger = Ledger(entrant, self.secrets, self.store, key)
        self._play(ledger)
        if self.sweep.judge:
            self._judge(ledger, self.sweep.judge)
        review = self._review(ledger)
        self.inputs |= {f"train/{name}": sha for name, sha in model["sources"].items()}
        self.inputs |= self.store.modules(key)
        recipe = replaying.recipe(entrant.maker, ledger.guesser) | {
            "novelty": player.recipe.novelty,
            "modules": review["modules"],
            "folder": _relative(self.sweep.folder.resolve(), self.folder.resolve()),
        }
        letters: str = ledger.guesser["alphabet"] or ascii_lowercase
        return Played(
            name=player.name,
            guesser=player.guesser,
            settings=player.settings,
            rules=entrant.rules,
            recipe=recipe,
            baseline=self.sweep.reference(player),
            secrets=self.secrets,
            model=model["model"],
            training=model["training"],
            alphabet="".join({*model["alphabet"], *letters}),
            in_training=model["in_training"],
            unlisted=model["unlisted"],
            scores=review["scores"],
            figures=ledger.figures,
            worst=review["worst"],
            games=partial(ledger.lines, model, judged=bool(self.sweep.judge)),
        )

    @cached_property
    def _secrets_key(self) -> str:
        return keys.key(self.secrets, self.sweep.seed)

    def _with_model(self, entrant: Entrant) -> GuesserMaker:
        recipe, texts = entrant.player.recipe, "training" in entrant.takes
        prior = self.models.filled(entrant.maker.prior, recipe, "player", texts)
        return replace(entrant.maker, prior=prior)

    def _play(self, ledger: Ledger) -> None:
        entrant, (count, deals) = ledger.entrant, ledger.left()
        if not count:
            return
        host, rules = entrant.host, entrant.player.rules
        maker = self._with_model(entrant) if entrant.learns else entrant.maker
        warm = entrant.has_prior or (host.trusted and entrant.learns)
        timed = rules.timeout is not None
        work = Playing(
            maker, "seed" in entrant.takes, rules.answers, rules.cache, timed, host.trusted, warm
        )
        job = host.job(work, rules.timeout)
        # An empty task has a worker make its guesser, and say what only the guesser can show.
        empty: list[dealing.Task] = [(entrant.seeds[0], [])] * min(host.pool.size, count)
        for _, outcome in host.pool.map(job, empty):
            guesser = outcome.needed(f"cannot make {maker.name}")
        self.store.set_fact(ledger.key, "guesser", guesser)
        with self._bar(entrant.player.name, ledger.total, count) as bar:
            for games, imports in dealing.play(
                host.pool, job, entrant, deals, count, guesser["batches"]
            ):
                ledger.add(games, imports)
                bar.update(len(games))

    def _judge(self, ledger: Ledger, recipe: Recipe) -> None:
        """Add each game's regret. Another judge needs no game played again."""
        store, game = self.store, ledger.entrant.maker.game
        prior = entrants.prior_maker(recipe, self.sweep)
        host, settings = entrants.host_prior("the judge", prior, game, self.hosts)
        judge = store.current(keys.key(settings, self.models.key(recipe)))
        games = map(ledger.dealt, store.games(ledger.key, ledger.total, unseen_by=judge))
        chunks = iter(lambda: list(islice(games, JUDGED_AT_ONCE)), [])
        if not (first := next(chunks, None)):
            return
        prior = self.models.filled(prior, recipe, "judge", texts=prior.own is not None)
        job = host.job(Reviewing(prior.make, game, ledger.guesser))
        tasks = (("regrets", chunk) for chunk in chain([first], chunks))
        left = ledger.total - first[0]["number"]
        with self._bar(f"judging {ledger.entrant.player.name}", ledger.total, left) as bar:
            for (_, judged), outcome in host.pool.map(job, tasks):
                for each, regrets in zip(judged, outcome.needed("the judge failed"), strict=True):
                    each |= {"regret": round(sum(regrets), 9), "judged": len(regrets)}
                store.extend(judge, "imports", outcome.imports)
                store.add(ledger.key, judged, judge)
                bar.update(len(judged))

    def _review(self, ledger: Ledger) -> dict[str, Any]:
        """What the player's own prior makes of the secrets, and of the worst of its games."""
        entrant, store, player = ledger.entrant, self.store, ledger.entrant.player
        worst = list(map(ledger.dealt, store.worst(ledger.key, ledger.total, WORST)))
        shown = [(game["number"], game["moves"]) for game in worst]
        key = store.current(keys.key(ledger.key, self.models.key(player.recipe), shown))
        if review := store.fact(key, "review"):
            return dict(review)
        maker, derives = self._with_model(entrant), ledger.guesser["derives"]
        make: Callable[[], Any]
        if derives:
            host, make = entrant.host, partial(maker.own_prior, entrant.seeds[0])
        else:
            host, _ = entrants.host_prior(player.guesser, maker.prior, maker.game, self.hosts)
            make = maker.prior.make
        timeout = None if host.trusted else player.rules.timeout
        job = host.job(
            Reviewing(make, maker.game, ledger.guesser), timeout and timeout * REVIEW_MOVES
        )

        def asked(method: str, argument: Any) -> Any:
            """A prior that failed in its games may fail here, which must not cost the results."""
            try:
                outcome = host.near.run(job, (method, argument))
                store.extend(key, "imports", outcome.imports)
                return outcome.needed("its worker was lost")
            except InputError as error:
                log.info("the model of %s gave no %s: %s", player.name, method, error)
                return None

        fields = ("number", "secret", "seed", "won", "misses")
        review = {
            "scores": asked("scores", self.secrets) if entrant.has_prior or derives else None,
            "worst": [
                {name: game[name] for name in fields} | {"moves": moves}
                for game in worst
                if (moves := asked("moves", game))
            ],
            "modules": store.modules(key),
        }
        store.set_fact(key, "review", review)
        return review

    def _bar(self, name: str, total: int, left: int) -> "tqdm[Any]":
        done, hidden = total - left, not self.progress
        return tqdm(None, printable(name), total, initial=done, unit=" games", disable=hidden)


def _relative(path: Path, start: Path) -> str:
    """So that a sweep's folder can be moved with its results, if they are on one drive."""
    return os.path.relpath(path, start) if path.drive == start.drive else str(path)
