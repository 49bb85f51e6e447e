"""Puzzles as people keep them: a grid, and perhaps its words and a title, in one file or two."""

import json
import logging
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from lmsolve import display, files, languages
from lmsolve.corpus import columns, forms
from lmsolve.corpus.documents import Document
from lmsolve.corpus.tables import Table, role
from lmsolve.errors import InputError
from lmsolve.grids.bank import Finder, before_key, read_bank, split_title, without_prose
from lmsolve.grids.grid import Grid, bare
from lmsolve.grids.layout import LONGEST_WORD, Layout
from lmsolve.grids.lines import SIZES, Line, check_cells, even_rows, split_lines
from lmsolve.grids.paths import parse_paths, winds
from lmsolve.grids.searching import search
from lmsolve.languages import Language

MAX_BYTES = 2**28
MAX_LINES = 1_000_000
_JSON = re.compile(r"""\s*(\{|\[[\s[]*+"(?!.*\]\s*\n\s*\[))""")  # not rows printed one by one
_ABOVE_JSON = re.compile(r"(?:\s*+(?:```|//).*\n)+(?=\s*+\{)")  # Markdown's fence, or comments

log = logging.getLogger("lmsolve")


@dataclass(frozen=True)
class Puzzle:
    grid: Grid
    words: list[str]
    title: str = ""

    def __repr__(self) -> str:
        words = display.shorten(", ".join(map(repr, self.words[:20])))
        return f"Puzzle(grid={self.grid!r}, words=[{words}], title={self.title!r})"


def read_puzzle(
    path: files.StrPath,
    words: files.StrPath | None = None,
    *,
    paths: str = "all",
    wrap: bool | None = None,
    language: str | Language | None = None,
    encoding: str | None = None,
    column: str | int | None = None,
) -> Puzzle:
    """The puzzle in a file, or on standard input for `-`. `words` is a file of its words."""
    # Checked first, so that a fault in these is not laid to the file.
    parse_paths(paths)
    languages.choose(language)
    if path == words == "-":
        raise InputError("the grid and the words cannot both come from standard input")
    text = files.read_text(path, encoding, MAX_BYTES)
    bank = None if words is None else _bank_text(words, encoding, column)
    try:
        puzzle = parse_puzzle(text, bank, paths=paths, wrap=wrap, language=language)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    if words is not None and not puzzle.words:
        raise InputError(f"{words} holds no words")
    return puzzle


def read_words(
    path: files.StrPath, encoding: str | None = None, column: str | int | None = None
) -> list[str]:
    """The words of a bank that comes with no grid."""
    return read_bank(_lines(_bank_text(path, encoding, column)))


def _bank_text(path: files.StrPath, encoding: str | None, column: str | int | None) -> str:
    """A file of words as it is set out or, if it is a table or JSON, its words alone."""
    text, suffix = files.read_text(path, encoding, MAX_BYTES), Path(path).suffix.lower()
    try:
        table = forms.parse(Document(text, suffix, itemised=True), {"column": column})
        if column is None and not _has_more_than_words(table, suffix):
            return text
        picked, _ = columns.text_and_category(table, {"column": column, "category_column": "none"})
        log.info("read %s%s", Path(path).name, columns.describe(table, words=picked))
        return "\n".join(" ".join(cell.split()) for cell in table.columns[picked])
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def _has_more_than_words(table: Table, suffix: str) -> bool:
    """Whether it has keys, flags, named columns or counts. A bank's columns are all words."""
    if not table.delimiter:
        return bool(table.form)
    roles = [role(name) for name in table.names]
    named = "text" in roles and (suffix in (".csv", ".tsv") or sum(map(bool, roles)) > 1)
    return named or (table.worded == [0] and bool(table.figures) and len(table.lines) > 2)


def parse_size(text: str) -> tuple[int, int]:
    """Rows and columns from `10x15`, or from `15` for a square."""
    if not (sizes := SIZES.fullmatch(f"{text}x{text}" if text.isdecimal() else text)):
        raise InputError(f"a size is rows and columns, as in 10x15, and not {text!r}")
    return int(sizes[1]), int(sizes[2])


