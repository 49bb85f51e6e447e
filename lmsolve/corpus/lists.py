"""Lists that are known only by their layout."""

import math
import re
from dataclasses import replace

from lmsolve.corpus import plain
from lmsolve.corpus.documents import Document
from lmsolve.corpus.tables import Table

# What may stand before an entry: a number, a bullet, or a song's time. "* 500" is a token's count.
_MARKER = re.compile(
    r"^ *+((\d+\.|\(?(\d+|[a-z])\)|[-*•]) ++(?![\d., ]+$)|\d+[.)](?=[^\W\d_])(?![a-z]\b)"
    r"|\[\d+:[\d.]+\]|\[[a-z]{2}:.*\])+",
    re.M,
)

_HEADING = re.compile(r"\[([^][]{1,25})\]|([^:]{1,25}):|(?i:category): (.+)")
_LONGEST_ENTRY = 60  # characters, under a heading
_RUNS_ON = re.compile(r"[,;]$|[.?!] ")
_PUNCTUATED = re.compile(r"[,;.?!]")  # is enough where the heading comes again, as a speaker does
_RUNNING = 0.2  # of the lines run on like that in a letter or a play, at least

_ITEM = re.compile(r"[^,;|\t\n]+")
_WIDEST_TABLE = 9  # items; even lines with more are a list that was wrapped
# Where commas part a list: items to a line at least, and words to an item at most.
_ITEMS_PER_LINE, _WORDS_PER_ITEM, _WORDS_AMONG_STOPS = 3, 5, 1.5
_WORDS_PER_LINE, _FEWEST_WORDS = 5, 50  # where spaces do
_DISTINCT_ITEMS, _DISTINCT_WORDS = 0.85, 0.98  # tables and prose repeat themselves more


def without_markers(document: Document) -> Document:
    if not _MARKER.search(document.text, 0, plain.JUDGED):
        return document
    return replace(document, text=_MARKER.sub("", document.text))


def under_headings(document: Document, sample: list[str]) -> Table | None:
    """Short lines under headings, such as `[Birds]` or `Birds:`, that are their categories."""
    first = next(document.lines(), "")
    if not _HEADING.fullmatch(first):
        return None
    entries = [line for line in sample if not _HEADING.fullmatch(line)]
    sign = _PUNCTUATED if document.counts[first] > 1 else _RUNS_ON
    running = sum(map(bool, map(sign.search, entries))) > _RUNNING * len(entries)
    if max(map(len, entries), default=math.inf) > _LONGEST_ENTRY or (
        running and first.endswith(":")
    ):
        return None
    category, records = "", []
    for line in document.lines():
        if heading := _HEADING.fullmatch(line):
            category = "".join(heading.groups(""))
        else:
            records.append({"": line, "category": category})
    return Table.of_records("a list under headings", records)


def run_together(text: str, sample: list[str]) -> Table | None:
    """Entries that commas or spaces part, many to a line, and that seldom repeat."""
    if re.search(r"=|.[{(\[]|\w: ", text[:200]):  # code, or "Birds: heron, wren"
        return None
    sample = [line[: plain.JUDGED] for line in sample]
    words = " ".join(sample).split()
    if _commas_part(sample, len(words)):
        entries = [item.strip(" []'\"") for item in _ITEM.findall(text)]
    else:
        fewest = max(_FEWEST_WORDS, _WORDS_PER_LINE * len(sample), _DISTINCT_WORDS * len(words))
        entries = text.split() if len(set(words)) >= fewest else []
    return Table("a list that runs on", [""], [entries]) if entries else None


def _commas_part(sample: list[str], words: int) -> bool:
    rows = list(map(_ITEM.findall, sample))
    items = [item for row in rows for item in row]
    even = len(set(map(len, rows))) == 1 and len(rows[0]) <= _WIDEST_TABLE
    tabular = even and len(rows) > 1 and sample[0].endswith(",") == sample[-1].endswith(",")
    many = not tabular and len(items) >= _ITEMS_PER_LINE * len(rows)
    quoted = len(rows) > 1 and all(line.endswith(('",', "',")) for line in sample[:-1])
    per_item = _WORDS_AMONG_STOPS if re.search("[.?!]", "".join(sample)) else _WORDS_PER_ITEM
    short, varied = words <= per_item * len(items), len(set(items)) >= _DISTINCT_ITEMS * len(items)
    return (many or quoted) and short and varied
