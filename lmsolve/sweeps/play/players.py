"""A player as it enters a sweep: examined, given its workers, and keyed."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from lmsolve.guessers.registry import FROM_PRIOR
from lmsolve.importing import resolve
from lmsolve.lm.model import Model
from lmsolve.sweeps.plan import makers
from lmsolve.sweeps.plan.makers import GameMaker, GuesserMaker, PriorMaker
from lmsolve.sweeps.plan.names import is_plain, label, package
from lmsolve.sweeps.plan.settings import Recipe
from lmsolve.sweeps.plan.splits import Secret
from lmsolve.sweeps.plan.sweep import Player, Sweep
from lmsolve.sweeps.play.workers.hosting import Host, Hosts
from lmsolve.sweeps.store import keys
from lmsolve.sweeps.store.database import Store

TRIALS = 20  # secrets on which a game's settings are tried


@dataclass(frozen=True)
class Entrant:
    player: Player
    maker: GuesserMaker  # as yet without a model
    host: Host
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
        brought = self.maker.ready_made and self.player.recipe.prior is not None
        return brought or bool(self.takes & {"model", "prior"})


def enter(
    player: Player, sweep: Sweep, secrets: list[Secret], hosts: Hosts, store: Store
) -> Entrant:
    """Refuse a player that cannot be made. An unchanged one is not examined again."""
    rules = player.rules
    given = rules.model_dump(include={"lives", "illegal"}, exclude_none=True)
    game = GameMaker(_resolved(rules.game, "game"), given | (rules.model_extra or {}))
    prior = prior_maker(player.recipe, sweep)
    maker = GuesserMaker(
        player.name, _resolved(player.use, "guesser"), player.arguments, game, prior
    )
    host, key = _host_guesser(maker, player, hosts)
    if (traits := store.fact(store.current(key), "traits")) is None:
        games = [p.rules.game for p in sweep.players if isinstance(p.rules.game, str)]
        games = [_resolved(name, "game") for name in dict.fromkeys(games)]
        trials = [secret.text for secret in secrets[:TRIALS]]
        work = partial(makers.examine, maker, f"guessers.{player.guesser}", games, trials)
        outcome = host.near.run(host.job(work))
        traits = outcome.needed(f"cannot make {player.name}")
        store.extend(key, "imports", outcome.imports)
        store.set_fact(key, "traits", traits)
    modules = store.modules(key)

    takes, repeats = set(traits["takes"]).difference(player.arguments), player.repeats
    if "repeats" in takes and repeats:  # the guesser has a use of its own for the word
        maker, repeats = replace(maker, arguments=maker.arguments | {"repeats": repeats}), None
    # Its games must not hang on what it never sees, such as the scorer of another player.
    if not (maker.ready_made or takes & {"model", "prior"}):
        own = prior.own if takes.intersection(FROM_PRIOR) else None
        maker = replace(maker, prior=PriorMaker(own))
    host, key = _host_guesser(maker, player, hosts)
    by_chance = "seed" in takes or "seed" in traits["rules"].keys() - game.given.keys()
    ours = rules.model_dump(include={"illegal", "timeout", "answers", "cache"})
    return Entrant(
        player=player,
        maker=maker,
        host=host,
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
    return PriorMaker(own, scorer, rescoring)


def host_prior(name: str, prior: PriorMaker, game: GameMaker, hosts: Hosts) -> tuple[Host, str]:
    """The host and the key of work with a prior on finished games."""
    names, rest = [prior.own, prior.scorer, game.game], [prior.rescoring, game.given]
    key = keys.key(keys.of_settings([names, rest], False), keys.scorer(prior.scorer))
    return hosts.host(name, names, rest), key


def _host_guesser(maker: GuesserMaker, player: Player, hosts: Hosts) -> tuple[Host, str]:
    """The host and the key of its games."""
    prior = maker.prior
    names = [maker.use, prior.own, prior.scorer, maker.game.game]
    rest = [maker.arguments, prior.rescoring, maker.game.given]
    # A class or a function gives each thread a guesser of its own, if it is handed no objects.
    shared = maker.ready_made or not is_plain([names[1:3], rest])
    host = hosts.host(player.guesser, names, rest, shared, timed=bool(player.rules.timeout))
    given = (player.use, player.recipe.prior, player.recipe.rescore, player.rules.game)
    vouched = bool(player.version) or "__main__" in map(package, given)
    settings = keys.of_settings([names, rest], vouched) if host.sendable else keys.once()
    return host, keys.key(settings, keys.IMPORTED_CODE, player.version, keys.scorer(prior.scorer))


def _resolved(name: Any, what: str) -> Any:
    """A worker cannot import a script or a notebook, so what is named there goes as an object."""
    return resolve(name, what) if package(name) == "__main__" else name
