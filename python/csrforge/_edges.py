"""The edges that `build` is given as arrays, as pairs, or as another library's matrix or graph."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Integral, Real
from typing import Any

from . import _core
from ._arrays import Imported, device_of, host_array, imported
from ._errors import DataError, UsageError
from ._options import LABEL_OPTIONS


@dataclass
class Edges:
    """Columns with a value for each edge, in any form that a `Column` takes."""

    sources: Any
    destinations: Any
    weights: Any = None
    attributes: dict[str, Any] = field(default_factory=dict)
    # A table stands in place of the two ends.
    table: _core.Table | None = None
    # What the input says of itself. The caller's options come first.
    options: dict[str, Any] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)


def is_from(value: Any, package: str, kind: str = "") -> bool:
    """Tell a value's class without importing the package, which may be absent or slow to load."""
    return any(
        f"{base.__module__}.".startswith(f"{package}.") and kind in ("", base.__name__)
        for base in type(value).__mro__
    )


def _is_array(value: Any) -> bool:
    return hasattr(value, "__array__") or hasattr(value, "__dlpack__")


def _of_array(pairs: Any, threads: int) -> Edges:
    source = None if device_of(pairs) == "cpu" else imported(pairs, "the edges", threads)
    if source is None and getattr(getattr(pairs, "dtype", None), "kind", "i") not in "OSUT":
        pairs = host_array(pairs, "the edges")
    shape = tuple(source.tensor.shape if source else pairs.shape)
    if len(shape) != 2 or 2 not in shape:
        raise UsageError(f"edges alone must have the shape (2, m) or (m, 2), not {shape}")
    if source is None:
        return Edges(pairs[0], pairs[1]) if shape[0] == 2 else Edges(pairs[:, 0], pairs[:, 1])
    ends = [source.tensor.select(shape.index(2), end) for end in (0, 1)]
    return Edges(Imported(ends[0], source.executor), Imported(ends[1], source.executor))


def _of_two_columns(first: Any, second: Any) -> Edges | None:
    """Two sequences of ids have the shape (2, m), even where they could also be two edges."""
    if _is_array(first) or len(first) not in (2, 3):
        return Edges(first, second)
    if not all(isinstance(id_, Real) and id_ % 1 == 0 for id_ in (*first, *second)):
        return None
    edges = Edges(first, second)
    if isinstance(first, tuple) and (len(first) == 3 or first[1] != second[0]):
        edges.warnings.append(
            f"{first} was taken as the sources and {second} as the destinations; if they are "
            "two edges, pass iter(edges), and otherwise pass them as two arguments"
        )
    return edges


def of_pairs(pairs: Any, threads: int) -> Edges:
    """Take an array of two rows or columns, or any collection of pairs or weighted triples."""
    if _is_array(pairs):
        return _of_array(pairs, threads)
    if isinstance(pairs, str | bytes | os.PathLike):
        raise UsageError("build takes edges in memory; read takes a file")
    if not isinstance(pairs, Iterable):
        raise UsageError(f"build cannot take edges from a {type(pairs).__name__}")
    rows = list(pairs)
    for at, row in enumerate(rows):
        if isinstance(row, str | bytes) or not hasattr(row, "__len__"):
            raise UsageError(
                f"edges alone must have the shape (2, m) or (m, 2), and item {at} is no pair"
            )
        if len(row) != len(rows[0]):
            raise UsageError(
                f"item {at} of the edges has {len(row)} values, and the first has {len(rows[0])}"
            )
    if isinstance(pairs, Sequence) and len(rows) == 2 and (edges := _of_two_columns(*rows)):
        return edges
    if rows and len(rows[0]) not in (2, 3):
        raise UsageError("each edge must be (source, destination) or (source, destination, weight)")
    sources, destinations, *weights = list(zip(*rows, strict=True)) or [(), ()]
    return Edges(sources, destinations, weights[0] if weights else None)


def _chooses_vertices(options: Mapping[str, Any]) -> bool:
    renumbers = options.get("ids") in ("compact", "names")
    return renumbers or not options.keys().isdisjoint(LABEL_OPTIONS)


def of_matrix(matrix: Any, options: Mapping[str, Any]) -> Edges:
    """Each stored entry (source, destination) of a SciPy matrix is an edge, even a zero."""
    if matrix.ndim != 2:
        raise UsageError(f"a sparse matrix must have two axes, not the shape {matrix.shape}")
    if options.get("weight", "none") != "none":
        raise UsageError('a matrix has no columns to choose from, so weight can only be "none"')
    entries, (height, width) = matrix.tocoo(), matrix.shape
    has_weights = entries.dtype != bool and "weight" not in options
    edges = Edges(entries.row, entries.col, entries.data if has_weights else None)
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


def _of_graph(
    nodes: Sequence[Any],
    pairs: Sequence[tuple[int, int]],
    columns: Mapping[str, list[Any]],
    is_directed: bool,
    options: Mapping[str, Any],
) -> Edges:
    """`pairs` are positions in `nodes`, and a column has None where an edge lacks its value."""

    def column(name: Any) -> list[Any]:
        if name in columns or not pairs:
            return columns.get(name, [])
        nearest = _core.nearest_word(str(name), list(map(str, columns)))
        raise UsageError(
            f"no edge has {name!r}" + (f" (did you mean {nearest!r}?)" if nearest else "")
        )

    labels = _labels_of(nodes)
    ends = [[labels[pair[end]] for pair in pairs] for end in (0, 1)]
    edges = Edges(ends[0], ends[1])
    if not is_directed:
        # Mirroring would otherwise merge the parallel edges of a multigraph.
        edges.options |= {"symmetrize": True, "duplicates": "keep"}
    if (weight := options.get("weight", "weight" if "weight" in columns else "none")) != "none":
        edges.weights = [1 if value is None else value for value in column(weight)]
    edges.attributes = {name: column(name) for name in options.get("attributes", [])}
    if not _chooses_vertices(options):
        is_numbered = set(labels) == set(range(len(labels)))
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
    return _of_graph(list(places), pairs, columns, graph.is_directed(), options)


def of_igraph(graph: Any, options: Mapping[str, Any]) -> Edges:
    nodes = graph.vs["name"] if graph.is_named() else range(graph.vcount())
    columns = {name: graph.es[name] for name in graph.edge_attributes()}
    return _of_graph(nodes, graph.get_edgelist(), columns, graph.is_directed(), options)
