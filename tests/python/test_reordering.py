"""Reverse Cuthill-McKee beside a plain queue and SciPy, and an order that the user lists."""

from pathlib import Path

import csrforge
import networkx as nx
import numpy as np
import pytest
from scipy.sparse.csgraph import reverse_cuthill_mckee


def plain_rcm(graph):
    """The graph is undirected, and has no loops."""

    def weight(vertex):
        return len(graph[vertex]), vertex

    def search(root):
        depths = {root: 0}
        for vertex in (queue := [root]):
            children = sorted((v for v in graph[vertex] if v not in depths), key=weight)
            depths |= dict.fromkeys(children, depths[vertex] + 1)
            queue += children
        return depths, np.bincount(list(depths.values()))

    order = {}
    for root in sorted(graph, key=weight):
        if root not in order:
            (depths, widths), is_done = search(root), False
            while len(depths) > 2 and not is_done:
                others, theirs = search(
                    min((v for v in depths if depths[v] == len(widths) - 1), key=weight)
                )
                is_done = len(theirs) == len(widths)
                if not is_done or 32 * max(theirs) <= 33 * max(widths):
                    depths, widths = others, theirs
            order |= depths
    return list(order)[::-1]


@pytest.mark.parametrize(
    ("vertices", "edges"), [(1, 1), (9, 5), (60, 50), (300, 900), (30_000, 90_000)]
)
@pytest.mark.parametrize("threads", [1, 3])
def test_rcm_is_the_order_of_a_queue(device, host, vertices, edges, threads):
    ends = (np.random.default_rng(edges).random((2, edges)) ** 2 * vertices).astype(int)
    plain = nx.empty_graph(vertices)
    plain.add_edges_from((a, b) for a, b in ends.T.tolist() if a != b)
    options = {"vertices": vertices, "reorder": "rcm", "device": device, "threads": threads}
    graph, expected = csrforge.build(*ends, **options), plain_rcm(plain)
    assert host(graph.labels).tolist() == expected
    assert sorted(graph.to_pandas().to_numpy().tolist()) == sorted(ends.T.tolist())
    kept = host(csrforge.build(*ends, largest_component=True, **options).labels).tolist()
    largest = max(nx.connected_components(plain), key=len)
    assert kept == [vertex for vertex in expected if vertex in largest]


def test_rcm_orders_two_sets_together(device):
    graph = csrforge.build(list("acbb"), list("xzxz"), bipartite=True, reorder="rcm", device=device)
    assert [labels.tolist() for labels in graph.to("cpu").labels] == [["a", "b", "c"], ["x", "z"]]


def test_rcm_narrows_a_shuffled_mesh_as_scipy_does():
    mesh = nx.convert_node_labels_to_integers(nx.triangular_lattice_graph(30, 90))
    ends = np.random.default_rng(1).permutation(len(mesh))[np.array(mesh.edges).T]
    matrix = csrforge.build(*ends, symmetrize=True).to_scipy().tocsr()
    theirs = np.argsort(reverse_cuthill_mckee(matrix, symmetric_mode=True))
    ours = np.argsort(csrforge.build(*ends, reorder="rcm").labels)
    for figure in (np.max, np.mean):
        assert figure(np.ptp(ours[ends], axis=0)) <= 1.1 * figure(np.ptp(theirs[ends], axis=0))


@pytest.mark.parametrize("order", [[2, 0, 3, 1], ["c", "a", "d", "b"], [10**12, -4, 7, 9]])
def test_any_order_can_be_listed(device, order):
    ends = np.array(sorted(order))[[[0, 1, 2, 0], [1, 2, 3, 3]]]
    Path("order.txt").write_text("\ufeff" + "".join(f"{label}\r\n" for label in order) + "\r\n")
    for listed in (order, "order.txt"):
        graph = csrforge.build(*ends, ids="auto", reorder_by=listed, device=device).to("cpu")
        assert graph.labels.tolist() == order
        assert sorted(graph.to_pandas().to_numpy().tolist()) == sorted(ends.T.tolist())
        assert graph.order == "sorted"


def test_a_list_has_each_vertex_once(device):
    def labels(order, **options):
        graph = csrforge.build([0, 1], [1, 3], reorder_by=order, device=device, **options)
        return graph.to("cpu").labels.tolist()

    assert labels([3, 2, 0, 1], largest_component=True) == [3, 0, 1]
    for order, words in (
        ([3, 0, 1], "2 is not listed"),
        ([3, 0, 1, 2, 4], "4 is no vertex"),
        ([3, 0, 1, 1], "1 twice"),
    ):
        with pytest.raises(csrforge.DataError, match=words):
            labels(order)
    with pytest.raises(csrforge.DataError, match="one set"):
        labels([0, 1], bipartite=True)
