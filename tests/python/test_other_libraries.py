"""Graphs from and to pandas, Polars, Arrow, SciPy, NetworkX and igraph."""

import datetime
import warnings
from collections import Counter

import csrforge
import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import scipy.sparse


def rows_of(graph):
    return sorted(graph.to_pandas().itertuples(index=False, name=None))


@pytest.fixture
def likes():
    return pd.DataFrame(
        {
            "note": [{}, 1, "x", None],
            "to": ["bo", "cy", "ann", "cy"],
            "from": ["ann", "ann", "cy", "bo"],
            "weight": np.array([1, 2, 3, 4], np.float32),
            "when": pd.to_datetime(["2024-01-04", "2024-01-03", "2024-01-02", "2024-01-01"]),
            "day": ["2020-01-01", "2021-01-01", "2022-01-01", "2023-01-01"],
            "kind": pd.Categorical(["a", "b", "a", "007"]),
        }
    )


@pytest.mark.parametrize("kind", ["pandas", "indexed", "arrow", "batch", "polars", "dict"])
def test_a_table_gives_what_its_csv_does(likes, kind, device):
    plain = likes.drop(columns="note")
    make = {
        "pandas": lambda: likes,
        "indexed": lambda: likes.set_index(["to", "from"]),
        "arrow": lambda: pa.table(plain),
        "batch": lambda: pa.RecordBatch.from_pandas(plain),
        "polars": lambda: pytest.importorskip("polars").from_pandas(plain),
        "dict": lambda: plain.to_dict("list"),
    }
    plain.to_csv("likes.csv", index=False)
    for options in (
        {},
        {"attributes": ["when", "kind", "day"], "order_by": "when", "rows": "source"},
        {"source": "to", "target": "from", "weight": "none", "where": "day >= 2021-01-01"},
        {"attributes": ["w=weight:int32"], "where": ["kind != b", "when < 2024-01-04"]},
    ):
        graph = csrforge.build(make[kind](), device=device, **options)
        assert rows_of(graph) == rows_of(csrforge.read("likes.csv", **options))


def test_a_frame_comes_back_with_its_types(likes, device):
    graph = csrforge.build(likes, attributes=["when", "kind"], rows="source", device=device)
    expected = likes.sort_values(["from", "to"], ignore_index=True).astype({"when": "M8[us]"})
    expected = expected.rename(columns={"from": "source", "to": "target"})
    frame = graph.to_pandas()
    pd.testing.assert_frame_equal(frame, expected[["source", "target", "weight", "kind", "when"]])
    frame.loc[0, "weight"] = 9
    assert graph.to_pandas().weight[0] == 1


def test_columns_that_are_called_by_numbers():
    frame = pd.DataFrame([[0, 1, 2], [3, 4, 5], [3, 1, 2], [0, 0, 7]])
    assert (4, 5, 3) in rows_of(csrforge.build(frame, source=1, target=2, weight=0))
    assert (3, 4) in rows_of(csrforge.build(frame[[0, 1]]))


def test_a_table_at_fault_is_named(likes):
    with pytest.raises(csrforge.Error, match=r"did you mean .when"):
        csrforge.build(likes, attributes=["wehn"])
    with pytest.raises(csrforge.DataError, match=r"row 1 .* is null"):
        csrforge.build(pd.DataFrame({"src": [0, None], "dst": [1, 2]}))
    with pytest.raises(csrforge.UsageError, match="more than one column"):
        csrforge.build(pd.concat([likes, likes.to], axis=1))
    with pytest.raises(csrforge.UsageError, match="read takes a file"):
        csrforge.build("likes.csv")
    assert csrforge.build(likes[:0]).to_pandas().shape == (0, 3)


def test_names_that_are_not_utf8_reach_a_frame_and_come_back():
    graph = csrforge.build([b"caf\xe9"], [b"tea"], attributes={"kind": [b"\xff"]})
    assert rows_of(csrforge.build(graph.to_pandas(), attributes=["kind"])) == [
        ("caf\udce9", "tea", "\udcff")
    ]


