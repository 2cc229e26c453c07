import os
import sys

import pytest

# Unoptimised and joined to be quick, and always in one place under the source, so ccache matches.
SETTINGS = [
    "-Ccmake.define.CSRFORGE_UNITY=TARGET",
    "-Ccmake.define.CSRFORGE_CUDA=OFF",
    "-Ccmake.build-type=None",
    "-Cbuild-dir=build/wheel",
]
USE = "import csrforge; print(csrforge.build([0, 2], [1, 1]).indices.tolist())"


def make_environment(run, python, folder):
    run(python, "-m", "venv", folder / "venv")
    return folder / "venv/bin"


def check_installed(run, programs):
    assert run(programs / "python", "-c", USE) == "[0, 2]\n"
    assert "CPU only" in run(programs / "csrforge", "--version")
    assert "wiki-Vote" in run(programs / "csrforge", "fetch", "--list")
    edges, graph = programs.parent / "edges.csv", programs.parent / "graph.csr"
    edges.write_text("from,to\nann,bo\n")
    run(programs / "csrforge", "convert", edges, "-o", graph)
    lookup = "import csrforge, sys; print(csrforge.load(sys.argv[1]).successors('ann'))"
    assert run(programs / "python", "-c", lookup, graph) == "['bo']\n"
    package = next(programs.parent.glob("lib/*/site-packages/csrforge"))
    assert {"py.typed", "_core.pyi", "_keywords.pyi"} <= {path.name for path in package.iterdir()}


def test_a_wheel(run, repository, tmp_path):
    programs = make_environment(run, sys.executable, tmp_path)
    run(programs / "pip", "wheel", "--no-deps", "-w", tmp_path, repository, *SETTINGS)
    run(programs / "pip", "install", next(tmp_path.glob("csrforge-*.whl")))
    check_installed(run, programs)


def test_a_git_url(run, repository, tmp_path):
    programs = make_environment(run, sys.executable, tmp_path)
    run(programs / "pip", "install", f"git+file://{repository}", *SETTINGS)
    check_installed(run, programs)


def test_a_checkout_under_the_other_python(run, root, repository, tmp_path):
    version = "3.11" if sys.version_info[:2] == (3, 12) else "3.12"
    if not (python := run(root / "scripts/find-python", version).strip()):
        (pytest.fail if "CI" in os.environ else pytest.skip)(f"there is no Python {version}")
    run("git", "clone", repository, tmp_path / "checkout")
    programs = make_environment(run, python, tmp_path)
    needs = ["igraph", "networkx", "polars", "pytest", "safetensors"]
    run(
        programs / "pip",
        "install",
        ".[distributed,pandas,progress,scipy]",
        *needs,
        *SETTINGS,
        cwd=tmp_path / "checkout",
    )
    check_installed(run, programs)
    # These use most of the module's calls. That build has no GPU for the tests to require.
    subjects = "dlpack", "graphs", "notebook", "primitives", "processes", "tables", "typed"
    run(
        "env",
        "-u",
        "CSRFORGE_REQUIRE_GPU",
        programs / "pytest",
        "-q",
        *(tmp_path / f"checkout/tests/python/test_{subject}.py" for subject in subjects),
    )
