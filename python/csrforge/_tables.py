"""Tables in memory and the results of queries, for the library, which chooses the columns."""

from typing import Any

from . import _core
from ._columns import arrow_table, column_of, is_period, plain_series
from ._edges import is_from
from ._errors import UsageError


def is_table(value: Any) -> bool:
    """A column may have a stream too, but it has no schema."""
    is_stream = hasattr(value, "__arrow_c_stream__") and hasattr(value, "schema")
    return hasattr(type(value), "columns") or is_stream


def _of_frame(frame: Any) -> _core.Table:
    """Only the columns that are read are converted whole."""
    import pyarrow as pa

    names = list(map(str, frame.columns))
    if repeated := [name for name in names if names.count(name) > 1]:
        raise UsageError(f"more than one column is called {repeated[0]!r}; rename one")
    frame = frame.set_axis(names, axis=1)
    top = frame.head(_core.SAMPLE_ROWS).copy()
    for name, kind in top.dtypes.items():
        # A column that goes unused may hold objects that Arrow has no type for.
        if kind.kind == "c" or (kind.kind == "O" and len(top) > 0 and not is_period(kind)):
            top[name] = [str(value).encode(errors="surrogateescape") for value in top[name]]
        else:
            top[name] = plain_series(top[name])

    def column(name: str) -> Any:
        if name in frame.columns:
            return frame[name]
        levels = [
            f"__index_level_{at}__" if level is None or str(level) in frame.columns else str(level)
            for at, level in enumerate(frame.index.names)
        ]
        return frame.index.get_level_values(levels.index(name)).to_series()

    # The range of the top's index would not be that of the whole frame.
    sample = pa.Table.from_pandas(top, preserve_index=top.index.name is not None or None)
    return _core.Table.of_frame(
        sample, len(frame), lambda chosen: arrow_table({name: column(name) for name in chosen})
    )


def _of_dict(columns: dict[Any, Any]) -> _core.Table:
    def column(name: str, values: Any) -> _core.Column:
        typed = column_of(values, f"the column {name!r}")
        typed.name = name
        return typed

    return _core.Table.of_columns([column(str(name), values) for name, values in columns.items()])


def table_of(whole: Any) -> tuple[_core.Table, list[Any]]:
    """Give the table, and those labels of its columns that may be no strings."""
    if is_from(whole, "pandas", "DataFrame"):
        return _of_frame(whole), list(whole.columns)
    if isinstance(whole, dict):
        return _of_dict(whole), list(whole)
    if is_from(whole, "polars", "LazyFrame"):
        batches = whole.collect_batches() if hasattr(whole, "collect_batches") else None
        whole = batches if hasattr(batches, "__arrow_c_stream__") else whole.collect()
    if not hasattr(whole, "__arrow_c_stream__"):
        if not hasattr(whole, "to_arrow"):
            raise UsageError(f"this {type(whole).__name__} is no table that has an Arrow stream")
        whole = whole.to_arrow()
    return _core.Table.of_stream(whole), []
