"""The commands that make and question models: train, info, categories and arpa."""

import glob
import json
import logging
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from lmsolve.cli.options import (
    MODELS,
    Encoding,
    Force,
    Json,
    ModelName,
    Novelty,
    chosen_model,
    reads_corpus,
)

if TYPE_CHECKING:
    from lmsolve.lm.model import Model

Fields = dict[str, Any]
Output = Annotated[Path, Option("--output", "-o", metavar="FILE", help="The file to write.")]

arpa = typer.Typer(help="Move n-grams to and from KenLM and SRILM.", no_args_is_help=True)
log = logging.getLogger("lmsolve")


@reads_corpus
def train(
    sources: Annotated[
        list[str], Argument(metavar="CORPUS", help="Files, folders, -, nltk:NAME or wordfreq:CODE.")
    ],
    output: Output,
    letter_order: Annotated[int | None, Option(help="The letter n-gram's order.")] = None,
    word_order: Annotated[int | None, Option(help="The word n-gram's order, 1 to 3.")] = None,
    smoothing: Annotated[str, Option(help="kneser-ney, witten-bell or add-k.")] = "kneser-ney",
    k: Annotated[float, Option("--k", help="What add-k adds to each count.")] = 1.0,
    novelty: Novelty = None,
    derive: Annotated[
        bool, Option(help="Favour unlisted words that are likely relatives of listed ones.")
    ] = True,
    base: Annotated[
        str | None, Option(metavar="MODEL", help="A model to adapt: a file, english or es.")
    ] = None,
    weight: Annotated[
        float | None, Option(help="The corpus's part of an adapted model; fitted unless given.")
    ] = None,
    fold_accents: Annotated[bool, Option("--fold-accents", help="Read é as e.")] = False,
    force: Force = False,
    as_json: Json = False,
    **reading: Any,
) -> None:
    """Train a model on a corpus, or adapt one to it."""
    from lmsolve import arrays, corpus, files, languages, loading, training

    arrays.return_freed_memory()
    sources = [name for source in sources for name in _expanded(source)]
    inputs = [path for source in sources for path in corpus.paths(source)]
    files.protect(output, base and loading.model_file(base), *inputs, kind=files.MODEL, force=force)
    adapted = chosen_model(base) if base else None
    if adapted and adapted.language != languages.NO_LANGUAGE:
        reading["language"] = reading["language"] or adapted.language
    progress = sys.stderr.isatty()
    read = corpus.read(*sources, fold_accents=fold_accents, progress=progress, **reading)
    model = training.train(
        read,
        letter_order=letter_order,
        word_order=word_order,
        smoothing=smoothing,
        k=k,
        novelty=novelty,
        derive=derive,
        base=adapted,
        weight=weight,
        progress=progress,
    )
    model.save(output, force=force)
    _show(model, as_json)


def _expanded(source: str) -> list[str]:
    """The files that `*.txt` means, since the shells of Windows leave that to the program."""
    return [source] if os.path.exists(source) else sorted(glob.glob(source)) or [source]


def info(model: Annotated[str | None, Argument(help=MODELS)] = None, as_json: Json = False) -> None:
    """Show what a model is, and what it was trained on."""
    _show(chosen_model(model), as_json)


def categories(
    model: Annotated[str | None, Argument(help=MODELS)] = None, as_json: Json = False
) -> None:
    """List the categories that a model knows.

    --category also takes a name that is near one of them, such as Events or 80's Movie Title.
    """
    from lmsolve.text import printable

    known = chosen_model(model).categories
    if as_json:
        print(json.dumps(known))
    elif known:
        print(*map(printable, known), sep="\n")
    else:
        logging.getLogger("lmsolve").info("the model has no categories")


@arpa.command("export")
def export_arpa(
    output: Output,
    model: ModelName = None,
    part: Annotated[str, Option(help="letters, words, or a component's name or number.")] = "words",
    force: Force = False,
) -> None:
    """Write one of a model's n-grams as an ARPA file."""
    from lmsolve import files, loading
    from lmsolve.lm.arpa import export_arpa

    files.protect(output, loading.model_file(model), kind=files.ARPA, force=force)
    export_arpa(chosen_model(model), output, part, force=force)


@arpa.command("import")
def import_arpa(
    file: Annotated[str, Argument(help="An ARPA file of words or of letters.")],
    output: Output,
    base: Annotated[
        str | None, Option(metavar="MODEL", help="The model that has the other part.")
    ] = None,
    novelty: Novelty = None,
    encoding: Encoding = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Make a model from an ARPA file."""
    from lmsolve import files, loading
    from lmsolve.lm.arpa import import_arpa

    files.protect(output, file, base and loading.model_file(base), kind=files.MODEL, force=force)
    model = import_arpa(file, chosen_model(base) if base else None, novelty, encoding)
    model.save(output, force=force)
    _show(model, as_json)


def _show(model: "Model", as_json: bool) -> None:
    print(json.dumps(model.info()) if as_json else "\n".join(indented(model.info())))


def indented(fields: Fields, indent: str = "") -> Iterator[str]:
    """Nested fields as an indented list."""
    from lmsolve.text import printable

    for name, value in fields.items():
        label = f"{indent}{printable(name)}:"
        if isinstance(value, dict):
            yield label
            yield from indented(value, indent + "  ")
        elif isinstance(value, list) and any(isinstance(item, dict) for item in value):
            yield label
            yield from (f"{indent}  - {printable(_inline(item))}" for item in value)
        else:
            yield f"{label} {printable(_inline(value))}"


def _inline(value: object) -> str:
    if isinstance(value, dict):
        return "; ".join(f"{name}: {_inline(item)}" for name, item in value.items())
    if isinstance(value, list):
        return ", ".join(map(_inline, value)) or "none"
    if isinstance(value, float):
        return f"{value:.6g}"
    return "none" if value is None else str(value)
