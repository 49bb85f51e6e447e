"""The command `score`: how surprising a model finds some texts, or each of their words."""

import json
import logging
import math
from collections.abc import Iterator
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from lmsolve.cli.models import Fields, indented
from lmsolve.cli.options import (
    MODELS,
    Json,
    Novelty,
    check_unread,
    chosen_model,
    reads_corpus,
    warn_unused,
)
from lmsolve.errors import InputError

if TYPE_CHECKING:
    from lmsolve.corpus import Stimulus
    from lmsolve.lm.model import Model

log = logging.getLogger("lmsolve")


class Unit(StrEnum):
    word = "word"
    letter = "letter"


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
    as_csv: Annotated[
        bool, Option("--csv", help="Write CSV, in the input's order and with its columns.")
    ] = False,
    perplexity: Annotated[
        bool, Option("--perplexity", help="Write one summary of all the texts.")
    ] = False,
    as_json: Json = False,
    **reading: Any,
) -> None:
    """Rank words or phrases by surprisal in bits, likeliest first."""
    from lmsolve import corpus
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
    stimuli = [corpus.Stimulus(text, text, {}) for text in texts or ()]
    if file and perplexity:
        stimuli += (corpus.Stimulus(each, each, {}) for each in corpus.sentences(file, **reading))
    elif file:
        stimuli += (each for each in corpus.stimuli(file, **reading) if each.text or as_csv)
    if not any(each.text for each in stimuli):
        raise InputError("there is nothing to score: give some texts, or a --file that has some")

    scored: dict[str | None, list[tuple[Fields, dict[str, str]]]] = {}
    for name in dict.fromkeys(models) if models else [None]:
        model = chosen_model(name, novelty=novelty)
        if category and not model.knows_category(category):
            log.warning(
                "%s has no category %r, so the whole model answers", name or "the model", category
            )
        if perplexity:
            summary = model.perplexity([each.cleaned for each in stimuli], category)
            scored[name] = [(summary._asdict(), {})]
        else:
            scored[name] = list(_surprisals(model, stimuli, category, by))

    several = len(scored) > 1
    rows = [
        (({"model": name} if several else {}) | row, cells)
        for name in scored
        for row, cells in scored[name]
    ]
    if as_json:
        finite = [_finite(row) for row, _ in rows]
        print(json.dumps(finite[0] if perplexity and not several else finite))
    elif as_csv:
        for line in _csv_lines(rows):
            print(line)
    else:
        for name, found in scored.items():
            heading = [f"{printable(str(name))}:"] if several else []
            own = [row for row, _ in found]
            lines = indented(own[0], "  " * several) if perplexity else _ranked(own, by)
            print(*heading, *lines, sep="\n")


def _surprisals(
    model: "Model", stimuli: list["Stimulus"], category: str | None, by: Unit | None
) -> Iterator[tuple[Fields, dict[str, str]]]:
    """A row for each text, or for each of its words or letters and its end, and the text's cells.

    A table's row that has no text gets no figures.
    """
    from lmsolve.lm.symbols import UNKNOWN

    if by is None:
        texts = [each.cleaned for each in stimuli]
        figures = zip(model.scores(texts, category).tolist(), model.listed(texts), strict=True)
        for (text, _, cells), (score, listed) in zip(stimuli, figures, strict=True):
            row = {"surprisal": 0 - score, "listed": listed}
            yield {"text": text} | (row if text else dict.fromkeys(row)), cells
        return
    for text, cleaned, cells in stimuli:
        steps = (model.word_scores if by == Unit.word else model.letter_scores)(cleaned, category)
        known = [*(model.vocabulary.find([word for word, _ in steps[:-1]]) != UNKNOWN), True]
        for i, (step, score) in enumerate(steps):
            row = {"position": i + 1, by.value: step, "surprisal": 0 - score}
            row |= {"listed": bool(known[i])} if by == Unit.word else {}
            yield {"text": text} | (row if text else dict.fromkeys(row)), cells


def _csv_lines(rows: list[tuple[Fields, dict[str, str]]]) -> Iterator[str]:
    """Our columns, and after them the input's. One that has a name of ours gets `input_` first."""
    from lmsolve.files import csv_row
    from lmsolve.text import printable

    ours = list(rows[0][0])
    theirs = list(dict.fromkeys(name for _, cells in rows for name in cells))
    if all(cells.get("text", row["text"]) == row["text"] for row, cells in rows):
        theirs = [name for name in theirs if name != "text"]  # which ours repeats
    header = list(ours)
    for name in theirs:
        while name in header:
            name = f"input_{name}"
        header.append(name)
    yield csv_row(map(printable, header))
    for row, cells in rows:
        both = [*row.values(), *map(cells.get, theirs)]
        yield csv_row(printable(cell) if isinstance(cell, str) else cell for cell in both)


def _ranked(rows: list[Fields], by: Unit | None) -> Iterator[str]:
    """The likeliest text first, each above its steps if it has any."""
    from lmsolve.text import printable

    def line(bits: float, width: int, text: str, listed: bool) -> str:
        return f"{bits:{width}.2f}  {printable(text)}{'' if listed else '  (unlisted)'}"

    texts: list[list[Fields]] = []
    for row in rows:
        if row.get("position", 1) == 1:
            texts.append([])
        texts[-1].append(row)
    totals = [sum(row["surprisal"] for row in steps) for steps in texts]
    for bits, steps in sorted(zip(totals, texts, strict=True), key=lambda pair: pair[0]):
        yield line(bits, 8, steps[0]["text"], bool(by or steps[0]["listed"]))
        for row in steps if by else ():
            step = row[str(by)].strip() or "<space>"
            yield line(row["surprisal"], 14, step, row.get("listed", True))


def _finite(fields: Fields) -> Fields:
    """JSON has no infinity, so what a model rules out is null."""
    return {name: None if value == math.inf else value for name, value in fields.items()}
