"""What several commands share: options, the model that they name, and a clean stdout."""

import atexit
import gc
import inspect
import logging
import os
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from itertools import repeat
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

from typer import Option

from lmsolve.display import percent
from lmsolve.errors import InputError

if TYPE_CHECKING:
    from lmsolve.corpus import Corpus, Entries
    from lmsolve.lm.model import Model
    from lmsolve.priors.belief import Prior
    from lmsolve.priors.weighted import Weighted

_PHRASED = 0.01  # of a list's entries; a dictionary with its odd "ice cream" has fewer
Command = TypeVar("Command", bound=Callable[..., None])

log = logging.getLogger("lmsolve")

MODELS = "A model file, english (the default), or a language such as es."
ModelName = Annotated[str | None, Option("--model", "-m", metavar="MODEL", help=MODELS)]
Words = Annotated[
    str | None,
    Option(
        "--words", "-w", metavar="FILE", help="A list that holds the secret, in place of a model."
    ),
]
Novelty = Annotated[float | None, Option(help="The probability that a word is unlisted.")]
Encoding = Annotated[str | None, Option(help="The files' encoding, if it is misjudged.")]
Json = Annotated[bool, Option("--json", help="Write JSON.")]
Force = Annotated[bool, Option("--force", help="Write to a file that holds something else.")]
Category = Annotated[
    str | None, Option(help="The show's hint, such as Title. lmsolve categories lists them.")
]
Rescore = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="Reweigh the answers by a neural model's hub name or folder, or by module:function.",
    ),
]
Hidden = Annotated[str, Option(help="Symbols that are called like letters, such as '.")]
Consonants = Annotated[int, Option(min=0, help="How many the bonus round allows.")]
Vowels = Annotated[int, Option(min=0, help="How many the bonus round allows.")]


def option(metavar: str, help: str, *names: str) -> Any:
    """An option that takes a value. Its help gives the default, if that is worth saying."""
    return Option(*names, metavar=metavar, help=help, show_default=False)


def _reading(metavar: str, help: str) -> Any:
    return Annotated[str | None, option(metavar, help)]


# The keywords of `corpus.read`.
_READING = {
    "kind": _reading("KIND", "words, counts, phrases or text; judged unless given."),
    "column": _reading("NAME|N", "A table's text column, by name or number from 1."),
    "category_column": _reading("NAME|N", "Its category column, or none."),
    "weight_column": _reading("NAME|N", "Its column of counts or weights, or none."),
    "language": _reading("CODE", "Spell the corpus as this language's games do, such as es."),
    "letters": _reading("LETTERS", "Letters that keep their accents, while others lose them."),
    "encoding": Encoding,
}


def reads_corpus(command: Command) -> Command:
    """Give a command the options for reading a corpus, which it receives as `**reading`."""
    own = inspect.signature(command).parameters.values()
    shared = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=typed)
        for name, typed in _READING.items()
    ]
    named = [parameter for parameter in own if parameter.kind != parameter.VAR_KEYWORD]
    command.__signature__ = inspect.Signature(named + shared)  # type: ignore[attr-defined]
    return command


def check_unread(reading: dict[str, Any], what: str) -> None:
    """With no file to read, an option for reading one is a mistake that must not pass unseen."""
    for name in (name for name in reading if reading[name] and name != "encoding"):
        hint = "; --model names a language to play in" * (name == "language")
        raise InputError(f"--{name.replace('_', '-')} says how to read {what}{hint}")


def warn_unused(reading: dict[str, Any], why: str, *names: str) -> None:
    """Every reader takes the same options, so say which of those given do nothing here."""
    for name in (name for name in names if reading[name] not in (None, "none")):
        log.warning("--%s has no effect, as %s", name.replace("_", "-"), why)


def chosen_model(
    name: str | None, words: str | None = None, novelty: float | None = None, **reading: Any
) -> "Model":
    """The model that the options name. A word list is taken to hold the secret."""
    import lmsolve

    if words is None:
        check_unread(reading, "--words")
        model = lmsolve.load(name)
        return model if novelty is None else model.replace(novelty=novelty)
    return lmsolve.train(_list(name, words, reading)[0], novelty=novelty or 0)


def chosen_prior(
    name: str | None, words: str | None = None, novelty: float | None = None, **reading: Any
) -> "Model | Weighted":
    """The same, but a list with phrases holds the secret whole, so its words are not mixed."""
    import lmsolve

    if words is None or novelty:
        return chosen_model(name, words, novelty, **reading)
    listed, parts = _list(name, words, reading)
    texts = [text for part in parts for text in part.texts]
    phrased = sum(" " in text for text in texts) >= _PHRASED * len(texts)
    if listed.kind == "text" or not phrased or reading.get("kind") in ("words", "counts"):
        return lmsolve.train(listed, novelty=0)
    weights: dict[str, float] = defaultdict(float)
    for part in parts:  # as typed, since a board shows the punctuation and digits
        for text, weight in zip(part.texts, part.weights or repeat(1.0), strict=False):
            weights[part.spelled(text).replace("_", " ")] += weight * any(map(str.isalpha, text))
    return lmsolve.Weighted(weights, language=listed.language)


def _list(name: str | None, words: str, reading: Any) -> tuple["Corpus", list["Entries"]]:
    """What `--words` holds, as a corpus and as it was typed."""
    from lmsolve import corpus

    if name is not None:
        raise InputError("give --model or --words, not both")
    parts = list(corpus.entries(words, **reading))
    return corpus.collect(parts), parts


def admit_own_code() -> None:
    """Prepare to run the user's code, which is likeliest to be in the working folder."""
    sys.path.append(os.getcwd())
    atexit.unregister(gc.freeze)  # it may leave files that only collecting would close


def judged(prior: "Prior | Model", rescore: str | None) -> "Prior | Model":
    """The prior as `--rescore` leaves it."""
    if rescore is None:
        return prior
    from lmsolve.priors.named import rescored

    admit_own_code()
    with printing_to_stderr():
        return rescored(prior, rescore)


def answer_lines(answers: list[dict[str, Any]]) -> Iterator[str]:
    yield "chance  answer"
    for answer in answers:
        yield f"{percent(answer['probability']):>6}  {answer['text']}"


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
