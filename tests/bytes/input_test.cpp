// An input tells another inflater where its content lies, and takes over again at its end.
#include "bytes/input.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <isa-l/igzip_lib.h>

#include "formats/format.hpp"
#include "support/support.hpp"

namespace csrforge::test {
namespace {

using testing::HasSubstr;
using Members = std::vector<std::pair<std::string, std::string>>;

std::string rows(int count) {
  std::string text;
  for (int row = 0; row < count; ++row)
    text += std::to_string(row) + " " + std::to_string(row * 7919LL % 100'003) + "\n";
  return text;
}

/// Returns a "pax" or "zip" archive. With `has_holes`, each member starts with a hole.
std::string archive_of(const char* format, const Members& members, bool has_holes = false) {
  std::string bytes(std::size_t{4} << 20, '\0');
  std::size_t size = 0;
  archive* const writer = archive_write_new();
  archive_write_set_format_by_name(writer, format);
  archive_write_open_memory(writer, bytes.data(), bytes.size(), &size);
  for (const auto& [name, content] : members) {
    archive_entry* const entry = archive_entry_new();
    archive_entry_set_pathname(entry, name.c_str());
    archive_entry_set_mode(entry, AE_IFREG | 0644);
    archive_entry_set_size(entry, std::ssize(content));
    if (has_holes) archive_entry_sparse_add_entry(entry, 512, std::ssize(content) - 512);
    archive_write_header(writer, entry);
    archive_write_data(writer, content.data(), content.size());
    archive_entry_free(entry);
  }
  archive_write_free(writer);
  return bytes.substr(0, size);
}

/// Inflates one gzip member or raw deflate data from the place given, as another inflater would.
std::string inflate(const Deflated& where) {
  std::string stored(where.end - where.begin, '\0');
  where.file.read_at(where.begin, stored);
  std::string bytes(std::size_t{4} << 20, '\0');
  const auto state = std::make_unique<inflate_state>();
  isal_inflate_init(state.get());
  state->crc_flag = where.crc ? ISAL_GZIP_NO_HDR : ISAL_GZIP;
  state->next_in = reinterpret_cast<std::uint8_t*>(stored.data());
  state->avail_in = stored.size();
  state->next_out = reinterpret_cast<std::uint8_t*>(bytes.data());
  state->avail_out = bytes.size();
  EXPECT_EQ(isal_inflate_stateless(state.get()), ISAL_DECOMP_OK);
  EXPECT_EQ(state->crc, where.crc.value_or(state->crc));
  return bytes.substr(0, state->total_out);
}

/// Returns the rest of the content, read by way of `deflated`.
std::string read_elsewhere(Input& input) {
  const std::optional<Deflated> where = input.deflated();
  if (!where) return "not deflated";
  const std::string bytes = inflate(*where);
  const std::size_t end = where->content_end.value_or(bytes.size());
  std::size_t at = end;
  input.finish_elsewhere([&](std::span<char> some) {
    const std::size_t size = bytes.copy(some.data(), some.size(), at);
    at += size;
    return size;
  });
  EXPECT_EQ(at, bytes.size());
  EXPECT_EQ(input.peek(1), "");
  return bytes.substr(where->content_begin, end - where->content_begin);
}

class Elsewhere : public DeviceTest {
 protected:
  ReadState state;
};
INSTANTIATE_TEST_SUITE_P(On, Elsewhere, testing::Values("cpu"),
                         [](const auto& device) { return std::string(device.param); });

// The sizes put a member's end within the look-ahead, within libarchive's buffer, and beyond both.
constexpr int kRowCounts[] = {10, 5000, 100'000};

TEST_P(Elsewhere, TheContentStartsAtThePresentPosition) {
  for (const int count : kRowCounts) {
    const std::string text = rows(count);
    const Members members{{"README", "hello"}, {std::string(200, 'a') + ".txt", text}};
    for (const std::string& packed :
         {gzip(text), gzip(archive_of("pax", members)), archive_of("zip", members)}) {
      Input input(file_with(packed), state, member_rules());
      input.skip(input.peek(7).size());
      std::string some(11, '\0');
      input.read(some);
      EXPECT_TRUE(read_elsewhere(input) == text.substr(18)) << count;
    }
  }
}

TEST_P(Elsewhere, LaterMembersAreSeen) {
  for (const int count : kRowCounts) {
    for (const bool is_zip : {false, true}) {
      const auto file_of = [&](const Members& members) {
        return file_with(is_zip ? archive_of("zip", members) : gzip(archive_of("pax", members)));
      };
      const std::string text = rows(count);
      Input input(file_of({{"g.e", text}, {"g-BFS", rows(50'000)}, {"g.v", "1\n"}}), state,
                  member_rules());
      EXPECT_TRUE(read_elsewhere(input) == text);
      const std::unique_ptr<Input> vertices = input.open_beside(".v");
      ASSERT_NE(vertices, nullptr);
      EXPECT_EQ(vertices->peek(9), "1\n");
      EXPECT_THAT(message_of<DataError>([&] {
                    Input rivalled(file_of({{"out.a", text}, {"out.b", "1 2\n"}}), state,
                                   member_rules());
                    read_elsewhere(rivalled);
                  }),
                  HasSubstr("exactly one graph among 'out.a, out.b'"));
    }
  }
}

TEST_P(Elsewhere, ATarCutAfterItsGraphGivesTheErrorOfReadingOn) {
  const std::string text = rows(100'000);
  const std::string tar = archive_of("pax", {{"out.a", text}, {"README", rows(1000)}});
  for (const std::size_t after : {1, 600, 2000}) {
    const auto path = file_with(gzip(tar.substr(0, tar.find(text) + text.size() + after)));
    Input here(path, state, member_rules());
    Input there(path, state, member_rules());
    EXPECT_EQ(message_of<DataError>([&] { read_elsewhere(there); }),
              message_of<DataError>([&] { here.peek(tar.size()); }));
  }
}

TEST_P(Elsewhere, ReadingGoesOnIfTheRestFails) {
  const std::string text = rows(100'000);
  for (const std::string later : {"README", "out.b"}) {
    Input input(file_with(gzip(archive_of("pax", {{"out.a", text}, {later, "1 2\n"}}))), state,
                member_rules());
    input.skip(input.peek(70'000).size());
    EXPECT_THROW(input.finish_elsewhere([](std::span<char>) -> std::size_t { throw Error("no"); }),
                 Error);
    if (later == "README") {
      EXPECT_TRUE(input.peek(text.size()) == text.substr(70'000));
    } else {
      EXPECT_THAT(message_of<DataError>([&] { input.peek(text.size()); }),
                  HasSubstr("exactly one graph among 'out.a, out.b'"));
    }
  }
}

TEST_P(Elsewhere, OtherContentIsNotOffered) {
  const std::string text = rows(1000);
  const Members inner{{"out.a", gzip(text)}};
  for (const std::string& packed :
       {text, gzip(gzip(text)), archive_of("pax", {{"out.a", text}}), archive_of("pax", inner),
        gzip(archive_of("pax", inner)), archive_of("zip", inner),
        gzip(archive_of("zip", {{"out.a", text}})),
        gzip(archive_of("pax", {{"out.a", text}}, true))}) {
    EXPECT_FALSE(Input(file_with(packed), state, member_rules()).deflated());
  }
}

}  // namespace
}  // namespace csrforge::test
