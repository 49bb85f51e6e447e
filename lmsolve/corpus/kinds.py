"""Telling word lists, counts, phrases and running text apart, and cutting each into entries.

The kind does not depend on the order of the lines.
"""

import html
import math
import re
from collections import Counter
from collections.abc import Iterator
from zlib import crc32

import numpy as np
import regex

from lmsolve import languages, text
from lmsolve.corpus import columns, numbers
from lmsolve.corpus.documents import PARAGRAPH, Document
from lmsolve.corpus.records import Entries, Reading, Source
from lmsolve.corpus.tables import Table
from lmsolve.languages import Language

_JUDGED_LINES = 10_000
_FEW = 0.1  # of the lines: a word list may hold so many phrases, and fewer repeats
# In running text, sentences end inside more than this share of the lines. Among short lines,
# such as "Oh! Susanna", that proves less.
_INNER_STOPS, _INNER_STOPS_IF_SHORT, _SHORT_LINE = 0.1, 0.5, 30
# Or else this share of the lines are long and have no stop, while a few others have one.
_WRAPPED, _STOPPED, _LONG_LINE = 1 / 3, 0.05, 50
_ABBREVIATION = r"mr|mrs|ms|dr|st|mt|jr|sr|prof|vs|\p{Ll}"  # a stop after these ends no sentence
_STOP = regex.compile(
    rf"""(?:[!?…؟।]|\.(?<!(?<!')\b(?:{_ABBREVIATION})\.))[.'"”»)\]]{{0,8}}+(?= |$)|[。！？]"""
)
_PARAGRAPH_END = re.compile(rf"\n[^\S\n]*\n|[\f{PARAGRAPH}]")
_OPENING_QUOTE = regex.compile(r"'(?<![\p{L}\p{M}\p{N}]')(?=[\p{L}\"“])")
_QUOTE = regex.compile(r"'(?:(?<![\p{L}\p{M}]')|(?![\p{L}\p{M}]))")
_TAG = re.compile(r'</?[a-zA-Z][\w.]*(?:\s+[\w-]+=(?>"[^"<]*"|[^\s<>]+))*\s*/?>')
_LINK = re.compile(r"https?://\S*[^\s.,)]")
_ENTITY = re.compile(r"&#?\w{2,8};")


def entries(source: Source, table: Table, reading: Reading) -> Entries:
    """The one path from a table to texts, with their weights and categories."""
    column, label = columns.text_and_category(table, reading)
    texts = table.columns[column]
    categories = [] if label is None else table.columns[label]
    repeats = table.document.counts if table.document else Counter(filter(None, texts))
    typed = "\n".join(repeats)
    named = reading.get("language") or table.language
    language = languages.choose(named, reading.get("letters"), typed)

    given = reading.get("kind") or table.kind
    kind = given or _judge(repeats)
    asked = "none" if given == "words" else reading.get("weight_column")
    weight = columns.weight(table, asked, column, kind)
    weights: list[float] = []
    if weight is not None:
        counts = [n if each else "0" for each, n in zip(texts, table.columns[weight], strict=True)]
        weights = numbers.weights(counts, table.where, table.delimiter)
        kind = given or kind.replace("words", "counts")
    if table.delimiter and texts and texts[-1].lower().rstrip(":") in ("total", "grand total"):
        summed = weights and math.isclose(2 * weights[-1], sum(weights), rel_tol=1e-6)
        if summed or categories[-1:] == [""]:  # a spreadsheet's last row, and no entry
            texts = [*texts[:-1], ""]

    if kind == "text":
        units = [_single_spaced(table.document)] if table.document else texts
        cut = [list(sentences(_unmarked(unit), language)) for unit in units]
        texts = [sentence for unit in cut for sentence in unit]
        weights = [w for w, unit in zip(weights, cut, strict=False) for _ in unit]
        categories = [c for c, unit in zip(categories, cut, strict=False) for _ in unit]
    elif table.document:
        weights = list(repeats.values())
    if kind != "text" and (_unmarked(typed) != typed or typed.count("\n") >= len(repeats)):
        texts = [_unmarked(each).replace("\n", " ") for each in texts]
    note = columns.describe(table, text=column, categories=label, weights=weight)
    folded = bool(reading.get("fold_accents") or language.letters)
    return Entries(source, kind, texts, weights, categories, language, folded, note)


def _unmarked(marked: str) -> str:
    """Without links or tags such as `<i>`, and with `&lt;` and its like spelled out."""
    plain = _LINK.sub(" ", _TAG.sub(" ", marked)).replace("[Illustration", "[")
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), plain)


def sentences(running: str, language: Language) -> Iterator[str]:
    """The sentences of running text, which cross line breaks but not blank lines."""
    for paragraph in _PARAGRAPH_END.split(running):
        paragraph = " ".join(language.lower(paragraph).split())
        # Where a quotation opens, an apostrophe at the edge of a word may well be closing it.
        if "'" in paragraph and _OPENING_QUOTE.search(paragraph):
            paragraph = _QUOTE.sub('"', paragraph)
        yield from filter(None, _STOP.split(paragraph))


def _single_spaced(document: Document) -> str:
    """The text with one line break where a line was wrapped, and more between paragraphs."""
    running = document.text
    lengths = np.fromiter(filter(None, map(len, document.lines())), np.int64)
    if len(lengths) < 5:  # too few to judge by
        return running
    usual, longest = np.percentile(lengths, (75, 99))
    if longest > 100 and usual < 0.8 * longest:  # there is no margin: a line is a paragraph
        return running.replace("\n", "\n\n")
    if longest <= 120 and not re.search(r"[^\n]\n[^\n]", running):  # double-spaced
        return running.replace("\n\n", "\n")
    return running


def _judge(counts: Counter[str]) -> str:
    phrases = sum(len(line.split(None, 1)) > 1 for line in counts if not line.isalpha())
    if phrases <= _FEW * len(counts):
        # A list may hold a word twice. The tokens of a text hold some far more often.
        repeats = counts.total() - len(counts)
        stream = max(counts.values(), default=0) > 2 and repeats >= _FEW * counts.total()
        return "counts" if stream else "words"
    # Many lines are judged by a sample, which their checksums pick so that order does not count.
    every = 1 + len(counts) // _JUDGED_LINES
    lines = [line for line in counts if crc32(line.encode(errors="replace")) % every == 0]
    return "text" if _is_running(lines) else "phrases"


def _is_running(lines: list[str]) -> bool:
    """Whether sentences end in the middle of lines, or long lines end in mid-sentence."""
    inner = stopped = wrapped = 0
    lines = [" ".join(text.normalise(line).split()) for line in lines]
    for line in lines:
        stop = _STOP.search(line)
        stopped += stop is not None
        inner += stop is not None and stop.end() < len(line)
        wrapped += stop is None and len(line) >= _LONG_LINE
    short = sum(map(len, lines)) < _SHORT_LINE * len(lines)
    if inner > (_INNER_STOPS_IF_SHORT if short else _INNER_STOPS) * len(lines):
        return True
    return wrapped >= _WRAPPED * len(lines) and stopped >= _STOPPED * len(lines)
