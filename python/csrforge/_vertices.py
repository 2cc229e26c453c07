"""What the input called each vertex, and the way back."""

from bisect import bisect_left
from functools import cached_property
from itertools import pairwise
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arrays import to_numpy


def host_labels(labels: _core.Labels) -> NDArray[Any]:
    if labels.name_offsets is None:
        return to_numpy(labels.values)
    text = to_numpy(labels.values).tobytes()
    spans = pairwise(to_numpy(labels.name_offsets).tolist())
    names = np.array([text[a:b].decode(errors="surrogateescape") for a, b in spans], dtype=object)
    # The names are a copy, so a change to them would never reach the graph.
    names.flags.writeable = False
    return names


def has_two_sides(graph: _core.Graph) -> bool:
    return graph.bipartite or graph.num_sources != graph.num_destinations


class Side:
    """A graph's sources or its destinations. Without labels, they are known by consecutive ids."""

    def __init__(self, count: int, labels: _core.Labels | None, first_id: int) -> None:
        self.count = count
        self.is_plain = labels is None and first_id == 0
        self._labels = None if labels is None else host_labels(labels)
        self._first_id = first_id

    def labels_of(self, vertices: NDArray[Any]) -> NDArray[Any]:
        if self._labels is None:
            return vertices.astype(np.int64) + self._first_id
        return self._labels.take(vertices)

    def all_labels(self) -> NDArray[Any]:
        return self.labels_of(np.arange(self.count))

    @cached_property
    def _by_label(self) -> NDArray[Any]:
        return np.argsort(self.all_labels(), kind="stable")

    def __contains__(self, label: Any) -> bool:
        try:
            self.index(label)
        except KeyError:
            return False
        return True

    def index(self, label: Any) -> int:
        labels = self._labels
        if labels is None:
            if isinstance(label, Integral) and 0 <= int(label) - self._first_id < self.count:
                return int(label) - self._first_id
        elif isinstance(label, str if labels.dtype == object else Integral):
            wanted = label if isinstance(label, str) else int(label)
            at = bisect_left(self._by_label, wanted, key=labels.item)
            if at < self.count and labels.item(self._by_label[at]) == wanted:
                return int(self._by_label[at])
        raise KeyError(label)


def sides_of(graph: _core.Graph, first_row: int) -> tuple[Side, Side]:
    """Give the sources and the destinations. The rows of a shard start at `first_row`."""
    shifts = (first_row, 0) if graph.rows == "source" else (0, first_row)
    sources = Side(graph.num_sources, graph.source_labels, graph.base + shifts[0])
    if not has_two_sides(graph):
        return sources, sources
    return sources, Side(graph.num_destinations, graph.destination_labels, graph.base + shifts[1])
