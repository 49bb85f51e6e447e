"""Where a corpus comes from: files, folders, standard input, Python's objects and named corpora."""

import hashlib
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice
from numbers import Real
from pathlib import Path
from typing import Any

from lmsolve import files, languages
from lmsolve.corpus import arrow, frequencies, hunspell, nested, nltk_corpora
from lmsolve.corpus.documents import ITEM_END, Document, contents
from lmsolve.corpus.records import IN_MEMORY, MAX_WEIGHT, Reading, Source
from lmsolve.corpus.tables import Table
from lmsolve.errors import InputError
from lmsolve.files import StrPath
from lmsolve.text import untokenised

_TRACE = re.compile(r"\*[A-Z?]*\*?-\d+|\*[A-Z]+\*")  # "*T*-1" among a treebank's tokens
_FILE_NAME = re.compile(
    r"(?i)\w\.(txt|[ct]sv|jsonl?|[gd]z|dict?|md|srt|vtt|conllu|parquet|xlsx?)\Z"
)
_OPENING = 20  # items of a list that tell what it holds

Input = tuple[Source, Table | Document]  # a document is still to be parsed


def inputs(source: Any, reading: Reading) -> Iterator[Input]:
    if hasattr(source, "num_rows"):
        yield _in_memory(arrow.from_dataset(source))
    elif hasattr(source, "columns"):  # a data frame
        yield _in_memory(nested.table(source.to_dict("records")))
    elif is_named(source):
        yield _from_package(source, reading)
    elif isinstance(source, str | os.PathLike):
        yield from (_from_file(path, reading) for path in paths(source))
    elif isinstance(source, Mapping):
        yield _in_memory(_weighted(source))
    elif not isinstance(source, Iterable):
        raise InputError(f"a corpus is a path or an iterable of texts, not {source!r:.40}")
    else:
        items = iter(source)
        opening = list(islice(items, _OPENING))
        items = chain(opening, items)
        if names_files(opening):
            yield from chain.from_iterable(inputs(path, reading) for path in items)
        elif opening and isinstance(opening[0], dict):
            yield _in_memory(nested.table(list(items)))
        else:
            text = _joined(items)
            yield _source(IN_MEMORY, text), Document(text, itemised=text.endswith(ITEM_END))


def is_named(source: object) -> bool:
    """Whether this is the name of another package's corpus, such as `nltk:brown`, and no path."""
    return isinstance(source, str) and source.startswith((nltk_corpora.PREFIX, frequencies.PREFIX))


def names_files(items: Sequence[object]) -> bool:
    """Whether a list holds the names of corpora, as `["a.txt", "b.txt"]` does, and not texts.

    Half of its first items decide, so that a mistyped name is reported and never trained on.
    """
    opening = items[:_OPENING]
    if not opening:
        return False
    if isinstance(opening[0], os.PathLike) or 2 * sum(map(_is_path, opening)) >= len(opening):
        return True
    if all(isinstance(item, str) and item.isalnum() and os.path.exists(item) for item in opening):
        raise InputError(
            f"{opening[0]!r} is both a word and a path: give Path({opening[0]!r}) to read it, "
            "or {word: 1} to train on words"
        )
    return False


def _is_path(item: object) -> bool:
    if not isinstance(item, str):
        return isinstance(item, os.PathLike)
    if "\n" in item or not any(map(str.isalpha, item)):
        return False
    return (
        is_named(item)
        or _FILE_NAME.search(item) is not None
        or (not item.isalnum() and os.path.exists(item))
        or os.path.isdir(os.path.dirname(item).rstrip("/"))
    )


def paths(source: StrPath) -> list[StrPath]:
    """The file itself, or every file under a folder but for hidden ones."""
    if source == "-" or not os.path.isdir(source):
        return [source]
    found: list[StrPath] = [
        path
        for path in sorted(Path(source).rglob("*"))
        if path.is_file()
        and not any(part.startswith((".", "~$")) for part in path.relative_to(source).parts)
        and path.name.lower() not in ("desktop.ini", "thumbs.db")
    ]
    if not found:
        raise InputError(f"{source} holds no files that can be read")
    return found


