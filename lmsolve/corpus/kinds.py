"""Telling word lists, counts, phrases and running text apart, and cutting each into entries.

Every test here is on the whole input and ignores the order of its lines.
"""

import logging
import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from numbers import Real

import regex

from lmsolve import text
from lmsolve.corpus import tables
from lmsolve.corpus.records import Entries
from lmsolve.corpus.sources import PARAGRAPH, Document
from lmsolve.errors import InputError

_SHORT = "mr|mrs|ms|dr|st|mt|jr|sr|prof|vs|[a-z]"  # a stop after these ends no sentence
_STOP = regex.compile(
    rf"""(?:[!?…؟।]|\.(?<!(?<!')\b(?:{_SHORT})\.))[.'"”»)\]]*+(?= |$)|[。！？]""", regex.IGNORECASE
)
_PARAGRAPH_END = re.compile(rf"\n[^\S\n]*\n|[\f{PARAGRAPH}]")
_OPENING_QUOTE = regex.compile(r"'(?<![\p{L}\p{M}\p{N}]')(?=[\p{L}\"“])")
_QUOTE = regex.compile(r"'(?:(?<![\p{L}\p{M}]')|(?![\p{L}\p{M}]))")

log = logging.getLogger("lmsolve")


def entries(document: Document, kind: str | None, column: str | None) -> Entries:
    if document.kind is None and (table := tables.find(document, column)):
        return _from_table(table, kind)
    kind = kind or document.kind
    if kind != "text":
        lines = Counter(document.lines())
        del lines[""]
        if kind != "phrases" and (counted := _from_counts(document, lines, kind)):
            return counted
        kind = kind or _judge(lines)
        if kind != "text":
            return Entries(document.source, kind, list(lines), list(lines.values()))
    return Entries(document.source, kind, list(sentences(document.text)))


def weighted(weights: Mapping[str, float], kind: str | None) -> Entries:
    """The entries of {text: weight}."""
    for entry, weight in weights.items():
        if not isinstance(entry, str):
            raise InputError(f"a corpus holds texts, not {entry!r:.40}")
        if not isinstance(weight, Real) or not 0 <= weight <= 1e100:
            raise InputError(
                f"the weight of {entry!r:.40} is {weight!r:.40}: a weight is a number from 0 to "
                "1e100, so raise log probabilities to their power first"
            )
    texts = [" ".join(entry.split()) for entry in weights]
    values = [float(weight) for weight in weights.values()]
    lines = "".join(sorted(f"{t}\t{v!r}\n" for t, v in zip(texts, values, strict=True)))
    source = Document.of(lines, "the input").source
    return Entries(source, kind or _weighted_kind(texts), texts, values)


def sentences(running: str) -> Iterator[str]:
    """The sentences of running text, which cross line breaks but not blank lines."""
    if running.count("\n") > 8 and not re.search(r"[^\n]\n[^\n]|^[^\n]{120}", running, re.M):
        running = running.replace("\n\n", "\n")  # wrapped lines, double-spaced
    for paragraph in _PARAGRAPH_END.split(running):
        paragraph = " ".join(text.normalise(paragraph).split())
        # Where a quotation opens, an apostrophe at the edge of a word may well be closing it.
        if "'" in paragraph and _OPENING_QUOTE.search(paragraph):
            paragraph = _QUOTE.sub('"', paragraph)
        yield from filter(None, _STOP.split(paragraph))


def _judge(lines: Counter[str]) -> str:
    if _single_words(list(lines)):
        # A list may hold a word twice. The tokens of a text hold some far more often.
        repeats = lines.total() - len(lines)
        stream = max(lines.values(), default=0) > 2 and 10 * repeats >= lines.total()
        return "counts" if stream else "words"
    # In running text, sentences end in the middle of lines, or long lines end in mid-sentence.
    inner = stopped = wrapped = 0
    for line in lines:
        stop = _STOP.search(line)
        stopped += stop is not None
        inner += stop is not None and stop.end() < len(line)
        wrapped += stop is None and len(line) >= 50
    running = 10 * inner > len(lines) or (3 * wrapped >= len(lines) and 20 * stopped >= len(lines))
    return "text" if running else "phrases"


def _single_words(texts: Sequence[str]) -> bool:
    """Whether this is a list of words, which may hold the odd "ice cream"."""
    return 10 * sum(" " in entry or len(entry) > 60 for entry in texts) <= len(texts)


def _weighted_kind(texts: Sequence[str]) -> str:
    return "counts" if _single_words(texts) else "phrases"


def _from_table(table: tables.Table, kind: str | None) -> Entries:
    source = table.document.source
    rows = [(line, row) for line, row in table.rows() if row[table.text]]
    texts = [row[table.text] for _, row in rows]
    categories = None if table.category is None else [row[table.category] for _, row in rows]
    weights = None
    if table.weight is not None and kind != "words":
        weights = _numbers([(line, row[table.weight]) for line, row in rows], source.name)
    kind = kind or (_weighted_kind(texts) if weights else _judge(Counter(texts)))
    if kind == "text":
        cut = [(i, sentence) for i, cell in enumerate(texts) for sentence in sentences(cell)]
        texts = [sentence for _, sentence in cut]
        weights = weights and [weights[i] for i, _ in cut]
        categories = categories and [categories[i] for i, _ in cut]
    return Entries(source, kind, texts, weights, categories)


def _from_counts(document: Document, lines: Counter[str], kind: str | None) -> Entries | None:
    """`word count`, or `count word` as `uniq -c` writes it, if every line but a header is so."""
    for split in (lambda line: line.rsplit(None, 1), lambda line: line.split(None, 1)[::-1]):
        misses = 0
        for line in lines:
            pair = split(line)
            misses += len(pair) < 2 or not tables.is_number(pair[1])
            if misses > 1 + min(100, len(lines) // 10):
                break
        else:
            rows = [(i, split(line)) for i, line in enumerate(document.lines(), 1) if line]
            if rows and tables.is_header(rows[0][1]):
                del rows[0]
            bare = [i for i, pair in rows if len(pair) < 2 or not tables.is_number(pair[1])]
            name = document.source.name
            if rows and not bare:
                texts = [pair[0] for _, pair in rows]
                if split("a b")[0] == "b" and tables.is_numbering([pair[1] for _, pair in rows]):
                    return Entries(document.source, kind or _judge(Counter(texts)), texts)
                weights = _numbers([(i, pair[1]) for i, pair in rows], name)
                return Entries(document.source, kind or _weighted_kind(texts), texts, weights)
            if len(rows) > 2 * len(bare):
                if kind == "counts":
                    raise InputError(f"{name}, line {bare[0]}: no count")
                log.warning("%s: not read as counts, because line %d has none", name, bare[0])
    return None


def _numbers(cells: list[tuple[int, str]], name: str) -> list[float]:
    """A column of weights, written with a decimal point or a decimal comma throughout."""
    try:
        values = [float(cell) for _, cell in cells]
    except ValueError:
        values = [_number(cell) for _, cell in cells]
    for (line, cell), value in zip(cells, values, strict=True):
        if not 0 <= value < math.inf:
            raise InputError(f"{name}, line {line}: {cell[:40]!r} is not a count of 0 or more")
    return values


def _number(cell: str) -> float:
    try:
        return float(cell.replace(",", ""))
    except ValueError:
        return math.nan
