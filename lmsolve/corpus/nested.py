"""Tables in lists and dicts, from JSON or from Python."""

import ast
import json
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

from lmsolve.corpus import numbers
from lmsolve.corpus.tables import NESTED, SAMPLE, Table, cell, role

_FILLED = re.compile(r"\S")
_MOST_FIELDS = 20  # more keys are words, among which "word" and "count" may well be

Record = dict[str, Any]


def from_json(text: str) -> Table:
    """One JSON value, or one after another as in JSON Lines."""
    decoder, values, end = json.JSONDecoder(), [], 0
    while start := _FILLED.search(text, end):
        value, end = decoder.raw_decode(text, start.start())
        values.append(value)
    return table(values[0] if len(values) == 1 and isinstance(values[0], NESTED) else values)


def from_literal(text: str) -> Table:
    """A list or dict as Python writes it, perhaps assigned to a name. Nothing is run."""
    return table(ast.literal_eval(re.sub(r"\A[\w\s:]+=", "", text).strip(" \n;")))


def table(value: Any) -> Table:
    if isinstance(value, list) and all(isinstance(row, list | tuple) for row in value):
        rows = enumerate((list(map(cell, row)) for row in value), 1)
        return replace(Table.of_rows("records", rows, ""), lines=())
    return Table.of_records("records", list(_records(value)))


def _records(value: Any, name: str = "text") -> Iterator[Record]:
    """Of a list, whose bare items go under `name`, or of a dict whose keys are data."""
    if not isinstance(value, dict):
        for item in value:
            match item:
                case dict():
                    yield from _one_of_many(item)
                case [str(text), int(count) | float(count)]:
                    yield {name: text, "count": count}
                case _:
                    yield from _records(item, name) if isinstance(item, NESTED) else [{name: item}]
        return
    inner: Record = {key: each for key, each in value.items() if isinstance(each, NESTED)}
    if isinstance(value.get("text"), str) and " " in value["text"] and len(value) <= _MOST_FIELDS:
        yield value  # {"title": "The Mill", "text": "It stood idle."}
    elif _is_set(list(value.values())):  # {"heron": 1, "wren": 1}
        yield from _records(list(value))
    elif not inner:  # {"heron": 5}, or {"heron": "a wading bird"}
        sample = list(map(cell, islice(value.values(), SAMPLE)))
        field = "count" if numbers.are_figures(sample) else "value"
        yield from ({"key": key, field: each} for key, each in value.items())
    elif _are_columns(inner):  # {"word": [...], "count": [...]}
        columns = (each.values() if isinstance(each, dict) else each for each in inner.values())
        yield from (dict(zip(inner, row, strict=True)) for row in zip(*columns, strict=True))
    elif _are_records(list(inner.values())):  # {"heron": {"count": 5}, "wren": {"count": 2}}
        yield from _records([{"name": key, **each} for key, each in inner.items()])
    else:  # {"Food": [...], "Place": [...]}; any simple values only describe the file
        for key, each in inner.items():
            category = {"category": key} if len(inner) > 1 else {}
            yield from (category | record for record in _records(each))


def _one_of_many(fields: Record) -> list[Record]:
    """A dict in a list is a record. If it has no text, each item of its list is one."""
    lists = [key for key, each in fields.items() if isinstance(each, NESTED)]
    if not lists or any(role(key) == "text" for key in fields if key not in lists):
        return [fields]
    if len(lists) == len(fields):  # {"Food": [...]}
        return [{"category": key} | record for key in lists for record in _records(fields[key])]
    key = next((key for key in lists if role(key) == "text"), lists[0])
    category = {"category": fields["name"]} if "name" in fields and role(key) == "text" else {}
    return [category | fields | record for record in _records(fields[key], key)] or [fields]


def _is_set(values: list[Any]) -> bool:
    """JSON has no sets, so people write them as keys whose values say nothing."""
    return values.count(1) == len(values) or values.count([]) == len(values) > 1


def _are_columns(inner: Record) -> bool:
    if len(set(map(len, inner.values()))) > 1 or len(inner) > _MOST_FIELDS:
        return False
    roles = set(map(role, inner))
    return "text" in roles and bool(roles & {"category", "weight"})


def _are_records(values: list[Any]) -> bool:
    """Whether there are several dicts, all with the same fields and some simple value."""
    records = [d for d in values if isinstance(d, dict) and any(map(cell, d.values()))]
    return len(values) == len(records) > 1 and len(set(map(tuple, records))) == 1
