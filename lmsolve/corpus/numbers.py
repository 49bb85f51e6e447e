"""Counts and weights as people write them: 1234, 1,234, 1 234, 0.5, 0,5, 5e-1."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise

from lmsolve.errors import InputError

_YEAR = re.compile(r"\(?(18|19|20)\d\d\)?")
_PLAIN = re.compile(r"\d+(\.0+|(\.\d+)?[eE]\+?\d+)?")  # 7, as a data frame may also write it
_MANY = 50  # numbers, which do not rise all the way by chance
_FEW = 5  # in fewer rows, counts may by chance be consecutive, or the lengths of their words
_FIGURE = re.compile(r"[-+−(]?[.,]?\d[-+\d.,:/'’ eE]*[%)]?", re.ASCII)
# A number with the decimal mark {0}, and perhaps its thousands parted by {1} or a space.
_WITH_MARK = (
    r"[+(]?(?:[1-9]\d{{0,2}}(?:[{1} '’]\d{{3}})+|\d+|(?=[{0}]\d))"
    r"(?:[{0}]\d*)?(?:[eE][-+]?\d+)?[%)]?"
)
_DECIMAL = {
    ".": re.compile(_WITH_MARK.format(".", ","), re.ASCII),
    ",": re.compile(_WITH_MARK.format(",", "."), re.ASCII),
}


def is_figure(cell: str) -> bool:
    """Whether a cell is a number, a date or the like."""
    return _FIGURE.fullmatch(cell) is not None


def are_figures(cells: Sequence[str]) -> bool:
    """Whether at least half of the filled cells are."""
    return 2 * sum(map(is_figure, cells)) >= max(1, sum(map(bool, cells)))


def is_missing(cell: str) -> bool:
    return cell.lower().strip("#-?.") in ("", "n/a", "na", "nan", "none", "null", "unknown")


def may_weigh(cells: Sequence[str], texts: Sequence[str], leading: bool) -> bool:
    """Whether these are numbers, but no years, labels, lengths or `leading` row numbers."""
    found = {c for c in cells if any(form.fullmatch(c.lstrip("-")) for form in _DECIMAL.values())}
    typed = [float(cell) for cell in (c.rstrip(".,)") for c in cells) if _PLAIN.fullmatch(cell)]
    steps = {b - a for a, b in pairwise(typed)}
    consecutive = steps == {1} and (typed[0] <= 1 or len(typed) >= _FEW)
    rising = min(steps) > 0 if len(typed) > _MANY else consecutive
    years = len(found) > 2 and all(map(_YEAR.fullmatch, found))
    lengths = len(typed) >= _FEW and typed == list(map(len, texts))
    return bool(found) and not (found == {"0", "1"} or years or lengths or (leading and rising))


def weights(cells: Sequence[str], where: Callable[[int], str], delimiter: str) -> list[float]:
    """The values of a column, which must use one decimal mark throughout."""
    odd = [i for i, cell in enumerate(cells) if not cell.isdecimal()]
    misfits = {
        mark: [i for i in odd if not form.fullmatch(cells[i])] for mark, form in _DECIMAL.items()
    }
    mark = min(misfits, key=lambda mark: len(misfits[mark]))
    if misfits[mark]:
        i = misfits[mark][0]
        problem = f"{cells[i][:40]!r} is not a count of 0 or more" if cells[i] else "no count"
        raise InputError(f"{where(i)}: {problem}; --weight-column none reads without counts")

    # Beside whole numbers, 1.234 may be either. So may 1,234 where semicolons part the cells.
    marks = {";": ".,", "": ""}.get(delimiter, ".")  # JSON has no delimiter, and no doubt
    doubtful = [i for i in odd if any(mark in cells[i] for mark in marks)]
    if doubtful and len(odd) < len(cells) and not any(misfits.values()):
        raise InputError(
            f"{where(doubtful[0])}: {cells[doubtful[0]]} may be thousands or a "
            "decimal; save the counts without separators, or with more or fewer decimals"
        )
    plain = str.maketrans(mark, ".", ".,'’ %()".replace(mark, ""))
    return [float(cell if cell.isdecimal() else cell.translate(plain)) for cell in cells]
