"""What the library's jobs call to read and write Parquet."""

import io
import os
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from . import _core
from ._arrays import to_numpy
from ._errors import Error, ResourceError, UsageError, for_command
from ._parquet import ParquetEdges
from ._parquet_files import parquet_files
from ._parquet_plan import plan_files
from ._progress import Progress

_GROUP_ROWS = 1 << 20


class Reader(ParquetEdges):
    """The batches themselves, with the summary and the place that belong to them."""

    def start(self, progress: Progress | None) -> "Reader":
        self._batches = self.batches(progress)
        return self

    def __next__(self) -> _core.EdgeColumns:
        return next(self._batches)


def open_reader(
    paths: Sequence[str], options: Mapping[str, Any], progress: Progress | None = None
) -> Reader | None:
    files = parquet_files(paths)
    return Reader(plan_files(files, options), options).start(progress) if files else None


def open_for_command(paths: list[str], flags: Mapping[str, list[str]]) -> Reader | None:
    options: dict[str, Any] = {}
    for flag, values in flags.items():
        value = values if flag in ("attribute", "where") else values[0] if values else True
        is_number = isinstance(value, str) and value.isdecimal()
        is_column = flag in ("source", "target", "weight")
        options[flag.replace("-", "_")] = int(values[0]) if is_column and is_number else value
    return open_reader(paths, options)


def failure_of(error: BaseException) -> tuple[int, bytes]:
    """Give the command's exit status and message for an exception."""
    if isinstance(error, ImportError):
        return 3, b"Parquet needs pyarrow; run pip install pyarrow"
    is_lacking = isinstance(error, ResourceError | MemoryError)
    status = 2 if isinstance(error, UsageError) else 3 if is_lacking else 1
    return status, os.fsencode(for_command(error) if isinstance(error, Error) else repr(error))


def _as_arrow(labels: _core.Labels) -> Any:
    import pyarrow as pa

    if labels.name_offsets is None:
        return pa.array(to_numpy(labels.values))
    buffers = [None, *(pa.py_buffer(to_numpy(a)) for a in (labels.name_offsets, labels.values))]
    names = pa.Array.from_buffers(pa.large_binary(), labels.name_offsets.size - 1, buffers)
    try:
        return names.cast(pa.large_string())
    except pa.ArrowInvalid:
        return names  # Some are not UTF-8.


def _tables(graph: _core.Graph) -> Iterator[Any]:
    """Give the entries of a graph in host memory with rows by source, a row group at a time."""
    import pyarrow as pa

    offsets, indices = to_numpy(graph.offsets), to_numpy(graph.indices)
    labels = [
        _as_arrow(side) if side else None
        for side in (graph.source_labels, graph.destination_labels)
    ]
    categories = {a.name: _as_arrow(a.categories) for a in graph.attributes if a.categories}
    for begin in range(0, max(len(indices), 1), _GROUP_ROWS):
        entries = slice(begin, min(begin + _GROUP_ROWS, len(indices)))
        rows = np.searchsorted(
            offsets, np.arange(begin, entries.stop, dtype=offsets.dtype), "right"
        )
        ends = zip(("source", "target"), (rows - 1, indices[entries]), labels, strict=True)
        columns = {
            name: ids.astype(np.int64) + graph.base if known is None else known.take(ids)
            for name, ids, known in ends
        }
        if graph.weights:
            columns["weight"] = to_numpy(graph.weights)[entries]
        for attribute in graph.attributes:
            name, values = attribute.name, to_numpy(attribute.values)[entries]
            if name in categories:
                columns[name] = pa.DictionaryArray.from_arrays(values, categories[name])
            else:
                columns[name] = pa.array(
                    values, pa.timestamp("us", "UTC") if attribute.is_time else None
                )
        yield pa.table(columns)


class _Sink(io.RawIOBase):
    def __init__(self) -> None:
        self.pieces: list[bytes] = []

    def write(self, piece: Any) -> int:
        self.pieces.append(bytes(piece))
        return len(self.pieces[-1])

    def writable(self) -> bool:
        return True


def pieces_of(graph: _core.Graph) -> Iterator[bytes]:
    """Give the bytes of the graph's table, which the library writes as it does any output."""
    import pyarrow.parquet as pq

    sink, writer = _Sink(), None
    for table in _tables(graph):
        writer = writer or pq.ParquetWriter(sink, table.schema)
        writer.write_table(table)
        yield from sink.pieces
        sink.pieces.clear()
    if writer:
        writer.close()
    yield from sink.pieces
