import os
import re
import subprocess
import tarfile

import networkx as nx
import pytest

CONSUMER = """
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES CXX)
{}
file(GLOB sources *.cpp)
foreach(source ${{sources}})
  get_filename_component(name ${{source}} NAME_WE)
  add_executable(${{name}} ${{source}})
  target_link_libraries(${{name}} PRIVATE csrforge::csrforge)
endforeach()
"""


@pytest.fixture(scope="module")
def prefix(run, root, tmp_path_factory):
    """Installed, and then moved."""
    folder = tmp_path_factory.mktemp("installed")
    run("cmake", "--install", root / "build/release", "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


@pytest.fixture(scope="module")
def examples(run, root, prefix, tmp_path_factory):
    folder = tmp_path_factory.mktemp("examples")
    run("cmake", "-S", root / "examples", "-B", folder, f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", folder)
    return folder


@pytest.fixture
def karate(root):
    path = root / "datasets/karate.txt"
    return path, nx.read_edgelist(path, create_using=nx.DiGraph, nodetype=int)


@pytest.fixture
def gpu(prefix, karate):
    words = [prefix / "bin/csrforge", "stats", karate[0], "--device=cuda", "--quiet"]
    if problem := subprocess.run(words, capture_output=True, text=True).stderr:
        (pytest.fail if "CSRFORGE_REQUIRE_GPU" in os.environ else pytest.skip)(problem)


def build_snippets(run, root, folder, finding, *options):
    """Builds the docs' C++ in a project that gets csrforge by `finding`, and runs it."""
    snippets = re.findall(r"```cpp\n(.*?)```", (root / "docs/library.md").read_text(), re.S)
    assert snippets
    for number, snippet in enumerate(snippets):
        (folder / f"snippet{number}.cpp").write_text(snippet)
    (folder / "CMakeLists.txt").write_text(CONSUMER.format(finding))
    if not (folder / "datasets").exists():
        (folder / "datasets").symlink_to(root / "datasets")
    run("cmake", "-S", ".", "-B", "build", *options, cwd=folder)
    run("cmake", "--build", "build", cwd=folder)
    for number, snippet in enumerate(snippets):
        assert (
            run(f"build/snippet{number}", cwd=folder) == re.search(r"// prints (\w+)", snippet)[1]
        )


def test_find_package_needs_only_cxx(run, root, prefix, tmp_path):
    build_snippets(
        run, root, tmp_path, "find_package(csrforge 0.3 REQUIRED)", f"-DCMAKE_PREFIX_PATH={prefix}"
    )


def test_a_subproject_builds_only_the_library(run, root, repository, tmp_path):
    source = tmp_path / "csrforge"
    fetching = f"""include(FetchContent)
        FetchContent_Declare(csrforge GIT_REPOSITORY file://{repository} GIT_TAG main
                             SOURCE_DIR {source} ${{placing}})
        FetchContent_MakeAvailable(csrforge)"""
    options = [
        f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON"
        for name in ("boost_program_options", "CURL", "GTest", "benchmark")
    ]
    options += ["-DCSRFORGE_CUDA=OFF", "-DCSRFORGE_UNITY=TARGET"]
    (tmp_path / "CMakeLists.txt").write_text(CONSUMER.format(fetching))
    run("cmake", "-S", ".", "-B", "fetching", *options, cwd=tmp_path)
    # The library builds where pip builds it, relative to the source, so that ccache matches.
    options += [
        f"-DFETCHCONTENT_SOURCE_DIR_CSRFORGE={source}",
        f"-Dplacing=BINARY_DIR;{source}/build/wheel",
    ]
    for finding in (fetching, f"add_subdirectory({source} {source}/build/wheel)"):
        build_snippets(run, root, tmp_path, finding, *options)


def test_only_the_api_and_what_the_front_ends_call_is_exported(run, root, prefix):
    headers = "".join(header.read_text() for header in prefix.glob("include/csrforge/**/*.h*"))
    assert "CSRFORGE_EXPORT" not in headers
    private = (header.read_text() for header in root.glob("src/**/*.hpp"))
    headers += "".join(
        text for text in private if re.search("CSRFORGE_EXPORT|visibility push", text)
    )
    library = next(prefix.glob("lib*/**/libcsrforge.so"))
    symbols = run("nm", "-DC", "--defined-only", "--format=just-symbols", library).splitlines()
    names = {re.match(r"(?:[\w ]+ for )?([\w:~]+)", symbol)[1] for symbol in symbols}
    assert "csrforge::build_csr" in names
    for name in names:
        assert name.startswith(("csrforge::", "csrforge_"))
        assert all(re.search(rf"\b{word}\b", headers) for word in re.findall(r"\w+", name)), name


def test_cpack_makes_a_tarball_and_a_deb(run, root, tmp_path):
    run("cpack", "--config", root / "build/release/CPackConfig.cmake", "-B", tmp_path)
    with tarfile.open(next(tmp_path.glob("*.tar.gz"))) as archive:
        assert any(name.endswith("/csrforgeConfig.cmake") for name in archive.getnames())
    package = next(tmp_path.glob("*.deb"))
    assert "libisal" in run("dpkg-deb", "--field", package, "Depends")
    run("dpkg-deb", "--extract", package, tmp_path / "root")
    assert run(tmp_path / "root/usr/bin/csrforge", "--version").startswith("csrforge ")


def test_the_recipe_for_bfs(run, root, prefix, karate, tmp_path):
    recipe = (root / "docs/recipes.md").read_text().split("## A breadth-first search")[1]
    commands = re.search(r"```sh\n(.*?)```", recipe, re.S)[1]
    printed = run("env", f"PREFIX={prefix}", f"BUILD={tmp_path}", "bash", "-ec", commands, cwd=root)
    layers = nx.bfs_layers(karate[1].to_undirected(), 0)
    expected = [f"{distance}: {len(layer)}" for distance, layer in enumerate(layers)]
    assert printed.splitlines()[-len(expected) :] == expected
    assert run(tmp_path / "bfs", karate[0]).splitlines() == expected


@pytest.fixture
def with_pkg_config(run, prefix, tmp_path):
    folder = next(prefix.glob("lib*/**/pkgconfig"))
    variables = (
        f"PKG_CONFIG_PATH={folder}",
        f"LD_LIBRARY_PATH={folder.parent}",
        f"PATH={prefix}/bin:{os.environ['PATH']}",
    )
    return lambda commands: run("env", *variables, "bash", "-ec", commands, cwd=tmp_path)


def test_the_c_example_builds_with_make(with_pkg_config, run, root, karate, tmp_path):
    strict = "cc -std=c99 -Wall -Wextra -Wpedantic -Werror"
    with_pkg_config(f"make -f {root}/examples/Makefile VPATH={root}/examples CC='{strict}'")
    assert int(run(tmp_path / "reach", karate[0])) == len(nx.descendants(karate[1], 0)) + 1


def test_the_guides_program(with_pkg_config, root, tmp_path):
    page = (root / "docs/guide.md").read_text()
    (tmp_path / "paid.cpp").write_text(re.search(r"```cpp\n(.*?)```", page, re.S)[1])
    with_pkg_config(
        "".join(re.findall(r"```sh\n(.*?)```", page, re.S)) + re.search(r"`(c\+\+ .*?)`", page)[1]
    )
    assert with_pkg_config("./a.out") == re.search(r"// prints (\w+)", page)[1]


def test_older_cxx_gets_one_error_and_the_c_header(prefix):
    for header in prefix.glob("include/csrforge/*.h*"):
        words = [
            "c++",
            "-std=c++17",
            "-fsyntax-only",
            f"-I{prefix}/include",
            "-include",
            header,
            "-xc++",
            "/dev/null",
        ]
        errors = re.findall(
            r"error: .*", subprocess.run(words, capture_output=True, text=True).stderr
        )
        assert ["C++20" in error for error in errors] == [True] * (header.suffix == ".hpp"), header


def test_the_man_page_and_the_completions_are_installed(prefix):
    for name in (
        "man/man1/csrforge.1",
        "bash-completion/completions/csrforge",
        "zsh/site-functions/_csrforge",
    ):
        assert "symmetrize" in (prefix / "share" / name).read_text()


@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_pagerank(run, examples, karate, device, request):
    if device == "cuda":
        request.getfixturevalue("gpu")
    expected = nx.pagerank(karate[1], tol=1e-12)
    ranks = map(float, run(examples / "pagerank", karate[0], device).split())
    assert dict(enumerate(ranks)) == pytest.approx(expected)


def test_spmv(run, examples, karate, gpu):
    sums = map(float, run(examples / "spmv", karate[0]).split())
    assert dict(enumerate(sums)) == {v: sum(karate[1].predecessors(v)) for v in karate[1]}
