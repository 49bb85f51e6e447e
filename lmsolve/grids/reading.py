"""Puzzles as people keep them: which lines are the grid, which the words and which the title.

Rows with nothing between their letters look just like words. Where the layout does not settle it,
the grid is the run of lines in which the other lines can be found.
"""

import logging
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby, pairwise, takewhile

from lmsolve import files
from lmsolve.errors import InputError
from lmsolve.grids.bank import before_key, is_heading, read_bank
from lmsolve.grids.grid import HOLE, Grid, bare
from lmsolve.grids.lines import SIZES, Line, fields, split_lines
from lmsolve.grids.paths import parse_paths
from lmsolve.grids.searching import search

MAX_BYTES = 2**28
MAX_LINES = 2_000_000
_WIDER_THAN_WORDS = 100
_ADVICE = "if the file holds words too, part them by a blank line or give them with --words"

log = logging.getLogger("lmsolve")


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
    lines = _lines(text)
    given = None if words is None else _lines(words)
    if not (blocks := _blocks(lines)):
        raise InputError("no grid found: it needs rows of letters")
    span = _sized(lines, blocks, bool(given), paths) or _likeliest(
        lines, blocks, given or [], paths
    )
    grid = _grid(lines[span.start : span.stop])
    found = partial(_found, grid, paths)
    above = [line for line in lines[: span.start] if not SIZES.fullmatch(line.text)]
    below = read_bank(lines[span.stop :], found)
    title, bank = _title(above, grid, paths, alone=not below)
    listed = [*read_bank(bank, found), *below] if given is None else read_bank(given, found)
    return Puzzle(grid, listed, title)


def _lines(text: str) -> list[Line]:
    if text.count("\n") > MAX_LINES:
        raise InputError(f"more than {MAX_LINES:,} lines, which is the limit")
    if text.lstrip()[:1] == "{" and text.rstrip()[-1] == "}":
        raise InputError("this is JSON: give the grid as plain text or CSV")
    return before_key(split_lines(text.replace("\r\n", "\n")))


def _found(grid: Grid, paths: str, words: Iterable[str]) -> set[str]:
    matches = search(grid, words, paths)
    return set(matches.words).difference(matches.missing)


def _sized(lines: list[Line], blocks: list[range], alone: bool, paths: str) -> range | None:
    """The rows that follow a line of sizes, if there is one. `alone`: no words are expected."""
    first = next((block.start for block in blocks if lines[block.start].parted), blocks[-1].start)
    stated = ((i, SIZES.fullmatch(line.text[:100])) for i, line in enumerate(lines[:first]))
    index, sizes = next((pair for pair in stated if pair[1]), (0, None))
    block = next(block for block in blocks if block.start >= index)
    if not sizes or (lines[block.start].labels[0] and sizes[1] + sizes[2] in ("01", "12")):
        return None  # above numbered rows, `1 2` numbers the columns
    height, width = int(sizes[1]), int(sizes[2])
    promise = f"line {lines[index].number} gives {height} rows of {width}"
    span = block[:height]
    if len(span) < max(height, 1):
        raise InputError(f"{promise}, but the rows end at line {lines[block[-1]].number}")
    for row, cells in _rows(lines[span.start : span.stop]):
        if len(cells) != width:
            raise InputError(f"{promise}, but line {row.number} has {len(cells)} cells")
    # What follows is words, unless it is more of the same and the words are elsewhere.
    extra = list(takewhile(lambda row: len(row.cells) == width, lines[span.stop : block.stop]))
    rest = lines[span.stop + len(extra) :]
    if extra and (
        alone or extra[0].parted or (any(row.lettered for row in rest) and not rest[0].lettered)
    ):
        grid = _grid(lines[span.start : span.stop])
        if extra[0].parted or not _found(grid, paths, [row.text for row in extra]):
            raise InputError(f"{promise}, but line {extra[0].number} is one row more")
    return span


def _is_row(line: Line) -> bool:
    """Letters or holes. A line of nothing but numbers counts the columns, or the words."""
    return line.lettered or (not line.blank and set(line.cells) == {HOLE})


