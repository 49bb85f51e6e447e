"""Which of the user's modules a worker ran, so that its games are kept only while they stand."""

import hashlib
import os
import re
import sysconfig
from collections.abc import Callable, Container, Sequence
from functools import cache
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType
from typing import NamedTuple

PACKAGE = Path(__file__).parents[2]
_OURS_AND_PYTHONS = (os.path.join(PACKAGE, ""), os.path.join(sysconfig.get_path("stdlib"), ""))
_SITES = {"site-packages", "dist-packages"}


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
    if not isinstance(path, str) or os.path.abspath(path).startswith(_OURS_AND_PYTHONS):
        return False
    file = Path(os.path.abspath(path))
    if _SITES.intersection(file.parts):
        return False
    return not any(each.name in _installed(each.parent) for each in (file, *file.parents))


@cache
def _installed(folder: Path) -> set[str]:
    """The files and folders that pip has put in a folder, as it does with `--target`."""
    records = (record.read_text("utf-8") for record in folder.glob("*.dist-info/RECORD"))
    return {name for record in records for name in re.findall(r"^[^/,\n]+", record, re.M)}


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
