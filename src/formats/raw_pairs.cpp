// Pairs of little-endian int32 or int64 ids, with no header.
#include "formats/format.hpp"
#include "formats/id_pairs.hpp"

namespace csrforge {
namespace {
namespace raw_pairs {

InputResult read_int32_pairs(Input& input, const InputJob& job) {
  return read_id_pairs(input, job, {.id_bytes = 4});
}

InputResult read_int64_pairs(Input& input, const InputJob& job) {
  return read_id_pairs(input, job, {.id_bytes = 8});
}

}  // namespace raw_pairs
}  // namespace

constinit const Format kInt32Pairs{.name = "int32",
                                   .content = Content::id_pairs,
                                   .input = InputFormat::int32,
                                   .takes = kTakesBase,
                                   .read = raw_pairs::read_int32_pairs};
constinit const Format kInt64Pairs{.name = "int64",
                                   .content = Content::id_pairs,
                                   .input = InputFormat::int64,
                                   .takes = kTakesBase,
                                   .read = raw_pairs::read_int64_pairs};

}  // namespace csrforge
