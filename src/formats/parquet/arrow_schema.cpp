// The record is a message of Arrow's IPC format in Base64, and so a FlatBuffer. The numbers of its
// slots and types are those of Arrow's Message.fbs and Schema.fbs.
#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/binary_from_base64.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <variant>

#include "formats/parquet/schema.hpp"

namespace csrforge::parquet {
namespace {

namespace base64 = boost::archive::iterators;

enum ArrowKind : std::uint8_t {
  kArrowInt = 2,
  kArrowFloat = 3,
  kArrowBinary = 4,
  kArrowUtf8 = 5,
  kArrowTimestamp = 10,
  kArrowDuration = 18
};

constexpr const char* kBadRecord = "the schema that Arrow has recorded makes no sense";

/// A table, a vector or a string in a FlatBuffer. An absent one lies at 0, and is empty.
struct FlatView {
  std::string_view bytes;
  std::int64_t at = 0;

  template <class T>
  [[nodiscard]] T load(std::int64_t place) const {
    require(place >= 0 && place + sizeof(T) <= bytes.size(), kBadRecord);
    T value{};
    std::memcpy(&value, bytes.data() + place, sizeof value);
    return value;
  }

  [[nodiscard]] FlatView follow(std::int64_t place) const {
    return {bytes, place + load<std::uint32_t>(place)};
  }

  [[nodiscard]] std::int64_t place_of(int slot) const {
    if (at == 0) return 0;
    const std::int64_t slots = at - load<std::int32_t>(at);
    const int entry = 4 + (2 * slot);
    const int offset = entry < load<std::uint16_t>(slots) ? load<std::uint16_t>(slots + entry) : 0;
    return offset > 0 ? at + offset : 0;
  }

  /// Returns the low byte of a number, which is all of an enumerator.
  [[nodiscard]] int small(int slot, int absent) const {
    return place_of(slot) > 0 ? load<std::uint8_t>(place_of(slot)) : absent;
  }

  [[nodiscard]] FlatView child(int slot) const {
    return place_of(slot) > 0 ? follow(place_of(slot)) : FlatView{bytes};
  }

  [[nodiscard]] std::int64_t size() const { return at > 0 ? load<std::uint32_t>(at) : 0; }
  [[nodiscard]] FlatView item(std::int64_t index) const { return follow(at + 4 + (4 * index)); }
  [[nodiscard]] std::string_view text() const {
    const std::int64_t length = size();
    return bytes.substr(at + 4, length);
  }
};

void apply_arrow_field(const FlatView& recorded, Field& field) {
  std::string& format = field.type.format;
  const int kind = recorded.small(2, 0);
  const FlatView type = recorded.child(3);
  const bool is_instant = format.ends_with(":UTC") || field.physical == Physical::int96;
  if (kind == kArrowTimestamp && format.starts_with("ts") && is_instant && type.child(1).size() > 0)
    format = format.substr(0, 4).append(type.child(1).text());
  if (kind == kArrowDuration && format == "l") format = {'t', 'D', "smun"[type.small(0, 1) % 4]};
  const FlatView pairs = recorded.child(6);
  for (std::int64_t at = 0; at < pairs.size(); ++at) {
    if (pairs.item(at).child(0).text() == kExtensionKey &&
        pairs.item(at).child(1).text() == kPeriodExtension)
      format.clear();
  }
}

/// Writes a FlatBuffer from the front. A child follows its parent, whose slot is then pointed at
/// it.
class FlatWriter {
 public:
  /// A slot is absent, a number, or a function that writes a child and returns its place.
  using Child = std::function<std::size_t()>;
  using Slot = std::variant<std::monostate, std::int64_t, Child>;

  Child table(const std::vector<Slot>& slots) {
    return [=, this] {
      // The table's start and each slot take eight bytes, which aligns any number.
      const std::size_t list = align(8);
      add<std::uint16_t>(4 + (2 * slots.size()));
      add<std::uint16_t>(8 + (8 * slots.size()));
      for (std::size_t at = 0; at < slots.size(); ++at)
        add<std::uint16_t>(slots[at].index() == 0 ? 0 : 8 + (8 * at));
      const std::size_t start = align(8);
      add<std::uint64_t>(start - list);
      for (const Slot& slot : slots)
        add<std::uint64_t>(slot.index() == 1 ? std::get<std::int64_t>(slot) : 0);
      for (std::size_t at = 0; at < slots.size(); ++at) {
        if (const Child* const child = std::get_if<Child>(&slots[at]))
          point(start + 8 + (8 * at), *child);
      }
      return start;
    };
  }

