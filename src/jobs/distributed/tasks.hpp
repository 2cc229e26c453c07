// The tasks of the Python package's csrforge.distributed, which only schedules them. Each takes and
// gives arrays in host memory and JSON, so that they can travel between processes.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "csrforge/convert.hpp"
#include "csrforge/shards.hpp"

#pragma GCC visibility push(default)
namespace csrforge::tasks {

/// The sources, the destinations, and each column with its name.
using Edges = std::tuple<Array, Array, std::vector<std::tuple<std::string, Array>>>;
/// For each end and then each column, the names that its ids stand for, if they do.
using Names = std::vector<std::optional<Labels>>;
/// Some of the input, and the facts about it.
using Part = std::tuple<Edges, Names, std::string>;
/// What the top of an input has settled for the later ones, as JSON.
using Precedent = std::optional<std::string>;

/// Returns the options that the manifests of exports among the inputs call for.
OptionRecord options_for_exports(const std::vector<std::filesystem::path>& inputs,
                                 const ConvertOptions& options);

/// Tells the kinds of id and the columns' types, or returns nothing if the input has no rows.
Precedent probe(const Executor& executor, const std::filesystem::path& path,
                const ConvertOptions& options);
/// Reads the rows that start in the bytes `begin` up to before `end`.
Part read_bytes(const Executor& executor, const std::filesystem::path& path, std::int64_t begin,
                std::int64_t end, std::int64_t lines_before, const Precedent& precedent,
                const ConvertOptions& options);
/// A Parquet file, the place of its input, its plan, and the sizes of its groups of rows.
using PlannedPart =
    std::tuple<std::filesystem::path, std::size_t, std::string, std::vector<std::int64_t>>;
std::vector<PlannedPart> plan_parts(const std::vector<std::filesystem::path>& inputs,
                                    const ConvertOptions& options);
Part read_groups(const Executor& executor, const std::filesystem::path& path,
                 const std::string& plan, std::int64_t first_group, std::int64_t end_group,
                 const ConvertOptions& options);

/// Joins the facts of each input's parts. The result lists the `sets` of sides to renumber, and the
/// caller puts their sizes in its `counts`. Each later task makes the plan from that and the
/// options. If it says `needs_ids`, call this again with the distinct ids of both ends.
std::string join_facts(const std::vector<std::filesystem::path>& inputs,
                       const std::vector<std::vector<std::string>>& facts,
                       const ConvertOptions& options, const std::optional<Labels>& ids);

/// Returns the distinct ids or names of them all, in order.
Labels unite(const Executor& executor, const std::vector<Labels>& ids);
/// Returns the numbers of the united ids of the set that holds `side`, and that set's labels.
std::tuple<Array, Labels> number(const Executor& executor, const ConvertOptions& options,
                                 const std::string& facts, int side, const Labels& ids);

/// Returns a part's entries, and the loops dropped and the edges filtered and skipped.
/// `vocabularies` has each set's united ids and their numbers. Only the tests of `where` need the
/// `labels`.
std::tuple<Edges, std::int64_t, std::int64_t, std::int64_t> make_entries(
    const Executor& executor, const ConvertOptions& options, const std::string& facts,
    const Edges& edges, const Names& names,
    const std::vector<std::tuple<Labels, Array>>& vocabularies, const Names& labels,
    std::int64_t first_edge);

/// Returns the rows of `count` of the entries.
std::vector<std::int64_t> sample_rows(const ConvertOptions& options, const std::string& facts,
                                      const Edges& entries, std::int64_t count);
/// Returns the first row of all but the first of up to `shards` shards.
std::vector<std::int64_t> choose_rows(const std::vector<std::int64_t>& sample, std::int64_t shards);
/// Returns the batches of each range, for the ranges that start at row 0 and at each of the `rows`.
std::vector<std::vector<Edges>> split(const Executor& executor, const ConvertOptions& options,
                                      const std::string& facts, const Edges& entries,
                                      const std::vector<std::int64_t>& rows);

/// Writes the shard of those rows, and returns its number of edges.
std::int64_t build_shard(const Executor& executor, const ConvertOptions& options,
                         const std::string& facts, const std::vector<Edges>& entries,
                         std::int64_t first_row, std::int64_t end_row, const Names& categories,
                         const std::filesystem::path& path);
/// Writes any labels, then the manifest.
void finish_folder(const Executor& host, const ConvertOptions& options, const std::string& facts,
                   const std::vector<ShardInfo>& shards, const Names& labels,
                   const std::filesystem::path& folder);

// The rest serves a schema. Each set is a .csr file with no edges, which its relations take as
// labels.

/// A relation's type, its files, the name of its reverse, and the texts of its options by their
/// keys.
using PlannedRelation = std::tuple<std::array<std::string, 3>, std::vector<std::filesystem::path>,
                                   std::string, OptionRecord>;
/// Returns the names of the sets, and the relations. Throws for what Dask cannot do.
std::tuple<std::vector<std::string>, std::vector<PlannedRelation>> plan_schema(
    const std::filesystem::path& schema);

/// Writes a set that has a table or a count, and else one with these `ids`. Returns false if there
/// is neither.
bool save_set(const std::filesystem::path& schema, const std::string& name,
              const std::optional<Labels>& ids, const std::filesystem::path& file);

/// Writes the file that makes the relations' folders one graph.
void finish_types(const std::filesystem::path& schema,
                  const std::map<std::string, std::filesystem::path>& sets,
                  const std::filesystem::path& folder);

}  // namespace csrforge::tasks
#pragma GCC visibility pop
