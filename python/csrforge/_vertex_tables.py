"""Tables of vertices in memory. Each becomes a graph with no edges, which lends its numbering."""

from collections.abc import Mapping
from typing import Any

from . import _core, _tables
from ._errors import Error, UsageError
from ._graph import Graph
from ._options import is_path, parse

KEYWORDS = {"vertex_table", "vertex_id", "vertex_attribute", "vertex_attributes"}


def table_in_memory(table: Any) -> _core.Table:
    if not isinstance(table, dict) and not _tables.is_table(table):
        raise UsageError(
            f"a table is a path, a frame or a dict of columns, not {type(table).__name__}"
        )
    return _tables.table_of(table)[0]


def numbering_of(options: Mapping[str, Any]) -> _core.Graph:
    table = options["vertex_table"]
    if is_path(table):
        return _core.numbering_from(None, parse(**options))
    return _core.numbering_from(table_in_memory(table), parse(**{**options, "vertex_table": None}))


def with_table_read(options: dict[str, Any], *, also_files: bool = False) -> dict[str, Any]:
    """Give the options with `labels` in place of a table of vertices."""
    if "vertex_table" not in options or (is_path(options["vertex_table"]) and not also_files):
        return options
    own = {name: options[name] for name in options.keys() - {"source", "target", "weight"}}
    others = {name: value for name, value in options.items() if name not in KEYWORDS}
    return others | {"labels": Graph(numbering_of(own))}


def of_nodes(
    labels: list[Any], columns: Mapping[str, list[Any]], *, are_asked: bool
) -> list[_core.Graph]:
    """Give the values that another library's graph has for its vertices, a column at a time.

    A column that nobody asked for is left out if it holds lists, or values of several types.
    """
    numberings = []
    for name, values in columns.items():
        table = {f"{name} key": labels, name: values}
        try:
            numberings.append(
                numbering_of({"vertex_table": table, "vertex_id": 1, "vertex_attribute": "all"})
            )
        except (Error, ValueError, TypeError):
            if are_asked:
                raise
    return numberings
