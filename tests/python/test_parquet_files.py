"""Parquet as other programs write and read it. pyarrow's values are the reference."""

import datetime as dt
import json
import subprocess
import sys
import uuid
from decimal import Decimal
from pathlib import Path

import csrforge
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

ROWS = 60_000
KEPT = ["count", "kind", "when"]


def edge_table(names=False, gaps=False):
    random = np.random.default_rng(30)
    ends = random.zipf(1.2, (2, ROWS)) % 40_000
    ends[0].sort()
    missing = random.random(ROWS) < 0.2 if gaps else None
    columns = [np.char.add("name-", side.astype(str)) if names else side for side in ends]
    return pa.table(
        {
            "source": columns[0],
            "target": columns[1],
            "nested": pa.array([[1]] * ROWS),
            "weight": random.random(ROWS),
            "count": pa.array(random.integers(-(2**62), 2**62, ROWS), mask=missing),
            "kind": pa.array(random.choice(["buy", "see", "süß"], ROWS), mask=missing),
            "when": pa.array(random.integers(2**50, size=ROWS).view("M8[us]"), mask=missing),
        }
    )


def rows_of(graph):
    order = np.argsort(graph.edge_ids)
    frame = graph.to_pandas().iloc[order].astype(object)
    return frame.where(frame.notna(), None).to_dict("list")


def read_rows(path, device="cpu", attributes=KEPT, **options):
    graph = csrforge.read(path, attributes=attributes, edge_ids=True, device=device, **options)
    return rows_of(graph.to("cpu"))


def by_pyarrow(**options):
    return lambda table, path, _: pq.write_table(table, path, row_group_size=25_000, **options)


def with_rare_encodings(table, path, _):
    ends = "DELTA_BINARY_PACKED" if table["source"].type == pa.int64() else "DELTA_BYTE_ARRAY"
    encodings = {"source": ends, "target": ends, "count": "DELTA_BINARY_PACKED"}
    encodings |= {"weight": "BYTE_STREAM_SPLIT", "kind": "DELTA_LENGTH_BYTE_ARRAY"}
    pq.write_table(table, path, use_dictionary=False, column_encoding=encodings)


def by_duckdb(options):
    def write(table, path, library):
        library("duckdb").from_arrow(table).query("t", f"copy t to '{path}' ({options})")

    return write


WRITERS = {
    **{codec: by_pyarrow(compression=codec) for codec in ("none", "gzip", "lz4", "brotli")},
    "version-1": by_pyarrow(data_page_version="1.0", dictionary_pagesize_limit=20_000),
    "version-2": by_pyarrow(data_page_version="2.0", data_page_size=30_000),
    "spark": by_pyarrow(flavor="spark", write_page_checksum=True, store_schema=False),
    "checksums": by_pyarrow(write_page_checksum=True),
    "encodings": with_rare_encodings,
    "duckdb": by_duckdb("format parquet"),
    "duckdb-2": by_duckdb("parquet_version v2, compression zstd"),
    "polars": lambda table, path, library: library("polars").from_arrow(table).write_parquet(path),
}


@pytest.mark.parametrize("writer", WRITERS)
@pytest.mark.parametrize(("names", "gaps"), [(False, False), (True, False), (True, True)])
def test_every_writers_rows_are_read(writer, names, gaps, device, library):
    table = edge_table(names, gaps)
    WRITERS[writer](table, "t.parquet", library)
    assert read_rows("t.parquet", device) == table.drop_columns("nested").to_pydict()


MOMENT = dt.datetime(2024, 3, 1, 12)
VALUES = {
    "int8": (pa.array([-128, None], pa.int8()), [-128, None]),
    "uint32": (pa.array([2**32 - 1, 0], pa.uint32()), [2**32 - 1, 0]),
    "half": (pa.array(np.array([0.5, -2], np.float16)), [0.5, -2]),
    "bool": (pa.array([True, None]), ["true", None]),
    "date": (pa.array([dt.date(1, 1, 1), None]), [dt.datetime(1, 1, 1), None]),
    "time": (pa.array([dt.time(1, 2, 3), None], pa.time32("ms")), ["01:02:03", None]),
    "millis": (pa.array([MOMENT, None], pa.timestamp("ms")), [MOMENT, None]),
    "decimal": (pa.array([Decimal("-1.25"), None], pa.decimal128(30, 2)), [-1.25, None]),
    "whole": (pa.array([Decimal(2**53 + 1), None], pa.decimal256(70, 0)), [2**53 + 1, None]),
    "fixed": (pa.array([b"ab", None], pa.binary(2)), ["ab", None]),
    "uuid": (pa.array([bytes(15) + b"\x0a", None], pa.uuid()), [str(uuid.UUID(int=10)), None]),
}


