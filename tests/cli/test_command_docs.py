"""What the docs show of the command: the README, the flags, the JSON keys and the recipes."""

import gzip
import json
import os
import re
import shlex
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


def test_the_readme(csrforge, root, device):
    (csrforge.folder / "datasets").symlink_to(root / "datasets")
    readme = (root / "README.md").read_text()
    commands = re.findall(r"^scripts/run (.*?)(?: +#.*)?$", readme, re.M)
    assert commands
    for words in map(shlex.split, commands):
        done = csrforge(*words, *([] if words[0] == "info" else ["--device", device]))
        assert "34 vertices" in done.stdout + done.stderr
        if words[0] == "convert":
            assert done.stderr.partition("\n")[2] in readme


@pytest.fixture
def section(root):
    page = (root / "docs/command.md").read_text()
    return lambda command: page.split(f"\n## {command}\n")[1].split("\n## ")[0]


def flags_in(text):
    return set(re.findall(r"--[a-z-]+", text))


@pytest.mark.parametrize("command", ["convert", "stats", "info", "generate", "fetch"])
def test_the_page_and_the_help_name_the_same_flags(csrforge, section, command):
    in_help = flags_in(csrforge(command, "--help").stdout)
    assert in_help <= flags_in(section(command) + section("convert"))
    assert flags_in(" ".join(re.findall(r"^\| (.*?) \|", section(command), re.M))) <= in_help


@pytest.mark.parametrize("command", ["convert", "stats"])
def test_the_page_names_the_keys_of_the_summary(csrforge, section, command):
    words = ["-o", "g.csr", "--order-by=weight"] if command == "convert" else []
    (csrforge.folder / "a.csv").write_text("from,to,weight\n0,1,2\n")
    summary = json.loads(csrforge(command, "a.csv", *words, "--json", "--timings").stdout)

    def keys_of(name):
        table = section(name).split("| JSON key |")[1].split("\n\n")[0]
        return set(re.findall(r"`(\w+)`", " ".join(re.findall(r"^\| (.*?) \|", table, re.M))))

    assert keys_of(command) <= summary.keys() <= keys_of(command) | keys_of("convert")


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
    text = text.replace("Nodes: 34", "Nodes: 36").replace("Edges: 78", "Edges: 80")
    (tmp_path / "soc.txt.gz").write_bytes(gzip.compress(text.encode()))


@pytest.mark.usefixtures("download")
def test_benchmark_input(recipe, tmp_path):
    recipe("A SNAP download to a GAP input")
    assert struct.unpack_from("<?qq", (tmp_path / "soc.wsg").read_bytes()) == (False, 156, 34)
    assert (tmp_path / "soc.wsg.labels.txt").read_text().split()[:3] == ["33", "0", "32"]


@pytest.mark.usefixtures("download")
def test_table(recipe):
    assert recipe("A paper's table").endswith("| 2 | 34 | 4 | 45 | 0.2557 | 0.5389 |\n")


def test_larger_than_memory(recipe, csrforge, tmp_path):
    edges = "".join(f"{edge % 997} {edge % 991}\n" for edge in range(50_000))
    (tmp_path / "crawl.txt.gz").write_bytes(gzip.compress(edges.encode()))
    recipe("A graph larger than memory")
    csrforge("convert", "crawl.txt.gz", "-o", "unlimited.csr")
    assert (tmp_path / "crawl.csr").read_bytes() == (tmp_path / "unlimited.csr").read_bytes()
