"""Which lines of a puzzle file are its grid.

Stated sizes settle it, and so do cells with something between them. Rows with nothing between their
letters look just like words. Then the grid is the run of equal lines that holds most of the other
lines, and a line that could still be either a row or a word is refused.
"""

import heapq
from collections.abc import Callable, Iterator
from itertools import groupby, takewhile

from lmsolve.errors import InputError
from lmsolve.grids.bank import Finder, read_bank
from lmsolve.grids.grid import bare
from lmsolve.grids.lines import SIZES, Line, ragged, rows_of

LONGEST_WORD = 100  # that counts as a sign of the layout
_RUNS_TRIED, _LINES_TRIED = 12, 500  # which bound the searches that a long file costs
_LEAST_SHARE = 1 / 50  # of its block of lines: a long word list has short runs by chance
_ADVICE = "; part any words or title from the rows by a blank line, or give the words with --words"


class Layout:
    """A run is a range of touching lines that could be the rows of one grid."""

    def __init__(
        self, lines: list[Line], given: list[Line], finder: Callable[[list[Line]], Finder]
    ) -> None:
        """`given` is a word bank from elsewhere, and `finder` searches some lines as a grid."""
        self.lines, self.given, self.finder = lines, given, finder
        self.runs = list(self._runs())

    def locate(self, list_expected: bool) -> range:
        if not self.runs:
            raise InputError("no grid found: it needs rows of letters")
        if run := self._sized():
            return run
        parted = [run for run in self.runs if self.lines[run.start].parted and len(run) > 1]
        run = max(parted, key=self._area) if parted else self._likeliest(list_expected)
        for other in self.runs:
            if other != run and self._looks_like_more(run, other):
                raise InputError(
                    f"line {self.lines[other.start].number} looks like a row, but stands apart: "
                    "keep the rows together, or give the words with --words"
                )
        return run

    def _runs(self) -> Iterator[range]:
        """Without the rulers, counts and gaps at their ends."""
        lines = self.lines
        for shape, group in groupby(range(len(lines)), lambda i: lines[i].shape):
            stretch = list(group)
            phrase = len(stretch) == 1 and lines[stretch[0]].spaced
            if shape and not phrase and any(lines[i].lettered for i in stretch):
                # Empty CSV rows are holes, unless a spreadsheet padded a title and the gap below.
                rows = [i for i in stretch if lines[i].lettered or lines[i].dotted]
                start, padded = rows[0], stretch[0] > 0 and lines[stretch[0] - 1].padded
                while start > stretch[0] and lines[start - 1].blank and not padded:
                    start -= 1
                yield range(start, rows[-1] + 1)

    def _area(self, run: range) -> int:
        """Its cells. Parted ones count double, as words are seldom set out so."""
        last = self.lines[run[-1]]
        return len(run) * len(last.cells) * (1 + last.parted)

    def _sized(self) -> range | None:
        """The rows that follow a line of sizes, if there is one."""
        lines = self.lines
        last = next((run for run in self.runs if lines[run.start].parted), self.runs[-1])
        stated = ((i, s) for i in range(last.start) if (s := SIZES.fullmatch(lines[i].text)))
        index, sizes = next(stated, (0, None))
        run = next(run for run in self.runs if run.start >= index)
        if not sizes or (lines[run.start].labels[0] and sizes[1] + sizes[2] in ("01", "12")):
            return None  # above numbered rows, `1 2` numbers the columns
        height, width = int(sizes[1]), int(sizes[2])
        promise = f"line {lines[index].number} gives {height} rows of {width}"
        rows = list(takewhile(lambda line: line.cells, lines[run.start :][: height or 1]))
        if len(rows) != height:
            raise InputError(f"{promise}, but the rows end at line {rows[-1].number}")
        for line, cells in zip(rows, rows_of(rows), strict=True):
            if len(cells) != width:
                raise InputError(f"{promise}, but line {line.number} has {len(cells)} cells")
        # More lines of that width are words, unless the words come later and these are not found.
        sized = range(run.start, run.start + height)
        if extra := lines[sized.stop : run.stop]:
            rest = lines[run.stop :]
            later = self.given or (any(line.lettered for line in rest) and not rest[0].lettered)
            if extra[0].parted or (later and not self._found(sized, extra)):
                raise InputError(f"{promise}, but line {extra[0].number} is one row more")
        return sized

    def _found(self, run: range, lines: list[Line]) -> set[str]:
        """The words of some lines that the run holds. Any grid holds single letters."""
        found = self.finder(self.lines[run.start : run.stop])
        return {word for word in found(read_bank(lines, found)) if len(bare(word)) > 1}

    def _around(self, run: range) -> list[Line]:
        above, below = self.lines[: run.start], self.lines[run.stop :]
        return [*above[-_LINES_TRIED:], *below[:_LINES_TRIED], *self.given[:_LINES_TRIED]]

    def _likeliest(self, list_expected: bool) -> range:
        """Of the largest runs, the one that holds most of the words around it."""
        blocks = [len([*group]) for _, group in groupby(self.lines, lambda line: line.blank)]
        block = [size for size in blocks for _ in range(size)]
        runs = [run for run in self.runs if len(run) > _LEAST_SHARE * block[run.start]]
        runs = heapq.nlargest(_RUNS_TRIED, runs or self.runs, key=self._area)
        merit = {runs[0]: 1}  # no word is as wide as a wide grid
        if len(self.lines[runs[0].start].cells) <= LONGEST_WORD:
            merit = {run: len(self._found(run, self._around(run))) for run in runs}
        best = max(merit, key=merit.__getitem__)
        for side in (0, -1) if not self.lines[best.start].parted else ():
            self._check_edge(best, side, listless=list_expected and not merit[best])
        for rival in (run for run in merit if run != best and merit[run] == merit[best]):
            prose = len(rival) > 1 and all(self.lines[i].spaced for i in best)
            if prose or 2 * self._area(rival) > self._area(best):
                first, second = sorted(self.lines[run.start].number for run in (best, rival))
                raise InputError(
                    f"the grid could start at line {first} or at line {second}: "
                    "give the words with --words, in a file of their own"
                )
        return best

    def _check_edge(self, run: range, side: int, listless: bool) -> None:
        """The first or last row must be no word, and the lines that touch it no rows."""
        rows, edge = self.lines[run.start : run.stop], self.lines[run[side]]
        beyond = self.lines[run.stop :] if side else self.lines[: run.start][::-1]
        touching = list(takewhile(lambda line: line.could_join(edge), beyond[:_LINES_TRIED]))
        if not side and _may_be_title(touching, rows) and not self._found(run, touching):
            touching = []
        alike = [line for line in touching if line.case == edge.case and read_bank([line])]
        for line in alike:
            rowlike = line is touching[0] or len(line.cells) == len(edge.cells)
            if rowlike and not self._found(run, [line]):
                raise InputError(ragged(line, edge) + _ADVICE)

        rest, around = run[:-1] if side else run[1:], self._around(run)
        if not rest or len(edge.cells) > LONGEST_WORD:
            return
        unlike = (listless or not side) and _stands_out(edge, rows)
        doubted = alike or unlike or (listless and rest[1:] and self._found(rest, [edge]))
        # It is a row all the same if some word needs it.
        if doubted and self._found(run, around) <= self._found(rest, around):
            raise InputError(f"line {edge.number} could be a row or a word{_ADVICE}")

    def _looks_like_more(self, run: range, other: range) -> bool:
        """Whether a run with nothing touching it is set out like the grid, and is not its words."""
        row, lines = self.lines[run[-1]], self.lines[other.start : other.stop]
        if (lines[0].shape, len(lines[0].cells)) != (row.shape, len(row.cells)):
            return False
        ends = [self.lines[i] for i in (other.start - 1, other.stop) if 0 <= i < len(self.lines)]
        alone = lines[0].case == row.case and not any(line.lettered for line in ends)
        return row.parted or (alone and bool(read_bank(lines)) and not self._found(run, lines))


def _may_be_title(above: list[Line], rows: list[Line]) -> bool:
    """A slip leaves a row only a cell or two out, unless spaces at its end were cells."""
    apart = len(above) == 1 and abs(len(above[0].cells) - len(rows[0].cells)) > 2
    return apart and len(rows) > 3 and not any(row.spaced for row in rows)


def _stands_out(edge: Line, rows: list[Line]) -> bool:
    """Whether the rows change case once, towards this end, or only it has spaces."""
    if len(rows) < 3:
        return False
    cases = [case for case, _ in groupby(row.case for row in rows)]
    odd_case = len(cases) == 2 and edge.case != rows[len(rows) // 2].case
    return odd_case or [row for row in rows if row.spaced] == [edge]
