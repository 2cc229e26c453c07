// What the command and the Python package need of the library, and programs do not.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "csrforge/graph.hpp"
#include "csrforge/write.hpp"

#pragma GCC visibility push(default)
namespace csrforge {
struct ConvertOptions;
}

namespace csrforge::detail {

/// Sets an option as the command's flag `--name` does. A switch takes `true` or `false`. A flag
/// that may be repeated adds one more value.
void set_option(ConvertOptions& options, std::string_view name, std::string_view text);

/// Returns the format that an output's name asks for. Throws UsageError if it asks for none.
OutputFormat output_format_of(const std::filesystem::path& path);

enum class FrontEnd : std::uint8_t { command, python };

/// Returns the one of the `known` words that `word` is most likely a slip for, if any is near
/// enough.
std::optional<std::string> nearest_word(std::string_view word,
                                        const std::vector<std::string>& known);

/// The library's errors and warnings name options as C++ spells them. This respells them.
std::string spell_options(std::string_view message, FrontEnd front_end);

/// A column of a table that becomes an attribute, or that `where` only tests.
struct TableAttribute {
  int column = 0;
  std::string name;
  bool is_stored = true;
  AttributeType type = AttributeType::int64;
  /// The options gave the type. Otherwise it was told from the first rows as text.
  bool is_type_given = false;
};

/// The columns of a table that hold its edges, counted from 0.
struct TableLayout {
  int source = 0;
  int target = 1;
  std::optional<int> weight{};
  /// These do not name the table.
  std::vector<std::string> warnings{};
  std::vector<TableAttribute> attributes{};
};

/// Chooses a table's columns by the rules for a text file, from their names and the first rows as
/// text. Throws DataError where the rules refuse.
TableLayout find_table_layout(const std::vector<std::string>& names,
                              const std::vector<std::vector<std::string>>& rows,
                              const ConvertOptions& options);

/// Reads names in host memory as the fields of a text file are read. Returns their values, and the
/// place of the first that does not fit the type, if there is one.
std::pair<Array, std::optional<std::int64_t>> parse_texts(const Labels& texts, AttributeType type);

struct Axis {
  std::int64_t size = 0;
  /// In elements.
  std::int64_t stride = 0;
};

/// A row-major copy of the strided array that starts at `first`, on the executor's device.
Array copy_strided(const Executor& executor, const void* first, ElementType type,
                   std::span<const Axis> axes);

/// Says whether this build has CUDA and the machine has an NVIDIA GPU, usable or not.
bool has_gpu();

/// Whether these bytes, of which it needs four, start a gzip, zstd or zip stream.
bool starts_compressed(std::string_view top);

/// Whether such a stream decompresses to its end. `read` fills the span unless the stream ends
/// first, and returns how much it filled. It may be called on another thread.
bool is_intact(const std::function<std::size_t(std::span<char>)>& read);

/// While it lives, long work on the CPU that this thread starts calls `check` on this thread every
/// 50 ms or so, also where there is no progress to report. To cancel, throw from it.
class CancelScope {
 public:
  explicit CancelScope(std::function<void()> check);
  CancelScope(const CancelScope&) = delete;
  CancelScope& operator=(const CancelScope&) = delete;
  ~CancelScope();

 private:
  std::function<void()> check_;
  const std::function<void()>* outer_;
};

}  // namespace csrforge::detail
#pragma GCC visibility pop
