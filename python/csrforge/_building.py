"""Graphs from edges in memory."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, Unpack

from . import _core, _edges, _tables
from ._arrays import common_device
from ._attributes import attribute_of
from ._columns import Column, ids_of, weights_of
from ._edges import Edges, is_from
from ._errors import UsageError, warn_of
from ._executors import executor_for
from ._graph import Graph
from ._options import (
    LABEL_OPTIONS,
    BuildOptions,
    TableOptions,
    given,
    parse,
    showing_options,
    spell,
)
from ._progress import Progress, reporting

_BUILD_OPTIONS = BuildOptions.__optional_keys__


def _edges_of(whole: Any, options: dict[str, Any]) -> Edges:
    """Find the edges in what `build` was given by itself."""

    def taking(columns: Collection[str]) -> dict[str, Any]:
        return given(options, {*_BUILD_OPTIONS, *columns})

    if is_from(whole, "scipy.sparse"):
        return _edges.of_matrix(whole, taking({"weight"}))
    if is_from(whole, "networkx", "Graph"):
        return _edges.of_networkx(whole, taking({"weight", "attributes"}))
    if is_from(whole, "igraph", "Graph"):
        return _edges.of_igraph(whole, taking({"weight", "attributes"}))
    if _tables.is_table(whole):
        return _tables.of_table(whole, taking({"source", "target", "weight", "attributes"}))
    return _edges.of_pairs(whole, parse(threads=taking(()).get("threads")).threads)


def _rebuilt(graph: Graph, options: dict[str, Any]) -> Graph:
    if fixed := options.keys() & {"base", "bipartite", "weight_type", *LABEL_OPTIONS}:
        raise UsageError(
            f"a graph keeps its vertices and types when it is built again; leave out {min(fixed)}"
        )
    layout: dict[str, Any] = {"rows": graph.rows}
    if options.keys().isdisjoint({"order", "order_by"}):
        layout |= {"order_by": graph.order_by} if graph.order_by else {"order": graph.order}
    parsed = parse(**layout | options)
    graph = graph.to(parsed.device or graph.device)
    executor = executor_for(graph.device, parsed.threads)
    rebuilt = graph._checked().rebuild(executor, parsed)
    # Options that change nothing leave arrays shared with the old graph.
    if rebuilt.indices.pointer == graph._graph.indices.pointer:
        rebuilt = rebuilt.copy(executor)
    return Graph(rebuilt, parsed.threads)


def _built(edges: Edges, options: Mapping[str, Any], progress: Progress | None) -> Graph:
    parsed = parse(**options)
    threads = parsed.threads
    home = common_device(
        [edges.sources, edges.destinations, edges.weights, *edges.attributes.values()]
    )
    executor = executor_for(parsed.device or home, threads)
    if home not in ("cpu", executor.device):
        raise UsageError(f"the arrays are on {home}; build there, then move the graph with to()")
    ends = [
        ids_of(Column(values, name), as_names=options.get("ids") == "names", threads=threads)
        for values, name in ((edges.sources, "sources"), (edges.destinations, "destinations"))
    ]
    weights = None
    if edges.weights is not None:
        wanted = spell("weight_type", options.get("weight_type", "auto"))
        weight_type = None if wanted == "auto" else wanted
        weights = weights_of(
            Column(edges.weights, "weights"), weight_type=weight_type, threads=threads
        )
    stored, tested = (
        [
            attribute_of(
                str(name), Column(values, f"the attribute {name!r}"), edges.types.get(name), threads
            )
            for name, values in columns.items()
        ]
        for columns in (edges.attributes, edges.tested)
    )

    has_names = any(end.name_offsets for end in ends)
    if not has_names and options.keys().isdisjoint({"ids", *LABEL_OPTIONS}):
        parsed.set("ids", b"keep")
    are_plain = not has_names and not tested and all(end.values.dtype != "uint64" for end in ends)
    if are_plain and options.keys().isdisjoint({"base", *LABEL_OPTIONS}):
        if progress:
            progress("build", 0, 1)
        graph = _core.build(executor, ends[0].values, ends[1].values, weights, stored, parsed)
    else:
        batches = iter([_core.EdgeColumns(ends[0], ends[1], weights, stored, tested)])
        graph, _ = _core.read_batches(executor, batches, parsed, progress)
    if progress:
        progress("build", 1, 1)
    return Graph(graph, threads)


@showing_options
def build(
    sources: Any,
    destinations: Any = None,
    weights: Any = None,
    *,
    attributes: Mapping[str, Any] | Sequence[str | int] | None = None,
    progress: Progress | bool | None = None,
    **options: Unpack[TableOptions],
) -> Graph:
    """Build the graph of the edges `sources[i] -> destinations[i]`, by default where they are.

    Each is an array that speaks DLPack, a list, or a pandas or Arrow column; ids may be strings.
    Integer ids are kept as vertex numbers unless `ids` says otherwise, and weights keep their type.

    `sources` alone may hold all the edges. It is then a pandas, Polars or Arrow table, a SciPy
    sparse matrix, a NetworkX or igraph graph, a list of pairs, an array of the shape (2, m) or
    (m, 2), or a `Graph` to build again.

    `attributes` keeps further values for each edge. It is a dict of arrays, or a list of the
    columns of a table or graph. They hold numbers, times, or text, which becomes a category.
    """
    chosen = given(options, TableOptions.__optional_keys__)
    if isinstance(sources, Graph):
        if any(other is not None for other in (destinations, weights, attributes)):
            raise UsageError(
                "a graph is built again from its own edges; with_weights changes its weights"
            )
        return _rebuilt(sources, given(chosen, _BUILD_OPTIONS))
    arrays = {} if attributes is None else attributes
    if isinstance(weights, str):
        chosen["weight"], weights = weights, None
    if destinations is None:
        names = {} if hasattr(arrays, "items") else {"attributes": arrays}
        edges = _edges_of(sources, chosen | names)
    elif hasattr(arrays, "items"):
        edges = Edges(sources, destinations)
        given(chosen, _BUILD_OPTIONS)
    else:
        raise UsageError("attributes takes a dict from names to arrays")
    edges.weights = edges.weights if weights is None else weights
    edges.attributes |= dict(arrays.items()) if hasattr(arrays, "items") else {}
    warn_of(edges.warnings)
    own = {name: value for name, value in chosen.items() if name in _BUILD_OPTIONS}
    with reporting(progress) as report:
        return _built(edges, edges.options | own, report)
