"""The library's graph as plain values and NumPy arrays, and back."""

from typing import Any

from numpy.typing import NDArray

from . import _core
from ._arrays import to_numpy
from ._executors import executor_for

_PROPERTIES = (
    "num_sources",
    "num_destinations",
    "rows",
    "order",
    "order_by",
    "base",
    "bipartite",
    "symmetric",
    "unique",
)


def _plain_array(array: _core.Array | None) -> NDArray[Any] | None:
    return None if array is None else to_numpy(array)


def _plain_labels(labels: _core.Labels | None) -> Any:
    return labels and (to_numpy(labels.values), _plain_array(labels.name_offsets))


def taken_apart(graph: _core.Graph) -> dict[str, Any]:
    return {
        "device": graph.offsets.device,
        "properties": {name: getattr(graph, name) for name in _PROPERTIES},
        "arrays": [
            _plain_array(a) for a in (graph.offsets, graph.indices, graph.weights, graph.edge_ids)
        ],
        "labels": [_plain_labels(side) for side in (graph.source_labels, graph.destination_labels)],
        "attributes": [
            (a.name, to_numpy(a.values), a.is_time, _plain_labels(a.categories))
            for a in graph.attributes
        ],
    }


def _array(values: NDArray[Any] | None) -> Any:
    return None if values is None else _core.Tensor(values).flatten(executor_for("cpu"), [0])


def _labels(parts: Any) -> _core.Labels | None:
    return None if parts is None else _core.Labels(_array(parts[0]), _array(parts[1]))


def put_together(parts: dict[str, Any]) -> _core.Graph:
    offsets, indices, weights, edge_ids = map(_array, parts["arrays"])
    sources, destinations = map(_labels, parts["labels"])
    attributes = [
        _core.Attribute(name, _array(values), is_time, _labels(categories))
        for name, values, is_time, categories in parts["attributes"]
    ]
    graph = _core.Graph(
        parts["properties"], offsets, indices, weights, edge_ids, sources, destinations, attributes
    )
    # The copy owns its memory, which an unpickled array may only borrow.
    return graph.copy(executor_for(parts["device"]))
