// Which arrays and metadata a graph becomes in a .csr file, as docs/csr-format.md lays it down.
#pragma once

#include <list>
#include <memory>
#include <string>

#include "formats/csr/header.hpp"
#include "graph/typed.hpp"

namespace csrforge::csr {

struct NamedArray {
  std::string name;
  ArrayView values;
  /// Whether it has a value for each entry, and so may arrive with a stream.
  bool is_streamed = false;
};

struct Contents {
  Metadata metadata;
  /// In the file's order.
  std::list<NamedArray> arrays;
};

/// Returns the name of a column's array in the file of one relation.
std::string array_name(const ColumnKey& key);

Contents contents_of(const Relation& graph);
Contents contents_of(const TypedRelations& graph);

bool is_typed(const Header& header);

/// The arrays lie in the file's `mapping`, and none is read. Both throw Malformed.
Relation relation_in(const Header& header, const std::shared_ptr<std::byte>& mapping);
TypedRelations typed_in(const Header& header, const std::shared_ptr<std::byte>& mapping);

}  // namespace csrforge::csr
