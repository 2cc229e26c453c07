// A column's decoded values as what its logical type says they are.
#pragma once

#include "formats/parquet/encodings.hpp"
#include "formats/parquet/footer.hpp"

namespace csrforge::parquet {

/// The words are uint32 or uint64, and 0 where a row has no value.
TypedColumn column_of_words(const Executor& host, const Field& field, const Array& words);

/// The spans are empty where a row has no value. Throws Damage.
TypedColumn column_of_spans(const Executor& host, const Field& field,
                            std::span<const ByteSpan> spans);

}  // namespace csrforge::parquet
