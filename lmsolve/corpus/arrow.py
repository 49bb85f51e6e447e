"""Tables that come in Arrow's columns: Parquet files, and the data sets of Hugging Face."""

from typing import Any

from lmsolve import files
from lmsolve.corpus.tables import Table, cell
from lmsolve.errors import InputError
from lmsolve.importing import extra

MAGIC = b"PAR1"  # at both ends of a Parquet file


def from_parquet(data: bytes, name: str) -> Table:
    pyarrow, parquet = extra("pyarrow", "parquet"), extra("pyarrow.parquet", "parquet")
    try:
        file = parquet.ParquetFile(pyarrow.BufferReader(data))
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        if sum(group.total_byte_size for group in groups) <= files.MAX_BYTES:
            return _table("Parquet", file.read())
    except (pyarrow.ArrowException, OSError, ValueError) as error:
        raise InputError(f"{name} is a broken Parquet file: {error!s:.100}") from error
    raise InputError(f"{name} is over the limit of {files.MAX_BYTES // 2**20} MB, unpacked")


def from_dataset(dataset: Any) -> Table:
    """From a `datasets.Dataset` or a `pyarrow.Table`."""
    if isinstance(dataset, dict):
        splits = ", ".join(map(repr, dataset))
        raise InputError(f"pick one of the data set's splits, as in dataset['train']: {splits}")
    rows = dataset.with_format("arrow")[:] if hasattr(dataset, "with_format") else dataset
    return _table("a data set", rows)


def _table(form: str, table: Any) -> Table:
    return Table(form, table.column_names, list(map(_cells, table.columns)))


def _cells(column: Any) -> list[str]:
    """A list of tokens is a text. Other nested values, sounds and pictures leave cells empty."""
    import pyarrow as pa

    kind = column.type
    if pa.types.is_nested(kind) and getattr(kind, "value_type", None) in ("string", "large_string"):
        return [" ".join(filter(None, tokens or ())) for tokens in column.to_pylist()]
    if pa.types.is_nested(kind) or pa.types.is_binary(kind) or pa.types.is_large_binary(kind):
        return [""] * len(column)
    return [cell(value) for chunk in column.chunks for value in chunk.to_pylist()]
