// Reading a schema's TOML with toml++.
#include <fmt/format.h>

#define TOML_ENABLE_FORMATTERS 0
#include <toml++/toml.h>

#include "bytes/output.hpp"
#include "core/file.hpp"
#include "core/messages.hpp"
#include "core/trace.hpp"
#include "options/schema.hpp"

namespace csrforge {
namespace {

constexpr std::int64_t kLongestSchema = std::int64_t{4} << 20;

class TomlReader {
 public:
  explicit TomlReader(std::filesystem::path path) : text_{.file = std::move(path)} {}

  SchemaText read(const toml::table& document) {
    for (const auto& [key, node] : document) {
      if (key == "vertices" && node.is_table()) {
        for (const auto& [name, entry] : *node.as_table())
          text_.vertices.push_back(entry_of(name.str(), entry));
      } else if (key == "edges" && node.is_array()) {
        for (const toml::node& entry : *node.as_array()) text_.edges.push_back(entry_of("", entry));
      } else {
        refuse(fmt::format("{} is neither [vertices.NAME] nor [[edges]]{}", excerpt(key.str()),
                           suggestion(key.str(), {"vertices", "edges"})),
               node);
      }
    }
    return text_;
  }

 private:
  [[noreturn]] void refuse(const std::string& message, const toml::node& node) const {
    throw DataError(text_.file, message, node.source().begin.line);
  }

  [[nodiscard]] std::string text_of(const toml::node& value) const {
    if (const auto* const text = value.as_string()) return text->get();
    if (const auto* const integer = value.as_integer()) return std::to_string(integer->get());
    if (const auto* const truth = value.as_boolean()) return truth->get() ? "true" : "false";
    refuse(
        "a value is text, a whole number, true or false, or a list of those; put this one in "
        "quotes",
        value);
  }

  [[nodiscard]] SchemaEntry entry_of(std::string_view name, const toml::node& node) const {
    if (!node.is_table())
      refuse("a set is [vertices.NAME] and a relation is [[edges]], each with its keys below",
             node);
    SchemaEntry entry{.name = std::string(name), .line = node.source().begin.line};
    for (const auto& [key, value] : *node.as_table()) {
      SchemaKey& own =
          entry.keys.emplace_back(SchemaKey{std::string(key.str()), {}, value.source().begin.line});
      if (!value.is_array()) {
        own.texts.push_back(text_of(value));
        continue;
      }
      for (const toml::node& one : *value.as_array()) own.texts.push_back(text_of(one));
    }
    return entry;
  }

  SchemaText text_;
};

}  // namespace

bool is_schema(const std::filesystem::path& path) { return extension_of(path) == ".toml"; }

SchemaText read_schema_text(const std::filesystem::path& path) {
  std::string text(kLongestSchema + 1, '\0');
  text.resize(File::open_to_read(path).read(text));
  if (std::ssize(text) > kLongestSchema) throw DataError(path, "a schema has at most 4 MiB");
  try {
    return TomlReader(path).read(toml::parse(text));
  } catch (const toml::parse_error& error) {
    throw DataError(
        path, fmt::format("this is not TOML: {}", escape_mentions(printable(error.description()))),
        error.source().begin.line);
  }
}

GraphSchema read_schema(const std::filesystem::path& path) {
  const TraceRange trace;
  return schema_of(read_schema_text(path));
}

}  // namespace csrforge
