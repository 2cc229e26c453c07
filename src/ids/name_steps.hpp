// The steps of a NameTable, for both devices. name_steps.cu instantiates them for the GPU.
#pragma once

#include <cstdint>

#include "core/atomics.hpp"
#include "core/byte_words.hpp"
#include "core/element_types.hpp"
#include "primitives/name_records.hpp"
#include "primitives/sketch.hpp"

namespace csrforge {

/// A name where it stands in text, read a word at a time as a record holds it.
class NameText {
 public:
  /// With `escaped`, two quotes stand for one.
  CSRFORGE_HOST_DEVICE NameText(const char* begin, const char* end, bool escaped)
      : at_(begin), end_(end), escaped_(escaped) {}

  /// A name in `text`, as one integer that can stand in an array of ids until it is interned.
  CSRFORGE_HOST_DEVICE NameText(const char* text, std::int64_t packed)
      : NameText(text + (packed >> 32), text + (packed >> 32) + ((packed & 0xffffffff) >> 1),
                 (packed & 1) != 0) {}
  [[nodiscard]] CSRFORGE_HOST_DEVICE std::int64_t pack(const char* text) const {
    return ((at_ - text) << 32) | ((end_ - at_) << 1) | (escaped_ ? 1 : 0);
  }

  /// Calls `use(index, word)` for each word. Returns the name's size.
  template <class Use>
  [[nodiscard]] CSRFORGE_HOST_DEVICE std::int64_t for_words(Use use) const {
    std::int64_t size = 0;
    const char* at = at_;
#ifndef __CUDA_ARCH__
    if (!escaped_) {
      for (; end_ - at > kWordBytes; at += kWordBytes)
        use((at - at_) / kWordBytes, __builtin_bswap64(load_word(at)));
      if (at < end_) use((at - at_) / kWordBytes, __builtin_bswap64(load_bytes(at, end_ - at)));
      return end_ - at_;
    }
#endif
    while (at < end_) {
      const std::int64_t index = size / 8;
      std::uint64_t word = 0;
      for (int shift = 56; shift >= 0 && at < end_; shift -= 8, ++size) {
        word |= std::uint64_t{static_cast<std::uint8_t>(*at)} << shift;
        at += escaped_ && *at == '"' ? 2 : 1;
      }
      use(index, word);
    }
    return size;
  }

  struct Digest {
    std::uint64_t hash;
    std::int64_t size;
  };

  [[nodiscard]] CSRFORGE_HOST_DEVICE Digest digest() const {
    std::uint64_t hash = 0;
    const std::int64_t size =
        for_words([&](std::int64_t, std::uint64_t word) { hash = mix_bits(hash + word); });
    return {hash, size};
  }

 private:
  const char* at_;
  const char* end_;
  bool escaped_;
};

/// Packs names that lie one after another, counted from the start of the first.
struct PackNames {
  const char* text;
  IntegerReader starts;
  std::int64_t* names;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t index) const {
    names[index] =
        NameText(text + (starts[index] - starts[0]), text + (starts[index + 1] - starts[0]), false)
            .pack(text);
  }
};

/// Open addressing. A slot is 0, or some bits of a name's hash above its id + 1.
struct NameSlots {
  static constexpr int kIdBits = 40;
  std::uint64_t* slots;
  std::int64_t capacity;
  std::uint64_t* records;

  [[nodiscard]] CSRFORGE_HOST_DEVICE std::int64_t first(std::uint64_t hash) const {
    return scale_down(hash, capacity);
  }
  [[nodiscard]] CSRFORGE_HOST_DEVICE std::int64_t next(std::int64_t slot) const {
    return slot + 1 < capacity ? slot + 1 : 0;
  }
  CSRFORGE_HOST_DEVICE static std::int64_t id_in(std::uint64_t held) {
    return static_cast<std::int64_t>(held & low_mask<std::uint64_t>(kIdBits)) - 1;
  }
  /// Goes by the hash alone, and returns -1 for a name that is not there yet.
  [[nodiscard]] std::int64_t likely_id(std::uint64_t hash) const {
    for (std::int64_t slot = first(hash);; slot = next(slot)) {
      const std::uint64_t held = peek_word(slots + slot);
      if (held == 0 || (held ^ (hash << kIdBits)) >> kIdBits == 0) return id_in(held);
    }
  }
};

