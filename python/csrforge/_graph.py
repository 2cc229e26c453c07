"""The graph as Python shows it. Its members are views of the library's graph."""

import ctypes
import json
import os
from collections.abc import Callable, Iterator, Mapping, Set
from contextlib import contextmanager
from copy import deepcopy
from functools import cached_property
from operator import attrgetter
from types import MappingProxyType
from typing import Any, Generic, Literal, TypeVar

import numpy as np
from numpy.typing import NDArray

from . import _core, _matrices, _pyg
from ._arrays import Array, Imported, common_device, device_of, exported, to_numpy
from ._columns import column_of
from ._errors import DataError, UsageError, warn_of
from ._executors import executor_for
from ._frames import Export, values_of
from ._options import PathName, parse
from ._progress import Progress, reporting
from ._streams import await_current_streams
from ._vertices import Side, host_labels, sides_of

Value = TypeVar("Value")


def categories_of(attributes: list[_core.Attribute]) -> Mapping[str, Any]:
    return MappingProxyType({a.name: shown(a.categories) for a in attributes if a.categories})


def shown(stored: _core.Array | _core.Labels | list[_core.Attribute] | None) -> Any:
    if isinstance(stored, list):
        return MappingProxyType({a.name: values_of(a, exported) for a in stored})
    if not isinstance(stored, _core.Labels):
        return exported(stored) if stored else None
    if stored.name_offsets is None:
        return exported(stored.values)
    return host_labels(stored)


def _edge_ids_of(column: _core.Column) -> _core.Array:
    ids = column.ids().values
    if ids.dtype not in ("int32", "int64"):
        raise UsageError("edge_ids must be signed integers")
    return ids


@contextmanager
def file_in_memory(stored: Any) -> Iterator[str]:
    """Give a path to these bytes. A graph that maps them keeps them as long as its arrays last."""
    # conda's Python is built without os.memfd_create. The flag closes the file on exec.
    descriptor = ctypes.CDLL(None, use_errno=True).memfd_create(b"graph", 1)
    if descriptor < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    with os.fdopen(descriptor, "wb") as file:
        file.write(stored)
        file.flush()
        yield f"/proc/self/fd/{file.fileno()}"


class _Fixed(Generic[Value]):
    """A member that cannot be replaced, since the others depend on it."""

    def __init__(self, read: Callable[["Graph"], Value]) -> None:
        self._read = read

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, graph: "Graph | None", owner: type | None = None) -> Value:
        return self if graph is None else self._read(graph)  # type: ignore[return-value]

    def __set__(self, graph: "Graph", value: Value) -> None:
        # An operator such as += assigns the array that it has changed in place.
        if value is not self._read(graph):
            raise AttributeError(
                f"a graph's {self._name} cannot be assigned, only its weights and edge_ids; "
                "make another graph with build()"
            )


def _stored(path: str) -> _Fixed[Any]:
    return _Fixed(attrgetter(f"_graph.{path}"))


