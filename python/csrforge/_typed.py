"""Graphs with several sets of vertices and several relations."""

import json
import os
from collections.abc import Iterator, Mapping
from functools import cached_property
from types import MappingProxyType
from typing import Any

from . import _core, _pyg
from ._arrays import Array, to_numpy
from ._errors import UsageError, warn_of
from ._executors import executor_for
from ._graph import Graph, categories_of, file_in_memory, shown
from ._options import PathName, given, is_path, parse, spell
from ._progress import Progress, reporting
from ._pyg import EdgeType
from ._vertex_tables import table_in_memory

_OPTIONS = {"rows", "order", "edge_ids", "index_width", "device", "threads"}
_OPTIONS |= {"memory_limit", "device_memory_limit", "temp_dir"}


class TypedGraph(Mapping[EdgeType, Graph]):
    """Relations between named sets of vertices. `graph["user", "buys", "item"]` is a `Graph`.

    `read`, `load` and `build_typed` make one. Vertex numbers are local to their set.
    """

    # Graphs are compared by identity, and not as mappings.
    __eq__ = object.__eq__
    __hash__ = object.__hash__

    def __init__(
        self, graph: _core.TypedGraph, threads: int = 0, summary: dict[str, Any] | None = None
    ) -> None:
        self._graph = graph
        self._threads = threads
        self._relations = {
            (names[0], names[1], names[2]): Graph(own, threads) for names, own in graph.relations
        }
        self.summary = summary

    def __getitem__(self, edge_type: EdgeType | str) -> Graph:
        names = tuple(edge_type.split(":")) if isinstance(edge_type, str) else edge_type
        if names not in self._relations:
            raise KeyError(f"{edge_type!r} is none of the relations {self.edge_types}")
        return self._relations[names[0], names[1], names[2]]

    def __iter__(self) -> Iterator[EdgeType]:
        return iter(self._relations)

    def __len__(self) -> int:
        return len(self._relations)

    def __repr__(self) -> str:
        edges = {":".join(kind): graph.num_edges for kind, graph in self.items()}
        return (
            f"TypedGraph(vertices={dict(self.num_vertices)}, edges={edges}, device={self.device!r})"
        )

    def __getstate__(self) -> tuple[Any, ...]:
        return (
            to_numpy(self._checked().encode(self._executor)),
            self.device,
            self._threads,
            self.summary,
        )

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        stored, device, *rest = state
        with file_in_memory(stored) as path:
            graph = _core.load_typed(executor_for(device), path, False)
        assert graph is not None
        TypedGraph.__init__(self, graph, *rest)

    @property
    def vertex_types(self) -> list[str]:
        return list(self.num_vertices)

    @property
    def edge_types(self) -> list[EdgeType]:
        return list(self._relations)

    @property
    def num_edges(self) -> int:
        return sum(graph.num_edges for graph in self.values())

    @property
    def device(self) -> str:
        return next(iter(self.values())).device

    def _by_set(self, value_of: Any) -> Mapping[str, Any]:
        return MappingProxyType({name: value_of(own) for name, own in self._graph.vertices.items()})

    @cached_property
    def num_vertices(self) -> Mapping[str, int]:
        """This and the next three go by the name of a set."""
        return self._by_set(lambda own: own.count)

    @cached_property
    def labels(self) -> Mapping[str, Array | None]:
        return self._by_set(lambda own: shown(own.labels))

    @cached_property
    def vertex_attributes(self) -> Mapping[str, Mapping[str, Array]]:
        return self._by_set(lambda own: shown(own.attributes))

    @cached_property
    def vertex_categories(self) -> Mapping[str, Mapping[str, Any]]:
        return self._by_set(lambda own: categories_of(own.attributes))

    @property
    def _executor(self) -> _core.Executor:
        return executor_for(self.device, self._threads)

    def _checked(self) -> _core.TypedGraph:
        return self._graph.with_relations(
            [(kind, graph._checked()) for kind, graph in self.items()]
        )

    def _for_sampler(self, time_attr: str | None) -> dict[EdgeType, _core.Graph]:
        return {
            kind: _pyg.for_sampler(graph._checked(), self._executor, time_attr)
            for kind, graph in self.items()
        }

    def save(self, path: PathName, *, progress: Progress | bool | None = None) -> None:
        """Write it to one `.csr` file, whole or not at all. Each relation has a `save` too."""
        if not os.fsdecode(path).lower().endswith((".csr", ".csr.zst", ".csr.gz")):
            raise UsageError(
                "only a .csr file holds a typed graph; save one of its relations instead"
            )
        with reporting(progress) as report:
            self._checked().save(self._executor, os.fsdecode(path), report)

    def to(self, device: Any) -> "TypedGraph":
        """The graph on `cpu`, `cuda` or `cuda:N`: itself if it is there, else a copy."""
        target = parse(device=device).device
        if target is None:
            raise UsageError("to() takes cpu, cuda or cuda:N")
        if target == self.device:
            return self
        graph = self._checked().moved(self._executor, executor_for("cpu", self._threads))
        executor = executor_for(target, self._threads)
        return TypedGraph(graph.moved(executor, executor), self._threads, self.summary)

    def to_edge_index(self) -> dict[EdgeType, Any]:
        """Each relation's `to_edge_index`."""
        return {kind: graph.to_edge_index() for kind, graph in self.items()}

    def to_hetero_data(self, time_attr: str | None = None) -> Any:
        """PyG's `HeteroData` with all the attributes, for `NeighborLoader` with `is_sorted=True`.

        Pass the loader's `time_attr` here too, unless the rows go by it or it is the only time.
        """
        return _pyg.hetero_data(self._graph.vertices, self._for_sampler(time_attr), self._executor)

    def to_graph_store(self, time_attr: str | None = None) -> Any:
        """A PyG `GraphStore`, which hands `NeighborLoader` the rows with no sort."""
        return _pyg.graph_store(self._for_sampler(time_attr))


