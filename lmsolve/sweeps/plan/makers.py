"""What a worker is sent in place of a guesser: the means to make its own, and its games."""

import inspect
from dataclasses import dataclass, field, replace
from types import SimpleNamespace
from typing import Any

from lmsolve.dialogue.transcript import Exchange
from lmsolve.errors import InputError, blaming
from lmsolve.games import Game, Record, table
from lmsolve.guessers import registry
from lmsolve.importing import resolve
from lmsolve.sweeps.plan.names import check_names, label, package

HANDED = (*registry.FROM_PRIOR, "training", "seed")


@dataclass(frozen=True)
class PriorMaker:
    """A player's prior: its model, or one of the user's in its place; ruled or rescored."""

    own: Any = None  # a prior, or a class or function that makes one, or the name of any of them
    scorer: Any = None
    rescoring: dict[str, Any] = field(default_factory=dict)
    model: Any = None
    training: list[str] = field(default_factory=list)
    rule: str | None = None  # a pattern that every secret fits

    def make(self) -> Any:
        prior = self.model if self.own is None else resolve(self.own, "prior")
        if _makes_priors(prior):
            offered = {"model": self.model, "training": self.training}
            offered |= {"words": self.model.vocabulary, "alphabet": self.model.alphabet}
            prior = prior(**{key: offered[key] for key in self.takes() if key in offered})
        if self.rule is not None:
            from lmsolve.priors.given import Given

            prior = Given(prior, self.rule)
        if self.scorer is None:
            return prior
        from lmsolve.priors import named
        from lmsolve.priors.rescored import Rescored

        scorer = named.scorer(self.scorer) if isinstance(self.scorer, str) else self.scorer
        return Rescored(prior, scorer, **self.rescoring)

    def takes(self) -> list[str]:
        """The arguments of what makes the user's prior. Finding them proves the names, too."""
        if package(self.scorer):
            resolve(self.scorer, "scorer")
        maker = resolve(self.own, "prior")
        return list(inspect.signature(maker).parameters) if _makes_priors(maker) else []


@dataclass(frozen=True)
class GameMaker:
    """A game, with the settings that the sweep gave it."""

    game: Any
    given: dict[str, Any]

    def start(self, secret: str, category: str | None, seed: int, guesser: object) -> Game:
        return table.start(table.find(self.game), secret, guesser, category, **self._rules(seed))

    def restore(self, game: dict[str, Any], alphabet: str) -> Record:
        """The record of a line of games.jsonl, whose guesser played in `alphabet`."""
        moves = zip(game["moves"], game["kinds"], strict=True) if game.get("kinds") else None
        record = table.restore(
            table.find(self.game),
            game["secret"],
            SimpleNamespace(alphabet=alphabet),
            game["category"],
            moves or game["moves"],
            **self._rules(game["seed"]),
        )
        return replace(record, transcript=tuple(Exchange(**e) for e in game.get("transcript", ())))

    def _rules(self, seed: int) -> dict[str, Any]:
        unlimited = {"lives": None} if self.given.get("lives") == "unlimited" else {}
        return {"seed": seed} | self.given | unlimited


@dataclass(frozen=True)
class GuesserMaker:
    """`use` is a guesser's name, its class, a function that makes one, or the guesser itself."""

    name: str
    use: Any
    arguments: dict[str, Any]
    game: GameMaker
    prior: PriorMaker

    @property
    def ready_made(self) -> bool:
        return registry.is_guesser(self.use)

    def make(self, seed: int) -> tuple[Any, bool]:
        """The guesser, and whether it derives a prior of its own, as `unigram` does."""
        if self.ready_made:
            return registry.make(self.use), False
        with blaming(f"cannot make {self.name}"):
            takes = registry.parameters(self.use)
            offered = {**table.find(self.game.game).guesser_defaults, "seed": seed}
            offered["training"] = self.prior.training
            options = {key: offered[key] for key in takes if key in offered} | self.arguments
            handed = self.prior.make() if registry.needs_prior(self.use) else None
            guesser = registry.make(self.use, handed, **options)
            shown = prior_of(guesser)
            return guesser, shown is not None and _bare(shown) is not _bare(handed)

    def own_prior(self, seed: int) -> Any:
        return prior_of(self.make(seed)[0])


