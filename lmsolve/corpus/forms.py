"""A text is a structure, which is parsed into a table; or it is plain lines; or it is refused."""

import re

from lmsolve.corpus import delimited, nested, plain
from lmsolve.corpus.records import Reading
from lmsolve.corpus.tables import Table, spread
from lmsolve.errors import InputError

_JUDGED = 2000  # characters of a line
_NEARLY_ALL = 0.98

# The times of SubRip and WebVTT, the header of SubStation, or the frames of MicroDVD.
_SUBTITLES = re.compile(r"^[\d:]+[.,]\d+ *--> *\d|^\[Script Info\]|^\{\d+\}\{\d", re.M)
_BEFORE_CUE = re.compile(r"\n[^\S\n]*\n(?:(?!.*-->).*\S.*\n)+")  # a note, or a cue's name
_NOT_SAID = re.compile(r"\[[^][]*\]|<[^<>]*>")

_COUNT_LINE = re.compile(r"\s*\d+\s*\n")
_STEM = re.compile(r"^(?! )(?:(?! \w\w:)[^/\t\n])+", re.M)  # before /FLAGS; comments are indented
_FLAGGED = 0.2  # of the lines of a Hunspell dictionary, at least

_PHONE = r"(?:(?:A[AEHOWY]|E[HRY]|I[HY]|O[WY]|U[HW])\d?|[CDHJSTZ]H|NG|[BDFGKLMNPRSTVWYZ])"
# Lists that have no library: a pattern for the entries, whose groups are the columns.
_LISTS = {
    "pronunciations": rf"^(?P<word>\S+?)(?:\(\d+\))?[ \t]+{_PHONE}(?: {_PHONE})*(?: #.*)?$",
    "a keyboard's word list": r"^word=(?P<word>[^,\n]*),f=(?P<f>\d+)",
    "a numbered list": r"^\d+[.)]\s+(?P<text>.*\D)$",
    "timed lyrics": r"^(?:\[\w+:[^]]*\])+(?P<text>.*)$",
}

_HEADING = re.compile(r"\[[^][]{1,25}\]|[^:]{1,25}:")
_LONGEST_ENTRY = 60  # characters, under a heading
_RUNS_ON = re.compile(r"[,;]$|[.?!] ")
_RUNNING = 0.2  # of the lines run on like that in a letter or a play, at least

_ITEM = re.compile(r"[^,;|\t]+")
_WIDEST_TABLE = 9  # items; even lines with more are a list that was wrapped
_ITEMS_PER_LINE, _WORDS_PER_ITEM = 3, 1.5  # at least and at most, where commas part a list
_WORDS_PER_LINE, _FEWEST_WORDS = 5, 50  # where spaces do; prose has repeats by then


def parse(text: str, suffix: str, reading: Reading, itemised: bool = False) -> Table:
    """The table in a file's text. Texts that came `itemised` from Python are never refused."""
    lines = list(map(str.strip, text.splitlines()))
    sample = [line[:_JUDGED] for line in spread(lines)]
    kind, column = reading.get("kind"), reading.get("column")
    declared = suffix in (".csv", ".tsv") or column is not None
    table = (
        nested.from_json(text, kind)
        or _subtitles(text)
        or _hunspell(text, sample, suffix)
        or _list(lines, sample)
        or delimited.table(text, reading, declared, itemised)
    )
    # Without a header, or parted by mere spaces, a table's text may still hold structure.
    sure = table and table.delimiter != " " and (any(table.names) or not table.delimiter)
    if not (table or itemised or kind in ("phrases", "text")):
        table = _sections(lines, sample) or _run_together(text, sample)
    if not (sure or itemised or kind or (table and column)):
        plain.check(text, table.samples[table.worded[0]] if table and table.worded else sample)
    if declared and not table:
        return delimited.one_column(lines, reading)
    return table or Table("", ["text"], [lines], running=text)


def _subtitles(text: str) -> Table | None:
    if not _SUBTITLES.search(text, 0, 10_000):
        return None
    import pysubs2

    if "WEBVTT" in text[:100]:  # the library would take what stands before a cue for speech
        text = _BEFORE_CUE.sub("\n\n", text + "\n")
        text = re.sub(r"<[\d:.]+>", "", text)  # and a line with two words' times for a new cue
    try:
        events = pysubs2.SSAFile.from_string(text, fps=25)  # any rate will do, as times are dropped
    except (pysubs2.Pysubs2Error, ValueError, LookupError) as error:
        raise InputError(f"its subtitles cannot be read: {error!s:.100}") from error
    said = [_NOT_SAID.sub(" ", each.plaintext) for each in events if each.is_text]
    return Table("subtitles", ["text"], [said], kind="text")


def _hunspell(text: str, sample: list[str], suffix: str) -> Table | None:
    """Known by any two of its signs: a count on the first line, flags, and the file's name."""
    counted = _COUNT_LINE.match(text) is not None
    flagged = sum("/" in line for line in sample) > _FLAGGED * len(sample)
    if sum([counted, flagged, suffix == ".dic"]) < 2:
        return None
    stems = _STEM.findall(text)[1 if counted else 0 :]
    return Table("a Hunspell dictionary", ["word"], [stems], kind="words")


def _list(lines: list[str], sample: list[str]) -> Table | None:
    for form, pattern in _LISTS.items():
        entry = re.compile(pattern)
        matched = sum(entry.match(line) is not None for line in sample)
        if matched >= max(2, _NEARLY_ALL * len(sample) - 1):  # all but a header
            return Table.of_records(form, [m.groupdict() for m in map(entry.match, lines) if m])
    return None


def _sections(lines: list[str], sample: list[str]) -> Table | None:
    """Short lines under headings, such as `[Birds]` or `Birds:`, that are their categories."""
    first = next(filter(None, lines), "")
    entries = [line for line in sample if not _HEADING.fullmatch(line)]
    if not _HEADING.fullmatch(first) or any("=" in e or len(e) > _LONGEST_ENTRY for e in entries):
        return None
    running = sum(_RUNS_ON.search(entry) is not None for entry in entries)
    if first.endswith(":") and running > _RUNNING * len(entries):  # "Dear Sir:"
        return None
    category, records = "", []
    for line in lines:
        if _HEADING.fullmatch(line):
            category = line.strip("[]:")
        else:
            records.append({"text": line.removeprefix("- "), "category": category})
    return Table.of_records("a list under headings", records)


def _run_together(text: str, sample: list[str]) -> Table | None:
    """A list with many words to a line: parted by commas, or by spaces and never repeated."""
    words, items = " ".join(sample).split(), [len(_ITEM.findall(line)) for line in sample]
    tabular = len(sample) > 1 and len(set(items)) == 1 and items[0] <= _WIDEST_TABLE
    fewest_items = max(1, _ITEMS_PER_LINE * len(sample), len(words) / _WORDS_PER_ITEM)
    fewest_distinct = max(_FEWEST_WORDS, _WORDS_PER_LINE * len(sample), _NEARLY_ALL * len(words))
    parted = not tabular and sum(items) >= fewest_items
    labelled = re.search(r"[=[{]|\w: ", text[:200])  # as code is, or "Birds: heron, wren"
    if labelled or not (parted or len(set(words)) >= fewest_distinct):
        return None
    cells = re.split(r"[,;|\t\n]", text) if parted else text.split()
    return Table("a list with many to a line", ["text"], [[c.strip(" \t'\"") for c in cells]])
