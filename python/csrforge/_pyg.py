"""Rows as PyG's sampler needs them: by destination, in int64, and rising by any time.

The sampler checks only two entries of a row, so a wrong order would go unnoticed there.
"""

from collections.abc import Mapping
from typing import Any

from . import _core
from ._arrays import exported
from ._errors import UsageError
from ._options import parse

EdgeType = tuple[str, str, str]


def tensor(array: _core.Array) -> Any:
    import torch

    return torch.from_dlpack(exported(array))


def attribute_tensor(attribute: _core.Attribute, *, is_order: bool = False) -> Any:
    """A missing time becomes the latest, which is where it sorts and where no sample reaches."""
    import torch

    values = tensor(attribute.values)
    if values.is_floating_point() or not (attribute.is_time or is_order):
        return values
    if not attribute.is_time and not attribute.is_nullable:
        return values.long()
    is_missing = values == torch.iinfo(values.dtype).min
    return values.long().masked_fill(is_missing, torch.iinfo(torch.int64).max)


def _time_in(graph: _core.Graph, time_attr: str | None) -> str | None:
    """Give what the rows must go by: the time of the edges, or else that of their sources."""
    for prefix, attributes in (("", graph.attributes), ("source.", graph.vertex_attributes)):
        times = [
            a.name
            for a in attributes
            if (a.name == time_attr if time_attr else a.is_time or a.name == "time")
        ]
        if len(times) == 1:
            return prefix + times[0]
    return None


def for_sampler(graph: _core.Graph, executor: _core.Executor, time_attr: str | None) -> _core.Graph:
    """Without `time_attr`, rows that go by no attribute are put in the order of the only time."""
    order_by = None if graph.order_by and not time_attr else _time_in(graph, time_attr)
    if graph.rows == "destination" and order_by in (None, graph.order_by):
        return graph
    return graph.rebuild(executor, parse(rows="destination", order_by=order_by))


def edge_index(graph: _core.Graph, executor: _core.Executor) -> Any:
    import torch

    return torch.stack([tensor(end).long() for end in _core.to_coo(executor, graph)])


def hetero_data(
    vertices: Mapping[str, _core.Vertices],
    relations: Mapping[EdgeType, _core.Graph],
    executor: _core.Executor,
) -> Any:
    from torch_geometric.data import HeteroData

    data = HeteroData()
    for name, own in vertices.items():
        orders = {graph.order_by for kind, graph in relations.items() if kind[0] == name}
        for attribute in own.attributes:
            data[name][attribute.name] = attribute_tensor(
                attribute, is_order=f"source.{attribute.name}" in orders
            )
        data[name].num_nodes = own.count
    for kind, graph in relations.items():
        copies = {f"source.{attribute.name}" for attribute in graph.vertex_attributes}
        for attribute in graph.attributes:
            if attribute.name not in copies:
                data[kind][attribute.name] = attribute_tensor(
                    attribute, is_order=attribute.name == graph.order_by
                )
        for name, array in (("edge_weight", graph.weights), ("edge_ids", graph.edge_ids)):
            if array:
                data[kind][name] = tensor(array)
        data[kind].edge_index = edge_index(graph, executor)
    return data


def graph_store(relations: Mapping[Any, _core.Graph]) -> Any:
    from torch_geometric.data import EdgeAttr, GraphStore
    from torch_geometric.data.graph_store import EdgeLayout

    rows = {
        kind: (tensor(graph.indices).long(), tensor(graph.offsets).long())
        for kind, graph in relations.items()
    }

    class StoredRows(GraphStore):  # type: ignore[misc]
        def _get_edge_index(self, edge_attr: Any) -> Any:
            return rows.get(edge_attr.edge_type) if edge_attr.layout == EdgeLayout.CSC else None

        def get_all_edge_attrs(self) -> list[Any]:
            return [
                EdgeAttr(kind, EdgeLayout.CSC, size=(graph.num_sources, graph.num_destinations))
                for kind, graph in relations.items()
            ]

        def _refuse_change(self, *_: Any) -> bool:
            raise UsageError("this store cannot be changed; build another graph")

        _put_edge_index = _remove_edge_index = _refuse_change

    return StoredRows()
