"""How a model is laid out in its file: arrays of integers and floats, and a JSON header."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lmsolve.errors import InputError
from lmsolve.files import StrPath
from lmsolve.languages import NO_LANGUAGE, Language
from lmsolve.lm import archive
from lmsolve.lm.archive import Arrays, digest, refusing
from lmsolve.lm.components import WHOLE, Catalogue, Component
from lmsolve.lm.letters import LetterModel
from lmsolve.lm.ngram import NGram
from lmsolve.lm.packing import Packer, Unpacker
from lmsolve.lm.spelling import Derived, SpellingModel
from lmsolve.lm.symbols import Codec
from lmsolve.lm.words import MAX_WORD_ORDER, WordModel
from lmsolve.text import category_key, is_letter

FORMAT = 3
_FIELDS = ("ngram", "tokens", "emission", "weight", "lean", "trust")  # each is stored by name

Layout = dict[str, Any]


class Parts(NamedTuple):
    words: WordModel
    spelling: SpellingModel
    novelty: float


class Stored(NamedTuple):
    parts: Parts
    provenance: dict[str, Any]
    fingerprint: str
    format: int


def fingerprint(parts: Parts) -> str:
    return digest(*_pack(parts))


def write(path: StrPath, parts: Parts, provenance: Mapping[str, Any], force: bool = False) -> str:
    """Save a model, and give its fingerprint."""
    layout, arrays = _pack(parts)
    header = {
        "format": FORMAT,
        "layout": layout,
        "provenance": provenance,
        "fingerprint": (found := digest(layout, arrays)),
        "unlisted_mass": parts.spelling.unlisted_mass,
    }
    header["checksum"] = digest(header, {})
    arrays["header"] = np.frombuffer(json.dumps(header, sort_keys=True).encode(), np.uint8)
    archive.write(path, arrays, force)
    return found


def read(path: StrPath) -> Stored:
    """The file's hashes are checked now, and each part's structure before it is first used."""
    file = archive.read(path)
    with refusing(path):
        arrays = file if file.sealed else dict(file)
    try:
        header = json.loads(arrays["header"].tobytes())
        newer = header["format"] > FORMAT
    except archive.MALFORMED as error:
        raise InputError(f"{path} is not an lmsolve model") from error
    if newer:
        raise InputError(f"{path} has a newer format, {header['format']}: upgrade lmsolve")
    with refusing(path):
        layout = header["layout"]
        if header.pop("checksum") != digest(header, {}):
            raise InputError("its header does not match its checksum")
        if not file.sealed:
            contents = {name: array for name, array in arrays.items() if name != "header"}
            if header["fingerprint"] != digest(layout, contents):
                raise InputError("its contents do not match its fingerprint")
        if not 0 < header["unlisted_mass"] <= 1 or not 0 <= layout["novelty"] <= 1:
            raise InputError("a probability is out of range")
        spelling = _spelling(layout, Unpacker(arrays), header["unlisted_mass"])
        listing = layout["words"] if header["format"] >= 3 else _upgraded(layout, arrays)
        catalogue = _StoredCatalogue(str(path), listing, arrays, spelling.vocabulary.size)
        provenance = dict(header["provenance"])
    if len(catalogue) == 1 or not file.sealed:  # there is nothing to gain by waiting
        catalogue.unpack_all()
    parts = Parts(WordModel(catalogue), spelling, layout["novelty"])
    return Stored(parts, provenance, header["fingerprint"], header["format"])


def _pack(parts: Parts) -> tuple[Layout, Arrays]:
    packer, listed, derived = Packer(), parts.spelling.vocabulary, parts.spelling.derived
    packer.vocabulary("vocabulary", listed)
    packer.vocabulary("derived", derived.vocabulary)
    packer.array("derived.probability", derived.probability)
    packer.ngram("letters", parts.spelling.letters.ngram)
    layout = {
        "symbols": listed.codec.symbols,
        "novelty": parts.novelty,
        "words": _pack_words(parts.words.catalogue, packer),
    }
    if listed.codec.language != NO_LANGUAGE:  # whole, so that a change to the table alters no model
        layout["language"] = asdict(listed.codec.language)
    if parts.spelling.postponed:
        layout["postponed"] = True
    return layout, packer.arrays


def _pack_words(catalogue: Catalogue, packer: Packer) -> Layout:
    """What categories share is stored once, and each component names the parts that it has."""
    names: dict[tuple[str, int], str] = {}

    def named(field: str, part: Any) -> str:
        if (field, id(part)) not in names:
            name = names[field, id(part)] = f"{field}{sum(f == field for f, _ in names)}"
            (packer.ngram if field == "ngram" else packer.array)(name, part)
        return names[field, id(part)]

    def entry(component: Component) -> dict[str, str]:
        parts = {field: getattr(component, field) for field in _FIELDS}
        stored = {field: named(field, part) for field, part in parts.items() if part is not None}
        return {"name": component.name, **stored}

    categories = {name: list(map(entry, components)) for name, components in catalogue.items()}
    return {"order": catalogue.order, "nodes": catalogue.nodes, "categories": categories}


def _upgraded(layout: Layout, arrays: Mapping[str, NDArray[Any]]) -> Layout:
    """In formats 1 and 2, a category has the whole model's components with some other n-grams."""
    whole, swaps = [], []
    for k, entry in enumerate(layout["components"]):
        columns = {field: f"words{k}.{field}" for field in ("tokens", "emission", "weight")}
        whole.append({"name": entry["name"], "ngram": f"words{k}", **columns})
        own = enumerate(entry["categories"])
        swaps.append({category_key(c): {"ngram": f"words{k}.category{i}"} for i, c in own})
    categories = {
        name: [entry | swap.get(name, {}) for entry, swap in zip(whole, swaps, strict=True)]
        for name in {WHOLE}.union(*swaps)
    }
    ngrams = {entry["ngram"] for entries in categories.values() for entry in entries}
    return {"nodes": sum(len(arrays[f"{n}.symbol"]) for n in ngrams), "categories": categories}