def examine(
    maker: GuesserMaker, where: str, games: list[Any], secrets: list[str], *_: object
) -> dict[str, Any]:
    """Refuse what can be refused before any model is trained, and say what the player takes."""
    with blaming(f"cannot make {maker.name}"):
        parameters = inspect.signature(registry.find(maker.use)).parameters.values()
        named = [p for p in parameters if p.kind not in (p.VAR_KEYWORD, p.VAR_POSITIONAL)]
        if all(p.kind is not p.VAR_KEYWORD for p in parameters):
            ours = ["use", "version", "repeats", "model", "model.prior", "model.rescore"]
            known = dict.fromkeys([*(p.name for p in named), *ours])
            check_names(maker.arguments, known, "key", f"{where}.")
        offered = {*maker.arguments, *HANDED, *table.find(maker.game.game).guesser_defaults}
        for p in named:
            if p.default is p.empty and p.name not in (*offered, "repeats"):
                raise InputError(f"{where} needs a value for {p.name}")
        takes = [p.name for p in named]
        return {
            "takes": takes,
            "prior_takes": maker.prior.takes() if set(takes) & {*registry.FROM_PRIOR} else [],
            "rules": _game_settings(maker.game, games, secrets),
        }


def prior_of(guesser: object) -> Any:
    """The prior or model that a guesser shows that it plays by, or None."""
    held = (getattr(guesser, name, None) for name in ("prior", "model"))
    return next((p for p in held if hasattr(p, "belief") or hasattr(p, "word_scores")), None)


def beneath(prior: Any) -> Any:
    """What a prior rescores or keeps a rule for, in the end."""
    from lmsolve.priors.given import Given
    from lmsolve.priors.rescored import Rescored

    return beneath(prior.prior) if isinstance(prior, Rescored | Given) else _bare(prior)


def _bare(prior: Any) -> Any:
    from lmsolve.priors.belief import ModelPrior

    return prior.model if isinstance(prior, ModelPrior) else prior


def _makes_priors(given: Any) -> bool:
    return isinstance(given, type) or (callable(given) and not hasattr(given, "belief"))


def _game_settings(maker: GameMaker, games: list[Any], secrets: list[str]) -> dict[str, Any]:
    """Every setting of the game, with its value. A key may also be meant for another game."""
    settings = table.settings(table.find(maker.game))
    others = (table.settings(table.find(game)) for game in (*table.GAMES, *games))
    known = ["game", "timeout", "answers", "cache", *(key for each in others for key in each)]
    check_names(maker.given, dict.fromkeys(known), "key", "rules.")
    for key, value in maker.given.items():
        if key in settings and key != "lives":
            _check_type(value, settings[key])
    faults = []
    for secret in secrets:  # a game may refuse some secrets, but one that refuses all is set wrong
        try:
            maker.start(secret, None, 0, None)
            break
        except InputError as error:
            faults.append(error)
    else:
        raise faults[0]
    values = {key: label(maker.given.get(key, p.default)) for key, p in settings.items()}
    return values | ({"lives": "unlimited"} if values.get("lives", 0) is None else {})


def _check_type(value: Any, setting: inspect.Parameter) -> None:
    """A default shows what type a setting has. Any number will do, unless it is declared an int."""
    default, whole = setting.default, setting.annotation in (int, "int")
    numbers = {type(value), type(default)} <= {int, float} and not whole
    if isinstance(default, int | float | str) and not (numbers or type(value) is type(default)):
        raise InputError(
            f"rules.{setting.name} must be a value like {default!r}, not {value!r:.60}"
        )
