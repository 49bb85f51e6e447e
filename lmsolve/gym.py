"""Hangman as a Gymnasium environment: `gymnasium.make("lmsolve.gym:lmsolve/Hangman-v0")`."""

import os
import textwrap
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from lmsolve import corpus, judging
from lmsolve.board import tidy
from lmsolve.dialogue import prompts
from lmsolve.dialogue.replies import Reader, as_reader, spoken
from lmsolve.dialogue.transcript import Exchange, Spoken
from lmsolve.errors import InputError
from lmsolve.files import StrPath
from lmsolve.games import Hangman
from lmsolve.games.encoding import SHOWN, Encoding, widened
from lmsolve.importing import extra
from lmsolve.languages import choose, spell
from lmsolve.lm.model import Model
from lmsolve.lm.symbols import FIRST
from lmsolve.loading import load
from lmsolve.priors.belief import Prior, as_prior
from lmsolve.text import is_letter, printable

if TYPE_CHECKING:
    import gymnasium
else:
    gymnasium = extra("gymnasium", "gym")

Observation = dict[str, Any]
Info = dict[str, Any]

COMMON_WORDS = 5000  # that are played unless secrets are given
SHORTEST = 4  # shorter words are mostly luck, and many in a model are abbreviations


class HangmanEnv(gymnasium.Env[Observation, Any]):
    """An action calls a letter, and the reward is 1 for a win. An illegal action costs a life.

    secrets:  words or phrases, a mapping of them to weights, or a file that `reading` options
              describe; by default the model's commonest words
    model:    a model or its name, whose alphabet is played; by default that of the language
    language: such as "es"; with no model or language, the secrets are played as they are written
    penalty:  taken from the reward at each miss
    judge:    a prior, a model or its name; each move's regret, times `regret_weight`, is taken too
    prompt, read: replace `lmsolve.prompt` and `lmsolve.read_reply`
    """

    metadata = {"render_modes": ["ansi", "human", "rgb_array"], "render_fps": 2}  # noqa: RUF012

    def __init__(
        self,
        secrets: StrPath | Iterable[str] | Mapping[str, float] | None = None,
        lives: int = 6,
        *,
        model: Model | StrPath | None = None,
        language: str | None = None,
        hidden: str = "",
        penalty: float = 0.0,
        judge: Prior | Model | StrPath | None = None,
        regret_weight: float = 1.0,
        prompt: prompts.Prompt | str | None = None,
        read: Reader | str | None = None,
        render_mode: str | None = "ansi",
        **reading: Any,
    ) -> None:
        if not (hasattr(lives, "__index__") and lives >= 1):
            raise InputError(f"lives is a whole number from 1, not {lives!r}")
        if judge is None and regret_weight != 1:
            raise InputError('regret_weight needs a judge, such as judge="english"')
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise InputError(f"render_mode is ansi, human or rgb_array, not {render_mode!r}")
        if not isinstance(model, Model) and (model is not None or secrets is None):
            model = load(model or language)
        if secrets is None:
            assert model is not None
            secrets = common_words(model)
        self.secrets, self._chances = _deck(secrets, reading)
        self.alphabet = model.alphabet if model else _alphabet(self.secrets, language)
        self.lives, self.hidden, self.penalty = int(lives), hidden, penalty
        if isinstance(judge, str | os.PathLike):
            judge = load(judge)
        self.judge = None if judge is None else as_prior(judge)
        self.regret_weight, self.render_mode = regret_weight, render_mode
        self._prompt, self._read = prompts.as_prompt(prompt), as_reader(read)
        # Every secret is tried now, so that none can stop a long run.
        longest = max(len(self._deal(*secret).board.pattern) for secret in self.secrets)
        self.encoding = Encoding(self.alphabet, hidden, longest)
        self.symbols = self.encoding.symbols
        if self.judge is not None:
            judging.check_judge(self.judge, self.symbols)
        self._game: Hangman | None = None

        spaces, actions = gymnasium.spaces, len(self.symbols)
        self.action_space = spaces.Discrete(actions)
        self.observation_space = spaces.Dict(
            squares=spaces.MultiDiscrete([SHOWN + actions] * self.encoding.squares),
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
        self.encoding.check(game.board)
        self._game = game
        return self._observe()

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, Info]:
        """Call the symbol of that number. An action in text is read as a player's reply."""
        game = self.game
        game.hear(self._guess(action))
        move = game.moves[-1]
        observation, info = self._observe()
        info["illegal"] = move.kind == "illegal"
        if game.over:
            info["record"] = game.record
        reward = float(game.won) - self.penalty * move.miss
        if self.judge is not None:
            guess = None if info["illegal"] else move.guess
            info["regret"] = judging.regret(self.judge, move.board, guess)
            reward -= self.regret_weight * info["regret"]
        return observation, reward, game.over, False, info

    def action_masks(self) -> NDArray[np.int8]:
        """1 for each legal action."""
        return self.encoding.mask(self.game.board)

    def prompt(self) -> str:
        """What a language model is told now, whatever the mode of rendering."""
        return self._prompt(self.game.board, self.alphabet)

    def render(self) -> Any:
        """The prompt, or how the game ended. As `rgb_array`, a picture of the game's state."""
        game = self.game
        lines = [prompts.state(game.board, self.alphabet)]
        if game.over:
            lines.append(printable(game.record.outcome))
        if self.render_mode == "rgb_array":
            return _picture("\n".join(lines))
        text = "\n".join([prompts.RULES, *lines]) if game.over else self.prompt()
        if self.render_mode == "human":
            print(text, end="\n\n")
        return text if self.render_mode == "ansi" else None

    def _guess(self, action: Any) -> str:
        if isinstance(action, Spoken):  # a ChatGuesser has read it already
            return action
        if isinstance(action, str):
            said = Exchange(self.prompt(), action)
            return spoken(said, self.game.board, self.alphabet, self._read)
        if not self.action_space.contains(action):
            last = len(self.symbols) - 1
            raise InputError(f"an action is text or a number from 0 to {last}, not {action!r}")
        return self.symbols[int(action)]

    def _deal(self, secret: str, category: str | None) -> Hangman:
        rules: dict[str, Any] = {"alphabet": self.alphabet, "category": category, "illegal": "miss"}
        try:
            if self.judge is not None:
                spell(secret, self.judge.alphabet)
            return Hangman(secret, self.lives, hidden=self.hidden, **rules)
        except InputError as error:
            raise InputError(f"cannot play {secret!r:.60}: {error}") from error

    def _observe(self) -> tuple[Observation, Info]:
        observation = self.encoding.observe(self.game.board)
        if self.render_mode == "human":
            self.render()
        info = {"board": self.game.board, "action_mask": observation["action_mask"].copy()}
        return observation, info


def _picture(text: str) -> NDArray[np.uint8]:
    """Lines of text on a frame of 640 by 320 pixels, as videos need frames of one size."""
    figure = extra("matplotlib.figure", "plots").Figure(figsize=(6.4, 3.2), dpi=100)
    canvas = extra("matplotlib.backends.backend_agg", "plots").FigureCanvasAgg(figure)
    wrapped = "\n".join(textwrap.fill(line, 60) for line in text.split("\n"))
    figure.text(0.03, 0.95, wrapped, va="top", family="monospace", size=12, parse_math=False)
    canvas.draw()
    return np.array(canvas.buffer_rgba())[:, :, :3]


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
    return widened(filter(is_letter, set(tidy(" ".join(text for text, _ in secrets)))))


gymnasium.register("lmsolve/Hangman-v0", entry_point="lmsolve.gym:HangmanEnv")
