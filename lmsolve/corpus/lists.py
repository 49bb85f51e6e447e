"""Lists that are known only by their layout."""

import re
from dataclasses import replace

from lmsolve.corpus.documents import Document
from lmsolve.corpus.tables import Table

_JUDGED = 2000  # characters
# What may stand before an entry: a number, a bullet, or a song's time. "* 500" is a token's count.
_MARKER = re.compile(
    r"^ *+((\d+[.)]|[-*•]) ++(?![\d., ]+$)|\[\d+:[\d.]+\]|\[[a-z]{2}:.*\])++", re.M
)

_HEADING = re.compile(r"\[[^][]{1,25}\]|[^:]{1,25}:")
_LONGEST_ENTRY = 60  # characters, under a heading
_RUNS_ON = re.compile(r"[,;]$|[.?!] ")
_RUNNING = 0.2  # of the lines run on like that in a letter or a play, at least

_ITEM = re.compile(r"[^,;|\t]+")
_WIDEST_TABLE = 9  # items; even lines with more are a list that was wrapped
_ITEMS_PER_LINE, _WORDS_PER_ITEM = 3, 1.5  # at least and at most, where commas part a list
_WORDS_PER_LINE, _FEWEST_WORDS, _DISTINCT = 5, 50, 0.98  # where spaces do; prose has repeats


def without_markers(document: Document) -> Document:
    if not _MARKER.search(document.text, 0, _JUDGED):
        return document
    return replace(document, text=_MARKER.sub("", document.text))


def under_headings(document: Document, sample: list[str]) -> Table | None:
    """Short lines under headings, such as `[Birds]` or `Birds:`, that are their categories."""
    first = next(iter(document.counts), "")
    if not _HEADING.fullmatch(first):
        return None
    entries = [line for line in sample if not _HEADING.fullmatch(line)]
    running = sum(map(bool, map(_RUNS_ON.search, entries))) > _RUNNING * len(entries)
    if max(map(len, entries), default=0) > _LONGEST_ENTRY or (running and first.endswith(":")):
        return None
    category, records = "", []
    for line in document.lines():
        if _HEADING.fullmatch(line):
            category = line.strip("[]:")
        else:
            records.append({"": line, "category": category})
    return Table.of_records("a list under headings", records)


def run_together(text: str, sample: list[str]) -> Table | None:
    """Words that commas part, or many to a line that spaces part and that never repeat."""
    sample = [line[:_JUDGED] for line in sample]
    words, items = " ".join(sample).split(), [len(_ITEM.findall(line)) for line in sample]
    tabular = len(sample) > 1 and len(set(items)) == 1 and items[0] <= _WIDEST_TABLE
    many = not tabular and sum(items) >= _ITEMS_PER_LINE * len(sample)
    ended = len(sample) > 1 and all(line.endswith(",") for line in sample[:-1])
    parted = (many or ended) and sum(items) >= max(1, len(words) / _WORDS_PER_ITEM)
    fewest = max(_FEWEST_WORDS, _WORDS_PER_LINE * len(sample), _DISTINCT * len(words))
    if not (parted or len(set(words)) >= fewest):
        return None
    cells = re.split(r"[,;|\t\n]", text) if parted else text.split()
    if re.search(r"[=[{(]|\w: ", text[:200]):  # code, or "Birds: heron, wren"
        return None
    return Table("a list that runs on", [""], [[cell.strip(" '\"") for cell in cells]])
