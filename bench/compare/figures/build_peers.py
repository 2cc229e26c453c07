"""Peers that count, renumber and merge."""

import time
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv

from ..recipes import on_torch_gpu, read_pairs, torch_csr, torch_offsets
from .peer_support import Reference, on_gpu, same


def time_row_offsets(text: Path, reference: Reference) -> None:
    rows = on_torch_gpu(read_pairs(text)[1])
    taken, offsets = on_gpu(lambda: torch_offsets(rows, reference.vertices), 9)
    agrees = same(offsets, reference.offsets)
    reference.report("row-offsets-gpu/skewed148", "PyTorch bincount + cumsum", taken, agrees=agrees)


def time_unique(text: Path, reference: Reference) -> None:
    import torch

    # The scattering of sparse_ids in text_files.cpp.
    values = (on_torch_gpu(read_pairs(text)[1]).long() * -0x61C8864680B583EB) & (2**63 - 1)
    torch.cuda.reset_peak_memory_stats()
    held = torch.cuda.memory_allocated()
    torch.unique(values, return_inverse=True)
    peak = (torch.cuda.max_memory_allocated() - held) / len(values)
    taken, (distinct, _) = on_gpu(lambda: torch.unique(values, return_inverse=True), 9)
    agrees = len(distinct) == np.count_nonzero(np.diff(reference.offsets))
    reference.report(
        "unique-gpu/skewed148", f"torch.unique, {peak:.1f} B/item", taken, agrees=agrees
    )


def time_coalesce(text: Path, reference: Reference) -> None:
    import torch
    from torch_geometric.utils import coalesce

    index = torch.stack([on_torch_gpu(side) for side in read_pairs(text)[::-1]]).long()
    taken, merged = on_gpu(lambda: coalesce(index, num_nodes=reference.vertices), 9)
    agrees = same(merged[1], reference.arrays_of(text, "--duplicates", "first")["indices"])
    reference.report("build-gpu/skewed148-merged", "PyG coalesce", taken, agrees=agrees)


def time_package(text: Path, reference: Reference) -> None:
    """csrforge's Python package on tensors, beside its own C++ and beside PyG."""
    import csrforge
    import torch
    from torch_geometric.utils import sort_edge_index

    narrow = torch.stack([on_torch_gpu(side) for side in read_pairs(text)])
    wide = narrow.long()
    group, vertices = "build-gpu/skewed148", reference.vertices
    for name, index in (("int32", narrow), ("int64", wide)):
        csrforge.release_memory()
        free = torch.cuda.mem_get_info()[0]
        csrforge.build(index, vertices=vertices)
        peak = (free - torch.cuda.mem_get_info()[0]) / 1e9
        taken, graph = on_gpu(partial(csrforge.build, index, vertices=vertices), 9)
        agrees = same(torch.from_dlpack(graph.indices), reference.indices)
        reference.report(group, f"Python, {name}, {peak:.2f} GB", taken, agrees=agrees)
        del graph
    torch.cuda.reset_peak_memory_stats()
    held = torch.cuda.memory_allocated()
    sort_edge_index(wide, num_nodes=vertices, sort_by_row=False)
    peak = (torch.cuda.max_memory_allocated() - held) / 1e9
    taken, ordered = on_gpu(lambda: sort_edge_index(wide, num_nodes=vertices, sort_by_row=False), 9)
    reference.report(
        group, f"PyG, {peak:.2f} GB", taken, agrees=same(ordered[0], reference.indices)
    )


def time_names(text: Path, reference: Reference) -> None:
    """One run, since it takes many seconds. Its vertices are numbered in order of appearance."""
    names = text.with_suffix(".names.csv")
    start = time.perf_counter()
    table = pyarrow.csv.read_csv(names)
    encoded = pa.chunked_array(table["source"].chunks + table["target"].chunks).dictionary_encode()
    ids = on_torch_gpu(pa.chunked_array([chunk.indices for chunk in encoded.chunks]).to_numpy())
    vertices = len(encoded.chunks[-1].dictionary)
    degrees = torch_csr(ids[len(table) :], ids[: len(table)], vertices)[0].diff().cpu().numpy()
    milliseconds = 1e3 * (time.perf_counter() - start)
    ours = np.diff(reference.offsets)
    agrees = np.array_equal(np.sort(degrees[degrees > 0]), np.sort(ours[ours > 0]))
    reference.report("text-gpu/skewed148-names", "pyarrow + PyTorch", milliseconds, agrees=agrees)
