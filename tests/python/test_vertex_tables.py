"""Tables of vertices, checked against joins in pandas."""

import random
from pathlib import Path

import csrforge
import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest

PEOPLE = "name,age,team\ncy,31,red\nann,,blue\nzed,7,\nbo,45,red\n"


def values_of(graph, name):
    return [None if pd.isna(value) else value for value in graph.vertex_stats()[name]]


@pytest.fixture
def people():
    Path("people.csv").write_text(PEOPLE)
    Path("knows.csv").write_text("from,to\nann,bo\nbo,cy\ncy,bo\n")
    return {"vertex_table": "people.csv", "vertex_attributes": ["age", "team"]}


def random_tables(seed):
    choose, draw = random.Random(seed), np.random.default_rng(seed)
    count, size = choose.choice([(3, 5), (40, 60), (3000, 40_000)])
    spell = choose.choice([int, lambda n: (n - 9) * 10**13, "v{}".format])
    keys = list(map(spell, draw.permutation(count + 2).tolist()))
    vertices = pd.DataFrame(
        {
            "score": draw.random(count),
            "id": keys[:count],
            "rank": pd.array(np.where(draw.random(count) < 0.2, None, range(count)), "Int64"),
            "team": draw.choice(["red", "blue", "no, none"], count),
        }
    )
    edges = pd.DataFrame(
        {
            end: [keys[at] for at in draw.integers(count + 2, size=size)]
            for end in ("source", "target")
        }
    )
    return vertices, edges


@pytest.mark.parametrize("seed", range(36))
def test_edges_and_values_agree_with_a_join(device, seed):
    choose = random.Random(seed)
    vertices, edges = random_tables(seed)
    vertices.to_csv("v.csv", index=False)
    vertices.to_parquet("v.parquet")
    edges.to_csv("e.csv", index=False)
    unknown = choose.choice(["skip", "append"])
    options = {
        "vertex_table": choose.choice(["v.csv", "v.parquet", vertices]),
        "vertex_attributes": ["score", "rank", "team"],
        "unknown": unknown,
        "reorder": choose.choice([None, "degree", "random"]),
        "min_degree": choose.choice([None, None, 1]),
        "memory_limit": choose.choice([None, "6M"]),
    }
    csrforge.convert("e.csv", "g.csr", device=device, **options)
    graph = csrforge.load("g.csr")

    if unknown == "skip":
        edges = edges[edges.source.isin(vertices.id) & edges.target.isin(vertices.id)]
    keys = vertices.id.tolist() + sorted({*edges.source, *edges.target} - {*vertices.id})
    if options["min_degree"]:
        linked = set(edges[edges.source != edges.target].to_numpy().ravel())
        keys = [key for key in keys if key in linked]
        edges = edges[edges.source.isin(linked)]
    labels = list(range(graph.num_sources)) if graph.labels is None else graph.labels.tolist()
    assert sorted(labels) == sorted(keys) if options["reorder"] else labels == keys
    assert sorted(graph.to_pandas().to_numpy().tolist()) == sorted(edges.to_numpy().tolist())
    joined = vertices.set_index("id").reindex(labels)
    for name in joined:
        assert values_of(graph, name) == [
            None if pd.isna(value) else value for value in joined[name]
        ]


def test_row_k_is_vertex_k(people, device):
    graph = csrforge.read("knows.csv", device=device, **people).to("cpu")
    assert graph.labels.tolist() == ["cy", "ann", "zed", "bo"]
    assert graph.vertex_attributes["age"].tolist() == [31, None, 7, 45]
    assert graph.vertex_categories["team"].tolist() == ["blue", "red"]
    assert graph.vertex_attributes["team"].tolist() == [1, 0, -1, 1]
    assert values_of(graph.subgraph(["bo", "zed"]), "age") == [7, 45]
    assert values_of(graph.transpose(), "team") == ["red", "blue", None, "red"]


@pytest.mark.parametrize(
    "top",
    [
        "People,,\nname,age,team",
        "People\n\nMay 2024\nname,age,team",
        "Who,Facts,Facts\nid,age,team",
        ",age,team",
    ],
)
def test_a_title_shifts_no_row(people, device, top):
    Path("people.csv").write_text(PEOPLE.replace("name,age,team", top))
    graph = csrforge.read("knows.csv", device=device, **people).to("cpu")
    assert (graph.labels.tolist(), values_of(graph, "age")) == (
        ["cy", "ann", "zed", "bo"],
        [31, None, 7, 45],
    )


def test_values_follow_growth(people, device):
    csrforge.convert("knows.csv", "g.csr", device=device, **people)
    Path("more.csv").write_text("from,to\nal,zed\n")
    csrforge.convert(["g.csr", "more.csv"], "grown.csr", device=device)
    assert values_of(csrforge.load("grown.csr"), "age") == [31, None, 7, 45, None]

    Path("people.csv").write_text("name,age,team\nal,20,green\nann,50,blue\n")
    csrforge.convert(["g.csr", "more.csv"], "g.csr", device=device, **people)
    graph = csrforge.load("g.csr")
    assert graph.labels.tolist() == ["cy", "ann", "zed", "bo", "al"]
    assert values_of(graph, "age") == [31, 50, 7, 45, 20]
    assert values_of(graph, "team") == ["red", "blue", None, "red", "green"]


@pytest.mark.parametrize(
    ("table", "options", "words"),
    [
        (PEOPLE + "ann,1,x\n", {}, "people.csv:6: the key 'ann' of row 5 repeats that of row 2"),
        ("name\nann\nbo\n", {}, "people.csv: it lacks the vertex 'cy'.*unknown"),
        (PEOPLE + ",1,x\n", {}, "people.csv:6"),
        ("People,\nname,team\nann,a\nbo,b\ncy,c\n", {}, "no header"),
        (PEOPLE, {"vertex_id": "nam"}, "name"),
        (PEOPLE, {"vertex_attribute": "team:int32"}, "people.csv:2"),
        (PEOPLE, {"vertex_table": None, "labels": "people.csv"}, "vertex_table"),
    ],
)
def test_a_bad_table_is_refused(people, device, table, options, words):
    Path(people["vertex_table"]).write_text(table)
    with pytest.raises(csrforge.DataError, match=words):
        csrforge.read("knows.csv", device=device, **{"vertex_table": "people.csv"} | options)


def test_no_output_replaces_the_table(people):
    with pytest.raises(csrforge.Error, match=r"people\.csv"):
        csrforge.convert("knows.csv", "people.csv", **people)
    assert Path("people.csv").read_text() == PEOPLE


def test_other_libraries_keep_the_values(people):
    graph = csrforge.read("knows.csv", **people)
    expected = {
        "cy": {"age": 31, "team": "red"},
        "ann": {"team": "blue"},
        "zed": {"age": 7},
        "bo": {"age": 45, "team": "red"},
    }
    assert dict(graph.to_networkx().nodes(data=True)) == expected
    assert graph.to_igraph().vs["age"] == [31, None, 7, 45]
    for other in (graph.to_networkx(), graph.to_igraph()):
        assert dict(csrforge.build(other).to_networkx().nodes(data=True)) == expected


def test_values_that_are_no_column_are_left_out_unless_they_are_asked_for():
    other = nx.DiGraph([(0, 1)])
    other.add_node(0, position=(1, 2), size=3)
    assert list(csrforge.build(other).vertex_attributes) == ["size"]
    with pytest.raises(csrforge.Error, match="position"):
        csrforge.build(other, vertex_attribute="position")
    assert not csrforge.build(igraph.Graph([(0, 1)])).vertex_attributes
