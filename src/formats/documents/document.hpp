// What GraphML, GML and Pajek have in common: they declare each vertex and edge with named values.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "formats/documents/texts.hpp"
#include "formats/format.hpp"
#include "graph/attributes.hpp"
#include "table/typed_column.hpp"

namespace csrforge::documents {

/// The options that all three formats take.
inline constexpr unsigned kTaken = kTakesValues | kTakesNames | kTakesVertexValues;

/// Collects a file's graph on the host. A `line` is for messages.
class Document {
 public:
  Document(const Input& input, const InputJob& job) : input_(input), job_(job) {}

  [[noreturn]] void refuse(const std::string& message, std::int64_t line) const {
    throw DataError(input_.name(), message, line);
  }
  /// Refuses something that the format can say and a graph cannot hold.
  [[noreturn]] void refuse_feature(std::string_view feature, std::int64_t line) const;

  /// Edges know a vertex by its `key`, and may come before it.
  void add_vertex(std::string_view key, std::int64_t line);
  void add_edge(std::string_view source, std::string_view target, std::int64_t line);
  /// Says whether the edges from `first` on are directed.
  void direct_from(std::int64_t first, bool is_directed);
  [[nodiscard]] std::int64_t num_edges() const { return std::ssize(ends_[0]); }

  /// Gives the newest vertex or edge a value. A name that it has twice is a list, which is not
  /// kept.
  void set(Owner owner, const std::string& name, std::string_view text, Kind kind,
           std::int64_t line);
  /// Keeps an attribute that has no value, if an export lists it or there is nothing to have one.
  /// Editors declare many that they do not use.
  void declare(Owner owner, const std::string& name, Kind kind) {
    if (job_.request.is_export || count_of(owner) == 0) texts_of(owner).try_emplace(name, kind);
  }
  /// Notes a value that is no number or text, for the summary.
  void pass_over(const std::string& name) { passed_.insert(name); }

  /// If every vertex has another value of this name, those become the labels in place of the keys.
  void label_by(const std::string& name);
  /// Stores the edges. Without an option, the weights are the first of `weight_names` that the
  /// edges have.
  InputResult finish(std::string_view format,
                     const std::vector<std::string>& weight_names = {"weight"});

 private:
  struct Key {
    /// The number of the vertex, or -1 until it is declared.
    std::int64_t vertex = -1;
    std::int64_t first_line = 0;
  };

  void count_bytes(std::size_t bytes);
  const Key* key_called(std::string_view key, std::int64_t line);
  [[nodiscard]] std::map<std::string, Texts>& texts_of(Owner owner) {
    return texts_.at(static_cast<std::size_t>(owner));
  }
  [[nodiscard]] std::int64_t count_of(Owner owner) const {
    return owner == Owner::edges ? num_edges() : vertices_;
  }
  const Texts& texts_called(Owner owner, const Column& column);
  std::optional<Array> take_weights(const std::vector<std::string>& names, InputResult& result);
  ColumnList take_columns(Owner owner);
  VertexSet take_vertices();
  EdgeTable take_edges(InputResult& result);
  void name_ends(const VertexSet& vertices, EdgeTable& edges, InputResult& result) const;

  const Input& input_;
  const InputJob& job_;
  std::unordered_map<std::string, Key> keys_;
  TextBuilder labels_;
  std::int64_t vertices_ = 0;
  std::array<std::vector<const Key*>, 2> ends_;
  std::vector<bool> is_directed_;
  /// What was said last, which holds for a graph with no edges.
  bool is_last_directed_ = true;
  std::array<std::map<std::string, Texts>, 2> texts_;
  std::set<std::string> passed_;
  std::int64_t bytes_ = 0;
};

}  // namespace csrforge::documents
