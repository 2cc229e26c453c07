"""The command on typed graphs. Version 3 wrote the golden ones, and they must open for good."""

import json

import pytest

TABLES = {
    "users.csv": "id,joined,team\nbo,2020-01-31,red\ncy,,\nann,2021-02-03,blue\n",
    "buys.csv": "user,item,time\nann,70,5\nbo,70,3\nann,9,4\n",
    "shop.toml": """vertices.user = {table = "users.csv", attribute = ["joined", "team"]}
vertices.item = {}
[[edges]]
type = "user:buys:item"
table = "buys.csv"
attribute = "time"
order_by = "time"
reverse = "bought_by"
""",
}


@pytest.fixture(autouse=True)
def _tables(csrforge):
    for name, text in TABLES.items():
        (csrforge.folder / name).write_text(text)


@pytest.mark.parametrize("name", ["typed-version3.csr", "typed-shards-version3"])
def test_the_golden_graphs_open_whole(csrforge, root, stored, device, name):
    golden = root / "tests/golden" / name
    assert json.loads(csrforge("info", golden, "--json", "--verify").stdout)["verified"]
    for path in (golden, "shop.toml"):
        csrforge(
            "convert", path, "--edge-type=item:bought_by:user", "-o", "g.csr", "--device", device
        )
        graph = stored("g.csr")
        assert (graph.labels("source_"), graph.labels("destination_")) == (
            [9, 70],
            ["bo", "cy", "ann"],
        )
        assert (graph.edges, graph.attribute("time")) == ([(0, 2), (1, 0), (1, 2)], [3, 4, 5])
        assert graph.arrays["destination_attribute.team"].tolist() == [1, -1, 0]
        assert graph.arrays["destination_attribute.joined"][1:].tolist() == [
            -(2**63),
            1612310400 * 10**6,
        ]


def test_info_and_stats_list_the_relations(csrforge, device):
    done = csrforge("convert", "shop.toml", "-o", "shop.csr", "--device", device)
    for printed in (
        done.stderr,
        csrforge("info", "shop.csr").stdout,
        csrforge("stats", "shop.csr").stdout,
    ):
        assert "user:buys:item" in printed
        assert "item:bought_by:user" in printed.replace("\\", "")
    one = csrforge(
        "stats", "shop.toml", "--edge-type=user:buys:item", "--json", "--per-vertex=v.csv"
    )
    assert json.loads(one.stdout)["out_degree"]["top"][0]["label"] == "ann"
    assert "2021-02-03" in (csrforge.folder / "v.csv").read_text()


def test_no_output_replaces_a_table_of_the_schema(csrforge):
    csrforge("convert", "shop.toml", "--edge-type=user:buys:item", "-o", "buys.csv", status=2)
    assert (csrforge.folder / "buys.csv").read_text() == TABLES["buys.csv"]


def test_standard_output_drops_no_attribute_of_the_vertices(csrforge):
    words = ["convert", "shop.toml", "--edge-type=user:buys:item", "--output-format=csv"]
    done = csrforge(*words, "-o", "-", status=1)
    assert (done.stdout, "name a file" in done.stderr) == ("", True)
    csrforge(*words, "-o", "g.csv")
    assert "g.csv.team.vertices.npy" in csrforge.files()
