// Reading one file: its format is found, its reader runs, and the result is held against the
// options.
#include <fmt/format.h>

#include "formats/format.hpp"
#include "read/sources.hpp"

namespace csrforge {
namespace {

/// Options that describe an edge list would be ignored by other formats, so they are refused.
void require_taken_options(const std::string& name, const text::Request& request,
                           const Format& format) {
  const ReadOptions& read = request.read;
  const auto lacks = [&](Takes option) { return (format.takes & option) == 0; };
  // The other formats of text count from 1 anyway.
  const bool restates_base = read.base == 1 && format.is_text();
  const std::pair<bool, const char*> conflicts[] = {
      {(read.source || read.target) && lacks(kTakesEnds), "`.source` or `.target`"},
      {read.header && lacks(kTakesHeader), "`.header = true` or `.header = false`"},
      {read.delimiter && lacks(kTakesDelimiter), "`.delimiter`"},
      {read.skip_rows > 0 && lacks(kTakesSkipRows), "`.skip_rows`"},
      {read.weight && lacks(kTakesValues), "`.weight`"},
      {!read.attributes.empty() && lacks(kTakesValues), "`.attributes`"},
      {read.base && !restates_base && lacks(kTakesBase), "`.base`"},
      {request.build.ids == Ids::names && lacks(kTakesNames), "`.ids = Ids::names`"},
  };
  if (!read.vertex_attributes.empty() && lacks(kTakesVertexValues))
    throw UsageError(kNoVertexTable);
  for (const auto& [given, option] : conflicts) {
    if (given)
      throw DataError(name, fmt::format("{} is for plain edge lists, and this input's "
                                        "format settles that itself; leave it out",
                                        option));
  }
}

InputResult apply_common_options(InputResult result, const std::string& name, const InputJob& job) {
  if (Symmetry& symmetry = result.declared.symmetry;
      job.request.read.no_symmetrize && symmetry != Symmetry::listed)
    symmetry = Symmetry::none;
  std::optional<Shape>& declared = result.declared.vertices;
  if (const std::optional<Shape>& wanted = job.request.build.vertices;
      wanted && declared && wanted != declared) {
    if (wanted->sources < declared->sources || wanted->destinations < declared->destinations ||
        (result.declared.symmetry != Symmetry::none && wanted->sources != wanted->destinations)) {
      throw DataError(
          name,
          fmt::format(
              "it declares {}x{} vertices, which `.vertices` contradicts; leave that option out",
              declared->sources, declared->destinations));
    }
    declared = wanted;
  }
  if (job.request.read.weight_type && !result.declared.weight_type() && !result.is_empty) {
    throw DataError(
        name, "`.weight_type` was given but no weights are read; name their column with `.weight`");
  }
  return result;
}

bool is_bare(const std::filesystem::path& path, InputFormat given) {
  return std::ranges::any_of(formats(), [&](const Format* format) {
    return format->is_bare != nullptr &&
           (given == InputFormat::automatic || given == format->input) && format->is_bare(path);
  });
}

}  // namespace

std::optional<FolderEntry> enter_folder(const std::filesystem::path& folder) {
  for (const Format* format : formats()) {
    if (format->enter_folder == nullptr) continue;
    if (const auto file = format->enter_folder(folder)) return FolderEntry{*file, format->input};
  }
  return std::nullopt;
}

InputResult read_opened(const Relation& graph, const std::filesystem::path& path,
                        const InputJob& job) {
  require_taken_options(path, job.request, kCsr);
  return apply_common_options(take_built_graph(graph, path, job), path, job);
}

InputResult read_input(const std::filesystem::path& path, ReadState& state, const InputJob& job) {
  const ReadOptions& options = job.request.read;
  std::optional<FolderEntry> entry;
  if (std::error_code absent; std::filesystem::is_directory(path, absent)) {
    if (options.member)
      throw DataError(
          path, "this is a folder and no archive; name the file in it, and leave out `.member`");
    entry = enter_folder(path);
    if (!entry) return read_opened(load_stored(job.store.workspace(), path), path, job);
  }
  Input input(entry ? entry->file : path, state, member_rules(), job.decompression, job.guess,
              options.member, is_bare(path, options.input_format));
  const Format& format = detect_format(input, entry ? entry->format : options.input_format);
  require_taken_options(input.name(), job.request, format);
  if (format.content != Content::edge_rows && (format.takes & kTakesNames) == 0)
    job.on_declared({});
  // Only rows of plain text can be shared out. The first part takes any other input whole.
  const bool is_divisible = format.content == Content::edge_rows && input.seekable_size() &&
                            (format.companions == nullptr || format.companions(path).empty());
  InputJob own = job;
  if (!is_divisible) own.part.reset();
  if (!is_divisible && job.part && job.part->begin > 0) return {.is_empty = true};
  // A stream gets a second thread, so that it is read while it is parsed, unless other inputs keep
  // all busy.
  if (!input.seekable_size() && job.scratch == nullptr)
    own.body.threads = std::max(job.body.threads, std::min(job.executor.threads(), 2));
  InputResult result = format.read(input, own);
  if (const std::optional<std::string> doubt = input.doubt_about_member())
    result.warnings.push_back(*doubt);
  if (input.member() && !entry && !format.is_archive) result.member = printable(*input.member());
  // Any text may be an edge list, and csrforge wrote it only if it has the extension.
  result.may_have_side_files =
      format.write != nullptr && !result.member &&
      (&format != &kEdgeList || std::ranges::count(format.extensions, input.extension()) > 0);
  return apply_common_options(std::move(result), input.name(), job);
}

}  // namespace csrforge
