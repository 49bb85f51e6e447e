"""What goes wrong through no fault of the program, told in one line."""

from collections.abc import Iterator
from contextlib import contextmanager
from math import inf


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


def check_count(name: str, value: int, least: int = 1, most: float = inf) -> None:
    if not (hasattr(value, "__index__") and least <= value <= most):
        upto = f" to {most:,}" if most < inf else ""
        raise InputError(f"{name} is a whole number from {least}{upto}, not {value!r}")
