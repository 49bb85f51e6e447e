"""A text is a structure, which is parsed into a table; or it is plain lines; or it is refused."""

import csv
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

import regex

from lmsolve.corpus import numbers
from lmsolve.corpus.records import Reading
from lmsolve.corpus.tables import SAMPLE, Row, Table, cell, role, spread
from lmsolve.errors import InputError

_MOST = 0.75  # of the lines: more than this share settles a form
_DELIMITERS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars", ":": "colons"}
_DELIMITERS |= {"=": "equals signs", "#": "hashes", " - ": "dashes"}
_DELIMITERS |= {" ": "spaces", "": "spaces"}  # "" is the last space alone
# Frequency lists count the quotation mark like any word, and do not escape it.
_STRAY_QUOTE = re.compile(r'(?<![^\t])"(?=[^"\t]*\t[^"]*$)')
_SOUND = r"(?:(?:A[AEHOWY]|E[HRY]|I[HY]|O[WY]|U[HW])\d?|[CDHJSTZ]H|NG|[BDFGKLMNPRSTVWYZ])"
# Lists that have no library: a pattern for the entries, whose groups are the columns.
_LISTS = {
    "pronunciations": rf"^(?P<word>\S+?)(?:\(\d+\))?[ \t]+{_SOUND}(?: {_SOUND})*(?: #.*)?$",
    "a keyboard's word list": r"^word=(?P<word>[^,\n]*),f=(?P<f>\d+)",
    "a numbered list": r"^\d+[.)]\s+(?P<text>.*\D)$",
}
_HEADING = re.compile(r"\[[^][]{1,25}\]|[^:]{1,25}:")
# What few lines of words or prose hold, and most lines of records, code or markup do.
_STRUCTURE = regex.compile(
    r"""[|={}\\^~\t] | ^<.*>$ | ^\(.*\(  # signs and brackets
    | \pL[,;:/_#@*+]\pL | \pL\d          # a mark or a digit wedged into a word
    | ^.{1,30}(:|\s-)\s                  # a label
    | ^\(?'.*'\)?$ | ^['"(].*['")],$     # an item of a program's list
    | \s[\d.]+\s[\d.]+\s                 # columns of figures
    | ^[^A-Z\s]+(\s[A-Z]+)+$ | ^[A-Z]{2,}\s[a-z]  # a word with its tags or definition
    """,
    regex.VERBOSE,
)


def parse(text: str, suffix: str, reading: Reading, itemised: bool = False) -> Table:
    """The table in a file's text. Texts that came `itemised` from Python are never refused."""
    lines = list(map(str.strip, text.splitlines()))
    sample = [line[:2000] for line in spread(lines)]
    kind, column = reading.get("kind"), reading.get("column")
    declared = suffix in (".csv", ".tsv") or column is not None
    table = _json(text, kind) or _subtitles(text) or _list(text, lines, sample, suffix)
    table = table or _delimited(text, reading, declared, itemised)
    if not (table or itemised or kind in ("phrases", "text")):
        table = _sections(lines, sample) or _run_together(text, sample)
    unsure = not table or table.delimiter == " " or (table.delimiter and not any(table.names))
    if unsure and not (itemised or kind or (table and column)):
        _check_plain(text, table.samples[table.worded[0]] if table and table.worded else sample)
    if declared and not table:
        rows = ((n, [", ".join(filter(None, cells))]) for n, cells in _rows(lines, ","))
        return Table.of_rows("a table", rows, ",", column)
    return table or Table("", ["text"], [lines], running=text)


def _check_plain(text: str, sample: list[str]) -> None:
    """Refuse what no form claimed, unless it is plainly words or prose."""
    settle = "take it as it stands with --kind words, phrases or text"
    if re.match(r"\s*<(\?xml|!doctype|html)", text, re.I):
        raise InputError(f"it is HTML or XML; save it as plain text, or {settle}")
    marked = list(filter(_STRUCTURE.search, sample))
    paired = sum(line.rstrip(",").count(",") == 1 for line in sample) > max(2, 0.9 * len(sample))
    phrased = any(" " in line for line in sample)  # single words hold marks less often still
    if paired or _tagged(sample) or len(marked) > (0.5 if phrased else 0.25) * len(sample):
        example = f"records, such as {(marked or sample)[0][:40]!r}"
        raise InputError(f"it looks like {example}; pick a column with --column, or {settle}")


