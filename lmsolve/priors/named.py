"""Scorers by name, as commands and sweep files give them."""

from pathlib import Path
from typing import Any

from lmsolve.errors import InputError
from lmsolve.importing import resolve
from lmsolve.lm.model import Model
from lmsolve.priors.belief import Prior
from lmsolve.priors.neural import NeuralScorer
from lmsolve.priors.rescored import Rescored, Scorer


def scorer(name: str, **options: Any) -> Scorer:
    """Anyone's function as `module:function`, or a neural model by its hub name or folder."""
    if ":" not in name or Path(name).is_dir():
        return NeuralScorer(name, **options)
    if options:
        raise InputError(f"{next(iter(options))} is for a neural model, and {name} is a function")
    function: Scorer = resolve(name, "scorer")
    if isinstance(function, type) or not callable(function):
        raise InputError(f"{name} is not a scorer: name a function(texts, category)")
    return function


def rescored(prior: Prior | Model, name: str | None, **settings: Any) -> Prior | Model:
    """The prior as judged by the scorer of that name, or as it is if none is named."""
    return prior if name is None else Rescored(prior, scorer(name), **settings)
