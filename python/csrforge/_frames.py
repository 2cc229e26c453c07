"""A graph as pandas tables, and as the graphs of NetworkX and igraph. All of them are copies."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, tzinfo
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arrays import to_numpy
from ._vertices import Side, has_two_sides, host_labels

_FIGURES = (
    "degree",
    "unique_neighbors",
    "strength",
    "neighbor_degree_mean",
    "neighbor_degree_min",
    "neighbor_degree_max",
)


def _series(values: Any) -> Any:
    import pandas as pd

    try:
        return pd.Series(values, copy=True)
    except UnicodeEncodeError:
        # pandas's own type for text cannot hold the names that are not UTF-8.
        return pd.Series(values, dtype=object, copy=True)


def values_of(attribute: _core.Attribute, show: Callable[..., Any]) -> Any:
    """Give the array that `show` makes. On the host, missing integers are masked."""
    values = show(attribute.values, is_time=attribute.is_time)
    if attribute.is_nullable and isinstance(values, np.ndarray):
        is_missing = values == np.iinfo(values.dtype).min
        return np.ma.masked_array(values, is_missing) if is_missing.any() else values
    return values


def _values(attribute: _core.Attribute) -> Any:
    def on_host(array: _core.Array, is_time: bool) -> NDArray[Any]:
        return to_numpy(array).view("datetime64[us]") if is_time else to_numpy(array)

    return values_of(attribute, on_host)


def _column(attribute: _core.Attribute) -> Any:
    import pandas as pd

    values = _values(attribute)
    if attribute.categories:
        names = _series(host_labels(attribute.categories))
        values = pd.Categorical.from_codes(values, pd.Index(names, dtype=names.dtype))
    elif np.ma.is_masked(values):
        values = pd.arrays.IntegerArray(values.data, values.mask)
    column = _series(values).rename(attribute.name)
    if attribute.is_time and attribute.zone:
        return column.dt.tz_localize("UTC").dt.tz_convert(_zone(attribute.zone))
    return column


def _zone(name: str) -> tzinfo:
    if name == "UTC":
        return UTC
    return datetime.strptime(name, "%z").tzinfo or UTC if name[0] in "+-" else ZoneInfo(name)


def _objects(attribute: _core.Attribute, kept: Any) -> list[Any]:
    """Give Python's own values, with None for a missing one."""
    values = _values(attribute)[kept]
    if attribute.categories:
        return list(np.append(host_labels(attribute.categories), np.array([None]))[values])
    if attribute.is_time and attribute.zone:
        zone = _zone(attribute.zone)
        return [time and time.replace(tzinfo=UTC).astimezone(zone) for time in values.tolist()]
    return list(values.tolist())


