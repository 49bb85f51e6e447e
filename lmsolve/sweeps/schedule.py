"""Each player in turn does what the store lacks: it trains, plays, and has its games reviewed."""

import logging
import os
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from heapq import nsmallest
from itertools import islice
from pathlib import Path
from string import ascii_lowercase
from typing import Any

import numpy as np
from tqdm import tqdm

from lmsolve.errors import InputError
from lmsolve.guessers.registry import FROM_PRIOR
from lmsolve.sweeps import dealing, entrants, keys, players
from lmsolve.sweeps.entrants import Entrant
from lmsolve.sweeps.hosting import Hosts
from lmsolve.sweeps.makers import PriorMaker
from lmsolve.sweeps.names import address, is_plain, label
from lmsolve.sweeps.plan import Sweep
from lmsolve.sweeps.played import Played
from lmsolve.sweeps.players import Knowledge
from lmsolve.sweeps.playing import Deal, Playing
from lmsolve.sweeps.replaying import model_path
from lmsolve.sweeps.reviewing import Reviewing, Stored
from lmsolve.sweeps.settings import Recipe
from lmsolve.sweeps.splits import Split
from lmsolve.sweeps.store import Store
from lmsolve.sweeps.workers import search_path
from lmsolve.text import is_letter, printable

WORST = 3  # games that the report shows for each player
JUDGED_AT_ONCE = 25
REVIEW_MOVES = 100  # a review may take as long as so many moves

log = logging.getLogger("lmsolve")