def typed_result(result: tuple[_core.TypedGraph, str], parsed: _core.Options) -> TypedGraph:
    return TypedGraph(result[0], parsed.threads, json.loads(result[1])).to(parsed.device or "cpu")


def _entry(name: str, keys: Any) -> Any:
    if not isinstance(keys, Mapping | None):
        raise UsageError(f"a set or a relation is described by a dict, not {type(keys).__name__}")
    own = {key: value for key, value in (keys or {}).items() if value is not None}
    table = own.get("table", "")
    is_named = is_path(table) or (isinstance(table, list | tuple) and all(map(is_path, table)))
    in_memory = None if is_named else table_in_memory(own.pop("table"))
    lists = {
        key: value if isinstance(value, list | tuple) else [value] for key, value in own.items()
    }
    return name, [(key, list(map(spell, values))) for key, values in lists.items()], in_memory


def build_typed(
    schema: Mapping[str, Any] | None = None,
    *,
    vertices: Mapping[str, Any] | None = None,
    edges: Any = None,
    progress: Progress | bool | None = None,
    **options: Any,
) -> TypedGraph:
    """Build the graph that a schema describes, with frames or paths as its tables.

    The schema is a dict with `vertices` and `edges`, as its TOML would give, or those two keywords.
    The options are those for the layout and the resources.
    """
    described: dict[str, Any] = {"vertices": vertices or {}, "edges": edges or []} | dict(
        schema or {}
    )
    if others := described.keys() - {"vertices", "edges"}:
        raise UsageError(f"a schema has vertices and edges, and no {min(others)!r}")
    parsed = parse(**given(options, _OPTIONS))
    sets = [_entry(name, keys) for name, keys in described["vertices"].items()]
    relations = [_entry("", keys) for keys in described["edges"]]
    with reporting(progress) as report:
        graph = typed_result(_core.build_typed(sets, relations, parsed, report), parsed)
    assert graph.summary is not None
    graph.summary["warnings"] = warn_of(graph.summary["warnings"])
    return graph