@pytest.mark.parametrize("kind", VALUES)
def test_each_type_keeps_its_meaning(kind):
    column, expected = VALUES[kind]
    pq.write_table(pa.table({"source": [0, 1], "target": [1, 2], "x": column}), "t.parquet")
    assert read_rows("t.parquet", attributes=["x"])["x"] == expected


def test_int96_holds_any_year():
    times = [dt.datetime(9999, 12, 31), dt.datetime(1, 1, 1)]
    table = pa.table({"source": [0, 1], "target": [1, 2], "until": times})
    pq.write_table(table, "t.parquet", use_deprecated_int96_timestamps=True, store_schema=False)
    assert read_rows("t.parquet", attributes=["until"])["until"] == times


def test_a_zone_is_kept_and_a_period_is_no_number():
    frame = pd.DataFrame({"source": [0], "target": [1]})
    frame["at"] = pd.Timestamp(MOMENT, tz="Asia/Tokyo")
    frame["year"] = pd.Period("2024", "Y")
    frame.to_parquet("t.parquet")
    assert (
        str(csrforge.read("t.parquet", attributes=["at"]).to_pandas()["at"].dt.tz) == "Asia/Tokyo"
    )
    with pytest.raises(csrforge.DataError, match="'year' must hold"):
        csrforge.read("t.parquet", attributes=["year"])


@pytest.mark.parametrize(
    ("log", "kind"),
    [
        ("_delta_log/0.json", "Delta"),
        (".hoodie/a", "Hudi"),
        ("metadata/1.metadata.json", "Iceberg"),
    ],
)
@pytest.mark.parametrize("named", ["t", "t/data", "t/data/*.parquet"])
def test_a_table_with_a_log_is_refused_by_name(log, kind, named):
    for path in (Path("t", log), Path("t/data/a.parquet"), Path("t/data/b.parquet")):
        path.parent.mkdir(parents=True, exist_ok=True)
        pq.write_table(pa.table({"source": [0], "target": [1]}), path)
    with pytest.raises(csrforge.DataError, match=kind):
        csrforge.read(named)


def test_a_pattern_names_its_matches_in_order():
    for part in (2, 0, 1):
        pq.write_table(pa.table({"source": [part], "target": [3]}), f"part-{part}.parquet")
    assert read_rows("part-[01].parquet", attributes=[])["source"] == [0, 1]
    with pytest.raises(csrforge.UsageError, match="would be lost"):
        csrforge.convert("part-*", "part-2.parquet")
    with pytest.raises(csrforge.DataError, match="no wildcard"):
        csrforge.read("**/*.parquet")


def test_an_encrypted_file_is_refused_by_name():
    Path("t.parquet").write_bytes(b"PARE" + bytes(20) + b"PARE")
    with pytest.raises(csrforge.DataError, match="encrypted"):
        csrforge.read("t.parquet")


def test_each_part_has_its_own_key():
    frame = pd.DataFrame({"source": [0, 1, 2], "target": [1, 2, 0], "code": ["007", "7", "8"]})
    for row in frame.itertuples():
        Path(f"t/code={row.code}").mkdir(parents=True)
        table = pa.table({"source": [row.source], "target": [row.target]})
        pq.write_table(table, f"t/code={row.code}/0.parquet")
    assert read_rows("t", attributes=["code"]) == frame.to_dict("list")


