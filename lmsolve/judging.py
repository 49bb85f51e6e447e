"""A judge of every move: what a prior would have expected of it, and what it would have played."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any, NamedTuple, overload

from lmsolve import display
from lmsolve.board import Board, Letter, tidy
from lmsolve.dialogue import transcript
from lmsolve.errors import InputError, check_count
from lmsolve.games.record import Kind, Move, Record
from lmsolve.languages import fold, spell
from lmsolve.lm.model import Model
from lmsolve.priors.belief import Belief, Prior, as_prior, belief
from lmsolve.text import printable

RANKS = 1000  # answers among which the secret is looked for
_ROUNDING = 1e-9  # probabilities whose ratio is so near 1 are equal


class Judged(NamedTuple):
    """One move, by what was known before it. A figure that does not apply is None."""

    pattern: str  # the board that the player saw
    guess: str
    kind: Kind
    miss: bool  # what came of it
    hit: float | None = None  # the chance that it would hit: 0 if it was repeated or illegal
    best: str | None = None  # the likeliest letter or, if it is an answer, the likeliest answer
    best_hit: float | None = None
    regret: float | None = None  # best_hit less hit
    bits: float | None = None  # the information that the letter could be expected to give
    rank: int | None = None  # 1 more than the number of answers likelier than the secret
    probability: float = 0.0  # the secret's


@dataclass(frozen=True, repr=False)
class Review(Sequence[Judged]):
    """A game's moves, judged. It prints as a table."""

    record: Record
    rows: tuple[Judged, ...]

    @overload
    def __getitem__(self, index: int) -> Judged: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Judged]: ...
    def __getitem__(self, index: int | slice) -> Judged | Sequence[Judged]:
        return self.rows[index]

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def regrets(self) -> list[float]:
        """Those of the letters called. Wild answers, which have little, would dilute them."""
        return [r.regret for r in self.rows if r.regret is not None and r.kind != "answer"]

    @property
    def regret(self) -> float | None:
        """The mean of `regrets`."""
        return fmean(self.regrets) if self.regrets else None

    def __repr__(self) -> str:
        return f"<Review of {len(self)} moves. {display.shorten('. '.join(self._summary()), 100)}>"

    def __str__(self) -> str:
        rows = [_HEADINGS, *([printable(cell) for cell in row] for row in self._cells())]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
        table = "\n".join([*lines, *map(printable, self._summary())])
        said = self.record.transcript
        return f"{table}\n\n{transcript.as_text(said)}" if said else table

    def _repr_html_(self) -> str:
        rows = [[number, display.code(board), *rest] for number, board, *rest in self._cells()]
        table = display.table(_HEADINGS, rows, ". ".join(self._summary()), len(rows))
        said = self.record.transcript
        return table + transcript.as_html(said) if said else table

    def _summary(self) -> list[str]:
        mean = [] if self.regret is None else [f"Mean regret: {display.percent(self.regret)}"]
        return [*mean, self.record.outcome]

    def _cells(self) -> Iterator[list[str]]:
        moves = zip(self.record.moves, self.record.seen, self.rows, strict=True)
        for number, (move, board, row) in enumerate(moves, 1):
            yield [
                *(str(number), self.record.shown(board), move.action, move.result),
                *(_percent(row.hit), f"{row.best or ''} {_percent(row.best_hit)}".strip()),
                *(_percent(row.regret), "" if row.bits is None else f"{row.bits:.2f}"),
                *(str(row.rank or "-"), _percent(row.probability)),
            ]


_HEADINGS = ["", "board", "move", "", "chance", "best", "regret", "bits", "rank", "secret"]


