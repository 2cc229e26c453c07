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
#include "core/backend.hpp"
#include "core/process.hpp"
#include "ids/raw_columns.hpp"
#include "memory/recycling.hpp"
#include "memory/workspace.hpp"
#include "read/built_inputs.hpp"
#include "read/given_vertices.hpp"
#include "read/record.hpp"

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
    for (const Source& file : files) {
      const std::filesystem::path& input = file.path;
      const std::int64_t bytes = tasks_.emplace_back(blocks_, stored_bytes(input)).bytes;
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
    Task(const EdgeStore& blocks, std::int64_t bytes)
        : store(blocks.sharing_blocks()), bytes(bytes) {}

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
    const bool is_one_of_many = std::ssize(files_) > executor_.threads();
    const bool prefers_host = is_one_of_many && executor_.device().is_cuda() && task.bytes > 0 &&
                              task.bytes < tuning_of(executor_).gpu_takes_parts_from;
    const InputJob job{executor_,
                       earlier ? request_.following(*earlier) : request_,
                       {threads, piece_bytes(), prefers_host ? 0 : inflate_bytes(), prefers_host},
                       task.store,
                       names_,
                       announce,
                       std::nullopt,
                       allowance_of(workspace_, threads, lanes(), tasks_.size()),
                       may_guess_ ? &task.guess : nullptr,
                       &state_,
                       is_one_of_many ? &scratch_ : nullptr};
    const Source& file = files_[index];
    InputResult result = file.read ? file.read(job) : read_input(file.path, state_, job);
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
  EdgeStore blocks_{workspace_, lanes()};
  Executor scratch_ =
      with_recycling(host_executor(executor_), workspace_.budget().for_parsers() / 2);
  std::deque<Task> tasks_;
  std::int64_t total_bytes_ = 0;
  std::int64_t shown_total_ = 0;
  bool may_guess_ = false;
  ReadState state_;
  std::atomic<std::size_t> next_ = 0;
  // The threads come last, so that they are joined before anything that they use goes.
  std::vector<std::jthread> threads_;
};

/// Reads a job's sources once, and makes one list of their edges.
class ListReader {
 public:
  ListReader(Workspace& workspace, const Job& job, ReadSummary& summary)
      : workspace_(workspace), job_(job), summary_(summary) {
    if (!job.has_labels() && !asked_.build.unknown) asked_.build.unknown = Unknown::append;
    if (joins_ || !lender_) {
      given_.prepare(request_);
      given_.make_room_in(*names_);
    }
    for (const Source& source : job.sources) {
      if (!joins_ || !request_.ids || !source.graph) continue;
      const auto& ends = source.graph->ends;
      std::array<IdKind, 2>& kinds = *request_.ids;
      for (const int side : {0, 1}) {
        if (const std::optional<Labels>& labels = ends.at(side)->labels;
            labels && labels->name_offsets)
          kinds.at(side) = IdKind::name;
      }
    }
  }

  RawEdges read(bool may_guess) {
    read_sources(may_guess);
    const Executor& executor = workspace_.executor();
    if (!stretches_.empty()) close_stretch();
    if (!stretches_.empty() && all_.is_empty) declare_without_rows();
    settle_declaration(all_, request_);
    RawEdges edges = store_.take(all_.declared);
    edges.names = names_;
    if (joins_ || !lender_)
      edges.known_ids = given_.known_ids({workspace_, all_.declared, *names_, all_.marks}, asked_,
                                         [&] { readers_ ? readers_->report() : poll_cancel(); });
    if (!edges.known_ids[0] && !edges.known_ids[1]) edges.known_ids.fill(all_.known_ids);
    // A manifest may have asked for that, and not the job.
    edges.declared.has_gaps |= request_.build.ids == Ids::compact;
    edges.declared.has_gaps |= job_.sets && !job_.sets->have_counts();
    edges.is_unchecked = all_.is_unchecked;
    edges.announced_vertices = all_.claims.vertices;
    edges.lone_ids = all_.lone_ids;
    edges.vertex_values = vertex_values_;
    if (!stretches_.empty()) {
      edges.announced_vertices.reset();
      join_stretches(workspace_, job_, std::move(stretches_), all_, edges);
    } else if (all_.graph) {
      take_graph(*all_.graph, edges);
    }
    edges.is_unsigned = (all_.marks & text::kUnsignedId) != 0;
    for (const std::vector<Array>& side : edges.lone_ids) {
      for (const Array& lone : side)
        edges.largest_id = std::max(edges.largest_id, largest_id_of(workspace_.paged(), lone));
    }
    const std::optional<Export>& exported = job_.exported;
    if (exported && (exported->manifest || exported->is_table || all_.may_have_side_files))
      take_side_files(*exported, {executor, workspace_.paged(), asked_, all_.marks}, edges);
    if (job_.has_labels()) add_values(edges.vertex_values, given_.values());
    edges.known_categories.merge(
        given_.categories(host_executor(executor), edges.declared.columns, *names_));
    settle_missing(all_.marks, edges.declared);
    summary_.edges_skipped += fill_lacking_ends(executor, edges, job_.build);
    return edges;
  }

 private:
  [[nodiscard]] GivenVertices given_vertices() const {
    if (job_.sets) return GivenVertices(*job_.sets);
    if (lender_ == nullptr || job_.has_labels()) return {workspace_, request_.read};
    return {lender_->graph.value_or(Relation{}), lender_->path};
  }

