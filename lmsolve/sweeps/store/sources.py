"""The user's modules and data files on which games depend, and whether they have changed since.

`play/workers/tracing.py` finds them as the user's code runs.
"""

import glob
import hashlib
import os
import re
import sys
import sysconfig
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import product
from pathlib import Path
from typing import Literal, NamedTuple, Self

Use = Literal["imported", "read", "listed", "named", "written"]

PACKAGE = Path(__file__).parents[2]
LARGEST_HASHED = 2**26  # bytes; a larger file goes by its size and time

_OURS_AND_PYTHONS = (os.path.join(PACKAGE, ""), os.path.join(sysconfig.get_path("stdlib"), ""))
_SITES = {"site-packages", "dist-packages"}
_FILE_NAME = re.compile(r"\S*[\w*]\.[A-Za-z]\w*")
# Scripts often name these, and no compiled library loads its data from them.
_DOCUMENTS = (".html", ".ipynb", ".log", ".md", ".pdf", ".png", ".py", ".svg", ".tex", ".toml")
_TEXTS = (".csv", ".json", ".jsonl", ".tsv", ".txt")  # too common for a pattern to mean them all


class Source(NamedTuple):
    """One thing that the user's code used, and the state that it was in: None if it was missing.

    imported  a module, by its name
    read      a file that Python opened
    listed    a folder whose names were looked through
    named     a file whose name stands in the code or the settings. Libraries in C or Rust, such
              as safetensors, open files without Python's knowledge, so this is all that shows them
    written   a file that was written, which says that its name meant an output
    """

    use: Use
    name: str
    state: str | None = None

    @classmethod
    def now(cls, use: Use, path: str) -> Self:
        return cls(use, path, state_of(path, use))

    def has_changed(self, search: Sequence[str]) -> bool:
        """`search` is the folders from which a worker would import today."""
        if self.use == "imported":  # if it is not found there, the file that was read will tell
            path = locate(self.name, search)
            return path is not None and state_of(path) != self.state
        return self.use != "written" and state_of(self.name, self.use) != self.state


def state_of(path: str, use: Use = "read") -> str | None:
    """A digest of a file or a listing. A file that is only named may be huge, and is not read."""
    with suppress(OSError, ValueError):
        if use == "listed":
            names = sorted(set(os.listdir(path)) - {"__pycache__"})
            return hashlib.sha256(ascii(names).encode()).hexdigest()
        if use == "written" or not os.path.isfile(path):
            return None
        status = os.stat(path)
        if use == "named" or status.st_size > LARGEST_HASHED:
            return f"{status.st_size} bytes at {status.st_mtime_ns}"
        with open(path, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    return None


def named(texts: Iterable[str], home: str) -> Iterator[Source]:
    """The files that these texts may name, counted from the working folder or from `home`.

    A folder stands for the files in it, unless it is one that holds everything else too.
    A pattern such as `step*.safetensors` stands for the files that fit it.
    """
    crowded = {Path(tempfile.gettempdir()), Path.cwd(), Path(home), *Path(home).parents}
    for text, start in product(dict.fromkeys(texts), ("", home)):
        path = os.path.join(start, os.path.expanduser(text) if text.isprintable() else "")
        found = []
        if os.path.isdir(path) and Path(os.path.abspath(path)) not in crowded:
            with suppress(OSError):
                found = [entry.path for entry in os.scandir(path) if entry.is_file()]
        elif "*" in text:
            if _FILE_NAME.fullmatch(text) and not text.endswith(_TEXTS):
                found = glob.glob(glob.escape(path).replace("[*]", "*"))
        elif os.path.isfile(path) or _FILE_NAME.fullmatch(text):
            found = [path]
        yield from (Source.now("named", each) for each in found if not each.endswith(_DOCUMENTS))


def search_path(folder: str) -> list[str]:
    """Where a worker looks for modules: in `folder` too, after those that are installed."""
    return [*map(os.path.abspath, sys.path), os.path.abspath(folder)]


def locate(module: str, search: Iterable[str]) -> str | None:
    """The file that importing a module would run, found without running any."""
    return next(filter(os.path.isfile, places(module, search)), None)


def places(module: str, search: Iterable[str]) -> Iterator[str]:
    """Each file that could hold a module, in the order in which Python tries them."""
    for folder in search:
        stem = os.path.join(folder, *module.split("."))
        yield from (os.path.join(stem, "__init__.py"), f"{stem}.py")


def is_users(path: str) -> bool:
    """Is this file neither Python's, nor lmsolve's, nor part of an installed library?"""
    path = os.path.abspath(path)
    if path.startswith(_OURS_AND_PYTHONS) or _SITES.intersection(path.split(os.sep)):
        return False
    file = Path(path)
    return not any(each.name in _installed(each.parent) for each in (file, *file.parents))


@cache
def _installed(folder: Path) -> set[str]:
    """The files and folders that pip has put in a folder, as it does with `--target`."""
    records = (record.read_text("utf-8") for record in folder.glob("*.dist-info/RECORD"))
    return {name for record in records for name in re.findall(r"^[^/,\n]+", record, re.M)}
