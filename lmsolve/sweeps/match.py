"""What a worker does: play games, and write down how each went."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from typing import Any, NamedTuple

from lmsolve.board import Board, Guesser
from lmsolve.errors import interrupted
from lmsolve.games import IllegalGuess, Record, bonus_round, play, toss_up
from lmsolve.sweeps.plan import Rules
from lmsolve.text import BLANK

CACHED_BOARDS = 50_000
FIELDS = (
    *("won", "misses", "guesses", "letters_to_know", "shown", "cpu_ms", "moves"),
    *("top_probabilities", "top_right", "error", "board"),
)


class Deal(NamedTuple):
    """One game to be played."""

    number: int
    secret: str
    category: str | None
    seed: int


@dataclass
class Match:
    """The rules, and a player's guesser for each seed."""

    rules: Rules
    guessers: dict[int, Guesser]
    warm: bool = False

    def play(self, deals: list[Deal]) -> list[tuple[int, dict[str, Any]]]:
        if not self.warm:  # loading compiled code is no part of any game's time
            self._outcome(deals[0]._replace(secret=deals[0].secret[:2]))
            self.warm = True
        return [(deal.number, self._outcome(deal)) for deal in deals]

    @cached_property
    def _decide(self) -> Callable[[int, Board], str]:
        """The guess for a seed and a board. Each worker makes a cache of its own."""
        size = CACHED_BOARDS if self.rules.cache else 0
        return lru_cache(size)(lambda seed, board: self.guessers[seed].guess(board))

    def _outcome(self, deal: Deal) -> dict[str, Any]:
        guesser: Any = _Watched(self.guessers[deal.seed], partial(self._decide, deal.seed))
        outcome = dict.fromkeys(FIELDS) | {"won": False}
        try:
            start = time.thread_time()
            record = self._game(deal, guesser)
            ms = 1000 * (time.thread_time() - start)
            if self.rules.answers and hasattr(guesser, "answers"):
                outcome |= self._top_answers(record, guesser)
        except (Exception, SystemExit) as error:  # anyone's code runs here
            if interrupted(error):
                raise KeyboardInterrupt from None
            board = error.board if isinstance(error, IllegalGuess) else guesser.last_board
            return outcome | {"error": f"{type(error).__name__}: {error}", "board": _source(board)}
        if self.rules.game == "tossup" and record.won:
            turned = sum(move.kind == "square" for move in record.moves)
            outcome |= {"shown": turned / record.moves[0].board.pattern.count(BLANK)}
        return outcome | {
            "won": record.won,
            "misses": record.misses,
            "guesses": record.guesses,
            "cpu_ms": round(ms, 3),
            "moves": [move.guess for move in record.moves],
        }

    def _game(self, deal: Deal, guesser: Guesser) -> Record:
        rules, secret, category = self.rules, deal.secret, deal.category
        if rules.game == "bonus":
            return bonus_round(
                secret, guesser, category=category, consonants=rules.consonants, vowels=rules.vowels
            )
        if rules.game == "tossup":
            return toss_up(secret, guesser, category=category, seed=deal.seed)
        return play(secret, guesser, rules.limit, category=category, hidden=rules.hidden)

    def _top_answers(self, record: Record, guesser: Any) -> dict[str, Any]:
        """Ask, once the game is over, for the likeliest answer on each board that it met."""
        probabilities, right, letters, known = [], [], 0, None
        for move in record.moves:
            if self.rules.game != "bonus" or move.kind == "answer":  # picks are called together
                for top in guesser.answers(move.board, k=1):
                    if not 0 <= top.probability <= 1 + 1e-6:
                        raise ValueError(f"{top.probability} is not a probability")
                    probabilities.append(round(float(top.probability), 6))
                    right.append(bool(top.text == record.secret))
                    if known is None and right[-1]:
                        known = letters
            letters += move.kind != "answer"
        tops: dict[str, Any] = {"top_probabilities": probabilities, "top_right": right}
        if self.rules.game != "bonus":
            # Leaving out the games that ended first would flatter whoever loses the hard ones.
            tops["letters_to_know"] = letters if known is None else known
        return tops


class _Watched:
    """A guesser for one game, which notes the last board shown to it, in case it fails there."""

    def __init__(self, guesser: Guesser, decide: Callable[[Board], str]) -> None:
        self._guesser, self._decide = guesser, decide
        self.last_board: Board | None = None

    def guess(self, board: Board) -> str:
        self.last_board = board
        return self._decide(board)

    def __getattr__(self, name: str) -> Any:
        attribute = getattr(self._guesser, name)

        def watched(board: Board, **options: Any) -> Any:
            self.last_board = board
            return attribute(board, **options)

        return watched if callable(attribute) else attribute


def _source(board: Board | None) -> str | None:
    """A board as Python that makes it again."""
    if board is None:
        return None
    names = ("missed", "lives", "category", "partial", "hidden", "rejected")
    given = [f"{name}={value!r}" for name in names if (value := getattr(board, name))]
    return f"Board({', '.join([repr(board.pattern), *given])})"
