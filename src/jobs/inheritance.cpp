// What the arrays show is not recorded: the rows, their order, the sets, the types and the edge
// ids.
#include "jobs/inheritance.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "builder/conditions.hpp"
#include "options/options.hpp"
#include "read/record.hpp"

namespace csrforge {
namespace {

/// The first options say how a file is laid out, and are inherited all together or not at all.
constexpr std::size_t kLayoutOptions = 5;
constexpr auto kRecorded = std::to_array<std::string_view>(
    {"source", "target", "header", "skip-rows", "delimiter", "weight", "attribute", "where",
     "missing-ends", "symmetrize", "drop-self-loops", "duplicates", "min-degree",
     "largest-component", "random-weights", "reorder", "seed", "index-width"});

constexpr const char* kReorderBy = "reorder-by";

ConvertOptions options_in(const OptionRecord& record, const std::filesystem::path& path) try {
  ConvertOptions options;
  for (const std::string_view name : kRecorded) {
    for (const std::string& text : recorded_texts(record, std::string(name)))
      set_option(options, name, text);
  }
  require_valid(options.read, options.build);
  return options;
} catch (const UsageError& error) {
  throw DataError(path, fmt::format("the options that it records are damaged: {}", error.what()));
}

void inherit_layout(const Executor& executor, const Relation& stored, const BuildOptions& before,
                    Job& job) {
  BuildOptions& build = job.build;
  if (!build.rows) build.rows = stored.rows;
  const bool merges =
      build.duplicates.value_or(build.symmetrize == true ? Duplicates::first : Duplicates::keep) !=
      Duplicates::keep;
  if (!build.order && !build.order_by) {
    if (stored.order == Order::input && !merges) build.order = Order::input;
    if (stored.order == Order::attribute &&
        (stored.order_by != kWeights.name || !job.read.drop_weights))
      build.order_by = stored.order_by;
  }
  build.edge_ids |= find_key(stored.columns, kEdgeIds) != nullptr;
  const bool is_widened =
      integer_type_for(executor, stored.num_columns() - 1) == ElementType::int32 &&
      stored.indices.type() == ElementType::int64 && stored.offsets.type() == ElementType::int64;
  if (build.index_width == IndexWidth::automatic)
    build.index_width = is_widened ? IndexWidth::bits64 : before.index_width;
}

void inherit_merging(const Relation& stored, const std::filesystem::path& path,
                     const BuildOptions& before, Job& job) {
  BuildOptions& build = job.build;
  const bool has_values = std::ranges::any_of(
      stored.columns, [](const TableColumn& column) { return column.key != kEdgeIds; });
  if (stored.unique && !before.duplicates && before.symmetrize != true && !build.duplicates &&
      build.symmetrize != true) {
    if (has_values)
      throw DataError(path,
                      "its repeats were merged, and it does not record how; pass the `.duplicates` "
                      "or the `.symmetrize` that built it");
    if (build.order != Order::input) build.duplicates = Duplicates::first;
  }
  if (!build.duplicates) build.duplicates = before.duplicates;
  if (build.duplicates == Duplicates::mean && stored.unique && stored.weights() &&
      before.duplicates.value_or(Duplicates::mean) == Duplicates::mean)
    throw DataError(path,
                    "its weights are means, which cannot be continued without their counts; build "
                    "the graph from all its inputs at once");
  const bool may_be_counts = build.duplicates == Duplicates::sum && stored.unique &&
                             !before.duplicates &&
                             stored.weights().value_or(Array{}).type() == ElementType::int64;
  job.counts_edges = may_be_counts || stored.options.contains(kCounts);
}

void inherit_growth(const Relation& stored, const std::filesystem::path& path,
                    const ConvertOptions& recorded, Job& job) {
  const BuildOptions& before = recorded.build;
  if (before.min_degree || before.largest_component ||
      (before.random_weights && (before.reorder || stored.options.contains(kReorderBy)))) {
    throw DataError(
        path, fmt::format("it was built with {}, which further edges cannot continue; build the "
                          "graph from all its inputs at once, or write it as .csv and add to that",
                          before.min_degree || before.largest_component
                              ? "`.min_degree` or `.largest_component`"
                              : "`.random_weights` and `.reorder`"));
  }
  ReadOptions& read = job.read;
  if (!read.source && !read.target && !read.header && read.skip_rows == 0 && !read.delimiter &&
      read.input_format == InputFormat::automatic) {
    const ReadOptions& old = recorded.read;
    std::tie(read.source, read.target, read.header, read.skip_rows, read.delimiter) =
        std::tie(old.source, old.target, old.header, old.skip_rows, old.delimiter);
  }
  if (!read.weight && !read.drop_weights && !read.weight_type) {
    if (stored.weights()) read.weight = recorded.read.weight;
    read.drop_weights = recorded.read.drop_weights && !stored.weights();
  }
  if (read.attributes.empty()) read.attributes = recorded.read.attributes;

  BuildOptions& build = job.build;
  if (build.where.empty()) build.where = before.where;
  if (!build.missing_ends) build.missing_ends = before.missing_ends;
  if (!build.symmetrize && (before.symmetrize == false || (before.symmetrize && stored.symmetric)))
    build.symmetrize = before.symmetrize;
  job.mirrors_further = stored.symmetric && !build.symmetrize;
  build.drop_self_loops |= before.drop_self_loops;
  if (before.random_weights && !build.random_weights)
    std::tie(build.random_weights, build.seed) = std::tie(before.random_weights, before.seed);
}

}  // namespace

OptionRecord record_of(const ReadOptions& read, const BuildOptions& build) {
  if (read == ReadOptions{} && build == BuildOptions{}) return {};
  OptionRecord record = spelled_options({read, build}, kRecorded);
  record.erase("seed");
  if (build.reorder_by) record[kReorderBy] = {"true"};
  if (build.random_weights || build.reorder == Reorder::random)
    record["seed"] = {std::to_string(build.seed % (std::uint64_t{1} << 63))};
  return record;
}

void complete_record(OptionRecord& record, const BuildOptions& options, const Declaration& declared,
                     std::int64_t size) {
  if (options.duplicates == Duplicates::sum && !declared.weight_type()) record[kCounts] = {"true"};
  if (options.random_weights) record.erase(kCounts);
  if (options.edge_ids && find_key(declared.columns, kEdgeIds) == nullptr)
    record[kNextEdgeId] = {std::to_string(size)};
}

OptionRecord inherit(const Executor& executor, const Relation& stored,
                     const std::filesystem::path& path, bool grows, Job& job) {
  const ConvertOptions recorded = options_in(stored.options, path);
  OptionRecord record = stored.options;
  BuildOptions& build = job.build;
  const bool lifts_tests = build.where == kNoTests;
  if (job.read.drop_weights && !recorded.read.drop_weights) {
    record.erase(kCounts);
    record.erase("random-weights");
  }
  if (grows) {
    // Weights that were dropped at first may have been counted or drawn since.
    if (recorded.read.drop_weights && stored.weights()) job.read.drop_weights = false;
    inherit_growth(stored, path, recorded, job);
    for (const std::string_view name : std::span(kRecorded).first(kLayoutOptions))
      record.erase(std::string(name));
  }
  if (grows || (build.symmetrize == true && !stored.symmetric))
    inherit_merging(stored, path, recorded.build, job);
  if (!grows && stored.symmetric && build.symmetrize == true && !build.duplicates &&
      recorded.build.duplicates)
    build.symmetrize.reset();
  if (lifts_tests) build.where.clear();
  if (!grows)
    std::erase_if(build.where,
                  [&](const std::string& text) { return has_test(recorded.build.where, text); });
  inherit_layout(executor, stored, recorded.build, job);

  if (grows || lifts_tests) record.erase("where");
  for (auto& [name, texts] : record_of(job.read, build)) {
    if (name != "where") record.erase(name);
    std::ranges::move(texts, std::back_inserter(record[name]));
  }
  return record;
}

}  // namespace csrforge
