// The GPU's search for the names in a page, beside a plain walk from one length to the next.
#include "formats/parquet/steps.hpp"
#include "primitives/ids.hpp"
#include "support/support.hpp"

namespace csrforge::test {
namespace {

class CountedSteps : public DeviceTest {
 protected:
  /// Returns the names as NameText packs them, or nothing if the steps decline the page.
  [[nodiscard]] std::optional<Values> found(std::string page, std::int64_t rows) const {
    const std::int64_t size = std::ssize(page);
    page.append(parquet::kSlack, '\0');
    const Array plain =
        copy_to_device(executor(), {page.data(), std::ssize(page), ElementType::uint8});
    const Array names(executor(), rows, ElementType::int64);
    const parquet::PageTask task{.page = {.plain_bytes = size, .rows = rows},
                                 .plain = plain.as<std::uint8_t>().data(),
                                 .chunk_plain = plain.as<std::uint8_t>().data(),
                                 .into = names,
                                 .conversion = parquet::Conversion::packed_name};
    const Array tasks = copy_to_device(executor(), {&task, sizeof task, ElementType::uint8});
    const Array declined = zeros(executor(), 1, ElementType::uint64);
    for_each_team(executor(), 1,
                  parquet::DecodePages{static_cast<const parquet::PageTask*>(tasks.data()),
                                       declined.as<std::uint64_t>().data()});
    if (id_at(executor(), declined, 0) != 0) return std::nullopt;
    return values_of(names);
  }

  static std::optional<Values> walked(const std::string& page, std::int64_t rows) {
    Values names;
    for (std::size_t at = 0; std::ssize(names) < rows;) {
      std::uint32_t size = 0;
      if (page.copy(reinterpret_cast<char*>(&size), 4, at) < 4 || size > page.size() - at - 4)
        return std::nullopt;
      names.push_back(NameText(&page[at + 4], &page[at + 4 + size], false).pack(page.data()));
      at += 4 + size;
    }
    return names;
  }

  /// Names of the first `letters` bytes. With few, they are full of what look like lengths.
  std::string page_of(std::int64_t rows, std::uint32_t longest, std::uint64_t letters) {
    std::string page;
    for (std::int64_t row = 0; row < rows; ++row) {
      const auto size = static_cast<std::uint32_t>(random() % (longest + 1));
      page.append(reinterpret_cast<const char*>(&size), 4);
      for (std::uint32_t at = 0; at < size; ++at) page += static_cast<char>(random() % letters);
    }
    return page;
  }

  std::mt19937_64 random{32};
};
CSRFORGE_ON_BOTH_DEVICES(CountedSteps);

TEST_P(CountedSteps, FindNamesOfAnyLengthAndBytes) {
  for (const std::int64_t rows : {0, 1, 7, 300, 5000}) {
    for (const std::uint32_t longest : {0, 3, 20, 700}) {
      for (const std::uint64_t letters : {1, 2, 256}) {
        const std::string page = page_of(rows, longest, letters);
        ASSERT_TRUE(walked(page, rows));
        EXPECT_TRUE(found(page, rows) == walked(page, rows)) << rows << ' ' << longest;
        EXPECT_TRUE(found(page + "rest", rows / 2) == walked(page, rows / 2));
        EXPECT_FALSE(found(page, rows + 1));
      }
    }
  }
}

TEST_P(CountedSteps, AgreeWithTheWalkOnDamage) {
  int refused = 0;
  for (int round = 0; round < 200; ++round) {
    const auto rows = static_cast<std::int64_t>(1 + (random() % 3000));
    std::string page = page_of(rows, 12, round % 2 == 0 ? 3 : 256);
    page[random() % page.size()] = static_cast<char>(random() % 16);
    const std::optional<Values> expected = walked(page, rows * 3 / 4);
    refused += expected ? 0 : 1;
    EXPECT_TRUE(found(page, rows * 3 / 4) == expected) << round;
  }
  EXPECT_GT(refused, 20);
  EXPECT_LT(refused, 180);
}

}  // namespace
}  // namespace csrforge::test
