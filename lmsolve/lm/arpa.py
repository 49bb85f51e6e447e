"""ARPA files, the text form in which n-grams move to and from KenLM and SRILM.

An entry holds log10 P(last symbol | the others) and, if it is a context, the log10 weight with
which that context backs off. That weight is our `rest`, so the two forms convert without loss.
"""

import gzip
import io
import logging
import math
import re
from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from hashlib import sha256
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lmsolve import files, text
from lmsolve.errors import InputError
from lmsolve.files import StrPath
from lmsolve.lm.counting import count
from lmsolve.lm.letters import LetterModel
from lmsolve.lm.model import Model
from lmsolve.lm.ngram import MAX_ORDER, NGram
from lmsolve.lm.smoothing import Smoother
from lmsolve.lm.symbols import (
    END,
    FIRST,
    MARKERS,
    MAX_SYMBOLS,
    START,
    UNKNOWN,
    Codec,
    Floats,
    Ints,
    padded,
)
from lmsolve.lm.vocabulary import Vocabulary
from lmsolve.lm.words import MAX_WORD_ORDER, Component, WordModel

NEVER = 1e-99  # how the format writes a probability of 0
_LETTER_ORDER = 6  # of the letter model that is fitted to an imported vocabulary
_UNSEEN_LETTER = 1e-7  # for a file that keeps nothing for `<unk>`
_NOVELTY = 0.01  # likewise
_LEFT_OUT = -1

log = logging.getLogger("lmsolve")


class _Section(NamedTuple):
    """The entries of one order."""

    grams: Ints  # a row of symbols each
    probability: Floats
    backoff: Floats


def export_arpa(model: Model, path: StrPath, part: str = "words") -> None:
    """Write `letters`, `words`, or a word component by name or number. A .gz name packs it.

    Words are written as at novelty 0, since the format has no place for unlisted spellings.
    """
    if part == "letters":
        names, ngram = [*MARKERS, *model.codec.symbols], model.letters.ngram
    else:
        names, ngram = _word_ngram(model, part)
    sections = _sections(ngram)
    if part != "letters":
        _forbid_empty(sections)
    packed = str(path).lower().endswith(".gz")
    with (
        files.replacing(path) as raw,
        gzip.GzipFile("", "wb", 6, raw, mtime=0) if packed else nullcontext(raw) as file,
    ):
        for block in _blocks(names, sections):
            file.write(block.encode())


def import_arpa(path: StrPath, base: Model | None = None, novelty: float | None = None) -> Model:
    """The model in an ARPA file. With a `base`, the file replaces that model's words or letters.

    A file whose symbols are all single characters is a letter n-gram, and needs a base. Symbols
    that the model cannot hold are left out, and every context is scaled to sum to 1 again.
    """
    data = files.read_bytes(path)
    contents = files.decode(data, str(path))
    try:
        names, sections = _parse(contents)
        if all(len(name) == 1 for name in names if name not in MARKERS):
            if base is None:
                raise InputError("a letter n-gram lists no words: give a base model that does")
            vocabulary, words = base.vocabulary, base.words
            letters = _letter_model(names, sections, base.codec)
        else:
            vocabulary, words = _word_model(names, sections, base.codec if base else None)
            letters = base.letters if base else _spelling_model(vocabulary)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    if novelty is None:
        unknown = sections[0].probability[names.index("<unk>")] if "<unk>" in names else 0
        novelty = base.novelty if base else float(unknown) if unknown > NEVER else _NOVELTY
    source = {"name": Path(path).name, "sha256": sha256(data).hexdigest()}
    provenance = {"kind": "arpa", "sources": [source | {"lines": data.count(b"\n")}]}
    based = {"base": base.fingerprint} if base else {}
    return Model(vocabulary, words, letters, novelty, provenance | based)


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


def _links(ngram: NGram, rest: Floats) -> tuple[Ints, Floats]:
    """Each node's longest proper suffix, and the cost of backing off from its own context's."""
    parents = ngram.parents()
    keys = parents[1:].astype(np.int64) * ngram.size + ngram.symbol[1:]
    shorter, cost = np.zeros(len(parents), np.int32), np.ones(len(parents))
    for level in ngram.levels[2:]:
        nodes = np.arange(level.start, level.stop)
        context = shorter[parents[nodes]]
        while len(nodes):
            sought = context.astype(np.int64) * ngram.size + ngram.symbol[nodes]
            place = np.minimum(np.searchsorted(keys, sought), len(keys) - 1)
            found = keys[place] == sought
            shorter[nodes[found]] = 1 + place[found]
            nodes, context = nodes[~found], context[~found]
            cost[nodes] *= rest[context]
            context = shorter[context]
    return shorter, cost