class Graph:
    """Compressed sparse rows: row r holds `indices[offsets[r]:offsets[r + 1]]`.

    `read`, `build` and `load` make one. An edge is always source -> destination, and `rows` says
    which end the arrays are grouped by. They are NumPy arrays on the CPU and `DeviceArray`s on a
    GPU, and they outlive the graph.
    """

    offsets: _Fixed[Array] = _Fixed(lambda graph: graph._lend("offsets"))
    indices: _Fixed[Array] = _Fixed(lambda graph: graph._lend("indices"))
    # What the input called each vertex, if they were renumbered. Names are on the host.
    source_labels: _Fixed[Array | None] = _Fixed(lambda graph: graph._lend("source_labels"))
    destination_labels: _Fixed[Array | None] = _Fixed(
        lambda graph: graph._lend("destination_labels" if graph.bipartite else "source_labels")
    )
    # Each has a value for every entry of `indices`. Those of a category are codes.
    attributes: _Fixed[Mapping[str, Array]] = _Fixed(lambda graph: graph._lend("attributes"))
    # Each has a value for every vertex. With two sets, the first are those of the sources.
    vertex_attributes: _Fixed[Mapping[str, Array]] = _Fixed(
        lambda graph: graph._lend("vertex_attributes")
    )
    destination_attributes: _Fixed[Mapping[str, Array]] = _Fixed(
        lambda graph: graph._lend("destination_attributes")
    )

    num_sources: _Fixed[int] = _stored("num_sources")
    num_destinations: _Fixed[int] = _stored("num_destinations")
    num_edges: _Fixed[int] = _stored("indices.size")
    shape: _Fixed[tuple[int, int]] = _Fixed(attrgetter("num_sources", "num_destinations"))
    rows: _Fixed[Literal["destination", "source"]] = _stored("rows")
    order: _Fixed[Literal["sorted", "input", "attribute"]] = _stored("order")
    order_by: _Fixed[str | None] = _Fixed(lambda graph: graph._graph.order_by or None)
    device: _Fixed[str] = _stored("offsets.device")
    # The input's id of vertex 0, where there are no labels.
    base: _Fixed[int] = _stored("base")
    # Guarantees, not findings: False means "not known to be".
    bipartite: _Fixed[bool] = _stored("bipartite")
    symmetric: _Fixed[bool] = _stored("symmetric")
    unique: _Fixed[bool] = _stored("unique")

    def __init__(
        self,
        graph: _core.Graph,
        threads: int = 0,
        summary: dict[str, Any] | None = None,
        first_row: int = 0,
    ) -> None:
        self._graph: _core.Graph = graph
        self._threads = threads
        self._lent: dict[str, Any] = {}
        self._may_have_changed = False
        # Looking up neighbours may need a host copy of the rows, grouped by either end.
        self._copied_rows: dict[str, tuple[NDArray[Any], NDArray[Any]]] = {}
        # From `read`: what became of the input's lines, columns and edges.
        self.summary = summary
        # Of a shard, in its whole graph.
        self.first_row = first_row

    def __repr__(self) -> str:
        graph = self._graph
        labels = graph.source_labels or graph.destination_labels
        extras = {
            "weights": graph.weights and graph.weights.dtype,
            "labels": labels and ("names" if labels.name_offsets else "ids"),
            "attributes": [attribute.name for attribute in graph.attributes],
            "vertex_attributes": [attribute.name for attribute in graph.vertex_attributes],
            "order_by": graph.order_by,
            "bipartite": graph.bipartite,
            "symmetric": graph.symmetric,
        }
        facts = {name: getattr(self, name) for name in ("shape", "num_edges", "rows", "device")}
        facts |= {name: value for name, value in extras.items() if value}
        return f"Graph({', '.join(f'{name}={value!r}' for name, value in facts.items())})"

    def __getstate__(self) -> tuple[Any, ...]:
        stored = to_numpy(_core.encode_csr(self._executor, self._checked()))
        return stored, self.device, self._threads, self.summary, self.first_row

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        stored, device, *rest = state
        with file_in_memory(stored) as path:
            Graph.__init__(self, _core.load(executor_for(device), path, False), *rest)

    def __copy__(self) -> "Graph":
        twin = Graph(self._graph, self._threads, self.summary, self.first_row)
        # Either may change the arrays that both now hold.
        twin._may_have_changed = self._may_have_changed = True
        return twin

    def __deepcopy__(self, memo: dict[int, Any]) -> "Graph":
        return self.copy()

    def copy(self) -> "Graph":
        """A graph on the same device that shares nothing with this one."""
        return Graph(
            self._checked().copy(self._executor),
            self._threads,
            deepcopy(self.summary),
            self.first_row,
        )

    def with_weights(self, weights: Any) -> "Graph":
        """A graph that shares these edges, with a copy of `weights`, or with none for None."""
        twin = self.__copy__()
        twin.weights = weights
        return twin

    @property
    def weights(self) -> Array | None:
        """One for each entry of `indices`, or None. Assigning stores a copy."""
        return self._lend("weights")  # type: ignore[no-any-return]

    @weights.setter
    def weights(self, values: Any) -> None:
        self._assign("weights", values, _core.Column.weights)

    @property
    def edge_ids(self) -> Array | None:
        """Each entry's position in the input, or None. Assigning stores a copy."""
        return self._lend("edge_ids")  # type: ignore[no-any-return]

    @edge_ids.setter
    def edge_ids(self, values: Any) -> None:
        self._assign("edge_ids", values, _edge_ids_of)

    @property
    def labels(self) -> Any:
        """The vertices' labels, or None; for a bipartite graph, the pair of both sides' labels."""
        if self.bipartite:
            return self.source_labels, self.destination_labels
        return self.source_labels

    @property
    def categories(self) -> Mapping[str, Any]:
        """For each attribute that is a category, the names that its codes stand for."""
        if "categories" not in self._lent:
            self._lent["categories"] = categories_of(self._graph.attributes)
        return self._lent["categories"]  # type: ignore[no-any-return]

    @cached_property
    def vertex_categories(self) -> Mapping[str, Any]:
        """The same for `vertex_attributes`."""
        return categories_of(self._graph.vertex_attributes)

    @cached_property
    def destination_categories(self) -> Mapping[str, Any]:
        """The same for `destination_attributes`."""
        return categories_of(self._graph.destination_attributes)

    @property
    def _executor(self) -> _core.Executor:
        return executor_for(self.device, self._threads)

    def _lend(self, name: str) -> Any:
        self._may_have_changed = True
        if name in ("offsets", "indices"):
            self._copied_rows = {}
        if name not in self._lent:
            self._lent[name] = shown(getattr(self._graph, name))
        return self._lent[name]

    def _assign(
        self, name: str, values: Any, convert: Callable[[_core.Column], _core.Array]
    ) -> None:
        if values is self._lend(name):
            return
        array = None
        if values is not None:
            if (home := common_device([values])) not in ("cpu", self.device):
                raise UsageError(f"the {name} are on {home}, and the graph is on {self.device}")
            # Only the executor of `convert` waits for the stream that made the values.
            array = convert(column_of(values, name)).copy(executor_for(self.device))
            if array.size != self.num_edges:
                raise UsageError(f"there are {array.size} {name} for {self.num_edges} edges")
        graph = self._checked()
        columns = {"weights": graph.weights, "edge_ids": graph.edge_ids} | {name: array}
        self._graph = _core.recheck(self._executor, graph.with_columns(*columns.values()))
        self._lent = {other: lent for other, lent in self._lent.items() if other != name}

    def _checked(self) -> _core.Graph:
        """The library's graph, which claims only what still holds of arrays that were lent."""
        if self._may_have_changed:
            await_current_streams(self.device)
            try:
                self._graph = _core.recheck(self._executor, self._graph)
            except DataError as error:
                raise DataError(
                    f"{error}; if its arrays were changed in place, as by SciPy's "
                    "eliminate_zeros, make the graph again and take the matrix with copy=True"
                ) from None
        return self._graph

    def _hand_over(self, copy: bool | None) -> _matrices.Handover:
        handover = _matrices.Handover(self._checked(), self._threads, copy)
        self._may_have_changed |= not copy
        return handover

    @cached_property
    def _sides(self) -> tuple[Side, Side]:
        return sides_of(self._graph, self.first_row)

    def _export(self) -> Export:
        return Export(self._checked(), self._executor, self._sides)

    def _host_rows(self, rows: str) -> tuple[NDArray[Any], NDArray[Any]]:
        if rows == self.rows and self.device == "cpu":
            return to_numpy(self._graph.offsets), to_numpy(self._graph.indices)
        if rows not in self._copied_rows:
            graph = self._checked()
            graph = (
                graph if rows == self.rows or graph.symmetric else graph.transpose(self._executor)
            )
            self._copied_rows[rows] = to_numpy(graph.offsets), to_numpy(graph.indices)
        return self._copied_rows[rows]

    def _neighbors(self, label: Any, side: Literal["source", "destination"]) -> list[Any]:
        row, (offsets, indices) = self.index(label, side), self._host_rows(side)
        other = self._sides[side == "source"]
        return list(other.labels_of(indices[offsets[row] : offsets[row + 1]]).tolist())

    def index(self, label: Any, side: Literal["source", "destination"] = "source") -> int:
        """The number of the vertex that the input called `label`, or else a `KeyError`.

        `side` matters only in a bipartite or rectangular graph.
        """
        if side not in ("source", "destination"):
            raise UsageError('side must be "source" or "destination"')
        return self._sides[side == "destination"].index(label)

    def successors(self, vertex: Any) -> list[Any]:
        """The destination of each edge from `vertex`. Both go by the input's own names or ids."""
        return self._neighbors(vertex, "source")

    def predecessors(self, vertex: Any) -> list[Any]:
        """The source of each edge to `vertex`. Both go by the input's own names or ids."""
        return self._neighbors(vertex, "destination")

    def degrees(self, direction: Literal["in", "out"]) -> Array:
        """How many edges arrive at each destination, or leave each source."""
        return exported(_core.degrees(self._executor, self._checked(), direction))

    def vertex_stats(self, *, structure: bool = False) -> Any:
        """The table of `csrforge stats --per-vertex`, as a pandas frame with NaN in empty cells."""
        return self._export().vertex_table(structure)

    def stats(self, *, structure: bool = False) -> dict[str, Any]:
        """The figures of `csrforge stats --json`, and with `structure` those of `--structure`."""
        figures: dict[str, Any] = json.loads(self._checked().stats(self._executor, structure))
        return figures

    def fingerprint(self) -> str:
        """A hash of the vertices, edges and values, which does not depend on their layout."""
        return _core.fingerprint(self._executor, self._checked())

    def components(self) -> Array:
        """The lowest vertex of each vertex's component.

        Here and in the next three, directions, loops and repeats are ignored. The destinations of
        a bipartite or rectangular graph are numbered on from its last source.
        """
        return exported(_core.components(self._executor, self._checked()))

    def core_numbers(self) -> Array:
        """The largest K for which each vertex is in the K-core."""
        return exported(_core.core_numbers(self._executor, self._checked()))

    def triangles(self) -> Array:
        """How many triangles each vertex is a corner of."""
        return exported(_core.triangles(self._executor, self._checked()))

    def subgraph(self, vertices: Any) -> "Graph":
        """Keep the vertices of a boolean mask or a list of numbers or names, and their edges.

        They keep their order, and their labels are the input's own ids or names.
        """
        vertices = list(vertices) if isinstance(vertices, Set) else vertices
        if device_of(vertices) == "cpu" and (mask := np.asarray(vertices)).dtype == bool:
            chosen = Imported(_core.Tensor(mask), executor_for("cpu")).vector("the mask")
        else:
            chosen = self._numbers_of(vertices)
        return Graph(_core.subgraph(self._executor, self._checked(), chosen), self._threads)

    def _numbers_of(self, vertices: Any) -> _core.Array:
        ids = column_of(vertices, "vertices", self._threads).ids()
        if ids.name_offsets is None:
            return ids.values
        sources, destinations = self._sides
        sides = [(sources, 0)] + [(destinations, sources.count)] * (destinations is not sources)
        numbers: list[int] = []
        for name in host_labels(ids):
            found = [first + side.index(name) for side, first in sides if name in side]
            if not found:
                raise DataError(f"{name!r} is not one of the graph's vertices")
            numbers += found
        return column_of(numbers, "vertices").ids().values

    def transpose(self) -> "Graph":
        """The same edges grouped by their other end. Rows are sorted, or keep their `order_by`."""
        return Graph(self._checked().transpose(self._executor), self._threads)

    def save(
        self,
        path: PathName,
        *,
        output_format: str = "auto",
        exact_labels: bool = False,
        progress: Progress | bool | None = None,
    ) -> None:
        """Write it whole or not at all, as `.csr` or any format that `csrforge convert` writes."""
        options = parse(output_format=output_format, exact_labels=exact_labels)
        with reporting(progress) as report:
            warn_of(_core.save(self._executor, self._checked(), os.fsdecode(path), options, report))

    def to(self, device: Any) -> "Graph":
        """The graph on `cpu`, `cuda` or `cuda:N`: itself if it is there, else a copy."""
        target = parse(device=device).device
        if target is None:
            raise UsageError("to() takes cpu, cuda or cuda:N")
        if target == self.device:
            return self
        graph = self._checked() if self.device == "cpu" else self._checked().to_host(self._executor)
        if target != "cpu":
            graph = graph.copy(executor_for(target, self._threads))
        return Graph(graph, self._threads, self.summary, self.first_row)

    def to_pandas(self) -> Any:
        """A frame of the entries, with `source`, `target`, any `weight`, and the attributes."""
        return self._export().edge_table()

    def to_networkx(self) -> Any:
        """A NetworkX graph: undirected if `symmetric` holds, and a multigraph if edges repeat."""
        return self._export().networkx()

    def to_igraph(self) -> Any:
        """An igraph graph: undirected if this one is `symmetric`, with any labels as `name`."""
        return self._export().igraph()

    def to_scipy(self, copy: bool | None = None) -> Any:
        """Entry (source, destination) in a `csr_array`, or with rows by destination a `csc_array`.

        Here and below, arrays are shared where that is safe. `copy=False` raises `UsageError`
        rather than copy any, and `copy=True` shares none. Edges without weights weigh 1.
        """
        return _matrices.to_scipy(self._hand_over(copy))

    def to_torch(self, copy: bool | None = None) -> Any:
        """The matrix of `to_scipy` as a sparse tensor on the graph's device, repeats added up."""
        return _matrices.to_torch(self._hand_over(copy))

    def to_cupy(self, copy: bool | None = None) -> Any:
        """The matrix of `to_scipy` as a `cupyx.scipy.sparse` CSR or CSC matrix."""
        return _matrices.to_cupy(self._hand_over(copy))

    def to_pyg(self, copy: bool | None = None, *, keep_self_loops: bool = False) -> Any:
        """The `adj_t` that PyG's layers take: a CSR tensor with entry (destination, source).

        Its values have PyTorch's default type. A graph with repeated edges is refused. So is one
        with loops, which a GCN would count twice, unless `keep_self_loops` is set.
        """
        return _matrices.to_pyg(self._hand_over(copy), keep_self_loops)

    def to_edge_index(self) -> Any:
        """PyG's int64 `edge_index`, sorted by destination and lined up with the attributes."""
        if self.rows != "destination":
            raise UsageError("PyG's sampler needs rows by destination; call transpose() first")
        return _pyg.edge_index(self._checked(), self._executor)

    def to_graph_store(self, time_attr: str | None = None) -> Any:
        """A PyG `GraphStore`, which hands `NeighborLoader` the rows with no sort."""
        return _pyg.graph_store(
            {None: _pyg.for_sampler(self._checked(), self._executor, time_attr)}
        )