def _tagged(sample: list[str]) -> bool:
    """Whether lines have equally many words, and the last is one of a few, as tags are."""
    rows = list(map(str.split, sample))
    first, last = ({row[i] for row in rows} for i in (0, -1))
    even = sum(len(row) == len(rows[-1]) > 1 for row in rows) > max(100, 0.9 * len(rows))
    return even and len(first) > 3 * len(last) > 3


def _json(text: str, kind: str | None) -> Table | None:
    """One JSON value, or one after another as in JSON Lines."""
    if not re.match(r"""\s*(\[\s*["'{[]|\{\s*["'}])""", text):
        return None
    decoder, filled, values, end = json.JSONDecoder(), re.compile(r"\S"), [], 0
    try:
        while start := filled.search(text, end):
            value, end = decoder.raw_decode(text, start.start())
            values.append(value)
        return nested("JSON", values if len(values) > 1 else values[0])
    except (ValueError, RecursionError) as error:
        if kind:
            return None
        raise InputError(f"it is broken JSON ({error}); --kind takes it as it stands") from error


def nested(form: str, value: Any) -> Table:
    """The table in lists and dicts, from JSON or from Python."""
    if isinstance(value, list) and all(isinstance(row, list | tuple) for row in value):
        rows = enumerate((list(map(cell, row)) for row in value), 1)
        return replace(Table.of_rows(form, rows, ""), lines=())
    return Table.of_records(form, list(_records(value)))


def _records(value: Any, listed: bool = False) -> Iterator[dict[str, Any]]:
    """A dict's keys are the names of fields if it is one of many, and otherwise they are data."""
    if not isinstance(value, dict):
        for item in value:
            yield from _records(item, True) if isinstance(item, list | dict) else [{"text": item}]
        return
    own = {key: each for key, each in value.items() if not isinstance(each, list | dict)}
    inner = {key: each for key, each in value.items() if key not in own}
    filled = [d for d in inner.values() if isinstance(d, dict) and any(map(cell, d.values()))]
    if listed and own:
        held = [each for key, each in inner.items() if role(key) == "text"]
        yield from [own | record for record in _records(held)] or [own]
    elif len(inner) == len(filled) > len(set(map(tuple, filled))) == 1:  # records under keys
        yield from _records([{"key": key, **each} for key, each in inner.items()])
    elif inner:  # any values beside these only describe the file
        for key, each in inner.items():
            named = {"category": key} if listed or len(inner) > 1 else {}
            yield from (named | record for record in _records(each))
    elif set(own.values()) == {1}:  # a set, as JSON must write one
        yield from _records(list(own))
    else:
        counted = any(isinstance(each, int | float) for each in own.values())
        yield from ({"key": key, "count" if counted else "value": own[key]} for key in own)


def _subtitles(text: str) -> Table | None:
    if not re.search(r"^[\d:]+[.,]\d+ *--> *\d|^\[Script Info\]|^\{\d+\}\{\d", text[:9999], re.M):
        return None
    import pysubs2

    if "WEBVTT" in text[:99]:  # the library would take its notes and names of cues for speech
        text = re.sub(r"\n[^\S\n]*\n(?:(?!.*-->).*\S.*\n)+", "\n\n", text + "\n")
    try:
        events = pysubs2.SSAFile.from_string(text, fps=25)
    except (pysubs2.Pysubs2Error, ValueError, LookupError) as error:
        raise InputError(f"its subtitles cannot be read: {error!s:.100}") from error
    said = [re.sub(r"\[[^][]*\]|<[^<>]*>", " ", each.plaintext) for each in events if each.is_text]
    return Table("subtitles", ["text"], [said], "text")


def _list(text: str, lines: list[str], sample: list[str], suffix: str) -> Table | None:
    counted = re.match(r"\s*\d+\s*\n", text) is not None
    flagged = 5 * sum("/" in line for line in sample) > len(sample)
    if counted + flagged + (suffix == ".dic") >= 2:
        # After the count, each word comes before its /FLAGS and notes. Comments are indented.
        words = re.findall(r"^(?! )(?:(?! \w\w:)[^/\t\n])+", text, re.M)
        return Table("a Hunspell dictionary", ["word"], [words[counted:]], "words")
    for form, pattern in _LISTS.items():
        entries = re.compile(pattern, re.M)
        matched = sum(entries.match(line) is not None for line in sample)
        if matched >= max(2, 0.98 * len(sample) - 1):  # all but a header
            return Table.of_records(form, [m.groupdict() for m in map(entries.match, lines) if m])
    return None