/// Replaces packed names by their ids. Hashes only narrow the search: names match by their bytes.
/// A record is written before its slot is won, so no thread ever waits; a loser's is never used.
struct InternNames {
  NameSlots table;
  /// Records written, and their words.
  std::uint64_t* used;
  const char* text;
  std::int64_t* names;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t index) const {
    intern(index, NameText(text, names[index]).digest());
  }

  /// Returns the place of that many words for that many records.
  [[nodiscard]] CSRFORGE_HOST_DEVICE std::int64_t take_room(std::int64_t count,
                                                            std::int64_t words) const {
    fetch_add(used, count);
    return static_cast<std::int64_t>(fetch_add(used + 1, words));
  }

  /// `room` is a place that was taken for the name's record, or -1.
  CSRFORGE_HOST_DEVICE void intern(std::int64_t index, NameText::Digest digest,
                                   std::int64_t room = -1) const {
    const NameText name(text, names[index]);
    const std::uint64_t tag = digest.hash << NameSlots::kIdBits;
    std::int64_t own = -1;
    for (std::int64_t slot = table.first(digest.hash);; slot = table.next(slot)) {
      std::uint64_t held = acquire_word(table.slots + slot);
      if (held == 0) {
        if (own < 0)
          own = write_record(name, room >= 0 ? room : take_room(1, 1 + ceil_div(digest.size, 8)));
        publish_if(table.slots + slot, 0, tag | (own + 1));
        held = acquire_word(table.slots + slot);
      }
      const std::int64_t id = NameSlots::id_in(held);
      if (id == own || ((held ^ tag) >> NameSlots::kIdBits == 0 &&
                        matches(name, NameRecord(table.records + id)))) {
        names[index] = id;
        return;
      }
    }
  }

 private:
  [[nodiscard]] CSRFORGE_HOST_DEVICE std::int64_t write_record(const NameText& name,
                                                               std::int64_t place) const {
    std::uint64_t* const record = table.records + place;
    record[0] = name.for_words([&](std::int64_t at, std::uint64_t word) { record[1 + at] = word; });
    return place;
  }

  CSRFORGE_HOST_DEVICE static bool matches(const NameText& name, const NameRecord& record) {
    bool same = true;
    const auto compare = [&](std::int64_t at, std::uint64_t word) {
      same &= word == record.word(at);
    };
    return name.for_words(compare) == record.size() && same;
  }
};

CSRFORGE_HOST_DEVICE inline NameText::Digest digest_of(const NameRecord& record) {
  std::uint64_t hash = 0;
  for (std::int64_t at = 0; at < record.words(); ++at) hash = mix_bits(hash + record.word(at));
  return {hash, record.size()};
}

struct RehashNames {
  const std::uint64_t* old_slots;
  NameSlots table;

  void prefetch(std::int64_t old) const {
    if (old_slots[old] != 0) __builtin_prefetch(table.records + NameSlots::id_in(old_slots[old]));
  }
  CSRFORGE_HOST_DEVICE void operator()(std::int64_t old) const {
    const std::uint64_t held = old_slots[old];
    if (held == 0) return;
    const NameRecord record(table.records + NameSlots::id_in(held));
    std::int64_t slot = table.first(digest_of(record).hash);
    while (exchange_if(table.slots + slot, 0, held) != 0) slot = table.next(slot);
  }
};

/// Registers that count the distinct names, and the words of their records.
struct NameRegisters {
  Registers names;
  Registers words;

  CSRFORGE_HOST_DEVICE void add(NameText::Digest name) const {
    names.add(name.hash);
    for (std::int64_t word = 0; word <= ceil_div(name.size, 8); ++word)
      words.add(mix_bits(name.hash + word));
  }
};

struct SketchTable {
  NameSlots table;
  NameRegisters registers;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t slot) const {
    if (const std::uint64_t held = table.slots[slot]; held != 0)
      registers.add(digest_of(NameRecord(table.records + NameSlots::id_in(held))));
  }
};

/// Counts packed names in place of interning them, and gives them all the id 0.
struct SketchNames {
  NameRegisters registers;
  const char* text;
  std::int64_t* names;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t index) const {
    registers.add(NameText(text, names[index]).digest());
    names[index] = 0;
  }
};

struct MeasureNames {
  const std::uint64_t* records;
  IntegerReader ids;
  IntegerWriter sizes;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t index) const {
    sizes.set(index, NameRecord(records + ids[index]).size());
  }
};

struct SpellNames {
  const std::uint64_t* records;
  IntegerReader ids;
  IntegerReader offsets;
  std::uint8_t* bytes;

  CSRFORGE_HOST_DEVICE void operator()(std::int64_t index) const {
    const NameRecord record(records + ids[index]);
    std::uint8_t* const name = bytes + offsets[index];
    for (std::int64_t at = 0, size = record.size(); at < size; ++at) name[at] = record.byte(at);
  }
};

}  // namespace csrforge
