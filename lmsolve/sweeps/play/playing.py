"""What a worker does: play games, and tell how each stands and how it went."""

import errno
import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace
from functools import partial
from itertools import islice
from operator import attrgetter
from typing import Any, NamedTuple

from lmsolve.board import Board
from lmsolve.dialogue.transcript import Exchange, tokens
from lmsolve.errors import InputError, described
from lmsolve.games import IllegalGuess, Move, Record
from lmsolve.languages import language_of
from lmsolve.sweeps.plan.makers import GameMaker, GuesserMaker, PriorMaker
from lmsolve.sweeps.play.workers.jobs import Tell, idle

Note = Callable[[Any], None] | None

CACHED_BOARDS = 50_000
QUICK_TASK = 50  # games; only a quick guesser is given so many at once
FIELDS = (
    *("won", "misses", "guesses", "illegal", "letters_to_know", "shown", "regret", "judged"),
    *("cpu_ms", "wall_ms", "slowest_ms", "moves", "kinds", "top_probabilities", "top_right"),
    *("error", "board"),
)
_RESERVED = {  # a game's own figure would replace such a field or figure, or be hidden by it
    *FIELDS,
    *("player", "guesser", "game", "lives", "seed", "number", "secret", "category", "length"),
    *("unlisted", "in_training", "wins", "wins_3_lives", "guesses_in_wins"),
    *("transcript", "prompt_tokens", "reply_tokens"),
} - {"shown"}
_DISK_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_fields = attrgetter(*(field.name for field in fields(Board)))  # quicker to send than a Board


class Trial(NamedTuple):
    """One game to be played."""

    number: int
    secret: str
    category: str | None
    seed: int


@dataclass
class Playing:
    """Plays the trials of a task, which share a seed.

    Before each call to the guesser it notes (number, new moves, board, new exchanges), so that a
    game is known as far as it got if the call never returns. The outcome of each game is a part.
    The notes would slow a quick guesser by half, and ours seldom crash, so those make none unless
    they are needed as a sign of life, or the game is played by itself.
    """

    maker: GuesserMaker
    seeded: bool
    answers: bool
    cache: bool
    timed: bool
    trusted: bool  # all of the code is lmsolve's
    warm: bool  # the guesser has a model, and so may run compiled code
    _guesser: Any = None
    _derives: bool = False
    _seed: int | None = None
    _cached: dict[Board, Any] = field(default_factory=dict)

    def __call__(self, task: tuple[int, list[Trial]], tell: Tell) -> dict[str, Any]:
        """Returns what only the guesser itself can show."""
        seed, trials = task
        if self._seed is None or (self.seeded and seed != self._seed):
            self._guesser, self._derives = self.maker.make(seed)
        if self._seed is None and self.warm:
            self._warm_up()
        if seed != self._seed:
            self._seed, self._cached = seed, {}
        batches = hasattr(self._guesser, "guess_many")
        tell("note", None)
        quiet = len(trials) >= (2 if self.trusted else QUICK_TASK) and not (batches or self.timed)
        note = None if quiet else partial(tell, "note")
        for together in [trials] if batches else ([trial] for trial in trials):
            for outcome in self._play(together, note):
                tell("part", outcome)
        alphabet = getattr(self._guesser, "alphabet", "")
        spelling = {"alphabet": "".join(alphabet), "language": language_of(alphabet).code}
        return {"batches": batches, "derives": self._derives} | spelling

    def _warm_up(self) -> None:
        """Loading compiled code is no part of a game's time. Calling an agent may cost money."""
        model = self.maker.prior.model
        trials = [Trial(0, f"{model.alphabet[:3]} {model.alphabet[:2]}", None, 0)]
        if self.trusted:
            self._play(trials, None)
        else:
            ours = GuesserMaker(
                "", "entropy", {}, GameMaker("hangman", {}), PriorMaker(model=model)
            )
            replace(self, maker=ours, trusted=True)((0, []), idle)

    def _play(self, trials: list[Trial], note: Note) -> list[dict[str, Any]]:
        """Games side by side, which share the time that they take by the boards that they show."""
        cpu, wall = time.thread_time(), time.perf_counter()
        games = [_Attempt(trial, self.maker.game, self._guesser, note) for trial in trials]
        if len(games) == 1:
            games[0].finish(self._guess)
        else:
            waiting = [game for game in games if game.advance(None)]
            while waiting:
                letters = self._letters(waiting)
                waiting = [g for g, x in zip(waiting, letters, strict=True) if g.advance(x)]
        cpu, wall = time.thread_time() - cpu, time.perf_counter() - wall
        calls = sum(game.calls for game in games)
        outcomes = [game.outcome(self.answers) for game in games]
        for game, outcome in zip(games, outcomes, strict=True):
            share = 1000 * (game.calls / calls if calls else 1 / len(games))
            outcome["cpu_ms"], outcome["wall_ms"] = round(share * cpu, 3), round(share * wall, 3)
        return outcomes

    def _letters(self, games: "list[_Attempt]") -> list[Any]:
        """A guess for each game. If a batch fails, its boards are shown one by one to see whose."""
        start = time.perf_counter()
        try:
            letters = self._guesses([game.showing(game.board) for game in games])
        except BaseException as error:  # anyone's code runs here
            if len(games) > 1:
                return [self._letters([game])[0] for game in games]
            games[0].fail(error)
            return [None]
        for game in games:
            game.slowest = max(game.slowest, time.perf_counter() - start)
        return letters

    @property
    def _guess(self) -> Callable[[Board], Any]:
        if self.cache or hasattr(self._guesser, "guess_many"):
            return lambda board: self._guesses([board])[0]
        return self._guesser.guess  # type: ignore[no-any-return]

    def _guesses(self, boards: list[Board]) -> list[Any]:
        if not self.cache:
            return self._asked(boards)
        if len(self._cached) > CACHED_BOARDS:
            self._cached.clear()
        if new := [board for board in dict.fromkeys(boards) if board not in self._cached]:
            self._cached.update(zip(new, self._asked(new), strict=True))
        return [self._cached[board] for board in boards]

    def _asked(self, boards: list[Board]) -> list[Any]:
        if not hasattr(self._guesser, "guess_many"):
            return [self._guesser.guess(boards[0])]
        letters = list(self._guesser.guess_many(list(boards)))
        if len(letters) != len(boards):
            raise ValueError(f"guess_many gave {len(letters)} guesses for {len(boards)} boards")
        return letters


