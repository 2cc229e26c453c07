import json
import os
from functools import cached_property
from itertools import pairwise
from typing import Any, Literal

import numpy as np

from . import _core, _matrices
from ._arrays import Array, exported, to_numpy
from ._errors import UsageError, warn_of
from ._executors import executor_for
from ._options import PathName, Progress, parse


def _labels(labels: _core.Labels | None) -> Array | None:
    if labels is None or labels.name_offsets is None:
        return exported(labels.values) if labels else None
    text = to_numpy(labels.values).tobytes()
    spans = pairwise(to_numpy(labels.name_offsets).tolist())
    return np.array([text[a:b].decode(errors="surrogateescape") for a, b in spans], dtype=object)


class Graph:
    """Compressed sparse rows: row r holds `indices[offsets[r]:offsets[r + 1]]`.

    `read`, `build` and `load` make one. An edge is always source -> destination, and `rows` says
    which end the arrays are grouped by. They are NumPy arrays on the CPU and `DeviceArray`s on a
    GPU, and they outlive the graph.
    """

    def __init__(
        self,
        graph: _core.Graph,
        threads: int = 0,
        summary: dict[str, Any] | None = None,
        first_row: int = 0,
    ) -> None:
        self._graph = graph
        self._threads = threads
        self.offsets: Array = exported(graph.offsets)
        self.indices: Array = exported(graph.indices)
        self.weights: Array | None = exported(graph.weights) if graph.weights else None
        self.edge_ids: Array | None = exported(graph.edge_ids) if graph.edge_ids else None
        self.num_sources: int = graph.num_sources
        self.num_destinations: int = graph.num_destinations
        self.num_edges: int = graph.indices.size
        self.shape: tuple[int, int] = (graph.num_sources, graph.num_destinations)
        self.rows: Literal["destination", "source"] = graph.rows
        self.order: Literal["sorted", "input"] = graph.order
        self.device: str = graph.offsets.device
        # The input's id of vertex 0, where there are no labels.
        self.base: int = graph.base
        # Guarantees, not findings: False means "not known to be".
        self.bipartite: bool = graph.bipartite
        self.symmetric: bool = graph.symmetric
        self.unique: bool = graph.unique
        # From `read`: what became of the input's lines, columns and edges.
        self.summary = summary
        # Of a shard, in its whole graph.
        self.first_row = first_row

    def __repr__(self) -> str:
        sizes = f"shape={self.shape}, num_edges={self.num_edges}"
        return f"Graph({sizes}, rows={self.rows!r}, device={self.device!r})"

    @cached_property
    def source_labels(self) -> Array | None:
        """What the input called each source, if they were renumbered. Names are on the host."""
        return _labels(self._graph.source_labels)

    @cached_property
    def destination_labels(self) -> Array | None:
        return _labels(self._graph.destination_labels) if self.bipartite else self.source_labels

    @property
    def labels(self) -> Any:
        """The vertices' labels, or None; for a bipartite graph, the pair of both sides' labels."""
        if self.bipartite:
            return self.source_labels, self.destination_labels
        return self.source_labels

    @property
    def _executor(self) -> _core.Executor:
        return executor_for(self.device, self._threads)

    def stats(self) -> dict[str, Any]:
        """The figures of `csrforge stats --json`."""
        figures: dict[str, Any] = json.loads(self._graph.stats(self._executor))
        return figures

    def transpose(self) -> "Graph":
        """The same edges grouped by their other end, with sorted rows."""
        return Graph(self._graph.transpose(self._executor), self._threads)

    def save(
        self, path: PathName, *, output_format: str = "auto", progress: Progress | None = None
    ) -> None:
        """Write it whole or not at all, as `.csr` or any format that `csrforge convert` writes."""
        options = parse(output_format=output_format)
        warn_of(self._graph.save(self._executor, os.fsdecode(path), options, progress))

    def to(self, device: Any) -> "Graph":
        """The graph on `cpu`, `cuda` or `cuda:N`: itself if it is there, else a copy."""
        target = parse(device=device).device
        if target is None:
            raise UsageError("to() takes cpu, cuda or cuda:N")
        if target == self.device:
            return self
        graph = self._graph if self.device == "cpu" else self._graph.to_host(self._executor)
        if target != "cpu":
            graph = graph.copy(executor_for(target, self._threads))
        return Graph(graph, self._threads, self.summary, self.first_row)

    def to_scipy(self, copy: bool | None = None) -> Any:
        """Entry (source, destination) in a `csr_array`, or with rows by destination a `csc_array`.

        Here and below, arrays are shared where that is safe. `copy=False` raises `UsageError`
        rather than copy any, and `copy=True` shares none. Edges without weights weigh 1.
        """
        return _matrices.to_scipy(_matrices.Handover(self._graph, self._threads, copy))

    def to_torch(self, copy: bool | None = None) -> Any:
        """That matrix as a sparse CSR or CSC tensor on the graph's device, repeats added up."""
        return _matrices.to_torch(_matrices.Handover(self._graph, self._threads, copy))

    def to_cupy(self, copy: bool | None = None) -> Any:
        """That matrix as a `cupyx.scipy.sparse` CSR or CSC matrix."""
        return _matrices.to_cupy(_matrices.Handover(self._graph, self._threads, copy))

    def to_pyg(self, copy: bool | None = None) -> Any:
        """The `adj_t` that PyG's layers take: a CSR tensor with entry (destination, source).

        Its values have PyTorch's default type. A graph with repeated edges is refused.
        """
        return _matrices.to_pyg(_matrices.Handover(self._graph, self._threads, copy))
