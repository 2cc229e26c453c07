"""Each way of writing a graph as plain text is read rightly with no options, or refused by name."""

import io
import random
import re
import zipfile

import pytest

NUMBERS = [("0", "2"), ("2", "1"), ("1", "0")]
NAMES = [("ann", "cy"), ("cy", "bo"), ("bo", "ann")]
TREES = ["ash", "bay", "box", "elm", "fir", "larch", "oak", "willow", "yew"]
GROVE = [tuple(random.Random(n).sample(TREES, 2)) for n in range(30)]


def rows(form, edges=NUMBERS):
    """Write each edge in a form where {s} and {t} are its ends, {n} counts and {k} is a kind."""
    return "".join(
        form.format(s=s, t=t, n=n, k=n * n % 3) + "\n" for n, (s, t) in enumerate(edges, 40)
    )


def random_edges(count, vertices, first=0):
    draw = random.Random(1).sample
    return [tuple(map(str, draw(range(first, first + vertices), 2))) for _ in range(count)]


def pairs(graph):
    return [edge[:2] for edge in graph.written_edges]


def short(value):
    return re.sub(r"\W+", "_", value[:30]) if isinstance(value, str) else ""


def zipped(*names):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name in names:
            archive.writestr(name, "0 1\n")
    return data.getvalue()


MANY = random_edges(400, 300)


