"""Edges in Python's own containers and in arrays, each read as its owner means it."""

import os
from collections.abc import Iterable, Mapping, Set
from contextlib import suppress
from numbers import Integral, Real
from typing import Any

import numpy as np

from . import _core
from ._arrays import Imported, device_of, host_array, imported
from ._edges import Edges, is_from
from ._errors import UsageError

_AS_COLUMNS = "build(sources, destinations)"


def _is_array(value: Any) -> bool:
    return hasattr(value, "__array__") or hasattr(value, "__dlpack__")


def _of_array(pairs: Any, threads: int) -> Edges:
    size = pairs.sparse_size() if is_from(pairs, "torch_geometric", "EdgeIndex") else (None, None)
    if hasattr(pairs, "as_tensor"):
        pairs = pairs.as_tensor()
    if "sparse" in str(getattr(pairs, "layout", "")):
        raise UsageError("a sparse tensor is a matrix; pass the indices and values of its COO form")
    if isinstance(pairs, np.ndarray) and pairs.shape == (2, 2):
        raise UsageError(
            "an array of the shape (2, 2) can be read in two ways; pass build(a[:, 0], a[:, 1]) if "
            "each row is an edge, or build(a[0], a[1]) if each column is"
        )
    source = None if device_of(pairs) == "cpu" else imported(pairs, "the edges", threads)
    if source is None and getattr(getattr(pairs, "dtype", None), "kind", "i") not in "OSUT":
        pairs = host_array(pairs, "the edges")
    shape = tuple(source.tensor.shape if source else pairs.shape)
    if len(shape) != 2 or 2 not in shape:
        raise UsageError(f"edges alone must have the shape (2, m) or (m, 2), not {shape}")
    if source is None:
        edges = Edges(pairs[0], pairs[1]) if shape[0] == 2 else Edges(pairs[:, 0], pairs[:, 1])
    else:
        ends = [source.tensor.select(shape.index(2), end) for end in (0, 1)]
        edges = Edges(Imported(ends[0], source.executor), Imported(ends[1], source.executor))
    if None not in size:
        edges.options["vertices"] = tuple(size)
    return edges


def _columns_of(records: list[Mapping[Any, Any]]) -> dict[Any, list[Any]]:
    names = dict.fromkeys(name for record in records for name in record)
    return {name: [record.get(name) for record in records] for name in names}


def _kind_of(value: Any) -> type:
    return Integral if isinstance(value, Integral) else str if isinstance(value, str) else object


def _lists_neighbours(columns: Mapping[Any, Any], options: Mapping[str, Any]) -> bool:
    """Whether a dict leads from each vertex to its neighbours, and not from names to columns."""
    if options.keys() & {"source", "target"} or _core.names_two_ends(list(map(str, columns))):
        return False
    values = list(columns.values())
    if any(isinstance(some, Mapping | Set) for some in values):
        return True
    if not all(hasattr(some, "__len__") and not isinstance(some, str) for some in values):
        raise UsageError("a dict must lead from names to columns, or from vertices to neighbours")
    if len(set(map(len, values))) > 1 or not all(isinstance(name, str) for name in columns):
        return True
    if not all(isinstance(next(iter(some), 0), str) for some in values):
        return False
    if any(name in columns for some in values for name in some):
        return True
    raise UsageError(
        "the dict may hold columns or each vertex's neighbours; name the columns with source and "
        "target, or make the neighbours sets"
    )


def _of_neighbours(neighbours: Mapping[Any, Any]) -> Any:
    """Give the graph as NetworkX would take it, with the weights of a dict of dicts."""
    edges = [
        (vertex, other, some[other] if isinstance(some, Mapping) else {})
        for vertex, some in neighbours.items()
        for other in some
    ]
    if len({_kind_of(vertex) for edge in edges for vertex in edge[:2]}) > 1:
        raise UsageError("the dict's keys are of another type than their neighbours")
    valued = [(a, b, v if isinstance(v, Mapping) else {"weight": v}) for a, b, v in edges]
    vertices = dict.fromkeys([*neighbours, *(edge[1] for edge in edges)])
    is_numbered = all(isinstance(vertex, Integral) for vertex in vertices)
    return ListedGraph(valued, sorted(vertices) if is_numbered else list(vertices))


