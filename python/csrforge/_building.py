"""Graphs from edges in memory."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Unpack

from . import _core, _edges, _tables, _vertex_tables
from ._arrays import common_device, with_tensors_imported
from ._columns import column_of
from ._containers import ListedGraph, unpacked
from ._edges import Edges, is_from
from ._errors import UsageError
from ._executors import executor_for
from ._graph import Graph
from ._options import KEYWORDS, given, listed, parse, showing_options
from ._progress import Progress, reporting

if TYPE_CHECKING:
    from ._keywords import TablesOptions

_ARRAY_OPTIONS = KEYWORDS[_core.Scope.arrays]


def _of_table(whole: Any, options: dict[str, Any]) -> Edges:
    table, labels = _tables.table_of(whole)

    def spelled(column: Any) -> Any:
        """Where columns are called 0, 1 and so on, an integer is such a name."""
        is_label = not isinstance(column, str) and column in labels
        return labels.index(column) + 1 if is_label else column

    asked = {
        role: spelled(options[role]) for role in options.keys() & {"source", "target", "weight"}
    }
    asked["attributes"] = list(map(spelled, options.get("attributes", [])))
    return Edges(None, None, table=table.planned(parse(**options | asked)))


def _edges_of(whole: Any, options: dict[str, Any]) -> Edges:
    """Find the edges in what `build` was given by itself."""

    def taking(columns: Collection[str]) -> dict[str, Any]:
        return given(options, {*_ARRAY_OPTIONS, *columns})

    if is_from(whole, "scipy.sparse"):
        return _edges.of_matrix(whole, taking({"weight"}))
    if is_from(whole, "igraph", "Graph"):
        return _edges.of_igraph(whole, taking({"weight", "attributes"}))
    if not is_from(whole, "networkx", "Graph") and not _tables.is_table(whole):
        whole = unpacked(whole, options, parse(threads=options.get("threads")).threads)
    if is_from(whole, "networkx", "Graph") or isinstance(whole, ListedGraph):
        return _edges.of_networkx(whole, taking({"weight", "attributes"}))
    if not isinstance(whole, Edges):
        return _of_table(whole, options)
    taking(())
    return whole


def _rebuilt(graph: Graph, options: dict[str, Any]) -> Graph:
    if fixed := options.keys() - KEYWORDS[_core.Scope.graph]:
        raise UsageError(
            f"a graph keeps its vertices and types when it is built again; leave out {min(fixed)}"
        )
    parsed = parse(**options)
    graph = graph.to(parsed.device or graph.device)
    executor = executor_for(graph.device, parsed.threads)
    rebuilt = graph._checked().rebuild(executor, parsed)
    # Options that change nothing leave arrays shared with the old graph.
    if rebuilt.indices.pointer == graph._graph.indices.pointer:
        rebuilt = rebuilt.copy(executor)
    return Graph(rebuilt, parsed.threads)


def _values_of_nodes(edges: Edges, options: dict[str, Any]) -> list[_core.Graph]:
    """Take the vertex attributes of another library's graph, and the option that picks them."""
    if not edges.nodes:
        return []
    asked = options.pop("vertex_attributes", options.pop("vertex_attribute", None))
    names = edges.node_values if asked is None or listed(asked) == ["all"] else listed(asked)
    if lacking := [name for name in names if name not in edges.node_values]:
        raise UsageError(f"no vertex has {lacking[0]!r}")
    columns = {name: edges.node_values[name] for name in names}
    return _vertex_tables.of_nodes(edges.nodes, columns, are_asked=asked is not None)


def _named(columns: Mapping[str, Any], threads: int) -> list[tuple[str, _core.Column]]:
    return [
        (str(name), column_of(values, f"the attribute {name!r}", threads))
        for name, values in columns.items()
    ]


def _built(edges: Edges, options: dict[str, Any], progress: Progress | None) -> Graph:
    numberings = _values_of_nodes(edges, options)
    parsed = parse(**options)
    threads = parsed.threads
    sources, destinations, weights = with_tensors_imported(
        [edges.sources, edges.destinations, edges.weights], threads
    )
    home = common_device([sources, destinations, weights, *edges.attributes.values()])
    executor = executor_for(parsed.device or home, threads)
    if home not in ("cpu", executor.device):
        raise UsageError(f"the arrays are on {home}; build there, then move the graph with to()")
    columns = (
        []
        if edges.table
        else [
            column_of(sources, "sources", threads),
            column_of(destinations, "destinations", threads),
        ]
    )
    if weights is not None:
        weights = column_of(weights, "weights", threads)
    attributes, tested = _named(edges.attributes, threads), _named(edges.tested, threads)
    if progress:
        progress("build", 0, 1)
    graph = _core.build(executor, edges.table, columns, weights, attributes, tested, parsed)
    for numbering in numberings:
        graph = _core.with_values_of(executor, graph, numbering)
    if progress:
        progress("build", 1, 1)
    return Graph(graph, threads)


@showing_options(_core.Scope.tables)
def build(
    sources: Any,
    destinations: Any = None,
    weights: Any = None,
    *,
    attributes: Mapping[str, Any] | Sequence[str | int] | None = None,
    progress: Progress | bool | None = None,
    **options: Unpack[TablesOptions],
) -> Graph:
    """Build the graph of the edges `sources[i] -> destinations[i]`, by default where they are.

    Each is an array that speaks DLPack, a list, or a pandas or Arrow column; ids may be strings.
    Integer ids are kept as vertex numbers unless `ids` says otherwise, and weights keep their type.

    `sources` alone may hold all the edges. It is then a table or query of pandas, Polars, DuckDB
    or Arrow, a SciPy sparse matrix, a NetworkX or igraph graph, a list of edges or records, a dict
    of columns or of neighbours, an array of the shape (2, m) or (m, 2), or a `Graph` to build
    again.

    `attributes` keeps further values for each edge. It is a dict of arrays, or a list of the
    columns of a table or graph. They hold numbers, times, or text, which becomes a category.

    `vertex_table` is a file or a frame whose row k is vertex k. The vertices of a NetworkX or
    igraph graph keep their numbers, times and texts, or those that `vertex_attributes` lists.
    """
    chosen = given(options, KEYWORDS[_core.Scope.tables])
    if isinstance(sources, Graph):
        if any(other is not None for other in (destinations, weights, attributes)):
            raise UsageError(
                "a graph is built again from its own edges; with_weights changes its weights"
            )
        return _rebuilt(sources, given(chosen, _ARRAY_OPTIONS))
    chosen = _vertex_tables.with_table_read(chosen, also_files=True)
    arrays = {} if attributes is None else attributes
    if destinations is None:
        names = {} if hasattr(arrays, "items") else {"attributes": listed(arrays)}
        edges = _edges_of(sources, chosen | names)
    elif hasattr(arrays, "items"):
        edges = Edges(sources, destinations)
        given(chosen, _ARRAY_OPTIONS)
    else:
        raise UsageError("attributes takes a dict from names to arrays")
    edges.weights = edges.weights if weights is None else weights
    edges.attributes |= dict(arrays.items()) if hasattr(arrays, "items") else {}
    own = {name: value for name, value in chosen.items() if name in _ARRAY_OPTIONS}
    if not progress:
        return _built(edges, edges.options | own, None)
    with reporting(progress) as report:
        return _built(edges, edges.options | own, report)
