"""What only the command does in preparing and describing graphs."""

import json
import re

import numpy as np
import pandas as pd
import pytest

PARTS = "1 2\n2 3\n3 1\n3 4\n4 4\n7 8\n1 2\n"
STEPS = ["--min-degree=2", "--largest-component", "--random-weights=1:9", "--reorder=degree"]


def test_a_rectangular_graph_keeps_its_two_sides(convert):
    graph = convert({"a.txt": "0 1\n0 2\n1 2\n"}, "--vertices 2x3 --min-degree 1")
    assert (graph.shape, graph.meta["bipartite"]) == ((2, 2), "true")
    assert (graph.labels("source_"), graph.labels("destination_")) == ([0, 1], [1, 2])


def test_a_graph_pruned_to_nothing_is_warned_of(convert):
    graph = convert({"a.txt": PARTS}, "--min-degree 3 --largest-component --reorder random")
    assert (graph.shape, graph.summary["warnings"]) == (
        (0, 0),
        ["no vertex is left; lower --min-degree"],
    )


@pytest.mark.parametrize(
    ("options", "status", "words"),
    [
        ("--min-degree 2x1", 1, "--bipartite"),
        ("--min-degree=-1", 2, "--min-degree"),
        ("--random-weights 9:1", 2, "lowest"),
        ("--random-weights 9", 2, "LOW:HIGH"),
        ("--random-weights 1:2147483648", 2, "int32"),
        ("--reorder size", 2, "degree or random"),
    ],
)
def test_bad_options_are_refused(convert, options, status, words):
    assert words in convert({"a.txt": PARTS}, options, status=status)


@pytest.mark.parametrize(
    "words", [["convert", *STEPS, "-o", "g.csr"], ["stats", "--structure", "--json"]]
)
def test_the_limit_that_a_refusal_names_is_enough(csrforge, device, words):
    csrforge("generate", "kron24", "--scale=14", "-o", "a.txt")

    def result(*limits):
        done = csrforge(*words, "a.txt", "--ids=compact", "--device", device, *limits)
        return done.stdout or (csrforge.folder / "g.csr").read_bytes()

    limits = ["--device-memory-limit=4M", "--memory-limit"]
    refusal = csrforge(*words, "a.txt", "--ids=compact", *limits, "4M", status=3).stderr
    assert result(*limits, re.search(r"at least (\d+ MiB)", refusal)[1]) == result()


def test_each_vertex_gets_its_component_core_and_triangles(csrforge, device):
    words = ["stats", "-", "--structure", "--per-vertex=v.csv", "--device", device]
    assert re.search(r"triangles +1\n", csrforge(*words, stdin=PARTS).stdout)
    table = pd.read_csv(csrforge.folder / "v.csv")
    assert table.label.tolist() == [1, 2, 3, 4, 7, 8]
    assert table.component.tolist() == [0, 0, 0, 0, 4, 4]
    assert table.core.tolist() == [2, 2, 2, 1, 1, 1]
    assert table.triangles.tolist() == [1, 1, 1, 0, 0, 0]
    csrforge(*words, "--bipartite", stdin="0 1\n1 0\n")
    assert pd.read_csv(csrforge.folder / "v.csv").component.tolist() == [0, 1, 1, 0]


def test_each_input_gets_a_row_and_its_name_stays_text(csrforge):
    (csrforge.folder / "a|<b>.txt").write_text(PARTS)
    words = ["stats", "edges.txt", "a|<b>.txt", "--each"]
    assert csrforge(*words).stdout.splitlines()[2:] == [
        "| edges.txt | directed | 3 | 4 | 2 / 2 |",
        r"| a\|\<b\>.txt | directed | 6 | 7 | 2 / 2 |",
    ]
    rows = json.loads(csrforge(*words, "--json", "--structure").stdout)
    assert [(row["input"], row["structure"]["components"]) for row in rows] == [
        ("edges.txt", 1),
        ("a|<b>.txt", 2),
    ]
    assert "--each" in csrforge(*words, "--plot=a.svg", status=2).stderr


def test_a_symmetric_graph_has_one_degree_distribution(csrforge):
    report = csrforge("stats", "-", "--symmetrize", stdin=PARTS).stdout
    assert re.search(r"undirected edges +6\n", report)
    assert (report.count("highest"), "out-degree" in report) == (1, False)


@pytest.mark.parametrize("output", ["g.csr", "g.wsg", "g.txt"])
def test_generate_prepares_as_convert_does(csrforge, device, output):
    workload = ["generate", "kron24", "--scale=10", "--seed=7", "--device", device]
    csrforge(*workload, "-o", "raw.npy")
    csrforge(*workload, "--symmetrize", "--drop-self-loops", *STEPS, "-o", output)
    converted = "c" + output.replace("txt", "wel")
    csrforge(
        "convert",
        "raw.npy",
        "--vertices=1024",
        "--seed=7",
        "--symmetrize",
        "--drop-self-loops",
        *STEPS,
        "-o",
        converted,
    )
    assert np.array_equal(*(np.fromfile(csrforge.folder / n, "u1") for n in (output, converted)))
    assert "graph file" in csrforge(*workload, *STEPS, "-o", "g.npy", status=2).stderr
