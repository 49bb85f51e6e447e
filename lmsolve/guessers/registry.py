"""Guessers by name, as commands and sweep files give them."""

import inspect
import pkgutil
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from lmsolve.board import Guesser
from lmsolve.errors import InputError

if TYPE_CHECKING:
    from lmsolve.lm.model import Model

GUESSERS = {
    "random": "lmsolve.guessers.baselines:RandomGuesser",
    "frequency": "lmsolve.guessers.baselines:FrequencyGuesser",
    "classroom": "lmsolve.guessers.baselines:ClassroomGuesser",
    "dictionary": "lmsolve.guessers.baselines:DictionaryGuesser",
    "window": "lmsolve.guessers.baselines:WindowGuesser",
    "entropy": "lmsolve.guessers.entropy:EntropyGuesser",
    "planning": "lmsolve.guessers.planning:PlanningGuesser",
}


def find(name: str) -> Callable[..., Guesser]:
    """What makes the guesser of that name: one of `GUESSERS`, or anyone's as `module:name`."""
    if name not in GUESSERS and ":" not in name:
        raise InputError(f"no guesser is named {name!r}: use {', '.join(GUESSERS)} or module:name")
    if ".py:" in name:
        raise InputError(f"name the module, not its file: {name.replace('.py:', ':')}")
    try:
        maker: Callable[..., Guesser] = pkgutil.resolve_name(GUESSERS.get(name, name))
    except (ImportError, AttributeError, ValueError, SyntaxError) as error:
        raise InputError(f"cannot import the guesser {name}: {error}") from error
    if not callable(maker):
        raise InputError(f"{name} is not a class or function that makes a guesser")
    return maker


def parameters(name: str) -> list[str]:
    """The arguments that the guesser of that name takes."""
    maker = find(name)
    try:
        return list(inspect.signature(maker).parameters)
    except ValueError:  # compiled code may not say
        return []


def make(
    name: str,
    model: "Model | None" = None,
    words: Iterable[str] | None = None,
    seed: int = 0,
    **options: Any,
) -> Guesser:
    """The guesser of that name, made with `options`.

    It is also handed whichever of `model`, `words`, `alphabet` and `seed` it takes. The words are
    by default the model's, and with neither the model is English.
    """
    from lmsolve.guessers.wordlist import WordList

    maker, takes = find(name), parameters(name)
    if words is None:
        from lmsolve.lm.model import load

        model = model or load()
        words = model.vocabulary
    offered = {"model": model, "words": words, "seed": seed}
    if "alphabet" in takes:
        offered["alphabet"] = WordList(words).alphabet
    arguments = {key: offered[key] for key in takes if offered.get(key) is not None} | options
    try:
        guesser = maker(**arguments)
    except TypeError as error:
        if error.__traceback__ and error.__traceback__.tb_next:  # from within, so not the call's
            raise
        unknown = [option for option in options if option not in takes]
        cause = f"takes no {unknown[0]}" if unknown else f"cannot be made: {error}"
        raise InputError(f"the guesser {name} {cause}") from error
    if not hasattr(guesser, "guess"):
        raise InputError(f"{name} makes no guesser: it has no guess(board)")
    return guesser
