"""Telling word lists, counts, phrases and running text apart, and cutting each into entries.

The kind does not depend on the order of the lines.
"""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import reduce
from itertools import chain, filterfalse

import numpy as np
import regex

from lmsolve import languages, text
from lmsolve.arrays import pieces
from lmsolve.corpus import columns, markup, numbers
from lmsolve.corpus.documents import ITEM_END, LINE_END, Document, blocks, lines_of
from lmsolve.corpus.records import Entries, Reading, Source
from lmsolve.corpus.tables import SAMPLE, Table, sample_of

_FEW = 0.1  # of the lines: a word list may hold so many phrases, and fewer repeats
# In running text, sentences end inside more than this share of the lines. Among short lines,
# such as "Oh! Susanna", that proves less.
_INNER_STOPS, _INNER_STOPS_IF_SHORT, _SHORT_LINE = 0.1, 0.5, 30
# Or else this share of the lines are long and have no stop, while a few others have one.
_WRAPPED, _STOPPED, _LONG_LINE = 1 / 3, 0.05, 50
_ABBREVIATION = r"mr|mrs|ms|dr|st|mt|jr|sr|prof|vs|\p{Ll}"  # a stop after these ends no sentence
STOP = regex.compile(
    rf"""(?:[!?…؟।]|\.(?<!(?<!')\b(?:{_ABBREVIATION})\.))[.'"”»)\]]{{0,8}}+(?!\S)|[。！？]"""
)
_LAST_STOP = re.compile(r"[.!?…؟।。！？]\W{0,4}$")
_PARAGRAPH_END = re.compile(rf"\n[^\S\n]*\n|[\f\u2029{ITEM_END}]")
_ANY_BREAK = re.compile(rf"[\n\f\u2029{ITEM_END}]")

Cleaner = Callable[[str], str]


def entries(source: Source, table: Table, reading: Reading) -> Entries:
    """The one path from a table to texts, with their weights and categories."""
    column, label = columns.text_and_category(table, reading)
    given = reading.get("kind") or table.kind
    sample = _sample(table, column)
    kind = given or _judge(table, column, sample)
    unmarked, unquoted = _cleaners(table, column, sample, kind, judged=not given)
    asked = "none" if given == "words" else reading.get("weight_column")
    weight = columns.weight(table, asked, column, kind)

    cells = table.columns[column]
    categories = [] if label is None else table.columns[label]
    weights: Sequence[float] = []
    if table.document and kind in ("words", "counts"):
        cells, weights = list(table.document.counts), list(table.document.counts.values())
    elif weight is not None:
        counts = [n if each else "0" for each, n in zip(cells, table.columns[weight], strict=True)]
        weights = numbers.weights(counts, table.where, table.delimiter)
        kind = given or kind.replace("words", "counts")
    if table.delimiter and cells and cells[-1].lower().rstrip(":") in ("total", "grand total"):
        summed = weights and math.isclose(2 * weights[-1], sum(weights), rel_tol=1e-6)
        if summed or categories[-1:] == [""]:  # a spreadsheet's last row, and no entry
            cells = [*cells[:-1], ""]

    texts: Iterable[str]
    if table.document and kind == "text":
        texts = _paragraphs(table.document, unmarked)
    elif table.document and kind == "phrases":
        cleaned = map(unmarked, blocks(table.document.text, LINE_END))
        texts = (line for block in cleaned for line in lines_of(block))
    elif kind == "text":
        cut = [_PARAGRAPH_END.split(cell) for cell in _each(unmarked, cells)]
        texts = (paragraph for cell in cut for paragraph in cell)
        weights = [w for w, cell in zip(weights, cut, strict=False) for _ in cell]
        categories = [c for c, cell in zip(categories, cut, strict=False) for _ in cell]
    else:
        texts = _each(unmarked, cells)

    named = reading.get("language") or table.language
    language = languages.choose(named, reading.get("letters"), "\n".join(sample))
    folded = bool(reading.get("fold_accents") or language.letters)
    note = columns.describe(table, text=column, categories=label, weights=weight)
    note += columns.first_entry(table, column) if kind != "text" else ""
    texts = map(unquoted, texts) if unquoted else texts
    return Entries(source, kind, texts, weights, categories, language, folded, note)


