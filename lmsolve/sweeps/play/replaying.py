"""A stored game, judged move by move with the model that played it."""

import logging
import math
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lmsolve import languages, loading
from lmsolve.board import tidy
from lmsolve.errors import InputError
from lmsolve.guessers.registry import parameters
from lmsolve.importing import resolve
from lmsolve.judging import Review
from lmsolve.lm.model import Model
from lmsolve.sweeps.plan.makers import GameMaker, GuesserMaker, PriorMaker
from lmsolve.sweeps.plan.names import address, check_names, is_plain, label
from lmsolve.sweeps.play.reviewing import Reviewing, Stored
from lmsolve.sweeps.play.workers.hosting import importing_from
from lmsolve.sweeps.play.workers.worker import search_path
from lmsolve.sweeps.store.models import kept_model
from lmsolve.sweeps.store.sources import Import

if TYPE_CHECKING:
    from lmsolve.sweeps.report.results import Results

log = logging.getLogger("lmsolve")


def recipe(maker: GuesserMaker, guesser: dict[str, Any]) -> dict[str, Any]:
    """What the results keep of a player, so that its games and its prior can be made again."""
    prior, game = maker.prior, maker.game
    parts = {"prior": prior.own, "rescore": prior.scorer, "rescoring": prior.rescoring}
    parts |= {"game": game.game, "rules": game.given}
    if guesser["derives"]:
        parts |= {"use": maker.use, "arguments": maker.arguments}
    objects = {
        key: address(part) or label(part) for key, part in parts.items() if not is_plain(part)
    }
    spelling = {key: guesser[key] for key in ("alphabet", "language")}
    return (
        {k: label(v, math.inf) for k, v in parts.items() if k not in objects}
        | spelling
        | {"objects": objects}
    )


def replay(results: "Results", secret: str, player: str | None, seed: int | None) -> Review:
    """The moves are the stored ones, so no agent is asked again."""
    names = [row.player for row in results.rows]
    if player is None and len(names) > 1:
        raise InputError(f"name a player with --player: {', '.join(names)}")
    check_names([player := player or names[0]], names, "player")
    row, stored = results[player], _stored(results, player, secret, seed)
    rules = dict(row.rules)  # which are all that version 0.1 stored of a recipe
    kept = row.recipe or {**row.settings, "game": rules.pop("game"), "rules": rules}
    model = _model(results.folder, row.model, kept.get("novelty"))
    folder = str(results.folder / kept.get("folder", ""))
    for module, sha256 in kept.get("modules", {}).items():
        if not Import(module, "", sha256).is_current(search_path(folder)):
            log.warning("%s has changed or moved since the game was played", module)
    with importing_from(folder):
        kept = {"alphabet": model.alphabet, "language": "", **kept, **dict(_objects(kept))}
        if not kept.keys() >= {"game", "rules"}:
            raise InputError(f"{player} played a game that was given as an object, which is gone")
        game = GameMaker(kept["game"], kept["rules"])
        prior = PriorMaker(kept.get("prior"), kept.get("rescore"), kept.get("rescoring", {}), model)
        make: Callable[[], Any] = prior.make
        takes = prior.takes()
        if kept.keys() >= {"use", "arguments"}:
            guesser = GuesserMaker(player, kept["use"], kept["arguments"], game, prior)
            make, takes = (
                partial(guesser.own_prior, results.seed),
                [*takes, *parameters(kept["use"])],
            )
        if "training" in takes:
            log.warning("the figures are the model's, as the prior's training data is not stored")
            make = PriorMaker(model=model).make
        return Reviewing(make, game, kept).review(stored)


def _objects(kept: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    """Objects are not stored, but a class or function may still be where it was."""
    for setting, name in kept.get("objects", {}).items():
        try:
            yield setting, resolve(str(name), setting)
            log.warning("%s was given as an object, and is taken as it is now", name)
        except InputError:
            log.warning("the figures are without %s, which was given as an object", name)


def _stored(results: "Results", player: str, secret: str, seed: int | None) -> Stored:
    language = languages.choose(results[player].recipe.get("language"))
    typed = (tidy(secret), tidy(language.fold(secret) if language.letters else secret))
    seeds = []
    for game in results.games():
        if game["player"] == player and game["secret"] in typed:
            if "number" in game:  # its "seed" may be one that the guesser alone was given
                game["seed"] = results.seed + game["number"] // results.secrets
            if seed in (None, game["seed"]):
                if game["error"]:
                    log.warning("the game failed after these moves, with %s", game["error"])
                return game
            seeds.append(game["seed"])
    if seeds:
        raise InputError(f"{secret!r} was played with the seeds {seeds[0]} to {seeds[-1]}")
    raise InputError(f"{player} played no game on {secret!r}")


def _model(folder: Path, fingerprint: str, novelty: Any) -> Model:
    """The copy beside the results, or else the English model, if that is the one."""
    if (path := kept_model(folder, fingerprint)).exists():
        model = loading.load(path)
    else:
        model = loading.load()
        model = model if novelty is None else model.replace(novelty=float(novelty))
    if model.fingerprint != fingerprint:
        raise InputError(f"the model that played is not in {path.parent}: run the sweep again")
    return model
