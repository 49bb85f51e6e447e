"""Where a corpus comes from: files, folders, standard input, iterables and NLTK."""

import hashlib
import logging
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any

from lmsolve import files
from lmsolve.corpus.records import Source
from lmsolve.errors import InputError, extra
from lmsolve.files import StrPath

PARAGRAPH = "\u2029"  # parts texts that no sentence may run across
_LINE_END = re.compile(f"[\n{PARAGRAPH}]")
# Treebanks write "do n't" and "John 's", and mark brackets and traces as "-LRB-" and "*T*-1".
_TREEBANK = re.compile(
    r" (?=(?i:n't|'s|'re|'ve|'ll|'d|'m)\b)|-[LR][RCS]B-|\*[A-Z?]*\*?-\d+|\*[A-Z]+\*"
)

log = logging.getLogger("lmsolve")


@dataclass(frozen=True)
class Document:
    """The text of one input, and its kind if that is known from where it came."""

    text: str
    source: Source
    kind: str | None = None

    @classmethod
    def of(cls, text: str, name: str, kind: str | None = None) -> "Document":
        digest = hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()
        return cls(text, Source(name, digest, _count_lines(text)), kind)

    def lines(self, strip: bool = True) -> Iterator[str]:
        """Every line. They are made a block at a time, to keep memory low."""
        lines = chain.from_iterable(self._blocks())
        return map(str.strip, lines) if strip else lines

    def _blocks(self) -> Iterator[list[str]]:
        start = 0
        while start < len(self.text):
            found = _LINE_END.search(self.text, start + 2**16)
            end = found.end() if found else len(self.text)
            yield self.text[start:end].splitlines()
            start = end


def documents(source: StrPath | Iterable[StrPath], encoding: str | None) -> Iterator[Document]:
    if isinstance(source, str) and source.startswith("nltk:"):
        yield _from_nltk(source.removeprefix("nltk:"))
    elif isinstance(source, str | os.PathLike):
        yield from (_from_file(path, encoding) for path in paths(source))
    elif not isinstance(source, Iterable):
        raise InputError(f"a corpus is a path or an iterable of texts, not {source!r:.40}")
    else:
        items = iter(source)
        first = next(items, "")
        if isinstance(first, os.PathLike):
            for path in chain([first], items):
                yield from documents(path, encoding)
        else:
            yield Document.of(_joined(chain([first], items)), "the input")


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


def _from_file(path: StrPath, encoding: str | None) -> Document:
    data = files.read_bytes(path)
    name = "standard input" if path == "-" else Path(path).name
    text = files.decode(data, name if path == "-" else str(path), encoding)
    return Document(text, Source(name, hashlib.sha256(data).hexdigest(), _count_lines(text)))


def _joined(items: Iterator[Any]) -> str:
    """Texts as one. Those that end in a line break are the lines of an open file."""
    blocks, size = [], 0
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


def _from_nltk(name: str) -> Document:
    corpora = extra("nltk.corpus", "nltk")
    reader = vars(corpora).get(name)
    if not isinstance(reader, corpora.LazyCorpusLoader | corpora.CorpusReader):
        raise InputError(f"NLTK has no corpus named {name!r}")
    try:
        reader.ensure_loaded()
        if isinstance(reader, corpora.PlaintextCorpusReader):  # its own tokens cut up "don't"
            texts, kind = map(reader.raw, reader.fileids()), "text"
        elif hasattr(reader, "sents"):
            texts, kind = reader.sents(), "phrases"
        else:
            texts, kind = reader.words(), None
        return Document.of(_joined(iter(texts)), f"nltk:{name}", kind)
    except LookupError as error:
        missing = re.search(r"nltk\.download\('([\w-]+)'\)", str(error))
        command = f"python -m nltk.downloader {missing[1] if missing else name}"
        raise InputError(f"nltk:{name} needs data that is not installed: run {command}") from error
    except (AttributeError, TypeError, ValueError) as error:
        raise InputError(f"nltk:{name} offers neither sentences nor words: {error}") from error


def _count_lines(text: str) -> int:
    return text.count("\n") + text.count(PARAGRAPH) + (text[-1:] not in ("", "\n", PARAGRAPH))
