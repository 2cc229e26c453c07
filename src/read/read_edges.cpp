// Reading several inputs side by side into one list of edges.
#include "read/read_edges.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <deque>
#include <future>
#include <iterator>
#include <memory>
#include <utility>

#include "builder/steps.hpp"
#include "core/process.hpp"
#include "ids/raw_columns.hpp"
#include "memory/workspace.hpp"
#include "read/given_vertices.hpp"
#include "read/side_inputs.hpp"
#include "read/stored_edges.hpp"

namespace csrforge {
namespace {

using Precedent = std::optional<text::Precedent>;

/// Reading has to start again, since a guess at the graph in an archive was not confirmed.
struct FailedGuess : std::exception {};

/// The files being read, a few at a time, off the caller's thread so that it can report progress.
class Readers {
 public:
  /// The `request` takes the place of the job's own options.
  Readers(Workspace& workspace, std::span<const Source> files, const text::Request& request,
          const ProgressCallback& progress, NameTable& names, bool may_guess)
      : workspace_(workspace),
        executor_(workspace.executor()),
        files_(files),
        request_(request),
        progress_(progress),
        names_(names) {
    bool total_known = true;
    for (const auto& [input, read] : files) {
      const std::int64_t bytes = tasks_.emplace_back(workspace, lanes(), stored_bytes(input)).bytes;
      total_known &= bytes > 0 || can_be_read_again(input);
      total_bytes_ += bytes;
    }
    // A pipe among the inputs could not be read again.
    may_guess_ = may_guess && total_known;
    shown_total_ = total_known ? total_bytes_ : 0;
    report();
    try {
      while (std::ssize(threads_) < lanes()) threads_.push_back(start_thread([this] { work(); }));
    } catch (...) {
      state_.abandoned = true;
      throw;
    }
  }

  Readers(const Readers&) = delete;
  Readers& operator=(const Readers&) = delete;
  ~Readers() { state_.abandoned = true; }

  /// Waits for an input, and moves its edges to `store`.
  InputResult collect(std::size_t index, EdgeStore& store) {
    Task& task = tasks_.at(index);
    while (task.future.wait_for(kWaitInterval) != std::future_status::ready) report();
    if (task.guess.is_open) throw FailedGuess();
    try {
      InputResult result = std::move(*task.future.get());
      store.append_all(task.store);
      report();
      return result;
    } catch (const Stalled&) {
      // A later input has the error.
      for (;;) collect(++index, store);
    }
  }

  void report() const {
    const std::int64_t done = state_.bytes;
    if (progress_)
      progress_(
          {Stage::read, shown_total_ > 0 ? std::min(done, shown_total_) : done, shown_total_});
  }

 private:
  struct Task {
    Task(Workspace& workspace, int lanes, std::int64_t bytes)
        : store(workspace, lanes), bytes(bytes) {}

    EdgeStore store;
    std::int64_t bytes;
    MemberGuess guess;
    /// The result is held by a pointer, since thousands of tasks may be waiting.
    std::promise<std::unique_ptr<InputResult>> promise;
    std::future<std::unique_ptr<InputResult>> future = promise.get_future();
    /// The first input that has rows decides for all between integers and names, and on the
    /// columns' types, so each hands that on.
    std::promise<Precedent> precedent;
    std::future<Precedent> precedent_future = precedent.get_future();
  };

  void work() {
    // An input that has been taken always announces a precedent, since the next one waits for that.
    while (!state_.abandoned) {
      const std::size_t index = next_++;
      if (index >= tasks_.size()) return;
      Task& task = tasks_[index];
      const Precedent earlier = index > 0 ? tasks_[index - 1].precedent_future.get() : std::nullopt;
      bool has_announced = false;
      const auto announce = [&](const Precedent& own) {
        if (!std::exchange(has_announced, true)) task.precedent.set_value(earlier ? earlier : own);
      };
      try {
        task.promise.set_value(std::make_unique<InputResult>(read(index, earlier, announce)));
      } catch (...) {
        state_.has_failed = true;
        task.promise.set_exception(std::current_exception());
      }
      announce(std::nullopt);
    }
  }

  InputResult read(std::size_t index, const Precedent& earlier,
                   const std::function<void(const Precedent&)>& announce) {
    Task& task = tasks_[index];
    if (earlier) announce(earlier);
    // Threads are shared out by size.
    const double share = task.bytes > 0
                             ? static_cast<double>(task.bytes) / static_cast<double>(total_bytes_)
                             : 1.0 / static_cast<double>(tasks_.size());
    const int threads = std::max(1, static_cast<int>(std::lround(share * executor_.threads())));
    InputResult result = read_input(files_[index].path, state_,
                                    {executor_,
                                     earlier ? request_.following(*earlier) : request_,
                                     {threads, piece_bytes(), inflate_bytes()},
                                     task.store,
                                     names_,
                                     announce,
                                     std::nullopt,
                                     allowance_of(workspace_, threads, lanes(), tasks_.size()),
                                     may_guess_ ? &task.guess : nullptr});
    task.store.flush();
    return result;
  }

