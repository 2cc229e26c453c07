"""Two seeded properties: an export reads back as its graph, and growing equals building at once."""

import random
from pathlib import Path

import csrforge
import numpy as np
import pandas as pd
import pytest

FORMATS = [
    "csr",
    "csv",
    "tsv.gz",
    "parquet",
    "npz",
    "mtx",
    "el",
    "wel",
    "sg",
    "wsg",
    "gr",
    "graph",
    "adj",
    "graphml",
    "csr.zst",
    "egr",
    "gbbs",
    "gunrock",
    "arrays",
    "txt",
    "npy",
    "bin",
]
ODD_NAMES = [
    "007",
    "7",
    "@ann",
    "'@ann",
    "-1",
    "a,b",
    'say "hi"',
    " x ",
    "#tag",
    "NA",
    "a\nb",
    "zoë",
    "source",
    "target",
    "=1+1",
    "\0",
    "1e5",
    "\ufeffb",
    "%",
]


def random_ids(choose, count):
    """Give the ids of some vertices, and the options that number them."""
    kind = choose.choice(
        ["kept", "kept", "from one", "dense", "sparse", "unsigned", "names", "odd names"]
    )
    if kind in ("kept", "from one"):
        first = int(kind == "from one")
        return list(range(first, first + count)), {"base": first}
    ids = {
        "dense": list(range(5, 5 + count)),
        "sparse": [choose.randrange(-(10**12), 10**12) for _ in range(count)],
        "unsigned": np.arange(count, dtype="u8") * 3 + (2**63 - 5),
        "names": [f"v{at}" for at in range(count)],
        "odd names": choose.sample(ODD_NAMES, count),
    }[kind]
    return ids, {"ids": "auto" if "names" in kind else "compact"}


def random_columns(choose, size):
    def some(*values):
        return [choose.choice(values) for _ in range(size)]

    times = pd.Series(some("1969-07-20 20:17:40.5", "2024-03-10 07:30:00.0", None), dtype="M8[us]")
    zone = choose.choice(["UTC", "Asia/Kolkata", "America/New_York"])
    return {
        "n": pd.array(some(1, -5, 2**53 + 1, None), "Int64"),
        "small": np.array(some(0, -(2**31) + 1, 9), "i4"),
        "x": np.array(some(0.1, 3, np.inf, np.nan, 1e-30), choose.choice(["f4", "f8"])),
        "when": times,
        "zoned": times.dt.tz_localize("UTC").dt.tz_convert(zone),
        "type": pd.array(some("undirected", "007", "+1", "NA", None), "string"),
        "@a/b": some("p", "q"),
    }


def random_graph(seed, device):
    choose = random.Random(seed)
    count, size = choose.randint(2, 8), choose.choice([0, 1, 2, 3, 12])
    ids, options = random_ids(choose, count)
    ends = [
        np.array(ids, getattr(ids, "dtype", object if isinstance(ids[0], str) else "i8"))[
            [choose.randrange(count) for _ in range(size)]
        ]
        for _ in range(2)
    ]
    values = choose.choice(
        [None, None, (1, 2, 9), (1, 2, 9), (0.1, -3), (2 * 10**9, 0), (2**53 + 1,)]
    )
    kinds = (
        ["f4", "f8"]
        if values and 0.1 in values
        else ["i8"]
        if values == (2**53 + 1,)
        else ["i4", "i8", "f8"]
    )
    weights = values and np.array(
        [choose.choice(values) for _ in range(size)], choose.choice(kinds)
    )
    columns = random_columns(choose, size)
    attributes = {
        name: columns[name] for name in choose.sample(list(columns), choose.choice([0, 0, 1, 4]))
    }
    shape = choose.choice(["plain", "plain", "bipartite", "simple", "undirected", "undirected"])
    options |= {
        "bipartite": shape == "bipartite",
        "symmetrize": shape == "undirected",
        "edge_ids": choose.random() < 0.2,
    }
    if shape == "bipartite" and options.get("ids") == "auto" and choose.random() < 0.5:
        ends[1] = np.arange(size) * choose.choice([2, 10**12])
    if shape in ("simple", "undirected") and choose.random() < 0.8:
        options |= {"duplicates": "first", "drop_self_loops": True}
    if choose.random() < 0.4 and shape != "bipartite":
        options |= {"vertices": count + 1} if "base" in options else {"labels": ids[::-1]}
    if "labels" in options and choose.random() < 0.7:
        table = {"id": options.pop("labels")} | random_columns(choose, count)
        kept = choose.sample(list(table)[1:], choose.choice([1, 3]))
        options |= {"vertex_table": pd.DataFrame(table), "vertex_attributes": kept}
    return csrforge.build(*ends, weights, attributes=attributes, device=device, **options)


