"""Inside a worker: seeing which modules and files the user's code depends on.

Python tells an audit hook of each file that is opened, and asks a finder about each import.
"""

import ast
import importlib.util
import inspect
import os
import re
import sys
import sysconfig
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any

from lmsolve.sweeps.store import sources
from lmsolve.sweeps.store.sources import Source, Use

MOST_TEXTS = 5000  # of a module, that are tried as names of files

_OPENING = {"open", "sqlite3.connect", "ctypes.dlopen"}
_LISTING = {"os.listdir", "os.scandir"}
_SCRATCH = {"tempfile.mkstemp", "tempfile.mkdtemp"}
_EVENTS = _OPENING | _LISTING | _SCRATCH
_SYSTEM = ("/dev/", "/etc/", "/proc/", "/run/", "/sys/", "/usr/share/zoneinfo/")
_COMPILED = re.compile(r"\.(pyc|nbi|nbc)\b")  # Python's and numba's caches
_STDLIB = os.path.join(sysconfig.get_path("stdlib"), "")


class Tracer:
    """Reports each source once, before it is used, so that a later edit never goes unseen."""

    def __init__(self, report: Callable[[Source], None]) -> None:
        self._report = report
        self._packages: set[str] = set()
        self._homes: tuple[str, ...] = ()  # of those packages
        self._seen: set[tuple[Use, str]] = set()
        self._scratch: set[Path] = set()
        self._cwd, self._search = os.getcwd(), list(sys.path)
        self._inside = threading.local()

    def watch(self, packages: frozenset[str]) -> None:
        """From now on. These `packages` count as the user's even if they are installed."""
        self._packages |= packages
        if self not in sys.meta_path:
            sys.meta_path.insert(0, self)
            sys.addaudithook(self._audit)

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        """Ask Python's own finders for a module, and note their answer."""
        with self._unwatched() as was_watched:
            later = sys.meta_path[sys.meta_path.index(self) + 1 :]
            finders = (each for each in later if hasattr(each, "find_spec"))
            spec = next(filter(None, (f.find_spec(name, path, target) for f in finders)), None)
            if was_watched:
                self._imported(name, spec, path or sys.path)
        return spec

    def _imported(self, name: str, spec: ModuleSpec | None, search: Sequence[str]) -> None:
        if spec is None:
            if self._user_asks():  # libraries try many modules that they can do without
                self._report(Source("imported", name))
                added = [folder for folder in search if folder not in self._search]
                for place in sources.places(name.rpartition(".")[2], added):
                    self._note("read", place)
        elif spec.has_location and spec.origin:
            if name.partition(".")[0] in self._packages:
                self._homes += tuple(spec.submodule_search_locations or [spec.origin])
            if self._is_users(spec.origin):
                self._report(Source("imported", name, sources.state_of(spec.origin)))

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event not in _EVENTS or isinstance(arguments[0], int):
            return
        with self._unwatched() as was_watched:
            if was_watched:
                self._used(event, os.fsdecode(arguments[0] or "."), arguments)

    def _used(self, event: str, path: str, arguments: tuple[Any, ...]) -> None:
        writes = event == "open" and arguments[2] & os.O_WRONLY
        if event in _SCRATCH:
            self._scratch.add(Path(path))
        elif _COMPILED.search(os.path.basename(path)):
            self._refuse_stale_code(path)
        elif not self._is_users(path):
            return
        elif event in _LISTING:
            if self._user_asks():
                self._note("listed", path)
        elif self._note("written" if writes else "read", path) and path.endswith(".py"):
            for source in sources.named(_texts_in(path), os.path.dirname(os.path.abspath(path))):
                self._report(source)

    def _note(self, use: Use, path: str) -> bool:
        """Report a file, and say whether it is new."""
        if os.getcwd() != self._cwd:  # a relative name must mean the same to the store
            path = os.path.abspath(path)
        if new := (use, path) not in self._seen:
            self._seen.add((use, path))
            self._report(Source.now(use, path))
        return new

    def _refuse_stale_code(self, path: str) -> None:
        """Have the user's modules compiled afresh, as Python does when their cache is missing.

        That cache misses an edit which keeps a file's size and comes within a second of the last.
        """
        with suppress(ValueError):  # no cache of Python's
            if path.endswith(".pyc") and self._is_users(importlib.util.source_from_cache(path)):
                raise FileNotFoundError(path)

    def _is_users(self, path: str) -> bool:
        path = os.path.abspath(path)
        if path.startswith(self._homes):
            return True
        if path.startswith(_SYSTEM) or not sources.is_users(path):
            return False
        return self._scratch.isdisjoint([Path(path), *Path(path).parents])

    def _user_asks(self) -> bool:
        """Is the nearest caller the user's code, leaving Python's and this module's aside?"""
        frame = inspect.currentframe()
        while frame := frame and frame.f_back:
            file = frame.f_code.co_filename
            if not file.startswith((__file__, "<frozen", _STDLIB)) or "site-packages" in file:
                return self._is_users(file)
        return False

    @contextmanager
    def _unwatched(self) -> Iterator[bool]:
        """The files that the tracer itself opens are no sources. Yields False if it is nested."""
        outer = getattr(self._inside, "busy", False)
        self._inside.busy = True
        try:
            yield not outer
        finally:
            self._inside.busy = outer


def _texts_in(module: str) -> list[str]:
    """The strings that stand in a module's code, with * for what an f-string leaves open."""
    try:
        nodes = ast.walk(ast.parse(Path(module).read_bytes()))
    except (OSError, SyntaxError, ValueError):  # which the import itself will report
        return []
    texts = []
    for node in nodes:
        if isinstance(node, ast.JoinedStr):
            parts = (part.value if isinstance(part, ast.Constant) else "*" for part in node.values)
            texts.append("".join(map(str, parts)))
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            is_suffix = re.fullmatch(r"\.\w+", node.value)
            texts += [node.value, f"*{node.value}"] if is_suffix else [node.value]
    return sorted(texts, key=lambda text: "." not in text)[:MOST_TEXTS]
