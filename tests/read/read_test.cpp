// Reading gives one answer however the text is cut, packed or split among files.
#include <thread>

#include "builder/steps.hpp"
#include "support/pieces.hpp"
#include "support/reference.hpp"
#include "text/piece_parser.hpp"

namespace csrforge::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

/// Text with the edges and line counts that it was written from.
struct Document {
  std::string text;
  Edges edges;
  LineCounts lines;
  std::int64_t physical_lines = 0;
};

class Read : public GraphTest {
 protected:
  std::string pick(std::initializer_list<const char*> choices) {
    return std::data(choices)[random() % choices.size()];
  }

  std::int64_t random_id() { return static_cast<std::int64_t>(random() % (1U << (random() % 17))); }

  /// A CSV file. One row in `oddness` is anything that the grammar allows; the rest are plain.
  Document random_document(int rows, int oddness, bool with_quoted_breaks = true) {
    Document document{"src,dst,note\n", {}, {.header = 1}, 1};
    const std::string line_end = pick({"\n", "\r\n", "\r"});
    for (int row = 0; row < rows; ++row, ++document.physical_lines) {
      const int oddity = random() % oddness == 0 ? static_cast<int>(random() % 5) : -1;
      if (oddity == 0) {
        document.text += pick({"# 1,2", " % \"open", "#"});
        ++document.lines.comment;
      } else if (oddity == 1) {
        document.text += pick({"", " ", ",,"});
        ++document.lines.blank;
      } else {
        add_edge(document, oddity == 2, oddity == 3 && with_quoted_breaks ? line_end : "");
      }
      document.text += line_end;
    }
    return document;
  }

  void add_edge(Document& document, bool decorated, const std::string& quoted_break) {
    document.edges.add(random_id(), random_id());
    ++document.lines.edge;
    const std::string source = std::to_string(document.edges.sources.back());
    const std::string target = std::to_string(document.edges.destinations.back());
    document.text += decorated ? pick({" ", "+", "00000000", "0000000000000"}) + source + ",\"" +
                                     target + pick({"\"", ".0\" ,x"})
                               : source + "," + target;
    if (quoted_break.empty()) return;
    document.text += ",\"" + quoted_break + "7,7,\"\"" + quoted_break + "\"";
    document.physical_lines += 2;
  }

  [[nodiscard]] ReadResult read(const std::vector<std::filesystem::path>& inputs,
                                std::size_t piece_bytes, const Executor& on) const {
    ReadSummary summary;
    RawEdges edges = read_in_pieces(on, inputs, {}, {.ids = Ids::keep}, piece_bytes, summary);
    return {to_graph(build_whole(on, make_plan({.edge_ids = true}, edges), edges).rows), summary};
  }

  void expect_document(const Document& document, const std::filesystem::path& input,
                       std::size_t piece_bytes, const Executor& on) const {
    SCOPED_TRACE(testing::Message()
                 << "pieces of " << piece_bytes << " on " << on.threads() << " threads");
    const ReadResult result = read({input}, piece_bytes, on);
    EXPECT_EQ(result.summary.lines, document.lines);
    expect_graph_of(result.graph, document.edges);
  }

  std::mt19937_64 random{11};
};
CSRFORGE_ON_BOTH_DEVICES(Read);

TEST_P(Read, PiecesMayEndAtAnyByte) {
  for (std::size_t piece_bytes = 1; piece_bytes <= 64; ++piece_bytes) {
    const Document document = random_document(40, 2);
    expect_document(document, file_with(document.text), piece_bytes, executor());
    expect_document(document, file_with(gzip(document.text)), piece_bytes, executor());
  }
}

