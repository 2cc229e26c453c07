"""A shop's tables with string keys to time-ordered rows, beside the joins and sorts of others."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ..launching import convert
from ..results import BenchError
from .peer_support import median_time, timed_once
from .sheet import Sheet
from .tables import has_duckdb

SETS = {"user": 10_000_000, "item": 8_000_000, "page": 1_900_000, "shop": 100_000}
RELATIONS = {
    ("user", "buys", "item"): 80_000_000,
    ("user", "views", "page"): 60_000_000,
    ("user", "follows", "user"): 40_000_000,
    ("shop", "lists", "item"): 20_000_000,
}
# By the name of a relation or of its reverse, each entry's neighbour and time.
Rows = dict[str, tuple[Any, Any]]


def write_set(folder: Path, shrink: int, name: str) -> Any:
    random = np.random.default_rng(SETS[name])
    numbers = pa.array(random.permutation(max(SETS[name] // shrink, 2))).cast(pa.string())
    keys = pc.binary_join_element_wise(name, numbers, "_")
    regions = random.integers(100, size=len(numbers))
    pq.write_table(pa.table({"id": keys, "region": regions}), folder / f"{name}.parquet")
    return keys


def write_relation(folder: Path, shrink: int, keys: Any, kind: tuple[str, str, str]) -> None:
    (source, name, target), size = kind, RELATIONS[kind] // shrink
    random = np.random.default_rng(size)
    columns = {
        column: keys[end].take((random.random(size) ** skew * len(keys[end])).astype(int))
        for column, end, skew in (("source", source, 2), ("target", target, 3))
    }
    # No two times are equal, so that every sort gives the same rows.
    columns["time"] = random.permutation(size) + 1_600_000_000
    pq.write_table(pa.table(columns), folder / f"{name}.parquet")


def write_shop(folder: Path, shrink: int) -> Path:
    if (path := folder / "shop.toml").exists():
        return path
    folder.mkdir(exist_ok=True)
    with ThreadPoolExecutor() as pool:
        keys = dict(zip(SETS, pool.map(partial(write_set, folder, shrink), SETS), strict=True))
        list(pool.map(partial(write_relation, folder, shrink, keys), RELATIONS))
    path.write_text(
        "".join(f'[vertices.{name}]\ntable = "{name}.parquet"\n' for name in SETS)
        + "".join(
            f'[[edges]]\ntype = "{source}:{name}:{target}"\ntable = "{name}.parquet"\n'
            f'attribute = "time"\norder_by = "time"\nreverse = "{name}_by"\n'
            for source, name, target in RELATIONS
        )
    )
    return path


def with_duckdb(folder: Path) -> Rows:
    import duckdb

    rows = {}
    with duckdb.connect() as base:
        for name in SETS:
            numbered = (
                "SELECT id, file_row_number::INT AS n FROM read_parquet(?, file_row_number=1)"
            )
            base.execute(f"CREATE TABLE {name}s AS {numbered}", [f"{folder}/{name}.parquet"])
        for source, name, target in RELATIONS:
            base.execute(
                f"""CREATE OR REPLACE TABLE edges AS SELECT a.n AS s, b.n AS t, time
                FROM read_parquet(?) JOIN {source}s a ON source = a.id
                JOIN {target}s b ON target = b.id""",
                [f"{folder}/{name}.parquet"],
            )
            for own, row, other in ((name, "t", "s"), (f"{name}_by", "s", "t")):
                found = base.sql(
                    f"SELECT {other}, time FROM edges ORDER BY {row}, time"
                ).fetchnumpy()
                rows[own] = found[other], found["time"]
    return rows


def with_pyg(folder: Path) -> Rows:
    import torch
    from torch_geometric.sampler.utils import sort_csc

    keys = {name: pq.read_table(folder / f"{name}.parquet")["id"] for name in SETS}
    rows = {}
    for source, name, target in RELATIONS:
        table = pq.read_table(folder / f"{name}.parquet")
        columns = pc.index_in(table[0], keys[source]), pc.index_in(table[1], keys[target]), table[2]
        sources, targets, times = (torch.tensor(column.to_numpy()).long() for column in columns)
        for own, ends in ((name, (sources, targets)), (f"{name}_by", (targets, sources))):
            neighbours, _, order = sort_csc(*ends, edge_time=times)
            rows[own] = neighbours.numpy(), times[order].numpy()
    return rows


def as_plain_graphs(folder: Path, device: str) -> None:
    import csrforge

    for name in SETS:
        csrforge.read(folder / f"{name}.parquet", source=1, target=2, bipartite=True, device=device)
    for source, name, target in RELATIONS:
        options: dict[str, Any] = {
            "attribute": "time",
            "order_by": "time",
            "bipartite": source != target,
        }
        csrforge.read(folder / f"{name}.parquet", device=device, **options)


def typed(sheet: Sheet) -> None:
    if not find_spec("csrforge"):
        sheet.leave_out("it needs the csrforge package")
        return
    import csrforge

    folder, repeats = sheet.inputs.folder / "shop", min(sheet.repeats, 3)
    schema = write_shop(folder, sheet.inputs.shrink)
    peers = {
        "DuckDB": has_duckdb(sheet) and with_duckdb,
        "pyarrow and PyG": "torch_geometric" not in sheet.skipped
        and find_spec("torch_geometric")
        and with_pyg,
    }
    for device in sheet.devices("cuda", "cpu"):
        work = f"eight relations on {device}"
        taken, graph = median_time(partial(csrforge.read, schema, device=device), repeats)
        sheet.add(work, "csrforge", taken)
        sheet.add(
            work,
            "as plain graphs",
            median_time(partial(as_plain_graphs, folder, device), repeats)[0],
        )
        run = convert(sheet.program, folder / "shop.csr", schema, f"--device={device}")
        entries = 2 * sum(RELATIONS.values()) / sheet.inputs.shrink
        peak = f"{run.peak_bytes / entries:.1f} bytes resident for each entry"
        sheet.add(work, "the whole command", run.milliseconds, peak)
    assert isinstance(graph, csrforge.TypedGraph)
    for name, peer in peers.items():
        if not peer:
            sheet.leave_out(f"{name} was skipped, or is not installed")
            continue
        taken, rows = timed_once(partial(peer, folder))
        for kind, own in graph.items():
            if not all(map(np.array_equal, rows[kind[1]], (own.indices, own.attributes["time"]))):
                raise BenchError(f"{kind}: {name} and csrforge disagree")
        sheet.add(work, name, taken)