def _spelling(layout: Layout, unpacker: Unpacker, unlisted_mass: float) -> SpellingModel:
    codec = Codec(str(layout["symbols"]), Language(**layout.get("language", {})))
    if not all(map(is_letter, codec.alphabet)):
        raise InputError("the alphabet holds more than letters and the apostrophe")
    vocabulary = unpacker.vocabulary("vocabulary", codec)
    letters = LetterModel(codec, unpacker.ngram("letters"))
    if letters.ngram.size != codec.size:
        raise InputError("the letter model does not match the alphabet")
    derived = Derived(unpacker.vocabulary("derived", codec), unpacker.floats("derived.probability"))
    derived.check(vocabulary)
    return SpellingModel(vocabulary, letters, derived, unlisted_mass, "postponed" in layout)


class _StoredCatalogue(Catalogue):
    """Unpacks and checks a category's components when they are first asked for."""

    def __init__(
        self, path: str, listing: Layout, arrays: Mapping[str, NDArray[Any]], size: int
    ) -> None:
        super().__init__(dict.fromkeys([WHOLE, *listing["categories"]], ()))
        self._path, self._listing, self._arrays, self._size = path, listing, arrays, size
        self._parts: dict[tuple[str, str], Any] = {}
        self._checked: set[tuple[Any, ...]] = set()
        self._order = range(MAX_WORD_ORDER + 1)[listing.get("order", MAX_WORD_ORDER)]
        self.nodes = range(2**31)[listing["nodes"]]

    def __reduce__(self) -> tuple[Any, ...]:
        if not self._arrays:
            return super().__reduce__()
        return _StoredCatalogue, (self._path, self._listing, self._arrays, self._size)

    def unpack_all(self) -> None:
        """And let go of the file's bytes."""
        list(self.values())
        self._arrays = {}

    @cached_property
    def order(self) -> int:
        return self._order if self._arrays else super().order

    def __getitem__(self, category: str) -> Sequence[Component]:
        with self.lock:
            if not self._components[category]:
                with refusing(self._path):
                    components = tuple(map(self._component, self._listing["categories"][category]))
                    self._check(components)
                self._components[category] = components
            return self._components[category]

    def _component(self, entry: dict[str, str]) -> Component:
        unpacker, parts = Unpacker(self._arrays), self._parts
        names = [(field, entry[field]) for field in _FIELDS if field in entry]
        for field, name in names:
            if (field, name) not in parts:
                unpack = {"ngram": unpacker.ngram, "tokens": unpacker.ints}.get(
                    field, unpacker.floats
                )
                part = unpack(name)
                as_it_is = isinstance(part, NGram) and "lean" not in entry
                parts[field, name] = self.forest.plant(part) if as_it_is else part  # type: ignore[arg-type]
        return Component(str(entry["name"]), **{field: parts[field, name] for field, name in names})

    def _check(self, components: Sequence[Component]) -> None:
        if not components or any(c.ngram.order > self._order for c in components):
            raise InputError("a word n-gram is missing or has the wrong order")
        for c in components:
            alike = c.ngram.size, c.ngram.order, *(id(getattr(c, f)) for f in _FIELDS[1:])
            if alike not in self._checked:
                c.check(self._size)
                self._checked.add(alike)
