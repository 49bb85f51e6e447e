"""The container of a model file: named arrays in a NumPy .npz, with no pickle.

`storage` says which arrays a model has.
"""

import hashlib
import json
import zipfile
import zlib
from collections.abc import Mapping
from tokenize import TokenError
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lmsolve.errors import InputError
from lmsolve.files import MODEL, StrPath, writing

MAX_BYTES = 2**33  # unpacked

Arrays = dict[str, NDArray[Any]]
MALFORMED = (ValueError, TypeError, LookupError, AttributeError, OverflowError, RuntimeError)
_UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, SyntaxError, TokenError)


def write(path: StrPath, arrays: Arrays, force: bool = False) -> None:
    if sum(array.nbytes for array in arrays.values()) > MAX_BYTES - 2**24:
        raise InputError(f"the model is over the limit of {MAX_BYTES // 2**30} GB")
    with writing(path, MODEL, force) as file:
        np.savez_compressed(file, **arrays)  # type: ignore[arg-type]


def read(path: StrPath) -> Arrays:
    try:
        file = open(path, "rb")  # noqa: SIM115
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    with file:
        if not b"PK\x03\x04".startswith(file.read(4)):
            raise InputError(f"{path} is not an lmsolve model")
        if not zipfile.is_zipfile(file):
            raise InputError(f"{path} is cut short")
        try:
            with zipfile.ZipFile(file) as archive:
                if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                    raise InputError(f"it is over the limit of {MAX_BYTES // 2**30} GB")
                return {
                    name.removesuffix(".npy"): np.lib.format.read_array(archive.open(name))
                    for name in archive.namelist()
                    if name.endswith(".npy")
                }
        except (*_UNREADABLE, *MALFORMED, MemoryError) as error:
            raise InputError(f"{path} has been altered or damaged: {error}") from error


def digest(header: Mapping[str, Any], arrays: Arrays) -> str:
    """The SHA-256 of a header and of each array's name, type, shape and contents."""
    sha = hashlib.sha256(json.dumps(header, sort_keys=True).encode())
    for name, array in sorted(arrays.items()):
        sha.update(f"{name} {array.dtype.str} {array.shape}".encode())
        sha.update(np.ascontiguousarray(array).data)
    return sha.hexdigest()
