import gc
import pickle
from pathlib import Path

import csrforge
import networkx as nx
import numpy as np
import pytest


def test_build_matches_a_stable_sort(edges, place, host, device):
    sources, destinations, weights = edges
    graph = csrforge.build(*map(place, edges), edge_ids=True)
    order = np.lexsort((sources, destinations))
    assert (graph.device, graph.shape, graph.num_edges) == (device, (50, 50), 600)
    assert host(graph.offsets).tolist() == [0, *np.bincount(destinations).cumsum()]
    assert np.array_equal(host(graph.indices), sources[order])
    assert np.array_equal(host(graph.weights), weights[order])
    assert np.array_equal(host(graph.edge_ids), order)


def test_pairs_and_strided_columns_just_work(edges, place, host):
    expected = csrforge.build(*edges[:2]).indices
    rows, columns = place(np.stack(edges[:2])), place(np.stack(edges[:2], axis=1))
    for arguments in ([rows], [columns], [columns.T], columns.T, rows[:, ::-1]):
        assert np.array_equal(host(csrforge.build(*arguments).indices), expected)


@pytest.mark.parametrize("kind", ["u1", "i2", "u4", ">i4", "u8", "f8"])
def test_ids_of_any_type_on_the_host(kind):
    ids = np.array([[0, 2, 1], [2, 1, 0]], dtype=kind)
    ids.flags.writeable = False
    assert csrforge.build(ids).indices.tolist() == [1, 2, 0]


def test_ids_are_kept_unless_asked(device, host):
    assert csrforge.build([0], [5_000_000], device=device).num_sources == 5_000_001
    assert csrforge.build([], [], vertices=(2, 3), device=device).shape == (2, 3)
    huge = np.array([[2**64 - 1], [7]], dtype=np.uint64)
    assert host(csrforge.build(huge, ids="compact", device=device).labels).tolist() == [
        7,
        2**64 - 1,
    ]
    based = csrforge.build([1], [3], base=1, device=device)
    assert (based.shape, based.base) == ((3, 3), 1)
    with pytest.raises(csrforge.DataError, match="edge 1 has the source 0"):
        csrforge.build([1, 0], [3, 3], base=1, device=device)


def test_read_gives_what_build_does(edges, device, content_of):
    np.savetxt("edges.csv", np.stack(edges, axis=1), "%d,%d,%.17g", header="from,to,w", comments="")
    options = {"symmetrize": True, "duplicates": "max", "rows": "source", "device": device}
    read = csrforge.read(Path("edges.csv"), weight="w", **options)
    assert content_of(read) == content_of(csrforge.build(*edges, **options))
    assert (read.summary["lines"]["edge"], read.device) == (600, device)
    assert csrforge.read(["edges.csv"] * 2, weight=3, weight_type=np.float32).weights.dtype == "f4"


def test_read_keeps_to_a_limit():
    pairs = np.random.default_rng(2).integers(1000, size=(400_000, 2))
    np.save("pairs.npy", pairs)
    limited = csrforge.read("pairs.npy", memory_limit="8M", temp_dir=".")
    assert np.array_equal(limited.indices, csrforge.build(pairs).indices)
    with pytest.raises(csrforge.ResourceError, match="raise memory_limit,"):
        csrforge.read("pairs.npy", vertices=1 << 20, memory_limit=1 << 20, temp_dir=".")


def test_stats_and_transpose(root, device):
    graph = csrforge.read(root / "datasets/karate.txt", symmetrize=True, device=device)
    expected = nx.degree_assortativity_coefficient(nx.karate_club_graph())
    assert graph.stats()["assortativity"] == pytest.approx(expected)
    assert (graph.transpose().rows, graph.transpose().stats()) == ("source", graph.stats())


def test_a_loaded_file_is_mapped_copy_on_write():
    csrforge.build([0, 1], [1, 0]).save("g.csr")
    indices = csrforge.load("g.csr").indices
    gc.collect()
    assert str(Path("g.csr").resolve()) in Path("/proc/self/maps").read_text()
    indices[0] = 7
    assert (indices.tolist(), csrforge.load("g.csr").indices.tolist()) == ([7, 0], [1, 0])


def test_names_and_moves_between_devices(device):
    Path("names.csv").write_bytes(b"source,target\nzo\xc3\xab,\xff\n")
    graph = csrforge.read("names.csv", bipartite=True).to(device)
    assert graph.to(device) is graph
    assert [side.tolist() for side in graph.to("cpu").labels] == [["zoë"], ["\udcff"]]


def test_errors_carry_their_place_and_survive_pickling():
    Path("bad.txt").write_text("0 1\n1 2\n2 x\n")
    with pytest.raises(csrforge.DataError, match=r"bad\.txt:3: ") as caught:
        csrforge.read("bad.txt")
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.path, error.line, str(error)) == ("bad.txt", 3, str(caught.value))
    Path("empty.txt").touch()
    with pytest.warns(csrforge.InputWarning, match="no edges"):
        assert csrforge.read("empty.txt").indices.size == 0


@pytest.mark.parametrize(
    ("arguments", "options", "error", "words"),
    [
        (([0], [1]), {"rows": "up"}, csrforge.UsageError, "destination or source"),
        (([0], [1]), {"symmetrise": True}, TypeError, "symmetrize"),
        (([0], [1]), {"device": "cuda:99"}, csrforge.ResourceError, "no GPU"),
        (([0], [1, 2]), {}, csrforge.UsageError, "1 sources but 2"),
        (([0, 1, 2],), {}, csrforge.UsageError, "no pair"),
        (([[0]], [1]), {}, csrforge.UsageError, "one axis"),
        (([0, 1.5], [1, 2]), {}, csrforge.DataError, "row 1"),
        (([2.0**60], [1]), {"ids": "compact"}, csrforge.DataError, "exact"),
        (([0, -1], [1, 2]), {}, csrforge.DataError, "edge 1"),
        (([0], [1], [1.5]), {"weight_type": "int32"}, csrforge.DataError, "fit int32"),
        ((np.ma.array([0], mask=[1]), [1]), {}, csrforge.DataError, "is null"),
    ],
)
def test_bad_arguments_are_named(arguments, options, error, words):
    with pytest.raises(error, match=words):
        csrforge.build(*arguments, **options)
