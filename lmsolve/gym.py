"""Hangman as a Gymnasium environment: `gymnasium.make("lmsolve.gym:lmsolve/Hangman-v0")`."""

import os
from collections.abc import Iterable, Mapping
from string import ascii_lowercase
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from lmsolve import corpus
from lmsolve.board import Board, tidy
from lmsolve.errors import InputError
from lmsolve.files import StrPath
from lmsolve.games import Hangman
from lmsolve.importing import extra
from lmsolve.languages import choose
from lmsolve.lm.model import Model
from lmsolve.lm.symbols import FIRST
from lmsolve.loading import load
from lmsolve.text import BLANK, is_letter, printable

if TYPE_CHECKING:
    import gymnasium
else:
    gymnasium = extra("gymnasium", "gym")

Observation = dict[str, Any]
Info = dict[str, Any]

COMMON_WORDS = 5000  # that are played unless secrets are given
SHORTEST = 4  # shorter words are mostly luck, and many in a model are abbreviations
SQUARES = 64  # in an observation, unless a secret needs more
# The codes of an observation's squares. A square that shows the symbol of action i holds SHOWN + i.
OUTSIDE, COVERED, SPACE, MARK, SHOWN = range(5)


class HangmanEnv(gymnasium.Env[Observation, Any]):
    """An action calls a letter, and the reward is 1 for a win. An illegal action costs a life.

    secrets:  words or phrases, a mapping of them to weights, or a file that `reading` options
              describe; by default the model's commonest words
    model:    a model or its name, whose alphabet is played; by default that of the language
    language: such as "es"; with no model or language, the secrets are played as they are written
    penalty:  taken from the reward at each miss
    """

    metadata = {"render_modes": ["ansi", "human"], "render_fps": 2}  # noqa: RUF012

    def __init__(
        self,
        secrets: StrPath | Iterable[str] | Mapping[str, float] | None = None,
        lives: int = 6,
        *,
        model: Model | StrPath | None = None,
        language: str | None = None,
        hidden: str = "",
        penalty: float = 0.0,
        render_mode: str | None = "ansi",
        **reading: Any,
    ) -> None:
        if not (hasattr(lives, "__index__") and lives >= 1):
            raise InputError(f"lives is a whole number from 1, not {lives!r}")
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise InputError(f"render_mode is ansi or human, not {render_mode!r}")
        if not isinstance(model, Model) and (model is not None or secrets is None):
            model = load(model or language)
        if secrets is None:
            assert model is not None
            secrets = common_words(model)
        self.secrets, self._chances = _deck(secrets, reading)
        self.alphabet = model.alphabet if model else _alphabet(self.secrets, language)
        self.lives, self.hidden, self.penalty = int(lives), hidden, penalty
        self.render_mode = render_mode
        # Every secret is tried now, so that none can stop a long run.
        longest = max(len(self._deal(*secret).board.pattern) for secret in self.secrets)
        self.symbols = "".join(Board(BLANK, hidden=hidden).uncalled(self.alphabet))
        self._squares = max(SQUARES, longest)
        self._codes = {BLANK: COVERED, " ": SPACE} | {
            c: i for i, c in enumerate(self.symbols, SHOWN)
        }
        self._game: Hangman | None = None

        spaces, actions = gymnasium.spaces, len(self.symbols)
        self.action_space = spaces.Discrete(actions)
        self.observation_space = spaces.Dict(
            squares=spaces.MultiDiscrete([SHOWN + actions] * self._squares),
            action_mask=spaces.MultiBinary(actions),
            lives=spaces.Box(0, self.lives, (1,), np.int64),
        )

    @property
    def game(self) -> Hangman:
        if self._game is None:
            raise gymnasium.error.ResetNeeded("call reset() to start a game")
        return self._game

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, Info]:
        """Draw a secret, unless `options` gives the `secret`, and perhaps its `category`."""
        super().reset(seed=seed)
        options = options or {}
        if unknown := options.keys() - {"secret", "category"}:
            raise InputError(f"the options are secret and category, not {min(unknown)}")
        drawn = np.searchsorted(self._chances, self.np_random.random(), "right")
        secret, category = (options["secret"], None) if "secret" in options else self.secrets[drawn]
        game = self._deal(secret, options.get("category", category))
        if len(game.board.pattern) > self._squares:
            raise InputError(f"this environment's secrets have at most {self._squares} squares")
        self._game = game
        return self._observe()

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, Info]:
        """Call the symbol of that number. An action in text is a letter or the whole answer."""
        if not isinstance(action, str):
            if not self.action_space.contains(action):
                last = len(self.symbols) - 1
                raise InputError(f"an action is text or a number from 0 to {last}, not {action!r}")
            action = self.symbols[action]
        game = self.game
        game.step(action)
        observation, info = self._observe()
        info["illegal"] = game.moves[-1].kind == "illegal"
        if game.over:
            info["record"] = game.record
        reward = float(game.won) - self.penalty * game.moves[-1].miss
        return observation, reward, game.over, False, info

    def action_masks(self) -> NDArray[np.int8]:
        """1 for each legal action."""
        legal = set(self.game.legal)
        return np.array([symbol in legal for symbol in self.symbols], np.int8)

    def render(self) -> Any:
        """The game in words, which can be an agent's prompt."""
        text = prompt(self.game)
        if self.render_mode == "human":
            print(text, end="\n\n")
        return text if self.render_mode == "ansi" else None

    def _deal(self, secret: str, category: str | None) -> Hangman:
        rules: dict[str, Any] = {"alphabet": self.alphabet, "category": category, "illegal": "miss"}
        try:
            return Hangman(secret, self.lives, hidden=self.hidden, **rules)
        except InputError as error:
            raise InputError(f"cannot play {secret!r:.60}: {error}") from error

    def _observe(self) -> tuple[Observation, Info]:
        board, mask = self.game.board, self.action_masks()
        squares = np.full(self._squares, OUTSIDE, np.int64)
        squares[: len(board.pattern)] = [self._codes.get(c, MARK) for c in board.pattern]
        lives = np.array([board.lives], np.int64)
        if self.render_mode == "human":
            self.render()
        observation = {"squares": squares, "action_mask": mask, "lives": lives}
        return observation, {"board": board, "action_mask": mask.copy()}


