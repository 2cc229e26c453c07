"""Doing what a reader's error says gives the right graph.

Each case names the clause of the message to follow. The options are taken from that clause.
"""

import io
import json
import re
import shlex
from dataclasses import dataclass, field
from itertools import permutations

import numpy as np
import pytest

TRIANGLE = [("0", "2"), ("2", "1"), ("1", "0")]
NAMES = [("ann", "cy"), ("cy", "bo"), ("bo", "ann")]
PORTS = list(permutations([town + port for town in ("Ax", "By", "Cz", "Dw") for port in "ab"], 2))
BANNER = "%%MatrixMarket matrix coordinate "
WORDS = "names|compact|keep|none|first|edgelist|adjlist|matrix|int32|int64|float64"
VALUE = rf"\d+(?:x\d+)?|'[^']+'|{WORDS}"
OPTION = re.compile(rf"(--[a-z-]+)(?: ({VALUE})(?!\w))?")


def rows(form, edges=TRIANGLE):
    """Write each edge in a form where {s} and {t} are its ends, {n} counts and {k} is a kind."""
    return "".join(
        form.format(s=s, t=t, n=n, k=n * n % 3) + "\n" for n, (s, t) in enumerate(edges, 1)
    )


def weighted(edges, weight):
    return [(*edge, weight) for edge in edges]


def npy(array):
    data = io.BytesIO()
    np.save(data, array)
    return data.getvalue()


@dataclass
class Case:
    content: str | bytes
    # The first group is the clause to follow.
    clause: str
    edges: list = field(default_factory=lambda: TRIANGLE)
    name: str = "a.txt"
    given: str = ""
    # These are the values of options that the message leaves to the user.
    values: dict = field(default_factory=dict)
    beside: dict = field(default_factory=dict)


def offer(outcome):
    """Match the options that are offered for a reading."""
    return rf"pass (--(?:(?!pass ).)*?) for (?:the first edge )?{outcome}"


PASS = r"; pass (.*?)(?:, or | for |$)"
OR = r", or (.*)"
LEAVE_OUT = r"(leave .*out)"
FIRST_TWO = {"--source": "1", "--target": "2"}
MATRIX = BANNER + "pattern general\n3 3 3\n1 3\n3 2\n2 1\n"
BOTH_WAYS = [("0", "2"), ("2", "0")]

