"""The one place that turns a model's name into the model."""

import csv
import hashlib
import logging
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from lmsolve import __version__, languages
from lmsolve.errors import InputError
from lmsolve.files import StrPath
from lmsolve.languages import Language
from lmsolve.lm.model import Model

ENGLISH = "english"
# How a language's model is trained. In Italian text from another source, 1% to 6% of the
# words are unlisted; a higher order or derived words gain under 1% in bits, and slow the build.
RECIPE: dict[str, Any] = {"letter_order": 6, "novelty": 0.03, "derive": False}
EDITION = 2  # of the words that `corpus.frequencies` gives: raise it, and cached models are rebuilt

log = logging.getLogger("lmsolve")


def load(path: StrPath | None = None, folder: StrPath = "") -> Model:
    """The model in a file or, if there is no such file in `folder`, the one of that name.

    A name is `english`, which is the default, or a language such as `es`. A language's model is
    built on first use and kept in the user's cache folder.
    """
    found = _resolve(path, folder)
    return _cached(found) if isinstance(found, Language) else Model.read(found)


def model_file(path: StrPath | None = None, folder: StrPath = "") -> Path:
    """The file that `load` reads. A language's is built if it is missing."""
    found = _resolve(path, folder)
    if not isinstance(found, Language):
        return found
    if not _cache_file(found).exists():
        _cached(found)
    return _cache_file(found)


def bundled_phrases(model: Model) -> list[str]:
    """The everyday phrases that ship with lmsolve, if a model or one of its bases learnt them."""
    data, provenance = _bundled("corpora/everyday.csv").read_bytes(), model.provenance
    sha256 = hashlib.sha256(data).hexdigest()
    while isinstance(provenance, Mapping):
        if any(source.get("sha256") == sha256 for source in provenance.get("sources", ())):
            return [row["phrase"] for row in csv.DictReader(data.decode().splitlines())]
        provenance = provenance.get("base", "")
    return []


def _bundled(path: str) -> Path:
    """models/ and corpora/ are installed inside the package, and in a clone lie beside it."""
    package = Path(__file__).parent
    return (package if (package / "models").exists() else package.parent) / path


def _resolve(name: StrPath | None, folder: StrPath) -> Path | Language:
    if name is None:
        return _bundled("models/english.npz")
    file = Path(folder, name)
    if not isinstance(name, str) or (os.path.exists(file) and not os.path.isdir(file)):
        return file
    if name.lower() == ENGLISH:
        return _resolve(None, folder)
    if language := languages.find(name):
        return language
    cause = "Is a directory" if os.path.isdir(file) else "No such file"
    names = ", ".join([ENGLISH, *languages.table()])
    raise InputError(f"{file}: {cause}, and no model has that name. The names are {names}")


def _cache_file(language: Language) -> Path:
    import platformdirs

    folder = os.environ.get("LMSOLVE_CACHE") or platformdirs.user_cache_dir("lmsolve", False)
    # Whatever would change the model leads to another file.
    recipe = hashlib.sha256(f"{__version__} {RECIPE} {EDITION} {language!r}".encode()).hexdigest()
    return Path(folder, f"{language.code}-{recipe[:8]}.npz")


def _cached(language: Language) -> Model:
    """Processes that build at once make the same model, and each puts a whole file in place."""
    file = _cache_file(language)
    with suppress(InputError):  # it is missing or damaged
        if (model := Model.read(file)).language == language:
            return model
    model = _build(language)
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        model.save(file, force=True)
    except (OSError, InputError) as error:
        log.warning("cannot keep the model: %s. LMSOLVE_CACHE names another folder", error)
    return model


def _build(language: Language) -> Model:
    from lmsolve.corpus.frequencies import PREFIX
    from lmsolve.training import train

    log.info("building the %s model; later runs load it at once", language.name)
    return train(PREFIX + language.code, progress=True, **RECIPE)
