"""What goes wrong through no fault of the program, told in one line."""

import importlib
from types import ModuleType


class InputError(ValueError):
    """A board, file or option that cannot be used. The message names the cause."""


def interrupted(error: BaseException | None) -> bool:
    """Did Ctrl-C cause this? If it comes as a compiled kernel returns, it becomes a SystemError."""
    while isinstance(error, SystemError):
        error = error.__cause__
    return isinstance(error, KeyboardInterrupt)


def check_probability(name: str, value: float) -> None:
    if not 0 <= value <= 1:
        raise InputError(f"{name} lies between 0 and 1, and {value} does not")


def extra(module: str, name: str) -> ModuleType:
    """Import a module that comes with the optional extra `name`, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise InputError(
            f'this needs {module}: in your lmsolve clone, run pip install ".[{name}]"'
        ) from error