CASES = {
    # These ask which columns are the ends.
    "seconds": Case(rows("{n}.5 {s} {t}"), PASS),
    "start and end": Case("a,b,start,end\n" + rows("{s},{t},3,4{n}"), offer("'0' -> '2'")),
    "two pairs": Case(
        "town1,town2,port1,port2\n" + "".join(f"{s[:2]},{t[:2]},{s},{t}\n" for s, t in PORTS),
        offer("'[A-Z][a-z]'"),
        [(s[:2], t[:2]) for s, t in PORTS],
    ),
    "notes with blanks": Case(
        "a b at home\nb c away\n", OR, [("a", "b"), ("b", "c")], values=FIRST_TWO
    ),
    "ragged": Case("0 2 7 7\n2 1\n1 0 7\n", offer("'0' -> '2'")),
    "ragged lists": Case("0 2 1\n1 0\n", offer("adjacency"), [("0", "1"), ("0", "2"), ("1", "0")]),
    "square": Case(rows("{s} {t} 1 2 3 {n}", TRIANGLE * 2), offer("'0'"), TRIANGLE * 2),
    "bits": Case("0 1 0 0 1 1\n", offer("a matrix"), [("0", "1"), ("0", "4"), ("0", "5")]),
    "wide": Case(rows("{s} {t} 1 2 3 4 5"), OR),
    # These ask where the edges start.
    "counts": Case("3 2\n0 2\n2 1\n", offer("'0' -> '2'"), TRIANGLE[:2]),
    "counts are an edge": Case("3 2\n0 2\n2 1\n", offer("'3' -> '2'"), [("3", "2"), *TRIANGLE[:2]]),
    "cut short": Case("# Nodes: 3 Edges: 9\n" + rows("{s} {t}"), OR),
    "titles are edges": Case(
        "a b\nb c\n1 2\n", offer("'a' -> 'b'"), [("a", "b"), ("b", "c"), ("1", "2")]
    ),
    "second header": Case(
        "weight,target,source\nkg,id,id\n" + rows("7,{t},{s}"),
        offer("'0' -> '2'"),
        weighted(TRIANGLE, 7),
    ),
    "second header is an edge": Case(
        "from,to\na,b\n" + rows("{s},{t}"), offer("'a' -> 'b'"), [("a", "b"), *TRIANGLE]
    ),
    "twins are an edge": Case("hub1 hub2\nx y\n", offer("'hub1'"), [("hub1", "hub2"), ("x", "y")]),
    "twins are a header": Case("hub1 hub2\nx y\n", offer("'x'"), [("x", "y")]),
    "odd first line": Case("1.5\n" + rows("{s} {t}"), "no edge, (.*)"),
    # These ask how the rows are split.
    "aligning tabs": Case("0\t\t2\n2\t1\n1\t0\n", r"(pass --delimiter ' ')"),
    "colon": Case(rows("{s}:{t}"), PASS),
    "wrong separator": Case(rows("{s}\t{t}"), PASS, given="--delimiter ,"),
    "separator in an id": Case(
        rows("{s},{t},a b"),
        "(name the sep.*?),",
        given="--ids compact --delimiter ' '",
        values={"--delimiter": ","},
    ),
    # These ask what the ids are.
    "stray name": Case("from,to\nx,1\n" + rows("{s},{t}"), OR, [("x", "1"), *TRIANGLE]),
    "late name": Case("0 1\n1 x\n", OR, [("0", "1"), ("1", "x")]),
    "long id": Case(f"0 1\n1 {2**64}\n", OR, [("0", "1"), ("1", str(2**64))]),
    "mixed signs": Case(f"-1 {2**63}\n", PASS, [("-1", str(2**63))]),
    "mixed signs in two inputs": Case(
        "-1 0\n", PASS, [("-1", "0"), ("0", str(2**63))], given="b", beside={"b": f"0 {2**63}\n"}
    ),
    "named label": Case(
        rows("{s} {t}"), OR, given="--labels k --unknown append", beside={"k": "x\n"}
    ),
    "negative id": Case("0 -1\n", "(renumber.*)", [("0", "-1")], given="--ids keep"),
    "huge id": Case(f"0 {2**40}\n", "(renumber.*)", [("0", str(2**40))], given="--ids keep"),
    "negative id in an array": Case(
        npy(np.array([[0, -1]])), "(renumber.*)", [("0", "-1")], name="a.npy"
    ),
    "below the base": Case(rows("{s} {t}"), LEAVE_OUT, given="--base 1"),
    "past the vertices": Case(
        rows("{s} {t}"), "(raise .*?),", given="--vertices 2", values={"--vertices": "3"}
    ),
    "ids from 1": Case("1 3\n3 2\n2 1\n", OR, given="--vertices 3"),
    # These ask what kind of graph it is.
    "two directions": Case("from,to,type\n0,2,Undirected\n2,0,Directed\n", OR, BOTH_WAYS),
    "users and items": Case("userId,movieId\n0,2\n", OR, BOTH_WAYS, given="--symmetrize"),
    # These are about weights.
    "weight is text": Case("from,to,weight\n" + rows("{s},{t},x"), OR),
    "weight is too large": Case(
        "0 2 1e39\n",
        OR,
        [("0", "2", 1e39)],
        name="a.wel",
        given="--weight-type float32",
    ),
    "weight is beyond int32": Case(
        "0 2 3000000000\n", OR, [("0", "2", 3e9)], "a.wel", "--weight-type int32"
    ),
    "weight is beyond int64": Case(
        BANNER + f"unsigned-integer general\n3 3 1\n1 3 {2**63}\n", OR, [("0", "2", 2**63)]
    ),
    "infinite integer": Case(
        BANNER + "integer general\n3 3 1\n1 3 inf\n", OR, [("0", "2", np.inf)]
    ),
    "weights in one input": Case("0 2\n", OR, given="b.wel", beside={"b.wel": "2 1 5\n1 0 5\n"}),
    "values under pattern": Case(
        BANNER + "pattern general\n3 3 1\n1 3 7\n", OR, [("0", "2", 7)], values={"--weight": "3"}
    ),
    "weight by name": Case(
        BANNER + "real general\n3 3 1\n1 3 7\n",
        "(--weight takes)",
        [("0", "2", 7)],
        given="--weight cost",
        values={"--weight": "3"},
    ),
    "complex as real": Case(
        BANNER + "complex general\n3 3 1\n1 3 7 1\n",
        LEAVE_OUT,
        [("0", "2", 7 + 1j)],
        given="--weight-type int32",
    ),
    "part of hermitian": Case(
        BANNER + "complex hermitian\n3 3 1\n3 1 7 1\n",
        LEAVE_OUT,
        [("0", "2", 7 - 1j), ("2", "0", 7 + 1j)],
        given="--weight 3",
    ),
    "dynamic": Case("% asym dynamic\n1 3 1\n1 3 -1\n", PASS, [("0", "2", 1), ("0", "2", -1)]),
    # These are about the format.
    "no banner": Case("3 3 2\n2 1\n3 1\n", OR, [("1", "0"), ("2", "0")], name="a.mtx"),
    "not KONECT": Case(rows("{s} {t}"), OR, given="--input-format konect"),
    "not METIS": Case("from,to\n" + rows("{s},{t}"), OR, name="a.graph"),
    "raw pairs": Case(np.array(TRIANGLE).astype("<i4").tobytes(), "need (.*?) or"),
    "columns of a matrix": Case(MATRIX, LEAVE_OUT, given="--source 2"),
    "type of stored weights": Case(
        "from,to,weight\n0,2,0.5\n",
        LEAVE_OUT,
        [("0", "2", 0.5)],
        name="a.csr",
        given="--weight-type int32",
    ),
    "ids of stored labels": Case(
        "from,to\n" + rows("{s},{t}", NAMES), LEAVE_OUT, NAMES, name="a.csr", given="--ids compact"
    ),
    "vertices of a matrix": Case(MATRIX, LEAVE_OUT, given="--vertices 2"),
}


