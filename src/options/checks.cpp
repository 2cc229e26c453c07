// The contradictions among the options for reading.
#include <fmt/format.h>

#include <algorithm>

#include "builder/plan.hpp"
#include "core/messages.hpp"
#include "formats/reading.hpp"
#include "graph/attributes.hpp"
#include "options/options.hpp"
#include "text/preamble.hpp"

namespace csrforge {
namespace {

void require_valid_column(const std::optional<Column>& column, const ReadOptions& options,
                          std::string_view flag) {
  if (!column) return;
  if (const int* number = std::get_if<int>(&*column)) {
    if (*number < 1)
      throw UsageError(fmt::format("{} counts columns from 1, so {} is none", flag, *number));
  } else if (options.header == false) {
    throw UsageError(fmt::format(
        "{} takes a name only from a header, and `.header = false` says there is none", flag));
  }
}

void require_valid_attributes(const ReadOptions& options, Owner owner) {
  const bool of_edges = owner == Owner::edges;
  const std::string flag = of_edges ? "`.attributes`" : "`.vertex_attributes`";
  std::vector<std::string> names;
  for (const auto& [column, name, type] :
       of_edges ? options.attributes : options.vertex_attributes) {
    require_valid_column(column, of_edges ? options : ReadOptions{}, flag);
    const std::string* const in_header = std::get_if<std::string>(&column);
    names.push_back(!name.empty()          ? name
                    : in_header != nullptr ? *in_header
                                           : fmt::format("column_{}", std::get<int>(column)));
  }
  if (const auto fault = fault_in_names(names, owner)) {
    throw UsageError(*fault + (names.size() > kMaxAttributes
                                   ? "; keep fewer"
                                   : "; give " + flag + " a name, as in NAME=COLUMN"));
  }
}

void require_valid_labels(const ReadOptions& options, const BuildOptions& build) {
  const bool has_sides = options.source_labels || options.destination_labels;
  if (options.numbering && (options.labels || has_sides))
    throw UsageError("`.numbering` contradicts the options for labels");
  if (options.labels && has_sides)
    throw UsageError("`.labels` contradicts `.source_labels` and `.destination_labels`");
  for (const auto* source : {&options.source_labels, &options.destination_labels}) {
    if (*source == LabelSource(std::shared_ptr<const Labels>()))
      throw UsageError("a pointer to labels is null");
  }
  const bool keeps_ids = text::Request{options, build}.keeps_ids();
  if (options.vertex_id && !options.vertex_table)
    throw UsageError("`.vertex_id` names a column of `.vertex_table`, and none was given");
  if (options.vertex_table &&
      (options.labels || options.numbering || has_sides || keeps_ids || build.bipartite == true))
    throw UsageError(
        "`.vertex_table` numbers one set of vertices, so it contradicts the options for labels, "
        "`.ids = Ids::keep`, `.base`, `.vertices` and `.bipartite`; a schema describes several "
        "sets");
  if (has_sides && keeps_ids)
    throw UsageError("labels contradict `.ids = Ids::keep`, `.base` and `.vertices`");
  if (options.labels && (keeps_ids || build.bipartite == true) &&
      !is_stored_graph(*options.labels)) {
    throw UsageError(
        "a text file as `.labels` numbers one set of vertices, so it contradicts `.ids = "
        "Ids::keep`, "
        "`.base`, `.vertices` and `.bipartite`; `.source_labels` and `.destination_labels` number "
        "two");
  }
}

}  // namespace

void require_valid(const ReadOptions& options, const BuildOptions& build) {
  require_valid(build);
  if (options.base && renumbers(build.ids))
    throw UsageError("`.base` implies `.ids = Ids::keep`, and another `.ids` was given");
  require_valid_labels(options, build);
  require_valid_attributes(options, Owner::edges);
  require_valid_attributes(options, Owner::vertices);
  require_valid_column(options.vertex_id, {}, "`.vertex_id`");
  if (options.edge_type && !edge_type_called(*options.edge_type))
    throw UsageError(
        fmt::format("`.edge_type` takes SOURCE:NAME:TARGET, not {}", excerpt(*options.edge_type)));
  if (options.drop_weights && (options.weight || options.weight_type))
    throw UsageError("`.drop_weights = true` contradicts `.weight_type`");
  if (options.weight_type && !is_real(*options.weight_type))
    throw UsageError("`.weight_type` takes int32, int64, float32 or float64");
  if (options.weight && (options.weight == options.source || options.weight == options.target)) {
    throw UsageError("`.weight` names the same column as `.source` or `.target`");
  }
  require_valid_column(options.weight, options, "`.weight`");

  if (options.base && *options.base != 0 && *options.base != 1) {
    throw UsageError(fmt::format("`.base` takes 0 or 1, not {}", *options.base));
  }
  if (options.skip_rows < 0) throw UsageError("`.skip_rows` cannot be negative");
  if (options.delimiter && !text::can_separate(*options.delimiter)) {
    throw UsageError(fmt::format(
        "{} cannot be the `.delimiter`, since numbers, quotes, comments or line ends use it",
        excerpt({&*options.delimiter, 1})));
  }
  require_valid_column(options.source, options, "`.source`");
  require_valid_column(options.target, options, "`.target`");
  if (options.source && options.source == options.target)
    throw UsageError("`.source` and `.target` name the same column");
}

void require_valid(const std::vector<std::filesystem::path>& inputs, const ReadOptions& options,
                   const BuildOptions& build) {
  require_valid(options, build);
  if (inputs.empty()) throw UsageError("no input was named; - is standard input");
  if (std::ranges::count(inputs, "-") > 1) throw UsageError("standard input can be read only once");
}

}  // namespace csrforge
