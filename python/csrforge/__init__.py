"""Edge lists to CSR graphs, on the GPU or the CPU, shared with other libraries without a copy."""

from ._arrays import DeviceArray
from ._building import build
from ._core import version as __version__
from ._errors import DataError, Error, InputWarning, ResourceError, UsageError
from ._executors import release_memory
from ._graph import Graph
from ._primitives import bincount, exclusive_scan, reduce, row_offsets, segmented_reduce, unique
from ._reading import convert, load, load_shard, read
from ._typed import TypedGraph, build_typed

__all__ = [
    "DataError",
    "DeviceArray",
    "Error",
    "Graph",
    "InputWarning",
    "ResourceError",
    "TypedGraph",
    "UsageError",
    "__version__",
    "bincount",
    "build",
    "build_typed",
    "convert",
    "exclusive_scan",
    "load",
    "load_shard",
    "read",
    "reduce",
    "release_memory",
    "row_offsets",
    "segmented_reduce",
    "unique",
]
