"""Peers that read edges and build rows."""

import tempfile
import time
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute
import pyarrow.csv
import scipy.io
import scipy.sparse
from peer_support import Reference, convert, median_time, on_gpu, same

COMMENT_LINES = 3  # What `csrforge generate` puts above the edges.


def read_edges(text: Path) -> Any:
    return pyarrow.csv.read_csv(
        text,
        pyarrow.csv.ReadOptions(skip_rows=COMMENT_LINES, column_names=["source", "target"]),
        pyarrow.csv.ParseOptions(delimiter="\t"),
        pyarrow.csv.ConvertOptions(column_types={"source": pa.int32(), "target": pa.int32()}),
    )


def to_gpu(column: Any) -> Any:
    import torch

    return torch.from_numpy(column.to_numpy()).cuda()


def torch_offsets(rows: Any, vertices: int) -> Any:
    import torch

    offsets = torch.zeros(vertices + 1, dtype=torch.int64, device="cuda")
    torch.cumsum(torch.bincount(rows, minlength=vertices), 0, out=offsets[1:])
    return offsets


def torch_csr(rows: Any, columns: Any, vertices: int) -> tuple[Any, Any]:
    keys = ((rows.long() << 32) | columns).sort().values
    return torch_offsets(rows, vertices), (keys & 0xFFFFFFFF).int()


def time_pytorch(text: Path, reference: Reference) -> None:
    def text_to_csr() -> tuple[Any, Any]:
        edges = read_edges(text)
        return torch_csr(to_gpu(edges["target"]), to_gpu(edges["source"]), reference.vertices)

    rows = to_gpu(read_edges(text)["target"])
    taken, offsets = on_gpu(lambda: torch_offsets(rows, reference.vertices), 9)
    agrees = same(offsets, reference.offsets)
    reference.report("row-offsets-gpu/skewed148", "PyTorch bincount + cumsum", taken, agrees=agrees)
    taken, (_, indices) = on_gpu(text_to_csr, 3)
    agrees = same(indices, reference.indices)
    reference.report("text-gpu/skewed148", "pyarrow + PyTorch", taken, agrees=agrees)


def time_unique(text: Path, reference: Reference) -> None:
    import torch

    # The scattering of sparse_ids in text_files.cpp.
    values = (to_gpu(read_edges(text)["target"]).long() * -0x61C8864680B583EB) & (2**63 - 1)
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

    edges = read_edges(text)
    index = torch.stack([to_gpu(edges["target"]), to_gpu(edges["source"])]).long()
    taken, merged = on_gpu(lambda: coalesce(index, num_nodes=reference.vertices), 9)
    agrees = same(merged[1], convert(reference.program, text, "--duplicates", "first")["indices"])
    reference.report("build-gpu/skewed148-merged", "PyG coalesce", taken, agrees=agrees)


def time_package(text: Path, reference: Reference) -> None:
    """csrforge's Python package on tensors, beside its own C++ and beside PyG."""
    import csrforge
    import torch
    from torch_geometric.utils import sort_edge_index

    edges = read_edges(text)
    narrow = torch.stack([to_gpu(edges["source"]), to_gpu(edges["target"])])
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
    ids = to_gpu(pa.chunked_array([chunk.indices for chunk in encoded.chunks]))
    vertices = len(encoded.chunks[-1].dictionary)
    degrees = torch_csr(ids[len(table) :], ids[: len(table)], vertices)[0].diff().cpu().numpy()
    milliseconds = 1e3 * (time.perf_counter() - start)
    ours = np.diff(reference.offsets)
    agrees = np.array_equal(np.sort(degrees[degrees > 0]), np.sort(ours[ours > 0]))
    reference.report("text-gpu/skewed148-names", "pyarrow + PyTorch", milliseconds, agrees=agrees)


def write_matrix_market(text: Path, path: Path, vertices: int) -> None:
    """The transpose, so that SciPy's rows are destinations too."""
    edges = read_edges(text)
    entries = pa.table({name: pyarrow.compute.add(edges[name], 1) for name in ("target", "source")})
    with path.open("wb") as file:
        file.write(b"%%MatrixMarket matrix coordinate pattern general\n")
        file.write(f"{vertices} {vertices} {len(edges)}\n".encode())
        options = pyarrow.csv.WriteOptions(include_header=False, delimiter=" ")
        pyarrow.csv.write_csv(entries, file, options)


def time_scipy(text: Path, reference: Reference) -> None:
    with tempfile.TemporaryDirectory(dir=text.parent) as folder:
        path = Path(folder) / "graph.mtx"
        write_matrix_market(text, path, reference.vertices)
        milliseconds, matrix = median_time(lambda: scipy.io.mmread(path, spmatrix=False).tocsr(), 1)
    # SciPy adds up repeated entries.
    ours = scipy.sparse.csr_matrix(
        (np.ones(len(reference.indices)), reference.indices.copy(), reference.offsets.copy()),
        shape=matrix.shape,
    )
    ours.sum_duplicates()
    parts = ("indptr", "indices", "data")
    agrees = all(np.array_equal(getattr(ours, part), getattr(matrix, part)) for part in parts)
    reference.report("text-cpu/skewed148", "SciPy mmread + tocsr", milliseconds, agrees=agrees)
