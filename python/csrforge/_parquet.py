"""Edges from Parquet files, a batch at a time."""

import os
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from . import _core
from ._attributes import attribute_of
from ._columns import Column, ids_of, weights_of
from ._errors import DataError, UsageError
from ._options import spell
from ._parquet_plan import FilePlan, located, opened
from ._progress import Progress
from ._table_columns import as_text

_BATCH_ROWS = 1 << 21


def _implied_column(implied: Any, first_row: int, rows: int) -> Any:
    import pyarrow as pa

    if isinstance(implied, range):
        return pa.array(implied[first_row] + implied.step * np.arange(rows))
    return pa.repeat(implied, rows)


class ParquetEdges:
    """Iterates over the batches of all the files. An error says which one was being read."""

    def __init__(
        self, plans: Sequence[FilePlan], options: Mapping[str, Any], groups: range | None = None
    ) -> None:
        self._plans = plans
        self._options = options
        self._groups = groups
        self._reading: str | None = None
        self._first_edge: dict[str, Any] = {}

    def summary(self) -> dict[str, Any]:
        """Give the keys of the summary that only this reader knows, once it has read."""
        # Of the tasks that share a file, only the first gives its warnings.
        warns = self._groups is None or self._groups.start == 0
        return {
            "unused_columns": sorted({number for plan in self._plans for number in plan.unused}),
            "warnings": [warning for plan in self._plans for warning in plan.warnings if warns],
            **self._first_edge,
        }

    def place(self) -> bytes:
        """Give the path of the file that is being read, if one is."""
        return os.fsencode(self._reading or "")

    def located(self, error: DataError) -> DataError:
        return located(error, self._reading)

    def batches(self, progress: Progress | None) -> Iterator[_core.EdgeColumns]:
        total, done = sum(sum(plan.group_rows) for plan in self._plans), 0
        for plan in self._plans:
            self._reading = plan.path
            for rows, batch in self._batches_of(plan):
                done += rows
                if progress:
                    progress("read", done, total)
                yield batch
        self._reading = None

    def _batches_of(self, plan: FilePlan) -> Iterator[tuple[int, _core.EdgeColumns]]:
        groups = range(len(plan.group_rows)) if self._groups is None else self._groups
        row = sum(plan.group_rows[: groups.start])
        read = dict.fromkeys([*plan.used, *(name for name, _ in plan.attributes)])
        stored = [name for name in read if name not in plan.implied]
        with opened(plan.path) as file:
            for table in file.iter_batches(_BATCH_ROWS, list(groups), stored):
                if (rows := len(table)) == 0:
                    continue
                values = {name: table[name] for name in stored}
                values |= {name: _implied_column(v, row, rows) for name, v in plan.implied.items()}
                columns = {name: Column(values[name], f"the column {name!r}", row) for name in read}
                yield rows, self._batch(plan, columns)
                if not self._first_edge:
                    source, target, *_ = plan.used.values()
                    self._first_edge = {
                        "source_column": source,
                        "target_column": target,
                        "first_edge": [as_text(values[end][:1])[0] for end in list(read)[:2]],
                    }
                row += rows

    def _batch(self, plan: FilePlan, columns: Mapping[str, Column]) -> _core.EdgeColumns:
        threads = int(self._options.get("threads", 0))
        as_names = self._options.get("ids") == "names"
        source, target, *weight = (columns[name] for name in plan.used)
        further: dict[bool, list[_core.Attribute]] = {True: [], False: []}
        for name, attribute in plan.attributes:
            try:
                values = attribute_of(attribute.name, columns[name], attribute.type, threads)
            except UsageError as error:
                raise DataError(str(error)) from error
            further[attribute.is_stored].append(values)
        return _core.EdgeColumns(
            ids_of(source, as_names=as_names, threads=threads),
            ids_of(target, as_names=as_names, threads=threads),
            self._weights(weight[0], threads) if weight else None,
            further[True],
            further[False],
        )

    def _weights(self, column: Column, threads: int) -> _core.Array:
        import pyarrow as pa

        weight_type = spell("weight_type", self._options.get("weight_type", "auto"))
        if weight_type == "auto":
            weight_type = "int64" if pa.types.is_integer(column.values.type) else "float64"
        return weights_of(column, weight_type=weight_type, threads=threads)
