"""Digests of all that a stored game depends on. What has no safe digest gets a key for one run."""

import hashlib
import uuid

from lmsolve import files
from lmsolve.sweeps.plan.names import is_plain
from lmsolve.sweeps.store import pickling
from lmsolve.sweeps.store.sources import PACKAGE

ONCE = "once "


def key(*causes: object) -> str:
    """The digest of plain data. If a cause is a key for one run, so is this."""
    fleeting = any(isinstance(cause, str) and cause.startswith(ONCE) for cause in causes)
    return ONCE * fleeting + hashlib.sha256(ascii(causes).encode()).hexdigest()


def once() -> str:
    return ONCE + uuid.uuid4().hex


def own_code() -> str:
    """A digest of this package's source and tables, which change between versions too."""
    paths = sorted([*PACKAGE.rglob("*.py"), *PACKAGE.glob("*.toml")])
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()


IMPORTED_CODE = own_code()


def of_settings(settings: object, vouched: bool) -> str:
    """An object may depend on anything, so its key lasts only if the user has `vouched` for it."""
    if is_plain(settings):
        return key(settings)
    return pickling.digest(settings) if vouched else once()


def file_digest(path: files.StrPath) -> str:
    return hashlib.sha256(files.read_bytes(path)).hexdigest()
