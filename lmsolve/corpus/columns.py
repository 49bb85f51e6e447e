"""Which of a table's columns hold the text, the category and the weight."""

import re

from lmsolve.corpus import numbers, plain
from lmsolve.corpus.records import Reading
from lmsolve.corpus.tables import SAMPLE, Column, Table, role
from lmsolve.errors import InputError
from lmsolve.text import category_key

# Distinct cells as a share of all: a category keeps repeating, and a text seldom does.
_VARIETY_OF_CATEGORY, _VARIETY_OF_TEXT = 0.5, 0.8
_CODE, _MOSTLY = re.compile(r"(?=\S*\d)[!-~]+|https?://\S+"), 0.9


def text_and_category(table: Table, reading: Reading) -> tuple[int, int | None]:
    """The columns asked for, or else those that clearly hold them."""
    asked = reading.get("column")
    labels = _asked(table, reading.get("category_column"), "--category-column", categories(table))
    found = _asked(table, asked, "--column", texts(table, labels))
    if not found and not table.worded:
        raise InputError("it holds no letters")
    if len(found) != 1 or (asked is None and _is_detail(table, found[0], labels)):
        raise _unclear(table, "no column is clearly the text", "--column")
    text = found[0]
    if table.names[text] and not table.samples[text] and not table.document:
        raise InputError(f"its column {table.names[text][:30]!r} is empty, so it holds no letters")
    # Cells to spare are part of the last column, so only there can a text hold a bare delimiter.
    for row in table.spills if text + 1 < len(table.names) else ():
        if table.columns[text][row]:
            problem = f"more cells than columns; quote one that holds {table.delimiter!r}"
            raise InputError(f"{table.where(row)}: {problem}")
    # A header of unknown names may be a line like any other, and so vouches for nothing.
    named = any(map(role, table.names)) if table.delimiter else table.names[text]
    if not (named or (asked and len(table.names) > 1) or reading.get("kind")) and (
        record := plain.record(table.samples[text])
    ):
        settle = f"pick a column with --column, or {plain.AS_IT_STANDS}"
        raise InputError(f"it looks like records, such as {record[:40]!r}; {settle}")
    return text, next((i for i in labels if i != text), None)


def texts(table: Table, labels: list[int]) -> list[int]:
    """The columns of words; of those, any named as a text; and of those, any named "phrase"."""
    if len(table.names) == 1:
        return [0]
    named = table.named("text")
    found = [i for i in table.worded if i not in labels]
    empty = [i for i in named if not table.samples[i]]
    found = [i for i in found if i in named] or empty or found or named
    return [i for i in found if table.names[i].lower() == "phrase"] or found


def categories(table: Table) -> list[int]:
    """The category's column by name, or of two nameless ones the one that keeps repeating."""
    if any(table.names) or len(table.worded) != 2:
        return table.named("category")
    variety = {i: _variety(table, i) for i in table.worded}
    if max(variety.values()) < _VARIETY_OF_TEXT:
        return []
    return [i for i in variety if variety[i] <= _VARIETY_OF_CATEGORY]


def weight(table: Table, asked: Column, text: int, kind: str) -> int | None:
    """The column asked for or so named, or else the only numbers beside a lone text.

    Numbers under a name that we do not know are too like counts to pass over, so they are asked
    about. Beside running text, numbers only number its lines.
    """
    named = _asked(table, asked, "--weight-column", table.named("weight"))
    if named or asked is not None:
        return next((i for i in named if i != text), None)
    nameless, lone = not any(table.names), len(table.worded) == 1
    found = [
        i
        for i in table.figures
        if i != text and (nameless or (table.names[i] and role(table.names[i]) in (None, "any")))
        if numbers.may_weigh(table.columns[i][:SAMPLE], table.columns[text][:SAMPLE], i < text)
    ]
    if nameless and lone and len(found) == 1 and kind != "text":
        return found[0]
    single = kind in ("words", "counts")
    if found and (single if nameless else lone and kind != "text"):
        raise _unclear(table, "no column is clearly the counts", "--weight-column (or none)")
    return None


def describe(table: Table, **picked: int | None) -> str:
    """How the table was read, as the end of a sentence."""
    titles = [repr(name[:30]) if name else f"column {i}" for i, name in enumerate(table.names, 1)]
    used = [f"{what} from {titles[i]}" for what, i in picked.items() if i is not None]
    return table.form and "; " + ", ".join([table.form, *used * (len(titles) > 1)])


def first_entry(table: Table, text: int) -> str:
    """The same for the first entry, since a title or a header of unknown names passes for one."""
    cells = table.document.lines() if table.document else table.columns[text]
    first = next(filter(None, cells), "")
    return "" if table.names[text] else f"; the first entry is {first[:40]!r}"


def _is_detail(table: Table, column: int, labels: list[int]) -> bool:
    """Whether a named column only tells about a text, and so must not stand in for a missing one.

    Its name may say so. Or it holds codes such as `r17`, or repeats as much as a category does.
    """
    name, cells = table.names[column], table.samples[column]
    if not name or role(name) == "text":
        return False
    codes = sum(map(bool, map(_CODE.fullmatch, cells))) > _MOSTLY * len(cells)
    variety = _variety(table, column)
    repeats = any(variety <= min(_variety(table, i), _VARIETY_OF_CATEGORY) for i in labels)
    return codes or repeats or role(name) in ("detail", "weight")


def _variety(table: Table, column: int) -> float:
    cells = table.samples[column]
    return len(set(map(category_key, cells))) / len(cells) if cells else 1


def _asked(table: Table, column: Column, option: str, otherwise: list[int]) -> list[int]:
    if column is None:
        return otherwise
    key = category_key(str(column))
    found = [i for i, name in enumerate(table.names) if name and key == category_key(name)]
    found = found[:1] or [i for i in range(len(table.names)) if str(i + 1) == str(column)]
    if not found and key != "none":
        raise _unclear(table, f"there is no column {column!r}", option)
    return found


def _unclear(table: Table, problem: str, option: str) -> InputError:
    firsts = [name or "".join(table.samples[i][:1]) for i, name in enumerate(table.names[:20])]
    listed = ", ".join(f"{i} {first[:30]!r}" for i, first in enumerate(firsts, 1))
    form = table.form or "plain lines"
    return InputError(f"it is {form}, and {problem}; pick one with {option}: {listed}")
