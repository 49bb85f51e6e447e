"""Reading users' text files, and writing files so that a failure loses nothing."""

import gzip
import logging
import os
import secrets
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import BinaryIO

from lmsolve.errors import InputError

StrPath = str | os.PathLike[str]

MAX_BYTES = 2**30
_NOT_TEXT = {
    b"%PDF": "a PDF",
    b"PK\x03\x04": "a workbook, document or zip archive",
    b"\xd0\xcf\x11\xe0": "a workbook or document",
    b"{\\rtf": "a rich-text document",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"GIF89a": "an image",
}

log = logging.getLogger("lmsolve")


def read_bytes(path: StrPath, limit: int = MAX_BYTES) -> bytes:
    """The contents of a file, unpacked if it ends in .gz. `-` is standard input."""
    opener = gzip.open if str(path).lower().endswith(".gz") else open
    try:
        with nullcontext(sys.stdin.buffer) if path == "-" else opener(path, "rb") as file:
            data = bytearray()
            while len(data) <= limit and (block := file.read(2**20)):
                data += block
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or error}") from error
    if len(data) > limit:
        raise InputError(f"{path} is over the limit of {limit // 2**20} MB")
    return bytes(data)


def decode(data: bytes, name: str, encoding: str | None = None) -> str:
    """The text in a file's bytes, with plain line ends and no byte-order mark."""
    import ftfy

    for magic, what in _NOT_TEXT.items():
        if data.startswith(magic):
            raise InputError(f"{name} is {what}, not text: save it as plain text or CSV")
    try:
        text, used = (data.decode(encoding), encoding) if encoding else ftfy.guess_bytes(data)
    except (LookupError, UnicodeError) as error:
        raise InputError(f"{name}: {error}") from error
    if "\0" in text:
        raise InputError(f"{name} is not text, or needs --encoding")
    if not encoding and not used.startswith("utf-8"):
        log.warning("%s: read as %s; --encoding names another", name, used.removeprefix("sloppy-"))
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: StrPath, encoding: str | None = None, limit: int = MAX_BYTES) -> str:
    return decode(read_bytes(path, limit), str(path), encoding)


def protect(output: StrPath, *inputs: StrPath | None) -> None:
    """Refuse an output path that is one of the inputs, or the file behind standard input (`-`)."""
    for named in filter(None, inputs):
        source = 0 if named == "-" else named
        if os.path.exists(source) and os.path.isfile(output) and os.path.samefile(source, output):
            raise InputError(f"{output} is an input, so it is not overwritten: name another file")


@contextmanager
def replacing(path: StrPath) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is whole."""
    if os.path.exists(path) and not os.path.isfile(path):  # a device or a pipe has no place to take
        with open(path, "wb") as file:
            yield file
        return
    target = Path(path).resolve()
    draft = target.with_name(f".lmsolve-{secrets.token_hex(6)}.tmp")
    try:
        with draft.open("xb") as file:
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
