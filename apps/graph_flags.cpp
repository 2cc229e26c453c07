#include "graph_flags.hpp"

#include <limits>

namespace csrforge::cli {
namespace {

constexpr std::int64_t kLargest = std::numeric_limits<std::int64_t>::max();

Flags input_flags() {
  Flags flags = flag_group("Input (detected unless given)");
  auto add = flags.add_options();
  add("source", takes("COLUMN"), "the column of sources: a number from 1, or a header name");
  add("target", takes("COLUMN"), "the column of destinations");
  add("weight", takes("COLUMN"), "the column of weights; none drops them in any format");
  add("weight-type", takes("TYPE"), "float32, float64, int32 or int64");
  add("header", "the first row is a header");
  add("no-header", "the first row is an edge");
  add("skip-rows", takes("N"), "pass over the first N lines of each input");
  add("delimiter", takes("C"), "one character; 'tab' for a tab, ' ' for any run of blanks");
  add("input-format", takes("FORMAT"),
      "edgelist, mtx, konect, dimacs, metis, npy or csr; int32 or int64 for raw pairs");
  return flags;
}

Flags vertex_flags() {
  Flags flags = flag_group("Vertices");
  auto add = flags.add_options();
  add("ids", takes("MODE"),
      "keep: an id is its vertex number\ncompact: distinct integers become 0..n-1\n"
      "names: distinct strings do\nauto (default): whichever suits the ids");
  add("base", takes("0|1"), "the smallest id; never guessed (default: 0)");
  add("vertices", takes("N|NxM"), "the vertex count, or sources x destinations");
  add("bipartite", "sources and destinations are separate sets");
  add("labels", takes("FILE"), "one label a line: line k is vertex k");
  return flags;
}

Flags cleaning_flags() {
  Flags flags = flag_group("Cleaning, in this order");
  auto add = flags.add_options();
  add("symmetrize", "add the reverse of every edge; implies --duplicates first");
  add("drop-self-loops", "the vertex count does not change");
  add("duplicates", takes("POLICY"), "keep (default), first, last, sum, min, max or mean");
  return flags;
}

std::optional<Column> column_of(const Arguments& arguments, const std::string& flag) {
  const std::optional<std::string> text = arguments.text(flag);
  if (!text || !to_integer(*text)) return text;
  return static_cast<int>(arguments.integer(flag, 1, std::numeric_limits<int>::max()).value_or(0));
}

std::optional<char> delimiter_of(const Arguments& arguments) {
  const std::optional<std::string> text = arguments.text("delimiter");
  if (!text) return std::nullopt;
  if (*text == "tab" || *text == "\\t") return '\t';
  if (text->size() != 1) arguments.refuse("delimiter", "one ASCII character or 'tab'");
  return text->front();
}

std::optional<Shape> vertices_of(const Arguments& arguments) {
  const std::optional<std::string> text = arguments.text("vertices");
  if (!text) return std::nullopt;
  const std::size_t cross = text->find('x');
  const std::int64_t sources = to_integer(text->substr(0, cross)).value_or(-1);
  const std::int64_t destinations =
      cross == std::string::npos ? sources : to_integer(text->substr(cross + 1)).value_or(-1);
  if (sources < 0 || destinations < 0)
    arguments.refuse("vertices", "a count N, or NxM for sources and destinations");
  return Shape{sources, destinations};
}

}  // namespace

Flags add_graph_flags(Flags flags) {
  return flags.add(input_flags())
      .add(vertex_flags())
      .add(cleaning_flags())
      .add(layout_flags())
      .add(running_flags());
}

ReadOptions read_options(const Arguments& arguments) {
  if (arguments.has("header") && arguments.has("no-header"))
    throw UsageError("--header and --no-header contradict each other");
  const bool drops_weights = arguments.text("weight") == "none";
  ReadOptions options{
      .input_format =
          arguments.choice<InputFormat>("input-format", {{"auto", InputFormat::automatic},
                                                         {"edgelist", InputFormat::edgelist},
                                                         {"mtx", InputFormat::mtx},
                                                         {"konect", InputFormat::konect},
                                                         {"dimacs", InputFormat::dimacs},
                                                         {"metis", InputFormat::metis},
                                                         {"npy", InputFormat::npy},
                                                         {"csr", InputFormat::csr},
                                                         {"int32", InputFormat::int32},
                                                         {"int64", InputFormat::int64}}),
      .base = arguments.integer("base", 0, 1),
      .source = column_of(arguments, "source"),
      .target = column_of(arguments, "target"),
      .weight = drops_weights ? std::nullopt : column_of(arguments, "weight"),
      .drop_weights = drops_weights,
      .weight_type = arguments.choice<std::optional<ElementType>>(
          "weight-type", {{"auto", std::nullopt},
                          {"float32", ElementType::float32},
                          {"float64", ElementType::float64},
                          {"int32", ElementType::int32},
                          {"int64", ElementType::int64}}),
      .labels = arguments.text("labels"),
      .skip_rows = arguments.integer("skip-rows", 0, kLargest).value_or(0),
      .delimiter = delimiter_of(arguments),
  };
  if (arguments.has("header") || arguments.has("no-header"))
    options.header = arguments.has("header");
  return options;
}

BuildOptions build_options(const Arguments& arguments) {
  BuildOptions options = arguments.layout();
  options.vertices = vertices_of(arguments);
  options.ids = arguments.choice<Ids>("ids", {{"auto", Ids::automatic},
                                              {"keep", Ids::keep},
                                              {"compact", Ids::compact},
                                              {"names", Ids::names}});
  options.bipartite = arguments.has("bipartite");
  options.symmetrize = arguments.has("symmetrize");
  options.drop_self_loops = arguments.has("drop-self-loops");
  if (arguments.has("duplicates")) {
    options.duplicates = arguments.choice<Duplicates>("duplicates", {{"keep", Duplicates::keep},
                                                                     {"first", Duplicates::first},
                                                                     {"last", Duplicates::last},
                                                                     {"sum", Duplicates::sum},
                                                                     {"min", Duplicates::min},
                                                                     {"max", Duplicates::max},
                                                                     {"mean", Duplicates::mean}});
  }
  return options;
}

Resources resources(const Arguments& arguments) {
  return {.device = arguments.device(), .threads = arguments.threads()};
}

}  // namespace csrforge::cli
