// Names and weights in text, at a size that reaches the kernels and makes the name table grow.
#include <array>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <map>

#include "builder/steps.hpp"
#include "ids/name_steps.hpp"
#include "support/pieces.hpp"
#include "support/reference.hpp"
#include "text/weight.hpp"

namespace csrforge::test {
namespace {

class TextValues : public GraphTest {
 protected:
  /// Any finite value of T, as printf writes it with any precision, or a plain decimal.
  template <class T>
  std::string random_real(bool any_size) {
    T value = std::uniform_real_distribution<T>(-1, 1)(random) *
              static_cast<T>(std::pow(10, static_cast<int>(random() % 40) - 30));
    if (any_size) {
      const std::uint64_t bits = random();
      std::memcpy(&value, &bits, sizeof value);
      value = std::isfinite(value) ? value / 2 : 0;
    }
    std::array<char, 400> text{};
    std::snprintf(text.data(), text.size(), random() % 4 == 0 ? "%.*f" : "%+.*e",
                  static_cast<int>(random() % 25), double{value});
    return text.data();
  }

  template <class T>
  void expect_weights(const std::vector<std::string>& weights) const {
    std::string text = "source,target,weight\n";
    for (const std::string& weight : weights) text += "0,0," + weight + "\n";
    const Graph graph =
        read_graph(executor(), {file_with(text)}, {.weight_type = element_type_of<T>()}).graph;
    const std::vector<T> read = elements_of<T>(graph.weights.value_or(Array{}));
    ASSERT_EQ(read.size(), weights.size());
    for (std::size_t at = 0; at < read.size(); ++at) {
      const T expected = sizeof(T) == 4 ? std::strtof(weights[at].c_str(), nullptr)
                                        : std::strtod(weights[at].c_str(), nullptr);
      ASSERT_TRUE(read[at] == expected && std::signbit(read[at]) == std::signbit(expected))
          << weights[at];
    }
  }

  template <class T>
  void expect_random_weights() {
    std::vector<std::string> quick;
    std::vector<std::string> all;
    for (int count = 0; count < 100'000; ++count) {
      const std::string_view weight = all.emplace_back(random_real<T>(count % 2 == 0));
      // One slow weight sends its piece to the host, so the kernel gets a file without any.
      std::uint64_t bits = 0;
      if (text::round_quickly<T>(text::Decimal(weight.begin(), weight.end()), bits))
        quick.emplace_back(weight);
    }
    EXPECT_GT(quick.size(), 98'000);
    expect_weights<T>(quick);
    expect_weights<T>(all);
  }

  std::mt19937_64 random{5};
};
CSRFORGE_ON_BOTH_DEVICES(TextValues);

TEST_P(TextValues, WeightsRoundAsStrtodDoes) {
  expect_random_weights<double>();
  expect_random_weights<float>();
  const std::vector<std::string> hard{"0",
                                      "-0.0",
                                      ".5",
                                      "1.",
                                      "inf",
                                      "-Infinity",
                                      "1e23",
                                      "16777217",
                                      "16777219",
                                      "16777217.0",
                                      "8388608.5",
                                      "9007199254740993",
                                      "9007199254740995",
                                      "9007199254740993.0000000000000000001",
                                      "4.9e-324",
                                      "2e-324",
                                      "1e-999",
                                      "1.4e-45",
                                      "2.2250738585072011e-308",
                                      "3.4028235e38",
                                      "0.500000000000000166533453693773481063544750213623046875"};
  for (const std::string& weight : hard) {
    expect_weights<double>({weight});
    expect_weights<float>({weight});
  }
  expect_weights<double>({"1.7976931348623157e308"});
}

TEST_P(TextValues, NamesAreNumberedInByteOrderHoweverTheTextIsCut) {
  for (const auto& [rows, piece_bytes] :
       {std::pair(300, 23), std::pair(60'000, 20'000), std::pair(150'000, 0)}) {
    std::map<std::string, std::int64_t> numbers;
    std::vector<std::string> ends;
    std::string text = "from,to\n";
    for (int end = 0; end < 2 * rows; ++end) {
      // Shared prefixes of every length, high bytes, quotes, and in the small file line breaks.
      const std::uint64_t key = random() % (end % 3 == 0 ? 50 : rows);
      const std::string mark =
          std::array{"", "\xc3\xab", "\"", piece_bytes == 23 ? "\nx,y\n" : ","}[key % 4];
      const std::string stem = "#" + std::string(key % 21, 'a');
      numbers[ends.emplace_back(stem + mark + std::to_string(key))];
      text += key % 4 < 2 && random() % 2 == 0 && end > 0
                  ? ends.back()
                  : "\"" + stem + (mark == "\"" ? "\"\"" : mark) + std::to_string(key) + "\"";
      text += end % 2 == 0 ? " ," : "\r\n";
    }
    std::string joined;
    for (std::int64_t next = 0; auto& [name, number] : numbers) {
      number = next++;
      joined += name;
    }
    Edges edges;
    for (int row = 0; row < rows; ++row)
      edges.add(numbers[ends[2 * row]], numbers[ends[(2 * row) + 1]]);

    ReadSummary summary;
    RawEdges raw = read_in_pieces(executor(), {file_with(text)}, {}, {}, piece_bytes, summary);
    const Graph graph =
        to_graph(build_whole(executor(), make_plan({.edge_ids = true}, raw), raw).rows);
    ASSERT_EQ(graph.num_sources, numbers.size());
    expect_graph_of(graph, edges);
    const std::vector<std::uint8_t> bytes =
        elements_of<std::uint8_t>(graph.source_labels.value_or(Labels{}).values);
    EXPECT_TRUE(std::string(bytes.begin(), bytes.end()) == joined);
  }
}

TEST_P(TextValues, NamesWithOneHashStayApart) {
  // The hash of two words is mix(mix(first) + second), so a second word can undo a change in the
  // first.
  const auto spell = [](std::uint64_t word) {
    std::string bytes;
    for (int shift = 56; shift >= 0; shift -= 8) bytes += static_cast<char>(word >> shift);
    return bytes;
  };
  constexpr std::uint64_t kWord = 0x6161616161616161;
  std::vector<std::string> names;
  for (std::uint64_t first = kWord; names.size() < 2; ++first) {
    const std::string name = spell(first) + spell(kWord + mix_bits(kWord) - mix_bits(first));
    if (name.find_first_of(std::string_view("\0\t\n\r \",;|", 9)) == std::string::npos)
      names.push_back(name);
  }
  const auto hash_of = [](std::string_view name) {
    return NameText(name.begin(), name.end(), false).digest().hash;
  };
  ASSERT_EQ(hash_of(names[0]), hash_of(names[1]));
  EXPECT_EQ(read_graph(executor(), {file_with("from,to\n" + names[0] + "," + names[1] + "\n")})
                .graph.num_sources,
            2);
}

TEST_P(TextValues, MixedSignsAreRefusedAtTheLineThatMixesThem) {
  std::string text = "-1 2\n";
  for (int row = 0; row < 200'000; ++row) text += "10 20\n";
  text += "9223372036854775808 1\n5 x\n";
  EXPECT_THAT(message_of<DataError>([&] { read_graph(executor(), {file_with(text)}); }),
              testing::ContainsRegex(":200002: .*Ids::names"));
}

}  // namespace
}  // namespace csrforge::test
