"""Which lines of a puzzle file are its grid.

Rows with nothing between their letters look just like words. Where neither stated sizes nor the
layout settles it, the grid is the run of equal lines in which the other lines can be found.
"""

import logging
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import groupby, pairwise, takewhile

from lmsolve.errors import InputError
from lmsolve.grids.bank import read_bank
from lmsolve.grids.grid import HOLE, Grid, bare
from lmsolve.grids.lines import SIZES, Line
from lmsolve.grids.searching import search

_WIDER_THAN_WORDS = 100
_RUNS_TRIED, _LINES_TRIED = 6, 500
_ADVICE = "; if there are words too, part them by a blank line or give them with --words"

Rows = list[tuple[Line, Sequence[str]]]

log = logging.getLogger("lmsolve")


def found_in(grid: Grid, paths: str, words: Iterable[str]) -> set[str]:
    matches = search(grid, (word for word in words if len(word) <= _WIDER_THAN_WORDS), paths)
    return set(matches.words).difference(matches.missing)


class Layout:
    """A block is a range of touching lines in one style, and a run is such lines of one width."""

    def __init__(self, lines: list[Line], paths: str) -> None:
        self.lines, self.paths = lines, paths
        self.areas = {block: self._area(block) for block in self._blocks()}
        if not self.areas:
            raise InputError("no grid found: it needs rows of letters")

    def locate(self, given: list[Line]) -> range:
        """The lines of the grid. `given` is a word bank from elsewhere, if there is one."""
        if run := self._sized(words_elsewhere=bool(given)):
            return run
        plain = [block for block in self.areas if self.lines[block.start].parted and len(block) > 1]
        run = max(plain, key=self.areas.__getitem__) if plain else self._likeliest(given)
        self._check_whole(run)
        return run

    def grid(self, run: range) -> Grid:
        rows = self._rows(run)
        if rows[0][0].parted and not any(line.text.rstrip().endswith(HOLE) for line, _ in rows):
            # A spreadsheet pads the rows with empty cells, to the widest line of its file.
            width = max(len("".join(c[0] for c in cells).rstrip(HOLE)) for _, cells in rows)
            rows = [(line, cells[:width]) for line, cells in rows]
        _check_widths(rows)
        return Grid(cells for _, cells in rows)

    def _width(self, index: int) -> int:
        return len(self.lines[index].cells)

    def _area(self, block: range) -> int:
        """The cells of the largest rectangle that the block's lines could make."""
        return max(width * n for width, n in Counter(map(self._width, block)).items())

    def _holds(self, run: range, others: Iterable[int]) -> list[int]:
        """Those of the `others` lines that occur as words in the run."""
        words = {i: "".join(self.lines[i].cells) for i in others}
        held = found_in(self.grid(run), self.paths, words.values())
        return [i for i, word in words.items() if word in held]

    def _rows(self, run: range) -> Rows:
        """Each line with its cells. Digits before them that do not count the rows are cells too."""
        lines = self.lines[run.start : run.stop]
        labels = [int(line.labels[0].rstrip(".:)") or -1) for line in lines]
        counted = min(labels) >= 0 and {b - a for a, b in pairwise(labels)} in ({1}, {-1}, set())
        if counted or not 0 <= max(labels) <= 9:
            return [(line, line.cells) for line in lines]
        return [(line, [*line.labels[0], *line.cells, *line.labels[1]]) for line in lines]

    def _blocks(self) -> Iterable[range]:
        """The blocks, without the rulers, counts and empty lines at their ends."""
        lines = self.lines
        for style, group in groupby(range(len(lines)), lambda i: lines[i].style):
            stretch = list(group)
            if style is None or not any(lines[i].lettered for i in stretch):
                continue
            rows = [i for i in stretch if lines[i].lettered or lines[i].dotted]
            start, holes = rows[0], HOLE * self._width(rows[0])
            # Empty CSV rows are holes, unless a spreadsheet padded a title and the gap below it.
            padded = stretch[0] > 0 and lines[stretch[0] - 1].text.endswith((",", ";", "\t"))
            while start > stretch[0] and not padded and lines[start - 1].cells == holes:
                start -= 1
            yield range(start, rows[-1] + 1)

    def _sized(self, words_elsewhere: bool) -> range | None:
        """The rows that follow a line of sizes, if there is one."""
        lines, starts = self.lines, [block.start for block in self.areas]
        limit = next((start for start in starts if lines[start].parted), starts[-1])
        stated = ((i, sizes) for i in range(limit) if (sizes := SIZES.fullmatch(lines[i].text)))
        index, sizes = next(stated, (0, None))
        block = next(block for block in self.areas if block.start >= index)
        if not sizes or (lines[block.start].labels[0] and sizes[1] + sizes[2] in ("01", "12")):
            return None  # above numbered rows, `1 2` numbers the columns
        height, width = int(sizes[1]), int(sizes[2])
        promise = f"line {lines[index].number} gives {height} rows of {width}"
        if not 0 < height <= len(block):
            raise InputError(f"{promise}, but the rows end at line {lines[block[-1]].number}")
        run = block[:height]
        for line, cells in self._rows(run):
            if len(cells) != width:
                raise InputError(f"{promise}, but line {line.number} has {len(cells)} cells")

        # More lines of that width are words, unless the words come later and these are not found.
        if extra := list(takewhile(lambda i: self._width(i) == width, block[height:])):
            rest = lines[extra[-1] + 1 :]
            later = any(line.lettered for line in rest) and not rest[0].lettered
            if lines[run.start].parted or (
                (words_elsewhere or later) and not self._holds(run, extra)
            ):
                raise InputError(f"{promise}, but line {lines[extra[0]].number} is one row more")
        return run

    def _likeliest(self, given: list[Line]) -> range:
        """Of the largest runs, the one that holds most of the words around it."""
        blocks = {run: block for block in self.areas for run in self._runs(block)}
        # A long word list has short runs of one length by chance.
        runs = [run for run in blocks if 50 * len(run) > len(blocks[run])] or list(blocks)
        runs = sorted(runs, key=lambda r: (-self.areas[blocks[r]], -len(r) * self._width(r.start)))
        runs = runs[: 1 if self._width(runs[0].start) > _WIDER_THAN_WORDS else _RUNS_TRIED]
        merits = {
            run: (self._yield(run, given) if runs[1:] else 0, self.lines[run.start].parted)
            for run in runs
        }
        best = max(runs, key=merits.__getitem__)
        self._check_neighbours(best, blocks[best], alone=len(self.areas) == 1 and not given)
        for rival in runs:
            as_large = 2 * self.areas[blocks[rival]] > self.areas[blocks[best]]
            if blocks[rival] != blocks[best] and merits[rival] == merits[best] and as_large:
                first, second = sorted(self.lines[run.start].number for run in (best, rival))
                raise InputError(
                    f"the grid could start at line {first} or at line {second}: "
                    "give the words with --words, in a file of their own"
                )
        return best

    def _runs(self, block: range) -> list[range]:
        edges = [i for i in block[1:] if self._width(i) != self._width(i - 1)]
        runs = [range(a, b) for a, b in pairwise([block.start, *edges, block.stop])]
        return [run for run in runs if any(self.lines[i].lettered for i in run)]

    def _yield(self, run: range, given: list[Line]) -> int:
        found = partial(found_in, self.grid(run), self.paths)
        near = [*self.lines[: run.start][-_LINES_TRIED:], *self.lines[run.stop :][:_LINES_TRIED]]
        words = found(read_bank([*near, *given[:_LINES_TRIED]], found))
        return sum(len(bare(word)) > 1 for word in words)

    def _check_neighbours(self, run: range, block: range, alone: bool) -> None:
        """Lines that touch the grid must be words or a title, and not rows of the wrong length."""
        lines, width, top = self.lines, self._width(run.start), block.start
        strays = {i for i in block if i not in run and lines[i].lettered}
        lost = strays.difference(self._holds(run, strays)) if strays else set()
        if top in strays and len(run) > 1 and all(line.blank for line in lines[:top]):
            if lines[top].text.istitle() and not lines[run.start].text.istitle():
                lost.discard(top)
            elif top in lost and len(run) > 3 and abs(self._width(top) - width) > 2:
                log.info("line %d is not as long as the rows, so is not one", lines[top].number)
                lost.discard(top)
        rowlike = any(i in (run.start - 1, run.stop) or self._width(i) == width for i in lost)
        if rowlike or 2 * len(lost) > len(strays):
            _check_widths(self._rows(block), _ADVICE)

        # A word as long as the rows would pass for one, but for its case or being found too.
        if (strays or alone) and len(run) > 2 and 2 < width <= _WIDER_THAN_WORDS:
            cases = [
                b for a, b in pairwise(run) if lines[a].text.isupper() != lines[b].text.isupper()
            ]
            ends = self._holds(run[1:], run[:1]) + self._holds(run[:-1], run[-1:])
            if doubtful := cases if len(cases) == 1 else ends:
                number = lines[doubtful[0]].number
                raise InputError(f"line {number} could be a row or a word{_ADVICE}")

    def _check_whole(self, run: range) -> None:
        """No other block may look like more of the grid."""
        shape = self.lines[run.start].parted, self._width(run.start)
        alike = (
            b for b in self.areas if {(self.lines[i].parted, self._width(i)) for i in b} == {shape}
        )
        others = [i for block in alike if run.start not in block for i in block]
        if others and (shape[0] or not self._holds(run, others)):
            raise InputError(
                f"line {self.lines[others[0]].number} looks like a row, but stands apart: keep "
                "the rows together, or give the words with --words, in a file of their own"
            )


def _check_widths(rows: Rows, advice: str = "") -> None:
    counts = Counter(len(cells) for _, cells in rows)
    # The odd row out is blamed; where every row differs, the second is.
    width = max(counts, key=lambda width: width * (counts[width] - 1))
    usual = next(line for line, cells in rows if len(cells) == width)
    for line, cells in rows:
        if len(cells) != width:
            raise InputError(
                f"line {line.number} has {len(cells)} cells, "
                f"but line {usual.number} has {width}{advice}"
            )
