// Every way to build moves all the columns of an edge table alike, however many and however wide.
#include <complex>
#include <cstring>
#include <numeric>

#include "graph/coo.hpp"
#include "partition/ranged_build.hpp"
#include "support/reference.hpp"

namespace csrforge::test {
namespace {

constexpr std::int64_t kVertices = 700;

/// Makes five columns whose values all follow from the given edge ids, on the host.
ColumnList columns_for(const Values& edge_ids) {
  ColumnList columns;
  const auto add = [&](const ColumnKey& key, auto value_of) {
    std::vector<decltype(value_of(0))> values(edge_ids.size());
    std::ranges::transform(edge_ids, values.begin(), value_of);
    columns.push_back({key, copy_to_host(Executor(), values)});
  };

  add({.name = "pair"}, [](std::int64_t id) { return std::complex(0.5 * id, -1.0 * id); });
  add({.name = "single"}, [](std::int64_t id) { return static_cast<float>(id % 4096); });
  add({.name = "large"}, [](std::int64_t id) { return id << 35; });
  add({.name = "double"}, [](std::int64_t id) { return 1.0 / static_cast<double>(id + 1); });
  add({Role::presence, "large"}, [](std::int64_t id) { return std::int32_t{id % 3 != 0}; });
  return columns;
}

class FiveColumns : public GraphTest {
 protected:
  FiveColumns() {
    std::mt19937_64 random(5);
    edges = {random_values(random, 60'000, kVertices), random_values(random, 60'000, kVertices)};
    // One edge is repeated more often than a range is long.
    std::fill_n(edges.sources.begin() + 9000, 20'000, 3);
    std::fill_n(edges.destinations.begin() + 9000, 20'000, 500);
  }

  [[nodiscard]] RawEdges table() const {
    Values positions(edges.size());
    std::iota(positions.begin(), positions.end(), 0);
    const EdgeTable all{copy_to_host(executor(), edges.sources),
                        copy_to_host(executor(), edges.destinations), columns_for(positions)};
    RawEdges raw{
        .declared = {.vertices = Shape{kVertices, kVertices}, .columns = schema_of(all.columns)}};
    for (std::int64_t begin = 0; begin < all.size(); begin += 2000)
      raw.batches.push_back(copy_into(executor(), slice(all, begin, 2000), executor()));
    return raw;
  }

  /// `expected` was built from the same edges without the columns.
  void expect_columns(const Relation& table, const Graph& expected) const {
    EXPECT_TRUE(same_values(values_of(table.offsets), values_of(expected.offsets)));
    EXPECT_TRUE(same_values(values_of(table.indices), values_of(expected.indices)));
    expect_values(table.columns, values_of(expected.edge_ids.value_or(Array{})));
  }

  void expect_values(const ColumnList& columns, const Values& ids) const {
    for (const auto& [key, values, meaning, categories, zone] : columns_for(ids)) {
      const Array found = copy_to_host(executor(), column_values(columns, key).value_or(Array{}));
      ASSERT_EQ(found.type(), values.type()) << key.name;
      ASSERT_EQ(found.size(), values.size()) << key.name;
      EXPECT_EQ(std::memcmp(found.data(), values.data(), values.bytes()), 0) << key.name;
    }
  }

  /// Calls `check(plan, expected)` for options that between them take every step.
  template <class Check>
  void for_each_plan(Check check) const {
    for (BuildOptions options :
         {BuildOptions{},
          BuildOptions{.rows = Rows::source, .order = Order::input, .edge_ids = true},
          BuildOptions{.symmetrize = true, .drop_self_loops = true, .duplicates = Duplicates::keep},
          BuildOptions{.edge_ids = true, .symmetrize = true, .duplicates = Duplicates::last},
          BuildOptions{.duplicates = Duplicates::sum}}) {
      const Plan plan = make_plan(options, table());
      options.edge_ids = true;
      check(plan, build_csr(executor(), edges.sources, edges.destinations, options));
    }
  }

  Edges edges;
};
CSRFORGE_ON_BOTH_DEVICES(FiveColumns);

TEST_P(FiveColumns, FollowTheirEdgesInMemoryAndThroughATransposition) {
  for_each_plan([&](const Plan& plan, const Graph& expected) {
    const Relation built = build_whole(executor(), plan, table()).rows;
    expect_columns(built, expected);
    expect_columns(regroup(executor(), built, opposite(expected.rows)),
                   transpose(executor(), expected));
  });
}

TEST_P(FiveColumns, FollowTheirVerticesThroughPruningAndReordering) {
  for (Values* side : {&edges.sources, &edges.destinations}) std::ranges::replace(*side, 7, 8);
  Values ids(kVertices);
  std::iota(ids.begin(), ids.end(), 0);
  auto build = build_whole(executor(), make_plan({}, table()), table());
  build.rows.ends = vertex_sets({.count = kVertices, .columns = columns_for(ids)});
  build.rows = copy_into(executor(), build.rows, executor());
  const BuildOptions options{.min_degree = Shape{2, 2}, .reorder = Reorder::random};
  run_plan(executor(), make_plan(options, table()), build, Reach::graph);
  ASSERT_TRUE(build.rows.has_one_vertex_set());
  const VertexSet& kept = *build.rows.ends[0];
  EXPECT_EQ(kept.count, kVertices - 1);
  expect_values(kept.columns, values_of(kept.labels.value_or(Labels{}).values));
}

TEST_P(FiveColumns, FollowTheirEdgesThroughRangesOnTheDevice) {
  for_each_plan([&](const Plan& plan, const Graph& expected) {
    expect_columns(build_in_device_ranges(executor(), plan, table()).rows, expected);
  });
}

TEST_P(FiveColumns, FollowTheirEdgesThroughSpilledRanges) {
  constexpr std::size_t kLimit = std::size_t{2} << 20;
  for_each_plan([&](const Plan& plan, const Graph& expected) {
    const Workspace workspace(
        executor().device(),
        {.memory_limit = kLimit, .device_memory_limit = kLimit, .temp_dir = folder()});
    RawEdges raw = table();
    executor().synchronize();
    ASSERT_FALSE(fits_at_once(workspace, plan, raw));
    const StreamedBuild built = build_in_ranges(workspace, plan, std::move(raw), {});
    expect_columns(collect(workspace.executor(), built.stream, Executor()), expected);
  });
}

}  // namespace
}  // namespace csrforge::test