class ListedGraph:
    """Edges with a dict of values each, in the form in which a NetworkX graph is read."""

    def __init__(self, edges: list[Any], nodes: list[Any], is_directed: bool = True) -> None:
        self._edges, self._nodes, self._is_directed = edges, nodes, is_directed

    def __iter__(self) -> Any:
        return iter(self._nodes)

    def edges(self, data: bool) -> list[Any]:
        return self._edges

    def nodes(self, data: str) -> list[Any]:
        return []

    def is_directed(self) -> bool:
        return self._is_directed


def _of_edge_view(view: Any) -> Any:
    """A view lists each undirected edge once, and that of a multigraph adds a key to it."""
    whole = getattr(view, "_viewer", view)
    if whole is view:
        # In newer releases of NetworkX a view may outlive its graph.
        with suppress(ReferenceError):
            return view._graph
        view = view(data=True)
    rows = list(view)
    place = 3 if getattr(view, "keys", False) else 2
    values: list[Any] = [row[place] if len(row) > place else {} for row in rows]
    edges = [
        (row[0], row[1], value if isinstance(value, Mapping) else {"weight": value})
        for row, value in zip(rows, values, strict=True)
    ]
    return ListedGraph(edges, list(whole._adjdict), type(whole).__name__.startswith(("Out", "In")))


def _of_rows(rows: list[Any]) -> Any:
    if rows and all(isinstance(row, Mapping) for row in rows):
        return _columns_of(rows)
    if rows and all(hasattr(row, "_fields") for row in rows):
        columns = _columns_of([row._asdict() for row in rows])
        # pandas's itertuples puts the frame's index first.
        return {name: values for name, values in columns.items() if name != "Index"}
    for at, row in enumerate(rows):
        if isinstance(row, str | bytes | Set | Mapping) or is_from(row, "igraph"):
            raise UsageError(f"item {at} of the edges is a {type(row).__name__}, and no pair")
        if not hasattr(row, "__len__"):
            raise UsageError(
                f"item {at} of the edges is no pair; for two columns, use {_AS_COLUMNS}"
            )
        if len(row) != len(rows[0]):
            raise UsageError(
                f"item {at} of the edges has {len(row)} values, and the first has {len(rows[0])}"
            )
    if rows and (len(rows[0]) not in (2, 3) or (len(rows) == 2 and _is_array(rows[0]))):
        raise UsageError(
            "a list holds edges, each (source, destination) or (source, destination, weight); for "
            f"two columns, use {_AS_COLUMNS}"
        )
    sources, destinations, *third = list(zip(*rows, strict=True)) or [(), ()]
    if third and all(isinstance(value, Mapping) for value in third[0]):
        return {"source": sources, "target": destinations} | _columns_of(list(third[0]))
    if third and all(isinstance(value, str) for value in third[0]):
        return {"column_1": sources, "column_2": destinations, "column_3": third[0]}
    return Edges(sources, destinations, third[0] if third else None)


def unpacked(whole: Any, options: Mapping[str, Any], threads: int) -> Any:
    """Give `Edges`, a dict of columns, or a graph that is read as NetworkX's are."""
    if is_from(whole, "networkx.classes.reportviews"):
        return _of_edge_view(whole)
    if isinstance(whole, Mapping):
        if whole and all(isinstance(key, tuple) and len(key) == 2 for key in whole):
            rows = [(*key, value) for key, value in whole.items()]
            if all(isinstance(row[2], Real | Mapping) for row in rows):
                return _of_rows(rows)
        return _of_neighbours(whole) if _lists_neighbours(whole, options) else dict(whole)
    if isinstance(whole, np.ndarray) and whole.dtype.names:
        return {name: whole[name] for name in whole.dtype.names}
    if _is_array(whole):
        return _of_array(whole, threads)
    if isinstance(whole, str | bytes | os.PathLike):
        raise UsageError("build takes edges in memory; read takes a file")
    if not isinstance(whole, Iterable):
        raise UsageError(f"build cannot take edges from a {type(whole).__name__}")
    # A tuple of two arrays is what NumPy's nonzero gives.
    if isinstance(whole, tuple) and len(whole) == 2 and all(map(_is_array, whole)):
        return Edges(*whole)
    return _of_rows(list(whole))
