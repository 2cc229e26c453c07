"""GraphML, GML and Pajek, as other programs write and read them."""

import gzip
import random
from pathlib import Path

import csrforge
import igraph
import networkx as nx
import pytest

NAMES = ["ann", "bo b", "007", "zoë", "a<b>&c", "7", "#x", "%y", "*z", "it's"]


def described(graph):
    def ends(*pair):
        return pair if graph.is_directed() else sorted(pair)

    edges = [(*ends(a, b), sorted(values.items())) for a, b, values in graph.edges(data=True)]
    return graph.is_directed(), list(graph.nodes(data=True)), sorted(edges, key=repr)


def random_graph(seed):
    choose = random.Random(seed)
    graph = choose.choice([nx.MultiGraph, nx.MultiDiGraph])()
    for name in choose.sample(NAMES, 6):
        graph.add_node(name, rank=choose.randrange(-9, 2**30), team=choose.choice(NAMES))
    for _ in range(12):
        ends = choose.choices(list(graph), k=2)
        graph.add_edge(
            *ends, weight=choose.randrange(1, 99) / 4 + 0.125, kind=choose.choice(["a", "b c"])
        )
    return graph


def without(graph, *names):
    for *_, values in [*graph.nodes(data=True), *graph.edges(data=True)]:
        for name in names:
            values.pop(name, None)
    return graph


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("name", ["g.graphml", "g.graphml.gz", "g.gml"])
def test_what_networkx_writes(device, name, seed):
    graph = random_graph(seed)
    (nx.write_gml if name == "g.gml" else nx.write_graphml)(graph, name)
    read = csrforge.read(name, device=device).to_networkx()
    assert described(without(read, "key")) == described(graph)


@pytest.mark.parametrize("seed", range(6))
def test_pajek_from_networkx_and_igraph(device, seed):
    graph = without(random_graph(seed), "rank", "team", "kind")
    nx.write_pajek(graph, "a.net")
    other = igraph.Graph.from_networkx(graph, vertex_attr_hashable="name")
    other.vs["id"] = other.vs["name"]
    other.write_pajek("b.net")
    for name in ("a.net", "b.net"):
        read = csrforge.read(name, device=device).to_networkx()
        assert described(without(read, "x", "y", "shape")) == described(graph), name


@pytest.mark.parametrize("write", ["write_graphml", "write_gml"])
def test_what_igraph_writes(write):
    graph = igraph.Graph.Famous("Zachary")
    graph.vs["size"], graph.es["weight"] = range(34), range(1, 79)
    getattr(graph, write)("no-extension")
    read = csrforge.read("no-extension")
    assert (read.symmetric, read.vertex_attributes["size"].tolist()) == (True, list(range(34)))
    assert read.to_scipy().toarray().tolist() == graph.get_adjacency(attribute="weight").data


@pytest.mark.parametrize("seed", range(10))
def test_networkx_and_igraph_read_our_graphml(device, seed):
    graph = random_graph(seed)
    csrforge.build(graph, attributes=["kind"], device=device).save("g.graphml")
    assert described(nx.read_graphml("g.graphml", force_multigraph=True)) == described(graph)
    other = igraph.Graph.Read_GraphML("g.graphml")
    assert (other.vcount(), other.ecount(), other.is_directed()) == (6, 12, graph.is_directed())


def graphml(body, keys="", direction='edgedefault="directed"', top=""):
    return f"""<?xml version="1.0" encoding="UTF-8"?>{top}
<graphml xmlns="http://graphml.graphdrawing.org/xmlns" xmlns:y="http://www.yworks.com/xml/graphml">
{keys}<graph {direction}>
{body}
</graph></graphml>"""


PAIR = '<node id="a"/><node id="b"/>'
EDGE = '<edge source="a" target="b"/>'


def read(text, **options):
    Path("g").write_text(text)
    return csrforge.read("g", **options)


