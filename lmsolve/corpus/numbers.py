"""Counts and weights as people write them: 1234, 1,234, 1 234, 0.5, 0,5, 5e-1."""

import re
from collections.abc import Sequence
from itertools import pairwise

from lmsolve.errors import InputError

_FIGURE = re.compile(r"[-+−(]?[.,]?\d[-+\d.,:/'’ eE]*[%)]?", re.ASCII)
_WITH_MARK = (
    r"\+?(?:[1-9]\d{{0,2}}(?:[{1} '’]\d{{3}})+|\d+|(?=[{0}]\d))(?:[{0}]\d*)?(?:[eE][-+]?\d+)?"
)
_DECIMAL = {
    ".": re.compile(_WITH_MARK.format(".", ","), re.ASCII),
    ",": re.compile(_WITH_MARK.format(",", "."), re.ASCII),
}


def is_figure(cell: str) -> bool:
    """Whether a cell is a number, a date or the like."""
    return _FIGURE.fullmatch(cell) is not None


def is_number(cell: str) -> bool:
    return any(form.fullmatch(cell.removeprefix("-")) for form in _DECIMAL.values())


def is_numbering(cells: Sequence[str]) -> bool:
    """Whether a column only numbers its rows: 1, 2, 3, or any long run that keeps rising."""
    typed = [cell.rstrip(".)") for cell in cells]
    if not all(cell.isdecimal() and len(cell) < 20 for cell in typed):
        return False
    steps = [int(b) - int(a) for a, b in pairwise(typed)]
    return min(steps) > 0 if len(steps) >= 50 else set(steps) == {1} and int(typed[0]) <= 1


def weights(cells: Sequence[str], lines: Sequence[int], name: str, delimiter: str) -> list[float]:
    """The values of a column, which must use one decimal mark throughout."""
    odd = [i for i, cell in enumerate(cells) if not cell.isdecimal()]
    misfits = {
        mark: [i for i in odd if not form.fullmatch(cells[i])] for mark, form in _DECIMAL.items()
    }
    mark = min(misfits, key=lambda mark: len(misfits[mark]))
    if misfits[mark]:
        i = misfits[mark][0]
        problem = f"{cells[i][:40]!r} is not a count of 0 or more" if cells[i] else "no count"
        raise InputError(f"{name}, line {lines[i]}: {problem}")

    # Beside whole numbers, 1.234 may be either. So may 1,234 where semicolons part the cells.
    marks = ".," if delimiter == ";" else "."
    doubtful = [i for i in odd if any(mark in cells[i] for mark in marks)]
    if doubtful and len(odd) < len(cells) and not any(misfits.values()):
        raise InputError(
            f"{name}, line {lines[doubtful[0]]}: {cells[doubtful[0]]} may be thousands or a "
            "decimal; save the counts without separators, or with more or fewer decimals"
        )
    plain = str.maketrans(mark, ".", ".,'’ ".replace(mark, ""))
    return [float(cell.translate(plain)) for cell in cells]