def _from_file(path: StrPath, reading: Reading) -> Input:
    data, encoding = files.read_bytes(path), reading.get("encoding")
    name = "standard input" if path == "-" else Path(path).name
    shown = name if path == "-" else str(path)
    if data.startswith(arrow.MAGIC) and (data.endswith(arrow.MAGIC) or name.endswith(".parquet")):
        table = arrow.from_parquet(data, shown)
        return Source(
            name, hashlib.sha256(data).hexdigest(), max(map(len, table.columns), default=0)
        ), table
    if name.endswith(".dic") and Path(path).with_suffix(".aff").is_file():
        text = hunspell.decode(data, Path(path), encoding)
    else:
        text = files.decode(data, shown, encoding)
    source = _source(name, text, data)
    del data  # a large file is in memory often enough without it
    suffixes = [each for each in Path(name.lower()).suffixes if each not in files.GZIP]
    return source, Document(contents(_spaced(text)), "".join(suffixes[-1:]))


def _from_package(name: str, reading: Reading) -> Input:
    code = name.partition(":")[2]
    if name.startswith(nltk_corpora.PREFIX):
        texts, kind = nltk_corpora.texts(code)
        document = Document(_joined(texts), itemised=True)
        return _source(name, document.text), Table.of_lines(document, kind)
    language = languages.choose(code, reading.get("letters"))
    table = replace(_weighted(frequencies.frequencies(language)), language=language.code)
    return _in_memory(table, frequencies.PREFIX + language.code)


def _weighted(weights: Mapping[Any, Any]) -> Table:
    for entry, weight in weights.items():
        if not isinstance(entry, str):
            raise InputError(f"a corpus holds texts, not {entry!r:.40}")
        if not isinstance(weight, (int, float, Real)) or weight < 0 or not weight <= MAX_WEIGHT:
            raise InputError(
                f"the weight of {entry!r:.40} is {weight!r:.40}: a weight is a number from 0 to "
                f"{MAX_WEIGHT:g}, so raise log probabilities to their power first"
            )
    counts = [f"{weight + 0.0:.17g}" for weight in weights.values()]  # 17 digits lose nothing
    return Table("", ["text", "count"], [list(weights), counts])


def _in_memory(table: Table, name: str = IN_MEMORY) -> Input:
    digest, lines = hashlib.sha256(), 0
    rows = map("\t".join, zip(*table.columns, strict=True))
    while batch := list(islice(rows, 10_000)):
        digest.update("\n".join([*batch, ""]).encode(errors="surrogatepass"))
        lines += len(batch)
    return Source(name, digest.hexdigest(), lines), table


def _source(name: str, text: str, data: bytes | None = None) -> Source:
    digest = hashlib.sha256(data or text.encode(errors="surrogatepass")).hexdigest()
    lines = text.count("\n") + (0 if data else text.count(ITEM_END))
    lines += text[-1:] not in ("", "\n", ITEM_END)
    return Source(name, digest, lines)


def _spaced(text: str) -> str:
    return text.replace("\xa0", " ").replace("\u202f", " ")


def _joined(items: Iterable[Any]) -> str:
    """Texts as one. Those that end in a line break are the lines of an open file."""
    blocks, size, items = [], 0, iter(items)
    while batch := list(islice(items, 10_000)):
        try:
            block = ITEM_END.join(batch) + ITEM_END
        except TypeError:
            block = ITEM_END.join(map(_as_text, batch)) + ITEM_END
        blocks.append(block.replace("\r\n", "\n").replace("\n" + ITEM_END, "\n"))
        if (size := size + len(block)) > files.MAX_BYTES:
            raise InputError(f"the input is over the limit of {files.MAX_BYTES // 2**20} MB")
    return _spaced("".join(blocks).removeprefix("\ufeff"))


def _as_text(item: object) -> str:
    """A text, which may come as a list of its tokens."""
    if isinstance(item, str):
        return item
    if isinstance(item, list | tuple) and all(isinstance(token, str) for token in item):
        return untokenised(_TRACE.sub("", " ".join(item)))
    raise InputError(f"a corpus holds texts, not {item!r:.40}")
