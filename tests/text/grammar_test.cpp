// What each way of writing an edge list is read as, or refused with.
#include "support/reference.hpp"

namespace csrforge::test {
namespace {

using namespace std::string_literals;
using testing::ContainsRegex;
using testing::ElementsAre;

struct Case {
  std::string text;
  ReadOptions options{};
};

struct Refusal {
  std::string text;
  std::int64_t line;
  std::string pattern;
  ReadOptions options{};
};

class Grammar : public GraphTest {
 protected:
  [[nodiscard]] ReadResult read(const Case& input) const {
    return read_graph(executor(), {file_with(input.text)}, input.options, {.edge_ids = true});
  }

  /// Each case is the edges 0 -> 2, 2 -> 1, 1 -> 0.
  void expect_triangles(const std::vector<Case>& cases, std::size_t warnings = 0) const {
    for (const Case& input : cases) {
      SCOPED_TRACE(printable(input.text.substr(0, 200)));
      try {
        const ReadResult result = read(input);
        expect_graph(result.graph, {{0, 1, 2, 3}, {1, 2, 0}, {2, 1, 0}});
        EXPECT_EQ(result.summary.warnings.size(), warnings);
      } catch (const Error& error) {
        ADD_FAILURE() << error.what();
      }
    }
  }

  void expect_refusals(const std::vector<Refusal>& refusals) const {
    for (const Refusal& refusal : refusals) {
      SCOPED_TRACE(printable(refusal.text.substr(0, 200)));
      try {
        ADD_FAILURE() << "read " << read({refusal.text, refusal.options}).graph.num_edges()
                      << " edges";
      } catch (const DataError& error) {
        EXPECT_EQ(error.line(), refusal.line) << error.what();
        EXPECT_THAT(error.what(), ContainsRegex(refusal.pattern));
      }
    }
  }
};
CSRFORGE_ON_BOTH_DEVICES(Grammar);

TEST_P(Grammar, LineEndsBlanksAndComments) {
  expect_triangles({
      {"0 2\n2 1\n1 0\n"},
      {"0 2\n2 1\n1 0"},
      {"0 2\r\n\r\n2 1\r\r\n1 0\r\n"},
      {"0 2\r2 1\r1 0\r"},
      {"\xef\xbb\xbf# joined\n0,2\n\xef\xbb\xbf"
       "2,1\n1,0\n"},
      {"0 2 \n  2\t1\n   \n1    0\t\n"},
      {"# toy\n0\t2\n% 8 9\n2\t1\n  # \"7 7\n1\t0\n# 7 7"},
      {";;\n0; 2;\n2; 1;\n\"\";\"\"\n1; 0;\n;;\n"},
      {"0 2\n# " + std::string(200'000, '9') + "\n2 1\n1 0\n"},
      {"#" + std::string(200'000, 'x') + std::string(100'000, '\n') +
       "source,target\n0,2\n2,1\n1,0\n"},
  });
}

TEST_P(Grammar, SeparatorsQuotesAndUnusedColumns) {
  expect_triangles({
      {"0|2|2010-07-30\n2|1|2010-07-31\n1|0|2010-08-01\n"},
      {"0;2;0,5\n2;1;1,5\n1;0;2\n"},
      {"0 2 1,2,3\n2 1 4,5,6\n1 0 7,8,9\n"},
      {"0\t2\t1 2 3\n2\t1\t\n1\t0\tNew York\n"},
      {"0,2,\n2,1,red\n1,0\n"},
      {"0 2 {}\n2 1 {'weight': 4, 'kind': 'a'}\n1 0\n"},
      {"\"0\",\"2\"\n \"2\" ,1\n1,\"0\"\n"},
      {"0,2,\"a,\"\"b\"\"\"\n2,1,\"not\n5,6,an edge\r\n# nor this\"\n1,0,3\" pipe\n"},
      {"0,2,\"5\" pipe\n2,1,x\n1,0,y\n"},
      {"0:2\n2:1\n1:0\n", {.delimiter = ':'}},
      {"0\t\t2\n\t2\t1\n1\t0\n", {.delimiter = ' '}},
      {"0\t2\n" + std::string(100'000, '\n') + "2\t1\n1 0\n"},
  });
}

TEST_P(Grammar, IdsAreExactHoweverTheyAreWritten) {
  expect_triangles({
      {"0.0 2.0\n+2 1\n1.000000000000000000e+00 0.\n"},
      {"-0 20e-1\n.2E1 000000000000000000000000001\n1e0 0e5\n", {.base = 0}},
      {"\"0\",\" 2 \"\n002,1\n1,0\n", {.base = 0}},
      {"1 3\n3 2\n2 1\n", {.base = 1}},
  });
  const Graph graph =
      read_graph(executor(), {file_with("9007199254740993 0\n9.007199254740995e15 0\n")}, {},
                 {.vertices = Shape{INT64_MAX, 1}})
          .graph;
  EXPECT_THAT(values_of(graph.indices), ElementsAre(9007199254740993, 9007199254740995));
}

TEST_P(Grammar, HeadersPickTheColumns) {
  expect_triangles({
      {"citing,cited\n0,2\n2,1\n1,0\n"},
      {"id_1,id_2\n0,2\n2,1\n1,0\n"},
      {"Kind,TARGET ,Source\nx,2,0\nx,1,2\nx,0,1\n"},
      {",src,dst\n0,0,2\n1,2,1\n2,1,0\n"},
      {"\tsrc\tdst\n0\t0\t2\n1\t2\t1\n2\t1\t0\n"},
      {"\"to\",\"from\"\n2,0\n1,2\n0,1\n"},
      {"to, from\n2 0\n1 2\n0 1\n"},
      {"node2 node1\n2,0\n1,2\n0,1\n"},
      {"# ToNodeId\tFromNodeId\n2\t0\n1\t2\n0\t1\n"},
      {"# about\n#kind,dst,src\n\nx,2,0\nx,1,2\nx,0,1\n"},
      {"# links to pages from pages\n0 2\n2 1\n1 0\n"},
      {"src,dst,day\n0,2,5\n2,1\n1,0,\n"},
      {"\"two\nlines\",src,dst\n9,0,2\n9,2,1\n9,1,0\n"},
      {"place\ta\tb\n5 6 Main St\t0\t2\nx\t2\t1\ny\t1\t0\n", {.source = "a", .target = "B"}},
      {",a,b\n0,0,2\n1,2,1\n2,1,0\n", {.source = 2, .target = "b"}},
      {"2 0\n1 2\n0 1\n", {.source = 2, .target = 1}},
      {"0 2 7 7\n2 1\n1 0 7\n", {.source = 1, .target = 2}},
      {"0,1\n0,2\n2,1\n1,0\n", {.header = true}},
      {"# dst src\n0 2\n2 1\n1 0\n", {.header = false}},
      {"My graph\n3 3\n0 2\n2 1\n1 0\n", {.skip_rows = 2}},
  });
}

TEST_P(Grammar, TitlesArePassedOver) {
  expect_triangles({
      {"Links, exported in May\n\nsource,target\n0,2\n2,1\n1,0\n"},
      {"Links to pages from pages,\ntarget,source\n2,0\n1,2\n0,1\n"},
      {"My graph\n# target source\n2 0\n1 2\n0 1\n"},
      {"Edges\n0,2\n2,1\n1,0\n"},
      {"sep=;\nciting;cited\n0;2\n2;1\n1;0\n"},
      {"sep=:\n0:2\n2:1\n1:0\n"},
      {"My graph\nsecond try\n0 2\n2 1\n1 0\n", {.skip_rows = 1}},
      {"3\n0 2\n2 1\n1 0\n"},
  });
  expect_triangles({{"# Nodes: 3   Edges: 2\n0 2\n2 1\n1 0\n"}}, 1);
  for (const char* text : {"", "\n# nothing\n", "source,target\n"}) {
    const ReadResult result = read({text});
    EXPECT_EQ(result.graph.num_sources, 0);
    EXPECT_THAT(result.summary.warnings, ElementsAre(ContainsRegex("no edges")));
  }
}

TEST_P(Grammar, EveryLineIsCounted) {
  const ReadSummary summary =
      read({"# c\nTitle\n,src,dst,day\n9,0,2,5\n\n% c\n9,2,1,6\n,,\n9,1,0,7"}).summary;
  EXPECT_EQ(summary.lines, (LineCounts{.edge = 3, .header = 2, .comment = 2, .blank = 2}));
  EXPECT_THAT(summary.unused_columns, ElementsAre(1));
  EXPECT_THAT(read({"0 2\n2 1 late extra\n"}).summary.unused_columns, ElementsAre(3, 4));
}

TEST_P(Grammar, BadIdsAreRefusedWithTheirLine) {
  expect_refusals({
      {"0 2\n2 1.5\n", 2, "'1\\.5'.*not an integer"},
      {"0 1\r\n\r\n1 fir\r\n", 3, "'fir'.*Ids::names"},
      {"0 1\n1 2#note\n", 2, "2#note"},
      {"0 1\n1 0x10\n", 2, "0x10"},
      {"0 1\n1 1e\n", 2, "1e"},
      {"0 1\n1 1e-999999999999999999999\n", 2, "not an integer"},
      {"0 1\n1 \x1b[2J\n", 2, "\\\\x1b"},
      {"0 1\n18446744073709551617 0\n", 2, "64 bits.*Ids::names"},
      {"0 1\n-9223372036854775809 0\n", 2, "64 bits"},
      {"source,target\n0,1\n1.23457E+15,1\n", 3, "1\\.23457E.*spreadsheet"},
      {"1 2\n2 0\n", 2, "below `.base = 1`", {.base = 1}},
  });
  for (const char* text : {"6 2\n-1 6\n", "6 2\n18446744073709551615 6\n"}) {
    EXPECT_THAT(message_of<DataError>(
                    [&] { read_graph(executor(), {file_with(text)}, {}, {.ids = Ids::keep}); }),
                ContainsRegex(":2: .*Ids::compact"));
  }
  EXPECT_THAT(message_of<DataError>([&] {
                read_graph(executor(), {file_with("1 0\n1 2\n")}, {}, {.vertices = Shape{2, 2}});
              }),
              ContainsRegex("input.txt:2: .*`.vertices`"));
}

// The CPU has faster ways for rows with enough text after them, and leaves the last to the grammar.
TEST_P(Grammar, ARowReadsTheSameWhereverItStands) {
  std::string top;
  for (int line = 0; line < 2000; ++line) top += "1 2\n";
  const auto outcome = [&](const std::string& text) -> std::variant<Values, std::int64_t> {
    try {
      const Graph graph = read_graph(executor(), {file_with(top + text)}, {.base = 1},
                                     {.vertices = Shape{87'654'321, 900}, .edge_ids = true})
                              .graph;
      Values both = values_of(graph.indices);
      std::ranges::copy(values_of(graph.offsets), std::back_inserter(both));
      return both;
    } catch (const DataError& error) {
      return error.line();
    }
  };
  std::vector<std::string> rows{"0 1\n",   "1 0\n",    "87654321 900\n", "87654322 900\n",
                                "1 901\n", "1\t2\r\n", "1 2\r"};
  for (std::size_t digits = 1; digits <= 9; ++digits) {
    rows.push_back(std::string("123456789", digits) + " 7\n");
    rows.push_back("7 " + std::string(digits - 1, '0') + "9\n");
  }
  for (const char byte : "\t\n\r ,-./:\x80\xb1\xff") {
    for (std::size_t at = 0; at < 6; ++at) rows.emplace_back("123 45\n")[at] = byte;
  }
  for (const std::string& row : rows)
    EXPECT_EQ(outcome(row + "#" + std::string(60, 'x')), outcome(row)) << printable(row);
}

TEST_P(Grammar, OneEntryAcrossTheDiagonalIsNoticedAmongMany) {
  for (const std::string usual : {"2 1\n", "1 2\n", "000000002 1\n"}) {
    for (const std::string middle : {"2 1\n", "1 2\n", "3 3\n"}) {
      std::string half;
      for (int line = 0; line < 50; ++line) half += usual;
      std::string text = "%%MatrixMarket matrix coordinate pattern symmetric\n3 3 101\n";
      text.append(half).append(middle).append(half);
      const bool is_reverse = middle == (usual == "1 2\n" ? "2 1\n" : "1 2\n");
      const int added = middle == "3 3\n" ? 1 : (is_reverse ? 0 : 2);
      EXPECT_EQ(read({text}).graph.num_edges(), 200 + added) << usual << middle;
    }
  }
}

TEST_P(Grammar, BadRowsAreRefusedWithTheirLine) {
  expect_refusals({
      {"0 2\n2\n1 0\n3\n", 2, "no column 2"},
      {"1.5\n0 2\n2 1\n", 1, "`.skip_rows = 1`"},
      {"0,2\n2 1\n1 0\n", 1, "'0,2'.*`.delimiter`"},
      {"source,target,\"note\n0,2,x\n", 1, "quote.*never closed"},
      {"0,2\n2,\n1,0\n", 2, "empty"},
      {"0\t2\t7\n2\t\t5\n1\t0\t7\n", 2, "empty"},
      {"0\t\t5\tNew York\n1\t2\t5\tRome\n", 1, "empty"},
      {"0\t2\t7\n\t1\t5\n", 2, "empty"},
      {"source,target\n0,2\n1,200,5\n", 3, "3 fields.*header"},
      {"0;2;\n1;200;5;\n", 2, "3 fields.*first row"},
      {"from,to\n0,2\nfrom,to\n2,1\n", 3, "header"},
      {"from,to\nfrom,to\n2,1\n", 2, "header"},
      {"a,b\n0,2\na,b\n", 3, "header"},
      {"0,2\nsource,target\n2,1\n", 2, "header"},
      {"0,2,x\n2,1,\"open\n1,0,y\n", 2, "quote.*never closed"},
      {"0,2,\"a\n2,1,\"b\n1,0,c\n", 1, "quote.*later row"},
      {"0,2,\"a\nb\r\nc\"\n2,x,y\n", 4, "'x'"},
      {"0 2 5\n2 1 5\0\0\0"
       "7 8 9\n"s,
       2, "zero byte"},
  });
}

TEST_P(Grammar, AmbiguityIsRefusedWithTheOptionThatSettlesIt) {
  expect_refusals({
      {"My graph\nsecond try\n0 2\n2 1\n", 1, "`.skip_rows = 1`"},
      {"ID,a,b\n0,0,2\n", 1, "`.source = 2`"},
      {"a,b,start,end\n0,2,3,40\n2,1,3,41\n1,0,3,42\n", 1, "`.source = 1`"},
      {"0 1 2 3\n1 2\n", 1, "`.source = 1`.*adjacency"},
      {"0\t1\t\n1\t2\t3\t\n", 1, "adjacency"},
      {"a,b\n0,2\n", 1, "no column is called 'c'", {.source = "c", .target = "b"}},
      {"a,b\n0,2\n", 2, "both source and target", {.source = 2, .target = "b"}},
  });
}

TEST_P(Grammar, OtherKindsOfFileAreNamed) {
  expect_refusals({
      {"\xff\xfe"
       "0\0 \0"
       "2\0"s,
       0, "UTF-16"},
      {"0\0 \0"
       "2\0\n\0"s,
       0, "UTF-16"},
      {"\n<!DOCTYPE html>\n<html>\n", 0, "HTML"},
      {"version https://git-lfs.github.com/spec/v1\nsize 12345\n", 0, "LFS"},
      {"PAR1\x15\x04", 0, "Parquet"},
      {"\x7f"
       "ELF\x02\x01\x01\0\0\0"s,
       0, "binary"},
  });
  expect_triangles(
      {{"% sym unweighted\n0 2\n2 1\n1 0\n", {.input_format = InputFormat::edgelist}}});
}

TEST_P(Grammar, LinesEndAtTheLimit) {
  constexpr std::size_t kLimit = 16 << 20;
  expect_triangles({{"0 2\n#" + std::string(kLimit - 1, 'x') + "\r\n2 1\n1 0\n"}});
  std::string open_quote = "0,2,x\n2,1,\"";
  while (open_quote.size() < kLimit + (9 << 20))
    open_quote += "1,0," + std::string(1000, 'x') + "\n";
  expect_refusals({
      {std::string(kLimit + 1, '1'), 1, "limit of 16 MiB"},
      {"0 2\n#" + std::string(kLimit, 'x') + "\n2 1\n", 2, "limit of 16 MiB"},
      {"0 2\n1 x\n" + std::string(kLimit + 1, '1'), 2, "'x'"},
      {open_quote, 2, "open quote.*limit"},
  });
}

}  // namespace
}  // namespace csrforge::test
