"""Parquet and Arrow inside a running process, each beside the same edges in another form."""

from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet as pq

from ..results import BenchError
from .inputs import TABLE_ROWS
from .peer_support import median_time
from .sheet import Sheet

CHUNK_ROWS = 1 << 20


def time_forms(sheet: Sheet, work: str, forms: dict[str, Any], devices: list[str]) -> None:
    """A form is a file or a table. The first is the baseline, whose graph all must give."""
    import csrforge

    for device in sheet.devices(*devices):
        expected = None
        for name, form in forms.items():
            make: Callable[..., Any] = csrforge.read if isinstance(form, Path) else csrforge.build
            taken, graph = median_time(partial(make, form, device=device), sheet.repeats)
            local = graph.to("cpu")
            found = np.asarray(local.offsets), np.asarray(local.indices)
            expected = expected or (taken, found)
            if not all(map(np.array_equal, found, expected[1])):
                raise BenchError(f"{work}: {name} gives another graph")
            sheet.add(f"{work} on {device}", name, taken, f"{taken / expected[0]:.2f}x the first")


def written(sheet: Sheet, table: Any, stem: str, *codecs: str) -> dict[str, Path]:
    """Write the table with the defaults of pyarrow and of DuckDB."""
    files = {}
    for codec in codecs:
        path = files[f"{codec} by pyarrow"] = sheet.scratch / f"{stem}-{codec}.parquet"
        pq.write_table(table, path, compression=codec)
    if has_duckdb(sheet):
        import duckdb

        path = files["snappy by DuckDB"] = sheet.scratch / f"{stem}-duckdb.parquet"
        duckdb.from_arrow(table).write_parquet(str(path))
    return files


def has_duckdb(sheet: Sheet) -> bool:
    return "duckdb" not in sheet.skipped and find_spec("duckdb") is not None


def time_sums(sheet: Sheet, files: dict[str, Path]) -> None:
    import duckdb

    def sums(path: Path) -> Any:
        return duckdb.read_parquet(str(path)).aggregate("sum(source), sum(target)").fetchall()

    for name, path in files.items():
        taken = median_time(partial(sums, path), sheet.repeats)[0]
        sheet.add("only summing both columns, with DuckDB", name, taken)


def time_writing(sheet: Sheet, text: Path) -> None:
    import csrforge

    graph = csrforge.read(text, rows="source")
    for name in ("edges.csv", "edges.parquet"):
        path = sheet.scratch / name
        sheet.add("writing", name, median_time(partial(graph.save, path), min(sheet.repeats, 3))[0])
        path.unlink()


def tables(sheet: Sheet) -> None:
    if not find_spec("csrforge") or not find_spec("pandas"):
        sheet.leave_out("the tables need the package csrforge, and pandas")
        return
    if not has_duckdb(sheet):
        sheet.leave_out("DuckDB's files and sums need duckdb")
    text, pairs = sheet.inputs.get("plain.txt"), np.load(sheet.inputs.get("pairs.npy"))
    whole = pa.table(dict(zip(("source", "target"), pairs.T.astype(np.int64, "C"), strict=True)))
    ids = pa.Table.from_batches(whole.to_batches(CHUNK_ROWS))
    files = written(sheet, ids, "ids", "snappy", "zstd")
    time_forms(sheet, "ids from a file", {"text": text, **files}, ["cuda", "cpu"])
    if has_duckdb(sheet):
        time_sums(sheet, files)
    in_memory = {"a pandas frame": whole.to_pandas(), "Arrow in chunks": ids}
    time_forms(sheet, "ids in memory", in_memory, ["cuda", "cpu"])
    time_writing(sheet, text)

    some = ids.slice(0, TABLE_ROWS // sheet.inputs.shrink)
    ends = [pc.binary_join_element_wise("user_", end.cast(pa.string()), "") for end in some]
    names, csv = pa.table(ends, some.column_names), sheet.scratch / "names.csv"
    pyarrow.csv.write_csv(names, csv, pyarrow.csv.WriteOptions(quoting_style="none"))
    forms = {"CSV": csv, **written(sheet, names, "names", "snappy"), "Arrow in chunks": names}
    time_forms(sheet, "names", forms, ["cuda", "cpu"])