def cleaned(table: Table, column: int, reading: Reading) -> tuple[str, list[str]]:
    """The kind of a column's texts, and each of them without what training would leave out."""
    given, sample = reading.get("kind") or table.kind, _sample(table, column)
    kind = given or _judge(table, column, sample)
    unmarked, unquoted = _cleaners(table, column, sample, kind, judged=not given)
    texts = _each(
        unmarked, list(table.document.lines()) if table.document else table.columns[column]
    )
    return kind, list(map(unquoted, texts) if unquoted else texts)


def sentences(paragraph: str) -> list[str]:
    """The sentences of a paragraph, in the case in which they were typed."""
    return regex.split(STOP.pattern, " ".join(paragraph.split()), flags=regex.IGNORECASE)


def _sample(table: Table, column: int) -> list[str]:
    cells = table.columns[column]
    return cells if table.document else sample_of(filter(None, cells))


def _cleaners(
    table: Table, column: int, sample: list[str], kind: str, judged: bool
) -> tuple[Cleaner, Cleaner | None]:
    """What takes the markup out of any stretch of text, and the quotation marks out of one text."""
    steps: list[Cleaner] = [markup.unmarked]
    if markup.is_penn(sample):
        steps.insert(0, markup.without_penn_numbers)
    if kind == "phrases":
        steps.append(markup.without_slots)

    unquoted: Cleaner | None = None
    if kind in ("words", "counts"):
        words = list(table.document.counts) if table.document else table.columns[column]
        unquoted = markup.without_quotes if markup.has_quoted_word(words) else None
    elif kind == "text" or (judged and _are_sentences(sample)):
        unquoted = markup.unquoted
    return lambda typed: reduce(lambda done, step: step(done), steps, typed), unquoted


def _each(clean: Cleaner, cells: list[str]) -> Iterator[str]:
    """`map`, which spares itself the many cells that have nothing to clean."""

    def some(piece: slice) -> Iterable[str]:
        joined = "\n".join(cells[piece])
        return cells[piece] if clean(joined) == joined else map(clean, cells[piece])

    return chain.from_iterable(map(some, pieces(len(cells), SAMPLE)))


def _paragraphs(document: Document, clean: Cleaner) -> Iterator[str]:
    """The paragraphs of running text, whether its lines were wrapped, double-spaced or neither."""
    running, end = document.text, _PARAGRAPH_END
    lengths = np.fromiter(map(len, document.lines()), np.int64)
    if len(lengths) >= 5:  # enough to judge by
        usual, longest = np.percentile(lengths, (75, 99))
        if longest > 100 and usual < 0.8 * longest:  # there is no margin: a line is a paragraph
            end = _ANY_BREAK
        elif longest <= 120 and not re.search(r"[^\n]\n[^\n]", running):  # double-spaced
            running = running.replace("\n\n", "\n")
    for block in blocks(running, end):
        yield from end.split(clean(block))


def _judge(table: Table, column: int, sample: list[str]) -> str:
    if markup.is_penn(sample):
        return "phrases"
    if _phrases(sample) <= len(sample) / 2:  # only then is it worth counting every line
        cells = table.columns[column]
        counts = table.document.counts if table.document else Counter(filter(None, cells))
        if _phrases(counts) <= _FEW * len(counts):
            # A list may hold a word twice. The tokens of a text hold some far more often.
            repeats = counts.total() - len(counts)
            stream = max(counts.values(), default=0) > 2 and repeats >= _FEW * counts.total()
            return "counts" if stream else "words"
    return "text" if _is_running(sample) else "phrases"


def _phrases(lines: Iterable[str]) -> int:
    return sum(len(line.split(None, 1)) > 1 for line in filterfalse(str.isalpha, lines))


def _are_sentences(lines: list[str]) -> bool:
    return sum(_LAST_STOP.search(line[-5:]) is None for line in lines) <= 2 * _FEW * len(lines)


def _is_running(lines: list[str]) -> bool:
    """Whether sentences end in the middle of lines, or long lines end in mid-sentence."""
    inner = stopped = wrapped = 0
    lines = [" ".join(text.normalise(text.untokenised(line)).split()) for line in lines]
    for line in lines:
        stop = STOP.search(line)
        stopped += stop is not None
        inner += stop is not None and stop.end() < len(line)
        wrapped += stop is None and len(line) >= _LONG_LINE
    short = sum(map(len, lines)) < _SHORT_LINE * len(lines)
    if inner > (_INNER_STOPS_IF_SHORT if short else _INNER_STOPS) * len(lines):
        return True
    return wrapped >= _WRAPPED * len(lines) and stopped >= _STOPPED * len(lines)
