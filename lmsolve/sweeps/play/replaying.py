"""A stored game, judged move by move with the model that played it."""

import logging
import math
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from lmsolve import languages, loading
from lmsolve.errors import InputError
from lmsolve.games import Record, table
from lmsolve.guessers.registry import parameters
from lmsolve.importing import resolve
from lmsolve.judging import Review
from lmsolve.lm.model import Model
from lmsolve.sweeps.plan.makers import GameMaker, GuesserMaker, PriorMaker
from lmsolve.sweeps.plan.names import address, is_plain, label
from lmsolve.sweeps.play.reviewing import Reviewing, Stored
from lmsolve.sweeps.play.workers.placing import importing_from
from lmsolve.sweeps.store.models import kept_model
from lmsolve.sweeps.store.sources import locate, search_path, state_of

log = logging.getLogger("lmsolve")


def recipe(maker: GuesserMaker, guesser: dict[str, Any]) -> dict[str, Any]:
    """What the results keep of a player, so that its games and its prior can be made again."""
    prior, game = maker.prior, maker.game
    parts = {"prior": prior.own, "rescore": prior.scorer, "rescoring": prior.rescoring}
    parts |= {"rule": prior.rule} if prior.rule else {}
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


def replay(stored: Stored, kept: dict[str, Any], results: Path, model: Model, seed: int) -> Review:
    """The moves are the stored ones, so no agent is asked again.

    `kept` is the player's `recipe`, `results` the folder of results, and `seed` the sweep's.
    """
    player, folder = stored["player"], str(results / kept.get("folder", ""))
    for module, sha256 in kept.get("modules", {}).items():
        if state_of(locate(module, search_path(folder)) or "") != sha256:
            log.warning("%s has changed or moved since the game was played", module)
    with importing_from(folder):
        objects = dict(_objects(kept.get("objects", {})))
        kept = {"alphabet": model.alphabet, "language": "", **kept, **objects}
        game = _game_maker(player, kept)
        parts = kept.get("prior"), kept.get("rescore"), kept.get("rescoring", {})
        prior = PriorMaker(*parts, model, rule=kept.get("rule"))
        make: Callable[[], Any] = prior.make
        takes = prior.takes()
        if kept.keys() >= {"use", "arguments"}:
            guesser = GuesserMaker(player, kept["use"], kept["arguments"], game, prior)
            make = partial(guesser.own_prior, seed)
            takes += parameters(kept["use"])
        if "training" in takes:
            log.warning("the figures are the model's, as the prior's training data is not stored")
            make = PriorMaker(model=model).make
        return Reviewing(make, game, kept).review(stored)


def records(
    games: Iterable[Stored], player: str, kept: dict[str, Any], results: Path, model_id: str
) -> Iterator[Record]:
    """A player's games, made again from their stored moves. The arguments are as for `replay`."""
    with importing_from(str(results / kept.get("folder", ""))):
        objects = {key: name for key, name in kept.get("objects", {}).items() if key == "game"}
        maker = _game_maker(player, kept | dict(_objects(objects)))
    letters = kept.get("alphabet")
    if letters is None:  # version 0.1 stored none
        letters = model_of(results, model_id, kept.get("novelty"), older=True).alphabet
    alphabet = languages.Alphabet(letters, languages.choose(kept.get("language")))
    return (maker.restore(game, alphabet) for game in games)


def _game_maker(player: str, kept: dict[str, Any]) -> GameMaker:
    if not kept.keys() >= {"game", "rules"}:
        raise InputError(f"{player} played a game that was given as an object, which is gone")
    return GameMaker(table.find(kept["game"]), kept["rules"])


def _objects(names: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    """Objects are not stored, but a class or function may still be where it was."""
    for setting, name in names.items():
        try:
            yield setting, resolve(str(name), setting)
            log.warning("%s was given as an object, and is taken as it is now", name)
        except InputError:
            log.warning("the figures are without %s, which was given as an object", name)


def model_of(folder: Path, fingerprint: str, novelty: Any, older: bool) -> Model:
    """The copy beside the results, or else the English model, if that is the one.

    No copy is kept of that, so for an `older` release's English model today's has to stand in.
    """
    if (path := kept_model(folder, fingerprint)).exists():
        model = loading.load(path)
    else:
        model = loading.load()
        model = model if novelty is None else model.replace(novelty=float(novelty))
    if model.fingerprint != fingerprint:
        if path.exists() or not older:
            raise InputError(f"the model that played is not in {path.parent}: run the sweep again")
        log.warning("an older release's model played these moves; the figures are today's model's")
    return model