  void read_sources(bool may_guess) {
    const std::span<const Source> sources = job_.sources;
    std::size_t first_file = 0;
    bool is_first = true;
    Shortfall shortfall;
    for (std::size_t index = 0; index < sources.size(); ++index) {
      const auto& [path, read, graph, is_table_file, may_be_table] = sources[index];
      const bool is_file = sources[index].is_file();
      const auto request_now = [&] {
        return all_.is_empty ? request_ : request_.following({all_.declared, all_.used});
      };
      if (is_file && (index == 0 || !sources[index - 1].is_file())) {
        const std::span<const Source> rest = sources.subspan(first_file = index);
        const auto end = std::ranges::find_if_not(rest, &Source::is_file);
        readers_ = std::make_unique<Readers>(workspace_, std::span(rest.begin(), end),
                                             request_now(), job_.progress, *names_, may_guess);
      }
      // The options that describe files are for the other inputs.
      const text::Request weights{
          {.drop_weights = job_.read.drop_weights,
           .weight_type = graph && graph->weights() ? job_.read.weight_type : std::nullopt}};
      InputResult result = !is_file ? read({workspace_.executor(),
                                            graph && joins_ ? weights : request_now(),
                                            {workspace_.executor().threads()},
                                            store_,
                                            *names_})
                                    : readers_->collect(index - first_file, store_);
      add_to_summary(result, summary_);
      shortfall.add(result);
      add_values(vertex_values_, result.vertex_values);
      if (result.graph) add_values(vertex_values_, *result.graph);
      if (result.graph && (sources.size() > 1 || (graph && joins_))) {
        close_stretch();
        stretches_.push_back(
            {path, result.graph, {}, &sources[index] == lender_ && !job_.has_labels()});
      } else if (std::exchange(is_first, false)) {
        all_ = std::move(result);
      } else {
        combine(all_, result, path);
      }
    }
    shortfall.require_made_up();
    store_.flush();
  }

  void close_stretch() {
    if (store_.size() > 0) stretches_.push_back({{}, std::nullopt, store_.take(all_.declared)});
  }

  void declare_without_rows() {
    const bool has_two_sets = std::ranges::any_of(stretches_, [](const Stretch& stretch) {
      return stretch.graph && !stretch.graph->has_one_vertex_set();
    });
    const IdKind kind = request_.build.ids == Ids::names ? IdKind::name : IdKind::integer;
    all_.declared = {.ids = request_.ids.value_or(std::array{kind, kind}),
                     .base = request_.read.base.value_or(0),
                     .bipartite = has_two_sets && !job_.build.vertices};
  }

  void take_graph(const Relation& graph, RawEdges& edges) {
    const Executor& executor = workspace_.executor();
    if (job_.sources.front().path.empty() && keeps_rows(make_plan(job_.build, edges), graph)) {
      edges.built = graph;
      return;
    }
    all_.marks |=
        marks_of_integers(graph.device().is_cuda() ? executor : workspace_.paged(), graph.columns);
    take_entries(workspace_, graph, edges);
  }

  Workspace& workspace_;
  const Job& job_;
  ReadSummary& summary_;
  std::shared_ptr<NameTable> names_ =
      job_.names ? job_.names
                 : std::make_shared<NameTable>(workspace_.executor(), &workspace_.budget());
  const Source* lender_ = first_graph(job_.sources);
  bool joins_ = lender_ != nullptr && (job_.sources.size() > 1 || job_.has_labels());
  text::Request asked_{job_.read, job_.build};
  text::Request request_ = request_of(workspace_.paged(), job_);
  GivenVertices given_ = given_vertices();
  EdgeStore store_{workspace_};
  /// What the inputs that are no built graphs have found, or else the only input.
  InputResult all_{.is_empty = true};
  std::vector<Stretch> stretches_;
  VertexValues vertex_values_;
  std::unique_ptr<Readers> readers_;
};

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
  summary.edges_skipped += result.edges_skipped;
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

text::Request request_of(const Executor& host, const Job& job) {
  text::Request request{job.read, job.build};
  request.is_vertex_table = job.is_vertex_table;
  request.named_ends =
      (job.sets ? GivenVertices(*job.sets) : GivenVertices(job.read.numbering)).named_ends();
  if (job.exported) follow_manifest(host, *job.exported, request);
  const Source* const first = first_graph(job.sources);
  if (first == nullptr || !first->graph || job.sources.size() == 1) return request;
  request.grows = true;
  request.columns = declaration_of(*first->graph).columns;
  const bool brings_no_weights =
      job.read.drop_weights || job.build.random_weights || first->graph->options.contains(kCounts);
  std::erase_if(request.columns, [&](const ColumnType& column) {
    return column.key == kEdgeIds || (column.key == kWeights && brings_no_weights);
  });
  request.build.order_by.reset();
  return request;
}

void settle_missing(unsigned marks, Declaration& declared) {
  if ((marks & kMissingInteger) == 0) return;
  if ((marks & kLowestInteger) != 0)
    throw DataError(
        "the attributes have missing integers, and also the lowest one of their type, which stands "
        "for those; give that column a wider type with `.attributes`");
  for (ColumnType& column : declared.columns) {
    const bool is_value = column.key.role == Role::attribute || column.key.role == Role::tested;
    if (is_value && column.meaning == Meaning::number && is_integer(column.type))
      column.meaning = Meaning::nullable;
  }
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
    return ListReader(workspace, job, summary).read(true);
  } catch (const FailedGuess&) {
    summary = before;
    return ListReader(workspace, job, summary).read(false);
  }
}

}  // namespace csrforge
