"""Digests of all that a stored game depends on. What has no safe digest gets a key for one run."""

import hashlib
import os
import uuid
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import cloudpickle

from lmsolve import corpus, files, loading
from lmsolve.corpus import Corpus
from lmsolve.lm.model import Model
from lmsolve.sweeps import players
from lmsolve.sweeps.names import is_plain
from lmsolve.sweeps.plan import Sweep
from lmsolve.sweeps.settings import Recipe
from lmsolve.sweeps.sources import PACKAGE
from lmsolve.sweeps.splits import Split
from lmsolve.sweeps.workers import pack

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
    return pickled(settings) if vouched else once()


def pickled(value: object) -> str:
    """The digest of an object as a worker gets it, less the random tag of each class."""
    packed = pack(value)
    for tag in list(getattr(cloudpickle.cloudpickle, "_DYNAMIC_CLASS_TRACKER_BY_ID", ())):
        packed = packed.replace(tag.encode(), b"")
    return hashlib.sha256(packed).hexdigest()


def file_digest(path: files.StrPath) -> str:
    return hashlib.sha256(files.read_bytes(path)).hexdigest()


def scorer(name: object) -> object:
    """A neural model's folder is too large to read, so its files' sizes and times stand for it."""
    if not (isinstance(name, str) and os.path.isdir(name)):
        return None
    found = sorted(path for path in Path(name).rglob("*") if path.is_file())
    return [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in found]


class ModelKeys:
    """The key of each recipe's model, from its inputs alone. Each input is read once."""

    def __init__(self, sweep: Sweep, split: Split) -> None:
        self._sweep, self._split = sweep, key(split.training)
        self._digests: dict[object, object] = {}

    def __call__(self, recipe: Recipe) -> str:
        sweep, base = self._sweep, players.base(recipe, self._sweep)
        if not players.trains(recipe, sweep):
            novelty = None if players.ready_model(recipe) else recipe.novelty
            return key(self._model(base), novelty)
        return key(
            base and self._model(base),
            [self._corpus(source) for source in recipe.train] if recipe.train else self._split,
            recipe.given(*players.READING, *players.LEARNING),
            (recipe.size, sweep.seed, sweep.secrets.encoding, sweep.secrets.language),
        )

    def _model(self, name: Model | str | None) -> object:
        if isinstance(name, Model):
            return name.fingerprint
        path = loading.model_file(name, self._sweep.folder)
        if ("model", path) not in self._digests:
            self._digests["model", path] = file_digest(path) if path.exists() else once()
        return self._digests["model", path]

    def _corpus(self, source: Any) -> object:
        if isinstance(source, Corpus):
            return source.digest, repr(source.language)
        place = source if isinstance(source, str) else id(source)
        if place not in self._digests:
            self._digests[place] = self._contents(source)
        return self._digests[place]

    def _contents(self, source: Any) -> object:
        if corpus.is_named(source):
            return corpus.read(source).digest
        if isinstance(source, str):  # a name's ending says how the file is read
            paths = corpus.paths(self._sweep.source(source))
            return [(Path(path).suffixes, file_digest(path)) for path in paths]
        listed = dict(source) if isinstance(source, Mapping) else list(source)
        return key(listed) if is_plain(listed) else pickled(listed)
