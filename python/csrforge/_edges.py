"""The edges that `build` is given, and those of another library's matrix or graph."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any

from . import _core
from ._errors import DataError, UsageError
from ._options import LABEL_OPTIONS, listed


@dataclass
class Edges:
    """Columns with a value for each edge, in any form that a `Column` takes."""

    sources: Any
    destinations: Any
    weights: Any = None
    attributes: dict[str, Any] = field(default_factory=dict)
    # The columns that only `where` needs.
    tested: dict[str, Any] = field(default_factory=dict)
    # A table stands in place of the two ends.
    table: _core.PlannedTable | None = None
    # What the input says of itself. The caller's options come first.
    options: dict[str, Any] = field(default_factory=dict)
    # The vertices of another library's graph, and their values.
    nodes: list[Any] = field(default_factory=list)
    node_values: dict[str, list[Any]] = field(default_factory=dict)


def is_from(value: Any, package: str, kind: str = "") -> bool:
    """Tell a value's class without importing the package, which may be absent or slow to load."""
    return any(
        f"{base.__module__}.".startswith(f"{package}.") and kind in ("", base.__name__)
        for base in type(value).__mro__
    )


def _chooses_vertices(options: Mapping[str, Any]) -> bool:
    renumbers = options.get("ids") in ("compact", "names")
    return renumbers or not options.keys().isdisjoint(LABEL_OPTIONS)


def of_matrix(matrix: Any, options: Mapping[str, Any]) -> Edges:
    """Each stored entry (source, destination) of a SciPy matrix is an edge, even a zero.

    A stored False is none, and nor are the zeros that pad a block or a diagonal.
    """
    if matrix.ndim != 2:
        raise UsageError(f"a sparse matrix must have two axes, not the shape {matrix.shape}")
    if options.get("weight", "none") != "none":
        raise UsageError('a matrix has no columns to choose from, so weight can only be "none"')
    entries, (height, width) = matrix.tocoo(), matrix.shape
    has_weights = entries.dtype != bool and "weight" not in options
    is_padded = entries.dtype == bool or matrix.format in ("bsr", "dia")
    kept = entries.data != 0 if is_padded else slice(None)
    edges = Edges(entries.row[kept], entries.col[kept], entries.data[kept] if has_weights else None)
    if not _chooses_vertices(options):
        is_square = height == width and not options.get("bipartite")
        edges.options["vertices"] = height if is_square else (height, width)
    return edges


def _labels_of(nodes: Sequence[Any]) -> list[Any]:
    if all(isinstance(node, Integral) for node in nodes):
        return [int(node) for node in nodes]
    names = [str(node) for node in nodes]
    if len(set(names)) < len(names):
        raise DataError("two vertices have the same name as text; give each a name of its own")
    return names


def _across_sides(
    pairs: Sequence[tuple[int, int]], sides: Sequence[Any] | None, is_directed: bool
) -> list[tuple[int, int]]:
    """Turn each undirected edge so that it leads from the first set to the second."""
    if sides is None or any(side not in (0, 1) for side in sides):
        raise DataError(
            "its vertices are not all marked as 0 or 1, by NetworkX's `bipartite` or igraph's "
            "`type`; mark them, or leave out bipartite=True"
        )
    turned = [(b, a) if sides[a] and not is_directed else (a, b) for a, b in pairs]
    if any(sides[source] or not sides[target] for source, target in turned):
        raise DataError(
            "an edge does not lead from a vertex marked 0 to one marked 1; leave out bipartite=True"
        )
    return turned


def _of_graph(
    nodes: Sequence[Any],
    pairs: Sequence[tuple[int, int]],
    columns: Mapping[str, list[Any]],
    is_directed: bool,
    sides: Sequence[Any] | None,
    options: Mapping[str, Any],
) -> Edges:
    """`pairs` are positions in `nodes`, and a column has None where an edge lacks its value.

    `sides` marks the vertices of the second set, if the graph has such marks.
    """

    def column(name: Any) -> list[Any]:
        if name in columns or not pairs:
            return columns.get(name, [])
        nearest = _core.nearest_word(str(name), list(map(str, columns)))
        raise UsageError(
            f"no edge has {name!r}" + (f" (did you mean {nearest!r}?)" if nearest else "")
        )

    labels = _labels_of(nodes)
    has_sides = bool(options.get("bipartite")) and (sides is not None or not is_directed)
    if has_sides:
        pairs = _across_sides(pairs, sides, is_directed)
    ends = [[labels[pair[end]] for pair in pairs] for end in (0, 1)]
    edges = Edges(ends[0], ends[1], nodes=labels)
    if not is_directed and not has_sides:
        # Mirroring would otherwise merge the parallel edges of a multigraph.
        edges.options |= {"symmetrize": True, "duplicates": "keep"}
    if (weight := options.get("weight", "weight" if "weight" in columns else "none")) != "none":
        edges.weights = [1 if value is None else value for value in column(weight)]
    edges.attributes = {name: column(name) for name in options.get("attributes", [])}
    tested = {_core.tested_column(test) for test in listed(options.get("where", []))}
    edges.tested = {name: columns[name] for name in tested & columns.keys()}
    if has_sides and sides is not None and not _chooses_vertices(options):
        for option, is_second in (("source_labels", False), ("destination_labels", True)):
            marked = zip(labels, sides, strict=True)
            edges.options[option] = [label for label, side in marked if bool(side) == is_second]
    elif not _chooses_vertices(options):
        in_order = sorted(labels) if options.get("ids") == "keep" else labels
        is_numbered = in_order == list(range(len(labels)))
        edges.options |= {"vertices": len(labels)} if is_numbered else {"labels": labels}
        if not pairs and labels and isinstance(labels[0], str):
            edges.options["ids"] = "names"
    return edges


def of_networkx(graph: Any, options: Mapping[str, Any]) -> Edges:
    places = {node: at for at, node in enumerate(graph)}
    edges = list(graph.edges(data=True))
    names = {name for _, _, values in edges for name in values}
    columns = {name: [values.get(name) for _, _, values in edges] for name in names}
    pairs = [(places[source], places[target]) for source, target, _ in edges]
    sides = [side for _, side in graph.nodes(data="bipartite")]
    marks = sides if any(side is not None for side in sides) else None
    result = _of_graph(list(places), pairs, columns, graph.is_directed(), marks, options)
    records = [values for _, values in graph.nodes(data=True)]
    for name in {name for values in records for name in values} - {"bipartite"}:
        result.node_values[str(name)] = [values.get(name) for values in records]
    return result


def of_igraph(graph: Any, options: Mapping[str, Any]) -> Edges:
    known = graph.vertex_attributes()
    # The second is where igraph keeps the nodes of a graph from NetworkX.
    named = [name for name in ("name", "_nx_name") if name in known]
    nodes = graph.vs[named[0]] if named else range(graph.vcount())
    marks = next((graph.vs[name] for name in ("type", "bipartite") if name in known), None)
    columns = {name: graph.es[name] for name in graph.edge_attributes()}
    result = _of_graph(nodes, graph.get_edgelist(), columns, graph.is_directed(), marks, options)
    used = {*named[:1], *(("type", "bipartite") if options.get("bipartite") else ())}
    result.node_values = {name: graph.vs[name] for name in known if name not in used}
    return result
