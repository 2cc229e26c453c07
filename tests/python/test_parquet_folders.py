"""Parquet as its writers leave it: in parts, with columns in folders' names or in an index."""

from decimal import Decimal
from pathlib import Path

import csrforge
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest


def write(path, **columns):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(pa.table(columns), path)


def edges_of(path, **options):
    """Give the edges as the input spells them, with any weights, sorted."""
    graph = csrforge.read(path, rows="source", **options)
    assert graph.summary["warnings"] == []
    ends = np.repeat(np.arange(graph.num_sources), np.diff(graph.offsets)), graph.indices
    sides = graph.source_labels, graph.destination_labels
    columns = [end if side is None else side[end] for end, side in zip(ends, sides, strict=True)]
    columns += [] if graph.weights is None else [graph.weights]
    return sorted(zip(*(column.tolist() for column in columns), strict=True))


def rows_of(frame, *names):
    return sorted(frame[list(names)].itertuples(index=False, name=None))


@pytest.fixture
def frame():
    random = np.random.default_rng(3)
    a, b = random.integers(8, size=(2, 60))
    count, weight = random.integers(100, 999, 60), random.integers(1, 4, 60) / 2
    return pd.DataFrame({"a": a, "b": b, "count": count, "weight": weight})


@pytest.mark.parametrize("keys", [["src"], ["dst"], ["weight"], ["dst", "src", "weight"]], ids=str)
@pytest.mark.parametrize("spell", [int, str, "0{}".format, "é/{} =%".format])
@pytest.mark.parametrize("described", [True, False])
def test_columns_come_back_from_the_folders_names(frame, keys, spell, described):
    frame = frame.assign(src=frame.a.map(spell), dst=frame.b.map(spell))[:20]
    table = pa.Table.from_pandas(frame[["count", "src", "dst", "weight"]])
    pq.write_to_dataset(table if described else table.replace_schema_metadata(), "t", keys)
    if spell is str and len(keys) == 3 and not described:
        frame = frame.assign(src=frame.a, dst=frame.b)  # Nothing says that they were strings.
    expected = rows_of(frame, "src", "dst", "weight")
    assert edges_of("t") == edges_of(sorted(Path("t").rglob("*.parquet"))) == expected


def test_keys_of_other_kinds():
    write("run=1/t/_from=18446744073709551615/0.parquet", to=[1], weight=[2])
    write("run=1/t/_from=3/to=9/0.parquet", to=[4], weight=[5])
    assert edges_of("run=1/t") == [(3, 4, 5), (2**64 - 1, 1, 2)]
    assert csrforge.read("run=1/t", source="_from", target="to").summary["unused_columns"] == []
    write("run=1/t/_from=__HIVE_DEFAULT_PARTITION__/0.parquet", to=[1], weight=[2])
    with pytest.raises(csrforge.DataError, match=r"HIVE.* row 0 .* '_from' is null"):
        csrforge.read("run=1/t")


@pytest.mark.parametrize("key", ["year=2020", "date=2020-01-01", "region=north"])
def test_a_key_that_is_no_end_changes_nothing(frame, key):
    write(f"t/{key}/0.parquet", a=frame.a, b=frame.b)
    assert edges_of("t") == rows_of(frame, "a", "b")


def test_a_key_never_gets_a_table_refused():
    write("t/source=web/0.parquet", src=[0], dst=[1])
    assert edges_of("t") == [(0, 1)]


def test_a_key_whose_place_is_unknown_is_told_by_its_values(frame):
    for value, part in frame.groupby("a"):
        write(f"t/a={value}/0.parquet", b=part.b, count=part["count"])
    assert edges_of("t") == rows_of(frame, "a", "b", "count")


@pytest.mark.parametrize("moved", [["a"], ["b"], ["a", "b"]], ids=str)
@pytest.mark.parametrize("third", ["weight", "count"])
def test_pandas_tells_where_a_key_stood(frame, moved, third):
    frame[["a", "b", third]].to_parquet("t", partition_cols=moved)
    assert [edge[:2] for edge in edges_of("t")] == rows_of(frame, "a", "b")


def test_parts_are_known_by_their_content():
    for number, name in enumerate(["0.parquet", "000001_0", "2.parq", "3.PARQUET", "x/4.gz"]):
        write(f"t/{name}", a=[number], b=[0])
    write("elsewhere/5.pq", a=[5], b=[0])
    Path("t/link").symlink_to("../elsewhere")
    Path("t/x/loop").symlink_to("..")
    write("t/_temporary/0.parquet", a=[9], b=[9])
    write("t/empty.parquet", other=pa.array([], pa.string()))
    Path("t/README.txt").write_text("Edges")
    Path("t/000002_0").touch()
    expected = [(number, 0) for number in range(6)]
    assert edges_of("t") == expected

    write("t/0.parquet.bak", a=[0], b=[0])
    Path("t/more.csv").write_text("7,0\n")
    for name in ("0.parquet.bak", "more.csv"):
        with pytest.raises(csrforge.DataError, match=rf"{name}: it is no finished"):
            csrforge.read("t")
        Path("t", name).rename(Path("t", f"_{name}"))
    assert edges_of("t") == expected
    Path("t/2.parq").write_bytes(Path("t/2.parq").read_bytes()[:-9])
    with pytest.raises(csrforge.DataError, match=r"2\.parq: it does not end as Parquet"):
        csrforge.read("t")


