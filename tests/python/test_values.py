"""Values keep their meaning: missing ones, zones, booleans and shared categories."""

from pathlib import Path

import csrforge
import numpy as np
import pandas as pd
import pytest

GAPS = """source,target,n,x,t,k
0,1,5,NA,,b
0,2,,2.5,2024-01-02,
0,3,-7,-1,2024-01-01,a
"""


@pytest.fixture(params=["text", "parquet", "frame"])
def read(request, device):
    """Reads a frame in each of three ways."""

    def run(frame, **options):
        if request.param == "frame":
            return csrforge.build(frame, device=device, **options)
        frame.to_csv("t.csv", index=False)
        frame.to_parquet("t.parquet")
        return csrforge.read(
            "t.csv" if request.param == "text" else "t.parquet", device=device, **options
        )

    return run


@pytest.fixture
def gaps():
    Path("gaps.csv").write_text(GAPS)
    return pd.read_csv("gaps.csv", dtype={"n": "Int64"}, parse_dates=["t"])


def targets(graph):
    return graph.to_pandas().target.tolist()


def test_a_missing_value_comes_back_as_missing(read, gaps):
    graph = read(gaps, attributes=list("nxtk"))
    assert graph.to_pandas()[list("nxtk")].isna().equals(gaps[list("nxtk")].isna())
    assert graph.to("cpu").attributes["n"].tolist() == [5, None, -7]
    assert graph.to_networkx().edges[0, 2]["k"] is None


@pytest.mark.parametrize(
    ("test", "passing"),
    [
        ("n != 5", [3]),
        ("n < 9", [1, 3]),
        ("x != 0", [2, 3]),
        ("t < 2030-01-01", [2, 3]),
        ("k != a", [1]),
    ],
)
def test_a_missing_value_fails_every_test(read, gaps, test, passing):
    assert targets(read(gaps, where=test)) == passing


@pytest.mark.parametrize(("name", "order"), [("n", [3, 1, 2]), ("x", [3, 2, 1]), ("t", [3, 2, 1])])
def test_a_missing_value_sorts_last(read, gaps, name, order):
    graph = read(gaps, attributes=[name], order_by=name, rows="source")
    graph.save("g.csr")
    assert targets(csrforge.load("g.csr")) == targets(graph.transpose().transpose()) == order


@pytest.mark.parametrize("ends", [[1, None, 3, 4], ["a", None, "c", "d"]])
def test_rows_that_lack_an_end_or_a_weight(read, ends):
    sources = pd.Series(ends, dtype="Int64" if ends[0] == 1 else object)
    frame = pd.DataFrame(
        {"source": sources, "target": sources[0], "weight": [1, 2, None, 4], "r": [1, 0, 0, 1]}
    )
    with pytest.raises(csrforge.DataError, match="missing_ends"):
        read(frame)
    with pytest.raises(csrforge.DataError, match=r"edge 2 .* lacks its weight"):
        read(frame, missing_ends="skip")
    with pytest.raises(csrforge.DataError, match=r"edge 1 .* lacks an end"):
        read(frame, where="weight < 3")
    for options in ({"where": "r == 1"}, {"where": "weight > 0", "missing_ends": "skip"}):
        graph = read(
            frame, edge_ids=True, ids="auto" if ends[0] == "a" else "compact", **options
        ).to("cpu")
        assert graph.edge_ids.tolist() == [0, 3]
        assert graph.labels.tolist() == [ends[0], *ends[2:]]


@pytest.mark.parametrize("test", ["ok == true", "ok == TRUE", "ok != False", "ok == 1"])
def test_a_boolean_is_tested_alike_in_every_input(read, test):
    assert targets(
        read(pd.DataFrame({"source": 0, "target": [1, 2], "ok": [True, False]}), where=test)
    ) == [1]


@pytest.mark.parametrize("zone", [None, "UTC", "America/New_York"])
def test_a_time_keeps_its_zone(read, zone):
    times = pd.to_datetime(["2023-12-31 22:00", "2024-01-01 02:00"]).tz_localize(zone)
    frame = pd.DataFrame({"source": 0, "target": [1, 2], "t": times})
    found = read(frame, attributes=["t"], where="t < 2024-01-01").to_pandas()
    assert [time.isoformat() for time in found.t] == [times[0].isoformat()]


@pytest.mark.parametrize(
    ("text", "utc"),
    [
        ("2024-01-02 03:04:05.5 UTC", "2024-01-02T03:04:05.5"),
        ("2024-01-02 03:04:05 -0800", "2024-01-02T11:04:05"),
        ("1900-01-01 00:19:32+00:19:32", "1900-01-01T00:00"),
        ("2016-12-31 23:59:60Z", "2017-01-01T00:00"),
    ],
)
@pytest.mark.parametrize("separator", [",", " "])
def test_times_as_databases_write_them(device, text, utc, separator):
    Path("a.txt").write_text(separator.join(["0", "1", text]) + "\n")
    options = {"source": 1, "target": 2, "header": False, "delimiter": separator}
    graph = csrforge.read("a.txt", attributes="t=3:time", device=device, **options)
    assert graph.to("cpu").attributes["t"][0] == np.datetime64(utc)


def test_categories_are_lent_and_new_ones_follow(read):
    train = read(
        pd.DataFrame({"source": [0, 1], "target": 2, "kind": ["y", "m"]}), attributes=["kind"]
    )
    train.save("train.csr")
    later = pd.DataFrame({"source": [1, 0], "target": 0, "kind": ["y", "a"]})
    for labels in (train, "train.csr"):
        test = read(later, attributes=["kind"], labels=labels)
        assert (test.shape, test.categories["kind"].tolist()) == ((3, 3), ["m", "y", "a"])


@pytest.mark.parametrize("spell", [int, lambda n: n * 10**15, "v{}".format])
def test_the_ends_can_be_tested_and_unknown_ones_skipped(read, spell):
    frame = pd.DataFrame([(1, 1), (1, 2), (2, 3)], columns=["source", "target"]).map(spell)
    options = {"ids": "auto"}
    assert targets(read(frame, where="source != target", **options)) == [spell(2), spell(3)]
    assert targets(read(frame, where=f"source == {spell(2)}", **options)) == [spell(3)]
    known = read(frame[:2], **options)
    with pytest.raises(csrforge.DataError, match=f"lacks the vertex '?{spell(3)}"):
        read(frame, labels=known)
    graph = read(frame, labels=known, unknown="skip")
    assert (graph.shape, targets(graph)) == (known.shape, [spell(1), spell(2)])
