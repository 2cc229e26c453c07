"""Parquet's pages, which pyarrow reads and writes for the library."""

import io
from collections.abc import Iterator
from typing import Any

import numpy as np

from . import _core
from ._arrays import to_numpy

_BATCH_ROWS = 1 << 21
_GROUP_ROWS = 1 << 20


class ParquetTable:
    """A file, with the members of a table in _tables.py."""

    def __init__(self, path: str) -> None:
        import pyarrow.parquet as pq

        self._file = file = pq.ParquetFile(path, page_checksum_verification=True)
        self.group_rows = [
            file.metadata.row_group(at).num_rows for at in range(file.num_row_groups)
        ]

    def empty(self) -> Any:
        import pyarrow as pa

        return pa.RecordBatchReader.from_batches(self._file.schema_arrow, [])

    def scan(self, names: list[str], first_group: int, end_group: int, top_rows: int) -> Any:
        import pyarrow as pa

        groups = list(range(first_group, end_group))
        batches = self._file.iter_batches(top_rows or _BATCH_ROWS, groups, names) if groups else []
        schema = pa.schema([self._file.schema_arrow.field(name) for name in names])
        return pa.RecordBatchReader.from_batches(schema, batches)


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
                codes = pa.array(values, mask=values < 0)
                columns[name] = pa.DictionaryArray.from_arrays(codes, categories[name])
            elif attribute.is_time or attribute.is_nullable:
                kind = pa.timestamp("us", attribute.zone or None) if attribute.is_time else None
                columns[name] = pa.array(values, kind, mask=values == np.iinfo(values.dtype).min)
            else:
                columns[name] = pa.array(values, from_pandas=True)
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