@dataclass(frozen=True)
class Export:
    """A checked graph, on any device, with what its conversions need."""

    graph: _core.Graph
    executor: _core.Executor
    sides: tuple[Side, Side]

    def _ends(self) -> list[NDArray[Any]]:
        return [to_numpy(end) for end in _core.to_coo(self.executor, self.graph)]

    def edge_table(self) -> Any:
        import pandas as pd

        named = zip(("source", "target"), self.sides, self._ends(), strict=True)
        columns = [
            _series(side.all_labels()).take(ids).reset_index(drop=True).rename(name)
            if not side.is_plain
            else pd.Series(ids.astype(np.int64), name=name)
            for name, side, ids in named
        ]
        if self.graph.weights:
            columns.append(_series(to_numpy(self.graph.weights)).rename("weight"))
        columns += map(_column, self.graph.attributes)
        return pd.concat(columns, axis=1)

    def _figures(self, direction: str) -> dict[str, Any]:
        found = _core.vertex_statistics(self.executor, self.graph, direction)
        figures = {
            name: to_numpy(array) for name, array in zip(_FIGURES, found, strict=False) if array
        }
        for name in figures.keys() & _FIGURES[3:]:
            figures[name] = np.where(figures["degree"] > 0, figures[name], np.nan)
        return {f"{direction}_{name}": values for name, values in figures.items()}

    def vertex_table(self, structure: bool) -> Any:
        import pandas as pd

        def part(side: Side, figures: dict[str, Any]) -> Any:
            labels = {} if side.is_plain else {"label": _series(side.all_labels())}
            return pd.DataFrame({"vertex": np.arange(side.count)} | labels | figures)

        incoming, outgoing = self._figures("in"), self._figures("out")
        if has_two_sides(self.graph):
            table = pd.concat(
                [part(self.sides[0], outgoing), part(self.sides[1], incoming)], ignore_index=True
            )
        else:
            table = part(self.sides[0], incoming | outgoing)
        names = [f"{direction}_{name}" for direction in ("in", "out") for name in _FIGURES]
        table = table.reindex(columns=["vertex", "label", *names])
        if structure:
            finders = {
                "component": _core.components,
                "core": _core.core_numbers,
                "triangles": _core.triangles,
            }
            for name, find in finders.items():
                table[name] = to_numpy(find(self.executor, self.graph)).astype(np.int64)
        prefixes = ("source.", "target.") if has_two_sides(self.graph) else ("",)
        for prefix, (first, attributes) in zip(prefixes, self._vertex_attributes(), strict=True):
            for attribute in attributes:
                column, name = _column(attribute), prefix + attribute.name
                column.index += first
                if prefix and column.dtype.kind == "i":
                    column = column.astype("Int64")
                table[f"vertex.{name}" if name in table else name] = column
        return table

    def _vertex_attributes(self) -> list[tuple[int, list[_core.Attribute]]]:
        """Give each side's first place among all the vertices, and its attributes."""
        second = (self.graph.num_sources, self.graph.destination_attributes)
        return [(0, self.graph.vertex_attributes), *([second] * has_two_sides(self.graph))]

    def _vertex_values(self, count: int) -> dict[str, list[Any]]:
        columns: dict[str, list[Any]] = {}
        for first, attributes in self._vertex_attributes():
            for attribute in attributes:
                values = _objects(attribute, slice(None))
                columns.setdefault(attribute.name, [None] * count)[first : first + len(values)] = (
                    values
                )
        return columns

    def _edges(self) -> tuple[list[tuple[int, int]], dict[str, list[Any]]]:
        """Give each undirected edge once. A second side is numbered on from the last source."""
        sources, destinations = (end.astype(np.int64) for end in self._ends())
        kept = sources <= destinations if self.graph.symmetric else slice(None)
        destinations += self.graph.num_sources if has_two_sides(self.graph) else 0
        weights = self.graph.weights
        columns = {"weight": to_numpy(weights)[kept].tolist()} if weights else {}
        columns |= {a.name: _objects(a, kept) for a in self.graph.attributes}
        return list(zip(sources[kept].tolist(), destinations[kept].tolist(), strict=True)), columns

    def _labels(self) -> list[Any]:
        sides = self.sides if has_two_sides(self.graph) else self.sides[:1]
        return [label for side in sides for label in side.all_labels().tolist()]

    def networkx(self) -> Any:
        import networkx as nx

        has_repeats = not self.graph.unique and _core.duplicate_edges(self.executor, self.graph) > 0
        kinds = (nx.Graph, nx.MultiGraph) if self.graph.symmetric else (nx.DiGraph, nx.MultiDiGraph)
        result = kinds[has_repeats]()
        labels = self._labels()
        # Two sides may each have a vertex of the same label, which must not become one node.
        nodes = labels if len(set(labels)) == len(labels) else range(len(labels))
        if has_two_sides(self.graph):
            result.add_nodes_from(
                (node, {"bipartite": int(at >= self.graph.num_sources), "label": labels[at]})
                for at, node in enumerate(nodes)
            )
        else:
            result.add_nodes_from(nodes)
        for name, values in self._vertex_values(len(labels)).items():
            for node, value in zip(nodes, values, strict=True):
                if value is not None and value == value:
                    result.nodes[node][name] = value
        pairs, columns = self._edges()
        result.add_edges_from(
            (nodes[source], nodes[target], {name: values[at] for name, values in columns.items()})
            for at, (source, target) in enumerate(pairs)
        )
        return result

    def igraph(self) -> Any:
        import igraph

        labels, (pairs, columns) = self._labels(), self._edges()
        result = igraph.Graph(
            len(labels),
            pairs,
            directed=not self.graph.symmetric,
            edge_attrs=columns,
            vertex_attrs=self._vertex_values(len(labels)),
        )
        if not all(side.is_plain for side in self.sides):
            result.vs["name"] = labels
        if has_two_sides(self.graph):
            result.vs["type"] = [at >= self.graph.num_sources for at in range(len(labels))]
        return result
