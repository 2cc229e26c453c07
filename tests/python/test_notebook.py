"""Looking around in a graph, copying it, and the conveniences of an interactive session."""

import copy
import inspect
import json
import pickle
import pydoc
import subprocess
import sys
from pathlib import Path

import csrforge
import csrforge.distributed
import networkx as nx
import numpy as np
import pandas as pd
import pytest


def command(*words):
    code = "import sys, _csrforge_command; sys.exit(_csrforge_command.main())"
    return subprocess.run(
        [sys.executable, "-c", code, *words], check=True, capture_output=True
    ).stdout


@pytest.mark.parametrize("rows", ["source", "destination"])
@pytest.mark.parametrize(
    ("label", "options"),
    [
        (int, {}),
        (lambda v: v + 1, {"base": 1}),
        (lambda v: (v - 9) << 50, {"ids": "compact"}),
        ("v{}".format, {"reorder": "degree"}),
        ("v{}".format, {"bipartite": True}),
    ],
)
def test_neighbors_are_those_of_networkx(edges, rows, label, options, device, host):
    pairs = [(label(u), label(v)) for u, v in np.stack(edges[:2], axis=1).tolist()]
    graph, expected = (
        csrforge.build(pairs, rows=rows, device=device, **options),
        nx.MultiDiGraph(pairs),
    )
    incoming, outgoing = host(graph.degrees("in")), host(graph.degrees("out"))
    for node in expected:
        assert sorted(graph.successors(node)) == sorted(v for _, v in expected.out_edges(node))
        assert sorted(graph.predecessors(node)) == sorted(u for u, _ in expected.in_edges(node))
        assert outgoing[graph.index(node)] == expected.out_degree(node)
        assert incoming[graph.index(node, "destination")] == expected.in_degree(node)
    for absent in (-1, 51, 2**70, "nobody", 1.5, None):
        with pytest.raises(KeyError):
            graph.successors(absent)


def test_neighbors_follow_a_change_in_place():
    graph = csrforge.build([0], [2])
    assert graph.successors(0) == [2]
    graph.indices[0] = 1
    assert (graph.successors(0), graph.successors(1), graph.predecessors(2)) == ([], [2], [1])


@pytest.mark.parametrize(
    "flags", [[], ["--base", "1"], ["--ids", "names"], ["--bipartite"], ["--weight", "none"]]
)
def test_vertex_stats_are_the_commands_table(edges, flags, device):
    table = pd.DataFrame({"src": edges[0] + 1, "dst": edges[1] + 1, "weight": edges[2]})
    table[:90].to_csv("e.csv", index=False)
    command("convert", "e.csv", "-o", "g.csr", *flags)
    command("stats", "g.csr", "--structure", "--per-vertex", "v.csv")
    expected = pd.read_csv("v.csv", dtype={"label": str} if "names" in flags else None)
    found = csrforge.load("g.csr", device=device).vertex_stats(structure=True)
    pd.testing.assert_frame_equal(found, expected, check_dtype=False)


def saved(graph):
    graph.save("saved.csr")
    return Path("saved.csr").read_bytes()


@pytest.mark.parametrize(
    "options", [{}, {"bipartite": True, "edge_ids": True, "order_by": "when"}, {"symmetrize": True}]
)
@pytest.mark.parametrize("count", [0, 600])
def test_pickles_and_copies_are_whole(edges, options, count, device, monkeypatch):
    monkeypatch.delattr("os.memfd_create", raising=False)  # As in conda's Python.
    sources, destinations, weights = (column[:count] for column in edges)
    columns = {"when": sources.astype("M8[D]"), "kind": destinations.astype(str)}
    graph = csrforge.build(
        sources.astype(str),
        destinations.astype(str),
        weights,
        attributes=columns,
        device=device,
        **options,
    )
    twins = [pickle.loads(pickle.dumps(graph, protocol)) for protocol in (2, 5)]
    for twin in (*twins, copy.copy(graph), copy.deepcopy(graph), graph.copy()):
        assert (twin.device, saved(twin)) == (device, saved(graph))


def test_copies_and_new_weights_leave_the_original_alone():
    graph = csrforge.build([0, 1], [1, 0], [1, 1], symmetrize=True, duplicates="first")
    for twin in (
        graph.copy(),
        copy.deepcopy(graph),
        pickle.loads(pickle.dumps(graph)),
        csrforge.build(graph),
    ):
        twin.weights[0] = 7
    weighted = graph.with_weights([2.0, 3.0])
    assert (weighted.weights.tolist(), weighted.symmetric) == ([2, 3], False)
    assert (graph.weights.tolist(), graph.symmetric) == ([1, 1], True)
    assert graph.with_weights(None).weights is None
    assert np.shares_memory(weighted.indices, graph.indices)


def test_a_graph_is_built_again_in_its_own_layout(edges, device):
    layout = {"rows": "source", "order_by": "weight", "device": device}
    graph = csrforge.build(*edges, **layout)
    for options in ({"drop_self_loops": True}, {"where": "weight < 0.5"}, {"min_degree": 14}):
        assert saved(csrforge.build(graph, **options)) == saved(
            csrforge.build(*edges, **layout, **options)
        )
    with pytest.raises(csrforge.UsageError, match="leave out base"):
        csrforge.build(graph, base=1)


def test_repr_says_what_the_graph_holds():
    graph = csrforge.build(["a"], ["b"], [0.5], attributes={"n": [1]}, symmetrize=True)
    assert repr(graph) == (
        "Graph(shape=(2, 2), num_edges=2, rows='destination', device='cpu', weights='float64', "
        "labels='names', attributes=['n'], symmetric=True)"
    )


@pytest.mark.parametrize("name", ["e.csv", "e.parquet"])
def test_convert_does_what_the_command_does(edges, name, device, capsys):
    table = pd.DataFrame({"src": edges[0], "dst": edges[1], "weight": edges[2]})
    table.to_csv("e.csv", index=False)
    table.to_parquet("e.parquet")
    flags = ["--symmetrize", "--memory-limit", "64M", "--device", device, "--json"]
    expected = json.loads(command("convert", name, "-o", "command.mtx", *flags))
    summary = csrforge.convert(
        Path(name), "python.mtx", symmetrize=True, memory_limit="64M", device=device, progress=True
    )
    assert Path("python.mtx").read_bytes() == Path("command.mtx").read_bytes()
    assert summary | {"seconds": 0} == expected | {"seconds": 0}
    assert "write" in capsys.readouterr().err


def test_options_are_real_parameters():
    for function in (csrforge.build, csrforge.read, csrforge.convert, csrforge.distributed.convert):
        assert inspect.signature(function).parameters["symmetrize"].default is None
        assert "drop_self_loops" in pydoc.render_doc(function)
        assert "**" not in str(inspect.signature(function))
    with pytest.raises(TypeError, match="did you mean 'symmetrize'"):
        csrforge.build([0], [1], symmetrise=True)
