"""What goes wrong through no fault of the program, told in one line."""

import importlib
import pkgutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from types import ModuleType
from typing import Any


class InputError(ValueError):
    """A board, file or option that cannot be used. The message names the cause."""


def interrupted(error: BaseException | None) -> bool:
    """Did Ctrl-C cause this? If it comes as a compiled kernel returns, it becomes a SystemError."""
    while isinstance(error, SystemError):
        error = error.__cause__
    return isinstance(error, KeyboardInterrupt)


def described(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"


@contextmanager
def blaming(what: str) -> Iterator[None]:
    """Run anyone's code. If it fails or exits, say `what` could not be done, and why."""
    try:
        yield
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        raise InputError(f"{what}: {described(error)}") from error


def check_probability(name: str, value: float) -> None:
    if not 0 <= value <= 1:
        raise InputError(f"{name} lies between 0 and 1, and {value} does not")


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
