// Summaries, for people and as JSON.
#pragma once

#include <chrono>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "csrforge/convert.hpp"
#include "shell/arguments.hpp"

namespace csrforge::cli {

using Json = nlohmann::ordered_json;

class Stopwatch {
 public:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(Clock::now() - start_).count();
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

/// As in `1,024`.
std::string grouped(std::int64_t count);
/// As in `1,024 edges`.
std::string counted(std::int64_t count, std::string_view one, std::string_view many);
std::string describe_size(const GraphProperties& graph, std::int64_t edges);
/// Says which way the rows go.
std::string describe_rows(const GraphProperties& graph);

/// What became of the input's lines, ids and edges.
std::vector<std::string> describe_reading(const ConvertSummary& summary);

Json size_as_json(const GraphProperties& graph, std::int64_t edges);
void print_json(const Json& json);

/// What a command has to say.
struct Outcome {
  std::string file;
  /// The first follows the file's name.
  std::vector<std::string> lines;
  Json json;
  std::vector<std::string> warnings;
  Device device;
  std::vector<Timing> timings;
  double seconds = 0;
  /// The lines are what was asked for, so they go to standard output, and the JSON repeats exactly.
  bool is_result = false;
};

/// Also spells the options in them as flags.
void print_warnings(Outcome& outcome);
void print_timings(const Outcome& outcome);
Json json_of(const Arguments& arguments, const Outcome& outcome);

/// Prints it as `--json`, `--quiet` and `--timings` ask.
void report(const Arguments& arguments, Outcome outcome);

}  // namespace csrforge::cli
