// Edges in memory to CSR.
#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <utility>

#include "baselines.hpp"
#include "harness.hpp"
#include "shapes.hpp"

namespace csrforge::bench {
namespace {

using MakeInput = std::function<BuildInput(const Executor&)>;
using Build = Graph (*)(const Executor&, const BuildInput&);

/// Which baselines can do a case's work.
enum class Field : std::uint8_t { none, cub, all };

struct BuildCase {
  std::string name;
  MakeInput make_input;
  Field field = Field::all;
};

Graph our_build(const Executor& executor, const BuildInput& input) {
  return input.weights
             ? build_csr(executor, input.sources, input.destinations, *input.weights, input.options)
             : build_csr(executor, input.sources, input.destinations, input.options);
}

MakeInput generated(const Workload& workload, BuildOptions options = {}) {
  options.vertices = {workload.vertices, workload.vertices};
  return [=](const Executor& executor) {
    return BuildInput{generate_edges(executor, workload), options};
  };
}

/// Swapping the ends of a sorted workload gives a list sorted by source, as SNAP's are.
MakeInput by_source(Workload workload) {
  workload.kind = WorkloadKind::kronecker_sorted;
  return [=](const Executor& executor) {
    BuildInput input = generated(workload)(executor);
    std::swap(input.sources, input.destinations);
    return input;
  };
}

MakeInput weighted(const Workload& workload, ElementType type) {
  return [=](const Executor& executor) {
    BuildInput input = generated(workload)(executor);
    // Neither sort looks at a weight, so any bits that tell edges apart will do.
    const std::int64_t values = std::int64_t{1} << (size_of(type) == 4 ? 30 : 36);
    const Array bits =
        generate_edges(executor, {WorkloadKind::uniform, values, workload.edges}).sources;
    input.weights.emplace(MutableArrayView(bits.data(), bits.size(), type, bits.device()),
                          std::make_shared<Array>(bits));
    return input;
  };
}

MakeInput widened(const Workload& workload, IndexWidth width) {
  return [=](const Executor& executor) {
    BuildInput input = generated(workload, {.index_width = width})(executor);
    for (Array* ids : {&input.sources, &input.destinations}) {
      const Array narrow = copy_to_host(executor, *ids);
      const std::span<const std::int32_t> values = narrow.as<std::int32_t>();
      *ids = copy_to_device(executor, std::vector<std::int64_t>(values.begin(), values.end()));
    }
    return input;
  };
}

BuildInput given_input(const Executor& executor) {
  const auto edges =
      static_cast<std::int64_t>(std::filesystem::file_size(settings().given_edges) / 8);
  std::ifstream file(settings().given_edges, std::ios::binary);
  file.exceptions(std::ios::failbit | std::ios::badbit);
  const auto next_side = [&] {
    const Array ids(cpu(), edges, ElementType::int32);
    file.read(static_cast<char*>(ids.data()), static_cast<std::streamsize>(ids.bytes()));
    return copy_to_device(executor, ids);
  };
  return {{next_side(), next_side()}, {.vertices = settings().given_vertices}};
}

std::vector<BuildCase> build_cases() {
  std::vector<BuildCase> cases;
  for (const char* name :
       {"skewed148", "kron24", "kron24-sorted", "uniform24", "road", "web", "star"}) {
    cases.push_back({name, generated(shrunk(named_workload(name)))});
  }
  cases.push_back({"kron26", generated(shrunk({WorkloadKind::kronecker, 1 << 26, 1 << 30}))});
  if (!settings().given_edges.empty()) cases.push_back({"given", given_input});
  return cases;
}

std::vector<BuildCase> variant_cases() {
  const Workload skewed = shrunk(named_workload("skewed148"));
  return {
      {"skewed148-by-source", by_source(skewed)},
      {"skewed148-edge-ids", generated(skewed, {.edge_ids = true}), Field::cub},
      {"skewed148-float32", weighted(skewed, ElementType::float32), Field::cub},
      {"skewed148-float64", weighted(skewed, ElementType::float64), Field::cub},
      {"skewed148-int64-ids", widened(skewed, IndexWidth::automatic), Field::cub},
      {"skewed148-int64-throughout", widened(skewed, IndexWidth::bits64), Field::cub},
      {"skewed148-input-order", generated(skewed, {.order = Order::input}), Field::cub},
      {"skewed148-merged", generated(skewed, {.duplicates = Duplicates::first}), Field::none},
  };
}

MakeInput shaped(const std::string& name, std::optional<ElementType> weights = {},
                 Duplicates duplicates = Duplicates::keep) {
  return [=](const Executor& executor) {
    BuildInput input;
    if constexpr (kHasCuda) {
      input = shaped_edges(executor, name, settings().shrink);
      if (weights) input.weights = small_weights(executor, input.sources.size(), *weights);
    }
    input.options.duplicates = duplicates;
    return input;
  };
}

std::vector<BuildCase> shape_cases() {
  constexpr ElementType kFloat = ElementType::float32;
  std::vector<BuildCase> cases{
      {"hubs-first-sum", shaped("hubs-first", kFloat, Duplicates::sum), Field::none},
      {"one-edge-sum-float32", shaped("one-edge", kFloat, Duplicates::sum), Field::none},
      {"one-edge-sum-int32", shaped("one-edge", ElementType::int32, Duplicates::sum), Field::none},
      {"one-edge-max-float32", shaped("one-edge", kFloat, Duplicates::max), Field::none},
  };
  for (const std::string name : {"communities", "ratings", "finite-elements", "hubs-first"}) {
    cases.push_back({name, shaped(name), Field::cub});
    cases.push_back({name + "-float32", shaped(name, kFloat), Field::cub});
  }
  return cases;
}

/// The shapes at 10^4 to 10^7 edges, with their usual mean degree.
std::vector<BuildCase> small_cases() {
  std::vector<BuildCase> cases;
  for (const char* name : {"skewed148", "uniform24", "road", "web", "star"}) {
    const Workload usual = named_workload(name);
    for (const std::int64_t thousands : {10, 100, 300, 1000, 3000, 5000, 8000, 8500, 10'000}) {
      const std::int64_t edges = 1000 * thousands;
      cases.push_back(
          {fmt::format("{}-{}k", name, thousands),
           generated(shrunk({usual.kind, usual.vertices * edges / usual.edges, edges}))});
    }
  }
  return cases;
}

void add_contender(const std::string& name, const Executor& executor, const MakeInput& make_input,
                   Build build) {
  add(name, [=](benchmark::State& state) {
    const BuildInput input = make_input(executor);
    // Short work is repeated more, since one late wake-up is a good part of it.
    const int repeats = settings().repeats * (input.sources.size() <= 10'000'000 ? 5 : 1);
    measure(state, input.sources.size(), [&] { build(executor, input); }, repeats);
    if (build != our_build)
      require_equal(executor, our_build(executor, input), build(executor, input));
  });
}

void add_on_gpu(const std::string& group, const Executor& executor,
                const std::vector<BuildCase>& cases) {
  for (const BuildCase& one : cases) {
    const auto enter = [&](const char* contender, Build build) {
      add_contender(fmt::format("{}/{}/{}", group, one.name, contender), executor, one.make_input,
                    build);
    };
    enter("csrforge", our_build);
    if constexpr (kHasCuda) {
      if (one.field != Field::none) enter("cub", cub_build);
      if (one.field != Field::all) continue;
      enter("cub-segmented", atomic_build);
      enter("thrust", thrust_build);
      enter("cusparse", cusparse_build);
    }
  }
}

}  // namespace

void add_build_benchmarks() {
  const std::vector<BuildCase> cases = build_cases();
  if (const std::optional<Executor>& executor = gpu()) {
    add_on_gpu("build-gpu", *executor, cases);
    add_on_gpu("build-gpu", *executor, variant_cases());
    add_on_gpu("shapes-gpu", *executor, shape_cases());
    add_on_gpu("small-gpu", *executor, small_cases());
  }
  for (const BuildCase& one : cases)
    add_contender("build-cpu/" + one.name + "/csrforge", cpu(), one.make_input, our_build);
}

}  // namespace csrforge::bench
