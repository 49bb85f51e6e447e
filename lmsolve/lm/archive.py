"""The container of a model file: named arrays in a NumPy .npz, with no pickle.

`storage` says which arrays a model has.
"""

import hashlib
import io
import json
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from tokenize import TokenError
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from lmsolve.errors import InputError
from lmsolve.files import MODEL, StrPath, writing

MAX_BYTES = 2**33  # unpacked
_SEAL = 64  # bytes
_LARGE = 2**23  # bytes in an array. Deflating such a model takes a third as long as training it.
_SAMPLE, _WORTH_DEFLATING = 2**12, 0.6  # items in a row, and the most that they may shrink to

Arrays = dict[str, NDArray[Any]]
MALFORMED = (ValueError, TypeError, LookupError, AttributeError, OverflowError, RuntimeError)
_UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, SyntaxError, TokenError)


class Archive(Mapping[str, NDArray[Any]]):
    """The arrays in a file's bytes. Each is unpacked when it is asked for, and is not kept.

    It is `sealed` if the bytes are just as they were written, so that the arrays need no check
    against their digest, which would mean unpacking them all.
    """

    def __init__(self, data: bytes) -> None:
        self._data, self._zip = data, zipfile.ZipFile(io.BytesIO(data))
        members = self._zip.infolist()
        if sum(member.file_size for member in members) > MAX_BYTES:
            raise InputError(f"it is over the limit of {MAX_BYTES // 2**30} GB")
        self._members = {m.filename[:-4]: m for m in members if m.filename.endswith(".npy")}
        self.sealed = len(self._zip.comment) == _SEAL and self._zip.comment == _seal(data)

    def __reduce__(self) -> tuple[Any, ...]:
        return Archive, (self._data,)

    def __getitem__(self, name: str) -> NDArray[Any]:
        with self._zip.open(self._members[name]) as member:
            return np.lib.format.read_array(member)

    def __contains__(self, name: object) -> bool:
        return name in self._members

    def __iter__(self) -> Iterator[str]:
        return iter(self._members)

    def __len__(self) -> int:
        return len(self._members)


def write(path: StrPath, arrays: Arrays, force: bool = False) -> None:
    if sum(array.nbytes for array in arrays.values()) > MAX_BYTES - 2**24:
        raise InputError(f"the model is over the limit of {MAX_BYTES // 2**30} GB")
    with writing(path, MODEL, force) as file:
        if file.readable():
            _write(file, arrays)
        else:  # a pipe or a device, from which the bytes cannot be read back to seal them
            _write(packed := io.BytesIO(), arrays)
            file.write(packed.getbuffer())


def _write(packed: BinaryIO, arrays: Arrays) -> None:
    small = all(array.nbytes < _LARGE for array in arrays.values())
    with zipfile.ZipFile(packed, "w") as archive:
        archive.comment = bytes(_SEAL)
        for name, array in arrays.items():
            entry = zipfile.ZipInfo(f"{name}.npy")  # undated, so that equal models are equal files
            deflated = small and _shrinks(array)
            entry.compress_type = zipfile.ZIP_DEFLATED if deflated else zipfile.ZIP_STORED
            with archive.open(entry, "w", force_zip64=True) as member:
                np.lib.format.write_array(member, array, allow_pickle=False)
    end = packed.seek(-_SEAL, io.SEEK_END)
    packed.seek(0)
    sha = hashlib.sha256()
    while block := packed.read(min(end - packed.tell(), 2**20)):
        sha.update(block)
    packed.write(sha.hexdigest().encode())


def _shrinks(array: NDArray[Any]) -> bool:
    """Whether deflating an array repays its time, in saving and at every start, by a sample."""
    step = max(len(array) // 8, _SAMPLE)
    sample = b"".join(array[at : at + _SAMPLE].tobytes() for at in range(0, len(array), step))
    return len(zlib.compress(sample, 1)) < _WORTH_DEFLATING * len(sample)


def _seal(data: bytes) -> bytes:
    """The zip's comment, with which the file ends: the SHA-256 of all that comes before it."""
    return hashlib.sha256(memoryview(data)[:-_SEAL]).hexdigest().encode()


def read(path: StrPath) -> Archive:
    try:
        with open(path, "rb", buffering=0) as file:
            if not b"PK\x03\x04".startswith(file.read(4)):
                raise InputError(f"{path} is not an lmsolve model")
            if file.seek(0, io.SEEK_END) > MAX_BYTES:
                raise InputError(f"{path} is over the limit of {MAX_BYTES // 2**30} GB")
            file.seek(0)
            data = file.readall()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    # A zip ends with a record of 22 bytes, whose last two give the length of the comment after it.
    comment = data.rfind(b"PK\x05\x06") + 22
    if comment < 22 or comment + int.from_bytes(data[comment - 2 : comment], "little") > len(data):
        raise InputError(f"{path} is cut short")
    with refusing(path):
        return Archive(data)


@contextmanager
def refusing(path: StrPath) -> Iterator[None]:
    """Whatever goes wrong inside is the fault of the file."""
    try:
        yield
    except (*_UNREADABLE, *MALFORMED, MemoryError) as error:
        raise InputError(f"{path} has been altered or damaged: {error}") from error


def digest(header: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]) -> str:
    """The SHA-256 of a header and of each array's name, type, shape and contents."""
    sha = hashlib.sha256(json.dumps(header, sort_keys=True).encode())
    for name, array in sorted(arrays.items()):
        sha.update(f"{name} {array.dtype.str} {array.shape}".encode())
        sha.update(np.ascontiguousarray(array).data)
    return sha.hexdigest()
