"""What a worker is given, and what comes back."""

import traceback
import uuid
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from lmsolve.errors import InputError, described
from lmsolve.sweeps.store.pickling import Unsendable, pack
from lmsolve.sweeps.store.sources import Source

# Work may tell a finished "part" of its task, or a "note" on how the part in hand stands.
Tell = Callable[[str, Any], None]
Work = Callable[[Any, Tell], Any]


class UserCode(NamedTuple):
    """Says that a job runs code of the user's, whose modules and files must be traced."""

    owner: str  # the player or judge
    packages: frozenset[str]  # those that it names as `module:name`


@dataclass
class Job:
    """`work(task, tell)`, of which each worker gets its own copy, once for all its tasks.

    timeout: seconds that may pass after one thing that it tells before the next
    folder:  where the work's modules may lie, besides `sys.path`
    """

    work: Work | None
    timeout: float | None = None
    folder: str = "."
    user_code: UserCode | None = None
    id: str = field(default_factory=lambda: uuid.uuid4().hex)

    @cached_property
    def packed(self) -> bytes:
        return pack(self.work)

    def __getstate__(self) -> dict[str, Any]:
        """A job travels packed, so that only a worker's own process runs the user's code."""
        return self.__dict__ | {"packed": self.packed, "work": None}


class Outcome(NamedTuple):
    """How a task went. If its worker was lost, there is no result, and `death` says why."""

    result: Any
    parts: list[Any]
    notes: list[Any]  # since the last part
    sources: list[Source]  # all that the worker has used, but for those told earlier in this job
    death: str | None = None

    def needed(self, what: str) -> Any:
        """The result, or else an error that says `what` went wrong."""
        if self.death:
            raise InputError(f"{what}: {self.death}")
        return self.result


def idle(*_: object) -> None:
    """Work that does nothing, and so shows whether its arguments can be sent."""


def as_input_error(error: BaseException) -> InputError:
    """An error that any process can read, with its traceback as a note."""
    if type(error) is Unsendable:
        return error
    told = InputError(str(error) if isinstance(error, InputError) else described(error))
    if error.__cause__ or not isinstance(error, InputError):
        told.add_note("".join(traceback.format_exception(error)))
    return told
