"""Importing what a user names as `module:name`, and the libraries of the optional extras."""

import importlib
import pkgutil
from collections.abc import Mapping
from types import ModuleType
from typing import Any

from lmsolve.errors import InputError, blaming


def resolve(name: Any, what: str, ours: Mapping[str, Any] | None = None) -> Any:
    """The thing that is named: one of `ours`, or anyone's as `module:name`. An object is itself."""
    if isinstance(name, str) and ours:
        name = ours.get(name, name)
    if not isinstance(name, str):
        return name
    if ":" not in name:
        known = f"{', '.join(ours)} or " if ours else ""
        raise InputError(f"no {what} is named {name!r}: use {known}module:name")
    if ".py:" in name:
        raise InputError(f"name the module, not its file: {name.replace('.py:', ':')}")
    with blaming(f"cannot import the {what} {name}"):
        return pkgutil.resolve_name(name)


def extra(module: str, name: str) -> ModuleType:
    """Import a module that comes with the optional extra `name`, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise InputError(
            f'this needs {module}: in your lmsolve clone, run pip install ".[{name}]"'
        ) from error
