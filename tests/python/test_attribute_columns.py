"""Attributes from arrays, frames and Parquet. Each way gives the file that the same CSV gives."""

import datetime
from pathlib import Path

import csrforge
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

KEPT = ["when", "kind", "count", "score"]
OPTIONS = {"rows": "source", "order_by": "when", "where": ["kind != rare", "count < 90"]}


@pytest.fixture
def frame(edges):
    random = np.random.default_rng(3)
    size = len(edges[0])
    return pd.DataFrame(
        {
            "source": edges[0],
            "target": edges[1],
            "when": pd.to_datetime(random.integers(-(10**9), 10**9, size), unit="s"),
            "kind": random.choice(["b", "a", "rare"], size),
            "count": random.integers(100, size=size),
            "score": random.random(size),
        }
    )


def saved(graph):
    graph.save("saved.csr")
    return Path("saved.csr").read_bytes()


@pytest.fixture
def from_text(frame):
    frame.to_csv("edges.csv", index=False)
    return csrforge.read("edges.csv", attributes=KEPT, **OPTIONS)


def test_a_graph_shows_times_and_categories(frame, from_text, device, host):
    graph = from_text.to(device)
    rows = frame.query("kind != 'rare' and count < 90").sort_values(["source", "when"])
    times = host(graph.attributes["when"])
    assert times.dtype == "datetime64[us]"
    assert np.array_equal(times, rows.when)
    assert graph.categories["kind"].tolist() == ["a", "b", "rare"]
    assert graph.categories["kind"][host(graph.attributes["kind"])].tolist() == rows.kind.tolist()
    assert (graph.order, graph.order_by) == ("attribute", "when")
    turned = graph.transpose()
    assert np.array_equal(
        host(turned.attributes["when"]), rows.sort_values(["target", "when"]).when
    )
    assert graph.to_scipy().sum() == len(rows)


def test_attributes_are_shared_and_changes_are_noticed(from_text):
    from_text.attributes["when"][:] = from_text.attributes["when"][::-1].copy()
    from_text.save("changed.csr")
    loaded = csrforge.load("changed.csr")
    assert np.array_equal(loaded.attributes["when"], from_text.attributes["when"])
    assert (loaded.order, loaded.order_by) == ("input", None)


@pytest.mark.parametrize(
    "change",
    [
        lambda frame: frame,
        lambda frame: {name: frame[name].to_numpy() for name in frame},
        lambda frame: {name: frame[name].tolist() for name in frame},
        lambda frame: frame.assign(
            when=frame.when.dt.tz_localize("UTC").dt.tz_convert(
                datetime.timezone(datetime.timedelta(hours=9))
            ),
            kind=pd.Categorical(frame.kind, ["unused", "rare", "b", "a"]),
        ),
        lambda frame: pa.concat_tables(
            pa.table(part.astype({"kind": "category"})) for part in (frame[:2], frame[2:])
        ),
    ],
    ids=["pandas", "numpy", "lists", "zones and dictionaries", "chunks"],
)
def test_columns_give_what_text_gives(frame, from_text, content_of, device, change):
    table = change(frame)
    attributes = {name: table[name] for name in KEPT}
    graph = csrforge.build(
        table["source"], table["target"], attributes=attributes, device=device, **OPTIONS
    )
    found = content_of(graph)
    assert found.pop("zone.when", None) == (
        "+09:00" if getattr(getattr(table["when"], "dtype", None), "tz", None) else None
    )
    assert found == content_of(from_text)


@pytest.mark.parametrize("types", [{}, {"when": str, "kind": "category", "count": "int8"}])
def test_parquet_gives_what_text_gives(frame, from_text, device, types):
    frame.astype(types).to_parquet("edges.parquet", row_group_size=100)
    graph = csrforge.read("edges.parquet", attributes=KEPT, device=device, **OPTIONS)
    assert saved(graph) == saved(from_text)
    assert graph.summary["edges_filtered"] == from_text.summary["edges_filtered"] > 0
    tested = csrforge.read("edges.parquet", where=OPTIONS["where"])
    assert (tested.num_edges, dict(tested.attributes)) == (graph.num_edges, {})


def test_attributes_on_the_device_stay_there(place, host, device):
    ends, times = place(np.array([0, 0, 0])), place(np.array([3, 1, 2], np.int32))
    graph = csrforge.build(ends, times, attributes={"t": times}, order_by="t", rows="source")
    assert (graph.device, host(graph.attributes["t"]).dtype) == (device, np.int32)
    assert host(graph.indices).tolist() == [1, 2, 3]


@pytest.mark.parametrize(
    ("values", "words"),
    [
        (np.array([0, 1], "M8[ns]"), "row 1 .* past the microseconds"),
        (pa.array([0, 1], pa.timestamp("ns", "UTC")), "row 1 .* past the microseconds"),
        (np.array([0, 2**60], "M8[D]"), "row 1 .* too far"),
        ([-(2**63), None], "lowest integer"),
        ([1, 2, 3], "3"),
    ],
)
def test_bad_columns_are_refused(values, words):
    with pytest.raises(csrforge.Error, match=words):
        csrforge.build([0, 1], [1, 0], attributes={"x": values})


def test_labels_may_be_arrays(device):
    train = csrforge.build(
        ["mo", "zed"], [70, 30], bipartite=True, ids="auto", labels=(None, [70]), unknown="append"
    )
    test = csrforge.build(
        ["al", "zed"], [30, 5], bipartite=True, labels=train.labels, unknown="append", device=device
    )
    assert [side.tolist() for side in test.to("cpu").labels] == [["mo", "zed", "al"], [70, 30, 5]]
    assert csrforge.build(["b"], ["a"], labels=["c", "b"], unknown="append").labels.tolist() == [
        "c",
        "b",
        "a",
    ]
