"""The shell commands of docs/recipes.md, each recipe in a folder of its own."""

import gzip
import os
import re
import struct
import subprocess

import pytest

RATINGS = """user,item,rating,time
ann,tea,4,2023-05-01T08:00:00Z
bo,jam,2.5,2022-07-09T12:30:00Z
ann,jam,5,2022-12-31T23:59:59Z
ann,rye,1,2021-02-03T00:00:00Z
cy,tea,3,2023-01-01T00:00:00Z
"""


@pytest.fixture
def recipe(csrforge, root):
    def run(heading):
        text = (
            (root / "docs/recipes.md").read_text().split(f"\n## {heading}\n")[1].split("\n## ")[0]
        )
        return subprocess.check_output(
            ["bash", "-ec", "".join(re.findall(r"```sh\n(.*?)```", text, re.S))],
            cwd=csrforge.folder,
            env=os.environ | {"PATH": f"{csrforge.program.parent}:{os.environ['PATH']}"},
            text=True,
        )

    return run


def test_ratings(recipe, stored, tmp_path):
    (tmp_path / "ratings.csv").write_text(RATINGS)
    (tmp_path / "more-ratings.csv").write_text("user,item,rating,time\nal,tea,2,2024-01-01\n")
    recipe("A ratings table to training and test graphs")
    train = stored("train.csr")
    assert (train.labels("source_"), train.shape) == (["ann", "bo", "cy"], (3, 3))
    assert train.arrays["weights"].tolist() == [1, 5, 2.5]
    assert (tmp_path / "test.csv").read_text().splitlines()[1:] == [
        "ann,tea,4.0,2023-05-01T08:00:00Z",
        "cy,tea,3.0,2023-01-01T00:00:00Z",
        "al,tea,2.0,2024-01-01T00:00:00Z",
    ]


@pytest.fixture
def download(tmp_path, root):
    """Zachary's karate club, with a loop and a second component."""
    text = (root / "datasets/karate.txt").read_text() + "5 5\n40 41\n"
    (tmp_path / "soc.txt.gz").write_bytes(gzip.compress(text.encode()))


@pytest.mark.usefixtures("download")
def test_benchmark_input(recipe, tmp_path):
    recipe("A SNAP download to a GAP input")
    assert struct.unpack_from("<?qq", (tmp_path / "soc.wsg").read_bytes()) == (False, 156, 34)
    assert (tmp_path / "soc.wsg.labels.txt").read_text().split()[:3] == ["33", "0", "32"]


@pytest.mark.usefixtures("download")
def test_table(recipe):
    assert recipe("A paper's table").endswith("| 8 | 34 | 4 | 45 | 0.2557 | 0.4619 |\n")


def test_larger_than_memory(recipe, csrforge, tmp_path):
    edges = "".join(f"{edge % 997} {edge % 991}\n" for edge in range(50_000))
    (tmp_path / "crawl.txt.gz").write_bytes(gzip.compress(edges.encode()))
    recipe("A graph larger than memory")
    csrforge("convert", "crawl.txt.gz", "-o", "unlimited.csr")
    assert (tmp_path / "crawl.csr").read_bytes() == (tmp_path / "unlimited.csr").read_bytes()
