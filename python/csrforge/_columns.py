"""Columns from arrays, lists, pandas and Arrow, for the library, which checks their values."""

from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from typing import Any

import numpy as np

from . import _core
from ._arrays import DeviceArray, Imported, device_of, imported
from ._errors import DataError, UsageError


def _needs_arrow(values: Any) -> bool:
    """Whether they may hold nulls or strings, which only pyarrow tells apart quickly."""
    if type(values).__module__.startswith(("pandas", "pyarrow", "polars")):
        dtype = getattr(values, "dtype", None)
        return not isinstance(dtype, np.dtype) or dtype.kind in "OS"
    if isinstance(values, list | tuple):
        return any(isinstance(value, str | bytes | Decimal | date | None) for value in values)
    return isinstance(values, np.ndarray) and (
        values.dtype.kind in "OSUT" or np.ma.is_masked(values)
    )


def _is_cut_by_arrow(values: Any) -> bool:
    """Whether NumPy's strings of a fixed width hold a zero byte, at which pyarrow would end one."""
    dtype = getattr(values, "dtype", None)
    if not isinstance(dtype, np.dtype) or dtype.kind not in "SU":
        return False
    names = np.ascontiguousarray(values)
    letters = names.view(np.uint8 if dtype.kind == "S" else np.uint32)
    return bool(np.count_nonzero(letters) < np.strings.str_len(names).sum())


def _to_arrow(values: Any) -> Any:
    import pyarrow as pa

    if isinstance(values, np.ndarray) and values.dtype.kind == "T":
        # Older versions of pyarrow do not know NumPy's StringDType.
        return pa.array(values.astype(object), pa.large_string(), from_pandas=True)
    try:
        return pa.array(
            values.astype(object) if _is_cut_by_arrow(values) else values, from_pandas=True
        )
    except UnicodeEncodeError:
        # A graph's labels hold bytes that are not UTF-8 as surrogates.
        return _to_arrow(
            [v.encode(errors="surrogateescape") if isinstance(v, str) else v for v in values]
        )


def arrow_table(columns: Mapping[str, Any]) -> Any:
    """Give the columns as a table with one batch."""
    import pyarrow as pa

    fields, arrays = [], []
    for name, values in columns.items():
        # Arrow has no complex numbers, so the library knows their bytes by this mark.
        mark = None
        if getattr(getattr(values, "dtype", None), "kind", "") == "c":
            mark = {"csrforge": "complex128"}
            values = pa.array(
                np.ascontiguousarray(values, np.complex128).view("V16"), pa.binary(16)
            )
        try:
            array = values if isinstance(values, pa.Array | pa.ChunkedArray) else _to_arrow(values)
        except (pa.ArrowException, OverflowError, UnicodeError) as error:
            raise UsageError(f"{name} must hold values of one type: {error}") from error
        if isinstance(array, pa.ChunkedArray):
            is_short = array.type in (pa.string(), pa.binary())
            array = (array.cast(pa.large_binary()) if is_short else array).combine_chunks()
        fields.append(pa.field(name, array.type, metadata=mark))
        arrays.append(array)
    return pa.table(arrays, pa.schema(fields))


def _microseconds(times: Any, name: str) -> Any:
    latest = np.array(np.iinfo(np.int64).max, "datetime64[us]")
    is_time = ~np.isnat(times)
    if np.can_cast(times.dtype, latest.dtype):
        most = latest.astype(times.dtype).astype(np.int64)
        fault = "is too far from 1970; correct or drop that row"
        rows = is_time & (abs(times.astype(np.int64)) > most)
    else:
        fault = 'has digits past the microseconds; drop them with astype("datetime64[us]")'
        rows = is_time & (times.astype(latest.dtype) != times)
    if rows.any():
        raise DataError(f"row {rows.argmax()} (counting from 0) of {name} {fault}")
    return times.astype(latest.dtype, copy=False).view(np.int64)


def column_of(values: Any, name: str, threads: int = 0) -> _core.Column:
    """`name` is what a message calls the values."""
    is_time = isinstance(values, DeviceArray) and values._is_time
    if not isinstance(values, Imported) and device_of(values) == "cpu":
        if _needs_arrow(values):
            return _core.Column.from_arrow(name, arrow_table({name: values}))
        if is_time := getattr(getattr(values, "dtype", None), "kind", "") == "M":
            values = _microseconds(np.asarray(values), name)
    source = values if isinstance(values, Imported) else imported(values, name, threads)
    return _core.Column(name, source.vector(name), is_time)
