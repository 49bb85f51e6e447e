"""After a player's games: the judge finds their regret, and the player's own prior reviews them.

This module hands out the work and stores what comes back. `reviewing` does it in a worker.
"""

import logging
from collections.abc import Callable
from functools import partial
from itertools import chain, islice
from typing import Any

from lmsolve.errors import InputError
from lmsolve.sweeps.plan.settings import Recipe
from lmsolve.sweeps.plan.sweep import Sweep
from lmsolve.sweeps.play.played import PlayerGames
from lmsolve.sweeps.play.players import place_prior, prior_maker
from lmsolve.sweeps.play.reviewing import Reviewing
from lmsolve.sweeps.play.workers.placing import Pools
from lmsolve.sweeps.store import keys
from lmsolve.sweeps.store.models import Models

WORST = 3  # games that the report shows for each player
JUDGED_AT_ONCE = 25
REVIEW_MOVES = 100  # a review may take as long as so many moves

log = logging.getLogger("lmsolve")


def judge(games: PlayerGames, sweep: Sweep, recipe: Recipe, models: Models, pools: Pools) -> None:
    """Add each game's regret. Another judge needs no game played again."""
    store, game = games.store, games.player.maker.game
    prior = prior_maker(recipe, sweep)
    placement, settings = place_prior("the judge", prior, game, pools)
    key = keys.key(settings, models.key(recipe))
    store.refresh(key, [prior.scorer, game.given])
    unseen = map(games.with_secret, store.games(games.key, games.total, unseen_by=key))
    chunks = iter(lambda: list(islice(unseen, JUDGED_AT_ONCE)), [])
    if not (first := next(chunks, None)):
        return
    prior = models.filled(prior, recipe, "judge", texts=prior.own is not None)
    job = placement.job(Reviewing(prior.make, game, games.guesser))
    tasks = (("regrets", chunk) for chunk in chain([first], chunks))
    with games.progress_bar(games.total - first[0]["number"], "judging ") as bar:
        for (_, judged), outcome in placement.pool.map(job, tasks):
            for each, regrets in zip(judged, outcome.needed("the judge failed"), strict=True):
                each |= {"regret": round(sum(regrets), 9), "judged": len(regrets)}
            store.add_sources(key, outcome.sources)
            store.add(games.key, judged, judge=key)
            bar.update(len(judged))


def review(games: PlayerGames, models: Models, pools: Pools) -> dict[str, Any]:
    """What the player's own prior makes of the secrets, and of the worst of its games."""
    player, store, plan = games.player, games.store, games.player.plan
    worst = list(map(games.with_secret, store.worst(games.key, games.total, WORST)))
    shown = [(game["number"], game["moves"]) for game in worst]
    key = keys.key(games.key, models.key(plan.recipe), shown)
    store.refresh(key, [player.maker.arguments, player.maker.prior.scorer])
    if stored := store.fact(key, "review"):
        return dict(stored)
    maker, derives = player.with_model(models), games.guesser["derives"]
    make: Callable[[], Any]
    if derives:
        placement, make = player.placement, partial(maker.own_prior, player.seeds[0])
    else:
        placement, _ = place_prior(plan.name, maker.prior, maker.game, pools)
        make = maker.prior.make
    timeout = plan.rules.timeout if placement.user_code else None
    work = Reviewing(make, maker.game, games.guesser)
    job = placement.job(work, timeout and timeout * REVIEW_MOVES)

    def asked(method: str, argument: Any) -> Any:
        """A prior that failed in its games may fail here, which must not cost the results."""
        try:
            outcome = placement.near.run(job, (method, argument))
            store.add_sources(key, outcome.sources)
            return outcome.needed("its worker was lost")
        except InputError as error:
            log.info("the model of %s gave no %s: %s", plan.name, method, error)
            return None

    fields = ("number", "secret", "seed", "won", "misses", "transcript")
    found = {
        "scores": asked("scores", games.secrets) if player.has_prior or derives else None,
        "worst": [
            {name: game[name] for name in fields if name in game} | {"moves": moves}
            for game in worst
            if (moves := asked("moves", game))
        ],
        "modules": store.modules(key),
    }
    store.set_fact(key, "review", found)
    return found
