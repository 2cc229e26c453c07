"""Data flows one way, so a folder includes only what stands below it."""

import re

# From the bottom up. The folders of one layer may not include each other.
LAYERS = [
    {"core"},
    {"primitives"},
    {"memory"},
    {"table"},
    {"graph"},
    {"ids"},
    {"stats"},
    {"prepare"},
    {"builder"},
    {"partition"},
    {"bytes"},
    {"text"},
    {"layout"},
    {"formats"},
    {"read"},
    {"write"},
    {"options"},
    {"jobs"},
]
HEIGHTS = {folder: height for height, folders in enumerate(LAYERS) for folder in folders}
SOURCES = {".cpp", ".hpp", ".cu", ".cuh"}


def sources(folder):
    return [path for path in folder.rglob("*") if path.suffix in SOURCES]


def included_folders(path):
    return set(re.findall(r'^#include "(\w+)/', path.read_text(), re.MULTILINE)) - {"csrforge"}


def test_every_folder_has_a_layer(root):
    assert {path.name for path in (root / "src").iterdir() if path.is_dir()} == set(HEIGHTS)


def test_no_folder_includes_one_above_it(root):
    upward = [
        f"{path.relative_to(root)} includes {other}/"
        for folder, height in HEIGHTS.items()
        for path in sources(root / "src" / folder)
        for other in included_folders(path) - {folder}
        if HEIGHTS[other] >= height
    ]
    assert upward == []


def test_the_public_headers_include_nothing_private(root):
    assert [path for path in sources(root / "include") if included_folders(path)] == []


def test_the_tests_mirror_the_library(root):
    others = {"cli", "fuzz", "golden", "packaging", "python", "support"}
    folders = {path.parts[-2] for path in (root / "tests").glob("*/*.?pp")}
    assert folders - others <= set(HEIGHTS)


def test_every_source_of_the_library_opens_with_its_purpose(root):
    assert [path for path in sources(root / "src") if not path.read_text().startswith("// ")] == []
