"""Preparing and describing graphs, held against NetworkX."""

import random
from pathlib import Path

import csrforge
import networkx as nx
import numpy as np
import pandas as pd
import pytest

pytestmark = pytest.mark.filterwarnings("ignore::csrforge.InputWarning")


def random_edges(seed):
    """Sources are called a0, a1 and so on. So are the destinations, unless the seed is odd."""
    draw = np.random.default_rng(seed)
    size, count = draw.choice([30, 150, 900]), draw.choice([20, 120])
    ends = (count * draw.random((2, size)) ** 2).astype(int)
    names = [[f"{'ab'[side * seed % 2]}{one:03}" for one in ends[side]] for side in (0, 1)]
    kinds = draw.choice(["x", "y", "z"], size, p=[0.9, 0.09, 0.01])
    return pd.DataFrame(
        {"source": names[0], "target": names[1], "weight": draw.random(size), "kind": kinds}
    )


def undirected(edges, vertices=()):
    graph = nx.Graph()
    graph.add_nodes_from(sorted({*edges.source, *edges.target, *vertices}))
    graph.add_edges_from((a, b) for a, b in zip(edges.source, edges.target, strict=True) if a != b)
    return graph


def vertices_of(graph):
    return [*graph.source_labels, *(graph.destination_labels if graph.bipartite else [])]


def entries_of(graph):
    graph.save("entries.csv")
    return pd.read_csv("entries.csv")


def pruned(whole, least, largest_only):
    graph = whole.copy()
    while short := [v for v, degree in graph.degree if degree < least[v[0] == "b"]]:
        graph.remove_nodes_from(short)
    if not largest_only or not graph:
        return sorted(graph)
    return min((sorted(c) for c in nx.connected_components(graph)), key=lambda c: (-len(c), c))


@pytest.mark.parametrize("seed", range(40))
def test_pruning_and_reordering(device, seed):
    choose, edges = random.Random(seed), random_edges(seed)
    edges.to_csv("edges.csv", index=False)
    first = {
        "bipartite": seed % 2 == 1,
        "symmetrize": seed % 4 == 2,
        "rows": choose.choice(["source", "destination"]),
        "attributes": "kind",
        "edge_ids": choose.random() < 0.5,
        "order_by": choose.choice([None, "weight"]),
        "random_weights": choose.choice([None, (-5, 1000)]),
    }
    least = (choose.randrange(4), choose.randrange(4)) if seed % 2 else (choose.randrange(4),) * 2
    steps = {
        "min_degree": least,
        "largest_component": choose.random() < 0.5,
        "reorder": choose.choice([None, "degree", "random"]),
    }
    prepared = csrforge.read("edges.csv", device=device, **first, **steps)
    graph = prepared.to("cpu")

    whole = undirected(edges)
    kept = pruned(whole, least, steps["largest_component"])
    before = entries_of(csrforge.read("edges.csv", **first))
    expected = before[before.source.isin(kept) & before.target.isin(kept)]
    found = entries_of(graph)
    assert sorted(found.to_numpy().tolist()) == sorted(expected.to_numpy().tolist())
    assert graph.categories["kind"].tolist() == sorted(set(edges.kind))
    assert graph.summary["vertices_removed"] == len(whole) - len(kept)
    assert graph.summary["edges_removed"] == len(before) - len(expected)
    if steps["reorder"] == "degree":
        degrees = pd.concat([found.source, found.target]).value_counts()
        kept.sort(key=lambda vertex: (vertex[0], -degrees.get(vertex, 0)))
    order = sorted if steps["reorder"] == "random" else list
    assert order(vertices_of(graph)) == kept
    if first["edge_ids"] and not first["random_weights"]:
        assert np.array_equal(edges.weight.to_numpy()[graph.edge_ids], graph.weights)

    graph.save("here.csr")
    assert csrforge.load("here.csr").order == ("attribute" if first["order_by"] else "sorted")
    csrforge.read("edges.csv", device="cpu", threads=1, **first, **steps).save("one-thread.csr")
    assert Path("here.csr").read_bytes() == Path("one-thread.csr").read_bytes()


@pytest.mark.parametrize("seed", range(8))
def test_structure(device, host, seed):
    edges = random_edges(seed)
    graph = csrforge.build(edges.source, edges.target, bipartite=seed % 2 == 1, device=device)
    expected, names = undirected(edges), vertices_of(graph)
    parts = sorted(map(sorted, nx.connected_components(expected)), key=lambda c: (-len(c), c))
    lowest = {vertex: names.index(part[0]) for part in parts for vertex in part}
    for found, wanted in (
        (graph.components(), lowest),
        (graph.core_numbers(), nx.core_number(expected)),
        (graph.triangles(), nx.triangles(expected)),
    ):
        assert dict(zip(names, host(found).tolist(), strict=True)) == wanted
    assert graph.stats(structure=True)["structure"] == {
        "undirected_edges": expected.number_of_edges(),
        "components": len(parts),
        "largest_component": {
            "vertices": len(parts[0]),
            "edges": edges.source.isin(parts[0]).sum(),
        },
        "max_core": max(nx.core_number(expected).values()),
        "triangles": sum(nx.triangles(expected).values()) // 3,
        "transitivity": pytest.approx(nx.transitivity(expected)),
        "average_clustering": pytest.approx(nx.average_clustering(expected)),
    }


def test_a_subgraph_by_a_mask_a_list_or_a_set(device, place):
    graph = csrforge.build([1, 2, 4], [2, 4, 1], [0.5, 1.5, 2.5], base=1, device=device)
    for chosen in (place(np.array([True, False, False, True])), place(np.array([3, 0])), {0, 3}):
        part = graph.subgraph(chosen).to("cpu")
        assert (part.labels.tolist(), part.weights.tolist(), part.base) == ([1, 4], [2.5], 0)
    with pytest.raises(csrforge.UsageError, match="2 values for 4 vertices"):
        graph.subgraph([True, False])


def test_random_weights_are_uniform_symmetric_and_seeded(device, host):
    ends = np.random.default_rng(1).integers(3000, size=(2, 40_000))
    options = {"symmetrize": True, "random_weights": (-1, 2), "device": device}
    graph = csrforge.build(ends, **options)
    weights = host(graph.weights)
    assert weights.dtype == np.int32
    assert np.bincount(weights + 1) / len(weights) == pytest.approx([0.25] * 4, abs=0.01)
    assert (graph.to_scipy() != graph.to_scipy().T).nnz == 0
    other = host(csrforge.build(ends, seed=2, **options).weights)
    assert (other == weights).mean() == pytest.approx(0.25, abs=0.01)


def test_a_random_order_follows_the_seed():
    a, b = (csrforge.build([999], [0], reorder="random", seed=seed).labels for seed in (1, 2))
    assert sorted(a) == sorted(b) == list(range(1000))
    assert abs(np.corrcoef([a, b, range(1000)]) - np.eye(3)).max() < 0.1


def test_dask_refuses_by_name_before_any_work():
    from csrforge.distributed import convert

    with pytest.raises(csrforge.UsageError, match="min_degree or reorder"):
        convert("absent.txt", "shards", min_degree=0, reorder="degree", largest_component=False)
    assert not list(Path().iterdir())