def test_parts_are_matched_by_their_columns_names():
    write("t/0.parquet", a=[0], b=[1], w=[5])
    write("t/1.parquet", w=[6], b=[3], a=[2])
    write("t/2.parquet", extra=[9], B=[5], A=[4], w=[7])
    for options in ({}, {"weight": "w"}, {"source": 1, "target": 2, "weight": 3}):
        assert edges_of("t", **options) == [(0, 1, 5), (2, 3, 6), (4, 5, 7)]
    write("u/0.parquet", dst=[7], src=[6])
    assert edges_of(["t/0.parquet", "u"], weight="none") == [(0, 1), (6, 7)]
    write("t/3.parquet", a=[0], w=[1])
    with pytest.raises(csrforge.DataError, match=r"3\.parquet: .* lacks one"):
        csrforge.read("t")


@pytest.mark.parametrize("levels", [["a"], ["a", "b"]], ids=str)
def test_an_index_that_holds_ends_stands_first(frame, levels):
    frame[["a", "b", "weight"]].set_index(levels).to_parquet("t.parquet")
    assert edges_of("t.parquet") == rows_of(frame, "a", "b", "weight")
    frame[["a", "b", "count"]].assign(age=3).set_index(levels).to_parquet("t.parquet")
    assert edges_of("t.parquet") == rows_of(frame, "a", "b", "count")


def test_an_index_without_names_or_values():
    pd.DataFrame({"dst": [1, 0, 5]}, pd.RangeIndex(2, 8, 2, name="src")).to_parquet(
        "t.parquet", row_group_size=2
    )
    assert edges_of("t.parquet") == [(2, 1), (4, 0), (6, 5)]
    pairs = pd.MultiIndex.from_tuples([(0, 2), (1, 0)])
    pd.DataFrame({"weight": [5, 6]}, pairs).to_parquet("t.parquet")
    assert edges_of("t.parquet") == [(0, 2, 5), (1, 0, 6)]


@pytest.mark.parametrize("name", [None, "id", "index", "edge_id", "key", "__null_dask_index__"])
@pytest.mark.parametrize("first", [False, True])
def test_an_index_that_labels_rows_is_no_end(frame, name, first):
    frame = frame[["a", "b"]].rename_axis(name).drop(index=3)
    table = pa.Table.from_pandas(frame)
    pq.write_table(table.select([2, 0, 1]) if first else table, "t.parquet")
    assert edges_of("t.parquet") == rows_of(frame, "a", "b")


def test_an_index_that_has_lost_its_description_is_no_end():
    write("t.parquet", __index_level_0__=[7, 9], a=[0, 1], b=[1, 2])
    assert edges_of("t.parquet") == edges_of("t.parquet", source=2, target=3) == [(0, 1), (1, 2)]


@pytest.mark.parametrize(
    ("kind", "large"),
    [
        (pa.decimal32(9, 0), 7),
        (pa.decimal64(18, 0), -(2**53) - 1),
        (pa.decimal128(38, 0), 2**64 - 1),
        (pa.decimal256(50, 0), 2**63 - 1),
        (pa.decimal128(9, 2), 7),
    ],
    ids=str,
)
def test_decimal_ids_are_exact(kind, large):
    ids = pa.array([Decimal(large), Decimal(1)], kind)
    write("t.parquet", src=ids, dst=[2, 3])
    assert edges_of("t.parquet", ids="compact") == sorted([(large, 2), (1, 3)])
    for column in (ids, ids.to_pylist(), ids.to_pandas()):
        assert csrforge.build(column, [1, 1], ids="compact").labels.tolist() == sorted([1, large])


def test_decimals_that_are_no_ids():
    write("t.parquet", src=[Decimal(1), Decimal("1.5")], dst=[2, 3])
    with pytest.raises(csrforge.DataError, match=r"row 1 .* not a whole number"):
        csrforge.read("t.parquet")
    write("t.parquet", src=[Decimal(1), Decimal(10**30)], dst=[2, 3], w=[Decimal(2**53 + 1)] * 2)
    with pytest.raises(csrforge.DataError, match=r'row 1 .* pass ids="names"'):
        csrforge.read("t.parquet")
    found = edges_of("t.parquet", ids="names", weight="w", weight_type="int64")
    assert found == [("1", "2", 2**53 + 1), (str(10**30), "3", 2**53 + 1)]
