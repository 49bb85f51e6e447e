"""How a model is laid out in its file: arrays of integers and floats, and a JSON header."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lmsolve.errors import InputError
from lmsolve.files import StrPath
from lmsolve.languages import NO_LANGUAGE, Language
from lmsolve.lm import archive
from lmsolve.lm.archive import MALFORMED, Arrays, digest
from lmsolve.lm.letters import LetterModel
from lmsolve.lm.ngram import NGram
from lmsolve.lm.spelling import Derived, SpellingModel
from lmsolve.lm.symbols import Codec, Floats, Ints
from lmsolve.lm.vocabulary import Vocabulary
from lmsolve.lm.words import Component, WordModel
from lmsolve.text import is_letter

FORMAT = 2  # adds the language; a model with none is written in format 1, which 0.1 reads too


class Parts(NamedTuple):
    words: WordModel
    spelling: SpellingModel
    novelty: float


class Stored(NamedTuple):
    parts: Parts
    provenance: dict[str, Any]
    fingerprint: str


def format_of(parts: Parts) -> int:
    return 1 if parts.spelling.vocabulary.codec.language == NO_LANGUAGE else FORMAT


def fingerprint(parts: Parts) -> str:
    return digest(*_pack(parts))


def write(path: StrPath, parts: Parts, provenance: Mapping[str, Any], force: bool = False) -> None:
    layout, arrays = _pack(parts)
    header = {
        "format": format_of(parts),
        "layout": layout,
        "provenance": provenance,
        "fingerprint": digest(layout, arrays),
        "unlisted_mass": parts.spelling.unlisted_mass,
    }
    header["checksum"] = digest(header, {})
    arrays["header"] = np.frombuffer(json.dumps(header, sort_keys=True).encode(), np.uint8)
    archive.write(path, arrays, force)


def read(path: StrPath) -> Stored:
    arrays = archive.read(path)
    try:
        header = json.loads(arrays.pop("header").tobytes())
        newer = header["format"] > FORMAT
    except MALFORMED as error:
        raise InputError(f"{path} is not an lmsolve model") from error
    if newer:
        raise InputError(f"{path} has a newer format, {header['format']}: upgrade lmsolve")
    try:
        if header.pop("checksum") != digest(header, {}):
            raise InputError("its header does not match its checksum")
        if header["fingerprint"] != digest(header["layout"], arrays):
            raise InputError("its contents do not match its fingerprint")
        if not 0 < header["unlisted_mass"] <= 1 or not 0 <= header["layout"]["novelty"] <= 1:
            raise InputError("a probability is out of range")
        parts = _unpack(header["layout"], arrays, header["unlisted_mass"])
        return Stored(parts, dict(header["provenance"]), header["fingerprint"])
    except MALFORMED as error:
        raise InputError(f"{path} has been altered or damaged: {error}") from error


def _pack(parts: Parts) -> tuple[dict[str, Any], Arrays]:
    arrays: Arrays = {}

    def put(name: str, array: NDArray[Any]) -> None:
        if array.dtype.kind == "f":  # few distinct values, as a rule: store each once
            arrays[f"{name}.values"], array = np.unique(array, return_inverse=True)
        arrays[name] = array.astype(np.min_scalar_type(array.max(initial=0)))

    def put_ngram(name: str, ngram: NGram) -> None:
        put(f"{name}.children", np.diff(ngram.first[: ngram.levels[-1].start + 1]))
        put(f"{name}.symbol", ngram.symbol)
        put(f"{name}.share", ngram.share)

    listed, derived = parts.spelling.vocabulary, parts.spelling.derived
    for name, vocabulary in (("vocabulary", listed), ("derived", derived.vocabulary)):
        put(f"{name}.codes", vocabulary.codes)
        put(f"{name}.counts", vocabulary.counts)
    put("derived.probability", derived.probability)
    put_ngram("letters", parts.spelling.letters.ngram)
    components = parts.words.components
    for k, component in enumerate(components):
        put_ngram(f"words{k}", component.ngram)
        for field in ("tokens", "emission", "weight"):
            put(f"words{k}.{field}", getattr(component, field))
        for i, ngram in enumerate(component.by_category.values()):
            put_ngram(f"words{k}.category{i}", ngram)
    layout = {
        "symbols": listed.codec.symbols,
        "novelty": parts.novelty,
        "components": [{"name": c.name, "categories": list(c.by_category)} for c in components],
    }
    if listed.codec.language != NO_LANGUAGE:  # whole, so that a change to the table alters no model
        layout["language"] = asdict(listed.codec.language)
    if parts.spelling.postponed:
        layout["postponed"] = True
    return layout, arrays


def _unpack(layout: Mapping[str, Any], arrays: Arrays, unlisted_mass: float) -> Parts:
    def take(name: str, kind: str = "u") -> NDArray[Any]:
        array = arrays.pop(name)
        if array.ndim != 1 or array.dtype.kind != kind:
            raise InputError(f"{name} has the wrong type")
        return array

    def ints(name: str) -> Ints:
        return take(name).astype(np.int32)

    def floats(name: str) -> Floats:
        values: Floats = take(f"{name}.values", "f").astype(np.float64)[take(name)]
        return values

    def ngram(name: str) -> NGram:
        symbol, children = ints(f"{name}.symbol"), ints(f"{name}.children")
        first = np.zeros(len(symbol) + 1, np.int32)
        first[0], first[1 : len(children) + 1] = 1, children
        return NGram(np.cumsum(first, out=first), symbol, floats(f"{name}.share"))

    def words(name: str) -> Vocabulary:
        vocabulary = Vocabulary(
            codec, take(f"{name}.codes").astype(np.uint8), ints(f"{name}.counts")
        )
        vocabulary.check()
        return vocabulary

    codec = Codec(str(layout["symbols"]), Language(**layout.get("language", {})))
    if not all(map(is_letter, codec.alphabet)):
        raise InputError("the alphabet holds more than letters and the apostrophe")
    vocabulary = words("vocabulary")
    letters = LetterModel(codec, ngram("letters"))
    letters.ngram.check()
    if letters.ngram.size != codec.size:
        raise InputError("the letter model does not match the alphabet")
    components = [
        Component(
            str(entry["name"]),
            ngram(f"words{k}"),
            ints(f"words{k}.tokens"),
            floats(f"words{k}.emission"),
            floats(f"words{k}.weight"),
            {str(c): ngram(f"words{k}.category{i}") for i, c in enumerate(entry["categories"])},
        )
        for k, entry in enumerate(layout["components"])
    ]
    for component in components:
        component.check(vocabulary.size)
    derived = Derived(words("derived"), floats("derived.probability"))
    derived.check(vocabulary)
    spelling = SpellingModel(vocabulary, letters, derived, unlisted_mass, "postponed" in layout)
    return Parts(WordModel(components), spelling, layout["novelty"])
