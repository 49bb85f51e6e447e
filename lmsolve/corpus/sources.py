"""Where a corpus comes from: files, folders, standard input, iterables and NLTK."""

import hashlib
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, islice
from numbers import Real
from pathlib import Path
from typing import Any

from lmsolve import files, languages
from lmsolve.corpus import forms, frequencies, nested
from lmsolve.corpus.records import IN_MEMORY, MAX_WEIGHT, Reading, Source
from lmsolve.corpus.tables import Table
from lmsolve.errors import InputError, extra
from lmsolve.files import StrPath

NLTK = "nltk:"
PARAGRAPH = "\u2029"  # parts texts that no sentence may run across
# Treebanks write "do n't" and "John 's", and mark brackets and traces as "-LRB-" and "*T*-1".
_TREEBANK = re.compile(
    r" (?=(?i:n't|'s|'re|'ve|'ll|'d|'m)\b)|-[LR][RCS]B-|\*[A-Z?]*\*?-\d+|\*[A-Z]+\*"
)
# Comments, Markdown's fences and rules, and the line that tells Excel the separator.
_COMMENT = re.compile(r"\n(?:(?:#+ |;;;|// |```|\| ?:?---).*|sep=.$)", re.M)
# At the top of a file, a few comments need no space after their sign.
_OPENING_COMMENT = re.compile(r"(?:[#%]\S* .*\n){1,20}+(?![#%]|\Z)")
_BOOK_START = re.compile(
    r"^(?:\*\*\* ?START OF .{0,6}PROJECT GUTENBERG[^*]{0,300}\*\*\*|.?\*END\*.{0,9}SMALL PRINT.*)"
    r"\s*(?:(?:Produced|E-?text prepared|Transcribed) (?:by|from)\b(?:.+\n)+)?",
    re.I | re.M,
)
_BOOK_END = re.compile(r"\n[* ]*End of (?:the |this )?Project Gutenberg", re.I)


def tables(source: Any, reading: Reading) -> Iterator[tuple[Source, Table]]:
    if hasattr(source, "columns"):  # a data frame
        source = source.to_dict("records")
    if is_named(source) and source.startswith(NLTK):
        text, kind = _from_nltk(source.removeprefix(NLTK))
        lines = list(map(str.strip, text.splitlines()))
        yield _source(source, text), Table("", ["text"], [lines], kind, running=text)
    elif is_named(source):
        language = languages.choose(source.partition(":")[2], reading.get("letters"))
        table = replace(_weighted(frequencies.frequencies(language)), language=language.code)
        yield _in_memory(table, frequencies.PREFIX + language.code)
    elif isinstance(source, str | os.PathLike):
        yield from (_from_file(path, reading) for path in paths(source))
    elif isinstance(source, Mapping):
        yield _in_memory(_weighted(source))
    elif not isinstance(source, Iterable):
        raise InputError(f"a corpus is a path or an iterable of texts, not {source!r:.40}")
    else:
        items = iter(source)
        items = chain([first := next(items, "")], items)
        if isinstance(first, os.PathLike):
            yield from chain.from_iterable(tables(path, reading) for path in items)
        elif isinstance(first, dict):
            yield _in_memory(nested.table("records", list(items)))
        else:
            text = _joined(items)
            with naming(IN_MEMORY):
                table = forms.parse(text, "", reading, itemised=text.endswith(PARAGRAPH))
            yield _source(IN_MEMORY, text), table


def is_named(source: object) -> bool:
    """Whether this is the name of another package's corpus, such as `nltk:brown`, and no path."""
    return isinstance(source, str) and source.startswith((NLTK, frequencies.PREFIX))


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Say which input an error is about."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}: {error}") from error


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


def _from_file(path: StrPath, reading: Reading) -> tuple[Source, Table]:
    """Comments are left out, as is what Project Gutenberg puts around a book."""
    data, encoding = files.read_bytes(path), reading.get("encoding")
    name = "standard input" if path == "-" else Path(path).name
    if name.endswith(".dic") and (affixes := Path(path).with_suffix(".aff")).is_file():
        declared = re.search(rb"^SET\s+(?:microsoft-)?([\w-]+)", files.read_bytes(affixes), re.M)
        encoding = encoding or (declared[1].decode() if declared else None)  # as Hunspell does
    text = files.decode(data, name if path == "-" else str(path), encoding)
    source = _source(name, text, data)
    text = text.replace("\xa0", " ").replace("\u202f", " ")
    if start := _BOOK_START.search(text, 0, 2**15):
        text = _BOOK_END.split(text[start.end() :])[0]
    suffix = Path(name.lower().removesuffix(".gz")).suffix
    # Their lines stay, so that messages give the file's own line numbers.
    if comments := _OPENING_COMMENT.match(text):
        text = "\n" * comments[0].count("\n") + text[comments.end() :]
    text = _COMMENT.sub("\n", "\n" + text)[1:]
    with naming(name):
        return source, forms.parse(text, suffix, reading)


