"""Attributes from arrays, lists, pandas and Arrow, as the library takes them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arrays import DeviceArray
from ._columns import Column, is_text, names_of, weights_of
from ._errors import UsageError, refuse_row


def _microseconds(column: Column, times: NDArray[Any]) -> NDArray[Any]:
    column.refuse_any(np.isnat(times), "is null")
    latest = np.array(np.iinfo(np.int64).max, "datetime64[us]")
    if np.can_cast(times.dtype, latest.dtype):
        most = latest.astype(times.dtype).astype(np.int64)
        column.refuse_any(abs(times.astype(np.int64)) > most, "is too far from 1970")
    return times.astype(latest.dtype, copy=False).view(np.int64)


def _category(name: str, column: Column, array: Any, threads: int) -> _core.Attribute:
    import pyarrow as pa

    encoded = array if pa.types.is_dictionary(array.type) else array.dictionary_encode()
    names = encoded.dictionary
    names = (names if is_text(names.type) else names.cast(pa.string())).cast(pa.large_binary())
    if names.null_count > 0:
        column.refuse_any(names.take(encoded.indices).is_null(), "is null")
    codes = column.vector(encoded.indices.cast(pa.int32()), threads)
    return _core.Attribute(name, codes, categories=names_of(names.fill_null(b"")))


def _from_text(name: str, column: Column, array: Any, kind: str) -> _core.Attribute:
    values, fault = _core.parse_texts(names_of(array), kind)
    if fault is not None:
        refuse_row(column.name, column.first_row + fault, f"does not fit {kind}")
    return _core.Attribute(name, values, is_time=kind == "time")


def attribute_of(name: str, column: Column, kind: str | None, threads: int) -> _core.Attribute:
    """Without a `kind`, numbers and times keep their type, and text becomes a category."""
    values = column.values
    if not column.is_on_host():
        is_time = isinstance(values, DeviceArray) and values._is_time
        return _core.Attribute(name, column.vector(values, threads), is_time=is_time)
    if kind == "category" or column.is_from_table():
        import pyarrow as pa

        array = column.arrow(keeps_dictionary=kind in (None, "category"))
        if kind == "category" or (
            kind is None and (is_text(array.type) or pa.types.is_dictionary(array.type))
        ):
            return _category(name, column, array, threads)
        if kind is not None and is_text(array.type):
            return _from_text(name, column, array, kind)
        values = array.to_numpy(zero_copy_only=False) if pa.types.is_temporal(array.type) else array
    if getattr(getattr(values, "dtype", None), "kind", "") == "M":
        if kind not in (None, "time"):
            raise UsageError(f"{column.name} holds times, which cannot become {kind}")
        times = _microseconds(column, np.asarray(values))
        return _core.Attribute(name, column.vector(times, threads), is_time=True)
    if kind == "time":
        raise UsageError(f"{column.name} holds no times; keep it as int64 or float64")
    numbers = Column(values, column.name, column.first_row)
    return _core.Attribute(name, weights_of(numbers, weight_type=kind, threads=threads))
