"""Random mixes of the options for attributes and the older ones, held against pandas."""

import operator
import random

import numpy as np
import pandas as pd
import pytest

COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
KINDS = ["likes", "Likes", "a, b", 'say "hi"', "zoë", "rare"]


def random_table(seed):
    draw = np.random.default_rng(seed)
    size = draw.choice([300, 30_000], p=[0.7, 0.3])
    ends = [(40 * draw.random(size) ** 2).astype(int) for _ in range(2)]
    spell = [lambda ids: ids, lambda ids: [f"v{one}" for one in ids]][seed % 2]
    step = draw.choice([1, 10**6, 86_400 * 10**6])
    return pd.DataFrame(
        {
            "source": spell(ends[0]),
            "target": spell(ends[1]),
            "weight": draw.integers(-4, 5, size) / 2,
            "time": draw.integers(-20, 20, size) * step,
            "count": draw.choice([-(2**63), -1, 0, 7, 2**53 + 1, 2**63 - 1], size),
            "score": draw.choice([-np.inf, -1e300, -0.0, 0.0, 0.1, 2.5], size),
            "kind": draw.choice(KINDS, size, p=[0.3, 0.3, 0.2, 0.1, 0.09, 0.01]),
        }
    )


def as_text(values):
    if values.name != "time":
        return values
    return pd.to_datetime(values, unit="us").dt.strftime("%Y-%m-%d %H:%M:%S.%f")


def random_options(choose, table):
    bipartite = choose.random() < 0.3
    kept = choose.sample(["time", "count", "score", "kind"], choose.randint(1, 4))
    tests = []
    for column in choose.sample(list(table.columns[2:]), choose.randint(0, 2)):
        comparison = choose.choice(["==", "!="] if column == "kind" else list(COMPARISONS))
        tests.append((column, comparison, choose.randrange(len(table))))
    return {
        "attributes": kept,
        "tests": tests,
        "bipartite": bipartite,
        "symmetrize": not bipartite and choose.random() < 0.4,
        "drop-self-loops": choose.random() < 0.4,
        "edge-ids": choose.random() < 0.5,
        "rows": choose.choice(["source", "destination"]),
        "duplicates": choose.choice(["keep", "keep", "first", "last", "sum", "min", "max"]),
        "order-by": choose.choice([None, "weight", *(name for name in kept if name != "kind")]),
        "memory-limit": choose.choice([None, "3M"]),
    }


def flags(options, table):
    words = [f"--attribute={name}" for name in options["attributes"]]
    for column, comparison, row in options["tests"]:
        words.append(f"--where={column} {comparison} {as_text(table[column])[row]}")
    for name, value in options.items():
        if value and not isinstance(value, list):
            words.append(f"--{name}" if value is True else f"--{name}={value}")
    return words


def expected_entries(table, options):
    edges = table.assign(edge=range(len(table)))
    ends = ["source", "target"]
    if isinstance(table.source[0], str):
        for end in ends:
            names = np.unique(table[end] if options["bipartite"] else table[ends])
            edges[end] = np.searchsorted(names, table[end].to_numpy())
    for column, comparison, row in options["tests"]:
        edges = edges[COMPARISONS[comparison](edges[column], table[column][row])]
    if options["symmetrize"]:
        reverses = edges[edges.source != edges.target]
        edges = pd.concat(
            [edges, reverses.rename(columns={"source": "target", "target": "source"})]
        )
    if options["drop-self-loops"] and not options["bipartite"]:
        edges = edges[edges.source != edges.target]
    edges = edges.sort_values("edge", ignore_index=True)
    if options["duplicates"] == "sum":
        edges["weight"] = edges.groupby(ends).weight.transform("sum")
    if options["duplicates"] in ("min", "max"):
        winners = edges.groupby(ends).weight.agg("idx" + options["duplicates"])
        edges = edges.loc[winners]
    elif options["duplicates"] != "keep":
        edges = edges.drop_duplicates(ends, keep=options["duplicates"].replace("sum", "first"))
    row, neighbour = ends if options["rows"] == "source" else ends[::-1]
    edges = edges.sort_values([row, options["order-by"] or neighbour, "edge"])
    return edges.rename(columns={row: "row", neighbour: "neighbour"})


@pytest.mark.parametrize("seed", range(60))
def test_the_graph_is_the_one_that_pandas_makes(csrforge, stored, device, seed):
    table = random_table(seed)
    options = random_options(random.Random(seed), table)
    separator = ",\t"[seed % 3 == 0]
    table.apply(as_text).to_csv(csrforge.folder / "edges.csv", index=False, sep=separator)
    csrforge("convert", "edges.csv", *flags(options, table), "--device", device, "-o", "g.csr")
    csrforge("info", "g.csr", "--verify")

    graph, expected = stored("g.csr"), expected_entries(table, options)
    degrees = np.diff(graph.arrays["offsets"])
    assert np.repeat(range(len(degrees)), degrees).tolist() == expected.row.tolist()
    assert graph.arrays["indices"].tolist() == expected.neighbour.tolist()
    assert graph.arrays["weights"].tolist() == expected.weight.tolist()
    assert ("edge_ids" in graph.arrays) == options["edge-ids"]
    if options["edge-ids"]:
        assert graph.arrays["edge_ids"].tolist() == expected.edge.tolist()
    for name in options["attributes"]:
        assert graph.attribute(name) == expected[name].tolist(), name
