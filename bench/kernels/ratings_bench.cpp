// A table of user, item, rating and time, to rows by user in the order of time.
#include <fmt/chrono.h>
#include <fmt/compile.h>

#include <cmath>

#include "baselines.hpp"
#include "harness.hpp"
#include "text_files.hpp"

namespace csrforge::bench {
namespace {

constexpr int kTimeBits = 31;

struct Rating {
  int user;
  int item;
  float stars;
  std::int64_t seconds;
};

std::int64_t row_count() { return std::max<std::int64_t>(100'000'000 / settings().shrink, 1000); }
Shape vertices() { return {row_count() / 100, row_count() / 500}; }

/// Active users and popular items have far more rows than the rest, and the rows are in no order.
Rating rating_at(std::int64_t row) {
  const auto share = [row](std::uint64_t draw) {
    std::uint64_t bits = ((4 * row) + draw + 1) * 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    return static_cast<double>(((bits ^ (bits >> 27)) * 0x94d049bb133111eb) >> 11) * 0x1p-53;
  };
  const auto pick = [](double at, std::int64_t count) {
    return static_cast<int>(static_cast<std::int64_t>(at * static_cast<double>(count)) * 1'000'003 %
                            count);
  };
  return {pick(std::pow(share(0), 2), vertices().sources),
          pick(std::pow(share(1), 4), vertices().destinations),
          static_cast<float>(std::floor(10 * share(2)) + 1) / 2,
          900'000'000 + static_cast<std::int64_t>(800'000'000 * share(3))};
}

std::filesystem::path ratings_file(bool has_iso_times) {
  const auto format = [=](std::int64_t begin, std::int64_t end) {
    std::string text;
    for (std::int64_t row = begin; row < end; ++row) {
      const auto [user, item, stars, seconds] = rating_at(row);
      const auto out =
          fmt::format_to(std::back_inserter(text), FMT_COMPILE("{},{},{},"), user, item, stars);
      has_iso_times ? fmt::format_to(out, "{:%FT%T}Z\n", fmt::gmtime(seconds))
                    : fmt::format_to(out, FMT_COMPILE("{}\n"), seconds);
    }
    return text;
  };
  return made_once(fmt::format("ratings-{}{}.csv", settings().shrink, has_iso_times ? ".iso" : ""),
                   "user,item,rating,time\n", row_count(), format);
}

struct Table {
  BuildInput edges;
  Array times;

  explicit Table(const Executor& executor) {
    std::vector<int> users(row_count());
    std::vector<int> items(row_count());
    std::vector<float> stars(row_count());
    std::vector<std::int64_t> seconds(row_count());
    for (std::int64_t row = 0; row < row_count(); ++row) {
      const Rating rating = rating_at(row);
      std::tie(users[row], items[row], stars[row], seconds[row]) =
          std::tie(rating.user, rating.item, rating.stars, rating.seconds);
    }
    edges = {{copy_to_device(executor, users), copy_to_device(executor, items)},
             {.rows = Rows::source, .vertices = vertices(), .bipartite = true, .order_by = "time"},
             copy_to_device(executor, stars)};
    times = copy_to_device(executor, seconds);
    executor.synchronize();
  }

  [[nodiscard]] Graph build(const Executor& executor) const {
    return build_graph(executor,
                       {edges.sources, edges.destinations, edges.weights, {{"time", times}}},
                       edges.options)
        .graph;
  }
};

const Table& host_table() {
  static const Table table(cpu());
  return table;
}

void add_texts(const std::string& device, const Executor& executor) {
  for (const bool has_iso_times : {false, true}) {
    const std::string group =
        fmt::format("ratings-{}/{}", device, has_iso_times ? "iso" : "integers");
    add_copies(group, executor, [=] { return ratings_file(has_iso_times); });
    add(group + "/csrforge", [=](benchmark::State& state) {
      const ReadOptions options{
          .weight = "rating", .weight_type = ElementType::float32, .attributes = {{"time"}}};
      const std::vector inputs{ratings_file(has_iso_times)};
      const BuildOptions build = host_table().edges.options;
      const auto read = [&] { return read_graph(executor, inputs, options, build); };
      ReadSummary last;
      measure(state, row_count(), [&] { last = read().summary; });
      count_stages(state, last);
      require_equal(executor, read().graph, host_table().build(executor));
    });
  }
}

void add_arrays(const Executor& executor) {
  if constexpr (kHasCuda) {
    for (const bool is_ours : {true, false}) {
      add(std::string("ratings-gpu/arrays/") + (is_ours ? "csrforge" : "cub"),
          [=](benchmark::State& state) {
            Table table = host_table();
            for (Array* array : {&table.edges.sources, &table.edges.destinations, &table.times})
              *array = copy_to_device(executor, *array);
            table.edges.weights = copy_to_device(executor, table.edges.weights.value_or(Array{}));
            const auto by_cub = [&] {
              return cub_ordered_build(executor, table.edges, table.times, kTimeBits);
            };
            measure(state, row_count(), [&] { is_ours ? table.build(executor) : by_cub(); });
            const Graph ours = table.build(executor);
            const Graph theirs = by_cub();
            require_equal(executor, ours, theirs);
            require_equal(executor, ours.attributes[0].values, theirs.attributes[0].values);
          });
    }
  }
}

}  // namespace

void add_ratings_benchmarks() {
  if (const std::optional<Executor>& executor = gpu()) {
    add_texts("gpu", *executor);
    add_arrays(*executor);
  }
  add_texts("cpu", cpu());
}

}  // namespace csrforge::bench