def _weighted(weights: Mapping[Any, Any]) -> Table:
    for entry, weight in weights.items():
        if not isinstance(entry, str):
            raise InputError(f"a corpus holds texts, not {entry!r:.40}")
        if not isinstance(weight, Real) or weight < 0 or not weight <= MAX_WEIGHT:
            raise InputError(
                f"the weight of {entry!r:.40} is {weight!r:.40}: a weight is a number from 0 to "
                f"{MAX_WEIGHT:g}, so raise log probabilities to their power first"
            )
    counts = [f"{weight + 0.0:.17g}" for weight in weights.values()]  # 17 digits lose nothing
    return Table("", ["text", "count"], [list(weights), counts])


def _in_memory(table: Table, name: str = IN_MEMORY) -> tuple[Source, Table]:
    lines = sorted("\t".join(row) + "\n" for row in zip(*table.columns, strict=True))
    return _source(name, "".join(lines)), table


def _source(name: str, text: str, data: bytes | None = None) -> Source:
    digest = hashlib.sha256(data or text.encode(errors="surrogatepass")).hexdigest()
    lines = text.count("\n") + text.count(PARAGRAPH) + (text[-1:] not in ("", "\n", PARAGRAPH))
    return Source(name, digest, lines)


def _joined(items: Iterable[Any]) -> str:
    """Texts as one. Those that end in a line break are the lines of an open file."""
    blocks, size, items = [], 0, iter(items)
    while batch := list(islice(items, 10_000)):
        try:
            block = PARAGRAPH.join(batch) + PARAGRAPH
        except TypeError:
            block = PARAGRAPH.join(map(_as_text, batch)) + PARAGRAPH
        blocks.append(block.replace("\r\n", "\n").replace("\n" + PARAGRAPH, "\n"))
        if (size := size + len(block)) > files.MAX_BYTES:
            raise InputError(f"the input is over the limit of {files.MAX_BYTES // 2**20} MB")
    return "".join(blocks).removeprefix("\ufeff")


def _as_text(item: object) -> str:
    """A text, which may come as a list of its tokens."""
    if isinstance(item, str):
        return item
    if isinstance(item, list | tuple) and all(isinstance(token, str) for token in item):
        return _TREEBANK.sub("", " ".join(item))
    raise InputError(f"a corpus holds texts, not {item!r:.40}")


def _from_nltk(name: str) -> tuple[str, str | None]:
    corpora = extra("nltk.corpus", "nltk")
    reader = vars(corpora).get(name)
    if not isinstance(reader, corpora.LazyCorpusLoader | corpora.CorpusReader):
        raise InputError(f"NLTK has no corpus named {name!r}")
    try:
        reader.ensure_loaded()
        texts, kind = _nltk_texts(reader, corpora)
        return _joined(texts), kind
    except LookupError as error:
        missing = re.search(r"nltk\.download\('([\w-]+)'\)", str(error))
        command = f"python -m nltk.downloader {missing[1] if missing else name}"
        raise InputError(f"nltk:{name} needs data that is not installed: run {command}") from error
    except (AttributeError, TypeError, ValueError) as error:
        raise InputError(f"nltk:{name} offers neither sentences nor words: {error}") from error


def _nltk_texts(reader: Any, corpora: Any) -> tuple[Iterable[Any], str | None]:
    """A corpus's largest units of speech or writing, and their kind."""
    if isinstance(reader, corpora.PlaintextCorpusReader):  # its own tokens cut up "don't"
        return map(reader.raw, reader.fileids()), "text"
    for units, kind in ("sents", "phrases"), ("turns", "text"), ("strings", "text"):
        if hasattr(reader, units):
            return getattr(reader, units)(), kind
    if hasattr(reader, "xml_posts"):
        return (post.text for post in reader.xml_posts() if post.get("class") != "System"), "text"
    if isinstance(reader, corpora.XMLCorpusReader):  # plays
        speeches = (each for play in reader.fileids() for each in reader.xml(play).iter("SPEECH"))
        return (" ".join(line.text or "" for line in s.iter("LINE")) for s in speeches), "text"
    return reader.words(), None
