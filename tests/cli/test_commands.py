"""What the commands print, and the statuses that they end with."""

import gzip
import json
import os
import pty
import re
import subprocess
import time

import pytest
from safetensors.numpy import load_file


def test_convert_summarises_as_json(csrforge, device):
    text = "# c\nsrc,dst,day\n0,2,5\n\n2,1,6\n"
    words = ["convert", "-", "-o", "g.csr", "--device", device, "--json", "--timings"]
    summary = json.loads(csrforge(*words, stdin=text).stdout)
    timings = summary.pop("timings")
    assert {"read", "build", "write"} <= set(timings)
    assert 0 < sum(timings.values()) <= summary.pop("seconds")
    info = json.loads(csrforge("info", "g.csr", "--json").stdout)
    assert summary == {
        "fingerprint": info["fingerprint"],
        "num_sources": 3,
        "num_destinations": 3,
        "num_edges": 2,
        "edges_read": 2,
        "edges_filtered": 0,
        "edges_skipped": 0,
        "names_guarded": 0,
        "vertices_removed": 0,
        "edges_removed": 0,
        "member": None,
        "self_loops_dropped": 0,
        "duplicates_merged": 0,
        "lines": {"edge": 2, "header": 1, "comment": 1, "blank": 1},
        "unused_columns": [],
        "rows": "destination",
        "order": "sorted",
        "ids": "keep",
        "device": "cpu" if device == "cpu" else "cuda:0",
        "warnings": [],
        "source_column": 1,
        "target_column": 2,
        "first_edge": ["0", "2"],
        "reading": "a header, no weights, 'day' from column 3, directed, one set of vertices",
    }


def test_the_summary_says_which_way_the_rows_go(csrforge):
    words = ["convert", "edges.txt", "-o", "g.csr"]
    assert "sources of the edges into v" in csrforge(*words).stderr
    assert "destinations of the edges out of v" in csrforge(*words, "--rows", "source").stderr
    assert "3 vertices, 4 edges" in csrforge("info", "g.csr").stdout
    assert csrforge(*words, "--quiet").stderr == ""


def test_info_reads_only_the_header_unless_it_verifies(csrforge, tmp_path):
    csrforge("convert", "edges.txt", "-o", "g.csr", "--vertices", "3x7", "--index-width", 64)
    info = json.loads(csrforge("info", "g.csr", "--json", "--verify").stdout)
    assert (info["num_sources"], info["num_destinations"], info["verified"]) == (3, 7, True)
    assert info["arrays"]["offsets"] == {"type": "I64", "shape": [8], "offset": 4096, "bytes": 64}
    (tmp_path / "g.csr").write_bytes((tmp_path / "g.csr").read_bytes()[:-1] + b"\1")
    assert "not verified" in csrforge("info", "g.csr").stdout
    assert "checksum" in csrforge("info", "g.csr", "--verify", status=1).stderr
    assert "not a .csr" in csrforge("info", "edges.txt", status=1).stderr


