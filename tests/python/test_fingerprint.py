"""A fingerprint follows what a graph holds, and nothing else."""

from pathlib import Path

import csrforge
import numpy as np
import pytest

PLAIN = {"sources": [0, 2, 0], "destinations": [1, 1, 2], "weights": [1, 2, 3]}


def fingerprint(sources, destinations, weights, **options):
    return csrforge.build(sources, destinations, weights, **options).fingerprint()


@pytest.mark.parametrize("seed", range(5))
def test_the_layout_does_not_count(device, seed):
    random = np.random.default_rng(seed)
    size = 10 ** (seed + 1) * 6
    columns = random.integers(size // 5, size=(4, size))
    found = set()
    for layout, kind in (
        ({}, "i8"),
        ({"rows": "source", "order": "input", "threads": 1}, "f4"),
        ({"index_width": 64, "edge_ids": True, "order_by": "time"}, "i4"),
    ):
        sources, destinations, weights, times = columns[:, random.permutation(size)]
        found.add(
            fingerprint(
                sources,
                destinations,
                weights.astype(kind),
                attributes={"time": times},
                device=device,
                **layout,
            )
        )
    assert len(found) == 1


def test_every_vertex_edge_and_value_counts():
    changes = [
        {},
        {"weights": None},
        {"weights": [2, 1, 3]},
        {"weights": [1, 2, 3.5]},
        {"weights": [1, 2, 3 + 1j]},
        {"sources": [1, 1, 2], "destinations": [0, 2, 0]},
        {"sources": [0, 2, 0, 1, 1], "destinations": [1, 1, 2, 1, 1], "weights": [1, 2, 3, 0, 0]},
        {"vertices": 4},
        {"bipartite": True},
        {"sources": list("aca"), "destinations": list("bbc")},
        {"sources": list("ada"), "destinations": list("bbd")},
        {"attributes": {"a": ["x", "y", None]}},
        {"attributes": {"a": ["x", "z", None]}},
        {"attributes": {"b": ["x", "y", None]}},
        {"vertex_table": {"id": [0, 1, 2], "a": [0, 0, 1]}, "vertex_attribute": "a"},
        {"vertex_table": {"id": [0, 1, 2], "a": [0, 1, 0]}, "vertex_attribute": "a"},
    ]
    assert len({fingerprint(**PLAIN | change) for change in changes}) == len(changes)


@pytest.mark.parametrize("output", ["g.csr", "g.csr.zst", "g.egr"])
def test_the_summary_has_it_whatever_the_formats_are(device, output):
    Path("a.csv").write_text("source,target,weight\n0,1,1\n2,1,2\n0,2,3\n")
    Path("a.mtx").write_text(
        "%%MatrixMarket matrix coordinate integer general\n3 3 3\n1 3 3\n1 2 1\n3 2 2\n"
    )
    for name in ("a.csv", "a.mtx"):
        assert csrforge.convert(name, output, device=device)["fingerprint"] == fingerprint(**PLAIN)


def test_both_devices_hash_every_kind_of_value_alike(gpu):
    times = np.array(["2024-05-01", "NaT", "1960-01-01"], "datetime64[us]")
    columns = {"a": ["x", None, "y"], "b": [-1, None, 3], "c": np.float32([1.5, np.nan, -2])}
    for weights in ([1, 2, 3], [0.5, 1e300, -0.0], [1, 2, 3 + 1j]):
        given = PLAIN | {"weights": weights, "attributes": columns | {"d": times}}
        assert fingerprint(**given, device="cuda") == fingerprint(**given, device="cpu")


def test_it_is_the_same_in_every_release(device):
    assert (
        fingerprint(
            list("aca"), list("bbc"), [1, 2.5, 3], attributes={"kind": list("xyx")}, device=device
        )
        == "fe0d23183e794465"
    )
