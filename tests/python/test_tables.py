from decimal import Decimal
from pathlib import Path

import csrforge
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from numpy.dtypes import StringDType


def bytes_of(graph):
    graph.save("graph.csr")
    return Path("graph.csr").read_bytes()


@pytest.fixture(params=["integers", "names"])
def frame(request, edges):
    table = pd.DataFrame({"Weight": edges[2], "dst": edges[1], "note": "x", "src": edges[0]})
    if request.param == "names":
        table[["src", "dst"]] = "é," + table[["src", "dst"]].astype(str)
    table.to_csv("edges.csv", index=False)
    return table


def test_columns_give_what_their_csv_does(frame, device):
    expected = bytes_of(csrforge.read("edges.csv"))
    for kind in (
        lambda column: column,
        lambda column: column.convert_dtypes(),
        lambda column: column.astype("category"),
        lambda column: column.astype(object),
        lambda column: column.to_numpy(),
        lambda column: column.tolist(),
        lambda column: pa.array([column[0], *column])[1:],
        lambda column: pa.chunked_array([column[:7].tolist(), column[7:].tolist()]),
    ):
        graph = csrforge.build(kind(frame.src), kind(frame.dst), frame.Weight, device=device)
        assert bytes_of(graph) == expected


def test_parquet_gives_what_its_csv_does(frame, device):
    Path("parts").mkdir()
    frame[:250].to_parquet("parts/0.parquet", compression="zstd")
    frame[250:].to_parquet("parts/1.parquet", row_group_size=64)
    Path("parts/_SUCCESS").touch()
    Path("labels.txt").write_text(f"{frame.dst[3]}\n")
    for options in (
        {},
        {"ids": "names"},
        {"labels": "labels.txt", "unknown": "append"},
        {"source": 2, "target": "SRC", "weight": "none"},
    ):
        graph = csrforge.read("parts", edge_ids=True, device=device, **options)
        expected = csrforge.read("edges.csv", edge_ids=True, **options)
        assert bytes_of(graph) == bytes_of(expected)
        for key in ("unused_columns", "source_column", "target_column", "first_edge"):
            assert graph.summary[key] == expected.summary[key]


@pytest.mark.parametrize(
    "columns",
    [
        {"edge_id": [7, 8], "src_id": [0, 1], "dst_id": [1, 2]},
        {"tail": [1, 2], "relation": ["a", "b"], "head": [0, 1]},
        {"userId": [0, 1], "movieId": [1, 2], "rating": [4.5, 3.0]},
        {"a": [0, 1], "b": [1, 2], "start": [0.5, 1.5], "end": [2.5, 3.5]},
        {"weight": [0.5, 1.5], "a": [0, 1], "b": [1, 2]},
        {"id": [0, 1], "parent": [1, 2], "weight": [0.5, 1.5]},
        {"h": ["ash", "bay"], "r": ["likes", "owns"], "t": ["bay", "elm"]},
        {"a": [0, 1], "b": ["x", "y"]},
        {"Source": [0, 1, 1], "Target": [1, 0, 2], "Type": ["Undirected"] * 3},
        {"who": ["x", "y", "z"], "x": [0, 2.5, 0], "y": [0.0, 0, 3], "z": [0.0, 0, 0]},
    ],
    ids=lambda columns: "-".join(columns),
)
def test_text_parquet_and_frames_get_the_same_reading(columns, device):
    table = pd.DataFrame(columns)
    table.to_csv("t.csv", index=False)
    table.to_parquet("t.parquet")
    expected = csrforge.read("t.csv")
    assert expected.num_edges in (2, 4)
    assert bytes_of(csrforge.read("t.parquet", device=device)) == bytes_of(expected)
    assert bytes_of(csrforge.build(table, device=device)) == bytes_of(expected)


def test_a_frame_with_names_on_both_axes_is_a_matrix():
    table = pd.DataFrame([[0, 2, 0], [0, 0, 3], [0, 0, 0]], index=list("bac"), columns=list("bac"))
    edges = csrforge.build(table).to_pandas().values.tolist()
    assert sorted(edges) == [["a", "c", 3], ["b", "a", 2]]


def test_a_table_with_edges_of_both_directions_is_refused():
    table = pd.DataFrame(
        {"from": 0, "to": range(5000), "type": ["Undirected"] * 4999 + ["Directed"]}
    )
    with pytest.raises(csrforge.DataError, match="'type' calls some edges directed"):
        csrforge.build(table)
    assert csrforge.build(table, symmetrize=False).num_edges == 5000


def test_parquet_of_other_kinds():
    columns = {
        "user": [10**15, 3],
        "item": ["a", "b"],
        "tags": [[1], []],
        "w": [Decimal("0.1"), Decimal("2.0")],
    }
    pq.write_table(pa.table(columns), "t.pq")
    graph = csrforge.read("t.pq", bipartite=True, weight="w")
    assert [side.tolist() for side in graph.labels] == [[3, 10**15], ["a", "b"]]
    assert graph.weights.tolist() == [0.1, 2]
    pq.write_table(pa.table(columns)[:0], "empty.parquet")
    assert csrforge.read("empty.parquet").num_edges == 0


@pytest.mark.parametrize(
    "column",
    [
        pa.array([1, 2, None]),
        pd.Series([1, 2, None]),
        pd.Series(["a", "b", None]),
        ["a", "b", ""],
        *(np.array(["a", "b", gap], StringDType(na_object=gap)) for gap in (None, np.nan)),
    ],
)
def test_a_gap_names_its_row(column):
    with pytest.raises(csrforge.DataError, match=r"row 2 .* of sources"):
        csrforge.build(column, column)