def test_generated_text_converts_to_the_generated_graph(csrforge, tmp_path, device):
    workload = ["generate", "kron24", "--scale", 10, "--seed", 3, "--device", device]
    assert json.loads(csrforge(*workload, "-o", "a.csr", "--json").stdout)["num_edges"] == 16 << 10
    text = csrforge(*workload, "-o", "-").stdout
    csrforge("convert", "-", "--vertices", 1024, "-o", "b.csr", stdin=text)
    assert (tmp_path / "a.csr").read_bytes() == (tmp_path / "b.csr").read_bytes()
    csrforge(*workload, "-o", "a.txt.gz")
    assert gzip.decompress((tmp_path / "a.txt.gz").read_bytes()).decode() == text
    csrforge(*workload, "--drop-self-loops", "-o", "b.txt.gz")
    cleaned = csrforge(*workload, "--drop-self-loops", "-o", "-").stdout
    assert gzip.decompress((tmp_path / "b.txt.gz").read_bytes()).decode() == cleaned


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        ("", 2, "no command"),
        ("frobnicate", 2, "frobnicate"),
        ("convert edges.txt", 2, "-o OUTPUT"),
        ("convert -o g.csr", 2, "no input"),
        ("convert edges.txt -o g.csr --order sideways", 2, "sideways"),
        ("convert edges.txt -o g.csr --thread 2", 2, "--thread"),
        ("convert edges.txt -o g.csr --header --no-header", 2, "contradict"),
        ("convert edges.txt -o g.csr --source a --no-header", 2, "--no-header"),
        ("convert edges.txt -o g.csr --source 1 --target 1", 2, "same column"),
        ("convert edges.txt -o g.csr --vertices 3x", 2, "NxM"),
        ("convert edges.txt -o g.csr --delimiter 7", 2, "--delimiter"),
        ("convert edges.txt -o g.csr --device tpu", 2, "tpu"),
        ("convert edges.txt -o g.dat", 2, "--output-format"),
        ("convert edges.txt -o g.npz.gz", 2, "compressed"),
        ("convert edges.txt -o g.csr --order input --duplicates sum", 2, "--duplicates keep"),
        ("convert edges.txt -o g.csr --labels edges.txt --base 1", 2, "--labels"),
        ("convert edges.txt -o ./edges.txt --output-format csr", 2, "would be lost"),
        ("generate lattice -o g.csr", 2, "skewed148"),
        ("generate road -o g.txt --edge-ids", 2, "--edge-ids"),
        ("convert absent.txt -o g.csr", 1, "absent.txt: cannot open"),
        ("convert . -o g.csr", 1, "directory"),
        ("convert edges.txt -o absent/g.csr", 1, "absent/g.csr: cannot write"),
        ("convert edges.txt -o g.csr --vertices 2", 1, "edges.txt:1:"),
        ("convert edges.txt -o g.csr --vertices 3000000000x3 --index-width 32", 1, "32 bits"),
        ("convert edges.txt -o g.csr --device cuda:99", 3, "no GPU can be used"),
        ("convert edges.txt -o g.csr --vertices 200000000000", 3, "GiB is needed"),
    ],
)
def test_failures_have_their_status_and_leave_nothing(csrforge, words, status, message):
    done = csrforge(*words.split(), status=status)
    assert done.stderr.startswith("csrforge: ")
    assert message in done.stderr
    assert csrforge.files() == ["edges.txt"]


def test_users_text_cannot_steer_the_terminal(csrforge):
    name = os.fsdecode(b"\x1b[2J\xff.txt")
    (csrforge.folder / name).write_text("# Edges: 1\nsrc,dst,\x1b]0;x\x07\n" + "\x1b,1,x\n" * 3)
    done = csrforge("convert", name, "-o", "g.csr", "--json")
    assert "\x1b" not in done.stderr + csrforge("convert", name, "-o", "g.csr").stderr
    assert "\\x1b[2J" in json.loads(done.stdout)["warnings"][0]


def test_a_terminal_gets_a_progress_bar(csrforge):
    ours, theirs = pty.openpty()
    process = csrforge.start("convert", "-", "-o", "g.csr", stdin=subprocess.PIPE, stderr=theirs)
    shown = b""
    deadline = time.monotonic() + 30
    while b"reading" not in shown and time.monotonic() < deadline:
        shown += os.read(ours, 1000)
    process.communicate(b"0 1\n")
    assert process.returncode == 0
    while b"1 edge" not in shown:
        shown += os.read(ours, 1000)
    assert re.search(rb"reading.*writing +\[.*\] +\d+%.*\r\x1b\[Kg.csr: ", shown)
    os.close(ours)
    os.close(theirs)


def test_version(csrforge):
    assert re.fullmatch(r"csrforge \d+\.\d+\.\d+ \(.+\)\n", csrforge("--version").stdout)


def test_inputs_keep_their_order_among_flags_and_values(csrforge):
    for at in range(5):
        (csrforge.folder / f"{at}.csv").write_text(f"source,target\n{at},0\n")
    words = "0.csv 1.csv --target target 2.csv 3.csv --order input -o g.csr -- 4.csv 0.csv"
    csrforge("convert", *words.split())
    assert load_file(csrforge.folder / "g.csr")["indices"].tolist() == [0, 1, 2, 3, 4, 0]