def _blocks(lines: list[Line]) -> list[range]:
    """The stretches of rows in one style, without the rulers and empty lines at their ends."""
    blocks = []
    styles = [
        (line.parted, line.parted or bool(line.labels[0])) if line.cells else None for line in lines
    ]
    for style, group in groupby(range(len(lines)), styles.__getitem__):
        stretch = list(group)
        rows = [i for i in stretch if _is_row(lines[i])]
        if style is None or not any(lines[i].lettered for i in rows):
            continue
        start = rows[0]
        # Empty CSV rows are holes, unless a spreadsheet padded a title and the gap below it.
        padded = stretch[0] > 0 and lines[stretch[0] - 1].text.endswith((",", ";", "\t"))
        width = len(lines[start].cells)
        while start > stretch[0] and not padded and lines[start - 1].cells == HOLE * width:
            start -= 1
        blocks.append(range(start, rows[-1] + 1))
    return blocks


def _likeliest(lines: list[Line], blocks: list[range], given: list[Line], paths: str) -> range:
    """The run of equal rows that is the grid."""
    areas = {block: sum(len(lines[i].cells) for i in block) for block in blocks}
    block = max(areas, key=lambda b: (lines[b.start].parted and len(b) > 1, areas[b]))
    if not (lines[block.start].parted and len(block) > 1):
        runs = [(run, block) for block in areas for run in _runs(lines, block)]
        runs.sort(key=lambda r: (areas[r[1]], len(r[0]) * len(lines[r[0].start].cells)))
        run, block, rival = _try_each(lines, runs[:-7:-1], areas, given, paths)
        _check_neighbours(lines, run, block, paths)
        if rival:
            raise InputError(
                f"the grid could start at line {lines[min(run.start, rival.start)].number} or at "
                f"line {lines[max(run.start, rival.start)].number}: give the words with --words"
            )
        block = run
    first = lines[block.start]
    for other in areas:
        rows = lines[other.start : other.stop]
        alike = all(
            row.parted == first.parted and len(row.cells) == len(first.cells) for row in rows
        )
        if alike and block.start not in other:
            grid = _grid(lines[block.start : block.stop])
            if first.parted or not _found(grid, paths, [row.text for row in rows]):
                raise InputError(
                    f"line {rows[0].number} looks like a row, but stands apart from the grid: "
                    "keep the rows together, and if it is a word, give the words with --words"
                )
    return block


def _runs(lines: list[Line], block: range) -> list[range]:
    if lines[block.start].parted:
        return [block]
    edges = [i for i in block[1:] if len(lines[i].cells) != len(lines[i - 1].cells)]
    runs = [range(a, b) for a, b in pairwise([block.start, *edges, block.stop])]
    return [run for run in runs if any(lines[i].lettered for i in run)]


def _try_each(
    lines: list[Line],
    runs: list[tuple[range, range]],
    areas: dict[range, int],
    given: list[Line],
    paths: str,
) -> tuple[range, range, range | None]:
    """The run that holds most of the words around it, its block, and any run as likely."""
    if len(runs) == 1 or len(lines[runs[0][0].start].cells) > _WIDER_THAN_WORDS:
        return *runs[0], None

    def merit(run: range, block: range) -> tuple[int, bool, int]:
        found = partial(_found, _grid(lines[run.start : run.stop]), paths)
        others = [*lines[: run.start][-500:], *lines[run.stop :][:500], *given[:500]]
        words = [word for word in found(read_bank(others, found)) if len(bare(word)) > 1]
        return len(words), lines[run.start].parted, areas[block]

    ranked = sorted(((merit(*pair), *pair) for pair in runs), key=lambda r: r[0], reverse=True)
    best, run, block = ranked[0]
    for other, rival, its_block in ranked:
        if its_block != block and other[:2] == best[:2] and 2 * other[2] > best[2]:
            return run, block, rival
    return run, block, None


