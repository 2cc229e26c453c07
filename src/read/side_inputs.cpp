// A file of labels does not say whether they are ids or names. They are ids if each is an integer
// as csrforge writes one, which spells the same labels either way.
#include "read/side_inputs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "core/transfer.hpp"
#include "core/words.hpp"
#include "formats/binary.hpp"
#include "formats/label_text.hpp"
#include "formats/npy.hpp"
#include "graph/attributes.hpp"
#include "ids/raw_columns.hpp"
#include "primitives/ids.hpp"

namespace csrforge {
namespace {

namespace fs = std::filesystem;

constexpr std::array<std::string_view, 3> kLabelSuffixes{".labels.txt", ".source_labels.txt",
                                                         ".destination_labels.txt"};
constexpr std::string_view kArraySuffix = ".npy";
constexpr std::string_view kCategoriesSuffix = ".categories.txt";

Labels read_names(const Executor& host, const fs::path& path) {
  ReadState state;
  Input input(path, state, member_rules());
  const Array all = BinaryReader(input, host, "file of labels").rest();
  const std::string_view text(static_cast<const char*>(all.data()), all.size());
  const Array bytes(host, all.size(), ElementType::uint8);
  GrowingArray offsets(host, ElementType::int64);
  std::int64_t size = offsets.extend(1).as<std::int64_t>()[0] = 0;
  for (const char* at = text.begin(); at < text.end();) {
    text::FieldReader<false> reader(at, text.end(), '\n');
    const text::Field name = reader.next().as_name();
    if (reader.damage() != text::Damage::none)
      throw DataError(path, "a quote is never closed, or the file is not text");
    for (const char* letter = name.begin; letter < name.end;
         letter += name.escaped && *letter == '"' ? 2 : 1)
      static_cast<char*>(bytes.data())[size++] = *letter;
    offsets.extend(1).as<std::int64_t>()[0] = size;
    at = text::pass_line_end(reader.position(), text.end());
  }
  return {shared_slice(bytes, 0, size), offsets.finish()};
}

template <class Integer>
std::optional<Labels> as_ids(const Executor& host, const Labels& names) {
  const Array ids(host, names.size(), element_type_of<Integer>());
  const std::span<Integer> values = ids.as<Integer>();
  for (std::int64_t at = 0; at < names.size(); ++at) {
    const std::string_view name = name_at(names, at);
    const auto [end, error] = std::from_chars(name.begin(), name.end(), values[at]);
    if (error != std::errc{} || end != name.end() || name.starts_with("-0") ||
        (name.starts_with('0') && name.size() > 1))
      return std::nullopt;
  }
  return Labels{ids, std::nullopt};
}

Labels read_label_file(const Executor& host, const fs::path& path) {
  const Labels names = read_names(host, path);
  if (const std::optional<Labels> ids = as_ids<std::int64_t>(host, names)) return *ids;
  return as_ids<std::uint64_t>(host, names).value_or(names);
}

/// `a.mtx.gz.time.npy` starts as the files beside `a.mtx` do, but lies beside `a.mtx.gz`.
bool belongs_to_another(const fs::path& file, std::size_t prefix_size) {
  const std::string name = file.filename();
  for (std::size_t dot = name.find('.', prefix_size); dot < name.size();
       dot = name.find('.', dot + 1)) {
    if (std::error_code absent;
        fs::exists(fs::path(file).replace_filename(name.substr(0, dot)), absent))
      return true;
  }
  return false;
}

class SideReader {
 public:
  SideReader(const fs::path& path, const SideJob& job, RawEdges& edges)
      : path_(path), job_(job), edges_(edges) {}

  void take(const fs::path& file) {
    const std::string suffix = file.filename().string().substr(path_.filename().string().size());
    const ReadOptions& read = job_.read;
    if (const auto* const kind = std::ranges::find(kLabelSuffixes, suffix);
        kind != kLabelSuffixes.end()) {
      if (!read.labels && !read.source_labels && !read.destination_labels && !read.base &&
          !renumbers(job_.build.ids))
        take_labels(file, static_cast<int>(kind - kLabelSuffixes.begin()) - 1);
    } else if (suffix.ends_with(kArraySuffix) && read.attributes.empty()) {
      take_column(file, suffix.substr(1, suffix.size() - 1 - kArraySuffix.size()));
    }
  }

 private:
  /// The side is -1 for one set of vertices.
  void take_labels(const fs::path& file, int side) {
    Declaration& declared = edges_.declared;
    const Labels labels = read_label_file(job_.host, file);
    Shape shape =
        declared.vertices ? *declared.vertices : Shape{largest_id(0) + 1, largest_id(1) + 1};
    for (const int end : {0, 1}) {
      std::int64_t& count = end == 0 ? shape.sources : shape.destinations;
      if (side == 1 - end) continue;
      if (has_counts_ ? labels.size() != count : labels.size() < count)
        throw DataError(file,
                        fmt::format("it has {} labels for {} vertices", labels.size(), count));
      count = labels.size();
    }
    if (declared.ids[0] == IdKind::name || (edges_.labels[0] && side != 1) ||
        (edges_.labels[1] && side != 0) ||
        (side >= 0 && (declared.symmetry != Symmetry::none || job_.build.symmetrize == true)))
      throw DataError(file, "the graph's vertices cannot take these labels");
    declared.ids.fill(IdKind::vertex);
    declared.vertices = shape;
    declared.bipartite |= side >= 0;
    const Labels local =
        copy_into(job_.executor, labels, edges_.spilled > 0 ? job_.host : job_.executor);
    if (side != 1) edges_.labels[0] = local;
    if (side != 0) edges_.labels[1] = local;
    // The base of such a format is its own, and says nothing of the input that was written.
    declared.base = 0;
  }

