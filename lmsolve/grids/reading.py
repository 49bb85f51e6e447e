"""Puzzles as people keep them: a grid, and perhaps its words and a title, in one file or two."""

from dataclasses import dataclass
from functools import partial

from lmsolve import files
from lmsolve.errors import InputError
from lmsolve.grids.bank import before_key, read_bank, split_title
from lmsolve.grids.grid import Grid
from lmsolve.grids.layout import Layout, found_in
from lmsolve.grids.lines import SIZES, Line, split_lines
from lmsolve.grids.paths import parse_paths

MAX_BYTES = 2**28
MAX_LINES = 1_000_000


@dataclass(frozen=True)
class Puzzle:
    grid: Grid
    words: list[str]
    title: str = ""


def read_puzzle(
    path: files.StrPath,
    words: files.StrPath | None = None,
    *,
    paths: str = "all",
    encoding: str | None = None,
) -> Puzzle:
    """The puzzle in a file, or on standard input for `-`. `words` is a file of its words."""
    parse_paths(paths)  # a fault in these is not the file's
    if path == words == "-":
        raise InputError("the grid and the words cannot both come from standard input")
    text = files.read_text(path, encoding, MAX_BYTES)
    bank = None if words is None else files.read_text(words, encoding, MAX_BYTES)
    try:
        puzzle = parse_puzzle(text, bank, paths=paths)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    if words is not None and not puzzle.words:
        raise InputError(f"{words} holds no words")
    return puzzle


def read_words(path: files.StrPath, encoding: str | None = None) -> list[str]:
    """The words of a bank that comes with no grid."""
    return read_bank(_lines(files.read_text(path, encoding, MAX_BYTES)))


def parse_size(text: str) -> tuple[int, int]:
    """Rows and columns from `10x15`, or from `15` for a square."""
    if not (sizes := SIZES.fullmatch(f"{text}x{text}" if text.isdecimal() else text)):
        raise InputError(f"a size is rows and columns, as in 10x15, and not {text!r}")
    return int(sizes[1]), int(sizes[2])


def parse_puzzle(text: str, words: str | None = None, *, paths: str = "all") -> Puzzle:
    """The puzzle in a text. `words`, the text of a word bank, stands in for any that it has."""
    paths = f"all,{paths}"
    lines, given = _lines(text), _lines(words) if words else []
    layout = Layout(lines, paths)
    rows = layout.locate(given)
    grid = layout.grid(rows)
    found = partial(found_in, grid, paths)
    above = [line for line in lines[: rows.start] if not SIZES.fullmatch(line.text)]
    below = read_bank(lines[rows.stop :] if words is None else given, found)
    title, bank = split_title(above, found, words_below=bool(below))
    return Puzzle(grid, (read_bank(bank, found) if words is None else []) + below, title)


def _lines(text: str) -> list[Line]:
    if text.count("\n") > MAX_LINES:
        raise InputError(f"more than {MAX_LINES:,} lines, which is the limit")
    if text.lstrip()[:1] == "{" and text.rstrip()[-1] == "}":
        raise InputError("this is JSON: give the grid as plain text or CSV")
    return before_key(split_lines(text.replace("\r\n", "\n")))
