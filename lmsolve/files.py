"""Reading users' text files, and writing files so that a failure loses nothing."""

import csv
import gzip
import io
import logging
import os
import re
import secrets
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from lmsolve.errors import InputError

StrPath = str | os.PathLike[str]

MAX_BYTES = 2**31
GZIP = (".gz", ".dz")  # dictzip is gzip with an index
_END = 2**14  # bytes at each end of a file that tell its kind
_UNREADABLE = (OSError, EOFError, zlib.error)
_OR_FORCE = "name another file, or --force (in Python, force=True)"
_NOT_TEXT = {
    b"%PDF": "a PDF",
    b"PK\x03\x04": "a workbook, document or zip archive",
    b"\xd0\xcf\x11\xe0": "a workbook or document",
    b"{\\rtf": "a rich-text document",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"GIF89a": "an image",
    b"BZh91AY": "a bzip2 archive",
    b"\xfd7zXZ": "an xz archive",
}
_FORMULA = re.compile(r"(?![-+]\d*[.,]?\d+([eE][-+]?\d+)?\Z)\s*[-+=@]|[\t\r]")  # and no number
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16")
_CODE_PAGES = ("cp1250", "cp1251", "cp1252", "cp1253", "cp1254")
# A few words fit several code pages about equally. Then the commonest is the best bet.
_HEAD_START = {"Windows-1252": 0.01}

log = logging.getLogger("lmsolve")


def _open(path: StrPath) -> BinaryIO | gzip.GzipFile:
    return gzip.open(path) if str(path).lower().endswith(GZIP) else open(path, "rb")


def read_bytes(path: StrPath, limit: int = MAX_BYTES) -> bytes:
    """The contents of a file, unpacked if it ends in .gz or .dz. `-` is standard input."""
    try:
        with nullcontext(sys.stdin.buffer) if path == "-" else _open(path) as file:
            data = io.BytesIO()
            while data.tell() <= limit and (block := file.read(2**20)):
                data.write(block)
    except _UNREADABLE as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or error}") from error
    if data.tell() > limit:
        raise InputError(f"{path} is over the limit of {limit // 2**20} MB")
    return data.getvalue()


def decode(data: bytes, name: str, encoding: str | None = None) -> str:
    """The text in a file's bytes, with plain line ends and no byte-order mark."""
    for magic, what in _NOT_TEXT.items():
        if data.startswith(magic):
            raise InputError(f"{name} is {what}, not text: save it as plain text or CSV")
    used = encoding or _likeliest_encoding(data)
    try:
        text = data.decode(used)
    except (LookupError, UnicodeError) as error:
        raise InputError(f"{name} is not text in {used}, so give --encoding ({error})") from error
    if "\0" in text:
        raise InputError(f"{name} is not text, or needs --encoding")
    if not encoding and not used.startswith(("ascii", "utf-8")):
        log.warning("%s: read as %s; --encoding names another", name, used)
    text = text.removeprefix("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _likeliest_encoding(data: bytes) -> str:
    import chardet

    guesses = chardet.detect_all(
        data, ignore_threshold=True, max_bytes=MAX_BYTES, include_encodings=_UNICODE + _CODE_PAGES
    )
    best = max(guesses, key=lambda g: g["confidence"] + _HEAD_START.get(g["encoding"] or "", 0))
    return (best["encoding"] or "utf-8").lower()  # it names none for control characters


def read_text(path: StrPath, encoding: str | None = None, limit: int = MAX_BYTES) -> str:
    return decode(read_bytes(path, limit), str(path), encoding)


class Kind(NamedTuple):
    """A kind of file that we write, and a pattern that the two ends of such a file hold."""

    name: str
    mark: bytes

    def matches(self, path: StrPath) -> bool:
        with suppress(*_UNREADABLE), _open(path) as file:
            ends = file.read(_END)
            if not isinstance(file, gzip.GzipFile):
                file.seek(max(len(ends), os.path.getsize(path) - _END))
                ends += file.read()
            return re.search(self.mark, ends, re.S) is not None
        return False


MODEL = Kind("a model", rb"\APK\x03\x04.*header\.npy")
ARPA = Kind("an ARPA file", rb"\A\s*\\data\\|\\data\\.*\\end\\\s*\Z")  # notes may come first
SVG = Kind("a picture of a grid", rb'\A<svg [^>]* font-family="[^"]*Verdana[^>]*>\s*<rect ')


def protect(
    output: StrPath, *inputs: StrPath | None, kind: Kind | None = None, force: bool = False
) -> None:
    """Refuse, before the long work, an output that could not be saved or would destroy a file.

    An existing file gives way if it can be written and is empty or of the `kind` being written, or
    with `force`. An input never does, nor the file behind standard input (`-`).
    """
    if os.fspath(output) == "-":
        raise InputError("- is not a file: name one to write")
    folder = Path(os.path.realpath(output)).parent
    if os.path.isdir(output) or not folder.is_dir():
        raise InputError(f"{output} is a folder, or lies in one that does not exist")
    if not os.path.exists(output) and not os.access(folder, os.W_OK):
        raise InputError(f"{output} lies in a folder that cannot be written")
    if not os.path.isfile(output):
        return
    for source in (0 if named == "-" else named for named in inputs if named):
        if os.path.exists(source) and os.path.samefile(source, output):
            raise InputError(f"{output} is an input, so it is not overwritten: name another file")
    if not force and not os.access(output, os.W_OK):  # which a rename would not notice
        raise InputError(f"{output} is read-only: {_OR_FORCE}")
    if kind and not force and os.path.getsize(output) and not kind.matches(output):
        raise InputError(f"{output} exists and is not {kind.name}: {_OR_FORCE}")


@contextmanager
def writing(path: StrPath, kind: Kind, force: bool = False) -> Iterator[BinaryIO]:
    """Write a file that a user names. It replaces only a file of its `kind`, unless by `force`."""
    protect(path, kind=kind, force=force)
    with replacing(path) as file:
        yield file


@contextmanager
def replacing(path: StrPath) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is whole.

    It replaces anything, so use `writing` where a user chooses the path.
    """
    if os.path.exists(path) and not os.path.isfile(path):  # a device or a pipe has no place to take
        with open(path, "wb") as file:
            yield file
        return
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".lmsolve-{secrets.token_hex(6)}.tmp")
    try:
        with draft.open("x+b") as file:
            if target.exists():
                draft.chmod(target.stat().st_mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        if draft.exists():
            draft.unlink()


def csv_row(cells: Iterable[object]) -> str:
    """One line of CSV, without its end. A text that a spreadsheet would run gets a leading '."""
    line = io.StringIO()
    csv.writer(line).writerow(
        f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in cells
    )
    return line.getvalue().removesuffix("\r\n")