  /// A negative id counts as one that no file of labels reaches.
  [[nodiscard]] std::int64_t largest_id(int side) const {
    std::int64_t largest = -1;
    for (const EdgeTable& batch : edges_.batches) {
      const Array& ids = batch.side(side);
      largest =
          std::max(largest, largest_id_of(ids.device().is_cuda() ? job_.executor : job_.host, ids));
    }
    return std::min(largest, kMaxVertices);
  }

  void take_column(const fs::path& file, const std::string& name) {
    ReadState state;
    Input input(file, state, member_rules());
    const NpyHeader header = read_npy_header(input);
    if (header.shape != std::vector{edges_.size()})
      throw DataError(
          file, fmt::format("it does not have one value for each of {} edges", edges_.size()));
    Attribute attribute{unescaped(name), read_npy_values(input, job_.host, header),
                        header.type == kNpyTime};
    const Array& values = attribute.values;
    if (name == kEdgeIds.name) {
      if (!is_integer(values.type()) || id_range(job_.host, values).min < 0)
        throw DataError(file, "it does not hold edge ids");
      return add({kEdgeIds, values.type()}, values);
    }
    const fs::path categories = fs::path(file).replace_extension() += kCategoriesSuffix;
    if (std::error_code absent; fs::exists(categories, absent))
      attribute.categories = read_names(job_.host, categories);
    EdgeTable table{values, values};
    Schema schema;
    try {
      if (std::ssize(edges_.declared.columns) > kMaxAttributes ||
          find_key(edges_.declared.columns, column_for(attribute.name)) != nullptr)
        throw DataError("the graph has no place for this attribute");
      if (const auto fault = fault_in_arrays(to_column(attribute), values.size()))
        throw DataError(*fault);
      accept_attributes(job_.host, {attribute}, Role::attribute, *edges_.names, table, schema);
    } catch (const ResourceError&) {
      throw;
    } catch (const Error& error) {
      throw DataError(file, error.what());
    }
    // The table only views values that it did not have to change.
    add(schema[0], attribute.categories ? table.columns[0].values : values);
  }

  void add(const ColumnType& column, const Array& values) {
    Schema& schema = edges_.declared.columns;
    const auto place = std::ranges::count_if(
        schema, [&](const ColumnType& other) { return other.key <= column.key; });
    schema.insert(schema.begin() + place, column);
    std::int64_t begin = 0;
    for (std::size_t at = 0; at < edges_.batches.size(); begin += edges_.batches[at++].size()) {
      EdgeTable& batch = edges_.batches[at];
      const Array own = shared_slice(values, begin, batch.size());
      batch.columns.insert(
          batch.columns.begin() + place,
          {column.key, at < edges_.spilled ? own : copy_into(job_.executor, own, job_.executor)});
    }
  }

  const fs::path& path_;
  const SideJob& job_;
  RawEdges& edges_;
  bool has_counts_ = edges_.declared.vertices.has_value();
};

}  // namespace

std::vector<fs::path> side_files_beside(const fs::path& path) {
  const std::string prefix = path.filename().string() + '.';
  std::vector<fs::path> files;
  std::error_code error;
  for (fs::directory_iterator entry(path.has_parent_path() ? path.parent_path() : ".", error), end;
       !error && entry != end; entry.increment(error)) {
    const std::string name = entry->path().filename();
    if (std::error_code absent; !name.starts_with(prefix) || !entry->is_regular_file(absent))
      continue;
    if (belongs_to_another(entry->path(), prefix.size())) continue;
    const std::string_view suffix = std::string_view(name).substr(prefix.size() - 1);
    const auto has_name_before = [&](std::string_view ending) {
      return suffix.size() > ending.size() + 1 && suffix.ends_with(ending);
    };
    if (std::ranges::count(kLabelSuffixes, suffix) > 0 || has_name_before(kArraySuffix) ||
        has_name_before(kCategoriesSuffix))
      files.push_back(fs::path(path).replace_filename(name));
  }
  std::ranges::sort(files);
  return files;
}

void take_side_files(const fs::path& path, const SideJob& job, RawEdges& edges,
                     std::vector<std::string>& warnings) {
  SideReader reader(path, job, edges);
  for (const fs::path& file : side_files_beside(path)) {
    try {
      reader.take(file);
    } catch (const DataError& error) {
      const std::string_view remedy = "remove it if it does not belong to the graph beside it";
      if (job.is_strict) throw DataError(fmt::format("{}; {}", error.what(), remedy));
      warnings.push_back(fmt::format("{}, so it was not read; {}", error.what(), remedy));
    }
  }
}

}  // namespace csrforge