def parse_puzzle(
    text: str,
    words: str | None = None,
    *,
    paths: str = "all",
    wrap: bool | None = None,
    language: str | Language | None = None,
) -> Puzzle:
    """The puzzle in a text. `words`, the text of a word bank, stands in for any that it has.

    So does `wrap`, for what the text says of wrapping.
    """
    given = _lines(words) if words else []
    start = opening.end() if (opening := _ABOVE_JSON.match(text)) else 0
    if _JSON.match(text, start):
        puzzle = _from_json(text[start:].rstrip().removesuffix("```"), wrap, language)
        held = partial(_held, puzzle.grid, paths)
        return (
            puzzle if words is None else Puzzle(puzzle.grid, read_bank(given, held), puzzle.title)
        )
    lines = _lines(text, mend=True)
    may_wrap = any(line.wraps for line in lines) if wrap is None else wrap

    def finder(rows: list[Line]) -> Finder:
        return partial(_held, Grid(even_rows(rows), wrap=may_wrap, language=language), paths)

    run = Layout(lines, given, finder).locate(list_expected=not winds(paths))
    above, rows, below = lines[: run.start], lines[run.start : run.stop], lines[run.stop :]
    check_cells(rows)
    if statement := _wrap_line(above, below, lambda words: finder(rows)(words)):
        above, below = ([line for line in part if line != statement] for part in (above, below))
    if wrap is None:
        wrap = bool(statement and statement.wraps)
    grid = Grid(even_rows(rows), wrap=wrap, language=language)
    found = partial(_held, grid, paths)
    listed = read_bank(without_prose(below, found) if words is None else given, found)
    above = [line for line in above if not SIZES.fullmatch(line.text)]
    title, bank = split_title(above, found, words_below=bool(listed))
    return Puzzle(grid, (read_bank(bank, found) if words is None else []) + listed, title)


def _held(grid: Grid, paths: str, words: Iterable[str]) -> set[str]:
    short = [word for word in words if len(word) <= LONGEST_WORD]
    return set(short).difference(search(grid, short, f"all,{paths}").missing) if short else set()


def _wrap_line(above: list[Line], below: list[Line], found: Finder) -> Line | None:
    """The line that says whether the grid wraps.

    Unless it comes right below the grid, WRAP is a word like any other if the grid spells it.
    """
    for line in (line for line in (*below, *above) if line.wraps is not None):
        if not line.wraps or [line] == below[:1] or not found(["wrap"]):
            return line
    return None


def _from_json(text: str, wrap: bool | None, language: str | Language | None) -> Puzzle:
    """What `generate --json` writes, or a bare list of rows."""

    def strings(value: object) -> bool:
        return isinstance(value, list) and all(isinstance(item, str) for item in value)

    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"this starts like JSON, but is not: {error}") from error
    fields: dict[str, Any] = {"words": [], "title": "", "wrap": False, "language": ""}
    named = data if isinstance(data, dict) else {"grid": data}
    fields |= {_usual_key(key): value for key, value in named.items() if isinstance(value, list)}
    fields |= named
    rows, words = fields.get("grid"), fields["words"]
    if not (isinstance(rows, list) and all(isinstance(r, str) or strings(r) for r in rows)):
        raise InputError('a puzzle in JSON needs "grid": a list of rows, each a text or its cells')
    if not strings(words) or not strings([fields["title"], fields["language"]]):
        raise InputError(
            'in JSON, "words" is a list of texts, and "title" and "language" are texts'
        )
    if not isinstance(fields["wrap"], bool):
        raise InputError('in JSON, "wrap" is true or false')
    # Rows such as "C A T" are parted, as they are in a text.
    lines = split_lines("\n".join(rows)) if strings(rows) else []
    if lines and len(lines) == len(rows) and all(line.parted for line in lines):
        rows = even_rows(lines)
    wrap = fields["wrap"] if wrap is None else wrap
    grid = Grid(rows, wrap=wrap, language=language or fields["language"])
    return Puzzle(grid, [word for word in words if bare(word)], fields["title"])


def _usual_key(key: str) -> str:
    """Our name for a list that another program has written under its own."""
    if re.fullmatch(r"(?i)grid|puzzle|board|matrix|letters|rows|cells", key):
        return "grid"
    return "words" if re.fullmatch(r"(?i)(\w*words|word_?(list|bank))\w*", key) else key


def _lines(text: str, mend: bool = False) -> list[Line]:
    if text.count("\n") > MAX_LINES:
        raise InputError(f"more than {MAX_LINES:,} lines, which is the limit")
    return before_key(split_lines(text.replace("\r\n", "\n"), mend))
