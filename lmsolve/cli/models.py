"""The commands that make and question models: train, score, info and arpa."""

import json
import logging
import math
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from lmsolve.cli.options import ENGLISH, Encoding, Json, ModelName, Novelty, chosen_model
from lmsolve.errors import InputError

if TYPE_CHECKING:
    from lmsolve.lm.model import Model

Output = Annotated[Path, Option("--output", "-o", metavar="FILE", help="The file to write.")]
Column = Annotated[str | None, Option(help="A table's text column, by name or number from 1.")]

arpa = typer.Typer(help="Move n-grams to and from KenLM and SRILM.", no_args_is_help=True)
log = logging.getLogger("lmsolve")


def train(
    sources: Annotated[
        list[str], Argument(metavar="CORPUS", help="Files or folders, or -, or nltk:NAME.")
    ],
    output: Output,
    kind: Annotated[
        str | None, Option(help="words, counts, phrases or text; judged unless given.")
    ] = None,
    letter_order: Annotated[int | None, Option(help="The letter n-gram's order.")] = None,
    word_order: Annotated[int | None, Option(help="The word n-gram's order, 1 to 3.")] = None,
    smoothing: Annotated[str, Option(help="kneser-ney, witten-bell or add-k.")] = "kneser-ney",
    k: Annotated[float, Option("--k", help="What add-k adds to each count.")] = 1.0,
    novelty: Novelty = None,
    derive: Annotated[
        bool, Option(help="Favour unlisted words that are likely relatives of listed ones.")
    ] = True,
    base: Annotated[
        str | None, Option(metavar="FILE", help=f"A model to adapt, or '{ENGLISH}'.")
    ] = None,
    weight: Annotated[
        float | None, Option(help="The corpus's part of an adapted model; fitted unless given.")
    ] = None,
    encoding: Encoding = None,
    column: Column = None,
    fold_accents: Annotated[bool, Option("--fold-accents", help="Read é as e.")] = False,
    as_json: Json = False,
) -> None:
    """Train a model on a corpus, or adapt one to it."""
    from lmsolve import corpus, training

    _check_output(output, base, *(path for source in sources for path in corpus.paths(source)))
    adapted = chosen_model(base) if base else None
    progress = sys.stderr.isatty()
    read = corpus.read(
        sources[0] if len(sources) == 1 else [Path(source) for source in sources],
        kind=kind,
        encoding=encoding,
        column=column,
        fold_accents=fold_accents,
        progress=progress,
    )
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
    model.save(output)
    _show(model, as_json)


def score(
    texts: Annotated[list[str] | None, Argument(help="Words, or phrases in quotes.")] = None,
    file: Annotated[
        str | None, Option("--file", "-f", help="A list or table of texts; - is standard input.")
    ] = None,
    model: ModelName = ENGLISH,
    category: Annotated[str | None, Option(help="The texts' category.")] = None,
    novelty: Novelty = None,
    as_csv: Annotated[bool, Option("--csv", help="Write CSV, in the input's order.")] = False,
    perplexity: Annotated[
        bool, Option("--perplexity", help="Write one summary of all the texts.")
    ] = False,
    encoding: Encoding = None,
    column: Column = None,
    as_json: Json = False,
) -> None:
    """Rank words or phrases by surprisal in bits, likeliest first."""
    from lmsolve import corpus, files
    from lmsolve.text import printable

    if as_csv and (as_json or perplexity):
        raise InputError("--csv goes with neither --json nor --perplexity")
    texts = [
        *(texts or ()),
        *(corpus.texts(file, encoding=encoding, column=column) if file else ()),
    ]
    if not texts:
        raise InputError("there is nothing to score: give some texts, or a --file that has some")
    scorer = chosen_model(model, novelty=novelty)
    if category and not scorer.knows_category(category):
        log.warning("the model has no category %r, so the whole model answers", category)

    if perplexity:
        summary = scorer.perplexity(texts, category)._asdict()
        print(json.dumps(_finite(summary)) if as_json else "\n".join(_lines(summary)))
        return
    fields = ("text", "surprisal", "listed")
    surprisals = (0 - scorer.scores(texts, category)).tolist()
    rows = list(zip(texts, surprisals, scorer.listed(texts), strict=True))
    if as_csv:
        for cells in (fields, *((printable(text), *rest) for text, *rest in rows)):
            print(files.csv_row(cells))
    elif as_json:
        print(json.dumps([_finite(dict(zip(fields, row, strict=True))) for row in rows]))
    else:
        for text, bits, listed in sorted(rows, key=lambda row: row[1]):
            print(f"{bits:8.2f}  {printable(text)}{'' if listed else '  (unlisted)'}")


def info(
    model: Annotated[str, Argument(help="A model file, or the English model.")] = ENGLISH,
    as_json: Json = False,
) -> None:
    """Show what a model is, and what it was trained on."""
    _show(chosen_model(model), as_json)


@arpa.command("export")
def export_arpa(
    output: Output,
    model: ModelName = ENGLISH,
    part: Annotated[str, Option(help="letters, words, or a component's name or number.")] = "words",
) -> None:
    """Write one of a model's n-grams as an ARPA file."""
    from lmsolve.lm.arpa import export_arpa

    _check_output(output, model)
    export_arpa(chosen_model(model), output, part)


@arpa.command("import")
def import_arpa(
    file: Annotated[str, Argument(help="An ARPA file of words or of letters.")],
    output: Output,
    base: Annotated[
        str | None, Option(metavar="FILE", help=f"The model for the other part, or '{ENGLISH}'.")
    ] = None,
    novelty: Novelty = None,
    as_json: Json = False,
) -> None:
    """Make a model from an ARPA file."""
    from lmsolve.lm.arpa import import_arpa

    _check_output(output, file, base)
    model = import_arpa(file, chosen_model(base) if base else None, novelty)
    model.save(output)
    _show(model, as_json)


def _check_output(output: Path, *inputs: str | os.PathLike[str] | None) -> None:
    """Refuse before the long work what could not be saved after it."""
    from lmsolve.files import protect

    protect(output, *inputs)
    if output.is_dir() or not output.parent.is_dir():
        raise InputError(f"{output} is a folder, or lies in one that does not exist")
    if not output.exists() and not os.access(output.parent, os.W_OK):
        raise InputError(f"{output} lies in a folder that cannot be written")


def _show(model: "Model", as_json: bool) -> None:
    print(json.dumps(model.info()) if as_json else "\n".join(_lines(model.info())))


def _lines(fields: dict[str, Any], indent: str = "") -> Iterator[str]:
    """Nested fields as an indented list."""
    from lmsolve.text import printable

    for name, value in fields.items():
        label = f"{indent}{printable(name)}:"
        if isinstance(value, dict):
            yield label
            yield from _lines(value, indent + "  ")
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
    return f"{value:.6g}" if isinstance(value, float) else str(value)


def _finite(fields: dict[str, Any]) -> dict[str, Any]:
    """JSON has no infinity, so what a model rules out is null."""
    return {name: None if value == math.inf else value for name, value in fields.items()}
