"""The user's objects as bytes, to send to a worker or to tell whether they have changed."""

import hashlib
import io
import re
import sys
from contextlib import suppress
from threading import Lock
from typing import Any, TypeVar

from lmsolve.errors import InputError, described
from lmsolve.sweeps.store.sources import is_users

_TAG = re.compile("[0-9a-f]{32}")
_packing = Lock()  # cloudpickle's list of modules is shared by all threads


class Unsendable(InputError):
    """Work that cannot be copied to another process."""


def pack(value: object, tags: bool = True) -> bytes:
    """A pickle that holds the user's classes and functions as they are in memory.

    By default it would only name them, and a worker would import whatever their files hold now.
    Without `tags` it cannot be loaded, but is the same in every process.
    """
    import cloudpickle  # which a worker does not need, and is slow to import

    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, value: object) -> Any:
            reduced = super().reducer_override(value)
            return reduced if tags else _untagged(value, reduced)

    with _packing:
        registered = cloudpickle.list_registry_pickle_by_value()
        modules = [
            module
            for name, module in list(sys.modules.items())
            if name not in registered and _is_users_module(name, module)
        ]
        try:
            for module in modules:
                cloudpickle.register_pickle_by_value(module)
            Pickler(packed := io.BytesIO()).dump(value)
            return packed.getvalue()
        except Exception as error:
            raise Unsendable(f"it cannot be pickled ({described(error)})") from error
        finally:
            for module in modules:
                with suppress(ValueError):
                    cloudpickle.unregister_pickle_by_value(module)


def digest(value: object) -> str:
    """The SHA-256 of an object as a worker gets it, which is the same in every process."""
    return hashlib.sha256(pack(value, tags=False)).hexdigest()


def _untagged(value: object, reduced: Any) -> Any:
    """How to pickle a value without the random tag that each class and type variable gets."""
    if isinstance(value, TypeVar):
        return str, (value.__name__,)
    if not (isinstance(value, type) and isinstance(reduced, tuple)):
        return reduced
    make, arguments, *rest = reduced
    kept = (each for each in arguments if not (isinstance(each, str) and _TAG.fullmatch(each)))
    return make, tuple(kept), *rest


def _is_users_module(name: str, module: object) -> bool:
    fields = getattr(module, "__dict__", {})  # a lazy module would load if it were asked
    file = str(fields.get("__file__"))
    return name == fields.get("__name__") and file.endswith(".py") and is_users(file)