def _delimited(text: str, reading: Reading, declared: bool, itemised: bool) -> Table | None:
    """Each delimiter is tried on the first rows. Any may be in a phrase, so it takes evidence."""
    column, head, found = reading.get("column"), text[: 2**18].splitlines()[: 10 * SAMPLE], {}
    for delimiter, name in _DELIMITERS.items():
        rows = list(islice((r for r in _rows(head, delimiter, trial=True) if any(r[1])), SAMPLE))
        table = Table.of_rows(f"a table parted by {name}", rows, delimiter, column)
        width, body = len(table.names), [cells for _, cells in rows[len(rows) - len(table.lines) :]]
        even = [cells for cells in body if not any(cells[width:]) and sum(map(bool, cells)) > 1]
        named = width > 1 and any(map(role, table.names))
        counted = len(table.worded) == 1 and table.figures
        if name == "spaces":  # "route 66" is a phrase, unless most lines are like it
            even = [cells for cells in even if column or any(map(numbers.is_figure, cells))]
            likely = (counted or column) and reading.get("kind") not in ("phrases", "text")
            taken = likely and len(even) > _MOST * len(body)
        else:  # "Austin, Texas" is a phrase, however often Texas comes
            labelled = (
                table.labels() and not itemised and not (delimiter == "," and ", " in text[:200])
            )
            likely = counted or labelled or (delimiter == "\t" and len(body) > 1)
            least = 0.5 if declared and (column or len(body) > 1) else _MOST if likely else 1
            taken = named or len(even) > least * len(body)
        if taken:
            found[delimiter] = (named, name != "spaces", len(even) / max(1, len(body)))
    if not found:
        return None
    best = max(found, key=found.__getitem__)
    form = f"a table parted by {_DELIMITERS[best]}"
    return Table.of_rows(form, _rows(text.splitlines(), best), best or " ", column)


def _rows(lines: Iterable[str], delimiter: str, trial: bool = False) -> Iterator[Row]:
    """The cells of CSV. Bad quoting only ends a `trial`, as prose need not be good CSV."""
    if delimiter in (" ", "", " - "):  # these know no quoting
        at, most = delimiter if delimiter.strip() else None, -1 if delimiter else 1
        yield from enumerate((line.strip().rsplit(at, most) for line in lines), 1)
        return
    if delimiter == "\t":
        lines = (_STRAY_QUOTE.sub("", line) if '"' in line else line for line in lines)
    ended = [line.rstrip(" ") + "\n" for line in lines]
    reader, done = csv.reader(ended, delimiter=delimiter, skipinitialspace=True), 0
    try:
        for cells in reader:
            if reader.line_num > done + 1:  # a cell with line breaks, or a quotation left open
                next(csv.reader(ended[done : reader.line_num], reader.dialect, strict=True))
            yield done + 1, list(map(str.strip, cells))
            done = reader.line_num
    except csv.Error as error:
        if not trial:
            raise InputError(f"line {done + 1}: check the quotation marks ({error})") from error


def _sections(lines: list[str], sample: list[str]) -> Table | None:
    """Short lines under headings, such as `[Birds]` or `Birds:`, that are their categories."""
    first = next(filter(None, lines), "")
    if not _HEADING.fullmatch(first) or re.search("=|.{61}", "\n".join(sample)):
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
    words, items = " ".join(sample).split(), [len(re.findall(r"[^,;|\t]+", s)) for s in sample]
    tabular = len(sample) > 1 and len(set(items)) == 1 and items[0] < 10
    parted = not tabular and sum(items) >= max(1, 3 * len(sample), len(words) / 1.5)
    distinct = len(set(words)) >= max(50, 5 * len(sample), 0.98 * len(words))
    if not (parted or distinct) or re.search(r"[=[{]", text[:200]):
        return None
    cells = re.split(r"[,;|\t\n]", text) if parted else text.split()
    return Table("a list with many to a line", ["text"], [[c.strip(" \t'\"") for c in cells]])