@pytest.mark.parametrize("reader", ["pyarrow", "duckdb", "polars"])
@pytest.mark.parametrize("names", [False, True])
def test_other_programs_read_what_is_written(reader, names, library):
    table = edge_table(names, gaps=True)
    # So many categories are listed only in the groups that use them.
    table = table.append_column("note", table["count"].cast(pa.string()))
    table = pa.concat_tables([table] * 2)
    graph = csrforge.build(table, attributes=[*KEPT, "note"], rows="source")
    graph.save("g.parquet")
    if reader == "pyarrow":
        back = pq.read_table("g.parquet", page_checksum_verification=True)
        assert pa.types.is_dictionary(back["kind"].type)
    else:
        back = pa.table(library(reader).read_parquet("g.parquet"))
    frame = graph.to_pandas().astype(object)
    assert back.to_pydict() == frame.where(frame.notna(), None).to_dict("list")


def test_names_that_are_no_utf8_are_written_as_bytes():
    csrforge.build([b"\xff", "é"], ["é", "é"]).save("g.parquet")
    assert pq.read_table("g.parquet")["source"].to_pylist() == ["é".encode(), b"\xff"]


@pytest.mark.parametrize("rows", ["0,1,2.5\n1,3,1", "ann,bo,1\nbo,bo,2", "ann,7,1\nbo,9,2"])
def test_the_table_of_vertices_is_the_same_in_each_format(rows):
    Path("a.csv").write_text(f"source,target,weight\n{rows}\n")
    words = [sys.executable, "-m", "_csrforge_command", "stats", "a.csv", "--structure"]
    words += ["--bipartite"] if "7" in rows else []
    for name in ("v.csv", "v.tsv", "v.parquet"):
        subprocess.run([*words, "--per-vertex", name], check=True, capture_output=True)
    expected = pd.read_csv("v.csv")
    pd.testing.assert_frame_equal(pd.read_csv("v.tsv", sep="\t"), expected)
    pd.testing.assert_frame_equal(pd.read_parquet("v.parquet"), expected, check_dtype=False)
    assert subprocess.run([*words, "--per-vertex", "v.mtx"], capture_output=True).returncode == 2


@pytest.mark.parametrize("kind", ["relation", "lazy", "reader"])
def test_a_querys_result_gives_what_its_table_does(kind, device, library):
    table = pa.concat_tables([edge_table(names=True, gaps=True)] * 3)
    make = {
        "relation": lambda: library("duckdb").from_arrow(table),
        "lazy": lambda: library("polars").from_arrow(table).lazy(),
        "reader": lambda: pa.RecordBatchReader.from_batches(
            table.schema, iter(table.to_batches(999))
        ),
    }
    graph = csrforge.build(make[kind](), attributes=KEPT, edge_ids=True, device=device)
    assert rows_of(graph.to("cpu")) == table.drop_columns("nested").to_pydict()


def test_weights_beside_a_stream_need_its_length():
    table = pa.table({"source": np.arange(30_000), "target": np.zeros(30_000, int)})
    chunks = pa.Table.from_batches(table.to_batches(1000))
    assert csrforge.build(chunks, weights=np.arange(30_000)).weights.tolist() == list(range(30_000))
    for count in (29_999, 30_001):
        with pytest.raises(csrforge.UsageError, match="one value for each"):
            csrforge.build(chunks, weights=np.arange(count))


WITHOUT_PYARROW = """
import datetime, decimal, json, sys
sys.modules["pyarrow"] = None
import csrforge
columns = {"source": ["a", "b"], "target": ["b", "c"], "n": [1, None]}
columns |= {"day": [None, datetime.date(2024, 1, 2)], "price": [decimal.Decimal("1.5"), 2]}
csrforge.build(columns, attributes=["n", "day", "price"]).save("g.parquet")
graph = csrforge.read("g.parquet")
values = {name: array.tolist() for name, array in graph.attributes.items()}
print(json.dumps([graph.labels.tolist(), values], default=str))
"""


def test_only_pandas_needs_pyarrow():
    found = subprocess.check_output([sys.executable, "-c", WITHOUT_PYARROW])
    values = {"day": [None, "2024-01-02 00:00:00"], "n": [1, None], "price": [1.5, 2.0]}
    assert json.loads(found) == [["a", "b", "c"], values]