def options_of(words):
    """Pair each flag with its value, if it has one. Other words are further inputs."""
    options, flag = {}, None
    for word in words:
        if word.startswith("--") or flag is None:
            options[word], flag = [], word if word.startswith("--") else None
        else:
            options[flag], flag = [word], None
    return options


def follow(case, message):
    """Give the options that a user has after doing what the clause says."""
    found = re.search(case.clause, message)
    assert found, message
    options = options_of(shlex.split(case.given))
    if found[1].startswith("leave"):
        return {flag: value for flag, value in options.items() if flag not in message}
    advised = OPTION.findall(found[1])
    assert advised, message
    for flag, value in advised:
        options[flag] = shlex.split(value or case.values.get(flag, ""))
    return options


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_following_the_advice_gives_the_graph(csrforge, stored, device, case):
    for name, content in {case.name: case.content, **case.beside}.items():
        data = content.encode() if isinstance(content, str) else content
        (csrforge.folder / name).write_bytes(data)
    if case.name.endswith(".csr"):
        csrforge("convert", "-", "-o", case.name, stdin=case.content)
    command = ["convert", "-o", "g.csr", "--device", device, "--json", case.name]
    message = csrforge(*command, *shlex.split(case.given), status=1).stderr.splitlines()[0]

    words = [word for flag, value in follow(case, message).items() for word in (flag, *value)]
    assert json.loads(csrforge(*command, *words).stdout)["warnings"] == []
    # A case gives the weights where they matter.
    found = [edge[: len(case.edges[0])] for edge in stored("g.csr").written_edges]
    assert found == sorted(case.edges, key=lambda edge: edge[:2]), message