@dataclass
class Schedule:
    sweep: Sweep
    split: Split
    folder: Path
    hosts: Hosts
    store: Store
    progress: bool
    inputs: dict[str, str] = field(default_factory=dict)  # the digest of each file that counted

    def __post_init__(self) -> None:
        self._model_key = keys.ModelKeys(self.sweep, self.split)
        self._secrets_key = keys.key(self.split.test, self.sweep.seed)
        self._lengths = [sum(map(is_letter, secret.text)) for secret in self.split.test]
        self._held: dict[str, tuple[str, Knowledge]] = {}
        self._facts: dict[str, dict[str, Any]] = {}

    def complete(self, entrant: Entrant) -> Played:
        player, store, secrets = entrant.player, self.store, self.split.test
        facts = self._model_facts(player.recipe)
        learns = entrant.takes.intersection((*FROM_PRIOR, "training"))
        key = keys.key(
            entrant.key, self._secrets_key, self._model_key(player.recipe) if learns else ""
        )
        store.forget_if_edited(key, search_path(entrant.host.folder))
        self._play(entrant, key)
        spelling = store.fact(key, "guesser")
        games = partial(self._games, entrant, key, facts)
        if self.sweep.judge:
            self._judge(entrant, key, self.sweep.judge)
        review, review_key = self._review(entrant, key, games())
        self.inputs |= {f"train/{name}": sha for name, sha in facts["sources"].items()}
        self.inputs |= {source.module: source.sha256 for source in store.sources(key)}
        return Played(
            name=player.name,
            guesser=player.guesser,
            settings=player.settings,
            rules=entrant.rules,
            recipe=self._recipe(entrant, key, review_key),
            baseline=self.sweep.reference(player),
            secrets=secrets,
            repeats=len(entrant.seeds),
            model=facts["model"],
            training=facts["training"],
            alphabet="".join({*facts["alphabet"], *(spelling["alphabet"] or ascii_lowercase)}),
            in_training=facts["in_training"],
            unlisted=facts["unlisted"],
            scores=review["scores"],
            figures=store.fact(key, "figures") or [],
            worst=review["worst"],
            games=games,
        )

    def _knowledge(self, recipe: Recipe, role: str = "player") -> Knowledge:
        """One player's model is held at a time, and the judge's."""
        key = self._model_key(recipe)
        if key not in dict(self._held.values()):
            self._held.pop(role, None)
            self._held[role] = key, players.learn(recipe, self.sweep, self.split, self.progress)
        return dict(self._held.values())[key]

    def _model_facts(self, recipe: Recipe) -> dict[str, Any]:
        """The model is kept beside the results too, unless it is the English one as shipped."""
        key = keys.key(self._model_key(recipe), keys.IMPORTED_CODE, self._secrets_key)
        if key not in self._facts:
            facts = self.store.fact(key, "model")
            if facts is None:
                facts = self._knowledge(recipe).facts(self.split.test)
                self.store.set_fact(key, "model", facts)
            path = model_path(self.folder, facts["model"])
            if not (path.exists() or players.is_english(recipe, self.sweep)):
                path.parent.mkdir(exist_ok=True)
                self._knowledge(recipe).model.save(path)
            self._facts[key] = facts
        return self._facts[key]

    def _filled(self, prior: PriorMaker, recipe: Recipe, texts: bool, role: str) -> PriorMaker:
        """With its model and, if `texts` are wanted, those that the model was trained on."""
        knowledge = self._knowledge(recipe, role)
        training = (knowledge.training.texts() if knowledge.training else []) if texts else None
        return replace(prior, model=knowledge.model, training=training)

    def _play(self, entrant: Entrant, key: str) -> None:
        player, secrets, store, host = entrant.player, self.split.test, self.store, entrant.host
        total, rules = len(secrets) * len(entrant.seeds), player.rules
        left = np.ones(total, bool)
        left[np.fromiter(store.finished(key, total, rules.timeout), int)] = False
        if not (count := int(left.sum())):
            return
        maker, wanted = entrant.maker, entrant.takes
        if entrant.has_prior or wanted.intersection((*FROM_PRIOR, "training")):
            prior = self._filled(maker.prior, player.recipe, "training" in wanted, "player")
            maker = replace(maker, prior=prior)
        warm = entrant.has_prior or (host.trusted and maker.prior.model is not None)
        work = Playing(maker, entrant.seeded, rules.answers, rules.cache, host.trusted, warm)
        job = host.job(work, rules.timeout)
        guesser = dealing.meet(host.pool, job, entrant.seeds[0], count).result
        store.set_fact(key, "guesser", guesser)
        deals = (
            Deal(n, *secrets[n % len(secrets)], entrant.seeds[n // len(secrets)])
            for n in map(int, np.flatnonzero(left))
        )
        figures, sources = set(store.fact(key, "figures") or ()), set()
        with self._bar(player.name, total, total - count) as bar:
            for games, outcome in dealing.play(host.pool, job, deals, count, guesser["batches"]):
                if new := outcome.sources - sources:
                    store.add_sources(key, new)
                    sources |= new
                if named := {name for game in games for name in game.get("figures", ())} - figures:
                    store.set_fact(key, "figures", sorted(figures := figures | named))
                store.add(key, games)
                bar.update(len(games))

    def _games(self, entrant: Entrant, key: str, facts: dict[str, Any]) -> Iterator[Stored]:
        """The lines of games.jsonl."""
        player, lives = entrant.player, entrant.rules.get("lives")
        same = {"player": player.name, "guesser": player.guesser} | player.settings
        same |= {"game": entrant.rules["game"], "lives": None if lives == "unlimited" else lives}
        figures = dict.fromkeys(self.store.fact(key, "figures") or ())
        unjudged = {} if self.sweep.judge else {"regret": None, "judged": None}
        for outcome in self.store.games(key, len(self._lengths) * len(entrant.seeds)):
            i = outcome["number"] % len(self._lengths)
            about = {
                "length": self._lengths[i],
                "unlisted": facts["unlisted"][i],
                "in_training": facts["in_training"] and facts["in_training"][i],
            }
            own = outcome.pop("figures", {})
            yield same | self._dealt(entrant, outcome) | about | figures | outcome | own | unjudged

    def _dealt(self, entrant: Entrant, outcome: Stored) -> Stored:
        repeat, i = divmod(outcome["number"], len(self._lengths))
        text, category = self.split.test[i]
        return {"seed": entrant.seeds[repeat], "secret": text, "category": category}

    def _reviewing(self, entrant: Entrant, key: str, prior: PriorMaker) -> Reviewing:
        guesser = self.store.fact(key, "guesser")
        return Reviewing(prior, entrant.maker.game, guesser["alphabet"], guesser["language"])

    def _judge(self, entrant: Entrant, key: str, recipe: Recipe) -> None:
        """Add each game's regret. Another judge needs no game played again."""
        store, prior = self.store, entrants.prior_maker(recipe, self.sweep)
        host, settings = entrants.hosted("the judge", prior, entrant.maker.game, self.hosts)
        judge = keys.key(settings, self._model_key(recipe), keys.IMPORTED_CODE)
        store.forget_if_edited(judge, search_path(host.folder))
        total = len(self._lengths) * len(entrant.seeds)
        if not (count := store.count_unseen(key, total, judge)):
            return
        prior = self._filled(prior, recipe, prior.own is not None, "judge")
        job = host.job(self._reviewing(entrant, key, prior))
        games = (self._dealt(entrant, game) | game for game in store.games(key, total, judge))
        tasks = (("regrets", c) for c in iter(lambda: list(islice(games, JUDGED_AT_ONCE)), []))
        with self._bar(f"judging {entrant.player.name}", total, total - count) as bar:
            for (_, judged), outcome in host.pool.map(job, tasks):
                if outcome.death:
                    raise InputError(f"the judge failed. {outcome.death}")
                for game, regrets in zip(judged, outcome.result, strict=True):
                    game |= {"regret": round(sum(regrets), 9), "judged": len(regrets)}
                store.add_sources(judge, outcome.sources)
                store.add(key, judged, judge)
                bar.update(len(judged))

    def _review(self, entrant: Entrant, key: str, games: Iterator[Stored]) -> tuple[Any, str]:
        """What the player's own prior makes of the secrets, and of the worst of its games."""
        player, maker = entrant.player, entrant.maker
        finished = (
            game for game in games if not game["error"] and (game["misses"] or not game["won"])
        )
        worst = nsmallest(WORST, finished, key=lambda game: (game["won"], -game["misses"]))
        causes = [(game["number"], game["moves"]) for game in worst]
        review_key = keys.key(key, self._model_key(player.recipe), causes)
        self.store.forget_if_edited(review_key, search_path(entrant.host.folder))
        if (review := self.store.fact(review_key, "review")) is not None:
            return review, review_key
        host, _ = entrants.hosted(player.guesser, maker.prior, maker.game, self.hosts)
        prior = self._filled(maker.prior, player.recipe, "training" in entrant.takes, "player")
        timeout = player.rules.timeout and player.rules.timeout * REVIEW_MOVES
        job = host.job(self._reviewing(entrant, key, prior), None if host.trusted else timeout)

        def asked(method: str, argument: Any) -> Any:
            """A prior that failed in its games may fail here, which must not cost the results."""
            try:
                outcome = host.near.run(job, (method, argument))
                if outcome.death:
                    raise InputError(outcome.death)
            except InputError as error:
                log.info("%s: no %s from its model, as %s", player.name, method, error)
                return None
            self.store.add_sources(review_key, outcome.sources)
            return outcome.result

        shown = ("number", "secret", "seed", "won", "misses")
        review = {
            "scores": asked("scores", self.split.test) if entrant.has_prior else None,
            "worst": [
                {name: game[name] for name in shown} | {"moves": moves}
                for game in worst
                if (moves := asked("moves", game))
            ],
        }
        self.store.set_fact(review_key, "review", review)
        return review, review_key

    def _recipe(self, entrant: Entrant, key: str, review_key: str) -> dict[str, Any]:
        """What `replaying` needs, besides the model."""
        maker, guesser = entrant.maker, self.store.fact(key, "guesser")
        parts = {
            "prior": maker.prior.own,
            "rescore": maker.prior.scorer,
            "rescoring": maker.prior.rescoring,
            "game": maker.game.game,
            "rules": maker.game.given,
        }
        return {name: part for name, part in parts.items() if is_plain(part)} | {
            "objects": {k: address(v) or label(v) for k, v in parts.items() if not is_plain(v)},
            "novelty": entrant.player.recipe.novelty,
            "alphabet": guesser["alphabet"],
            "language": guesser["language"],
            "folder": os.path.relpath(self.sweep.folder, self.folder),
            "modules": {s.module: s.sha256 for s in self.store.sources(review_key)},
        }

    def _bar(self, name: str, total: int, done: int) -> "tqdm[Any]":
        hidden = not self.progress
        return tqdm(None, printable(name), total, initial=done, unit=" games", disable=hidden)
