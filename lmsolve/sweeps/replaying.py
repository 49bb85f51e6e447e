"""A stored game, judged move by move with the model that played it."""

import logging
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lmsolve import languages, loading
from lmsolve.board import tidy
from lmsolve.errors import InputError
from lmsolve.judging import Review
from lmsolve.lm.model import Model
from lmsolve.sweeps.hosting import importing_from
from lmsolve.sweeps.makers import GameMaker, PriorMaker, find
from lmsolve.sweeps.names import check_names, label
from lmsolve.sweeps.reviewing import Reviewing, Stored
from lmsolve.sweeps.sources import Source
from lmsolve.sweeps.workers import search_path

if TYPE_CHECKING:
    from lmsolve.sweeps.results import Results

MODELS = "models"

log = logging.getLogger("lmsolve")


def model_path(folder: Path, fingerprint: str) -> Path:
    return folder / MODELS / f"{re.sub('[^0-9a-f]', '', fingerprint)[:16]}.npz"


def replay(results: "Results", secret: str, player: str | None, seed: int | None) -> Review:
    """The moves are the stored ones, so no guesser is made and no agent is called."""
    names = [row.player for row in results.rows]
    if player is None and len(names) > 1:
        raise InputError(f"name a player with --player: {', '.join(names)}")
    check_names([player := player or names[0]], names, "player")
    row = results[player]
    recipe = row.recipe or {"game": row.rules["game"], "rules": row.rules}  # as 0.1 stored them
    game = _stored(results, player, secret, seed)
    model = _model(results.folder, row.model, recipe.get("novelty", row.settings.get("novelty")))
    folder = str(results.folder / recipe.get("folder", ""))
    for module, sha256 in recipe.get("modules", {}).items():
        if not Source(module, "", sha256).is_current(search_path(folder)):
            log.warning("%s has changed or moved since the game was played", module)
    with importing_from(folder):
        recipe = recipe | dict(_objects(recipe.get("objects", {})))
        if not recipe.keys() >= {"game", "rules"}:
            raise InputError(f"{player} played a game that was given as an object, which is gone")
        rescoring = recipe.get("rescoring", {})
        prior = PriorMaker(recipe.get("prior"), recipe.get("rescore"), rescoring, model)
        if "training" in prior.takes():
            log.warning("the figures are without %s, whose data is not stored", label(prior.own))
            prior = replace(prior, own=None)
        alphabet = recipe.get("alphabet", model.alphabet), recipe.get("language", "")
        return Reviewing(prior, GameMaker(recipe["game"], recipe["rules"]), *alphabet).review(game)


def _objects(names: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    """Objects are not stored, but a class or function may still be where it was."""
    for setting, name in names.items():
        try:
            yield setting, find(str(name), setting)
            log.warning("%s was given as an object, and is taken as it is now", name)
        except InputError:
            log.warning("the figures are without %s, which was given as an object", name)


def _stored(results: "Results", player: str, secret: str, seed: int | None) -> Stored:
    language = languages.choose(results[player].recipe.get("language"))
    typed = (tidy(secret), tidy(language.fold(secret) if language.letters else secret))
    seeds = []
    for game in results.games():
        if game["player"] == player and game["secret"] in typed:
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
    if (path := model_path(folder, fingerprint)).exists():
        model = loading.load(path)
    else:
        model = loading.load()
        model = model if novelty is None else model.replace(novelty=float(novelty))
    if model.fingerprint != fingerprint:
        raise InputError(f"the model that played is not in {path.parent}: run the sweep again")
    return model
