// Text in the page cache to CSR, inside a running process.
#include <fmt/format.h>
#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <vector>

#include "baselines.hpp"
#include "harness.hpp"
#include "text_files.hpp"

namespace csrforge::bench {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

constexpr int kGzipParts = 16;

/// Returns the text in parts, packed by `gzip` itself at its default level, as published graphs
/// are.
Paths gzip_parts() {
  const fs::path folder = fs::path(text_file(TextKind::snap)).replace_extension("parts");
  if (!fs::exists(folder / "all.gz")) {
    fs::create_directories(folder);
    setenv("PARTS", folder.c_str(), 1);
    setenv("TEXT", text_file(TextKind::snap).c_str(), 1);
    const std::string script = fmt::format(
        R"(split -d -n l/{0} "$TEXT" "$PARTS/" && cd "$PARTS" && ls ?? | xargs -P {0} -n 1 gzip -f && cat ??.gz >all && mv all all.gz)",
        kGzipParts);
    // The script is fixed, and the paths go by the environment.
    // NOLINTNEXTLINE(bugprone-command-processor)
    if (std::system(script.c_str()) != 0) throw Error("split or gzip failed");
  }
  Paths parts;
  for (int part = 0; part < kGzipParts; ++part)
    parts.push_back(folder / fmt::format("{:02}.gz", part));
  return parts;
}

fs::path gzip_file() { return gzip_parts().front().replace_filename("all.gz"); }

std::vector<char> bytes_of(const fs::path& path) {
  std::vector<char> bytes(fs::file_size(path));
  std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes));
  return bytes;
}

/// Inflates from memory into a buffer that stays in cache. Returns the number of bytes inflated.
std::uintmax_t inflate_alone(std::vector<char>& packed) {
  std::vector<std::uint8_t> buffer(std::size_t{512} << 10);
  const auto state = std::make_unique<inflate_state>();
  isal_inflate_init(state.get());
  state->next_in = reinterpret_cast<std::uint8_t*>(packed.data());
  state->avail_in = packed.size();
  std::uintmax_t total = 0;
  // Zeros may pad the last member.
  while (state->avail_in > 0 && *state->next_in != 0) {
    isal_inflate_reset(state.get());
    state->crc_flag = ISAL_GZIP;
    while (state->block_state != ISAL_BLOCK_FINISH) {
      state->next_out = buffer.data();
      state->avail_out = buffer.size();
      if (isal_inflate(state.get()) != ISAL_DECOMP_OK) throw Error("the gzip file is damaged");
      total += buffer.size() - state->avail_out;
    }
  }
  return total;
}

void add_read(const std::string& name, const Executor& executor, TextKind kind,
              const std::function<Paths()>& make_inputs, int repeats) {
  add(name, [=](benchmark::State& state) {
    const Paths inputs = make_inputs();
    const std::int64_t vertices = text_workload().vertices;
    const BuildOptions options{.vertices = kind == TextKind::snap
                                               ? std::optional(Shape{vertices, vertices})
                                               : std::nullopt};
    const auto read = [&] { return read_graph(executor, inputs, {}, options); };
    ReadSummary last;
    measure(state, text_workload().edges, [&] { last = read().summary; }, repeats);
    count_stages(state, last);
    require_equal(executor, read().graph, graph_in(executor, kind));
  });
}

void add_given(const std::string& group, const Executor& executor) {
  const Settings& given = settings();
  add_copies(group, executor, [&] { return given.given_file; });
  add(group + "/csrforge", [&given, executor](benchmark::State& state) {
    const auto read = [&](const Executor& on) {
      return read_graph(on, {given.given_file}, given.given_options.read,
                        given.given_options.build);
    };
    const Graph expected = read(cpu()).graph;
    ReadSummary last;
    measure(state, expected.num_edges(), [&] { last = read(executor).summary; });
    count_stages(state, last);
    require_equal(executor, read(executor).graph, expected);
  });
}

void add_reads(const std::string& device, const Executor& executor) {
  const int few = std::min(settings().repeats, kSlowRepeats);
  if (!settings().given_file.empty()) add_given("text-" + device + "/given", executor);
  for (const auto& [kind, name] :
       {std::pair(TextKind::snap, ""), std::pair(TextKind::matrix_market, "-mtx"),
        std::pair(TextKind::sparse_ids, "-sparse"), std::pair(TextKind::names, "-names")}) {
    const std::string group = fmt::format("text-{}/skewed148{}", device, name);
    const bool on_gpu = executor.device().is_cuda();
    add_copies(group, executor, [kind] { return text_file(kind); });
    add_read(
        group + "/csrforge", executor, kind, [kind] { return Paths{text_file(kind)}; },
        on_gpu || kind == TextKind::snap ? settings().repeats : few);
  }
  add_read(
      "gzip/skewed148/csrforge-" + device, executor, TextKind::snap,
      [] { return Paths{gzip_file()}; }, few);
  add_read(fmt::format("gzip/skewed148/csrforge-{}-{}-files", device, kGzipParts), executor,
           TextKind::snap, gzip_parts, few);
}

}  // namespace

void add_read_benchmarks() {
  if (const std::optional<Executor>& executor = gpu()) add_reads("gpu", *executor);
  add_reads("cpu", cpu());
  const fs::path& given = settings().given_file;
  if (given.extension() == ".gz") {
    add("text-cpu/given/isal", [&given](benchmark::State& state) {
      std::vector<char> packed = bytes_of(given);
      measure(state, 1, [&] { inflate_alone(packed); }, std::min(settings().repeats, kSlowRepeats));
    });
  }
  add("gzip/skewed148/isal", [](benchmark::State& state) {
    std::vector<char> packed = bytes_of(gzip_file());
    const auto inflate = [&] {
      if (inflate_alone(packed) != fs::file_size(text_file(TextKind::snap)))
        throw Error("the gzip file is not the text");
    };
    measure(state, text_workload().edges, inflate, std::min(settings().repeats, kSlowRepeats));
  });
}

}  // namespace csrforge::bench
