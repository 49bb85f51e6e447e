"""Preparing a player: it is examined, given its workers, and keyed."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from lmsolve.guessers.registry import FROM_PRIOR
from lmsolve.importing import resolve
from lmsolve.lm.model import Model
from lmsolve.sweeps.plan import chat, makers
from lmsolve.sweeps.plan.makers import GameMaker, GuesserMaker, PriorMaker
from lmsolve.sweeps.plan.names import is_plain, label, package
from lmsolve.sweeps.plan.settings import Recipe
from lmsolve.sweeps.plan.splits import Secret
from lmsolve.sweeps.plan.sweep import Player, Sweep
from lmsolve.sweeps.play.workers.placing import Placement, Pools
from lmsolve.sweeps.store import keys
from lmsolve.sweeps.store.database import Store
from lmsolve.sweeps.store.models import Models

TRIED_SECRETS = 20  # on which a game's settings are tried


@dataclass(frozen=True)
class PreparedPlayer:
    plan: Player
    maker: GuesserMaker  # as yet without a model
    placement: Placement
    key: str  # of its code and settings, but not of its model or the secrets
    takes: set[str]  # which of `makers.HANDED` its guesser or its prior is handed
    seeds: range
    rules: dict[str, Any]  # every one, with the game's defaults

    @property
    def learns(self) -> bool:
        """Is it handed anything that comes from its model?"""
        return self.has_prior or not self.takes.isdisjoint((*FROM_PRIOR, "training"))

    @property
    def has_prior(self) -> bool:
        """Does it play by a prior, and not just by a list of words?"""
        brought = self.maker.ready_made and self.plan.recipe.prior is not None
        return brought or bool(self.takes & {"model", "prior"})

    def with_model(self, models: Models) -> GuesserMaker:
        """Its maker, for which the model is now trained or loaded."""
        texts = "training" in self.takes
        prior = models.filled(self.maker.prior, self.plan.recipe, "player", texts)
        return replace(self.maker, prior=prior)


def prepare(
    player: Player, sweep: Sweep, secrets: list[Secret], pools: Pools, store: Store
) -> PreparedPlayer:
    """Refuse a player that cannot be made. An unchanged one is not examined again."""
    rules = player.rules
    given = rules.model_dump(include={"lives", "illegal"}, exclude_none=True)
    game = GameMaker(_resolved(rules.game, "game"), given | (rules.model_extra or {}))
    prior = prior_maker(player.recipe, sweep)
    maker = GuesserMaker(
        player.name, _resolved(player.use, "guesser"), player.arguments, game, prior
    )
    placement, key = _place_guesser(maker, player, pools)
    store.refresh(key)
    if (traits := store.fact(key, "traits")) is None:
        games = [p.rules.game for p in sweep.players if isinstance(p.rules.game, str)]
        games = [_resolved(name, "game") for name in dict.fromkeys(games)]
        tried = [secret.text for secret in secrets[:TRIED_SECRETS]]
        work = partial(makers.examine, maker, f"guessers.{player.guesser}", games, tried)
        outcome = placement.near.run(placement.job(work))
        traits = outcome.needed(f"cannot make {player.name}")
        store.add_sources(key, outcome.sources)
        store.set_fact(key, "traits", traits)
    modules = store.modules(key)  # part of its key, so that undoing an edit brings its games back

    takes, repeats = set(traits["takes"]).difference(player.arguments), player.repeats
    if "repeats" in takes and repeats:  # the guesser has a use of its own for the word
        maker, repeats = replace(maker, arguments=maker.arguments | {"repeats": repeats}), None
    # Its games must not hang on what it never sees, such as the scorer of another player.
    if not (maker.ready_made or takes & {"model", "prior"}):
        own = prior.own if takes.intersection(FROM_PRIOR) else None
        maker = replace(maker, prior=PriorMaker(own))
    placement, key = _place_guesser(maker, player, pools)
    by_chance = "seed" in takes or "seed" in traits["rules"].keys() - game.given.keys()
    ours = rules.model_dump(include={"illegal", "timeout", "answers", "cache"})
    return PreparedPlayer(
        plan=player,
        maker=maker,
        placement=placement,
        key=keys.key(key, modules, rules.answers, rules.cache, player.settings.get("timeout")),
        takes=takes | {"training"}.intersection(traits["prior_takes"]),
        seeds=range(sweep.seed, sweep.seed + (repeats or (sweep.repeats if by_chance else 1))),
        rules={"game": label(rules.game), **traits["rules"], **ours},
    )


def prior_maker(recipe: Recipe, sweep: Sweep) -> PriorMaker:
    """As yet without its model."""
    scorer = _resolved(recipe.rescore, "scorer")
    if isinstance(scorer, str) and sweep.source(scorer).is_dir():
        scorer = str(sweep.source(scorer).absolute())
    settings = {"weight": recipe.rescore_weight, "candidates": recipe.candidates}
    rescoring = {k: v for k, v in settings.items() if v is not None and scorer is not None}
    own = None if isinstance(recipe.prior, Model) else _resolved(recipe.prior, "prior")
    return PriorMaker(own, scorer, rescoring, rule=recipe.rule)


def place_prior(
    owner: str, prior: PriorMaker, game: GameMaker, pools: Pools
) -> tuple[Placement, str]:
    """Where a prior works on finished games, and the key of that work."""
    names, settings = (
        [prior.own, prior.scorer, game.game],
        [prior.rescoring, prior.rule, game.given],
    )
    return pools.place(owner, names, settings), keys.of_settings([names, settings], vouched=False)


def _place_guesser(maker: GuesserMaker, player: Player, pools: Pools) -> tuple[Placement, str]:
    """Where its games are played, and their key."""
    prior = maker.prior
    names = [maker.use, prior.own, prior.scorer, maker.game.game]
    names += chat.named_code(maker.use, maker.arguments)
    settings = [maker.arguments, prior.rescoring, prior.rule, maker.game.given]
    # A class or a function gives each thread a guesser of its own, if it is handed no objects.
    shared = maker.ready_made or not is_plain([prior.own, prior.scorer, settings])
    placement = pools.place(player.name, names, settings, shared, timed=bool(player.rules.timeout))
    given = (player.use, player.recipe.prior, player.recipe.rescore, player.rules.game)
    vouched = bool(player.version) or "__main__" in map(package, given)
    key = keys.of_settings([names, settings], vouched) if placement.sendable else keys.once()
    return placement, keys.key(key, keys.IMPORTED_CODE, player.version)


def _resolved(name: Any, what: str) -> Any:
    """A worker cannot import a script or a notebook, so what is named there goes as an object."""
    return resolve(name, what) if package(name) == "__main__" else name
