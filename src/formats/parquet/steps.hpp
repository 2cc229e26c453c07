// The steps that decode pages on a GPU. They take only what is usual, and set `declined` for a
// null, damage or anything else that the host must look at.
#pragma once

#include "core/atomics.hpp"
#include "formats/parquet/counted.hpp"
#include "formats/parquet/page.hpp"
#include "formats/parquet/snappy.hpp"
#include "ids/name_steps.hpp"

namespace csrforge::parquet {

/// What a stored value becomes.
enum class Conversion : std::uint8_t {
  none,
  widened_integer,
  widened_float,
  from_milliseconds,
  from_nanoseconds,
  packed_name  ///< As NameText packs it, from the plain bytes of its chunk.
};

struct PageTask {
  Page page;
  const std::uint8_t* stored = nullptr;
  std::uint8_t* plain = nullptr;
  const std::uint8_t* chunk_plain = nullptr;
  /// The dictionary's values are converted already.
  ValueArray dictionary{};
  std::int64_t dictionary_size = 0;
  ValueArray into{};
  int width = 0;
  Conversion conversion = Conversion::none;
  /// NaN or an empty name would be a missing weight or end.
  bool declines_gaps = false;
};

struct UnpackPages {
  static constexpr int kMembers = SnappyTeam::kMembers;
  using Shared = SnappyTeam::Shared;

  const PageTask* tasks;
  std::uint64_t* declined;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t index, Team<kMembers> team,
                                       Shared& shared) const {
    const PageTask& task = tasks[index];
    const Page& page = task.page;
    SnappyTeam snappy(team, shared);
    const std::int64_t bare = page.is_compressed ? page.levels_end : page.stored_bytes;
    snappy.copy(task.stored, bare, task.plain);
    if (page.is_compressed && !snappy.undo({task.stored + bare, task.stored + page.stored_bytes},
                                           task.plain + bare, page.plain_bytes - bare))
      set_bits(declined, 1);
  }
};

struct DecodePages {
  static constexpr int kMembers = CountedTeam::kMembers;
  static constexpr std::int64_t kLongestName = std::int64_t{1} << 20;
  using Shared = CountedTeam::Shared;

  const PageTask* tasks;
  std::uint64_t* declined;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t index, Team<kMembers> team,
                                       Shared& shared) const {
    const PageTask task = tasks[index];
    const bool has_names =
        task.conversion == Conversion::packed_name && !task.page.uses_dictionary();
    bool is_usual = true;
    ByteSpan bytes;
    const bool is_damaged = team.any([&](int number) {
      const Member<kMembers> member{number};
      const auto note_level = [&](std::int64_t, std::uint32_t level) { is_usual &= level == 1; };
      return !task.page.read_levels(task.plain, bytes, member, note_level) ||
             (!has_names && !read_numbers(task, bytes, member, is_usual));
    });
    const auto put_name = [&](std::int64_t row, ByteSpan name) {
      const auto text = [](const std::uint8_t* at) { return reinterpret_cast<const char*>(at); };
      is_usual &= name.size() <= kLongestName && (name.size() > 0 || !task.declines_gaps);
      const NameText found(text(name.at), text(name.end), false);
      task.into.set(row, {static_cast<std::uint64_t>(found.pack(text(task.chunk_plain)))});
    };
    if (is_damaged ||
        (has_names && !CountedTeam(team, shared, bytes).read(task.page.rows, put_name)) ||
        !is_usual)
      set_bits(declined, 1);
  }

 private:
  /// The names in a dictionary are ids by now, and so count as numbers.
  CSRFORGE_HOST_DEVICE static bool read_numbers(const PageTask& task, ByteSpan bytes,
                                                Member<kMembers> member, bool& is_usual) {
    if (task.page.uses_dictionary()) {
      return read_places(bytes, task.dictionary_size, task.page.rows, member,
                         [&](std::int64_t row, std::int64_t place) {
                           task.into.set(row, task.dictionary[place]);
                         });
    }
    return read_fixed(bytes, task.width, task.page.rows, member,
                      [&](std::int64_t row, const std::uint8_t* value) {
                        task.into.set(row, {converted(task, word_at(value), is_usual)});
                      });
  }

  CSRFORGE_HOST_DEVICE static std::uint64_t converted(const PageTask& task, std::uint64_t bits,
                                                      bool& is_usual) {
    const auto integer = static_cast<std::int64_t>(bits);
    if (task.declines_gaps) {
      is_usual &= task.width == 4 ? (bits & 0x7fffffff) <= 0x7f800000
                                  : (bits & INT64_MAX) <= 0x7ff0000000000000;
    }
    switch (task.conversion) {
      case Conversion::widened_integer:
        return static_cast<std::int32_t>(bits);
      case Conversion::widened_float: {
        float narrow = 0;
        memcpy(&narrow, &bits, sizeof narrow);
        const double wide = narrow;
        memcpy(&bits, &wide, sizeof wide);
        return bits;
      }
      case Conversion::from_milliseconds:
        is_usual &= integer >= INT64_MIN / 1000 && integer <= INT64_MAX / 1000;
        return bits * 1000;
      case Conversion::from_nanoseconds:
        is_usual &= integer % 1000 == 0;
        return integer / 1000;
      default:
        return bits;
    }
  }
};

}  // namespace csrforge::parquet
