import json
import os
import shlex
import subprocess
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from safetensors import safe_open
from safetensors.numpy import load_file

ROOT = Path(__file__).resolve().parents[2]


class Command:
    """The csrforge command, run in a test's own folder."""

    def __init__(self, folder):
        self.program = Path(os.environ.get("CSRFORGE_PROGRAM", ROOT / "build/release/bin/csrforge"))
        self.folder = folder

    def start(self, *words, **options):
        return subprocess.Popen([self.program, *map(str, words)], cwd=self.folder, **options)

    def __call__(self, *words, status=0, stdin="", **options):
        done = subprocess.run(
            [self.program, *map(str, words)],
            cwd=self.folder,
            input=stdin,
            capture_output=True,
            text=True,
            timeout=120,
            **options,
        )
        assert status in (None, done.returncode), done.stderr
        return done

    def files(self):
        return sorted(path.name for path in self.folder.iterdir())


@pytest.fixture
def csrforge(tmp_path):
    (tmp_path / "edges.txt").write_text("0 2\n2 1\n1 0\n0 1\n")
    return Command(tmp_path)


@pytest.fixture(scope="session")
def gpu_problem(tmp_path_factory):
    command = Command(tmp_path_factory.mktemp("probe"))
    words = ["generate", "road", "--edges", 1, "--device", "cuda", "-o", "probe.csr", "--quiet"]
    return command.start(*words, stderr=subprocess.PIPE, text=True).communicate()[1]


@pytest.fixture(params=["cpu", "cuda"])
def device(request, gpu_problem):
    if request.param == "cuda" and gpu_problem:
        (pytest.fail if "CSRFORGE_REQUIRE_GPU" in os.environ else pytest.skip)(gpu_problem)
    return request.param


@pytest.fixture
def root():
    return ROOT


class StoredGraph:
    """A .csr file, read without csrforge."""

    def __init__(self, path):
        with safe_open(path, "numpy") as file:
            self.meta = file.metadata()
        self.arrays = load_file(path)
        self.shape = (int(self.meta["num_sources"]), int(self.meta["num_destinations"]))

    @property
    def edges(self):
        """(source, destination[, weight]), sorted by the pair."""
        degrees = np.diff(self.arrays["offsets"])
        columns = [np.repeat(np.arange(len(degrees)), degrees), self.arrays["indices"]]
        if self.meta["rows"] == "destination":
            columns.reverse()
        if (weights := self.arrays.get("weights")) is not None:
            columns.append(weights if weights.ndim == 1 else weights[:, 0] + 1j * weights[:, 1])
        return sorted(zip(*(c.tolist() for c in columns), strict=True), key=lambda edge: edge[:2])

    @property
    def written_edges(self):
        """The edges with their labels, or else their vertex numbers, as text."""
        labels = self.labels() or range(max(self.shape))
        edges = [(str(labels[s]), str(labels[t]), *weight) for s, t, *weight in self.edges]
        return sorted(edges, key=lambda edge: edge[:2])

    def attribute(self, name):
        """One value for each entry. A category's values are its names."""
        values = self.arrays[f"attribute.{name}"].tolist()
        if self.meta.get(f"type.{name}") != "category":
            return values
        text = self.arrays[f"category_bytes.{name}"].tobytes()
        names = [text[a:b].decode() for a, b in pairwise(self.arrays[f"category_offsets.{name}"])]
        assert len(set(names)) == len(names)
        return [names[code] if code >= 0 else None for code in values]

    @property
    def content(self):
        """All that the file holds, but its version and the options that made it."""
        others = ("version", "options", "checksum.header")
        return {key: value for key, value in self.meta.items() if key not in others}

    def labels(self, side=""):
        if f"{side}label_bytes" not in self.arrays:
            return self.arrays[f"{side}labels"].tolist() if f"{side}labels" in self.arrays else None
        names = self.arrays[f"{side}label_bytes"].tobytes()
        return [names[a:b].decode() for a, b in pairwise(self.arrays[f"{side}label_offsets"])]


@pytest.fixture
def stored(tmp_path):
    return lambda name: StoredGraph(tmp_path / name)


@pytest.fixture
def convert(csrforge, device):
    """Writes `files`, converts the first, and gives the graph, or with `status` the message."""

    def run(files, options="", status=0):
        for name, content in files.items():
            data = content.encode() if isinstance(content, str) else content
            (csrforge.folder / name).write_bytes(data)
        words = [
            next(iter(files)),
            *shlex.split(options),
            "--device",
            device,
            "--json",
            "-o",
            "out.csr",
        ]
        done = csrforge("convert", *words, status=status)
        if status:
            return done.stderr
        graph = StoredGraph(csrforge.folder / "out.csr")
        graph.summary = json.loads(done.stdout)
        return graph

    return run
