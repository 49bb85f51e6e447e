"""Solve word games with probabilistic language models.

Public names are imported on first use, so that a command pays only for what it needs.
"""

import importlib
from typing import TYPE_CHECKING

__version__ = "0.1.0"

if TYPE_CHECKING:
    from lmsolve.board import Board as Board
    from lmsolve.board import Guesser as Guesser
    from lmsolve.errors import InputError as InputError
    from lmsolve.games import IllegalGuess as IllegalGuess
    from lmsolve.games import Record as Record
    from lmsolve.games import bonus_round as bonus_round
    from lmsolve.games import play as play
    from lmsolve.games import replay as replay
    from lmsolve.games import toss_up as toss_up
    from lmsolve.grids.discovery import discover as discover
    from lmsolve.grids.generating import generate as generate
    from lmsolve.grids.grid import Grid as Grid
    from lmsolve.grids.matches import Match as Match
    from lmsolve.grids.matches import Matches as Matches
    from lmsolve.grids.message import read_message as read_message
    from lmsolve.grids.reading import parse_puzzle as parse_puzzle
    from lmsolve.grids.reading import read_puzzle as read_puzzle
    from lmsolve.grids.searching import search as search
    from lmsolve.guessers.baselines import ClassroomGuesser as ClassroomGuesser
    from lmsolve.guessers.baselines import DictionaryGuesser as DictionaryGuesser
    from lmsolve.guessers.baselines import FrequencyGuesser as FrequencyGuesser
    from lmsolve.guessers.baselines import RandomGuesser as RandomGuesser
    from lmsolve.guessers.baselines import WindowGuesser as WindowGuesser
    from lmsolve.guessers.entropy import EntropyGuesser as EntropyGuesser
    from lmsolve.guessers.planning import PlanningGuesser as PlanningGuesser
    from lmsolve.inference.posterior import Posterior as Posterior
    from lmsolve.lm.arpa import export_arpa as export_arpa
    from lmsolve.lm.arpa import import_arpa as import_arpa
    from lmsolve.lm.model import Model as Model
    from lmsolve.lm.model import load as load
    from lmsolve.sweeps.batch import hit_probabilities as hit_probabilities
    from lmsolve.sweeps.results import Results as Results
    from lmsolve.sweeps.run import evaluate as evaluate
    from lmsolve.training import train as train

_HOMES = {
    "Board": "board",
    "ClassroomGuesser": "guessers.baselines",
    "DictionaryGuesser": "guessers.baselines",
    "EntropyGuesser": "guessers.entropy",
    "FrequencyGuesser": "guessers.baselines",
    "Grid": "grids.grid",
    "Guesser": "board",
    "IllegalGuess": "games",
    "InputError": "errors",
    "Match": "grids.matches",
    "Matches": "grids.matches",
    "Model": "lm.model",
    "PlanningGuesser": "guessers.planning",
    "Posterior": "inference.posterior",
    "RandomGuesser": "guessers.baselines",
    "Record": "games",
    "Results": "sweeps.results",
    "WindowGuesser": "guessers.baselines",
    "bonus_round": "games",
    "discover": "grids.discovery",
    "evaluate": "sweeps.run",
    "export_arpa": "lm.arpa",
    "generate": "grids.generating",
    "hit_probabilities": "sweeps.batch",
    "import_arpa": "lm.arpa",
    "load": "lm.model",
    "parse_puzzle": "grids.reading",
    "play": "games",
    "read_message": "grids.message",
    "read_puzzle": "grids.reading",
    "replay": "games",
    "search": "grids.searching",
    "toss_up": "games",
    "train": "training",
}
__all__ = list(_HOMES)

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'lmsolve' has no attribute {name!r}")
        globals()[name] = getattr(importlib.import_module(f"lmsolve.{_HOMES[name]}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return __all__