def _sections(ngram: NGram) -> list[_Section]:
    parents, probability = ngram.parents(), ngram.share.copy()
    shorter, cost = _links(ngram, ngram.rest)
    sections, grams, offset = [], np.empty((1, 0), np.int32), 0
    for level in ngram.levels[1:]:
        nodes = slice(level.start, level.stop)
        probability[nodes] += ngram.rest[parents[nodes]] * cost[nodes] * probability[shorter[nodes]]
        grams, offset = np.c_[grams[parents[nodes] - offset], ngram.symbol[nodes]], level.start
        sections.append(_Section(grams, probability[nodes], ngram.rest[nodes].copy()))
    if len(sections) == 1:  # KenLM reads no file without bigrams
        sections.append(_Section(np.array([[START, END]]), probability[[1 + END]], np.ones(1)))
    return sections


def _forbid_empty(sections: list[_Section]) -> None:
    """A phrase has a word, so what the n-gram gives `<s> </s>` goes to the other openings."""
    unigrams, (grams, probability, backoff) = sections[:2]
    at = int(np.searchsorted(grams[:, 0], START))
    if grams[at : at + 1].tolist() != [[START, END]]:
        backed_off = unigrams.backoff[START] * unigrams.probability[END]
        grams, backoff = np.insert(grams, at, [START, END], axis=0), np.insert(backoff, at, 1)
        probability = np.insert(probability, at, backed_off)
    scale = 1 / (1 - probability[at])
    probability[grams[:, 0] == START] *= scale
    unigrams.backoff[START] *= scale
    probability[at] = 0
    sections[1] = _Section(grams, probability, backoff)


def _blocks(names: Sequence[str], sections: Sequence[_Section]) -> Iterator[str]:
    yield "\n\\data\\\n"
    yield from (f"ngram {n}={len(section.grams)}\n" for n, section in enumerate(sections, 1))
    spelled = np.array(names, object)
    for n, (grams, probability, backoff) in enumerate(sections, 1):
        yield f"\n\\{n}-grams:\n"
        for start in range(0, len(grams), 2**16):
            rows = slice(start, start + 2**16)
            logs = np.log10([np.clip(probability[rows], NEVER, 1), backoff[rows]]).tolist()
            yield "".join(
                f"{p:.7f}\t{' '.join(gram)}\t{b:.7f}\n" if b else f"{p:.7f}\t{' '.join(gram)}\n"
                for gram, p, b in zip(spelled[grams[rows]].tolist(), *logs, strict=True)
            )
    yield "\n\\end\\\n"


