"""What several commands share: options, the model that they name, and a clean stdout."""

import inspect
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

from typer import Option

from lmsolve.errors import InputError

if TYPE_CHECKING:
    from lmsolve.lm.model import Model

ENGLISH = "english"
Command = TypeVar("Command", bound=Callable[..., None])

ModelName = Annotated[
    str, Option("--model", "-m", metavar="FILE", help="A model file, or the English model.")
]
Words = Annotated[
    str | None, Option("--words", "-w", metavar="FILE", help="A word list, in place of a model.")
]
Novelty = Annotated[float | None, Option(help="The probability that a word is unlisted.")]
Encoding = Annotated[str | None, Option(help="The files' encoding, if it is misjudged.")]
Json = Annotated[bool, Option("--json", help="Write JSON.")]
Force = Annotated[bool, Option("--force", help="Replace a file that holds something else.")]
Category = Annotated[str | None, Option(help="The show's hint, such as Title.")]
Hidden = Annotated[str, Option(help="Symbols that are called like letters, such as '.")]
Consonants = Annotated[int, Option(min=0, help="How many the bonus round allows.")]
Vowels = Annotated[int, Option(min=0, help="How many the bonus round allows.")]


def _reading(metavar: str, help: str) -> Any:
    return Annotated[str | None, Option(metavar=metavar, help=help)]


# The keywords of `corpus.read`.
_READING = {
    "kind": _reading("KIND", "words, counts, phrases or text; judged unless given."),
    "column": _reading("NAME|N", "A table's text column, by name or number from 1."),
    "category_column": _reading("NAME|N", "Its category column, or none."),
    "weight_column": _reading("NAME|N", "Its column of counts or weights, or none."),
    "language": _reading("CODE", "Spell the corpus as this language's games do, such as es."),
    "letters": _reading("LETTERS", "Keep only these letters, and fold others to them."),
    "encoding": Encoding,
}


def reads_corpus(command: Command) -> Command:
    """Give a command the options for reading a corpus, which it receives as `**reading`."""
    own = inspect.signature(command).parameters.values()
    shared = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=option)
        for name, option in _READING.items()
    ]
    named = [parameter for parameter in own if parameter.kind != parameter.VAR_KEYWORD]
    command.__signature__ = inspect.Signature(named + shared)  # type: ignore[attr-defined]
    return command


def chosen_model(
    name: str,
    words: str | None = None,
    novelty: float | None = None,
    encoding: str | None = None,
    **reading: Any,
) -> "Model":
    """The model that the options name. A word list is taken to hold the secret."""
    import lmsolve
    from lmsolve import corpus

    if words is None:
        model = lmsolve.load(None if name == ENGLISH else name)
        return model if novelty is None else model.replace(novelty=novelty)
    if name != ENGLISH:
        raise InputError("give --model or --words, not both")
    return lmsolve.train(corpus.read(words, encoding=encoding, **reading), novelty=novelty or 0)


def chosen_prior(
    name: str, words: str | None = None, novelty: float | None = None, **reading: Any
) -> "Model":
    """The same, but a list of phrases holds the secret whole."""
    return chosen_model(name, words, novelty, **reading)


@contextmanager
def printing_to_stderr() -> Iterator[None]:
    """Keep what a user's guesser prints out of the results. Workers inherit descriptor 1."""
    stdout = os.dup(1)
    os.dup2(2, 1)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        os.dup2(stdout, 1)
        os.close(stdout)
