"""What PyG's sampler gets. All but the first test need PyG, and the samplers need pyg-lib."""

import re

import csrforge
import numpy as np
import pandas as pd
import pytest
from csrforge import _pyg

BUYS, BOUGHT_BY = ("user", "buys", "item"), ("item", "bought_by", "user")


@pytest.fixture
def buys():
    random = np.random.default_rng(1)
    ends = {"source": random.integers(30, size=500), "target": random.integers(20, size=500)}
    return pd.DataFrame(ends | {"time": random.permutation(500).astype("i4")})


def shop(buys, device, **layout):
    relation = {"type": BUYS, "table": buys, "attribute": "time", "reverse": "bought_by"}
    sets = {"user": {"count": 30}, "item": {"count": 20}}
    return csrforge.build_typed(vertices=sets, edges=[relation | layout], device=device)


@pytest.mark.parametrize("layout", [{}, {"rows": "source"}, {"order_by": "time"}])
def test_the_rows_go_by_destination_and_time(buys, device, host, layout):
    graph = shop(buys, device, **layout)
    for kind, (other, row) in ((BUYS, ("source", "target")), (BOUGHT_BY, ("target", "source"))):
        rows = csrforge.Graph(_pyg.for_sampler(graph[kind]._checked(), graph._executor, None))
        expected = buys.iloc[np.lexsort([buys.time, buys[row]])]
        assert host(rows.indices).tolist() == expected[other].tolist()
        assert host(rows.attributes["time"]).tolist() == expected.time.tolist()
        assert np.diff(host(rows.offsets)).tolist() == np.bincount(buys[row]).tolist()


def test_the_arrays_equal_those_that_pyg_makes(buys, device, library):
    torch, to_csc = library("torch"), library("torch_geometric.sampler.utils").to_csc
    graph = shop(buys, device)
    data, (rows, offsets, _) = graph.to_hetero_data(), graph.to_graph_store().csc()
    for kind, ends in ((BUYS, ["source", "target"]), (BOUGHT_BY, ["target", "source"])):
        theirs = data.clone().cpu()
        theirs[kind].edge_index = torch.tensor(buys[ends].to_numpy().T.copy())
        times = torch.tensor(buys.time.to_numpy()).long()
        colptr, row, order = to_csc(theirs[kind], edge_time=times)
        ours = offsets[kind], rows[kind], data[kind].edge_index[0], data[kind].time
        for own, other in zip(ours, (colptr, row, row, times[order]), strict=True):
            assert (own.dtype, own.tolist()) == (torch.int64, other.tolist())


def test_a_temporal_sampler_sees_all_the_past_and_no_future(buys, library):
    pytest.importorskip("pyg_lib")
    loader = library("torch_geometric.loader").NeighborLoader(
        shop(buys, "cpu").to_hetero_data(),
        [-1],
        input_nodes="user",
        input_time=library("torch").arange(30) * 16,
        time_attr="time",
        is_sorted=True,
    )
    for user, batch in enumerate(loader):
        items = batch["item"].n_id[batch[BOUGHT_BY].edge_index[0]]
        past = buys[(buys.source == user) & (buys.time <= user * 16)]
        sampled = zip(items.tolist(), batch[BOUGHT_BY].time.tolist(), strict=True)
        assert sorted(sampled) == sorted(zip(past.target, past.time, strict=True))
    assert user == 29


@pytest.fixture
def recipe(root, library):
    """Runs the Python of a recipe, and gives its variables."""

    def run(heading):
        library("torch_geometric")
        text = (root / "docs/recipes.md").read_text().split(f"\n## {heading}\n")[1]
        exec(re.search(r"```python\n(.*?)```", text, re.S)[1], names := {})
        return names

    return run


def test_the_recipe_of_names(recipe):
    pd.DataFrame({"from": ["bo", "cy", "bo"], "to": "ann"}).to_csv("follows.csv", index=False)
    names = recipe("A CSV of names to PyG")
    assert (names["graph"].num_edges, names["output"].shape, names["ann"].shape) == (
        2,
        (3, 4),
        (4,),
    )


def test_the_recipe_of_a_gcn(recipe):
    random = np.random.default_rng(1)
    topic = random.integers(2, size=200)
    keys = np.array([f"p{at}" for at in random.permutation(200)])
    features = {name: topic + random.normal(size=200) for name in ("length", "figures")}
    pd.DataFrame({"id": keys, "topic": np.array(["bio", "cs"])[topic], **features}).to_csv(
        "papers.csv", index=False
    )
    ends = random.integers(200, size=(2, 4000))
    ends = keys[ends[:, topic[ends[0]] == topic[ends[1]]]]
    pd.DataFrame({"from": ends[0], "to": ends[1]}).to_csv("cites.csv", index=False)
    names = recipe("Tables of vertices and edges to a trained GCN")
    assert np.mean(names["predicted"].numpy() == topic) > 0.95


def test_the_recipe_of_a_temporal_sampler(recipe, buys):
    pytest.importorskip("pyg_lib")
    buys["time"] = pd.Timestamp("2023-06-01") + pd.to_timedelta(buys.time, "D")
    pd.DataFrame({"id": range(29, -1, -1)}).to_parquet("users.parquet")
    buys.set_axis(["user_id", "item_id", "time"], axis=1).to_parquet("buys.parquet")
    batch = recipe("A shop's tables to a temporal sampler")["batch"]
    times = pd.to_datetime(batch[BOUGHT_BY].time.numpy(), unit="us")
    assert len(times) > 30
    assert set(times) <= set(buys.time[buys.time <= "2024-01-01"])
