"""Python's calls on a GPU, as a training loop makes them."""

from functools import partial
from importlib.util import find_spec
from typing import Any

import numpy as np

from ..recipes import on_torch_gpu
from ..results import BenchError
from .peer_support import on_gpu
from .sheet import Sheet


def with_pytorch(sources: Any, destinations: Any, vertices: Any) -> tuple[Any, Any, Any]:
    """`vertices` counts up to the number of them. Nothing here waits for the GPU."""
    import torch

    rows, edge_ids = torch.sort(destinations, stable=True)
    return torch.searchsorted(rows, vertices), sources[edge_ids], edge_ids


def time_batch(sheet: Sheet, edges: int) -> None:
    import csrforge
    import torch

    path = sheet.inputs.generate(sheet.scratch / "batch.npy", "skewed148", edges)
    sources, destinations = (on_torch_gpu(side).long() for side in np.load(path).T)
    count = int(max(sources.max(), destinations.max())) + 1
    vertices = torch.arange(count + 1, device="cuda")
    repeats, work = 50 * sheet.repeats, f"a batch of {edges:,} edges"
    build = partial(csrforge.build, sources, destinations, vertices=count, edge_ids=True)
    taken, graph = on_gpu(partial(build, order="input"), repeats)
    sheet.add(work, "csrforge", taken)
    sheet.add(work, "csrforge, with sorted rows", on_gpu(build, repeats)[0])
    taken, theirs = on_gpu(partial(with_pytorch, sources, destinations, vertices), repeats)
    sheet.add(work, "PyTorch's stable sort and gather", taken)
    for own, other in zip((graph.offsets, graph.indices, graph.edge_ids), theirs, strict=True):
        if not torch.equal(torch.from_dlpack(own).long(), other):
            raise BenchError(f"{work}: PyTorch and csrforge disagree")


def python(sheet: Sheet) -> None:
    if not sheet.devices("cuda"):
        return
    if not find_spec("csrforge") or not find_spec("torch") or "torch" in sheet.skipped:
        sheet.leave_out("it needs the csrforge package and PyTorch")
        return
    import csrforge

    for edges in (10**4, 10**5, 10**6):
        time_batch(sheet, edges)
    for name, verify in (("csrforge", True), ("without its checks", False)):
        load = partial(csrforge.load, sheet.inputs.get("stored.csr"), device="cuda", verify=verify)
        sheet.add("load to the GPU", name, on_gpu(load, sheet.repeats)[0])
