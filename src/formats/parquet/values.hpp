// Decoding the values of one page on the host, in any encoding.
#pragma once

#include "formats/parquet/damage.hpp"
#include "formats/parquet/footer.hpp"
#include "formats/parquet/page.hpp"

namespace csrforge::parquet {

/// Numbers of 4 and 8 bytes and booleans are decoded as words, and all other values as spans.
class ValueReader {
 public:
  /// Spans point into the page, or into arrays that are added to `kept`.
  ValueReader(const Executor& host, const Field& field, std::vector<Array>& kept)
      : host_(host), field_(field), kept_(kept) {}

  /// Each fills `values` from a page that uses no dictionary, or throws Damage.
  void read(Encoding encoding, ByteSpan bytes, std::span<std::uint32_t> values);
  void read(Encoding encoding, ByteSpan bytes, std::span<std::uint64_t> values);
  void read(Encoding encoding, ByteSpan bytes, std::span<ByteSpan> values);

 private:
  template <class Word>
  void read_words(Encoding encoding, ByteSpan bytes, std::span<Word> values);
  void read_prefixed(ByteSpan bytes, std::span<ByteSpan> values);
  ByteSpan joined_streams(ByteSpan bytes, std::int64_t count);
  std::uint8_t* keep(std::int64_t bytes);

  const Executor& host_;
  const Field& field_;
  std::vector<Array>& kept_;
};

inline void require_values(bool are_read) {
  require(are_read, "a page's values cannot be decoded");
}

}  // namespace csrforge::parquet
