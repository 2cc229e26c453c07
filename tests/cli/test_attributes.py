"""Attributes, tests of edges, and their way back out."""

import json

import numpy as np
import pandas as pd
import pytest

TABLE = """source,target,weight,when,kind,count
ann,bo,1.5,2023-03-01T10:00:00+01:00,likes,7
ann,cy,2,2021-01-31,=1+1,-2
bo,ann,3,2022-12-31 23:59:59.25,likes,9007199254740993
"""
ALL = "--attribute when --attribute kind --attribute n=count"


def microseconds(text):
    return pd.Timestamp(text).as_unit("us").asm8.view("i8")


@pytest.mark.parametrize("version", [2, 3])
def test_the_golden_files_open_whole(convert, csrforge, root, version):
    golden = root / f"tests/golden/version{version}.csr"
    graph = convert({"old.csr": golden.read_bytes()}, "--rows source --order-by when")
    assert graph.attribute("kind") == ["=1+1", "likes", "likes"]
    assert graph.attribute("n") == [-2, 7, 2**53 + 1]
    times = ["2021-01-31", "2023-03-01T09:00", "2022-12-31T23:59:59.25"]
    assert graph.attribute("when") == list(map(microseconds, times))
    convert({"a.csv": TABLE}, f"{ALL} --rows source --order-by when")
    assert version < 3 or (csrforge.folder / "out.csr").read_bytes() == golden.read_bytes()
    info = json.loads(csrforge("info", golden, "--json", "--verify").stdout)
    assert (info["version"], info["order"], info["order_by"]) == (version, "attribute", "when")
    assert info["attributes"] == {"kind": "category", "n": "int64", "when": "time"}


def test_a_column_that_is_only_tested_is_not_stored(convert):
    graph = convert({"a.csv": TABLE}, "--where 'count > 9007199254740992'")
    assert graph.written_edges == [("bo", "ann", 3)]
    assert not [name for name in graph.arrays if name.startswith("attribute")]
    assert (graph.shape, graph.summary["edges_filtered"]) == ((3, 3), 2)


@pytest.mark.parametrize(
    ("first", "later", "words"),
    [
        ("1", "1.5", "float64"),
        ("1", "many", "category"),
        ("1.5", "n.a.", "category"),
        ("2023-01-01", "2023-02-30", "time"),
        ("2023-01-01", "01/02/2023", "ISO 8601"),
        ("1", "007", "category"),
        ("1.5", "9007199254740993", "int64"),
        ("2023-01-01", "2023-01-01T00:00:00.000000001", "x:time"),
        ("2023-01-01", "2023-01-01T00:00Z", "has a zone"),
        ("2023-01-01T00:00+01", "2023-01-01", "has no zone"),
    ],
)
def test_a_value_that_does_not_fit_is_named_with_its_line(convert, first, later, words):
    text = "source,target,x\n" + f"0,1,{first}\n" * 5000 + f"1,2,{later}\n"
    message = convert({"a.csv": text}, "--attribute x", status=1)
    assert "a.csv:5002:" in message
    assert words in message


@pytest.mark.parametrize(
    ("options", "status", "words"),
    [
        ("--where 'wen < 3'", 1, "'when'"),
        ("--where 'when = 3'", 2, "COLUMN OP VALUE"),
        ("--where 'when < soon'", 1, "ISO 8601"),
        ("--where 'kind < b'", 1, "== and !="),
        ("--attribute kind --order-by kind", 1, "category"),
        ("--order-by when", 1, "--attribute"),
        ("--attribute when --order-by when --order input", 2, "contradict"),
        ("--attribute weight=count", 2, "weight"),
        ("--attribute count:int16", 1, "int32"),
        ("--attribute 6:int16", 2, "int32"),
        (" ".join(f"--attribute a{n}=count" for n in range(257)), 2, "256"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_options_are_refused(convert, options, status, words):
    assert words in convert({"a.csv": TABLE}, options, status=status)


@pytest.mark.parametrize("date", ["01/02/2023", "1 Mar 2023 10:00", '"March 1, 2023"'])
def test_a_date_in_another_spelling_is_kept_as_text(convert, date):
    graph = convert({"a.csv": f"source,target,when\n0,1,{date}\n"}, "--attribute when")
    assert graph.attribute("when") == [date.strip('"')]


def test_a_date_and_its_time_of_day_may_be_two_fields(convert):
    text = "0 1 2020-01-02 03:04:05\n1 2 2020-01-03\n"
    graph = convert({"a.txt": text}, "--source 1 --target 2 --attribute 3")
    assert graph.attribute("column_3") == [
        microseconds("2020-01-02 03:04:05"),
        microseconds("2020-01-03"),
    ]


@pytest.mark.parametrize("output", ["g.csv", "g.tsv", "g.csv.gz"])
def test_a_table_that_was_written_reads_back_as_the_same_graph(convert, csrforge, stored, output):
    convert({"a.csv": TABLE}, ALL)
    csrforge("convert", "out.csr", "--exact-labels", "-o", output)
    kept = [f"--attribute={name}" for name in ("when", "kind", "n")]
    csrforge("convert", output, *kept, "-o", "again.csr")
    assert stored("again.csr").content == stored("out.csr").content


def test_standard_output_gets_a_table_that_no_spreadsheet_runs(convert, csrforge):
    convert({"a.csv": TABLE}, ALL)
    lines = csrforge("convert", "out.csr", "-o", "-", "--output-format=csv").stdout.splitlines()
    assert lines[0] == "source,target,weight,kind,n,when"
    assert lines[2] == "ann,cy,2.0,'=1+1,-2,2021-01-31T00:00:00Z"


def test_other_formats_get_files_beside_them_whatever_the_names(csrforge):
    (csrforge.folder / "a.csv").write_text(TABLE)
    csrforge("convert", "a.csv", "--attribute=../up=when", "--attribute=kind", "-o", "g.mtx")
    times = np.load(csrforge.folder / "g.mtx...%2Fup.npy")
    assert times[1] == np.datetime64("2021-01-31", "us")
    names = (csrforge.folder / "g.mtx.kind.categories.txt").read_text().split()
    assert [names[code] for code in np.load(csrforge.folder / "g.mtx.kind.npy")] == [
        "likes",
        "=1+1",
        "likes",
    ]