def prompt(game: Hangman) -> str:
    """All that a player may know of a game, and what to reply."""
    board, words = game.board, game.board.pattern.split()
    facts = {
        "Category": board.category,
        "Board": "  /  ".join(map(" ".join, words)),
        "Word lengths": ", ".join(str(len(word)) for word in words),
        "Missed letters": " ".join(board.missed) or "none",
        "Wrong answers": "; ".join(board.rejected),
        "Lives left": str(board.lives),
        "Letters you may call": " ".join(game.legal),
    }
    lines = [
        "You are playing hangman. Each _ covers one letter, and / parts the words.",
        "A letter that you call shows wherever it is. A wrong or repeated guess costs a life.",
        *(f"{name}: {fact}" for name, fact in facts.items() if fact),
        game.record.outcome if game.over else "Reply with one letter, or with the whole answer.",
    ]
    return "\n".join(map(printable, lines))


def common_words(model: Model) -> list[str]:
    """A model's commonest words that are all letters, and long enough to make a game."""
    vocabulary = model.vocabulary
    frequencies = model.words.prior()[FIRST:] * (vocabulary.lengths() >= SHORTEST)
    ranked = np.argsort(-frequencies, kind="stable")[: 2 * COMMON_WORDS]
    words = (vocabulary.word(FIRST + i) for i in ranked if frequencies[i])
    return [word for word in words if all(map(is_letter, word))][:COMMON_WORDS]


def _deck(
    secrets: StrPath | Iterable[str] | Mapping[str, float], reading: dict[str, Any]
) -> tuple[list[tuple[str, str | None]], NDArray[np.float64]]:
    """Each secret with its category, and the chance of drawing it or an earlier one."""
    rows: list[Mapping[str, Any]]
    if isinstance(secrets, str | os.PathLike):
        rows = list(corpus.rows(secrets, **reading))
    elif reading:
        raise InputError(f"{min(reading)} is no setting here, or else is one for a file of secrets")
    elif isinstance(secrets, Mapping):
        rows = [{"phrase": text, "weight": weight} for text, weight in secrets.items()]
    else:
        rows = [{"phrase": text} for text in secrets]
    weights = np.array([row.get("weight", 1) for row in rows], np.float64)
    if not (0 < weights.sum() < np.inf and weights.min() >= 0):
        raise InputError("give at least one secret, and no weight below 0")
    totals = weights.cumsum()
    return [(row["phrase"], row.get("category") or None) for row in rows], totals / totals[-1]


def _alphabet(secrets: list[tuple[str, str | None]], language: str | None) -> str:
    """The language's letters. With none, those of the secrets, and all a-z if they have any."""
    if language:
        return choose(language).alphabet
    letters = set(filter(is_letter, set(tidy(" ".join(text for text, _ in secrets)))))
    if not letters.isdisjoint(ascii_lowercase):
        letters.update(ascii_lowercase)
    return "".join(sorted(letters))


gymnasium.register("lmsolve/Hangman-v0", entry_point="lmsolve.gym:HangmanEnv")
