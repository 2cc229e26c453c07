"""Arrays from other libraries, and ours for them."""

import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._errors import UsageError
from ._executors import executor_for
from ._streams import await_current_streams, on_own_gpu

# DLPack's device types.
_CPU, _CUDA, _CUDA_MANAGED = 1, 2, 13


class DeviceArray:
    """An array on a GPU, for `torch.from_dlpack`, `cupy.from_dlpack` or `jax.dlpack.from_dlpack`.

    Its elements are complete, so any stream may use them at once. They live as long as any holder.
    """

    def __init__(self, array: _core.Array, shape: Sequence[int], is_time: bool = False) -> None:
        self._is_time = is_time
        self._array = array
        self._exported = array.export(shape)
        self.shape = tuple(shape)
        self.dtype = np.dtype(array.dtype)
        self.size = array.size
        self.device = array.device

    def __len__(self) -> int:
        if not self.shape:
            raise TypeError("an array with no axes has no length")
        return self.shape[0]

    def __repr__(self) -> str:
        return f"DeviceArray(shape={self.shape}, dtype={self.dtype}, device={self.device!r})"

    def numpy(self) -> NDArray[Any]:
        """A copy in host memory. Times, which are int64 on the GPU, become `datetime64[us]`."""
        return _on_host(self._settled(), self.shape, self._is_time)

    def _settled(self) -> _core.Array:
        await_current_streams(self.device)
        return self._array

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        raise TypeError("this array is on the GPU; its numpy() makes a copy on the host")

    def __dlpack_device__(self) -> tuple[int, int]:
        return _CUDA, int(self.device.removeprefix("cuda:"))

    def __dlpack__(
        self,
        *,
        stream: Any = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        exported = self._exported
        if dl_device == (_CPU, 0) and copy is not False:
            exported = self._settled().to_host(executor_for(self.device)).export(self.shape)
        elif dl_device not in (None, self.__dlpack_device__()):
            raise BufferError(f"this array is on {self.device}")
        elif copy:
            exported = self._settled().copy(executor_for(self.device)).export(self.shape)
        return exported.__dlpack__(max_version=max_version)

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        data = (self._array.pointer, False)
        return {"version": 3, "shape": self.shape, "typestr": self.dtype.str, "data": data}


Array = NDArray[Any] | DeviceArray


def to_numpy(array: _core.Array) -> NDArray[Any]:
    if array.device != "cpu":
        array = array.to_host(executor_for(array.device))
    return np.from_dlpack(array.export([array.size]))


def from_numpy(values: NDArray[Any]) -> _core.Array:
    # What was unpickled may lie at any address.
    return _core.Tensor(np.require(values, requirements="A")).flatten(executor_for("cpu"), [0])


def reduced(array: _core.Array) -> tuple[Any, ...]:
    """An array is pickled as NumPy's, whose bytes Dask sends without a copy."""
    return from_numpy, (to_numpy(array),)


def _on_host(array: _core.Array, shape: Sequence[int], is_time: bool) -> NDArray[Any]:
    values = to_numpy(array).reshape(shape)
    return values.view("datetime64[us]") if is_time else values


def exported(
    array: _core.Array, shape: Sequence[int] | None = None, *, is_time: bool = False
) -> Array:
    make = _on_host if array.device == "cpu" else DeviceArray
    return make(array, [array.size] if shape is None else shape, is_time)


def device_of(value: Any) -> str:
    if isinstance(value, Imported):
        return value.executor.device
    # Arrow's arrays speak DLPack too, but refuse even this for strings and nulls.
    if hasattr(value, "__dlpack_device__") and not hasattr(value, "__arrow_c_array__"):
        kind, number = value.__dlpack_device__()
        if kind in (_CUDA, _CUDA_MANAGED):
            return f"cuda:{number}"
    return "cpu"


def common_device(values: Iterable[Any]) -> str:
    """The GPU that some of them are on, else the CPU."""
    gpus = {device_of(value) for value in values if value is not None} - {"cpu"}
    if len(gpus) > 1:
        raise UsageError(f"the arrays are on different GPUs: {', '.join(sorted(gpus))}")
    return gpus.pop() if gpus else "cpu"


def host_array(value: Any, name: str) -> NDArray[Any]:
    """Numbers of a type that the library takes, copied only if they must be widened or aligned."""
    if np.ma.is_masked(value):
        raise UsageError(f"{name} has masked elements; fill or drop them")
    array = _as_numpy(_plain(value), name)
    if array.size == 0 and isinstance(value, list | tuple):
        return array.astype(np.int64)
    kind, size = array.dtype.kind, array.dtype.itemsize
    if kind in "biu" and size < 8:
        return np.require(array, np.int64 if (kind, size) == ("u", 4) else np.int32, "A")
    if kind not in "iufc" or size > (16 if kind == "c" else 8):
        raise UsageError(f"{name} must hold numbers of up to 64 bits, not {array.dtype}")
    array = np.require(array, f"={kind}{max(size, 4)}", "A")
    return array.copy() if any(stride % array.itemsize for stride in array.strides) else array


def _as_numpy(value: Any, name: str) -> NDArray[Any]:
    # NumPy tries DLPack only when it is told to, and Arrow has more types than DLPack has.
    if hasattr(value, "__array__") or not hasattr(value, "__dlpack__"):
        return np.asarray(value)
    try:
        return np.from_dlpack(value)
    except (BufferError, RuntimeError) as error:
        raise UsageError(f"{name} cannot be read through DLPack: {error}") from error


def _plain(value: Any) -> Any:
    """A PyTorch tensor refuses to be shared while it tracks gradients or is lazily conjugated."""
    return value.detach().resolve_conj().resolve_neg() if hasattr(value, "resolve_conj") else value


@dataclass(slots=True)
class Imported:
    """Another library's array, and the executor of its own device."""

    tensor: _core.Tensor
    executor: _core.Executor

    def vector(self, name: str) -> _core.Array:
        if len(shape := tuple(self.tensor.shape)) != 1:
            raise UsageError(f"{name} must have one axis, not the shape {shape}")
        return self.tensor.flatten(self.executor, [0])


def with_tensors_imported(values: list[Any], threads: int) -> list[Any]:
    """Import those that are plain PyTorch tensors on a GPU, and give the others as they are.

    Their `__dlpack__` takes longer than building a small batch does. So they come as bare capsules,
    after one wait for the stream that may still be writing them.
    """
    if (torch := sys.modules.get("torch")) is None:
        return values
    executors: dict[int, _core.Executor] = {}
    results = []
    for value in values:
        if type(value) is torch.Tensor and value.is_cuda and value.layout is torch.strided:
            if (number := value.get_device()) not in executors:
                torch.cuda.current_stream(number).synchronize()
                executors[number] = executor_for(f"cuda:{number}", threads)
            if value.requires_grad or value.is_conj() or value.is_neg():
                value = _plain(value)
            value = Imported(_core.Tensor(torch.to_dlpack(value)), executors[number])
        results.append(value)
    return results


def imported(value: Any, name: str, threads: int = 0) -> Imported:
    [value] = with_tensors_imported([value], threads)
    if isinstance(value, Imported):
        return value
    executor = executor_for(device_of(value), threads)
    if executor.device == "cpu":
        return Imported(_core.Tensor(host_array(value, name)), executor)
    if isinstance(value, DeviceArray):
        await_current_streams(value.device)
    # The producer makes our stream wait for the work that its current one has queued.
    with on_own_gpu(value):
        return Imported(_core.Tensor(_plain(value).__dlpack__(stream=executor.stream)), executor)