TEST_P(Read, AnyThreadCountAndTileBoundary) {
  for (const int threads : {1, 2, 7, 16}) {
    const Executor on = with_threads(threads);
    const Document document = random_document(30'000, 50, threads == 7);
    const auto input = file_with(document.text);
    for (const std::size_t piece_bytes : {0, 8191, 8192, 8193, 50'000})
      expect_document(document, input, piece_bytes, on);
  }
}

// The columns are stored several at a time, both of whole pieces and of the lines between them.
TEST_P(Read, AnyNumberOfAttributesKeepsItsColumns) {
  for (const int attributes : {1, 6, 7, 8, 9, 17}) {
    std::string text = "src,dst";
    ReadOptions options;
    std::vector<Values> columns(2 + attributes);
    for (int at = 0; at < attributes; ++at) {
      const std::string name(3, static_cast<char>('a' + at));
      text.append(",").append(name);
      options.attributes.push_back(
          {name, name, at % 2 == 0 ? AttributeType::int32 : AttributeType::int64});
    }
    for (int row = 0; row < 1000; ++row) {
      for (std::size_t at = 0; at < columns.size(); ++at) {
        columns[at].push_back(at < 2 ? random_id() : -random_id() * (at % 2 == 0 ? 1 : 1 << 30));
        text.append(at == 0 ? "\n" : ",").append(std::to_string(columns[at].back()));
      }
    }
    for (const std::size_t piece_bytes : {0, 3000}) {
      ReadSummary summary;
      const EdgeTable edges =
          concatenate(executor(), read_in_pieces(executor(), {file_with(text)}, options,
                                                 {.ids = Ids::keep}, piece_bytes, summary)
                                      .batches);
      for (int side = 0; side < 2 + attributes; ++side)
        EXPECT_TRUE(same_values(values_of(edges.side(side)), columns[side]))
            << side << " of " << attributes;
    }
  }
}

TEST_P(Read, TheDeviceItselfParsesQuotedLineBreaks) {
  for (const int oddness : {1, 3, 300}) {
    const Document document = random_document(20'000, oddness);
    const std::string_view rows =
        std::string_view(document.text).substr(document.text.find("note") + 4);
    const text::Dialect dialect{.separator = ',',
                                .source = {0, IdKind::vertex, 1 << 17},
                                .target = {1, IdKind::vertex, 1 << 17}};
    Workspace workspace(executor());
    EdgeStore store(workspace);
    NameTable names(executor());
    text::EdgeSink sink{executor(), dialect, store, names};
    const text::LineParser parse = on_backend(executor(), [&](auto backend) {
      return text::make_line_parser(backend, {dialect, rows.size(), 1, sink});
    });
    const Array lines = on_device(executor(), text::bytes_of(rows));
    const text::Tally tally = parse(lines).value_or(text::Tally{});
    EXPECT_EQ(tally.lines, document.physical_lines);
    const EdgeTable edges = concatenate(executor(), store.take({}).batches);
    EXPECT_TRUE(same_values(values_of(edges.sources), document.edges.sources));
    EXPECT_TRUE(same_values(values_of(edges.destinations), document.edges.destinations));
  }
}

TEST_P(Read, QuotesMayHoldManyLinesAndCrossManyTiles) {
  Document document{"src,dst,note\n", {}, {.header = 1}};
  for (int row = 0; row < 30'000; ++row) {
    add_edge(document, false, "");
    if (random() % 1000 == 0) {
      const std::string line = "5,6," + std::string(random() % 2 == 0 ? 0 : 3000, 'x') + "\n";
      document.text += ",\"";
      for (std::uint64_t lines = random() % 40; lines > 0; --lines) document.text += line;
      document.text += '"';
    }
    document.text += '\n';
  }
  for (const std::size_t piece_bytes : {0, 30'000, 100'000})
    expect_document(document, file_with(document.text), piece_bytes, executor());
}

TEST_P(Read, TheShortestAndTheLongestPlainRows) {
  for (const int columns : {2, 3}) {
    for (const std::size_t digits : {1, 7, 8, 9, 15, 16, 17, 19, 20, 24, 25}) {
      Document document;
      for (int row = 0; row < 9000; ++row, ++document.lines.edge) {
        document.edges.add(random_id() % 10, random_id() % 10);
        document.text += std::string(digits - 1, '0') +
                         std::to_string(document.edges.sources.back()) + " " +
                         std::to_string(document.edges.destinations.back()) +
                         (columns == 3 ? "\t1700000000\n" : "\n");
      }
      expect_document(document, file_with(document.text), 0, executor());
    }
  }
}

TEST_P(Read, WideIdsMayTurnUpLate) {
  Edges edges;
  std::string text;
  for (int row = 0; row < 400'000; ++row) {
    edges.add(static_cast<std::int64_t>(random() >> (row < 390'000 ? 34 : 1 + (row % 63))),
              random_id());
    text += std::to_string(edges.sources.back()) + "\t" +
            std::to_string(edges.destinations.back()) + "\n";
  }
  expect_graph_of(read_graph(executor(), {file_with(text)}, {},
                             {.vertices = Shape{INT64_MAX, 1 << 16}, .edge_ids = true})
                      .graph,
                  edges);
}

TEST_P(Read, TheErrorIsTheFirstInTheFile) {
  for (int trial = 0; trial < 12; ++trial) {
    const Document before =
        random_document(1 + static_cast<int>(random() % 20'000), 30, trial % 2 == 0);
    const std::string bad = pick({"5,x", "5", "5,6,7,8", "5,-1", "5,6.5"});
    const auto input = file_with(before.text + bad + "\n" + random_document(5000, 30).text);
    for (const std::size_t piece_bytes : {0, 3000}) {
      EXPECT_THAT(message_of<DataError>([&] { return read({input}, piece_bytes, executor()); }),
                  HasSubstr("input.txt:" + std::to_string(before.physical_lines + 1) + ": "));
    }
  }
}

TEST_P(Read, SeveralInputsAreOneListInOrder) {
  std::vector<std::filesystem::path> inputs;
  Edges all;
  for (int part = 0; part < 9; ++part) {
    const Document document = random_document(part == 4 ? 0 : 20'000 / (part + 1), 100);
    inputs.push_back(file_with(part % 2 == 0 ? document.text : gzip(document.text),
                               "part" + std::to_string(part)));
    for (std::int64_t edge = 0; edge < document.edges.size(); ++edge)
      all.add(document.edges.sources[edge], document.edges.destinations[edge]);
  }
  inputs.push_back(file_with("to from\n1 2", "reversed"));
  all.add(2, 1);
  expect_graph_of(read(inputs, 0, executor()).graph, all);

  inputs[1] = file_with(random_document(50'000, 100).text + "oops\n", "slow");
  inputs[2] = file_with("0 1\n2\n", "quick");
  EXPECT_THAT(message_of<DataError>([&] { return read(inputs, 0, executor()); }),
              ContainsRegex("slow:[0-9]+: .*oops"));
  // A wrong name does not wait for the inputs before it.
  inputs[2] = folder() / "absent";
  EXPECT_THAT(message_of<DataError>([&] { return read(inputs, 0, executor()); }),
              HasSubstr("absent: cannot open"));
}

TEST_P(Read, ManyInputsGiveOneListWhicheverDeviceParsesEach) {
  std::vector<std::filesystem::path> inputs;
  Edges all;
  for (int part = 0; part < 60; ++part) {
    Document document = random_document(1 + static_cast<int>(random() % 3000), 100);
    add_edge(document, false, "");
    inputs.push_back(file_with(part % 3 == 0 ? gzip(document.text) : document.text,
                               "part" + std::to_string(part)));
    for (std::int64_t edge = 0; edge < document.edges.size(); ++edge)
      all.add(document.edges.sources[edge], document.edges.destinations[edge]);
  }
  std::vector<std::filesystem::path> faulty = inputs;
  faulty[40] = file_with(gzip("src,dst,note\n0,1\n1,2\noops\n"), "faulty");
  for (const std::int64_t bytes : {0, 10'000, 1'000'000}) {
    tuning.gpu_takes_parts_from = bytes;
    const Executor on = with_tuning(with_threads(4), tuning);
    for (const std::size_t piece_bytes : {0, 5000})
      expect_graph_of(read(inputs, piece_bytes, on).graph, all);
    EXPECT_THAT(message_of<DataError>([&] { return read(faulty, 0, on); }),
                ContainsRegex("faulty:4: .*oops"));
  }
}

TEST_P(Read, GzipMembersMaySplitALine) {
  const Document document = random_document(90'000, 100);
  const std::string_view text = document.text;
  const std::string packed = gzip(text.substr(0, 1001)) + gzip("") + gzip(text.substr(1001));
  expect_document(document, file_with(packed), 0, executor());
  expect_document(document, file_with(packed + std::string(512, '\0')), 0, executor());
  EXPECT_THAT(
      message_of<DataError>([&] { return read({file_with(packed + "1 2\n")}, 0, executor()); }),
      HasSubstr("followed by other data"));
  EXPECT_THAT(message_of<DataError>([&] {
                return read({file_with(packed.substr(0, packed.size() - 1))}, 0, executor());
              }),
              HasSubstr("truncated"));
}

TEST_P(Read, ALongGzipStreamIsReadAheadAndCanFailEarly) {
  const Document document = random_document(1'200'000, 1000, false);
  const std::string packed = gzip(document.text);
  ASSERT_GT(packed.size(), (4 << 20) + (256 << 10));
  expect_document(document, file_with(packed), 0, executor());
  EXPECT_THAT(message_of<DataError>(
                  [&] { return read({file_with(gzip("1,2\n1,x\n") + packed)}, 0, executor()); }),
              HasSubstr(":2: "));
}

TEST_P(Read, ADamagedGzipStreamNeverGivesAnotherGraph) {
  const Document document = random_document(20, 100);
  const std::string packed = gzip(document.text);
  for (std::size_t at = 2; at < packed.size(); ++at) {
    EXPECT_THAT(message_of<DataError>(
                    [&] { return read({file_with(packed.substr(0, at))}, 0, executor()); }),
                HasSubstr("gzip"))
        << at;
    std::string changed = packed;
    changed[at] = static_cast<char>(changed[at] ^ 0x10);
    try {
      expect_document(document, file_with(changed), 0, executor());
    } catch (const DataError& error) {
      EXPECT_THAT(error.what(), HasSubstr("gzip")) << at;
    }
  }
}

TEST_P(Read, ProgressIsReportedOnTheCallersThreadAndCanCancel) {
  const auto input = file_with(random_document(100'000, 100).text);
  std::vector<Progress> steps;
  read_graph(executor(), {input}, {}, {},
             [&, caller = std::this_thread::get_id()](const Progress& step) {
               EXPECT_EQ(std::this_thread::get_id(), caller);
               steps.push_back(step);
             });
  ASSERT_GE(steps.size(), 3);
  EXPECT_EQ(steps[steps.size() - 2].done, std::filesystem::file_size(input));
  EXPECT_EQ(steps.back().stage, Stage::build);
  const auto cancel = [](const Progress& step) {
    if (step.done > 0) throw std::logic_error("cancelled");
  };
  EXPECT_THROW(read_graph(executor(), {input, input, input, input}, {}, {}, cancel),
               std::logic_error);
}

}  // namespace
}  // namespace csrforge::test
