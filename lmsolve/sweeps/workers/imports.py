"""Which of the user's modules a worker ran, so that its games are kept only while they stand."""

import hashlib
import os
import site
import sysconfig
from collections.abc import Callable, Container, Sequence
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType
from typing import NamedTuple

PACKAGE = Path(__file__).parents[2]
_LIBRARIES = tuple(
    os.path.join(folder, "")
    for folder in (
        sysconfig.get_path("stdlib"),
        *site.getsitepackages(),
        site.getusersitepackages(),
        str(PACKAGE),
    )
)


class Import(NamedTuple):
    module: str
    path: str
    sha256: str

    def is_current(self, search: Sequence[str]) -> bool:
        """Would an import from the folders `search` run the same code today?"""
        try:
            code = Path(_locate(self.module, search) or self.path).read_bytes()
        except OSError:
            return False
        return hashlib.sha256(code).hexdigest() == self.sha256


def is_users(path: object) -> bool:
    """Is this the file of a module that is neither Python's, nor installed, nor lmsolve's?"""
    return isinstance(path, str) and not os.path.abspath(path).startswith(_LIBRARIES)


def trace(packages: Container[str], report: Callable[[Import], None]) -> None:
    """From now on, report each import of a user's module, or of one in the installed `packages`.

    They are compiled from the very bytes that are hashed. Python's own cache of compiled code
    misses an edit that keeps a file's size and comes within a second of the last.
    """
    cached = SourceFileLoader.get_code

    def get_code(loader: SourceFileLoader, module: str) -> CodeType | None:
        if not (is_users(loader.path) or module.partition(".")[0] in packages):
            return cached(loader, module)
        code = loader.get_data(loader.path)
        report(Import(module, os.path.abspath(loader.path), hashlib.sha256(code).hexdigest()))
        return loader.source_to_code(code, loader.path)

    SourceFileLoader.get_code = get_code  # type: ignore[assignment, method-assign]


def _locate(module: str, search: Sequence[str]) -> str | None:
    """The file that importing a module would run, found without running any."""
    parts = module.split(".")
    files = (Path(*parts, "__init__.py"), Path(*parts[:-1], f"{parts[-1]}.py"))
    found = (os.path.join(folder, file) for folder in search for file in files)
    return next(filter(os.path.isfile, found), None)
