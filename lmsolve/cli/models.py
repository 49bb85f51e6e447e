"""The commands that make and question models: train, score, info and arpa."""

import glob
import json
import logging
import math
import os
import sys
from collections.abc import Iterator
from enum import StrEnum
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
    check_unread,
    chosen_model,
    reads_corpus,
    warn_unused,
)
from lmsolve.errors import InputError

if TYPE_CHECKING:
    from lmsolve.lm.model import Model

Fields = dict[str, Any]
Output = Annotated[Path, Option("--output", "-o", metavar="FILE", help="The file to write.")]

arpa = typer.Typer(help="Move n-grams to and from KenLM and SRILM.", no_args_is_help=True)
log = logging.getLogger("lmsolve")


class Unit(StrEnum):
    word = "word"
    letter = "letter"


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
    from lmsolve import corpus, files, languages, loading, training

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


@reads_corpus
def score(
    texts: Annotated[list[str] | None, Argument(help="Words, or phrases in quotes.")] = None,
    file: Annotated[
        str | None, Option("--file", "-f", help="A list or table of texts; - is standard input.")
    ] = None,
    models: Annotated[
        list[str] | None,
        Option("--model", "-m", metavar="MODEL", help=f"{MODELS} Repeat it to compare."),
    ] = None,
    by: Annotated[Unit | None, Option(help="Show each word's or each letter's part.")] = None,
    category: Annotated[str | None, Option(help="The texts' category.")] = None,
    novelty: Novelty = None,
    as_csv: Annotated[bool, Option("--csv", help="Write CSV, in the input's order.")] = False,
    perplexity: Annotated[
        bool, Option("--perplexity", help="Write one summary of all the texts.")
    ] = False,
    as_json: Json = False,
    **reading: Any,
) -> None:
    """Rank words or phrases by surprisal in bits, likeliest first."""
    from lmsolve import corpus, files
    from lmsolve.text import printable

    if as_csv and (as_json or perplexity):
        raise InputError("--csv goes with neither --json nor --perplexity")
    if by and perplexity:
        raise InputError("give --by or --perplexity, not both")
    if not file:
        check_unread(reading, "--file")
    warn_unused(reading, "each text is scored once", "weight_column")
    warn_unused(reading, "--category gives all the texts one category", "category_column")
    warn_unused(reading, "the model spells the texts", "language", "letters")
    texts = [*(texts or ()), *(corpus.texts(file, **reading) if file else ())]
    if not texts:
        raise InputError("there is nothing to score: give some texts, or a --file that has some")

    scored: dict[str | None, list[Fields]] = {}
    for name in dict.fromkeys(models) if models else [None]:
        model = chosen_model(name, novelty=novelty)
        if category and not model.knows_category(category):
            log.warning(
                "%s has no category %r, so the whole model answers", name or "the model", category
            )
        summary = [model.perplexity(texts, category)._asdict()] if perplexity else None
        scored[name] = summary or list(_surprisals(model, texts, category, by))
    several = len(scored) > 1
    rows = [({"model": name} if several else {}) | row for name in scored for row in scored[name]]
    if as_json:
        print(json.dumps(_finite(rows[0]) if perplexity and not several else [*map(_finite, rows)]))
    elif as_csv:
        for cells in (rows[0], *(row.values() for row in rows)):
            print(files.csv_row(printable(c) if isinstance(c, str) else c for c in cells))
    else:
        for name, found in scored.items():
            heading = [f"{printable(str(name))}:"] if several else []
            lines = _lines(found[0], "  " * several) if perplexity else _ranked(found, by)
            print(*heading, *lines, sep="\n")


def _surprisals(
    model: "Model", texts: list[str], category: str | None, by: Unit | None
) -> Iterator[Fields]:
    """A row for each text, or for each of its words or letters and its end."""
    if by is None:
        scores = model.scores(texts, category).tolist()
        for text, score, listed in zip(texts, scores, model.listed(texts), strict=True):
            yield {"text": text, "surprisal": 0 - score, "listed": listed}
        return
    steps = model.word_scores if by == Unit.word else model.letter_scores
    for text in texts:
        for position, (step, score) in enumerate(steps(text, category), 1):
            yield {"text": text, "position": position, by.value: step, "surprisal": 0 - score}


def _ranked(rows: list[Fields], by: Unit | None) -> Iterator[str]:
    """The likeliest text first, each above its steps if it has any."""
    from lmsolve.text import printable

    texts: list[list[Fields]] = []
    for row in rows:
        if row.get("position", 1) == 1:
            texts.append([])
        texts[-1].append(row)
    totals = [sum(row["surprisal"] for row in steps) for steps in texts]
    for bits, steps in sorted(zip(totals, texts, strict=True), key=lambda pair: pair[0]):
        unlisted = "" if steps[0].get("listed", True) else "  (unlisted)"
        yield f"{bits:8.2f}  {printable(steps[0]['text'])}{unlisted}"
        for row in steps if by else ():
            yield f"{row['surprisal']:14.2f}  {printable(row[str(by)]).strip() or '<space>'}"


def info(model: Annotated[str | None, Argument(help=MODELS)] = None, as_json: Json = False) -> None:
    """Show what a model is, and what it was trained on."""
    _show(chosen_model(model), as_json)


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
    print(json.dumps(model.info()) if as_json else "\n".join(_lines(model.info())))


def _lines(fields: Fields, indent: str = "") -> Iterator[str]:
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
    if isinstance(value, float):
        return f"{value:.6g}"
    return "none" if value is None else str(value)


def _finite(fields: Fields) -> Fields:
    """JSON has no infinity, so what a model rules out is null."""
    return {name: None if value == math.inf else value for name, value in fields.items()}
