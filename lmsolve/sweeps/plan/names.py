"""A setting may be a name or, from Python, the object itself. Either way it needs a label."""

import difflib
import inspect
import os
import re
from collections.abc import Iterable, Mapping
from datetime import date
from typing import Any

from lmsolve.errors import InputError


def check_names(names: Iterable[str], known: Iterable[str], what: str, prefix: str = "") -> None:
    """Refuse the first unknown name, and offer the nearest known one."""
    known = list(known)
    for name in names:
        if name not in known:
            near = difflib.get_close_matches(str(name), known, 1)
            hint = f"did you mean {near[0]}?" if near else f"known: {', '.join(known) or 'none'}"
            raise InputError(f"unknown {what} {prefix}{name}; {hint}")


def is_plain(value: object) -> bool:
    """Could a sweep file hold this? Then its `repr` says all that there is to it."""
    if isinstance(value, dict | list | tuple) and type(value) in (dict, list, tuple):
        return all(map(is_plain, value.items() if isinstance(value, dict) else value))
    return value is None or type(value) in (bool, int, float, str) or isinstance(value, date)


def label(value: object, most: float = 1000) -> Any:
    """A value as the results can store it. An object goes by its name, or that of its class.

    A collection of over `most` items goes by its size.
    """
    if isinstance(value, Mapping | list | tuple) and len(value) > most:
        return f"{len(value):,} items"
    if isinstance(value, Mapping):
        return {str(key): label(item, most) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [label(item, most) for item in value]
    if isinstance(value, date | os.PathLike):
        return str(value)
    if value is None or isinstance(value, int | float | str):
        return value
    named = getattr(value, "func", value)  # a partial goes by its function
    name = getattr(named, "__name__", None) or getattr(named, "name", None)
    return name if isinstance(name, str) else type(value).__name__


def package(name: object) -> str | None:
    """The top package in `module:name`, or None for any other name."""
    found = re.fullmatch(r"(\w+)[\w.]*:[\w.]+", name) if isinstance(name, str) else None
    return found[1] if found else None


def address(value: Any) -> str | None:
    """`module:name` for a class or function that can be found again by it."""
    name = f"{getattr(value, '__module__', '')}:{getattr(value, '__qualname__', '')}"
    return name if package(name) and not inspect.ismethod(value) else None
