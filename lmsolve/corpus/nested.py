"""Tables in lists and dicts, from JSON or from Python."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from lmsolve.corpus import numbers
from lmsolve.corpus.tables import Table, cell, role

_FILLED = re.compile(r"\S")
_NESTED = (list, dict)

Record = dict[str, Any]


def from_json(text: str) -> Table:
    """One JSON value, or one after another as in JSON Lines."""
    decoder, values, end = json.JSONDecoder(), [], 0
    while start := _FILLED.search(text, end):
        value, end = decoder.raw_decode(text, start.start())
        values.append(value)
    return table("JSON", values if len(values) > 1 else values[0])


def table(form: str, value: Any) -> Table:
    if isinstance(value, list) and all(isinstance(row, list | tuple) for row in value):
        rows = enumerate((list(map(cell, row)) for row in value), 1)
        return replace(Table.of_rows(form, rows, ""), lines=())
    return Table.of_records(form, list(_records(value)))


def _records(value: Any, in_list: bool = False) -> Iterator[Record]:
    """A dict's keys are the names of fields if it is one of many, and otherwise they are data."""
    if not isinstance(value, dict):
        for item in value:
            yield from _records(item, True) if isinstance(item, _NESTED) else [{"text": item}]
        return
    simple = {key: each for key, each in value.items() if not isinstance(each, _NESTED)}
    if in_list and len(simple) == len(value):  # {"phrase": "plum jam"}
        yield simple
        return
    inner = {key: each for key, each in value.items() if key not in simple}
    if in_list and simple:  # {"category": "Food", "puzzles": [...]}
        texts = [each for key, each in inner.items() if role(key) == "text"]
        shared = {"category": simple["name"]} if simple.keys() == {"name"} else simple
        yield from [shared | record for record in _records(texts)] or [simple]
    elif _is_set(value):  # {"heron": 1, "wren": 1}
        yield from _records(list(value))
    elif _are_records(list(inner.values())):  # {"heron": {"count": 5}, "wren": {"count": 2}}
        yield from _records([{"key": key, **each} for key, each in inner.items()])
    elif inner:  # {"Food": [...], "Place": [...]}; any simple values only describe the file
        for key, each in inner.items():
            category = {"category": key} if in_list or len(inner) > 1 else {}
            yield from (category | record for record in _records(each))
    else:  # {"heron": 5}, or {"heron": "a wading bird"}
        field = "count" if _are_counts(list(simple.values())) else "value"
        yield from ({"key": key, field: each} for key, each in simple.items())


def _is_set(value: Record) -> bool:
    """JSON has no sets, so people write them as keys whose values say nothing."""
    values = list(value.values())
    return all(each == 1 for each in values) or (
        len(values) > 1 and values.count([]) == len(values)
    )


def _are_records(values: list[Any]) -> bool:
    """Whether there are several dicts, all with the same fields and some simple value."""
    records = [d for d in values if isinstance(d, dict) and any(map(cell, d.values()))]
    return len(values) == len(records) > 1 and len(set(map(tuple, records))) == 1


def _are_counts(values: list[Any]) -> bool:
    numeric = any(isinstance(each, int | float) for each in values)
    return numeric or all(numbers.is_figure(cell(each)) for each in values)