def _parse(contents: str) -> tuple[list[str], list[_Section]]:
    """The unigrams' names, and each section with its symbols as places among them."""
    # As bytes, since only ASCII white space parts the fields.
    lines = enumerate(io.BytesIO(contents.encode(errors="replace")), 1)
    if not any(line.strip() == b"\\data\\" for _, line in lines):  # comments may come before it
        raise InputError("there is no \\data\\ line, so this is not an ARPA file")
    rows = ((number, fields) for number, line in lines if (fields := line.split()))

    def advance() -> tuple[int, list[bytes]]:
        if (row := next(rows, None)) is None:
            raise InputError("the file is cut short")
        return row

    sizes: list[int] = []
    number, fields = advance()
    while size := re.fullmatch(rb"ngram%d=(\d{1,12})" % (len(sizes) + 1), b"".join(fields)):
        sizes.append(int(size[1]))
        number, fields = advance()
    if not 0 < len(sizes) <= MAX_ORDER:
        raise InputError(f"line {number}: expected the sizes of 1 to {MAX_ORDER} orders")

    ids: dict[bytes, int] = {}
    sections = []
    for n, declared in enumerate(sizes, 1):
        if fields != [b"\\%d-grams:" % n]:
            raise InputError(f"line {number}: expected \\{n}-grams:")
        grams, logs = array("i"), array("d")
        number, fields = advance()
        while not fields[0].startswith(b"\\"):
            try:
                p, b = float(fields[0]), float(fields[-1]) if len(fields) == n + 2 else 0.0
                if not (n < len(fields) <= n + 2 and p <= 1e-4 and b < 100):
                    raise ValueError
                if n == 1:
                    ids.setdefault(fields[1], len(ids))
                grams.extend([ids[name] for name in fields[1 : n + 1]])
            except ValueError:
                entry = f"a log10 probability, a {n}-gram and perhaps a back-off weight"
                raise InputError(f"line {number}: expected {entry}") from None
            except KeyError as error:
                raise InputError(
                    f"line {number}: {error.args[0].decode():.40} is no 1-gram"
                ) from None
            logs.extend((p, b))
            number, fields = advance()
        if (found := len(logs) // 2) != declared:
            raise InputError(f"the header promises {declared} {n}-grams, but there are {found}")
        if n == 1 and len(ids) != declared:
            raise InputError("a 1-gram is listed twice")
        probability, backoff = 10 ** np.maximum(np.reshape(logs, (-1, 2)).T, math.log10(NEVER))
        sections.append(_Section(np.array(grams, np.int32).reshape(-1, n), probability, backoff))
    if fields != [b"\\end\\"]:
        raise InputError(f"line {number}: expected \\end\\")
    names = [text.normalise(name.decode()) for name in ids]
    if MARKERS[END] not in names:
        raise InputError("there is no </s> among the 1-grams, so nothing could end")
    return names, sections


def _letter_model(names: list[str], sections: list[_Section], codec: Codec) -> LetterModel:
    codes = {name: code for code, name in enumerate([*MARKERS, *codec.symbols])}
    symbols = np.array([codes.get(name, _LEFT_OUT) for name in names], np.int32)
    if symbols.max() < FIRST:
        raise InputError("it has none of the base model's letters")
    return LetterModel(codec, _ngram(names, sections, symbols, codec.size, _UNSEEN_LETTER))


def _word_model(
    names: list[str], sections: list[_Section], codec: Codec | None
) -> tuple[Vocabulary, WordModel]:
    words = [name for name in names if text.words(name) == [name] != [text.NUMBER]]
    if words and codec is None:
        commonest = Counter(chain.from_iterable(words)).most_common(MAX_SYMBOLS)
        codec = Codec("".join(sorted(dict(commonest))))
    if codec is None or not len(vocabulary := Vocabulary.of(codec, words)):
        raise InputError("it has no words that the model can spell")
    symbols = vocabulary.find(names)
    symbols[symbols == UNKNOWN] = _LEFT_OUT
    for marker in (END, START):
        symbols[[name == MARKERS[marker] for name in names]] = marker
    if len(sections) > MAX_WORD_ORDER:
        log.warning("word n-grams above order %d are left out", MAX_WORD_ORDER)
    ngram = _ngram(names, sections[:MAX_WORD_ORDER], symbols, vocabulary.size, 0.0)
    ids = np.arange(FIRST, vocabulary.size, dtype=np.int32)
    return vocabulary, WordModel([Component.over("arpa", ngram, ids, vocabulary.size)])


def _spelling_model(vocabulary: Vocabulary) -> LetterModel:
    codec = vocabulary.codec
    levels = count(padded(vocabulary.codes, vocabulary.lengths()), codec.size, _LETTER_ORDER)
    return LetterModel(codec, Smoother().fit(levels, open_ended=True))


def _ngram(
    names: list[str], sections: list[_Section], symbols: Ints, size: int, unseen: float
) -> NGram:
    """The sections as an n-gram over `size` symbols, where `symbols` has one for each name.

    A symbol that the file lacks has the probability `unseen`.
    """
    # Of "The" and "the", which are one symbol to us, the likelier stays.
    likeliest = np.argsort(-sections[0].probability, kind="stable")
    symbols[np.delete(likeliest, np.unique(symbols[likeliest], return_index=True)[1])] = _LEFT_OUT
    if lost := [names[i] for i in likeliest[symbols[likeliest] < 0] if names[i] not in MARKERS]:
        log.warning("symbols left out: %d, such as %.60s", len(lost), " ".join(lost[:5]))

    unigram, weights = np.zeros(size), np.ones(size)
    kept = symbols >= 0
    unigram[symbols[kept]], weights[symbols[kept]] = (a[kept] for a in sections[0][1:])
    unigram[unigram < 2 * NEVER], unigram[START] = unseen, 0
    keys: list[NDArray[np.int64]] = []
    levels, backoffs = [], [np.ones(1), weights]
    for n, (grams, probability, backoff) in enumerate(sections[1:], 2):
        grams = symbols[grams]
        kept = (grams >= 0).all(axis=1) & (grams[:, 1:] != START).all(axis=1)
        kept &= ~np.isin(grams[:, :-1], (END, UNKNOWN)).any(axis=1)
        grams, key = grams[kept], grams[kept, 0].astype(np.int64)
        if not len(grams):
            break
        for lower, column in zip(keys, grams.T[1:], strict=False):
            sought = key * size + column
            key = np.minimum(np.searchsorted(lower, sought), len(lower) - 1)
            if (lower[key] != sought).any():
                raise InputError(f"a {n}-gram's context is missing from the {n - 1}-grams")
        key, rows = np.unique(key * size + grams[:, -1], return_index=True)
        if len(key) < len(grams):
            raise InputError(f"a {n}-gram is listed twice")
        keys.append(key)
        levels.append((*np.divmod(key, size), probability[kept][rows]))
        backoffs.append(backoff[kept][rows])
    return _interpolated(NGram.of(unigram, *levels), np.concatenate(backoffs))


def _interpolated(trie: NGram, backoff: Floats) -> NGram:
    """From a trie that holds whole probabilities in place of shares."""
    parents, probability = trie.parents(), trie.share
    with np.errstate(all="ignore"):  # `check` refuses what comes of absurd weights
        shorter, cost = _links(trie, backoff)
        share = probability - backoff[parents] * cost * probability[shorter]
        total = np.bincount(parents, share, len(parents)).astype(np.float64)
        for level in trie.levels[1:]:
            nodes = slice(level.start, level.stop)
            total[nodes] += backoff[nodes] * total[shorter[nodes]]
        ngram = NGram(trie.first, trie.symbol, share / total[parents])
    ngram.check()
    return ngram