@pytest.mark.parametrize(
    ("top", "form", "edges"),
    [
        # The names of the columns decide.
        ("~id,~from,~to,~label\n", "{n},{s},{t},road", NUMBERS),
        (":START_ID(Town),since,:END_ID(Town)\n", "{s},{n},{t}", NUMBERS),
        ("targetID,sourceID\n", "{t},{s}", NUMBERS),
        ("n,sourceid,targetid\n", "{n},{s},{t}", NUMBERS),
        ("# DstNId\tSrcNId\n", "{t}\t{s}", NUMBERS),
        ("SEATS,ORIGIN,DEST\n", "{n},{s},{t}", NAMES),
        ("subject,predicate,object\n", "{s},knows,{t}", NAMES),
        ("start_time,end_time,sender,recipient\n", "{n},{n},{s},{t}", NUMBERS),
        ("from,to,sender,receiver\n", "2020-01-02,2020-01-03,{s},{t}", NAMES),
        ("line,bus0,bus1\n", "L{n},{s},{t}", NAMES),
        ("u,v,origin,dest\n", "{s},{t},x,y", NUMBERS),
        ("a,b,source_type,target_type\n", "{s},{t},5,6", NUMBERS),
        ("day,target,source,from_id,to_id\n", "{n},{t},{s},7,8", NUMBERS),
        ("from_id,from_name,to_id,to_name\n", "{s},v{s},{t},v{t}", NUMBERS),
        ("a,b,start_year,end_year\n", "{s},{t},1995,1990", NUMBERS),
        ("a,b,start,end\n", "{s},{t},1990,1995", NUMBERS),
        ("a,b,from_x,to_x\n", "{s},{t},0.5,1.5", NUMBERS),
        ("a,b,from_page,to_page\n", "{s},{t},,", NUMBERS),
        ("a,b,f1,f2\n", "{s},{t},5,6", NUMBERS),
        ("who,whom,start,end\n", "{s},{t},2020-01-02,2020-01-03", NAMES),
        ("tail,head,capacity\n", "{s},{t},9", NUMBERS),
        ("tail,head,relation\n", "{t},{s},9", NUMBERS),
        ("kind,size,user1,user2\n", "7,8,{s},{t}", NUMBERS),
        ("time,i,j\n", "{n},{s},{t}", NUMBERS),
        # The values decide.
        ("year,p,q,n\n", "200{k},{s},{t},{n}", GROVE),
        ("link_no,a,b\n", "{n},{s},{t}", NUMBERS),
        (",a,b\n", "{n},{s},{t}", NUMBERS),
        ("", "2021-03-04T10:{n}:00,{s},{t}", NUMBERS),
        ("", "3/4/2021 10:{n}:00 {s} {t}", NUMBERS),
        ("", "10820409{n} {s} {t}", NUMBERS),
        ("", "e {s} {t}", NUMBERS),
        ("", "{s} -> {t}", NUMBERS),
        ("", "{s}\tkind{k}\t{t}", NUMBERS),
        ("", "{s} likes{k} {t}", NAMES),
        ("", "{s} grows_in {t}", [("oak", "park")]),
        ("", "{s} {k} {t}", MANY),
        ("", "1 {s} {t}", MANY),
        ("", "{n}00 {s} {t}", random_edges(60, 18, 12)),
        ("", "{s} {t} {n}", NAMES),
        ("", "{s} {t} 5 {n}", [*NUMBERS, ("3", "0")]),
        ("", "{s} {t} {n}", sorted(random_edges(900, 100), key=lambda edge: int(edge[0]))),
        ("", "{s} {t} {n}", [("0", str(target)) for target in range(1, 900)]),
        ("", "{s} {t} 4", [(str(n // 2), f"item{n}") for n in range(9)]),
        # The first row is a header, a title or an edge.
        ("mentor,pupil\n", "{s},{t}", GROVE),
        ("who,whom\n", "{s},{t}", NAMES),
        ("V1,V2\n", "{s},{t}", NAMES),
        ("host_a host_b\n", "{s} {t}", NAMES),
        ("Gene1,Gene2,Type\n", "{s},{t},+", NAMES),
        ("#Interactor A\tInteractor B\tMethod\n", "{s}\t{t}\tx|y", NAMES),
        ("0,1\n", "{s},{t}", NAMES),
        (",0,1\n", "{n},{s},{t}", NUMBERS),
        ('"from" "to" "weight"\n', '"{n}" {s} {t} 7', NUMBERS),
        ("a,b,features\n", "{s},{t},0.1,0.2,0.3", NUMBERS),
        ("Links\nsrc_id,dst_id\n", "{s},{t}", NAMES),
        ("Report,,\n,,\nfrom,to,weight\n", "{s},{t},2", NAMES),
        ("The origin dest pairs\n", "{s} {t}", NUMBERS),
        ("<NODES> 3\n<END>\n\n~\tinit_node\tterm_node\t;\n", "\t{s}\t{t}\t;", NUMBERS),
        ("source,target\n", "{s},{t}", [("node1", "node2"), ("node2", "node3")]),
        ("", "{s},{t}", GROVE),
        ("", "{s} {t}", [("u", "v"), ("v", "w")]),
        ("", "{s} {t}", [("a", "b"), ("u", "v"), ("c", "d")]),
        ("", "{s} {t}", [("user1", "user2"), ("user3", "user4")]),
        ("", "{s} {t}", [("CDK1", "CDK2"), ("TP53", "MDM2")]),
        ("", "{s} {t}", [("1", "0"), ("0", "1")]),
        ("", "{s},{t}", [("#ash", "#elm"), ("#elm", "fir")]),
        # The separator is the one that fits.
        ("source;target;amount\n", "{s};{t};1,5", NAMES * 50),
        ("", "{s};{t};1,5", NAMES),
        ("source|target\n", "{s}|{t}", [("Lee, A", "Roe"), ("Lee, B", "Roe")]),
        ("source,target,note\n", '{s},{t},"1 2\n3 4"', NAMES),
        ("source target\n", "{s}, {t}", NUMBERS),
        ("", "{s}\t{t} 7", NUMBERS),
        ("", "{s}::{t}::4::12:30", NUMBERS),
        ("source::target\n", "{s}::{t}", [("a:b", "c"), ("c", "d:e")]),
        ("", "{s}\t{t}", [("Gene::A", "Gene::B"), ("Gene::1", "Gene::2")]),
        ("", "{s} {t}", [("(0,0)", "(0,1)")]),
        ("", "{s} {t} {{}}", [("graph", "b"), ("b", "c")]),
        ("", "{s} {t} {{'weight': {n}, 'note': \"it's\"}}", NAMES),
        ("", "{s},{t},{{'a': {n}, 'b': 2}}", NUMBERS),
        # Ids stay as they are written.
        ("source,target\n", "{s},{t}", [("007", "7"), ("0100", "007")]),
        ("source,target\n", '"{s}","{t}"', [(" a", "a"), ("a ", " 7")]),
        ("", "{s} {t}", [(str(10**21), str(10**21 + 1))]),
        (
            "",
            "{s} {t}",
            [("1", "2"), ("2", "ann"), ("3", "bo"), ("3", "cy"), ("3", "1"), ("1", "3")],
        ),
    ],
    ids=short,
)
def test_the_ends_are_found(convert, top, form, edges):
    graph = convert({"a.txt": top + rows(form, edges)})
    assert pairs(graph) == sorted(edges)
    assert graph.summary["warnings"] == []


@pytest.mark.parametrize(
    ("text", "options", "weights", "attributes"),
    [
        ("0 1 0.25\n", "", [0.25], {}),
        ("0 1 0.25\n", "--weight none", None, {}),
        ("0 1 2 9\n", "", [2], {}),
        ("0 1 2 1082040940\n", "", [2], {"time": [1082040940]}),
        ("0 1 1082040940\n", "", None, {"time": [1082040940]}),
        ("0 1 1082040940\n", "--weight none", None, {}),
        (f"0 1 {2**53 + 1}\n", "", None, {"column_3": [2**53 + 1]}),
        ("from,to,cost\n0,1,1.5\n", "", [1.5], {}),
        ("from,to,zing\n0,1,3\n", "", [3], {}),
        ("from,to,line,note,distance_km\n0,1,4,x,1.5\n", "", [1.5], {}),
        ("from,to,cost,length\n0,1,4,1.5\n", "", None, {}),
        ("from,to,cost,Weight:Double\n0,1,4,1.5\n", "", [1.5], {}),
        ("from,to,cost,length\n0,1,4,1.5\n", "--where 'cost > 1'", [1.5], {}),
        ("from,to,cost,day\n0,1,4,7\n", "--attribute day", None, {"day": [7]}),
        ("from,to,cost,day,kind\n0,1,4,7,x\n", "--attribute all", [4], {"day": [7], "kind": ["x"]}),
        ("from,to,year\n0,1,1999\n", "", None, {"year": [1999]}),
        ("from,to,type\n0,1,2\n", "", None, {"type": [2]}),
        ("from,to,order_id\n0,1,77\n", "", None, {"order_id": [77]}),
        ("id,from,to,zing\n0,0,1,3\n1,1,2,5\n", "", [3, 5], {}),
        ("from,to,when:float\n0,1,7\n", "--attribute when:float", None, {"when:float": [7]}),
        ("ash likes elm\nelm shades fir\n", "", None, {"column_2": ["likes", "shades"]}),
        ("0 1 {}\n1 2 {'k': {'weight': 9}, 'weight': np.float64(2.5)}\n", "", [1, 2.5], {}),
        ("0 1 {'note': \"'weight': 9\", 'weight': 3}\n", "", [3], {}),
    ],
    ids=short,
)
def test_the_values_that_are_kept(convert, text, options, weights, attributes):
    graph = convert({"a.txt": text}, options)
    kept = [name[10:] for name in graph.arrays if name.startswith("attribute.")]
    assert ([edge[2] for edge in graph.edges] if "weights" in graph.arrays else None) == weights
    assert {name: graph.attribute(name) for name in kept} == attributes


@pytest.mark.parametrize(
    ("text", "options", "shape", "base", "labels"),
    [
        ("4 3\n0 1\n1 2\n2 3\n", "", (4, 4), 0, None),
        ("4 3\n1 2\n2 3\n3 4\n", "", (4, 4), 1, None),
        ("6\n3\n0 1\n1 2\n2 3\n", "", (6, 6), 0, None),
        ("5 4 0\n0 1 9\n1 2 9\n2 3 9\n3 0 9\n3 1 9\n", "", (4, 4), 0, None),
        ("p tw 3 2\nc note\n1 2\n2 3\n", "", (3, 3), 1, None),
        ("3 4 2\n1 4\n2 1\n", "", (3, 4), 1, None),
        ("3\n0 1\n1 0\n0 1\n", "", (2, 2), 0, None),
        ("# Nodes: 5 Edges: 2\n0 1\n1 2\n", "", (5, 5), 0, None),
        ("# 5 vertices, 2 edges\n1 5\n1 2\n", "", (5, 5), 1, None),
        ("# Nodes: 3 Edges: 2\n10 30\n30 20\n", "", (3, 3), 0, [10, 20, 30]),
        ("# Nodes: 3 Edges: 2\n0 3\n3 2\n", "", (3, 3), 0, [0, 2, 3]),
        ("# Nodes: 3 Edges: 2\n10 30\n30 20\n", "--ids keep", (31, 31), 0, None),
        ("# the 9 nodes of most degree\n0 1\n", "", (2, 2), 0, None),
        ("1 2\n2 3\n", "", (4, 4), 0, None),
    ],
    ids=short,
)
def test_the_vertices_that_are_announced(convert, text, options, shape, base, labels):
    graph = convert({"a.txt": text}, options)
    assert (graph.shape, int(graph.meta.get("base", 0)), graph.labels()) == (shape, base, labels)
    assert graph.summary["warnings"] == []


@pytest.mark.parametrize("options", ["", "--memory-limit 24M --device-memory-limit 16M"])
def test_counts_hold_past_the_sample(convert, options):
    edges = rows("{s} {t}", random_edges(5000, 700, 1)) * 300
    graph = convert({"a.txt": "700 1500000\n" + edges}, options)
    assert (graph.shape, graph.summary["edges_read"], graph.meta["base"]) == (
        (700, 700),
        1_500_000,
        "1",
    )
    assert (graph.arrays["indices"].min(), graph.arrays["indices"].max()) == (0, 699)
    message = convert({"a.txt": "700 1500001\n" + edges}, options, status=1)
    assert "a.txt:1: this line announces 1500001 edges but 1500000 were read" in message


@pytest.mark.parametrize("repeats_top", [False, True])
def test_the_parts_of_a_split_file_make_up_its_count(csrforge, repeats_top):
    top = "# Nodes: 9 Edges: 7\n"
    parts = ["0 1\n1 2\n", "2 3\n3 4\n", "4 5\n5 6\n6 7\n", "7 8\n" * 4]
    for name, part in zip("abcd", parts, strict=True):
        (csrforge.folder / name).write_text(top * (repeats_top or name == "a") + part)
    assert " 9 vertices, 7 edges" in csrforge("convert", "a", "b", "c", "-o", "g.csr").stderr
    for names in ("ab", "abd"):
        message = csrforge("convert", *names, "-o", "g.csr", status=1).stderr
        assert "a:1: a comment announces 7 edges" in message


def test_halves_keep_the_count_of_vertices_and_a_further_file_does_not(csrforge):
    parts = {"a": "# Nodes: 9 Edges: 4\n0 1\n1 2\n", "b": "2 3\n", "c": "3 4\n", "d": "4 5\n"}
    for name, text in parts.items():
        (csrforge.folder / name).write_text(text)
    assert " 9 vertices" in csrforge("convert", *"abc", "-o", "g.csr").stderr
    assert " 6 vertices" in csrforge("convert", *"abcd", "-o", "g.csr").stderr


def test_stats_count_only_the_ids_that_occur(csrforge):
    def vertices(text, *options):
        return re.search(
            r'"num_sources":(\d+)', csrforge("stats", "-", "--json", *options, stdin=text).stdout
        )[1]

    assert vertices("1 2\n2 9\n") == "3"
    assert vertices("1 2\n2 9\n", "--ids", "keep") == "10"
    assert vertices("# Nodes: 12\n1 2\n2 9\n") == "12"
    assert vertices("user,item\n1,2\n1,9\n") == "1"


@pytest.mark.parametrize(
    ("name", "text", "options", "has_two_sets"),
    [
        ("a.csv", "user,movie\n0,0\n", "", True),
        ("a.csv", "orderID,productID\n0,0\n", "", True),
        ("a.csv", ":START_ID(Ship),:END_ID(Port)\n0,0\n", "", True),
        ("a.csv", "Forum.id|Person.id\n0|0\n", "", True),
        ("a.csv", "idOrden,idProducto\n" + rows("O{n},P{k}", GROVE), "", True),
        ("a.csv", "Person1.id|Person2.id\n0|0\n", "", False),
        ("ratings.dat", "0::0::5\n", "", True),
        ("a.csv", "user,movie\n0,0\n", "--no-bipartite", False),
        ("a.csv", "user_id,friend_id\n0,0\n", "", False),
        ("a.csv", "author,reviewer\n0,0\n", "", False),
        ("a.csv", "user,movie\nann,up\n", "--symmetrize", False),
        ("a.dat", "0::0::5\n", "", False),
    ],
)
def test_two_sets_of_vertices(convert, name, text, options, has_two_sets):
    assert convert({name: text}, options).meta["bipartite"] == str(has_two_sets).lower()


@pytest.mark.parametrize(
    ("top", "options", "is_mirrored"),
    [
        ("# Undirected graph\n", "", True),
        ("% weighted, un-directed\n", "", True),
        ("# directed: false\n", "", True),
        ("# Undirected graph\n", "--no-symmetrize", False),
        ("# not undirected\n", "", False),
        ("# Directed graph, made of an undirected one\n", "", False),
        ("%%MatrixMarket matrix coordinate pattern symmetric\n3 3 1\n", "--no-symmetrize", False),
    ],
)
def test_the_direction_that_a_comment_gives(convert, top, options, is_mirrored):
    graph = convert({"a.txt": top + "2 1\n"}, options)
    assert (len(graph.edges), graph.meta["symmetric"]) == (
        1 + is_mirrored,
        str(is_mirrored).lower(),
    )


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    "options", ["", "--order input", "--memory-limit 24M --device-memory-limit 16M"]
)
def test_an_undirected_row_gets_the_reverse_that_it_lacks(convert, seed, options):
    draw = random.Random(seed).randrange
    listed = [(draw(6), draw(6), draw(1 + seed)) for _ in range(60)]
    expected = [(*edge, at) for at, edge in enumerate(listed)]
    for at, (source, target, weight) in enumerate(listed):
        reverse = (target, source, weight)
        if source != target and listed[:at].count(listed[at]) >= listed.count(reverse):
            expected.append((*reverse, at))
    text = "Source,Target,Type,Weight\n" + "".join(
        f"{s},{t},Undirected,{w}\n" for s, t, w in listed
    )
    graph = convert({"a.csv": text}, options + " --rows source --edge-ids")
    expected.sort(key=lambda edge: (edge[0], 0 if "input" in options else edge[1], edge[3]))
    columns = (graph.arrays[name].tolist() for name in ("indices", "weights", "edge_ids"))
    assert list(zip(*columns, strict=True)) == [edge[1:] for edge in expected]
    assert graph.meta["symmetric"] == "true"


@pytest.mark.parametrize(
    ("text", "shape", "edges"),
    [
        ("0 1 1\n0 0 1\n1 0 0\n", (3, 3), "0>1 0>2 1>2 2>0"),
        ("4\n0 1 0 0\n0 0 1 0\n0 0 0 1\n1 0 0 0\n", (4, 4), "0>1 1>2 2>3 3>0"),
        (",,,,,\n,,1,,,\n,,,,,\n1,,,,1,\n,,,,,1\n,1,,,,\n,,,,,\n", (6, 6), "1>2 3>0 3>4 4>5 5>1"),
        ("0 5 0\n0 0 2\n1.5 0 0\n", (3, 3), "0>1:5 1>2:2 2>0:1.5"),
        ("0,1,0,0,0\n0,0,0,1,0\n1,0,0,0,0\n", (3, 5), "0>1 1>3 2>0"),
        ("b,a,c\n0,1,0\n0,0,1\n1,0,0\n", (3, 3), "a>c b>a c>b"),
        ("b 0 1 0\na 0 0 0\nc 0 0 0\n", (3, 3), "b>a"),
        ("who,bo,ann\nann,2.5,0\nbo,0,3\n", (2, 2), "ann>bo:2.5 bo>ann:3"),
        ("ann\tbo\tcy\nann\t0\t5\t0\nbo\t-\t\t5\ncy\tNA\t0\t0\n", (3, 3), "ann>bo:5 bo>cy:5"),
        (",0,1,2\n0,0,5,0\n1,0,0,5\n2,5,0,0\n", (3, 3), "0>1:5 1>2:5 2>0:5"),
        (",7,8,9\n7,0,1,0\n8,0,0,0\n9,0,0,0\n", (3, 3), "7>8"),
        ("code,town,A,B,C\n1,A,,5,\n2,B,5,,9\n3,C,,,\n", (3, 3), "A>B:5 B>A:5 B>C:9"),
        ('"","X1a","b.c","d"\n"1a",0,1,0\n"b c",0,0,1\n"d",0,0,0\n', (3, 3), "1a>b_c b_c>d"),
        (
            "%%MatrixMarket matrix array real general\n2 3\n0\n4\n0\n0\n% c\n1.5\n0\n",
            (2, 3),
            "0>2:1.5 1>0:4",
        ),
        (
            "%%MatrixMarket matrix array integer symmetric\n2 2\n1\n4\n0\n",
            (2, 2),
            "0>0:1 0>1:4 1>0:4",
        ),
        ("%%MatrixMarket matrix array integer skew-symmetric\n2 2\n4\n", (2, 2), "0>1:-4 1>0:4"),
        ("0 1 2 3\n1 0 2\n2 0 1 3 4\n3 0\n5\n", (6, 6), "0>1 0>2 0>3 1>0 1>2 2>0 2>1 2>3 2>4 3>0"),
        ("a,b,c,d\nb,a\nc,a,d\nd,b\ne\n", (5, 5), "a>b a>c a>d b>a c>a c>d d>b"),
    ],
    ids=short,
)
def test_matrices_and_adjacency_lists(convert, text, shape, edges):
    graph = convert({"a.txt": text})
    shown = [f"{s}>{t}" + "".join(f":{w:g}" for w in rest) for s, t, *rest in graph.written_edges]
    assert (graph.shape, [edge.replace(" ", "_") for edge in shown]) == (shape, edges.split())


def test_a_matrix_of_two_sets_keeps_its_empty_rows_and_columns(convert):
    graph = convert({"a.csv": ",p,q,r,s\nx,0,1,0,0\ny,0,0,0,0\nz,1,0,0,1\n"})
    assert (graph.labels("source_"), graph.labels("destination_")) == (list("xyz"), list("pqrs"))
    assert graph.edges == [(0, 1), (2, 0), (2, 3)]


def test_a_matrix_that_is_longer_than_the_sample(convert):
    side = range(900)
    text = "".join(
        " ".join(str(int(row * column % 97 == 1)) for column in side) + "\n" for row in side
    )
    expected = [(row, column) for row in side for column in side if row * column % 97 == 1]
    assert convert({"a.txt": text}).edges == expected


LATE = rows("{s} {t}", random_edges(5000, 50))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("0 1 2 3 3 4\n1 2 3 0 1 5\n", "columns were the edges"),
        ("3\n2 1 2\n1 0\n1 0\n", "number of their neighbours"),
        ("place,near\np,q;r\nq,p;s\nr,p\ns,q;r\n", "lists of vertices"),
        ("id,name,age\n1,ann,30\n2,bo,41\n3,cy,25\n", "table of vertices"),
        ("id,x,y\na,1,2\nb,2,3\nc,3,1\n", "table of vertices"),
        ("Nom,Id\n" + rows("stop{n},{n}", GROVE), "table of vertices"),
        (rows("stop{n}\t{n}", GROVE), "table of vertices"),
        ("from,to\nNA,NA\nann,bo\n", "both NA"),
        (rows("{s} {t} {n}", GROVE) + "END OF INPUT\n", ":31: the weight 'INPUT'"),
        ("1: 2, 3, 4\n2: 1\n", "colon"),
        ("20 50\n" + rows("{s} {t}", random_edges(60, 20)), "--skip-rows 1"),
        ("col1,col2,col3\na,likes,b\n", "several ways"),
        ("# Nodes: 3 Edges: 5\n0 2\n2 1\n1 0\n", ":1: a comment announces 5 edges but 3"),
        ("source,target\nNA,2\n2,3\n3,4\n", ":2: 'NA'.*correct it, or pass --missing-ends skip$"),
        ("source,target\n1,2\n#N/A,3\n", ":3: .*spreadsheet"),
        ("#REF!,5\n0,2\n", ":1: .*spreadsheet"),
        ("Source,Target,Type\n0,1,Undirected\n1,2,Directed\n", ":3: .*'Type'"),
        (LATE + "007 7\n" + LATE, ":5001: '007'.*--ids names"),
        (LATE + '7 "7 "\n', ":5001: .*padded"),
        (LATE.replace("\n", " {}\n") + "0 1 {'weight': 2}\n", ":5001: .*has a weight"),
        (",a,b,b\nx,0,1,0\ny,0,0,1\nz,1,0,0\n", "'b' in the matrix is empty or repeated"),
        (",a,b,c\na,0,1,0\nb,2,0,0\nc,0,0,0\nTotal,2,1,0\n", "margins"),
        (",a,b,c,note\na,0,1,2,x\nb,0,0,3,y\nc,4,0,0,z\n", "not all its cells"),
        ("%%MatrixMarket matrix array real general\n2 2\n1\n", "ends early"),
        ("%%MatrixMarket matrix array real general\n1 1\n1\n2\n", "further values"),
        ("(0, 2)\n(2, 1)\n", "tuples in brackets"),
        ("[('a', 'b'), ('b', 'c')]\n", "tuples in brackets"),
        ("[0,2],\n[2,1]\n", "tuples in brackets"),
        ("edges = [(0, 2), (2, 1)]\n", "tuples in brackets"),
        ("[\n(0, 2),\n(2, 1)\n]\n", "tuples in brackets"),
        ("1-2\n2-3\n", "no column 2.*between the ends"),
        ("from,to\tkind\n0,2\tnear\n", "same separator"),
        ("New York Boston {}\nBoston Salem {}\n", "names hold blanks"),
        ("Boston Salem {}\nNew York Boston {}\n", ":2: .*fields"),
        ('/* note */\n// more\nstrict digraph "a b" {\n a -> b\n}\n', "DOT"),
        ("graph{a--b}\n", "DOT"),
        ('<?xml version="1.0"?>\n<!-- note -->\n<graphml>\n', "GraphML"),
        ('<gexf version="1.2">\n', "GEXF"),
        ('# note\n{"source": 0, "target": 2}\n', "JSON"),
        ('[\n  {\n    "from": 0\n  }\n]\n', "JSON"),
        ("[[0, 2], [2, 1]]\n", "JSON"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "spreadsheet"),
        (b"RDX3\nX\n\0\0\0\3", "R data"),
        (b"X\n\0\0\0\3\0\4", "R data"),
        (b"MATLAB 5.0 MAT-file, Platform", "MATLAB"),
        (b"\x80\x04\x95\x09\0\0", "pickle"),
        (b"(lp0\nI1\na.", "pickle"),
        (zipped("Project_xml", "Workspace_1_xml"), "Gephi"),
        (zipped("CytoscapeSession-1/networks/1.xgmml"), "Cytoscape"),
        ("DL n=3\nformat = edgelist1\ndata:\n1 2\n", "UCINET"),
    ],
    ids=short,
)
def test_what_is_refused_by_name(convert, text, cause):
    assert re.search(cause, convert({"a.txt": text}, status=1))


def test_later_inputs_are_matched_to_the_first(convert):
    first = {"a.csv": "user,item,day,rating\n1,100,7,5\n"}
    for later in ("rating,item,day,user\n4,200,8,2\n", "2,200,8,4\n"):
        for options in ("", "--source 1 --target 2 --weight 4"):
            graph = convert(first | {"b.csv": later}, "b.csv " + options)
            assert (graph.edges, graph.meta["bipartite"]) == ([(1, 100, 5), (2, 200, 4)], "true")
    assert "lacks one" in convert(first | {"b.csv": "user,day,rating\n2,8,4\n"}, "b.csv", status=1)


def test_the_summary_shows_what_was_understood(csrforge, convert):
    text = 'day,Source,Target\n# note\n5,"Lee, A",+7\n'
    summary = convert({"empty.csv": "to,from\n", "a.csv": text}, "a.csv").summary
    assert (summary["source_column"], summary["target_column"]) == (2, 3)
    assert summary["first_edge"] == ["Lee, A", "+7"]
    shown = csrforge("convert", "a.csv", "-o", "g.csr").stderr
    assert "first edge: Lee, A -> +7, from columns 2 and 3" in shown
    summary = convert({"a.gr": "p sp 3 1\nc note\na 1 3 5\n"}).summary
    assert (summary["source_column"], summary["first_edge"]) == (2, ["1", "3"])
    summary = convert({"a.graph": "2 1\n2\n1\n"}).summary
    assert (summary["source_column"], summary["first_edge"]) == (None, None)
    summary = convert({"a.csv": "Source,Target,Type,cost\n0,1,Undirected,2\n"}).summary
    assert summary["reading"] == "a header, weights from column 4, undirected, one set of vertices"
