"""Guessers by name, as commands and sweep files give them."""

import inspect
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from lmsolve.board import NOT_AWAITED, Guesser
from lmsolve.errors import InputError
from lmsolve.importing import resolve

if TYPE_CHECKING:
    from lmsolve.lm.model import Model
    from lmsolve.priors.belief import Prior

Maker = Callable[..., Guesser]

GUESSERS = {
    "random": "lmsolve.guessers.baselines:RandomGuesser",
    "frequency": "lmsolve.guessers.baselines:FrequencyGuesser",
    "classroom": "lmsolve.guessers.dictionary:ClassroomGuesser",
    "dictionary": "lmsolve.guessers.dictionary:DictionaryGuesser",
    "window": "lmsolve.guessers.baselines:WindowGuesser",
    "unigram": "lmsolve.guessers.unigram:UnigramGuesser",
    "entropy": "lmsolve.guessers.entropy:EntropyGuesser",
    "planning": "lmsolve.guessers.planning:PlanningGuesser",
    "chat": "lmsolve.guessers.chat:ChatGuesser",
}
FROM_PRIOR = ("model", "prior", "words", "alphabet")  # the arguments that `make` takes from one
_ASKED = ("guess", "guess_many", "solve", "answers", "pick")


def find(name: str | Maker) -> Maker:
    """What makes a guesser: one of `GUESSERS`, anyone's as `module:name`, or the maker itself."""
    maker = resolve(name, "guesser", GUESSERS)
    if is_guesser(maker):
        return lambda: maker
    if not callable(maker):
        raise InputError(f"{name} is not a class or function that makes a guesser")
    found: Maker = maker
    return found


def is_guesser(given: object) -> bool:
    """Is it made already, and no class?"""
    return hasattr(given, "guess") and not isinstance(given, type)


def parameters(name: str | Maker) -> list[str]:
    """The arguments that a guesser is made with."""
    maker = find(name)
    try:
        return list(inspect.signature(maker).parameters)
    except ValueError:  # compiled code may not say
        return []


def needs_prior(name: str | Maker) -> bool:
    return any(argument in FROM_PRIOR for argument in parameters(name))


def make(
    name: str | Maker,
    /,  # a guesser may take a `name` of its own
    model: "Prior | Model | None" = None,
    words: Iterable[str] | None = None,
    seed: int = 0,
    **options: Any,
) -> Guesser:
    """The guesser of that name, made with `options`.

    It is also handed whichever of `model` (or `prior`), `words`, `alphabet` and `seed` it takes.
    The model may be any prior, and the words are by default its own. With neither, it is English.
    """
    maker, takes = find(name), parameters(name)
    name = name if isinstance(name, str) else getattr(name, "__name__", type(name).__name__)
    wanted = [key for key in takes if key in FROM_PRIOR and key not in options]
    offered = {"seed": seed} | (_knowledge(model, words, wanted, name) if wanted else {})
    arguments = {key: offered[key] for key in takes if offered.get(key) is not None} | options
    _check_arguments(maker, name, arguments)
    guesser = maker(**arguments)
    if not hasattr(guesser, "guess"):
        raise InputError(f"{name} makes no guesser: it has no guess(board)")
    if any(inspect.iscoroutinefunction(getattr(guesser, method, None)) for method in _ASKED):
        raise InputError(f"{name}: {NOT_AWAITED}")
    return guesser


def _check_arguments(maker: Maker, name: str, arguments: dict[str, Any]) -> None:
    try:
        signature = inspect.signature(maker)
    except ValueError:  # compiled code may not say
        return
    try:
        signature.bind(**arguments)
    except TypeError as error:
        unknown = [key for key in arguments if key not in signature.parameters]
        cause = f"takes no {unknown[0]}" if unknown else f"cannot be made: {error}"
        raise InputError(f"the guesser {name} {cause}") from error


def _knowledge(
    model: "Prior | Model | None", words: Iterable[str] | None, wanted: list[str], name: str
) -> dict[str, Any]:
    """The arguments `FROM_PRIOR`. They are slow to import, and an agent may need none."""
    from lmsolve.guessers import wordlist

    if model is None and words is None:
        from lmsolve.loading import load

        model = load()
    known: dict[str, Any] = {"model": model, "prior": model}
    if "words" in wanted or "alphabet" in wanted:
        known["alphabet"] = alphabet = model.alphabet if model else ""
        if (words := wordlist.words_of(model) if words is None else words) is not None:
            known["words"] = wordlist.vocabulary_of(words, alphabet)
            known["alphabet"] = wordlist.by_frequency(known["words"])
        elif "words" in wanted:
            prior = type(model).__name__
            raise InputError(f"the guesser {name} needs words, and a {prior} has no vocabulary")
    return known
