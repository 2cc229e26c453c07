// The GPU's way of inflating, on either device, against zlib. CSRFORGE_MUTATIONS sets how many
// damaged streams are tried.
#include <cstdlib>
#include <cstring>

#include "bytes/inflate/inflater.hpp"
#include "support/deflating.hpp"
#include "support/support.hpp"
#include "support/watched_memory.hpp"

namespace csrforge::test {
namespace {

// A window then has about 400 KB and a batch 1.6 MB, so a few megabytes of text take several of
// each.
constexpr std::size_t kLittleMemory = std::size_t{8} << 20;

class Inflate : public DeviceTest {
 protected:
  /// In a sorted list nearly every line copies from the one before, so references form long chains.
  std::string edge_list(std::size_t bytes, bool is_sorted = false) {
    std::string text;
    for (std::uint64_t source = 0; text.size() < bytes; source += random() % 8 == 0 ? 1 : 0)
      text += std::to_string(is_sorted ? source : random() % 900'000) + '\t' +
              std::to_string(random() % 900'000) + '\n';
    return text;
  }

  /// Returns nothing if the data is declined.
  [[nodiscard]] static std::optional<std::string> inflated(
      const Executor& on, std::string_view packed, std::size_t memory = kLittleMemory,
      std::optional<inflate::Source::Claims> raw = {}) {
    const auto read = [packed](std::span<char> piece, std::size_t offset) {
      packed.copy(piece.data(), piece.size(), offset);
    };
    inflate::Inflater inflater(on, {std::ssize(packed), read, raw}, memory);
    std::string text;
    while (const std::optional<ArrayView> batch = inflater.next()) {
      if (batch->size() == 0) return text;
      text.resize(text.size() + batch->size());
      copy(on, *batch,
           {text.data() + text.size() - batch->size(), batch->size(), ElementType::uint8});
    }
    return std::nullopt;
  }

  void expect_text(const std::string& packed, const std::string& text,
                   std::size_t memory = kLittleMemory) const {
    ASSERT_TRUE(zlib_inflates(packed) == text);
    const std::optional<std::string> found = inflated(executor(), packed, memory);
    ASSERT_TRUE(found.has_value()) << "declined";
    EXPECT_TRUE(found == text);
  }

  std::string mutated(std::string packed) {
    const std::size_t at = random() % packed.size();
    const std::size_t size = 1 + (random() % 40);
    switch (random() % 6) {
      case 0:
        return packed.substr(0, std::max<std::size_t>(at, 1));
      case 1:
        return packed.erase(at, size);
      case 2:
        return packed.insert(at, packed.substr(random() % packed.size(), size));
      case 3:
        return packed.replace(at, size, size, random() % 2 == 0 ? '\0' : '\xff');
      default:
        packed[at] = static_cast<char>(packed[at] ^ (1 << (random() % 8)));
    }
    return packed;
  }

  std::mt19937_64 random{14};
};
CSRFORGE_ON_BOTH_DEVICES(Inflate);

TEST_P(Inflate, EveryLevelOfZlib) {
  for (int level = 1; level <= 9; ++level) {
    SCOPED_TRACE(level);
    const std::string text = edge_list(level == 6 ? 4'000'000 : 1'200'000, level % 2 == 1);
    expect_text(by_zlib(text, {.level = level}), text);
  }
}

TEST_P(Inflate, EveryKindAndSizeOfBlock) {
  const std::string text = edge_list(1'500'000);
  int number = 0;
  for (const ZlibOptions& options :
       std::vector<ZlibOptions>{{.level = 0},
                                {.strategy = Z_FIXED},
                                {.strategy = Z_HUFFMAN_ONLY},
                                {.strategy = Z_RLE},
                                {.memory_level = 1},
                                {.memory_level = 9},
                                {.flush_every = 131'072},
                                {.flush_every = 700},
                                {.flush_every = 5000, .flush = Z_FULL_FLUSH},
                                {.flush_every = 5000, .flush = Z_PARTIAL_FLUSH}}) {
    SCOPED_TRACE(number++);
    expect_text(by_zlib(text, options), text);
  }
}

TEST_P(Inflate, OtherLibrariesOutput) {
  const std::string text = edge_list(2'000'000, true);
  // ISA-L's lowest level writes everything as one block.
  for (const int level : {0, 1, 2, 3}) expect_text(by_isal(text, level), text, 8 * kLittleMemory);
  for (const int level : {0, 1, 6, 10})
    expect_text(by_libdeflate(text, level), text, 2 * kLittleMemory);
}

TEST_P(Inflate, EverySizeAroundATileAndAGroup) {
  const std::string text = edge_list(600'000, true);
  for (const std::size_t size :
       {0, 1, 7, 8, 9, 2048, 32'767, 32'768, 32'769, 65'536, 131'071, 131'072, 262'145, 524'288}) {
    SCOPED_TRACE(size);
    expect_text(by_zlib(text.substr(0, size)), text.substr(0, size));
  }
}

TEST_P(Inflate, LongRunsAndTheFarthestMatches) {
  std::string noise(32'768, '\0');
  for (char& byte : noise) byte = static_cast<char>(random());
  std::string text(5'000'000, '0');
  for (int copy = 0; copy < 40; ++copy) text += noise;
  for (int copy = 0; copy < 500'000; ++copy) text += "1 2\n";
  // One block holds megabytes of a run, and must fit a batch.
  expect_text(by_zlib(text, {.memory_level = 5}), text, 8 * kLittleMemory);
  expect_text(by_libdeflate(text, 6), text, 8 * kLittleMemory);
}

TEST_P(Inflate, PayloadsThatImitateBlocksAndMembers) {
  const std::string inner = by_zlib(edge_list(1'000'000), {.flush_every = 3000});
  const std::string text = edge_list(200'000) + inner + edge_list(200'000) + inner;
  expect_text(by_zlib(text), text);
  expect_text(by_zlib(text, {.level = 0}), text);
}

TEST_P(Inflate, ManyMembersWithEveryField) {
  std::string name = "edges.txt";
  auto* const bytes = reinterpret_cast<Bytef*>(name.data());
  gz_header header{.extra = bytes, .extra_len = 6, .name = bytes, .comment = bytes};
  std::string text;
  std::string packed;
  for (int member = 0; member < 150; ++member) {
    const std::string some =
        edge_list(member % 10 == 3 ? 0 : random() % (member % 2 == 0 ? 65'000 : 40));
    text += some;
    packed += by_zlib(some, {.header = member % 3 == 0 ? &header : nullptr}) +
              std::string(member % 7 == 2 ? member : 0, '\0');
  }
  expect_text(packed, text);
}

TEST_P(Inflate, RawDataIsHeldToItsClaims) {
  const std::string text = edge_list(2'000'000);
  const std::string packed = by_zlib(text, {.is_raw = true});
  const auto with = [&](const std::string& data, std::uint32_t crc, std::int64_t length) {
    return inflated(executor(), data, kLittleMemory, {{crc, length}});
  };
  EXPECT_TRUE(with(packed, crc_of(text), std::ssize(text)) == text);
  EXPECT_FALSE(with(packed, crc_of(text) ^ 1, std::ssize(text)));
  EXPECT_FALSE(with(packed, crc_of(text), std::ssize(text) + (std::int64_t{1} << 32)));
  EXPECT_FALSE(with(packed + "x", crc_of(text), std::ssize(text)));
}

TEST_P(Inflate, AMatchMayNotReachIntoTheMemberBefore) {
  const std::string text = edge_list(5000);
  const std::string whole = by_zlib(text);
  // This member has the right checksum, but all of it is copied from the one before.
  const std::string borrowing = whole.substr(0, 10) +
                                by_zlib(text, {.is_raw = true, .dictionary = text}) +
                                whole.substr(whole.size() - 8);
  ASSERT_FALSE(zlib_inflates(whole + borrowing));
  EXPECT_FALSE(inflated(executor(), whole + borrowing));
}

TEST_P(Inflate, WhatWouldBeSlowOrTooLargeIsDeclined) {
  EXPECT_FALSE(inflated(executor(), by_zlib(edge_list(100'000), {.flush_every = 14})));
  EXPECT_FALSE(inflated(executor(), by_isal(edge_list(3'000'000), 0)));
  EXPECT_FALSE(inflated(executor(), by_zlib(std::string(4'000'000, '0'))));
}

TEST_P(Inflate, MemoryDoesNotGrowWithTheSizeOrTheRatio) {
  MemoryWatch watch;
  const Executor watched({.device = executor().device(),
                          .threads = 2,
                          .memory = std::make_shared<WatchedMemory>(
                              make_memory_resource(executor().device()), watch)});
  std::string text = edge_list(3'000'000);
  while (text.size() < 2 * kLittleMemory) text += edge_list(20) + std::string(200, '\n');
  EXPECT_TRUE(inflated(watched, by_zlib(text, {.level = 1, .memory_level = 4})) == text);
  EXPECT_LE(watch.peak, kLittleMemory);
}

TEST_P(Inflate, DamageIsDeclinedOrIsWhatZlibReads) {
  const std::string text = edge_list(4000);
  const std::vector<std::string> originals{
      by_zlib(text),
      by_zlib(text, {.strategy = Z_FIXED}),
      by_zlib(text, {.flush_every = 1500}),
      by_zlib(text.substr(0, 900), {.level = 0}) + by_zlib(text.substr(900)),
      by_zlib(std::string(30'000, '7') + text.substr(0, 500)),
      by_isal(text, 0),
      by_libdeflate(text, 9)};
  const std::string long_one = by_zlib(edge_list(800'000));
  const char* const asked = std::getenv("CSRFORGE_MUTATIONS");
  const int mutations = asked != nullptr ? std::stoi(asked) : 600;
  const Executor on = with_threads(1);
  int declined = 0;
  for (int turn = 0; turn < mutations && !HasFailure(); ++turn) {
    const std::string packed =
        mutated(turn % 200 == 0 ? long_one : originals[random() % originals.size()]);
    const std::optional<std::string> found = inflated(on, packed, inflate::Inflater::kLeastMemory);
    declined += found ? 0 : 1;
    EXPECT_TRUE(!found || found == zlib_inflates(packed)) << "mutation " << turn;
  }
  EXPECT_GT(declined, mutations / 2);
}

}  // namespace
}  // namespace csrforge::test
