// A folder is filled under a hidden name, and takes its own once it is whole.
#include "formats/shards/writing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "bytes/atomic_file.hpp"
#include "core/pattern.hpp"
#include "formats/csr/file.hpp"
#include "primitives/for_each.hpp"
#include "primitives/id_steps.hpp"
#include "primitives/ids.hpp"

namespace csrforge::shards {
namespace {

namespace fs = std::filesystem;

bool holds_only_shards(const fs::path& folder,
                       bool may_have_relations = true) {  // NOLINT(misc-no-recursion)
  if (!fs::is_directory(folder)) return false;
  const Pattern ours(R"(^(manifest\.json|(labels|types|shard-[0-9]+)\.csr)$)");
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const std::string name = entry.path().filename();
    const bool is_relation = may_have_relations && std::ranges::count(name, ':') == 2;
    if (is_relation ? !holds_only_shards(entry, false) : !ours.is_in(name) || entry.is_directory())
      return false;
  }
  return true;
}

fs::path replaceable_target(const fs::path& output) {
  fs::path target = fs::weakly_canonical(fs::absolute(output));
  if (!target.has_filename()) target = target.parent_path();
  if (fs::exists(target) && !holds_only_shards(target))
    throw DataError(target, "it holds more than shards; name a new or empty folder");
  return target;
}

Relation rows_in(const Executor& host, const Relation& graph, const ShardInfo& range) {
  GraphProperties own{graph.num_sources(), graph.num_destinations(), graph.rows, graph.order};
  (graph.rows == Rows::source ? own.num_sources : own.num_destinations) = range.num_rows;
  std::tie(own.unique, own.order_by) = std::tie(graph.unique, graph.order_by);
  Relation shard(own);
  const std::int64_t first = IntegerReader(graph.offsets)[range.first_row];
  shard.offsets = {host, range.num_rows + 1, graph.offsets.type()};
  for_each(
      host, shard.offsets.size(),
      CopyIds{slice(graph.offsets, range.first_row, shard.offsets.size()), shard.offsets, -first});
  const auto part = [&](const Array& values) {
    return shared_slice(values, first, range.num_edges);
  };
  shard.indices = part(graph.indices);
  shard.columns = map_columns(graph.columns, part);
  return shard;
}

}  // namespace

std::string shard_name(std::int64_t index) { return fmt::format("shard-{:05}.csr", index); }

fs::path stage_folder(const fs::path& output) try {
  fs::path staged = temporary_beside(replaceable_target(output));
  fs::create_directory(staged);
  return staged;
} catch (const fs::filesystem_error& error) {
  throw DataError(output, "cannot write: " + error.code().message());
}

void publish_folder(const fs::path& staged, const fs::path& output) try {
  const fs::path target = replaceable_target(output);
  const fs::path older = fs::path(staged).replace_extension(".old");
  if (fs::exists(target)) fs::rename(target, older);
  std::error_code failure;
  fs::rename(staged, target, failure);
  if (std::error_code ignored; failure) {
    fs::rename(older, target, ignored);
    throw DataError(output, "cannot write: " + failure.message());
  }
  fs::remove_all(older, failure);
} catch (const fs::filesystem_error& error) {
  throw DataError(output, "cannot write: " + error.code().message());
}

void complete_folder(const Executor& host, Relation graph, ShardsInfo info, IndexWidth width,
                     const fs::path& folder) {
  if (std::ranges::any_of(graph.ends,
                          [](const auto& set) { return set->labels || !set->columns.empty(); })) {
    // The file of labels has no entries, and so nothing that they could be ordered by.
    graph.columns.clear();
    graph.options.clear();
    graph.indices = {};
    if (!std::exchange(graph.order_by, {}).empty()) graph.order = Order::sorted;
    graph.offsets = zeros(host, graph.num_rows() + 1, ElementType::int32);
    save_csr(host, stream_of(graph), folder / (info.labels_file = "labels.csr"), {});
  }
  write_manifest(folder, info, width);
}

void write_shards(const Executor& host, const Relation& graph, std::int64_t count,
                  const fs::path& folder, const ProgressCallback& progress) {
  ShardsInfo info{graph.properties()};
  std::tie(info.num_edges, info.options) = std::pair(graph.num_edges(), graph.options);
  for (const TableColumn& column : graph.columns) {
    if (column.key.role == Role::attribute)
      info.attributes[column.key.name] = column.attribute_type();
  }
  const IntegerReader offsets(graph.offsets);
  for (std::int64_t row = 0; info.shards.empty() || row < graph.num_rows(); --count) {
    const std::int64_t goal = offsets[row] + ceil_div(graph.num_edges() - offsets[row], count);
    const auto later = std::views::iota(std::min(row + 1, graph.num_rows()), graph.num_rows());
    const std::int64_t end =
        goal == graph.num_edges()
            ? graph.num_rows()
            : graph.num_rows() -
                  (later.end() - std::ranges::partition_point(
                                     later, [&](std::int64_t own) { return offsets[own] < goal; }));
    const ShardInfo& range = info.shards.emplace_back(ShardInfo{
        shard_name(std::ssize(info.shards)), row, end - row, offsets[end] - offsets[row]});
    save_csr(host, stream_of(rows_in(host, graph, range)), folder / range.file, progress);
    row = end;
  }
  const bool is_wide =
      graph.offsets.type() == ElementType::int64 && graph.indices.type() == ElementType::int64;
  complete_folder(host, graph, info, is_wide ? IndexWidth::bits64 : IndexWidth::automatic, folder);
}

}  // namespace csrforge::shards
