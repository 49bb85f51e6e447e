"""Models to and from ARPA files, the form in which KenLM and SRILM keep n-grams."""

import gzip
import logging
import re
from contextlib import nullcontext
from hashlib import sha256
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from lmsolve import files, languages, text
from lmsolve.errors import InputError
from lmsolve.files import StrPath
from lmsolve.lm.arpa_merging import merged
from lmsolve.lm.arpa_text import blocks, parse
from lmsolve.lm.backoff import LEFT_OUT, NEVER, Section, forbid_empty, ngram_of, sections_of
from lmsolve.lm.letters import LetterModel
from lmsolve.lm.model import Model
from lmsolve.lm.ngram import NGram
from lmsolve.lm.smoothing import KneserNey
from lmsolve.lm.symbols import END, FIRST, MARKERS, START, UNKNOWN, Codec, Ints
from lmsolve.lm.vocabulary import Vocabulary
from lmsolve.lm.words import MAX_WORD_ORDER, Component, WordModel

_LETTER_ORDER = 6  # of the letter model that is fitted to an imported vocabulary
_UNSEEN_LETTER = 1e-7  # for a file that keeps nothing for `<unk>`
_NOVELTY = 0.01  # likewise
_SINGLE = 0.75  # of the symbols of a letter n-gram are one character, at least
_STOP = re.compile("[.!?…؟।。！？]+")
_MARKUP = re.compile(r"<.*>|\[\w+\]|\+\+\w+\+\+|-\w+-")  # <sil>, [NOISE], ++UM++, -pau-, -LRB-

log = logging.getLogger("lmsolve")


def export_arpa(model: Model, path: StrPath, part: str = "words", *, force: bool = False) -> None:
    """Write `letters`, `words`, or a word component by name or number. A .gz name packs it.

    Words are written as at novelty 0, since the format has no place for unlisted spellings. The
    file replaces another ARPA file, and any other file only by `force`.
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
        files.writing(path, files.ARPA, force) as raw,
        gzip.GzipFile("", "wb", 6, raw, mtime=0) if packed else nullcontext(raw) as file,
    ):
        for block in blocks(names, sections):
            file.write(block.encode())


def import_arpa(
    path: StrPath,
    base: Model | None = None,
    novelty: float | None = None,
    encoding: str | None = None,
) -> Model:
    """The model in an ARPA file. With a `base`, the file replaces that model's words or letters.

    A file whose symbols are mostly single characters is a letter n-gram, and needs a base. Cases
    are merged, and stops end phrases. Symbols that the model cannot spell are left out.
    """
    data = files.read_bytes(path)
    contents = files.decode(data, str(path), encoding)
    source = {
        "name": Path(path).name,
        "sha256": sha256(data).hexdigest(),
        "lines": data.count(b"\n"),
    }
    del data  # the file may take gigabytes
    try:
        names, sections = parse(contents)
        del contents
        lengths = [len(text.normalise(name)) for name in names if name.lower() not in MARKERS]
        if lengths.count(1) >= _SINGLE * len(lengths):
            if base is None:
                raise InputError("a letter n-gram has no words: give a base model, such as english")
            vocabulary, words = base.vocabulary, base.words
            letters = _letter_model(names, sections, base.codec)
        else:
            vocabulary, words = _word_model(names, sections, base.codec if base else None)
            spellings = vocabulary.codec, vocabulary.codes, vocabulary.lengths()
            letters = (
                base.letters if base else LetterModel.fit(*spellings, _LETTER_ORDER, KneserNey())
            )
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    if novelty is None:
        unknown = sections[0].probability[[name.lower() == "<unk>" for name in names]].sum()
        novelty = base.novelty if base else float(unknown) if unknown > NEVER else _NOVELTY
    provenance = {"kind": "arpa", "sources": [source]}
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
    """Whatever is not a letter parts words: `<space>`, `-pau-`, `|` or punctuation."""
    spelled = [_spelled(name, codec) for name in names]
    codes = {name: code for code, name in enumerate([*MARKERS, *codec.symbols])}
    symbols = [codes.get(name, LEFT_OUT if text.is_letter(name) else END) for name in spelled]
    if max(symbols) < FIRST:
        raise InputError("it has none of the base model's letters")
    foreign = np.equal(symbols, LEFT_OUT)
    ngram = _ngram(names, sections, np.array(symbols, np.int32), foreign, codec.size)
    letters = ngram.unigram[UNKNOWN:]
    letters[letters < 2 * NEVER] = _UNSEEN_LETTER
    ngram.unigram[:] /= ngram.unigram.sum()
    return LetterModel(codec, ngram)


def _word_model(
    names: list[str], sections: list[Section], codec: Codec | None
) -> tuple[Vocabulary, WordModel]:
    """A token is its one word, whatever its case and the punctuation around it."""
    found = [[] if _MARKUP.fullmatch(name) else text.words(_spelled(name, codec)) for name in names]
    spelled = [words[0] if len(words) == 1 else "" for words in found]
    words = [word for word in spelled if word not in ("", text.NUMBER)]
    if not words or not len(vocabulary := Vocabulary.of(codec or Codec.of(words), words)):
        raise InputError("it has no words that the model can spell")
    symbols = vocabulary.find(spelled)
    symbols[symbols == UNKNOWN] = LEFT_OUT
    symbols[[name.lower() == MARKERS[END] for name in names]] = END
    symbols[[_STOP.fullmatch(name) is not None for name in names]] = END
    symbols[[name.lower() == MARKERS[START] for name in names]] = START
    foreign = (symbols == LEFT_OUT) & [any(map(str.isalnum, name)) for name in names]
    if len(sections) > MAX_WORD_ORDER:
        log.warning("word n-grams above order %d are left out", MAX_WORD_ORDER)
    ngram = _ngram(names, sections[:MAX_WORD_ORDER], symbols, foreign, vocabulary.size)
    ids = np.arange(FIRST, vocabulary.size, dtype=np.int32)
    return vocabulary, WordModel([Component.over("arpa", ngram, ids, vocabulary.size)])


def _spelled(name: str, codec: Codec | None) -> str:
    return languages.fold(name, codec.alphabet if codec else "")


def _ngram(
    names: list[str], sections: list[Section], symbols: Ints, foreign: NDArray[np.bool_], size: int
) -> NGram:
    """The file's n-gram over our `symbols`. The `foreign` ones are cut out, and the rest scaled."""
    if lost := [names[i] for i in np.flatnonzero(foreign) if names[i].lower() not in MARKERS]:
        log.warning("symbols left out: %d, such as %.60s", len(lost), " ".join(lost[:5]))
    held = symbols[~foreign]
    if held.min() >= 0 and len(set(held.tolist())) == len(held):  # there is nothing to merge
        return ngram_of(sections, symbols, size)
    markers = [MARKERS.index(name) if name in MARKERS else -1 for name in map(str.lower, names)]
    own = np.where(np.less(markers, 0), FIRST + np.arange(len(names)), markers).astype(np.int32)
    raw = ngram_of(sections, np.where(foreign, LEFT_OUT, own), FIRST + len(names))
    ngram = merged(raw, np.append(np.arange(FIRST, dtype=np.int32), symbols), size)
    ngram.check()
    return ngram
