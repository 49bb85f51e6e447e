"""What a worker does with a prior once the games are played: judge them, and score the secrets."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from lmsolve import judging, languages, text
from lmsolve.errors import InputError, blaming
from lmsolve.games import Record
from lmsolve.languages import Alphabet
from lmsolve.sweeps.plan.makers import GameMaker, beneath
from lmsolve.sweeps.plan.splits import Secret
from lmsolve.sweeps.play.workers.jobs import Tell

Stored = dict[str, Any]  # a line of games.jsonl


@dataclass
class Reviewing:
    """A task is the name of a method, and its argument."""

    make_prior: Callable[[], Any]
    game: GameMaker
    guesser: dict[str, Any]  # with the "alphabet" and "language" in which it played

    def __call__(self, task: tuple[str, Any], tell: Tell) -> Any:
        _ = self.prior  # which may take long, and so comes before the first note starts the clock
        tell("note", None)
        return getattr(self, task[0])(task[1])

    @cached_property
    def prior(self) -> Any:
        with blaming("cannot make the prior"):
            return self.make_prior()

    def review(self, game: Stored) -> judging.Review:
        return judging.review(self._record(game), self.prior)

    def moves(self, game: Stored) -> list[dict[str, Any]]:
        """The review, as the report shows it."""
        return [
            {"board": row.pattern, "guess": row.guess, "hit": not row.miss, "chance": row.hit}
            | {"best": row.best, "best_chance": row.best_hit}
            | {"rank": row.rank, "probability": row.probability}
            for row in self.review(game)
        ]

    def regrets(self, games: list[Stored]) -> list[list[float]]:
        """For each game, the regret of each letter. A secret in foreign letters has none."""
        found: list[list[float]] = []
        for game in games:
            try:
                record = self._record(game)
                languages.spell(record.secret, self.prior.alphabet)
            except InputError:
                found.append([])
            else:
                found.append(judging.regrets(record, self.prior))
        return found

    def scores(self, secrets: list[Secret]) -> list[tuple[float, int, int]] | None:
        """Each secret's bits, characters and words, counted as `Model.perplexity` counts them.

        Rescoring reweighs one board's answers and gives no phrase a probability of its own.
        """
        prior = beneath(self.prior)
        if not hasattr(prior, "scores"):
            return None
        places, found = defaultdict(list), [(0.0, 0, 0)] * len(secrets)
        for i, secret in enumerate(secrets):
            places[secret.category].append(i)
        for category, chosen in places.items():
            texts = [languages.fold(secrets[i].text, prior.alphabet) for i in chosen]
            for i, spelled, score in zip(chosen, texts, prior.scores(texts, category), strict=True):
                words = [word for word in text.words(spelled) if word != text.NUMBER]
                found[i] = (-float(score), sum(map(len, words)) + len(words), len(words) + 1)
        return found

    def _record(self, game: Stored) -> Record:
        language = languages.choose(self.guesser["language"])
        return self.game.restore(game, Alphabet(self.guesser["alphabet"], language))
