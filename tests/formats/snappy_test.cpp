// The GPU's Snappy, beside the library's.
#include <snappy-c.h>

#include "formats/parquet/steps.hpp"
#include "primitives/ids.hpp"
#include "support/support.hpp"

namespace csrforge::test {
namespace {

class SnappySteps : public DeviceTest {
 protected:
  /// Returns nothing if the steps decline the stream.
  [[nodiscard]] std::optional<std::string> unpacked(std::string stream, std::size_t size) const {
    const parquet::Page page{.stored_bytes = std::ssize(stream),
                             .plain_bytes = static_cast<std::int64_t>(size)};
    stream.append(parquet::kSlack, '\0');
    const Array stored =
        copy_to_device(executor(), {stream.data(), std::ssize(stream), ElementType::uint8});
    const Array plain(executor(), page.plain_bytes, ElementType::uint8);
    const parquet::PageTask task{page, stored.as<std::uint8_t>().data(),
                                 plain.as<std::uint8_t>().data()};
    const Array tasks = copy_to_device(executor(), {&task, sizeof task, ElementType::uint8});
    const Array declined = zeros(executor(), 1, ElementType::uint64);
    for_each_team(executor(), 1,
                  parquet::UnpackPages{static_cast<const parquet::PageTask*>(tasks.data()),
                                       declined.as<std::uint64_t>().data()});
    if (id_at(executor(), declined, 0) != 0) return std::nullopt;
    const std::vector<std::uint8_t> bytes = elements_of<std::uint8_t>(plain);
    return std::string(bytes.begin(), bytes.end());
  }

  /// Mixes noise, runs, ids and repeats from near and far.
  std::string mixed_bytes(std::size_t size) {
    std::string bytes;
    while (bytes.size() < size) {
      const std::size_t length = 1 + (random() % (random() % 4 == 0 ? 6000 : 40));
      const std::size_t from = random() % (bytes.size() + 1);
      const std::uint64_t kind = random() % 4;
      for (std::size_t at = 0; at < length; ++at) {
        const bool is_noise = kind == 0 || (kind == 1 && at % 8 < 3) || from == bytes.size();
        bytes += is_noise ? static_cast<char>(random()) : bytes[kind == 2 ? from + at : from];
      }
    }
    return bytes.substr(0, size);
  }

  static std::string packed(const std::string& plain) {
    std::size_t size = snappy_max_compressed_length(plain.size());
    std::string stream(size, '\0');
    snappy_compress(plain.data(), plain.size(), stream.data(), &size);
    return stream.substr(0, size);
  }

  std::mt19937_64 random{30};
};
CSRFORGE_ON_BOTH_DEVICES(SnappySteps);

TEST_P(SnappySteps, UndoWhatTheLibraryPacks) {
  for (const std::size_t size : {0, 1, 15, 16, 17, 4096, 8193, 70'000, 300'000}) {
    const std::string plain = mixed_bytes(size);
    EXPECT_TRUE(unpacked(packed(plain), size) == plain) << size;
  }
  const std::string run(40'000, 'x');
  EXPECT_TRUE(unpacked(packed(run), run.size()) == run);
}

TEST_P(SnappySteps, TakeTheTagsThatTheLibraryNeverWrites) {
  using namespace std::string_literals;
  // A literal with four bytes of length, and a copy with four of distance.
  EXPECT_EQ(unpacked("\x08\xfc\x02\0\0\0"s + "abc\x13\x02\0\0\0"s, 8), "abcbcbcb");
}

TEST_P(SnappySteps, AgreeWithTheLibraryOnDamage) {
  int refused = 0;
  for (int round = 0; round < 200; ++round) {
    std::string plain = mixed_bytes(1 + (random() % 12'000));
    std::string stream = packed(plain);
    stream[random() % stream.size()] = static_cast<char>(random());
    if (round % 8 == 0) stream.resize(random() % stream.size());
    std::size_t size = plain.size();
    const bool is_valid =
        snappy_uncompress(stream.data(), stream.size(), plain.data(), &size) == SNAPPY_OK &&
        size == plain.size();
    refused += is_valid ? 0 : 1;
    EXPECT_TRUE(unpacked(stream, plain.size()) == (is_valid ? std::optional(plain) : std::nullopt))
        << round;
  }
  EXPECT_GT(refused, 20);
}

}  // namespace
}  // namespace csrforge::test
