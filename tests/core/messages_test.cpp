// A message names an option as C++ sets it, and each front end respells that.
#include "options/options.hpp"
#include "support/support.hpp"

namespace csrforge::test {
namespace {

using testing::HasSubstr;

TEST(Mentions, AreSpelledByEachFrontEnd) {
  const std::vector<std::array<std::string, 3>> spellings{
      {"`.skip_rows`", "--skip-rows", "skip_rows"},
      {"`.skip_rows = 1`", "--skip-rows 1", "skip_rows=1"},
      {"`.drop_self_loops = true`", "--drop-self-loops", "drop_self_loops=True"},
      {"`.header = false`", "--no-header", "header=False"},
      {"`.drop_weights = true`", "--weight none", "weight=\"none\""},
      {"`.device = Device::cpu()`", "--device cpu", "device=\"cpu\""},
      {"`.vertices = Shape{3, 40}`", "--vertices 3x40", "vertices=(3, 40)"},
      {"`.delimiter = ' '`", "--delimiter ' '", "delimiter=' '"},
      {"use `.index_width = IndexWidth::automatic` or `IndexWidth::bits64`.",
       "use --index-width auto or 64.", "use index_width=\"auto\" or 64."},
      {"'`source`,`target`' --ids", "'`source`,`target`' --ids", "'`source`,`target`' --ids"},
  };
  for (const auto& [cpp, command, python] : spellings) {
    EXPECT_EQ(spell_options(cpp, FrontEnd::command), command);
    EXPECT_EQ(spell_options(cpp, FrontEnd::python), python);
  }
}

using Messages = DeviceTest;
CSRFORGE_ON_BOTH_DEVICES(Messages);

TEST_P(Messages, LeaveUsersTextAsText) {
  const std::string message = message_of<DataError>(
      [&] { read_graph(executor(), {file_with("0 1\n1 `.base`\n", "`.ids`.txt")}); });
  EXPECT_THAT(message, HasSubstr("pass `.ids = Ids::names`"));
  const std::string spelled = spell_options(message, FrontEnd::command);
  EXPECT_THAT(spelled, HasSubstr(R"(\x60.ids\x60.txt:2: '\x60.base\x60' in column 2)"));
  EXPECT_THAT(spelled, HasSubstr("pass --ids names"));
}

}  // namespace
}  // namespace csrforge::test
