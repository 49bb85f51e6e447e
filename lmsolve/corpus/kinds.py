"""Telling word lists, counts, phrases and running text apart, and cutting each into entries.

The kind is judged from the whole input, whatever the order of its lines.
"""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from numbers import Real

import numpy as np
import regex

from lmsolve import text
from lmsolve.corpus import numbers, tables
from lmsolve.corpus.records import MAX_WEIGHT, Entries, Source
from lmsolve.corpus.sources import PARAGRAPH, Document
from lmsolve.errors import InputError

_SHORT = r"mr|mrs|ms|dr|st|mt|jr|sr|prof|vs|\p{Ll}"  # a stop after these ends no sentence
_STOP = regex.compile(
    rf"""(?:[!?…؟।]|\.(?<!(?<!')\b(?:{_SHORT})\.))[.'"”»)\]]{{0,8}}+(?= |$)|[。！？]"""
)
_PARAGRAPH_END = re.compile(rf"\n[^\S\n]*\n|[\f{PARAGRAPH}]")
_OPENING_QUOTE = regex.compile(r"'(?<![\p{L}\p{M}\p{N}]')(?=[\p{L}\"“])")
_QUOTE = regex.compile(r"'(?:(?<![\p{L}\p{M}]')|(?![\p{L}\p{M}]))")


def entries(document: Document, kind: str | None, column: str | None) -> Entries:
    spaced = kind not in ("phrases", "text")
    if document.kind is None and (table := tables.find(document, column, spaced)):
        return _from_table(table, kind)
    kind = kind or document.kind
    if kind != "text":
        lines = Counter(document.lines())
        del lines[""]
        kind = kind or _judge(lines)
        if kind != "text":
            return Entries(document.source, kind, list(lines), list(lines.values()))
    return Entries(document.source, kind, list(sentences(_single_spaced(document))))


def weighted(weights: Mapping[str, float], kind: str | None) -> Entries:
    """The entries of {text: weight}."""
    for entry, weight in weights.items():
        if not isinstance(entry, str):
            raise InputError(f"a corpus holds texts, not {entry!r:.40}")
        if not isinstance(weight, Real) or not 0 <= weight <= MAX_WEIGHT:
            raise InputError(
                f"the weight of {entry!r:.40} is {weight!r:.40}: a weight is a number from 0 to "
                f"{MAX_WEIGHT:g}, so raise log probabilities to their power first"
            )
    texts = [" ".join(entry.split()) for entry in weights]
    values = [float(weight) for weight in weights.values()]
    lines = "".join(sorted(f"{t}\t{v!r}\n" for t, v in zip(texts, values, strict=True)))
    source = Document.of(lines, "the input").source
    return _from_cells(source, kind, texts, values, [])


def sentences(running: str) -> Iterator[str]:
    """The sentences of running text, which cross line breaks but not blank lines."""
    for paragraph in _PARAGRAPH_END.split(running):
        paragraph = " ".join(text.normalise(paragraph).split())
        # Where a quotation opens, an apostrophe at the edge of a word may well be closing it.
        if "'" in paragraph and _OPENING_QUOTE.search(paragraph):
            paragraph = _QUOTE.sub('"', paragraph)
        yield from filter(None, _STOP.split(paragraph))


def _single_spaced(document: Document) -> str:
    """The text with one line break where a line was wrapped, and more between paragraphs."""
    lengths = np.fromiter(filter(None, map(len, document.lines())), np.int64)
    if len(lengths) < 5:  # too few to judge by
        return document.text
    usual, longest = np.percentile(lengths, (75, 99))
    if longest > 100 and usual < 0.8 * longest:  # there is no margin
        return document.text.replace("\n", "\n\n")
    if longest <= 120 and not re.search(r"[^\n]\n[^\n]", document.text):
        return document.text.replace("\n\n", "\n")
    return document.text


def _judge(lines: Counter[str], weighted: bool = False) -> str:
    if _single_words(lines):
        # A list may hold a word twice. The tokens of a text hold some far more often.
        repeats = lines.total() - len(lines)
        stream = max(lines.values(), default=0) > 2 and 10 * repeats >= lines.total()
        return "counts" if weighted or stream else "words"
    # In running text, sentences end in the middle of lines, or long lines end in mid-sentence.
    inner = stopped = wrapped = 0
    for line in text.normalise("\n".join(lines)).split("\n"):
        stop = _STOP.search(line)
        stopped += stop is not None
        inner += stop is not None and stop.end() < len(line)
        wrapped += stop is None and len(line) >= 50
    running = 10 * inner > len(lines) or (3 * wrapped >= len(lines) and 20 * stopped >= len(lines))
    return "text" if running else "phrases"


def _single_words(texts: Collection[str]) -> bool:
    """Whether this is a list of words, which may hold the odd "ice cream"."""
    return 10 * len(re.findall(r"[^\S\n].*", "\n".join(texts))) <= len(texts)


def _from_table(table: tables.Table, kind: str | None) -> Entries:
    source = table.document.source
    lines, texts, categories, counts = [], [], [], []
    for row in table.rows():
        lines.append(row.line)
        texts.append(row.at(table.text))
        if table.category is not None:
            categories.append(row.at(table.category))
        if table.weight is not None and kind != "words":
            counts.append(row.at(table.weight))
    weights = numbers.weights(counts, lines, source.name, table.delimiter)
    if texts and texts[-1].lower().rstrip(":") in ("total", "grand total"):
        summed = weights and math.isclose(2 * weights[-1], sum(weights), rel_tol=1e-6)
        if summed or categories[-1:] == [""]:  # a spreadsheet's last row, and no entry
            texts, weights, categories = texts[:-1], weights[:-1], categories[:-1]
    return _from_cells(source, kind, texts, weights, categories)


def _from_cells(
    source: Source, kind: str | None, texts: list[str], weights: list[float], categories: list[str]
) -> Entries:
    """Texts that each stand alone. The weights and categories may be empty."""
    kind = kind or _judge(Counter(texts), weighted=bool(weights))
    if kind == "text":
        cut = [(i, sentence) for i, cell in enumerate(texts) for sentence in sentences(cell)]
        texts = [sentence for _, sentence in cut]
        weights = weights and [weights[i] for i, _ in cut]
        categories = categories and [categories[i] for i, _ in cut]
    return Entries(source, kind, texts, weights, categories)