def test_defaults_drawings_and_both_directions_in_one_graphml():
    keys = """<key id="w" for="edge" attr.name="Weight" attr.type="double">
<default>2.5</default></key>
<key id="s" for="node" attr.name="oneway" attr.type="boolean"/>
<key id="d" for="node" yfiles.type="nodegraphics"/>"""
    body = """<edge source="b" target="a" directed="false"><data key="w"> 4 </data></edge>
<node id="b"><data key="s">True</data>
<data key="d"><y:ShapeNode><y:Fill color="#FFF"/></y:ShapeNode></data></node>
<node id="a"/><edge source="a" target="a"/>"""
    graph = read(graphml(body, keys)).to_networkx()
    assert list(graph.nodes(data=True)) == [("b", {"oneway": "true"}), ("a", {})]
    assert sorted(graph.edges(data="weight")) == [("a", "a", 2.5), ("a", "b", 4), ("b", "a", 4)]


def test_every_section_of_pajek():
    text = '% note\r\n*Vertices 4\r\n2 "b"\r\n*Arcs\r\n1 2 3\r\n*Edgeslist\r\n3 1 2\r\n*Matrix\r\n'
    graph = read(text + "0 0 0 0\r\n" * 3 + "7 0 0 0\r\n")
    expected = [[0, 3, 1, 0], [0, 0, 1, 0], [1, 1, 0, 0], [7, 0, 0, 0]]
    assert (graph.to_scipy().toarray().tolist(), graph.base) == (expected, 1)
    assert read("*Vertices 3 1\n*Edges\n1 3\n").vertex_attributes["type"].tolist() == [0, 1, 1]


def test_gml_as_it_is_published():
    nodes = "".join(f"  node\n  [\n id {id} graphics [ x 1.5 ] ]\n" for id in (7, 3))
    graph = read(f'# note\nCreator "x"\ngraph\n[\n{nodes} edge [ source 3 target 7 value 2 ]\n]\n')
    assert (graph.labels.tolist(), graph.weights.tolist(), graph.symmetric) == (
        [7, 3],
        [2, 2],
        True,
    )
    assert graph.vertex_attributes["graphics.x"].tolist() == [1.5, 1.5]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (graphml('<node id="a"><graph edgedefault="directed"/></node>'), ":4: .*nested graphs"),
        (graphml(PAIR + '<hyperedge><endpoint node="a"/></hyperedge>'), "hyperedges"),
        (graphml('<node id="a"><port name="p"/></node>'), "ports"),
        (graphml(PAIR + '</graph><graph edgedefault="directed">'), "several graphs"),
        (graphml(PAIR + EDGE, direction=""), "edgedefault"),
        (graphml(PAIR + PAIR), "declared twice"),
        (graphml('<node id="a"/>' + EDGE), "'b', which is not among the vertices"),
        (graphml('<node id="a"><data key="k">1</data></node>'), "no key"),
        (graphml(PAIR + EDGE)[:-20], "truncated"),
        (graphml("<desc>" * 70), "deeper than the limit"),
        (graphml('<node id="&e;"/>', top='<!DOCTYPE graphml [<!ENTITY e "a">]>'), "entity"),
        (
            graphml("<desc>&e;</desc>", top='<!DOCTYPE graphml [<!ENTITY e SYSTEM "other.txt">]>'),
            "entity",
        ),
        ("graph [ node [ id 1 ] edge [ source 1 target 2 ] ]", "not among the vertices"),
        ("graph [ node [ id 1 ]\n", "never closed"),
        ("graph [ node [ id 1 graph [ ] ] ]", "nested graphs"),
        ("graph [ node [ id 1 " + "a [ " * 40, "deeper than the limit"),
        ("*Vertices 2\n*Arcs\n1 3\n", ":3: .*not one of the vertices"),
        ("*Vertices 2\n*Matrix\n0 1\n", "too few rows"),
        ('*Vertices 2\n1 "a" [1-3]\n', "temporal"),
    ],
    ids=range(19),
)
def test_what_a_graph_cannot_hold_is_refused_by_name(text, words):
    with pytest.raises(csrforge.DataError, match=words):
        read(text)


def test_a_document_keeps_to_the_memory_limit():
    body = "".join(f'<node id="v{at}"/>' for at in range(200_000))
    Path("g.gz").write_bytes(gzip.compress(graphml(body).encode(), 1))
    with pytest.raises(csrforge.ResourceError, match="memory_limit"):
        csrforge.read("g.gz", memory_limit="8M")
