"""What several commands share: options, the model that they name, and a clean stdout."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from typing import TYPE_CHECKING, Annotated

from typer import Option

from lmsolve.errors import InputError

if TYPE_CHECKING:
    from lmsolve.lm.model import Model

ENGLISH = "english"

ModelName = Annotated[
    str, Option("--model", "-m", metavar="FILE", help="A model file, or the English model.")
]
Words = Annotated[
    str | None, Option("--words", "-w", metavar="FILE", help="A word list, in place of a model.")
]
Novelty = Annotated[float | None, Option(help="The probability that a word is unlisted.")]
Encoding = Annotated[str | None, Option(help="The files' encoding, if it is misjudged.")]
Json = Annotated[bool, Option("--json", help="Write JSON.")]
Category = Annotated[str | None, Option(help="The show's hint, such as Title.")]
Hidden = Annotated[str, Option(help="Symbols that are called like letters, such as '.")]
Consonants = Annotated[int, Option(min=0, help="How many the bonus round allows.")]
Vowels = Annotated[int, Option(min=0, help="How many the bonus round allows.")]


def chosen_model(
    name: str, words: str | None = None, novelty: float | None = None, encoding: str | None = None
) -> "Model":
    """The model that the options name. A word list is taken to hold the secret."""
    import lmsolve

    if words is None:
        model = lmsolve.load(None if name == ENGLISH else name)
        return model if novelty is None else model.replace(novelty=novelty)
    if name != ENGLISH:
        raise InputError("give --model or --words, not both")
    return lmsolve.train(words, novelty=novelty or 0, encoding=encoding)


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
