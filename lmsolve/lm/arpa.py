"""Models to and from ARPA files, the form in which KenLM and SRILM keep n-grams."""

import gzip
import logging
from contextlib import nullcontext
from hashlib import sha256
from pathlib import Path

import numpy as np

from lmsolve import files, text
from lmsolve.errors import InputError
from lmsolve.files import StrPath
from lmsolve.lm.arpa_text import blocks, parse
from lmsolve.lm.backoff import LEFT_OUT, NEVER, Section, forbid_empty, ngram_of, sections_of
from lmsolve.lm.letters import LetterModel
from lmsolve.lm.model import Model
from lmsolve.lm.ngram import NGram
from lmsolve.lm.smoothing import KneserNey
from lmsolve.lm.symbols import END, FIRST, MARKERS, START, UNKNOWN, Codec, Ints
from lmsolve.lm.vocabulary import Vocabulary
from lmsolve.lm.words import MAX_WORD_ORDER, Component, WordModel

_ORDER = 6  # of the letter model that is fitted to an imported vocabulary
_UNSEEN_LETTER = 1e-7  # for a file that keeps nothing for `<unk>`
_NOVELTY = 0.01  # likewise

log = logging.getLogger("lmsolve")


def export_arpa(model: Model, path: StrPath, part: str = "words") -> None:
    """Write `letters`, `words`, or a word component by name or number. A .gz name packs it.

    Words are written as at novelty 0, since the format has no place for unlisted spellings.
    """
    if part == "letters":
        names, ngram = [*MARKERS, *model.codec.symbols], model.letters.ngram
    else:
        names, ngram = _word_ngram(model, part)
    sections = sections_of(ngram)
    if part != "letters":
        forbid_empty(sections)
    packed = str(path).lower().endswith(".gz")
    with (
        files.replacing(path) as raw,
        gzip.GzipFile("", "wb", 6, raw, mtime=0) if packed else nullcontext(raw) as file,
    ):
        for block in blocks(names, sections):
            file.write(block.encode())


def import_arpa(path: StrPath, base: Model | None = None, novelty: float | None = None) -> Model:
    """The model in an ARPA file. With a `base`, the file replaces that model's words or letters.

    A file whose symbols are all single characters is a letter n-gram, and needs a base. Symbols
    that the model cannot hold are left out, and every context is scaled to sum to 1 again.
    """
    data = files.read_bytes(path)
    contents = files.decode(data, str(path))
    try:
        names, sections = parse(contents)
        if all(len(name) == 1 for name in names if name not in MARKERS):
            if base is None:
                raise InputError("a letter n-gram lists no words: give a base model that does")
            vocabulary, words = base.vocabulary, base.words
            letters = _letter_model(names, sections, base.codec)
        else:
            vocabulary, words = _word_model(names, sections, base.codec if base else None)
            spellings = vocabulary.codec, vocabulary.codes, vocabulary.lengths()
            letters = base.letters if base else LetterModel.fit(*spellings, _ORDER, KneserNey())
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    if novelty is None:
        unknown = sections[0].probability[names.index("<unk>")] if "<unk>" in names else 0
        novelty = base.novelty if base else float(unknown) if unknown > NEVER else _NOVELTY
    source = {"name": Path(path).name, "sha256": sha256(data).hexdigest()}
    provenance = {"kind": "arpa", "sources": [source | {"lines": data.count(b"\n")}]}
    based = {"base": base.fingerprint} if base else {}
    return Model.of(vocabulary, words, letters, novelty, provenance | based)


def _word_ngram(model: Model, part: str) -> tuple[list[str], NGram]:
    components = model.words.components
    chosen = [c for i, c in enumerate(components, 1) if part in (c.name, str(i), "words")]
    if len(chosen) != 1:
        names = ", ".join(f"{i} ({c.name})" for i, c in enumerate(components, 1))
        raise InputError(f"an ARPA file holds one n-gram: choose a part from letters, {names}")
    component = chosen[0]
    ids = np.flatnonzero((component.tokens != UNKNOWN) | (np.arange(len(component.tokens)) < FIRST))
    ngram, tokens = component.ngram, component.tokens[ids]
    if ngram.order == 1:
        ngram = NGram.of(ngram.unigram[tokens] * component.emission[ids])
    elif len(ids) == ngram.size:
        ids = ids[np.argsort(tokens)]
    else:
        raise InputError(f"{component.name} predicts classes of words, which ARPA cannot hold")
    spelled = [*MARKERS, *model.vocabulary]
    return [spelled[i] for i in ids], ngram


def _letter_model(names: list[str], sections: list[Section], codec: Codec) -> LetterModel:
    codes = {name: code for code, name in enumerate([*MARKERS, *codec.symbols])}
    symbols = np.array([codes.get(name, LEFT_OUT) for name in names], np.int32)
    if symbols.max() < FIRST:
        raise InputError("it has none of the base model's letters")
    symbols = _distinct(symbols, names, sections[0])
    return LetterModel(codec, ngram_of(sections, symbols, codec.size, _UNSEEN_LETTER))


def _word_model(
    names: list[str], sections: list[Section], codec: Codec | None
) -> tuple[Vocabulary, WordModel]:
    words = [name for name in names if text.words(name) == [name] != [text.NUMBER]]
    if not words or not len(vocabulary := Vocabulary.of(codec or Codec.of(words), words)):
        raise InputError("it has no words that the model can spell")
    symbols = vocabulary.find(names)
    symbols[symbols == UNKNOWN] = LEFT_OUT
    for marker in (END, START):
        symbols[[name == MARKERS[marker] for name in names]] = marker
    if len(sections) > MAX_WORD_ORDER:
        log.warning("word n-grams above order %d are left out", MAX_WORD_ORDER)
    symbols = _distinct(symbols, names, sections[0])
    ngram = ngram_of(sections[:MAX_WORD_ORDER], symbols, vocabulary.size, 0.0)
    ids = np.arange(FIRST, vocabulary.size, dtype=np.int32)
    return vocabulary, WordModel([Component.over("arpa", ngram, ids, vocabulary.size)])


def _distinct(symbols: Ints, names: list[str], unigrams: Section) -> Ints:
    """Of "The" and "the", which are one symbol to us, the likelier stays. Says what is left out."""
    likeliest = np.argsort(-unigrams.probability, kind="stable")
    symbols[np.delete(likeliest, np.unique(symbols[likeliest], return_index=True)[1])] = LEFT_OUT
    if lost := [names[i] for i in likeliest[symbols[likeliest] < 0] if names[i] not in MARKERS]:
        log.warning("symbols left out: %d, such as %.60s", len(lost), " ".join(lost[:5]))
    return symbols