  [[nodiscard]] int lanes() const {
    return static_cast<int>(std::min<std::size_t>(executor_.threads(), files_.size()));
  }

  [[nodiscard]] std::size_t inflate_bytes() const {
    const std::size_t most = tuning_of(executor_).most_inflate_bytes;
    return std::min(most, workspace_.budget().for_inflating()) / lanes();
  }

  /// Parsing takes several times a piece's bytes for each slot of each ring.
  [[nodiscard]] std::size_t piece_bytes() const {
    if (!workspace_.is_limited()) return tuning_of(executor_).piece_bytes;
    const int pieces = executor_.device().is_cuda() ? executor_.threads() + (20 * lanes())
                                                    : 20 * (executor_.threads() + lanes());
    return std::max<std::size_t>(workspace_.budget().for_parsers() / pieces, 1024);
  }

  Workspace& workspace_;
  const Executor& executor_;
  std::span<const Source> files_;
  text::Request request_;
  const ProgressCallback& progress_;
  NameTable& names_;
  std::deque<Task> tasks_;
  std::int64_t total_bytes_ = 0;
  std::int64_t shown_total_ = 0;
  bool may_guess_ = false;
  ReadState state_;
  std::atomic<std::size_t> next_ = 0;
  // The threads come last, so that they are joined before anything that they use goes.
  std::vector<std::jthread> threads_;
};

void require_joinable(const InputResult& result, const std::filesystem::path& path) {
  if (!result.graph) return;
  throw DataError(path,
                  "a built graph cannot be joined with other inputs, unless it is a .csr file and "
                  "comes first; convert it to .csr, or write its edges as .csv");
}

/// Returns the stored graph that the later inputs add to, if the first input is one.
std::optional<Relation> graph_to_grow(Workspace& workspace, const Job& job, NameTable& names,
                                      ReadSummary& summary) {
  const auto& [path, is_no_file] = job.sources.front();
  if (job.sources.size() == 1 || is_no_file || !is_stored_graph(path)) return std::nullopt;
  const ReadOptions& read = job.read;
  if (read.labels || read.source_labels || read.destination_labels)
    throw DataError(path, "it numbers the vertices itself; leave out the options for labels");
  EdgeStore unused(workspace);
  const ReadOptions weights{.drop_weights = read.drop_weights, .weight_type = read.weight_type};
  const InputResult result =
      read_stored(path, {workspace.executor(), {weights}, {}, unused, names});
  summary.edges_read = result.edges;
  return start_growing(result.graph.value_or(Relation()), path, job.build, summary.warnings);
}

RawEdges read_once(Workspace& workspace, const Job& job, bool may_guess, ReadSummary& summary) {
  const Executor& executor = workspace.executor();
  const auto names =
      job.names ? job.names : std::make_shared<NameTable>(executor, &workspace.budget());
  const auto& [first_input, is_in_memory] = job.sources.front();
  const std::optional<Relation> grown = graph_to_grow(workspace, job, *names, summary);
  const std::span<const Source> sources = std::span(job.sources).subspan(grown ? 1 : 0);
  const GivenVertices given =
      grown ? GivenVertices(*grown, first_input) : GivenVertices(workspace, job.read);
  const text::Request asked{job.read, job.build};
  text::Request request = asked;
  given.prepare(request);
  if (grown) request.columns = declaration_of(*grown).columns;
  request.grows = grown.has_value();

  EdgeStore store(workspace);
  InputResult all{.is_empty = true};
  std::unique_ptr<Readers> readers;
  std::size_t first_file = 0;
  for (std::size_t index = 0; index < sources.size(); ++index) {
    const auto& [path, read] = sources[index];
    const auto request_now = [&] {
      return all.is_empty ? request : request.following({all.declared, all.used});
    };
    if (!read && (index == 0 || sources[index - 1].read)) {
      const std::span<const Source> rest = sources.subspan(first_file = index);
      const auto end =
          std::ranges::find_if(rest, [](const Source& source) { return source.read != nullptr; });
      readers = std::make_unique<Readers>(workspace, std::span(rest.begin(), end), request_now(),
                                          job.progress, *names, may_guess);
    }
    InputResult result = read ? read({executor, request_now(), {}, store, *names})
                              : readers->collect(index - first_file, store);
    add_to_summary(result, summary);
    if (grown) require_joinable(result, path);
    if (index > 0) combine(all, result, path);
    if (index == 0) all = std::move(result);
  }
  store.flush();
  std::array known = given.known_ids({workspace, all.declared, *names, all.marks}, asked,
                                     [&] { readers ? readers->report() : poll_cancel(); });
  if (!known[0] && !known[1]) known.fill(all.known_ids);
  if (grown) all.declared = declare_growth(*grown, first_input, all, job.build, summary.warnings);
  settle_declaration(all, request);

  RawEdges edges = store.take(all.declared);
  edges.is_unsigned = (all.marks & text::kUnsignedId) != 0;
  edges.is_unchecked = all.is_unchecked;
  edges.names = names;
  edges.known_ids = known;
  edges.announced_vertices = all.claims.vertices;
  if (is_in_memory && all.graph && keeps_rows(make_plan(job.build, edges), *all.graph)) {
    edges.built = all.graph;
  } else if (const std::optional<Relation>& stored = grown ? grown : all.graph) {
    prepend_entries(workspace, *stored, grown.has_value(), edges);
  }
  edges.lone_ids = all.lone_ids;
  for (const std::vector<Array>& side : all.lone_ids) {
    for (const Array& lone : side)
      edges.largest_id = std::max(edges.largest_id, largest_id_of(workspace.paged(), lone));
  }
  if (all.may_have_side_files && job.sources.size() == 1)
    take_side_files(first_input,
                    {executor, workspace.paged(), job.read, job.build, all.graph.has_value()},
                    edges, summary.warnings);
  return edges;
}

}  // namespace

void add_to_summary(const InputResult& result, ReadSummary& summary) {
  if (!summary.first_edge && result.edges > 0) {
    summary.source_column = result.source_column;
    summary.target_column = result.target_column;
    summary.first_edge = result.first_edge;
  }
  if (summary.reading.empty() && result.edges > 0) summary.reading = result.reading;
  if (!summary.member) summary.member = result.member;
  summary.edges_read += result.edges;
  summary.lines.edge += result.lines.edge;
  summary.lines.header += result.lines.header;
  summary.lines.comment += result.lines.comment;
  summary.lines.blank += result.lines.blank;
  std::vector<int> columns;
  std::ranges::set_union(summary.unused_columns, result.unused_columns,
                         std::back_inserter(columns));
  summary.unused_columns = columns;
  summary.warnings.insert(summary.warnings.end(), result.warnings.begin(), result.warnings.end());
  for (const Timing& timing : result.timings) {
    const auto same = std::ranges::find(summary.timings, timing.stage, &Timing::stage);
    (same != summary.timings.end() ? *same : summary.timings.emplace_back(Timing{timing.stage}))
        .seconds += timing.seconds;
  }
}

void combine(InputResult& all, const InputResult& later, const std::filesystem::path& path) {
  require_joinable(all, path);
  require_joinable(later, path);
  if (all.known_ids && later.known_ids) {
    throw DataError(
        path,
        "edges with a vertex file cannot be joined with other such inputs; convert each "
        "by itself");
  }
  if (later.is_empty) return;
  if (!all.is_empty && all.declared != later.declared) {
    throw DataError(
        path,
        "its weights, attributes, vertices or symmetry differ from an earlier input's, so they are "
        "not one list; "
        "convert each by itself, or pass `.drop_weights = true` if only the weights differ");
  }
  if (all.is_empty) std::tie(all.used, all.claims) = std::tie(later.used, later.claims);
  all.declared = later.declared;
  all.is_empty = false;
  all.marks |= later.marks;
  for (const int side : {0, 1})
    std::ranges::copy(later.lone_ids.at(side), std::back_inserter(all.lone_ids.at(side)));
  // The count in one input's comment says nothing of the vertices of several.
  if (later.claims.vertices != all.claims.vertices) all.claims.vertices.reset();
  if (later.known_ids) all.known_ids = later.known_ids;
  if (text::mixes_signs(all.marks))
    throw DataError(path,
                    "with this input, the ids fit neither all in int64 nor all in uint64; pass "
                    "`.ids = Ids::names`");
}

void settle_declaration(InputResult& all, const text::Request& request) {
  Declaration& declared = all.declared;
  declared.bipartite |= request.build.bipartite == true;
  // Rows on one side of the diagonal list no edge twice, which spares the search for such edges.
  const unsigned sides = all.marks & (text::kAboveDiagonal | text::kBelowDiagonal);
  if (declared.symmetry == Symmetry::either && declared.ids[0] != IdKind::name &&
      std::has_single_bit(sides))
    declared.symmetry = Symmetry::mirrored;
}

std::int64_t stored_bytes(const std::filesystem::path& input) {
  std::error_code error;
  const std::uintmax_t bytes = std::filesystem::file_size(input, error);
  return error || input == "-" ? 0 : static_cast<std::int64_t>(bytes);
}

bool can_be_read_again(const std::filesystem::path& input) {
  std::error_code absent;
  return input != "-" && std::filesystem::is_regular_file(input, absent);
}

RawEdges read_edges(Workspace& workspace, const Job& job, ReadSummary& summary) {
  // A wrong name fails at once, however long the inputs before it take.
  for (const Source& source : job.sources) {
    if (!source.read) File::require_readable(source.path);
  }
  for (const std::filesystem::path& file : label_files(job.read)) File::require_readable(file);
  const ReadSummary before = summary;
  try {
    return read_once(workspace, job, true, summary);
  } catch (const FailedGuess&) {
    summary = before;
    return read_once(workspace, job, false, summary);
  }
}

}  // namespace csrforge