@pytest.mark.parametrize(
    ("columns", "words"),
    [
        ({"from": [0, 1, 2], "to": [1, 2, None]}, r"row 2 .* 'to' is null"),
        ({"a": [0, 1, 2], "b": [1, 2, 0], "weight": [1, 2, np.nan]}, r"row 2 .* NaN"),
        (
            {"a": [0, 2, 1], "b": [2, 1, 0], "start": [3] * 3, "end": [40, 41, 42]},
            "source=1 and target=2",
        ),
        ({"a": [0]}, "source and target"),
        (None, "may be cut short"),
    ],
)
def test_bad_parquet_names_the_file(columns, words):
    pq.write_table(pa.table(columns or {"a": [0], "b": [1]}), "t.parquet", row_group_size=2)
    if columns is None:
        Path("t.parquet").write_bytes(Path("t.parquet").read_bytes()[:-9])
    with pytest.raises(csrforge.DataError, match=words) as caught:
        csrforge.read("t.parquet")
    assert caught.value.path == "t.parquet"


@pytest.mark.parametrize(
    "kind",
    [
        list,
        np.array,
        lambda names: np.array([name.encode() for name in names]),
        lambda names: pd.Series(np.array([name.encode() for name in names])),
        lambda names: np.repeat(names, 2)[::2],
        lambda names: np.array(names, "T"),
        pd.Series,
        pa.array,
    ],
)
def test_a_zero_byte_is_part_of_a_name(kind):
    names = ["\0a", "a", "a\0b", "a\0c"]
    assert csrforge.build(kind(names), kind(names)).labels.tolist() == names


@pytest.mark.parametrize("names", [[], ["a", "é"]])
def test_numpy_strings_of_any_length_are_names_and_categories(names):
    column = np.array(names, StringDType())
    graph = csrforge.build(column, column, attributes={"relation": column})
    assert graph.labels.tolist() == names
    assert graph.categories["relation"].tolist() == names


def test_labels_keep_every_byte_through_files_and_builds():
    names = ["\0", "a", "a\0", "a\0\0"]
    pq.write_table(pa.table({"src": names, "dst": names}), "t.parquet")
    graph = csrforge.read("t.parquet")
    graph.save("graph.csr")
    assert csrforge.load("graph.csr").labels.tolist() == names
    assert graph.summary["first_edge"] == ["\\x00", "\\x00"]
    labels = csrforge.build([b"a\0", b"\xff"], [b"a", b"a"]).labels
    assert csrforge.build(labels, labels).labels.tolist() == ["a", "a\0", "\udcff"]
    Path("a").write_text("a\n")
    with pytest.raises(csrforge.UsageError, match="zero byte"):
        csrforge.build(names, names, labels="a\0b")


ARROW_TYPES = [
    pa.int8(),
    pa.uint8(),
    pa.int16(),
    pa.uint16(),
    pa.uint32(),
    pa.uint64(),
    pa.float32(),
]


@pytest.mark.parametrize("kind", ARROW_TYPES, ids=str)
@pytest.mark.parametrize("is_encoded", [False, True])
def test_a_slice_of_chunks_gives_what_its_numbers_do(edges, kind, is_encoded):
    def column(values):
        chunks = [pa.array(part).cast(kind) for part in np.array_split(values, 3)]
        return pa.chunked_array([c.dictionary_encode() if is_encoded else c for c in chunks])

    table = pa.table({"source": column(edges[0]), "target": column(edges[1])})[13:555]
    expected = csrforge.build(edges[0][13:555], edges[1][13:555])
    assert bytes_of(csrforge.build(table)) == bytes_of(expected)


@pytest.mark.parametrize(
    "kind", [pa.string(), pa.large_string(), pa.string_view(), pa.binary()], ids=str
)
def test_every_layout_of_text_gives_the_same_names(kind):
    names = ["skipped", "a name of more than twelve bytes", "é", "b"]
    table = pa.table({"source": pa.array(names, kind), "target": pa.array(names[::-1], kind)})[1:]
    graph = csrforge.build(table)
    assert [graph.successors(name) for name in names[1:]] == [["é"], [names[1]], ["skipped"]]


def test_parquet_joins_text_and_grows_a_stored_graph(frame, device):
    frame[:200].to_csv("first.csv", index=False)
    frame[200:400].to_parquet("second.parquet")
    frame[400:].to_csv("third.csv", index=False)
    expected = bytes_of(csrforge.read("edges.csv"))
    later = ["second.parquet", "third.csv"]
    assert bytes_of(csrforge.read(["first.csv", *later], device=device)) == expected
    csrforge.read("first.csv").save("first.csr")
    grown = csrforge.read(["first.csr", *later], device=device)
    assert grown.to_pandas().sort_values("weight").values.tolist() == (
        frame[["src", "dst", "Weight"]].sort_values("Weight").values.tolist()
    )


def test_parquet_keeps_to_a_memory_limit(frame):
    frame.to_parquet("edges.parquet")
    limited = csrforge.read("edges.parquet", memory_limit="32M", temp_dir=".")
    assert bytes_of(limited) == bytes_of(csrforge.read("edges.csv"))


def test_a_table_with_no_rows_keeps_its_columns(frame):
    frame.astype({"note": "string"})[:0].to_parquet("empty.parquet")
    options = {"attributes": ["note"], "where": ["note != y"]}
    graphs = (
        csrforge.read("empty.parquet", **options),
        csrforge.build(pq.read_table("empty.parquet").to_pandas(), **options),
    )
    for graph in graphs:
        assert (graph.num_edges, graph.weights.dtype, list(graph.categories)) == (
            0,
            np.float64,
            ["note"],
        )
