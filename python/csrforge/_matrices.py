"""A graph as other libraries' sparse matrices. Rows by destination are the same matrix as CSC."""

from typing import Any

import numpy as np

from . import _core
from ._arrays import exported
from ._errors import UsageError
from ._executors import executor_for
from ._options import parse
from ._vertices import has_two_sides


class Handover:
    """A graph on its way to a consumer. Each step that copies asks first."""

    def __init__(self, graph: _core.Graph, threads: int, copy: bool | None) -> None:
        self.graph = graph
        self._threads = threads
        self.may_copy = copy is not False
        self._original = graph.indices.pointer if copy else None

    @property
    def device(self) -> str:
        return self.graph.offsets.device

    @property
    def executor(self) -> _core.Executor:
        return executor_for(self.device, self._threads)

    @property
    def shape(self) -> tuple[int, int]:
        return self.graph.num_sources, self.graph.num_destinations

    def ask(self, reason: str) -> None:
        if not self.may_copy:
            raise UsageError(f"copy=False cannot be met: {reason}")

    def repeats(self) -> int:
        return 0 if self.graph.unique else _core.duplicate_edges(self.executor, self.graph)

    def rebuild(self, reason: str, **options: Any) -> None:
        self.ask(reason)
        self.graph = self.graph.rebuild(self.executor, parse(order="sorted", **options))

    def sort_rows(self, consumer: str) -> None:
        if self.graph.order != "sorted":
            self.rebuild(f"{consumer} needs sorted rows, and these are in {self.graph.order} order")

    def arrays(self, convert: Any) -> tuple[Any, Any, Any]:
        """The offsets, indices and weights, as `convert` makes them of ours."""
        if self._original == self.graph.indices.pointer:
            self.graph = self.graph.copy(self.executor)
        weights = self.graph.weights and convert(exported(self.graph.weights))
        return convert(exported(self.graph.offsets)), convert(exported(self.graph.indices)), weights

    def ask_to_match_widths(self) -> bool:
        """Whether offsets and indices must both be widened."""
        differ = self.graph.offsets.dtype != self.graph.indices.dtype
        if differ:
            self.ask("the offsets and indices differ in width; build with index_width=64")
        return differ


def to_scipy(handover: Handover) -> Any:
    import scipy.sparse

    if handover.device != "cpu":
        handover.ask("the graph is on the GPU and SciPy is not")
        handover.graph = handover.graph.to_host(handover.executor)
    is_canonical = handover.graph.order == "sorted" and handover.repeats() == 0
    offsets, indices, weights = handover.arrays(np.asarray)
    if handover.ask_to_match_widths() or max(handover.shape) > np.iinfo(indices.dtype).max:
        handover.ask("SciPy needs 64 bits for this shape; build with index_width=64")
        offsets, indices = offsets.astype(np.int64), indices.astype(np.int64)
        # SciPy moves entries in place, which would part shared weights from their indices.
        weights = None if weights is None else weights.copy()
    arrays = (np.ones(len(indices)) if weights is None else weights, indices, offsets)
    if not is_canonical and not handover.may_copy:
        # SciPy may sort and merge such a matrix in place, which would ruin the graph.
        for array in arrays:
            array.flags.writeable = False
    kind = scipy.sparse.csr_array if handover.graph.rows == "source" else scipy.sparse.csc_array
    matrix = kind(arrays, shape=handover.shape, copy=not is_canonical and handover.may_copy)
    if is_canonical:
        matrix.has_canonical_format = True
    return matrix


def _torch_matrix(handover: Handover, *, transposed: bool, dtype: Any = None) -> Any:
    import torch

    offsets, indices, weights = handover.arrays(torch.from_dlpack)
    if handover.ask_to_match_widths():
        offsets, indices = offsets.long(), indices.long()
    if weights is None:
        weights = torch.ones(len(indices), device=indices.device)
    elif dtype not in (None, weights.dtype) and not weights.is_complex():
        handover.ask(f"the weights are {weights.dtype} and layers take {dtype}; pass weight_type")
        weights = weights.to(dtype)
    by_row = transposed or handover.graph.rows == "source"
    make = torch.sparse_csr_tensor if by_row else torch.sparse_csc_tensor
    shape = handover.shape[::-1] if transposed else handover.shape
    return make(
        offsets, indices, weights, size=shape, device=indices.device, check_invariants=False
    )


def to_torch(handover: Handover) -> Any:
    import torch

    dtype = None
    if repeats := handover.repeats():
        dtype = None if handover.graph.weights else torch.get_default_dtype()
        reason = f"PyTorch allows no repeated edges, and there are {repeats}; pass duplicates"
        handover.rebuild(reason, duplicates="sum")
    handover.sort_rows("PyTorch")
    return _torch_matrix(handover, transposed=False, dtype=dtype)


def _count_loops(handover: Handover) -> int:
    import torch

    if has_two_sides(handover.graph):
        return 0
    ends = _core.to_coo(handover.executor, handover.graph)
    sources, destinations = (torch.from_dlpack(exported(end)) for end in ends)
    return int((sources == destinations).sum())


def to_pyg(handover: Handover, keep_self_loops: bool) -> Any:
    import torch

    # Adding them up would be right for layers that sum, and silently wrong for mean or max.
    if repeats := handover.repeats():
        raise UsageError(
            f"a sparse tensor cannot hold the graph's {repeats} repeated edges; "
            "build it with duplicates='first', or 'sum' to keep their counts"
        )
    if not keep_self_loops and (loops := _count_loops(handover)):
        raise UsageError(
            f"the graph has {loops} loops, which layers such as GCNConv add again to a sparse "
            "tensor; build it with drop_self_loops=True, or pass keep_self_loops=True"
        )
    if handover.graph.rows != "destination":
        handover.rebuild("PyG needs rows by destination", rows="destination")
    handover.sort_rows("PyG")
    return _torch_matrix(handover, transposed=True, dtype=torch.get_default_dtype())


def to_cupy(handover: Handover) -> Any:
    import cupy
    import cupyx.scipy.sparse

    if max(*handover.shape, handover.graph.indices.size) > np.iinfo(np.int32).max:
        raise UsageError("CuPy's sparse matrices have 32-bit indices, which this graph outgrows")
    if handover.device == "cpu":
        handover.ask("the graph is on the CPU and CuPy is not")
        handover.graph = handover.graph.copy(executor_for(f"cuda:{cupy.cuda.Device().id}"))
    # CuPy would sort them in place.
    handover.sort_rows("CuPy")
    with cupy.cuda.Device(int(handover.device.removeprefix("cuda:"))):
        offsets, indices, weights = handover.arrays(cupy.from_dlpack)
        if {offsets.dtype.name, indices.dtype.name} != {"int32"}:
            handover.ask("CuPy takes 32-bit offsets and indices; build with index_width=32")
            offsets, indices = offsets.astype(np.int32), indices.astype(np.int32)
        if weights is None:
            weights = cupy.ones(len(indices))
        elif weights.dtype.kind == "i":
            handover.ask("CuPy takes no integer weights; pass weight_type")
            weights = weights.astype(np.float64)
        sparse = cupyx.scipy.sparse
        kind = sparse.csr_matrix if handover.graph.rows == "source" else sparse.csc_matrix
        return kind((weights, indices, offsets), shape=handover.shape)
