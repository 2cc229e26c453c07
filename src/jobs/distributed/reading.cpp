// Reading the parts, and planning from what they found.
#include <algorithm>

#include "builder/steps.hpp"
#include "core/transfer.hpp"
#include "ids/numbering.hpp"
#include "ids/vertex_count.hpp"
#include "jobs/distributed/messages.hpp"
#include "options/options.hpp"
#include "primitives/ids.hpp"
#include "read/given_vertices.hpp"
#include "read/read_edges.hpp"
#include "read/record.hpp"

namespace csrforge::tasks {
namespace {

namespace fs = std::filesystem;

/// Ids in a NameTable mean nothing to another process, so names are numbered within the part.
Part make_part(const Executor& executor, RawEdges raw, const InputResult& result) {
  EdgeTable edges = concatenate(executor, std::exchange(raw.batches, {}));
  const Declaration& declared = raw.declared;
  Names names(kFirstColumn + declared.columns.size());
  raw.known_ids = {};
  for (int side = 0; side < std::ssize(names); ++side) {
    if (side < kFirstColumn ? declared.ids.at(side) == IdKind::name
                            : declared.columns[side - kFirstColumn].meaning == Meaning::category) {
      names[side] =
          copy_into(executor, renumber(executor, raw, side, Ids::names, {&edges.side(side)}),
                    host_executor(executor));
    }
  }
  const PartFacts facts{
      result,
      {largest_id_of(executor, edges.sources), largest_id_of(executor, edges.destinations)}};
  return {pack(executor, edges), names, encode(facts)};
}

text::Request request_for(const Workspace& workspace, const ConvertOptions& options) {
  text::Request request{options.read, options.build};
  const GivenVertices given(workspace, options.read);
  given.prepare(request);
  request.named_ends = given.named_ends();
  return request;
}

/// A task reads its part with the ordinary readers, and numbers nothing.
Part read_part(const Executor& executor, const Source& source, const Precedent& precedent,
               const ConvertOptions& options) {
  require_valid(options.read, options.build);
  Workspace workspace(executor);
  text::Request request = request_for(workspace, options);
  if (precedent) request = request.following(decode_precedent(*precedent));
  EdgeStore store(workspace);
  const auto names = std::make_shared<NameTable>(executor);
  InputResult result = source.read({executor, request, {executor.threads()}, store, *names});
  const auto refuse = [&](const char* cause) { throw DataError(source.path, cause); };
  if (result.graph) refuse("a built graph cannot be shared out; write it as .csv first");
  if (!result.lone_ids[0].empty() || !result.lone_ids[1].empty())
    refuse(
        "Dask cannot keep the vertices that stand alone, with no edge; convert it on one machine");
  if (!result.vertex_values[0].empty())
    refuse("Dask cannot keep the values of its vertices; convert it on one machine");
  if (result.known_ids)
    refuse("its vertices are listed in the .v file beside it; name that with `.labels`");
  RawEdges raw = store.take(result.declared);
  raw.names = names;
  result.edges_skipped = fill_lacking_ends(executor, raw, options.build);
  return make_part(executor, std::move(raw), result);
}

/// Returns what reading the input whole would have found.
InputResult join_parts(const fs::path& input, const std::vector<std::string>& parts,
                       std::array<std::int64_t, 2>& largest_ids) {
  InputResult whole;
  ReadSummary sum;
  for (const std::string& text : parts) {
    const PartFacts facts = decode_facts(text);
    add_to_summary(facts.result, sum);
    if (&text == parts.data()) whole = facts.result;
    combine(whole, facts.result, input);
    for (const int side : {0, 1})
      largest_ids.at(side) = std::max(largest_ids.at(side), facts.largest_ids.at(side));
  }
  whole.edges = sum.edges_read;
  whole.lines = sum.lines;
  whole.edges_skipped = sum.edges_skipped;
  whole.unused_columns = sum.unused_columns;
  whole.warnings = sum.warnings;
  whole.source_column = sum.source_column;
  whole.target_column = sum.target_column;
  whole.first_edge = sum.first_edge;
  whole.member = sum.member;
  whole.reading = sum.reading;
  if (whole.last_line) check_rows(input, whole);
  return whole;
}

}  // namespace

OptionRecord options_for_exports(const Paths& inputs, const ConvertOptions& options) {
  constexpr auto kFollowed = std::to_array<std::string_view>(
      {"source", "target", "header", "delimiter", "weight", "weight-type", "attribute", "ids",
       "base", "vertices", "bipartite", "symmetrize"});
  const Executor host;
  FolderListings listings;
  text::Request request{options.read, options.build};
  for (const fs::path& path : inputs) {
    const std::optional<Export> found = find_export(path, listings, true);
    if (!found) continue;
    verify_export(*found, host.threads());
    const std::optional<ExportManifest>& manifest = found->manifest;
    if (!manifest || !found->suffixes.empty() || manifest->is_guarded ||
        (!found->is_table && (inputs.size() > 1 || manifest->graph.bipartite ||
                              manifest->graph.base != manifest->format->base)))
      throw DataError(
          path,
          "Dask cannot read this export as the files beside it say; convert it on one machine");
    if (inputs.size() == 1) follow_manifest(host, *found, request);
  }
  if (!request.is_export) return {};
  OptionRecord record = spelled_options({request.read, request.build}, kFollowed);
  for (auto& [name, texts] : record) texts = recorded_texts(record, name);
  return record;
}

Precedent probe(const Executor& executor, const fs::path& path, const ConvertOptions& options) {
  struct Found {
    text::Precedent first;
  };
  require_valid({path}, options.read, options.build);
  Workspace workspace(executor);
  EdgeStore store(workspace);
  NameTable names(executor);
  ReadState state;
  const auto stop = [](const text::Precedent& first) { throw Found{first}; };
  try {
    read_input(path, state, {executor, request_for(workspace, options), {}, store, names, stop});
  } catch (const Found& found) {
    return encode(found.first);
  }
  return std::nullopt;
}

Part read_bytes(const Executor& executor, const fs::path& path, std::int64_t begin,
                std::int64_t end, std::int64_t lines_before, const Precedent& precedent,
                const ConvertOptions& options) {
  const auto read = [&](InputJob job) {
    ReadState state;
    job.part = {begin, end, lines_before};
    return read_input(path, state, job);
  };
  return read_part(executor, {path, read}, precedent, options);
}

std::vector<PlannedPart> plan_parts(const Paths& inputs, const ConvertOptions& options) {
  std::vector<PlannedPart> parts;
  text::Request request{options.read, options.build};
  request.named_ends = request_for(Workspace(Executor()), options).named_ends;
  for (const auto& [path, input, plan] : plan_parquet(inputs, request))
    parts.emplace_back(path, input, encode(plan), plan.group_rows);
  return parts;
}

Part read_groups(const Executor& executor, const fs::path& path, const std::string& plan,
                 std::int64_t first_group, std::int64_t end_group, const ConvertOptions& options) {
  return read_part(executor,
                   parquet_source({path, 0, decode_table_plan(plan)}, first_group, end_group), {},
                   options);
}

std::string join_facts(const std::vector<fs::path>& inputs,
                       const std::vector<std::vector<std::string>>& facts,
                       const ConvertOptions& options, const std::optional<Labels>& ids) {
  const Workspace workspace{Executor()};
  InputResult all;
  ReadSummary summary;
  std::array<std::int64_t, 2> largest_ids{-1, -1};
  Shortfall shortfall;
  for (std::size_t index = 0; index < inputs.size(); ++index) {
    InputResult input = join_parts(inputs[index], facts.at(index), largest_ids);
    add_to_summary(input, summary);
    shortfall.add(input);
    if (index == 0) all = input;
    combine(all, input, inputs[index]);
  }
  shortfall.require_made_up();
  settle_declaration(all, request_for(workspace, options));
  settle_missing(all.marks, all.declared);
  RawEdges edges{.declared = all.declared,
                 .largest_id = std::ranges::max(largest_ids),
                 .announced_vertices = all.claims.vertices};
  NameTable names(workspace.executor());
  edges.known_ids =
      GivenVertices(workspace, options.read)
          .known_ids({workspace, edges.declared, names, all.marks}, {options.read, options.build});
  const bool needs_ids = !ids && needs_id_usage(edges, options.build);
  const IdUsage usage{.distinct = ids ? ids->size() : 0,
                      .has_zero = !ids || id_range(workspace.executor(), ids->values).min == 0};
  const std::int64_t base = declare_vertices(edges, options.build, usage);
  const Plan plan = make_plan(options.build, edges);
  const NumberingPlan numbering = plan_numbering(edges, summary.edges_read, plan.numbering,
                                                 [&](int side) { return largest_ids.at(side); });
  require_row_count(numbering.counts.at(plan.layout.row_side()));
  add_counts(summary, {numbering.way()}, describe_graph(plan, edges).properties());
  return encode({plan, edges.declared, all.marks, numbering, base, needs_ids, summary.edges_read},
                summary);
}

}  // namespace csrforge::tasks
