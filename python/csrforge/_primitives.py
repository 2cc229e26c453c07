"""The primitives. Each runs where its arrays are, and its results stay there."""

import math
from typing import Any, Literal

from numpy.lib.array_utils import normalize_axis_tuple

from . import _core
from ._arrays import Array, common_device, exported, imported, to_numpy
from ._errors import DataError, UsageError
from ._executors import executor_for

Operation = Literal["sum", "min", "max", "mean"]


def _vector(value: Any, name: str) -> tuple[_core.Executor, _core.Array]:
    source = imported(value, name)
    return source.executor, source.vector(name)


def _reduction(op: str) -> _core.Reduction:
    if op not in _core.Reduction.__members__:
        raise UsageError(f"op takes sum, min, max or mean, not {op!r}")
    return _core.Reduction[op]


def _ids_and_count(ids: Any, count: int | None) -> tuple[_core.Executor, _core.Array, int]:
    executor, array = _vector(ids, "ids")
    if count is None:
        count = 0
        if array.size > 0:
            largest = _core.reduce_equal(executor, array, 1, array.size, _core.Reduction.max)
            count = max(0, int(to_numpy(largest)[0]) + 1)
    return executor, array, count


def bincount(ids: Any, bins: int | None = None) -> Array:
    """How often each of 0..bins-1 occurs, as int64. By default the largest id has the last bin."""
    return exported(_core.bincount(*_ids_and_count(ids, bins)))


def exclusive_scan(values: Any) -> Array:
    """For each integer, the sum of those before it, as int64."""
    return exported(_core.exclusive_scan(*_vector(values, "values")))


def row_offsets(ids: Any, rows: int | None = None) -> Array:
    """The `rows + 1` row pointers of the edges whose rows are `ids`."""
    return exported(_core.row_offsets(*_ids_and_count(ids, rows)))


def unique(values: Any, return_inverse: bool = False, return_counts: bool = False) -> Any:
    """The distinct integers, ascending; in a tuple with whatever else is asked for, as in NumPy."""
    found = _core.unique(*_vector(values, "values"), bool(return_inverse), bool(return_counts))
    arrays = tuple(exported(array) for array in found if array is not None)
    return arrays if len(arrays) > 1 else arrays[0]


def segmented_reduce(values: Any, offsets: Any, op: Operation = "sum") -> Array:
    """Reduce each `values[offsets[s]:offsets[s + 1]]`. The offsets rise from 0 to `len(values)`.

    An empty segment has the sum 0, the mean NaN, the type's highest value or infinity as its min,
    and the lowest as its max.
    """
    executor = executor_for(common_device([values, offsets]))
    arrays = _vector(values, "values")[1], _vector(offsets, "offsets")[1]
    return exported(_core.segmented_reduce(executor, *arrays, _reduction(op)))


def reduce(
    array: Any,
    op: Operation = "sum",
    axis: int | tuple[int, ...] | None = None,
    keepdims: bool = False,
) -> Array:
    """Reduce over `axis`, by default all of them, as NumPy does; but an int64 sum never wraps.

    Unless the axes are the trailing ones of a contiguous array, it is copied first.
    """
    reduction = _reduction(op)
    source = imported(array, "array")
    shape = source.tensor.shape
    axes = range(len(shape))
    reduced = sorted(axes if axis is None else normalize_axis_tuple(axis, len(shape)))
    kept = [at for at in axes if at not in reduced]
    count, length = (math.prod(shape[at] for at in group) for group in (kept, reduced))
    if length == 0 and op in ("min", "max"):
        raise DataError(f"an axis with no elements has no {op}")
    values = source.tensor.flatten(source.executor, kept + reduced)
    results = _core.reduce_equal(source.executor, values, count, length, reduction)
    sizes = [shape[at] if at in kept else 1 for at in (axes if keepdims else kept)]
    return exported(results, sizes)
