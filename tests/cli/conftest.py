import os
import subprocess
from pathlib import Path

import pytest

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
        assert done.returncode == status, done.stderr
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
