"""The edges of a table in memory. Its columns are chosen as those of a file are."""

from collections.abc import Mapping
from typing import Any

from ._edges import Edges, is_from
from ._errors import UsageError
from ._table_columns import SAMPLE_ROWS, Columns


def is_table(value: Any) -> bool:
    is_stream = hasattr(value, "__arrow_c_stream__") and hasattr(value, "schema")
    return is_stream or isinstance(value, dict) or hasattr(type(value), "columns")


def _top_of_frame(frame: Any) -> Any:
    import pyarrow as pa

    top = frame.head(SAMPLE_ROWS).copy()
    for name, kind in top.dtypes.items():
        # A column that goes unused may hold objects that Arrow has no type for.
        if kind.kind in "cO":
            top[name] = [str(value).encode(errors="surrogateescape") for value in top[name]]
    return pa.Table.from_pandas(top)


def _frame_column(frame: Any, name: str) -> Any:
    if name in frame.columns:
        return frame[name]
    names = [
        f"__index_level_{at}__" if level is None or str(level) in frame.columns else str(level)
        for at, level in enumerate(frame.index.names)
    ]
    return frame.index.get_level_values(names.index(name)).to_series()


def _as_arrow(table: Any) -> Any:
    import pyarrow as pa

    try:
        return table.to_arrow() if hasattr(table, "to_arrow") else pa.table(table)
    except (pa.ArrowException, TypeError, ValueError) as error:
        raise UsageError(f"this {type(table).__name__} is no table in memory: {error}") from error


def of_table(table: Any, options: Mapping[str, Any]) -> Edges:
    is_frame = is_from(table, "pandas", "DataFrame")
    table = table if is_frame else _as_arrow(table)
    labels = list(table.columns) if is_frame else table.column_names
    names = list(map(str, labels))
    if repeated := [name for name in names if names.count(name) > 1]:
        raise UsageError(f"more than one column is called {repeated[0]!r}; rename one")

    def spelled(column: Any) -> Any:
        """Where columns are called 0, 1 and so on, an integer is such a name."""
        return (
            labels.index(column) + 1 if not isinstance(column, str) and column in labels else column
        )

    asked = {
        role: spelled(options[role]) for role in ("source", "target", "weight") if role in options
    }
    asked["attribute"] = list(map(spelled, options.get("attribute", [])))
    if is_frame:
        table = table.set_axis(names, axis=1)
    top = (
        _top_of_frame(table) if is_frame else table.slice(0, SAMPLE_ROWS).replace_schema_metadata()
    )
    columns = Columns(top.schema, len(top), top.select, {}, {**options, **asked})
    choice = columns.choose()

    def column(at: int) -> Any:
        return _frame_column(table, columns.names[at]) if is_frame else table[columns.names[at]]

    edges = Edges(column(choice.ends[0]), column(choice.ends[1]), warnings=choice.warnings)
    edges.weights = None if choice.weight is None else column(choice.weight)
    for attribute in choice.attributes:
        kept = edges.attributes if attribute.is_stored else edges.tested
        kept[attribute.name] = column(attribute.column)
        if attribute.is_type_given or attribute.type == "time":
            edges.types[attribute.name] = attribute.type
    return edges