def _check_neighbours(lines: list[Line], run: range, block: range, paths: str) -> None:
    """Lines that touch the grid must be words or a title, and not rows of the wrong length."""
    strays = [lines[i] for i in block if i not in run and lines[i].lettered]
    width = len(lines[run.start].cells)
    if strays and strays[0] is lines[block.start] and len(run) > 1:
        named = strays[0].text.istitle() and not lines[run.start].text.istitle()
        if named or (len(run) > 3 and abs(len(strays[0].cells) - width) > 1):
            del strays[0]
    if not strays:
        return
    grid = _grid(lines[run.start : run.stop])
    held = _found(grid, paths, ["".join(line.cells) for line in strays])
    lost = [line for line in strays if "".join(line.cells) not in held]
    if 2 * len(lost) > len(strays) or any(abs(len(line.cells) - width) < 2 for line in lost):
        _check_widths(_rows(lines[block.start : block.stop]), f"; {_ADVICE}")
    # A word as long as the rows would pass for one, but is also found among the rest.
    edge, rest = (run[-1], run[:-1]) if run.stop < block.stop else (run[0], run[1:])
    if rest and _found(_grid(lines[rest.start : rest.stop]), paths, [lines[edge].text]):
        raise InputError(f"line {lines[edge].number} could be a row or a word; {_ADVICE}")


def _rows(lines: list[Line]) -> list[tuple[Line, Sequence[str]]]:
    """Each row with its cells. Numbers that do not count the rows are cells too."""
    rows = [line for line in lines if line.cells or not line.blank]
    labels = [int(row.labels[0].rstrip(".:)") or -1) for row in rows]
    counted = min(labels) >= 0 and {b - a for a, b in pairwise(labels)} in ({1}, {-1}, set())
    if counted or not any(row.labels[0] for row in rows) or max(labels) > 9:
        return [(row, row.cells) for row in rows]
    return [(row, [*row.labels[0], *row.cells, *row.labels[1]]) for row in rows]


def _check_widths(rows: list[tuple[Line, Sequence[str]]], advice: str = "") -> None:
    lines = Counter(len(cells) for _, cells in rows)
    width = max(
        lines, key=lambda width: (lines[width] > 1, width * lines[width] * (lines[width] > 1))
    )
    model = next(row for row, cells in rows if len(cells) == width)
    for row, cells in rows:
        if len(cells) != width:
            raise InputError(
                f"line {row.number} has {len(cells)} cells, but line {model.number} has {width}"
                + advice
            )


def _grid(lines: list[Line]) -> Grid:
    rows = _rows(lines)
    # A spreadsheet pads the rows to the widest line of the file.
    if rows[0][0].parted and not any(row.text.rstrip().endswith(HOLE) for row, _ in rows):
        width = max(len("".join(cell[0] for cell in cells).rstrip(HOLE)) for _, cells in rows)
        rows = [(row, cells[:width]) for row, cells in rows]
    _check_widths(rows)
    return Grid(cells for _, cells in rows)


def _title(above: list[Line], grid: Grid, paths: str, alone: bool) -> tuple[str, list[Line]]:
    """The title among the lines above a grid, and those of them that are a word bank."""
    filled = [line for line in above if any(map(str.isalpha, line.text))]
    if not filled:
        return "", []
    first, found = filled[0], partial(_found, grid, paths)
    title = " ".join(first.text.split()).strip(',;|"#* ')
    headings = [line for line in filled if is_heading(line)]
    if headings and (bank := filled[filled.index(headings[0]) :]) and found(read_bank(bank, found)):
        return ("" if first is headings[0] else title), bank
    entries, rest = read_bank([first], found), read_bank(filled[1:], found)
    if not alone and not found(rest) and len(found(entries)) < 2:
        return title, []
    listed = sum(map(bool, fields(first.text))) > 1
    apart = len(filled) == 1 or filled[1].number > first.number + 1 or len(rest) > len(filled) - 1
    if (apart or " " in title) and not listed and not found(entries):
        return title, filled[1:]
    return "", filled
