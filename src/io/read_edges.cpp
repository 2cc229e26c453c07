#include "io/read_edges.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cmath>
#include <deque>
#include <future>
#include <set>

#include "core/messages.hpp"
#include "core/thread.hpp"
#include "io/file_kind.hpp"
#include "io/text/body.hpp"

namespace csrforge {
namespace {

constexpr std::chrono::milliseconds kProgressInterval{50};

struct InputResult {
  std::string name;
  text::Preamble preamble;
  text::Tally tally;
};

/// The inputs being read, a few at a time, off the caller's thread so that it can report progress.
class Readers {
 public:
  Readers(const Executor& executor, const ReadJob& job) : executor_(executor), job_(job) {
    bool total_known = true;
    std::error_code ignored;
    for (const std::filesystem::path& input : job.inputs) {
      const std::int64_t bytes = tasks_.emplace_back(executor, stored_bytes(input)).bytes;
      total_known &=
          bytes > 0 || (input != "-" && std::filesystem::is_regular_file(input, ignored));
      total_bytes_ += bytes;
    }
    shown_total_ = total_known ? total_bytes_ : 0;
    report();
    try {
      const auto lanes = std::min<std::size_t>(executor.threads(), tasks_.size());
      while (threads_.size() < lanes) threads_.push_back(start_thread([this] { work(); }));
    } catch (...) {
      abandoned_ = true;
      throw;
    }
  }

  Readers(const Readers&) = delete;
  Readers& operator=(const Readers&) = delete;
  ~Readers() { abandoned_ = true; }

  /// Waits for an input, and moves its edges to `store`.
  InputResult collect(std::size_t index, EdgeStore& store) {
    Task& task = tasks_[index];
    while (task.future.wait_for(kProgressInterval) != std::future_status::ready) report();
    InputResult result = task.future.get();
    store.append_all(task.store);
    report();
    return result;
  }

 private:
  struct Task {
    Task(const Executor& executor, std::int64_t bytes) : store(executor), bytes(bytes) {}

    EdgeStore store;
    std::int64_t bytes;
    std::promise<InputResult> promise;
    std::future<InputResult> future = promise.get_future();
  };

  void report() const {
    const std::int64_t done = bytes_read_;
    if (job_.progress)
      job_.progress(
          {Stage::read, shown_total_ > 0 ? std::min(done, shown_total_) : done, shown_total_});
  }

  void work() {
    for (std::size_t index = next_++; index < tasks_.size() && !abandoned_; index = next_++) {
      try {
        tasks_[index].promise.set_value(read(index));
      } catch (...) {
        tasks_[index].promise.set_exception(std::current_exception());
      }
    }
  }

  InputResult read(std::size_t index) {
    Task& task = tasks_[index];
    Input input(job_.inputs[index], bytes_read_);
    require_edge_list(input, job_.options.input_format);
    InputResult result{input.name(), text::read_preamble(input, job_.options, job_.vertices), {}};
    // Threads are shared out by size. A stream gets a second, so that it is read while it is
    // parsed.
    const double share = task.bytes > 0
                             ? static_cast<double>(task.bytes) / static_cast<double>(total_bytes_)
                             : 1.0 / static_cast<double>(tasks_.size());
    const int fewest = std::min(executor_.threads(), input.seekable_size() ? 1 : 2);
    const int threads =
        std::max(fewest, static_cast<int>(std::lround(share * executor_.threads())));
    result.tally = text::read_body(executor_, input, result.preamble, task.store,
                                   {threads, job_.piece_bytes, &abandoned_});
    return result;
  }

  const Executor& executor_;
  const ReadJob& job_;
  std::deque<Task> tasks_;
  std::int64_t total_bytes_ = 0;
  std::int64_t shown_total_ = 0;
  std::atomic<std::int64_t> bytes_read_ = 0;
  std::atomic<std::size_t> next_ = 0;
  std::atomic<bool> abandoned_ = false;
  // Last, so that they are joined before anything that they use goes.
  std::vector<std::jthread> threads_;
};

void add_to_summary(const InputResult& result, ReadSummary& summary,
                    std::set<int>& unused_columns) {
  const auto& [name, preamble, tally] = result;
  summary.edges_read += tally.edges;
  summary.lines.edge += tally.edges;
  summary.lines.header += preamble.counts.header;
  summary.lines.comment += preamble.counts.comment + tally.comments;
  summary.lines.blank += preamble.counts.blank + tally.blanks;
  for (int column = 0; column < std::max(tally.columns, preamble.dialect.widest.filled); ++column) {
    if (column != preamble.dialect.source_column && column != preamble.dialect.target_column) {
      unused_columns.insert(unused_columns.end(), column + 1);
    }
  }
  summary.warnings.insert(summary.warnings.end(), preamble.warnings.begin(),
                          preamble.warnings.end());
  if (preamble.announced_edges && *preamble.announced_edges != tally.edges) {
    summary.warnings.push_back(located(
        name, 0,
        fmt::format(
            "a comment announces {} edges but {} were read; check that the file is complete",
            *preamble.announced_edges, tally.edges)));
  } else if (tally.edges == 0) {
    summary.warnings.push_back(located(name, 0, "the input holds no edges"));
  }
}

void require_valid_column(const std::optional<Column>& column, const ReadOptions& options,
                          std::string_view flag) {
  if (!column) return;
  if (const int* number = std::get_if<int>(&*column)) {
    if (*number < 1)
      throw UsageError(fmt::format("{} counts columns from 1, so {} is none", flag, *number));
  } else if (options.header == false) {
    throw UsageError(fmt::format(
        "{} takes a name only from a header, and --no-header says there is none", flag));
  }
}

}  // namespace

void require_valid(const std::vector<std::filesystem::path>& inputs, const ReadOptions& options) {
  if (inputs.empty()) throw UsageError("no input was named; - is standard input");
  if (std::ranges::count(inputs, "-") > 1) throw UsageError("standard input can be read only once");
  if (options.base && *options.base != 0 && *options.base != 1) {
    throw UsageError(fmt::format("--base takes 0 or 1, not {}", *options.base));
  }
  if (options.skip_rows < 0) throw UsageError("--skip-rows cannot be negative");
  if (options.delimiter && !text::can_separate(*options.delimiter)) {
    throw UsageError(fmt::format(
        "{} cannot be the --delimiter, since numbers, quotes, comments or line ends use it",
        excerpt({&*options.delimiter, 1})));
  }
  require_valid_column(options.source, options, "--source");
  require_valid_column(options.target, options, "--target");
  if (options.source && options.source == options.target)
    throw UsageError("--source and --target name the same column");
}

std::int64_t stored_bytes(const std::filesystem::path& input) {
  std::error_code error;
  const std::uintmax_t bytes = std::filesystem::file_size(input, error);
  return error || input == "-" ? 0 : static_cast<std::int64_t>(bytes);
}

ReadSummary read_edges(const Executor& executor, const ReadJob& job, EdgeStore& store) {
  ReadSummary summary;
  std::set<int> unused_columns;
  Readers readers(executor, job);
  for (std::size_t index = 0; index < job.inputs.size(); ++index) {
    add_to_summary(readers.collect(index, store), summary, unused_columns);
  }
  summary.unused_columns.assign(unused_columns.begin(), unused_columns.end());
  return summary;
}

}  // namespace csrforge
