"""How each Python library's users get sorted rows by destination.

A recipe takes a subject, does what is not to be timed, and returns the work. Libraries are imported
where they are used, since any may be absent.
"""

import io
import itertools
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from .subjects import Subject, flags_of, write_pairs

# Gives offsets and indices, or a sparse matrix whose values count an edge's repeats.
Job = Callable[[], Any]


class UnsuitedError(Exception):
    """The file needs more than this peer does."""


def on_torch_gpu(array: Any) -> Any:
    import torch

    return torch.from_numpy(np.require(array, requirements=["C", "W"])).cuda()


def torch_offsets(rows: Any, vertices: int) -> Any:
    import torch

    offsets = torch.zeros(vertices + 1, dtype=torch.int64, device="cuda")
    torch.cumsum(torch.bincount(rows, minlength=vertices), 0, out=offsets[1:])
    return offsets


def torch_csr(rows: Any, columns: Any, vertices: int) -> tuple[Any, Any]:
    keys = ((rows.long() << 32) | columns).sort().values
    return torch_offsets(rows, vertices), (keys & 0xFFFFFFFF).int()


def pytorch(subject: Subject) -> Job:
    sources, destinations = map(on_torch_gpu, subject.edges)
    return lambda: torch_csr(destinations, sources, subject.shape[1])


def pyg(subject: Subject) -> Job:
    import torch
    from torch_geometric.index import index2ptr
    from torch_geometric.utils import sort_edge_index

    index = torch.stack([on_torch_gpu(side) for side in subject.edges]).long()

    def build() -> tuple[Any, Any]:
        ordered = sort_edge_index(index, num_nodes=max(subject.shape), sort_by_row=False)
        return index2ptr(ordered[1], subject.shape[1]), ordered[0]

    return build


def to_csr(arrays: Any, sparse: Any, subject: Subject) -> Job:
    sources, destinations = (arrays.ascontiguousarray(arrays.asarray(s)) for s in subject.edges)
    entries = arrays.ones(len(sources), arrays.float32), (destinations, sources)
    return lambda: sparse.coo_matrix(entries, shape=subject.shape[::-1]).tocsr()


def cupy(subject: Subject) -> Job:
    import cupy
    import cupyx.scipy.sparse

    return to_csr(cupy, cupyx.scipy.sparse, subject)


def scipy(subject: Subject) -> Job:
    import scipy.sparse

    return to_csr(np, scipy.sparse, subject)


def sniff(path: Path) -> tuple[int, str]:
    """Return the comment lines at the top of a list of integer pairs, and its delimiter."""
    import pyarrow

    # pyarrow reads gzip, bzip2 and zstd files by their extensions, here as in read_csv.
    with io.BufferedReader(pyarrow.input_stream(path)) as file:
        for count in itertools.count():
            line = file.readline(1 << 16)
            if not line.startswith(b"#"):
                if pair := re.fullmatch(rb"\d+([ \t,])\d+\r?\n?", line):
                    return count, pair[1].decode()
                break
    raise UnsuitedError


def parquet_ends(subject: Subject) -> list[str] | None:
    """Return the names of the columns that csrforge took, if the file is Parquet."""
    import pyarrow.parquet

    if subject.file.suffix != ".parquet":
        return None
    names = pyarrow.parquet.read_schema(subject.file).names
    return [names[subject.summary[f"{end}_column"] - 1] for end in ("source", "target")]


def read_pairs(
    path: Path, kind: str = "int32", columns: list[str] | None = None
) -> tuple[Any, Any]:
    """The `columns` are those of a Parquet file."""
    import pyarrow.csv
    import pyarrow.parquet

    if columns:
        sources, destinations = pyarrow.parquet.read_table(path, columns=columns)
        return sources.to_numpy(), destinations.to_numpy()
    comments, delimiter = sniff(path)
    try:
        table = pyarrow.csv.read_csv(
            path,
            pyarrow.csv.ReadOptions(skip_rows=comments, column_names=["source", "target"]),
            pyarrow.csv.ParseOptions(delimiter=delimiter),
            pyarrow.csv.ConvertOptions(column_types={"source": kind, "target": kind}),
        )
    except pyarrow.ArrowInvalid as error:
        raise UnsuitedError from error
    return table["source"].to_numpy(), table["target"].to_numpy()


def require_plain(subject: Subject) -> None:
    if not parquet_ends(subject):
        sniff(subject.file)
    if flags_of(subject.options).keys() - {"ids", "vertices"} or subject.summary["ids"] == "names":
        raise UnsuitedError


def pyarrow_pytorch(subject: Subject) -> Job:
    import torch

    require_plain(subject)
    renumbers, columns = subject.summary["ids"] == "compact", parquet_ends(subject)

    def read() -> tuple[Any, Any]:
        sides = [
            on_torch_gpu(s)
            for s in read_pairs(subject.file, "int64" if renumbers else "int32", columns)
        ]
        if renumbers:
            sides = list(torch.unique(torch.stack(sides), return_inverse=True)[1])
        return torch_csr(sides[1], sides[0], subject.shape[1])

    return read


def duckdb(subject: Subject) -> Job:
    """It sorts the edges by a query, and NumPy counts the rows."""
    import duckdb

    require_plain(subject)
    if subject.summary["ids"] == "compact" or subject.file.suffix == ".bz2":
        raise UnsuitedError
    path, columns = str(subject.file), parquet_ends(subject)
    comments, delimiter = (0, "") if columns else sniff(subject.file)

    def read() -> tuple[Any, Any]:
        if columns:
            edges = duckdb.read_parquet(path).select(*map(duckdb.ColumnExpression, columns))
        else:
            edges = duckdb.read_csv(path, header=False, skiprows=comments, delimiter=delimiter)
        sources, destinations = edges.order("#2, #1").fetchnumpy().values()
        counts = np.bincount(destinations, minlength=subject.shape[1])
        return np.concatenate([[0], counts.cumsum()]), sources

    return read


def scipy_mmread(subject: Subject) -> Job:
    """Of a plain list, it reads a copy in its own format: the same lines, numbered from 1."""
    import scipy.io

    require_plain(subject)
    sources, destinations = subject.edges
    path = subject.scratch / "copy.mtx"
    header = "%%MatrixMarket matrix coordinate pattern general\n{} {} {}\n"
    sizes = *subject.shape[::-1], subject.entries
    write_pairs(path, header.format(*sizes), destinations + 1, sources + 1, " ")
    return lambda: scipy.io.mmread(path).tocsr()
