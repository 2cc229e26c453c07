#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <vector>

#include "baselines.hpp"
#include "harness.hpp"
#include "options/options.hpp"

namespace csrforge::bench {
namespace {

/// The usual table, then each of ours against the fastest baseline of its group.
class RatioReporter final : public benchmark::ConsoleReporter {
 public:
  RatioReporter() : ConsoleReporter(OO_None) {}

  void ReportRuns(const std::vector<Run>& runs) override {
    ConsoleReporter::ReportRuns(runs);
    for (const Run& run : runs) {
      const std::string& name = run.run_name.function_name;
      const std::size_t slash = name.rfind('/');
      Group& group = groups_[name.substr(0, slash)];
      const Result result{name.substr(slash + 1), run.GetAdjustedRealTime()};
      (result.contender.starts_with("csrforge") ? group.ours : group.baselines).push_back(result);
    }
  }

  void Finalize() override {
    fmt::print("\n");
    for (const auto& [name, group] : groups_) {
      if (group.baselines.empty()) continue;
      const Result& best = *std::ranges::min_element(group.baselines, {}, &Result::milliseconds);
      for (const Result& ours : group.ours) {
        fmt::print("{:<44}{:>10.3f} ms  {:<16}{:>10.3f} ms  speed {:.2f}x  time {:.2f}x\n",
                   name + "/" + ours.contender, ours.milliseconds, best.contender,
                   best.milliseconds, best.milliseconds / ours.milliseconds,
                   ours.milliseconds / best.milliseconds);
      }
    }
  }

 private:
  struct Result {
    std::string contender;
    double milliseconds;
  };
  struct Group {
    std::vector<Result> ours;
    std::vector<Result> baselines;
  };
  std::map<std::string, Group> groups_;
};

/// Takes what Google Benchmark left of the arguments.
void read_settings(const std::vector<std::string>& words) {
  for (const std::string& word : words) {
    const std::string value = word.substr(word.find('=') + 1);
    if (word.starts_with("--data=")) {
      settings().data_folder = value;
    } else if (word.starts_with("--shrink=")) {
      settings().shrink = std::max(1, std::stoi(value));
    } else if (word.starts_with("--repeats=")) {
      settings().repeats = std::max(1, std::stoi(value));
    } else if (word.starts_with("--edges=")) {
      settings().given_edges = value;
    } else if (word.starts_with("--graph=")) {
      settings().given_graph = value;
    } else if (word.starts_with("--shape=")) {
      settings().given_vertices = {std::stoll(value),
                                   std::stoll(value.substr(value.find('x') + 1))};
    } else if (word.starts_with("--file=")) {
      settings().given_file = value;
    } else if (word.starts_with("--file-")) {
      const std::string flag = word.substr(0, word.find('='));
      set_option(settings().given_options, flag.substr(std::strlen("--file-")), value);
    } else {
      throw UsageError(word +
                       " is none of --data=FOLDER, --shrink=N, --repeats=N and --benchmark_...");
    }
  }
}

}  // namespace
}  // namespace csrforge::bench

int main(int argc, char** argv) try {
  using namespace csrforge::bench;
  benchmark::Initialize(&argc, argv);
  read_settings({argv + 1, argv + argc});
  add_build_benchmarks();
  add_primitives_benchmarks();
  add_read_benchmarks();
  add_ratings_benchmarks();
  add_prepare_benchmarks();
  add_stats_benchmarks();
  if constexpr (kHasCuda) {
    if (gpu()) {
      for (const auto& [key, value] : describe_gpu()) benchmark::AddCustomContext(key, value);
    }
    add_reduce_benchmarks();
    add_scale_benchmarks();
  }
  RatioReporter reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter);
  // The benchmarks hold executors, which must go before the CUDA runtime does.
  benchmark::ClearRegisteredBenchmarks();
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "csrforge_bench: %s\n", error.what());
  return 1;
}
