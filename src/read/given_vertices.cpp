// Whatever gives the first vertices, they end as KnownIds, which the numbering puts first.
#include "read/given_vertices.hpp"

#include <fmt/format.h>

#include "core/transfer.hpp"
#include "formats/reading.hpp"
#include "ids/label_sets.hpp"
#include "ids/raw_columns.hpp"
#include "primitives/for_each.hpp"
#include "primitives/id_steps.hpp"
#include "primitives/ids.hpp"
#include "read/record.hpp"

namespace csrforge {
namespace {

namespace fs = std::filesystem;

}  // namespace

std::vector<std::filesystem::path> label_files(const ReadOptions& options) {
  std::vector<std::filesystem::path> files;
  if (options.labels) files.push_back(*options.labels);
  if (options.vertex_table) files.push_back(*options.vertex_table);
  for (const std::optional<LabelSource>& source :
       {options.source_labels, options.destination_labels}) {
    if (source && source->index() == 0) files.push_back(std::get<0>(*source));
  }
  return files;
}

GivenVertices::Side GivenVertices::side_of(const VertexSet& set, const fs::path& path) {
  if (set.labels) return {path, set.labels};
  return {path, std::nullopt, set.count, set.base};
}

GivenVertices::GivenVertices(const Relation& graph, const fs::path& path)
    : sides_{side_of(*graph.ends[0], path), side_of(*graph.ends[1], path)},
      columns_(graph.columns),
      has_two_sets_(!graph.has_one_vertex_set()),
      has_one_set_(!has_two_sets_) {
  add_values(values_, graph);
  for (const std::string& table : recorded_texts(graph.options, kVertexTable)) {
    is_table_ = true;
    sides_.fill(side_of(*graph.ends[0], table));
  }
}

GivenVertices::GivenVertices(const std::shared_ptr<const Graph>& numbering) {
  if (numbering) *this = {to_relation(*numbering), "the labels"};
}

GivenVertices::GivenVertices(const GivenSets& sets)
    : columns_(sets.columns), has_two_sets_(!sets.are_one), has_one_set_(sets.are_one) {
  for (const int at : {0, 1}) {
    const auto& [name, vertices, unknown] = sets.ends.at(at);
    if (!vertices) continue;
    sides_.at(at).emplace(side_of(*vertices, name)).unknown = unknown;
  }
}

std::array<bool, 2> GivenVertices::named_ends() const {
  const auto has_names = [](const std::optional<Side>& side) {
    return side && side->labels && side->labels->name_offsets;
  };
  return {has_names(sides_[0]), has_names(sides_[1])};
}

GivenVertices::GivenVertices(const Workspace& workspace, const ReadOptions& options) {
  if (options.numbering) {
    *this = GivenVertices(options.numbering);
    return;
  }
  if (options.labels && is_stored_graph(*options.labels)) {
    *this = {load_stored(workspace, *options.labels), *options.labels};
    return;
  }
  if (options.labels) {
    sides_.fill(Side{*options.labels});
    has_one_set_ = true;
    return;
  }
  for (const int side : {0, 1}) {
    const std::optional<LabelSource>& source =
        side == 0 ? options.source_labels : options.destination_labels;
    if (!source) continue;
    if (const auto* const path = std::get_if<fs::path>(&*source)) {
      sides_.at(side) = is_stored_graph(*path)
                            ? side_of(*load_stored(workspace, *path).ends.at(side), *path)
                            : Side{*path};
    } else {
      sides_.at(side) = {"the labels", *std::get<std::shared_ptr<const Labels>>(*source)};
    }
  }
  has_same_sides_ = options.source_labels == options.destination_labels;
}

void GivenVertices::make_room_in(NameTable& names) const {
  std::int64_t count = 0;
  std::int64_t bytes = 0;
  for (int at = 0; at < (has_one_set_ ? 1 : 2); ++at) {
    if (!named_ends().at(at)) continue;
    const Labels labels = sides_.at(at).value_or(Side{}).labels.value_or(Labels{});
    count += labels.size();
    bytes += labels.values.size();
  }
  if (count > 0) names.expect(count, bytes);
}

void GivenVertices::prepare(text::Request& request) const {
  if (has_two_sets_) request.build.bipartite = true;
  if (has_one_set_ && !is_table_ && !request.build.bipartite) request.build.bipartite = false;
  const auto is_typed = [](const std::optional<Side>& side) {
    return side && (side->labels || side->kept);
  };
  if (!std::ranges::all_of(sides_, is_typed)) return;
  std::array<IdKind, 2> kinds{};
  for (const int at : {0, 1}) {
    const Side side = sides_.at(at).value_or(Side{});
    if (side.labels && request.keeps_ids() && (!request.read.base || side.labels->name_offsets)) {
      throw DataError(side.file,
                      "its vertices have labels; leave out `.ids`, `.base` and `.vertices`");
    }
    kinds.at(at) = request.keeps_ids() ? IdKind::vertex : IdKind::integer;
    if (request.build.ids == Ids::names || (side.labels && side.labels->name_offsets))
      kinds.at(at) = IdKind::name;
  }
  request.ids = kinds;
  for (const std::optional<Side>& side : sides_) {
    if (side && side->kept && side->base != 0 && !request.read.base) request.read.base = side->base;
  }
}

KnownIds GivenVertices::kept_ids(const Side& side, const LabelJob& job,
                                 const text::Request& asked) {
  if (!side.kept || job.declared.ids.at(job.side) == IdKind::name) return listed_ids(side, job);
  if (job.declared.base != side.base && !asked.read.base) {
    throw DataError(side.file,
                    fmt::format("its ids start at {0} and the other input's at {1}; pass `.base = "
                                "{1}` if the first vertices of both are the same",
                                side.base, job.declared.base));
  }
  return {{}, side.file, side.kept};
}

KnownIds GivenVertices::listed_ids(const Side& side, const LabelJob& job) {
  const Executor& host = job.workspace.paged();
  const bool edges_have_names = job.declared.ids.at(job.side) == IdKind::name;
  Labels labels = side.labels.value_or(Labels{});
  if (side.kept) {
    labels.values = {host, *side.kept, ElementType::int64};
    for_each(host, *side.kept, Sequence{labels.values, side.base});
  }
  if (labels.values.device().is_cuda()) throw UsageError("labels must be in host memory");
  if (labels.name_offsets && !edges_have_names)
    throw DataError(
        side.file,
        "its labels are names, and the edges have integer ids; pass `.ids = Ids::names`");
  const bool is_unsigned = labels.values.type() == ElementType::uint64;
  if (!labels.name_offsets && !is_unsigned) require_integers(labels.values, "labels");
  if (edges_have_names) {
    if (!labels.name_offsets) labels = as_names(host, labels);
    require_valid_names(host, labels);
    return {job.names.intern(labels), side.file};
  }
  const Array ids(host, labels.size(), ElementType::int64);
  for_each(host, ids.size(), CopyIds{labels.values, ids, -job.declared.base});
  if (id_range(host, ids).min < -job.declared.base)
    job.marks |= is_unsigned ? text::kUnsignedId : text::kNegativeId;
  if (text::mixes_signs(job.marks)) {
    throw DataError(side.file,
                    "with its labels, the ids fit neither all in int64 nor all in uint64; pass "
                    "`.ids = Ids::names`");
  }
  return {ids, side.file};
}

std::array<std::optional<KnownIds>, 2> GivenVertices::known_ids(
    LabelJob job, const text::Request& asked, const std::function<void()>& while_waiting) const {
  if (is_table_ && (asked.build.bipartite == true || job.declared.bipartite))
    throw DataError(sides_[0].value_or(Side{}).file,
                    "it lists one set of vertices, and the edges join two; describe both in a "
                    "schema, or pass `.bipartite = false` if the ends are of one set");
  if (has_one_set_ && (asked.build.bipartite == true || job.declared.bipartite))
    throw DataError(
        sides_[0].value_or(Side{}).file,
        "it has one set of vertices, and this graph has two; leave out `.bipartite`, or "
        "pass `.source_labels` and `.destination_labels`");
  std::array<std::optional<KnownIds>, 2> known;
  for (job.side = 0; job.side < 2; ++job.side) {
    const std::optional<Side>& side = sides_.at(job.side);
    if (!side) continue;
    if (job.side == 1 && (has_one_set_ || has_same_sides_) &&
        job.declared.ids[0] == job.declared.ids[1]) {
      known[1] = known[0];
    } else {
      KnownIds ids = side->labels || side->kept ? kept_ids(*side, job, asked)
                                                : read_labels(side->file, job, while_waiting);
      ids.unknown = side->unknown.value_or(asked.build.unknown.value_or(Unknown::error));
      // Only the sets of a typed graph say this, and their labels are no caller's.
      if (side->unknown && named_ends().at(job.side)) ids.names = side->labels;
      known.at(job.side) = ids;
    }
  }
  return known;
}

std::array<std::optional<KnownIds>, 2> GivenVertices::ids_by_label(LabelJob job) const {
  std::array<std::optional<KnownIds>, 2> known;
  for (job.side = 0; job.side < 2; ++job.side)
    known.at(job.side) = job.side == 1 && has_one_set_
                             ? known[0]
                             : listed_ids(sides_.at(job.side).value_or(Side{}), job);
  return known;
}

std::map<ColumnKey, KnownIds> GivenVertices::categories(const Executor& host, const Schema& columns,
                                                        NameTable& names) const {
  std::map<ColumnKey, KnownIds> known;
  for (const ColumnType& column : columns) {
    const TableColumn* const lent = find_key(columns_, column.key);
    if (column.meaning == Meaning::category)
      known[column.key] =
          known_categories(host, lent != nullptr ? lent->categories : std::nullopt, names);
  }
  return known;
}

}  // namespace csrforge