def review(record: Record, prior: Prior | Model, ranks: int = RANKS) -> Review:
    """Judge each move of a game by a prior, or a model.

    The secret has a rank if it is among the `ranks` likeliest answers. That is most of the work,
    which `ranks=0` saves.
    """
    check_count("ranks", ranks, least=0)
    prior = as_prior(prior)
    secret, rows = spell(record.secret, prior.alphabet), []
    for number, (move, board) in enumerate(zip(record.moves, record.seen, strict=True)):
        believed, guess = belief(prior, board), fold(move.guess, prior.alphabet)
        figures: dict[str, Any] = {}
        if move.kind == "answer":
            figures = _judge_answer(believed, guess)
        elif move.kind != "square":
            figures = _judge_letter(believed, move, guess)
        if number < record.picks:  # they are worth something as a set, and one must be a vowel
            figures |= {"best": None, "best_hit": None, "regret": None}
        figures["probability"] = float(believed.probability(secret))
        figures["rank"] = _rank(believed, secret, figures["probability"], ranks)
        rows.append(Judged(board.pattern, move.guess, move.kind, move.miss, **figures))
    return Review(record, tuple(rows))


def regrets(record: Record, prior: Prior | Model) -> list[float]:
    """The regret of each letter called."""
    return review(record, prior, ranks=0).regrets


def regret(prior: Prior | Model, board: Board, guess: str | None) -> float:
    """The likeliest letter's chance of a hit, less that of one move. None is an illegal move.

    This is made to be a reward. So a whole answer is held to the likeliest letter too: beside the
    likeliest answer, as in a review, a wild one would cost next to nothing. On a board that the
    prior rules out, every move has a regret of 0.
    """
    prior = as_prior(prior)
    believed, guess = belief(prior, board), tidy(fold(guess or "", prior.alphabet))
    chances = {option.letter: option.hit for option in believed.letters()}
    hit = believed.probability(guess) if len(guess) > 1 else chances.get(guess, 0.0)
    best_hit = max(chances.values(), default=0.0)
    return 0.0 if hit >= best_hit * (1 - _ROUNDING) else float(best_hit - hit)


def check_judge(prior: Prior, symbols: str) -> None:
    """A judge that takes one letter of a game for another would misread its boards."""
    for symbol in symbols:
        if (folded := fold(symbol, prior.alphabet)) != symbol:
            raise InputError(
                f"the judge reads {symbol} as {folded}: give it and the game the same language"
            )


def _judge_letter(believed: Belief, move: Move, guess: str) -> dict[str, Any]:
    letters, wasted = believed.letters(), Letter(guess, 0.0, 0.0)
    called = next((c for c in letters if c.letter == guess and move.kind == "letter"), wasted)
    best = max(letters, key=lambda letter: letter.hit, default=wasted)
    return _against(guess, called.hit, best.letter, best.hit) | {"bits": float(called.bits)}


def _judge_answer(believed: Belief, guess: str) -> dict[str, Any]:
    best, best_hit = next(iter(believed.answers(1)), (guess, 0.0))
    return _against(guess, believed.probability(guess), best, best_hit)


def _against(guess: str, hit: float, best: str, best_hit: float) -> dict[str, Any]:
    """A move beside the best one. If it is as good, it is the best."""
    if not best_hit:  # the prior rules the board out, and a regret of 0 would flatter any move
        return {"hit": 0.0}
    if hit >= best_hit * (1 - _ROUNDING):
        best, best_hit = guess, hit
    hit, best_hit = float(hit), float(best_hit)
    return {"hit": hit, "best": best, "best_hit": best_hit, "regret": best_hit - hit}


def _rank(believed: Belief, secret: str, probability: float, ranks: int) -> int | None:
    """Answers as likely as the secret share its rank. Few are listed at first, as most suffice."""
    k = 0
    while probability and k < ranks:
        k = min(max(10 * k, 10), ranks)
        answers = dict(believed.answers(k))
        least = answers.get(secret, probability) * (1 + _ROUNDING)
        likelier = sum(p > least for p in answers.values())
        if likelier < k:
            return int(likelier) + 1
    return None


def _percent(probability: float | None) -> str:
    return "" if probability is None else display.percent(probability)
