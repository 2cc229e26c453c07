"""These tests install the project as users do. What they compile again is for the CPU only."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def run(tmp_path_factory):
    base = tmp_path_factory.getbasetemp()
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | {
        # Make compiles in each target's own folder, so a subproject's commands are those of pip.
        "CMAKE_GENERATOR": "Unix Makefiles",
        "CMAKE_BUILD_PARALLEL_LEVEL": str(len(os.sched_getaffinity(0))),
        # The ways of installing then compile the library only once between them.
        "CMAKE_CXX_COMPILER_LAUNCHER": "ccache",
        "CXX": "c++",
        "CCACHE_BASEDIR": str(base),
        "CCACHE_DIR": str(ROOT / "build/ccache"),
        # Versions of CMake put this flag in different places, and pip may bring its own version.
        "CCACHE_IGNOREOPTIONS": "-std=c++20",
        "TMPDIR": str(base),
    }

    def output_of(*words, cwd=base):
        words = list(map(str, words))
        done = subprocess.run(words, cwd=cwd, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, (done.stdout + done.stderr)[-4000:]
        return done.stdout

    return output_of


@pytest.fixture(scope="session")
def repository(run, tmp_path_factory):
    """A git repository of the tree as it stands."""
    folder = tmp_path_factory.mktemp("repository")
    names = run("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in names.splitlines():
        if (ROOT / name).exists():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    run("git", "init", "-b", "main", cwd=folder)
    run("git", "add", ".", cwd=folder)
    run("git", "-c", "user.name=tests", "-c", "user.email=", "commit", "-m", "Snapshot", cwd=folder)
    return folder
