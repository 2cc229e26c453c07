// The CPU's quick way through plain rows must read each of them exactly as the grammar does.
#include "text/plain_rows.hpp"

#include "support/support.hpp"

namespace csrforge::test {
namespace {

using namespace std::string_view_literals;

class PlainRows : public testing::Test {
 protected:
  template <class T>
  T pick(std::initializer_list<T> choices) {
    return std::data(choices)[random() % choices.size()];
  }

  text::EndRule random_end(int column) {
    text::EndRule rule{column, pick({IdKind::vertex, IdKind::integer, IdKind::name}), INT64_MAX};
    if (rule.kind == IdKind::vertex) rule.count = 1000;
    return rule;
  }

  text::Dialect random_dialect() {
    const auto columns = pick<std::array<int, 3>>({{0, 1, 2}, {1, 0, 2}, {1, 2, 3}, {2, 3, 1}});
    text::Dialect dialect{
        .separator = pick({' ', ',', '\t', ':'}),
        .tag = columns[0] * columns[1] > 0 ? pick({'\0', '7'}) : '\0',
        .refuses_padding = pick({false, true}),
        .source = random_end(columns[0]),
        .target = random_end(columns[1]),
        .base = pick({0, 1}),
        .weight_column = pick({-1, columns[2]}),
        .weight_type = pick({ElementType::int32, ElementType::float32, ElementType::float64}),
        .widest = pick<text::Width>({{}, {}, {3, 3}, {4, 3}}),
        .numbers = pick<text::Width>({{}, {}, {2, 2}, {4, 3}})};
    dialect.spaces_too = dialect.separator == '\t';
    const std::string_view header = "7";
    for (text::EndRule* end : {&dialect.source, &dialect.target}) {
      if (!dialect.has_names()) continue;
      end->header_size = std::ssize(header);
      end->header_hash = NameText(header.begin(), header.end(), false).digest().hash;
    }
    return dialect;
  }

  std::string random_line(char separator) {
    std::string line;
    for (int field = 0, fields = pick({1, 2, 2, 3, 3, 4, 4, 5}); field < fields; ++field) {
      if (field > 0) line += separator;
      for (int parts = pick({0, 1, 1, 1, 1, 1, 2, 3}); parts > 0; --parts) {
        line += random() % 4 > 0
                    ? pick({"7"sv, "0"sv, "42"sv, "999"sv, "12345678"sv, "9223372036854775807"sv,
                            "0.1"sv, "16.777217"sv, "99999999.99999999"sv})
                    : pick({" "sv, "\t"sv, "\""sv, "\"a b\""sv, "\"\""sv, "#"sv, "%"sv, ","sv,
                            ";"sv, "-"sv, ".5"sv, "e3"sv, "\0"sv, "\xef\xbb\xbf"sv, "\"\n\""sv,
                            "a long name"sv});
      }
    }
    return line += pick({"\n", "\r\n", "\r"});
  }

  std::mt19937_64 random{5};
};

TEST_F(PlainRows, AgreeWithTheGrammar) {
  std::int64_t plain_rows = 0;
  for (int trial = 0; trial < 120'000; ++trial) {
    const text::Dialect dialect = random_dialect();
    const std::string lines = random_line(dialect.separator) + "#" + std::string(40, ' ');
    const char* const end = lines.data() + lines.size();
    std::array<std::int64_t, 8> sources{};
    std::array<std::int64_t, 8> destinations{};
    std::array<ValueBits, 8> weights{};
    const ValueArray weight_array(weights.data(), dialect.weight_type);
    text::Tally tally;
    const char* const next =
        text::read_plain_rows(lines.data(), end, lines.data(), dialect,
                              {sources.data(), destinations.data(), weight_array}, tally);
    if (tally.edges != 1) continue;
    ++plain_rows;
    const text::Row row = text::parse_row(lines.data(), end, dialect, lines.data());
    ASSERT_EQ(row.kind, text::RowKind::edge) << lines;
    ASSERT_EQ(std::tuple(next - lines.data(), sources[0], destinations[0], tally.largest_id,
                         tally.columns, tally.marks),
              std::tuple(text::pass_line_end(row.end, end) - lines.data(), row.source,
                         row.destination, row.largest_id, row.width.filled, row.marks))
        << lines;
    const auto mask = low_mask<std::uint64_t>(8 * static_cast<int>(size_of(dialect.weight_type)));
    ASSERT_EQ(weight_array[0].low & mask, row.weight.low & mask) << lines;
  }
  EXPECT_GT(plain_rows, 3000);
}

}  // namespace
}  // namespace csrforge::test