class _Attempt:
    """One game in progress. What is raised in it ends this game alone."""

    def __init__(self, trial: Trial, maker: GameMaker, guesser: Any, note: Note) -> None:
        self._trial, self._maker, self._note = trial, maker, note
        self._guesser: Any = _Watched(guesser, self)
        self._game: Any = None
        self._turns: Any = None
        self._told = 0  # moves
        self._error: str | None = None
        self.board: Any = None  # the last that the guesser was shown, or is about to be
        self.calls, self.slowest = 0, 0.0

    def advance(self, letter: Any) -> bool:
        """Play on from a letter, and say whether another is wanted."""
        try:
            if not self._error:
                self.board = (self._turns or self._begin()).send(letter)
                return True
        except StopIteration:
            pass
        except BaseException as error:  # anyone's code runs here
            self.fail(error)
        return False

    def finish(self, guess: Callable[[Board], Any]) -> None:
        letter = None
        while self.advance(letter):
            try:
                letter = self.call(guess, self.board)
            except BaseException as error:
                self.fail(error)

    def call(self, method: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
        """A call to the guesser, noted and timed."""
        shown = arguments and isinstance(arguments[0], Board)
        self.showing(arguments[0] if shown else self._game.board)
        start = time.perf_counter()
        result = method(*arguments, **options)
        if (seconds := time.perf_counter() - start) > self.slowest:
            self.slowest = seconds
        return result

    def showing(self, board: Board) -> Board:
        self.board, self.calls = board, self.calls + 1
        if self._note:
            moves = [move[1:] for move in self._game.moves[self._told :]]
            said = [each for each in self._game.transcript if each.move >= self._told]
            self._note((self._trial.number, moves, _fields(board), said))
            self._told += len(moves)
        return board

    def _begin(self) -> Any:
        if self._note:
            self._note((self._trial.number, [], None, []))
        self._game = self._maker.start(*self._trial[1:], self._guesser)
        self._turns = self._game.turns(self._guesser)
        return self._turns

    def fail(self, error: BaseException) -> None:
        """End the game. A full disk is no fault of its player, and ends the sweep instead."""
        for cause in (error, error.__cause__):
            if isinstance(cause, OSError) and cause.errno in _DISK_FULL:
                raise InputError(f"a file could not be written during a game: {cause}")
        self._error = described(error)
        self.board = error.board if isinstance(error, IllegalGuess) else self.board

    def outcome(self, answers: bool) -> dict[str, Any]:
        figures: dict[str, Any] = {}
        if not self._error:
            try:
                record = self._game.record
                figures = {"won": bool(record.won), "figures": self._own_figures()}
                if answers and hasattr(self._guesser, "answers"):
                    figures |= self._top_answers(record)
            except BaseException as error:
                self.fail(error)
        # Left in a cycle, a guesser would be collected with its files in any order, and unflushed.
        self._guesser = self._turns = None
        moves, said = (self._game.moves, self._game.transcript) if self._game else ([], [])
        if self._error:
            figures = {"won": False, "error": self._error, "board": self.board and repr(self.board)}
        figures["slowest_ms"] = round(1000 * self.slowest, 3)
        return _outcome(self._trial.number, moves, self._maker) | _spoken(said) | figures

    def _own_figures(self) -> dict[str, float]:
        """None or NaN says that a figure does not apply to this game."""
        given = self._game.figures().items()
        figures = {str(k): float(v) for k, v in given if v is not None and not math.isnan(v)}
        if any(map(math.isinf, figures.values())):
            raise ValueError(f"a game's own figures must be finite: {figures}")
        if taken := _RESERVED.intersection(figures):
            raise ValueError(f"a game's own figure cannot be named {min(taken)}")
        return figures

    def _top_answers(self, record: Record) -> dict[str, Any]:
        """Ask, once the game is over, for the likeliest answer on each board that it met."""
        probabilities, right, letters, known = [], [], 0, None
        for move in record.moves[record.picks :]:
            for top in islice(self._guesser.answers(move.board, k=1), 1):
                if not 0 <= top.probability <= 1 + 1e-6:
                    raise ValueError(f"{top.probability} is not a probability")
                probabilities.append(round(float(top.probability), 6))
                right.append(bool(top.text == record.secret))
                if known is None and right[-1]:
                    known = letters
            letters += move.kind != "answer"
        tops: dict[str, Any] = {"top_probabilities": probabilities, "top_right": right}
        if self._game.letter_by_letter:
            # Leaving out the games that ended first would flatter whoever loses the hard ones.
            tops["letters_to_know"] = letters if known is None else known
        return tops


class _Watched:
    """A guesser whose methods are called through an attempt."""

    def __init__(self, guesser: Any, attempt: _Attempt) -> None:
        self._guesser, self._attempt = guesser, attempt

    def __getattr__(self, name: str) -> Any:
        attribute = getattr(self._guesser, name)
        return partial(self._attempt.call, attribute) if callable(attribute) else attribute


def unfinished(number: int, notes: list[Any], maker: GameMaker, death: str) -> dict[str, Any]:
    """The outcome of a game whose worker was lost, from what the worker had told of it."""
    told = [note for note in notes if note and note[0] == number]
    board: Any = Board(*told[-1][2]) if told and told[-1][2] else None
    moves = [Move(board, *move) for note in told for move in note[1]]
    failure = {"won": False, "error": death, "board": board and repr(board)}
    said = [each for note in told for each in note[3]]
    return _outcome(number, moves, maker) | _spoken(said) | failure


def _spoken(transcript: list[Exchange]) -> dict[str, Any]:
    """The fields of a game whose player replied in words."""
    if not transcript:
        return {}
    prompts, replies = tokens(transcript) or (None, None)
    exchanges = [each._asdict() for each in transcript]
    return {"prompt_tokens": prompts, "reply_tokens": replies, "transcript": exchanges}


def _outcome(number: int, moves: list[Move], maker: GameMaker) -> dict[str, Any]:
    """What the moves alone say."""
    kinds = [move.kind for move in moves]
    record = Record("", False, tuple(moves), None)  # type: ignore[arg-type]
    return {
        "number": number,
        **dict.fromkeys(FIELDS),
        "misses": record.misses,
        "guesses": record.guesses,
        "illegal": record.illegal if maker.given.get("illegal") == "miss" else None,
        "moves": [move.guess for move in moves],
        "kinds": kinds if set(kinds) - {"letter"} else None,
    }