@pytest.mark.parametrize("seed", range(120))
def test_what_is_written_reads_back_as_the_same_graph(device, seed):
    graph = random_graph(seed, device).to("cpu")
    expected, written = graph.to_pandas(), []
    for name in FORMATS:
        try:
            graph.save(f"g.{name}")
        except csrforge.DataError:
            assert not Path(f"g.{name}").exists()
            continue
        written.append(name)
        back = csrforge.read(f"g.{name}", device=device).to("cpu")
        assert back.summary["warnings"] == [] or graph.num_edges == 0, name
        pd.testing.assert_frame_equal(back.to_pandas(), expected, check_exact=True, obj=name)
        assert (back.shape, back.bipartite) == (graph.shape, graph.bipartite), name
        for array in ("source_labels", "destination_labels", "edge_ids", "offsets", "indices"):
            assert np.array_equal(getattr(back, array), getattr(graph, array)), (name, array)
        if graph.vertex_attributes or back.vertex_attributes:
            pd.testing.assert_frame_equal(back.vertex_stats(), graph.vertex_stats(), obj=name)
    assert {"csr", "csv", "tsv.gz", "parquet", "npz", "mtx", "txt", "arrays"} <= set(written)


def random_growth(seed):
    choose, draw = random.Random(seed), np.random.default_rng(seed)
    size = choose.choice([12, 200, 20_000])
    spell = choose.choice([int, lambda n: n * 10**13, "v{}".format])
    table = pd.DataFrame(
        {
            "a": list(map(spell, draw.integers(0, 9, size).tolist())),
            "b": list(map(spell, draw.integers(0, 9, size).tolist())),
            "w": draw.integers(1, 4, size) / 2,
            "t": pd.array(
                np.where(draw.random(size) < 0.2, None, draw.integers(0, 3, size)), "Int64"
            ),
            "kind": draw.choice(["z", "m", "a"], size),
            "r": draw.integers(0, 5, size),
        }
    )
    bipartite = choose.random() < 0.25
    duplicates = choose.choice([None, None, "keep", "first", "last", "sum", "min", "max"])
    options = {
        "source": "b",
        "target": "a",
        "weight": choose.choice(["w", "none"]),
        "attributes": choose.choice([["t"], ["t", "kind"]]),
        "bipartite": bipartite,
        "symmetrize": (not bipartite and choose.random() < 0.5) or None,
        "drop_self_loops": choose.random() < 0.3,
        "duplicates": duplicates,
        "where": choose.choice([None, "r > 0", ["kind != m", "w < 1.5"], f"source != {spell(3)}"]),
        "edge_ids": choose.random() < 0.5,
        "rows": choose.choice(["source", "destination"]),
        "order_by": choose.choice([None, "t"]),
        "index_width": choose.choice([None, 64]),
    }
    cuts = sorted(choose.sample(range(3, size), choose.randint(1, 3)))
    return [table[begin:end] for begin, end in zip([0, *cuts], [*cuts, size], strict=True)], options


def described(graph):
    """Give the entries by their labels, and all that the graph says of itself."""
    graph = graph.to("cpu")
    frame = graph.to_pandas()
    if graph.edge_ids is not None:
        frame["id"] = graph.edge_ids
    rows = sorted(map(repr, frame.astype(object).to_numpy().tolist()))
    return rows, graph.shape, graph.rows, graph.order, graph.symmetric, graph.indices.dtype


@pytest.mark.filterwarnings("ignore:no edge passes")
@pytest.mark.parametrize("seed", range(60))
def test_growing_gives_the_graph_of_building_at_once(device, seed):
    parts, options = random_growth(seed)
    choose, names = random.Random(seed), []
    for at, part in enumerate(parts):
        names.append(f"{at}.{choose.choice(['csv', 'parquet']) if at else 'csv'}")
        part.to_csv(f"{at}.csv", index=False)
        part.to_parquet(f"{at}.parquet", index=False)
    csrforge.convert(names[0], "g.csr", device=device, **options)
    for name in names[1:]:
        again = choose.choice([options, {}, {"memory_limit": "3M"}])
        csrforge.convert(["g.csr", name], "g.csr", device=device, **again)
    whole = csrforge.read([f"{at}.csv" for at in range(len(parts))], device=device, **options)
    assert described(csrforge.load("g.csr")) == described(whole)
