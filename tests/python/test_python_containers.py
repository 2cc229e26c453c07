"""Each of Python's ordinary containers is read as its owner means it, or refused."""

from collections import namedtuple

import csrforge
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse

PATH = [(0, 1), (1, 2)]
BOTH_WAYS = [(0, 1), (1, 0), (1, 2), (2, 1)]
FRAME = pd.DataFrame(PATH, columns=["source", "target"])
Edge = namedtuple("Edge", "target source")


def rows_of(graph):
    return sorted(map(tuple, graph.to_pandas().astype(object).to_numpy().tolist()))


@pytest.mark.parametrize(
    ("container", "rows"),
    [
        ([(0, 1), (2, 3)], [(0, 1), (2, 3)]),
        ([[0, 1, 5], [2, 3, 7]], [(0, 1, 5), (2, 3, 7)]),
        ([(0, 1, {"weight": 5}), (1, 2, {"weight": 7})], [(0, 1, 5), (1, 2, 7)]),
        ((np.array([0, 2]), np.array([1, 3])), [(0, 1), (2, 3)]),
        (FRAME.to_dict("records"), PATH),
        (FRAME.to_dict("list"), PATH),
        (list(FRAME.itertuples()), PATH),
        (FRAME.to_records(index=False), PATH),
        ([Edge(1, 0), Edge(2, 1)], PATH),
        ({0: [1, 2], 1: [2, 0]}, [(0, 1), (0, 2), (1, 0), (1, 2)]),
        ({"a": ["b"], "b": ["c"]}, [("a", "b"), ("b", "c")]),
        ({"a": {"b": 5}, "c": {}}, [("a", "b", 5)]),
        ({(0, 1): 5, (1, 2): 7}, [(0, 1, 5), (1, 2, 7)]),
        (nx.Graph(PATH).edges, BOTH_WAYS),
        (nx.MultiDiGraph(PATH).edges, PATH),
        (nx.DiGraph([(0, 1, {"cost": 5})]).edges(data="cost"), [(0, 1, 5)]),
        (scipy.sparse.dia_array(([[0, 5, 0]], [1]), shape=(3, 3)), [(0, 1, 5)]),
        (scipy.sparse.coo_array(([True, False], ([0, 1], [1, 0]))), [(0, 1)]),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_container_gives_its_edges(container, rows):
    assert rows_of(csrforge.build(container)) == rows


@pytest.mark.parametrize(
    ("container", "words"),
    [
        (np.eye(2, dtype=int), r"a\[:, 0\].*a\[0\]"),
        ([[0, 1, 2, 3], [1, 2, 3, 0]], "two columns"),
        ([np.array([0, 1]), np.array([2, 3])], "two columns"),
        ({"x": ["a", "b"], "y": ["c", "d"]}, "columns or each vertex"),
        ([{0, 1}, {1, 2}], "no pair"),
    ],
)
def test_an_unclear_container_is_refused(container, words):
    with pytest.raises(csrforge.UsageError, match=words):
        csrforge.build(container)


def test_a_graph_keeps_its_order_its_sides_and_its_tested_values():
    original = nx.DiGraph([(2, 0, {"p": 1}), (0, 1, {"p": 3})])
    assert list(csrforge.build(original).to_networkx()) == [2, 0, 1]
    assert rows_of(csrforge.build(original, where="p > 1")) == [(0, 1)]
    sides = csrforge.build(nx.complete_bipartite_graph(2, 3), bipartite=True)
    assert (sides.shape, sides.num_edges) == ((2, 3), 6)


def test_a_subgraph_by_names():
    graph = csrforge.build(["a", "b", "c"], ["b", "c", "a"])
    assert rows_of(graph.subgraph(["b", "a"])) == [("a", "b")]
    with pytest.raises(csrforge.DataError, match="zzz"):
        graph.subgraph(["zzz"])