@pytest.mark.parametrize("layout", ["csr", "csc", "coo", "lil", "dok"])
@pytest.mark.parametrize("shape", [(9, 9), (4, 30)])
def test_a_sparse_matrix_comes_back(layout, shape, device):
    dense = np.random.default_rng(1).integers(4, size=shape) // 2 * 1.5
    dense[-1] = dense[:, -1] = 0
    matrix = scipy.sparse.coo_array(dense).asformat(layout)
    assert np.array_equal(csrforge.build(matrix, device=device).to_scipy().toarray(), dense)
    assert csrforge.build(matrix, weight="none").weights is None


def test_pairs_and_triples():
    pairs = [("ann", "bo"), ("cy", "di")]
    for given in (pairs, set(pairs), iter(pairs), nx.DiGraph(pairs).edges):
        assert rows_of(csrforge.build(given)) == pairs
    assert rows_of(csrforge.build(np.array([*pairs, ("di", "ed")])))[:2] == pairs
    for edges in (
        [],
        [(0, 1)],
        [(0, 1), (1, 2)],
        [(0, 1), (2, 3), (4, 5)],
        [(0, 1, 0.5), (2, 3, 1.5)],
    ):
        with warnings.catch_warnings(action="error"):
            assert rows_of(csrforge.build(edges)) == edges
    for faulty in ([(0, 1), (1, 2), (1,)], ["ab", "cd", "ef"], [(0, 1, 2, 3)] * 3, 7):
        with pytest.raises(csrforge.UsageError):
            csrforge.build(faulty)


def edges_of(graph):
    ends = tuple if graph.is_directed() else frozenset
    return Counter(
        (ends((u, v)), *sorted(values.items())) for u, v, values in graph.edges(data=True)
    )


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
@pytest.mark.parametrize("label", [int, lambda v: 1000 - (7 * v), "v{}".format, str])
def test_networkx_and_igraph_graphs_come_back(kind, label, edges, device):
    original = kind()
    original.add_nodes_from(map(label, range(55)))
    for u, v, weight in zip(*(column.tolist() for column in edges), strict=True):
        when = datetime.datetime(2024, 1, 1 + (u % 9))
        original.add_edge(label(u), label(v), weight=weight, when=when, kind="ab"[v % 2])
    graph = csrforge.build(original, attributes=["when", "kind"], device=device)
    through_igraph = csrforge.build(graph.to_igraph(), attributes=["when", "kind"], device=device)
    for back in (graph.to_networkx(), through_igraph.to_networkx()):
        assert type(back) is kind
        assert list(back) == list(original)
        assert edges_of(back) == edges_of(original)
    assert graph.to_igraph().degree() == [degree for _, degree in original.degree]


def test_unusual_graphs():
    assert csrforge.build(nx.grid_2d_graph(2, 2)).successors("(0, 0)") == ["(0, 1)", "(1, 0)"]
    assert csrforge.build(nx.empty_graph("ab")).labels.tolist() == ["a", "b"]
    assert csrforge.build(nx.Graph()).shape == (0, 0)
    assert csrforge.build(igraph.Graph.Famous("Zachary")).num_edges == 156
    partly = nx.DiGraph([(0, 1, {"cost": 5}), (1, 2, {})])
    assert rows_of(csrforge.build(partly, weight="cost")) == [(0, 1, 5), (1, 2, 1)]
    with pytest.raises(csrforge.UsageError, match="did you mean 'cost'"):
        csrforge.build(partly, weight="cots")
    with pytest.raises(csrforge.DataError, match="same name"):
        csrforge.build(nx.Graph([(1, "1")]))


def test_two_sides_stay_apart(device):
    graph = csrforge.build([5, 6], [5, 5], bipartite=True, ids="compact", device=device)
    other = graph.to_networkx()
    assert list(other.edges) == [(0, 2), (1, 2)]
    assert other.nodes[2] == {"bipartite": 1, "label": 5}
    assert graph.to_igraph().vs["type"] == [False, False, True]
    assert list(csrforge.build(["ann"], ["tea"], bipartite=True).to_networkx().edges) == [
        ("ann", "tea")
    ]
