"""Tables in memory, as the Arrow streams that the library asks for. It chooses the columns.

A table has `group_rows`, `empty()` for its schema, and `scan` for some columns of its rows.
"""

from typing import Any

from . import _core
from ._columns import arrow_table
from ._errors import UsageError


def is_table(value: Any) -> bool:
    is_stream = hasattr(value, "__arrow_c_stream__") and hasattr(value, "schema")
    return is_stream or hasattr(type(value), "columns")


class ArrowTable:
    def __init__(self, table: Any) -> None:
        import pyarrow as pa

        try:
            if isinstance(table, dict):
                table = arrow_table({str(name): values for name, values in table.items()})
            whole = table.to_arrow() if hasattr(table, "to_arrow") else pa.table(table)
        except (pa.ArrowException, TypeError, ValueError) as error:
            raise UsageError(
                f"this {type(table).__name__} is no table in memory: {error}"
            ) from error
        self._table = whole.replace_schema_metadata()
        self.labels = whole.column_names
        self.group_rows = [len(whole)]

    def empty(self) -> Any:
        return self._table.slice(0, 0)

    def scan(self, names: list[str], _first: int, _end: int, top_rows: int) -> Any:
        table = self._table.select(names)
        return table.slice(0, top_rows).combine_chunks() if top_rows else table


class FrameTable:
    """A pandas frame. Only the columns that are read are converted whole."""

    def __init__(self, frame: Any) -> None:
        import pyarrow as pa

        self.labels = list(frame.columns)
        self.group_rows = [len(frame)]
        names = list(map(str, self.labels))
        if repeated := [name for name in names if names.count(name) > 1]:
            raise UsageError(f"more than one column is called {repeated[0]!r}; rename one")
        self._frame = frame.set_axis(names, axis=1)
        for name, kind in self._frame.dtypes.items():
            if kind.name.startswith("period["):
                self._frame = self._frame.assign(**{name: self._frame[name].dt.to_timestamp()})
        top = self._frame.head(_core.SAMPLE_ROWS).copy()
        for name, kind in top.dtypes.items():
            # A column that goes unused may hold objects that Arrow has no type for.
            if kind.kind == "c" or (kind.kind == "O" and len(top) > 0):
                top[name] = [str(value).encode(errors="surrogateescape") for value in top[name]]
        # The range of the top's index would not be that of the whole frame.
        self._top = pa.Table.from_pandas(top, preserve_index=top.index.name is not None or None)

    def empty(self) -> Any:
        return self._top.slice(0, 0)

    def scan(self, names: list[str], _first: int, _end: int, top_rows: int) -> Any:
        if top_rows:
            return self._top.select(names).slice(0, top_rows)
        return arrow_table({name: self._column(name) for name in names})

    def _column(self, name: str) -> Any:
        frame = self._frame
        if name in frame.columns:
            return frame[name]
        names = [
            f"__index_level_{at}__" if level is None or str(level) in frame.columns else str(level)
            for at, level in enumerate(frame.index.names)
        ]
        return frame.index.get_level_values(names.index(name)).to_series()