  Child vector(const std::vector<Child>& items) {
    return [=, this] {
      const std::size_t start = align(4);
      add<std::uint32_t>(items.size());
      bytes_.append(4 * items.size(), '\0');
      for (std::size_t at = 0; at < items.size(); ++at) point(start + 4 + (4 * at), items[at]);
      return start;
    };
  }

  Child text(const std::string& text) {
    return [=, this] {
      const std::size_t start = align(4);
      add<std::uint32_t>(text.size());
      bytes_ += text + '\0';
      return start;
    };
  }

  /// Returns the buffer behind IPC's marker and its length.
  std::string message(const Child& root) {
    bytes_.assign(4, '\xff').append(8, '\0');
    point(8, root);
    set(4, align(8) - 8);
    return bytes_;
  }

 private:
  std::size_t align(std::size_t unit) {
    return bytes_.append((unit - (bytes_.size() % unit)) % unit, '\0').size();
  }

  template <class T>
  void add(std::uint64_t value) {
    bytes_.append(reinterpret_cast<const char*>(&value), sizeof(T));
  }

  void set(std::size_t place, std::size_t value) { std::memcpy(&bytes_[place], &value, 4); }
  void point(std::size_t place, const Child& child) { set(place, child() - place); }

  std::string bytes_;
};

std::pair<ArrowKind, std::vector<FlatWriter::Slot>> arrow_type_of(const WrittenField& field,
                                                                  FlatWriter& writer) {
  constexpr std::int64_t kMicrosecond = 2;
  const auto bytes = static_cast<std::int64_t>(size_of(field.type));
  if (field.is_time && field.zone.empty()) return {kArrowTimestamp, {kMicrosecond}};
  if (field.is_time) return {kArrowTimestamp, {kMicrosecond, writer.text(field.zone)}};
  if (field.type == ElementType::uint8) return {field.is_utf8 ? kArrowUtf8 : kArrowBinary, {}};
  if (field.type == ElementType::float32 || field.type == ElementType::float64)
    return {kArrowFloat, {bytes / 4}};
  return {kArrowInt, {8 * bytes, std::int64_t{field.type != ElementType::uint64}}};
}

}  // namespace

void apply_arrow_schema(std::string_view recorded, std::vector<Field>& fields) try {
  using Decoder = base64::transform_width<base64::binary_from_base64<const char*>, 8, 6>;
  require(recorded.size() % 4 == 0, kBadRecord);
  const std::string bytes(Decoder(recorded.begin()), Decoder(recorded.end()));
  // Before Arrow 0.15, a message had no marker before its length.
  const FlatView message = FlatView{bytes}.follow(bytes.starts_with("\xff\xff\xff\xff") ? 8 : 4);
  const FlatView listed = message.child(2).child(1);
  // A program that rewrites a file may keep the record of other columns.
  for (std::int64_t at = 0; at < std::min(listed.size(), std::ssize(fields)); ++at) {
    if (listed.item(at).child(0).text() == fields[at].name)
      apply_arrow_field(listed.item(at), fields[at]);
  }
} catch (const base64::dataflow_exception&) {
  throw Damage(kBadRecord);
}

std::string write_arrow_schema(const std::vector<WrittenField>& fields) {
  constexpr std::int64_t kVersion5 = 4;
  constexpr std::int64_t kSchemaMessage = 1;
  constexpr std::int64_t kYes = 1;
  FlatWriter writer;
  std::vector<FlatWriter::Child> listed;
  for (const WrittenField& field : fields) {
    const auto [kind, type] = arrow_type_of(field, writer);
    FlatWriter::Slot dictionary;
    if (field.is_category)
      dictionary = writer.table({std::ssize(listed), writer.table({std::int64_t{32}, kYes})});
    listed.push_back(writer.table({writer.text(field.name), kYes, std::int64_t{kind},
                                   writer.table(type), dictionary, writer.vector({})}));
  }
  std::string bytes = writer.message(
      writer.table({kVersion5, kSchemaMessage, writer.table({{}, writer.vector(listed)})}));
  // The message says its own length, so zeros behind it can spare Base64 its padding.
  bytes.append((3 - (bytes.size() % 3)) % 3, '\0');
  using Encoder = base64::base64_from_binary<base64::transform_width<const char*, 6, 8>>;
  return {Encoder(bytes.data()), Encoder(bytes.data() + bytes.size())};
}

}  // namespace csrforge::parquet
