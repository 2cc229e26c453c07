// Taking the containers off an input, and choosing the graph among the members of an archive.
#include "bytes/input.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "core/messages.hpp"
#include "core/words.hpp"

namespace csrforge {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostLayers = 5;
// Once an error is known, a pipe that is silent for this long is given up.
constexpr std::chrono::milliseconds kPatience{500};

std::string list_names(std::span<const std::string> names) {
  constexpr std::size_t kMostShown = 10;
  constexpr std::size_t kLongest = 200;
  std::string list;
  for (const std::string& name : names.first(std::min(names.size(), kMostShown)))
    list += (list.empty() ? "" : ", ") + name.substr(0, kLongest);
  return fmt::format("'{}{}'", escape_mentions(printable(list)),
                     names.size() > kMostShown ? ", ..." : "");
}

struct MissingMember : DataError {
  using DataError::DataError;
};

/// tar keeps the `./` that its command was given.
bool is_same_member(const fs::path& a, const fs::path& b) {
  return a.lexically_normal() == b.lexically_normal();
}

/// Passes `count` bytes, or all that are left.
void discard(ByteStream& stream, std::int64_t count) {
  for (std::vector<char> bytes(std::size_t{64} << 10); count > 0; count -= std::ssize(bytes)) {
    bytes.resize(std::min(std::ssize(bytes), count));
    if (stream.read(bytes) < bytes.size()) return;
  }
}

}  // namespace

std::string mention_members(std::span<const std::string> members) {
  constexpr std::size_t kMostShown = 20;
  std::vector<std::string> options;
  for (const std::string& member : members.first(std::min(members.size(), kMostShown)))
    options.push_back(mention_with_text("member", member));
  if (members.size() > kMostShown) options.emplace_back("another");
  return fmt::to_string(fmt::join(options, " or "));
}

fs::path without_compression(fs::path path) {
  const std::string extension = lower_case(path.extension().string());
  const bool is_compressed =
      extension == ".gz" || extension == ".zst" || extension == ".bz2" || extension == ".xz";
  return is_compressed ? path.replace_extension() : path;
}

std::vector<fs::path> paths_beside(const fs::path& path, std::string_view extension) {
  const fs::path plain = without_compression(path).replace_extension(extension);
  return {plain, fs::path(plain) += path.extension()};
}

Input::Input(const fs::path& path, ReadState& state, MemberRules rules, Allowance allowance,
             MemberGuess* guess, std::optional<std::string> member, bool is_bare)
    : path_(path),
      file_(File::open_to_read(path)),
      state_(state),
      rules_(rules),
      allowance_(allowance),
      guess_(guess),
      member_(std::move(member)),
      is_bare_(is_bare) {
  // Standard input may be partly read already, and the kernel's own files claim to be empty.
  if (path != "-" && file_.size() > 0) file_size_ = file_.size();
  while (!unpack()) rewind();
  if (member_ && members_seen_.empty())
    throw DataError(name(), "this is no tar or zip archive; leave out `.member`");
}

Input::Input(Input& outer, std::string member)
    : path_(outer.path_),
      file_(File::open_to_read(path_)),
      state_(outer.state_),
      rules_(outer.rules_),
      allowance_(outer.allowance_),
      guess_(nullptr),
      member_(std::move(member)),
      outer_(&outer) {
  unpack();
}

void Input::rewind() {
  layers_.close();
  deflated_.reset();
  if (lseek(file_.descriptor(), 0, SEEK_SET) != 0) file_.fail("read");
}

/// Returns false if it had to pass an archive's only graph to learn that it is the only one.
bool Input::unpack() {
  layers_.emplace_back([this](std::span<char> bytes) {
    if (outer_ != nullptr) return outer_->read(bytes);
    const std::size_t size = file_.read(bytes, [this](std::chrono::milliseconds waited) {
      if (state_.abandoned || layers_.is_closing) throw Error("reading was abandoned");
      if (state_.has_failed && waited >= kPatience) throw Stalled();
    });
    state_.bytes += static_cast<std::int64_t>(size);
    return size;
  });
  for (bool in_archive = false;;) {
    const Packing packing = packing_of(layers_.back());
    if (packing == Packing::none || is_bare_) return true;
    if (in_archive && packing == Packing::zip && rules_.stays_packed(member_.value_or("")))
      return true;
    if (layers_.size() == kMostLayers || (in_archive && is_archive(packing))) {
      throw DataError(name(),
                      "the graph is packed in one archive inside another; unpack the outer one");
    }
    if (!is_archive(packing)) {
      decompress(packing);
    } else if (in_archive = true; !enter_archive(packing)) {
      return false;
    }
  }
}

void Input::decompress(Packing packing) {
  deflated_.reset();
  if (packing == Packing::gzip && file_size_ && layers_.size() == 1)
    deflated_.emplace(Deflated{file_, 0, *file_size_});
  is_parallel_ |= packing != Packing::gzip;
  Allowance allowance = allowance_;
  // A stream inside another one is rare, and gets a little memory on top.
  if (std::exchange(layers_.has_decompressor, true)) {
    allowance.bytes /= 8;
    allowance.window_bytes /= 8;
  }
  std::shared_ptr<Decompressor> decompressor = open_decompressor(
      packing, {[&packed = layers_.back()](std::span<char> bytes) { return packed.read(bytes); },
                name(), allowance, &state_.abandoned});
  layers_.emplace_back([decompressor = std::move(decompressor)](std::span<char> bytes) mutable {
    const std::size_t size = decompressor->read(bytes);
    // Its memory is freed at the end, for the files beside this one.
    if (size < bytes.size()) decompressor.reset();
    return size;
  });
}

bool Input::enter_archive(Packing packing) {
  std::shared_ptr<Archive> archive;
  if (packing == Packing::zip && file_size_ && layers_.size() == 1)
    archive = open_zip_directory(path_, file_, state_, allowance_);
  // A directory shows the rivals at no cost.
  bool may_guess = guess_ != nullptr && !archive;
  if (!archive) archive = open_archive(packing, layers_.back(), name());
  const bool is_named = member_.has_value();
  members_seen_.clear();
  while (const std::optional<Archive::Member> member = archive->next_member()) {
    members_seen_.push_back(member->name);
    const Claim claim = rules_.claim(member->name);
    if (is_named ? !is_same_member(member->name, member_.value_or("")) : claim < Claim::possible)
      continue;
    // A pipe cannot come back, so it takes the first that may do and checks the rest afterwards.
    if (!is_named && claim != Claim::certain && file_size_) {
      // So does a file whose first such member is most of it, since that is seldom the wrong one.
      if (!std::exchange(may_guess, false) || claim == Claim::likely ||
          member->size < *file_size_ / 2)
        continue;
      guess_->is_open = true;
    }
    member_ = member->name;
    rivals_from_ = is_named ? Claim::none : claim;
    enter_member(archive);
    return true;
  }
  if (is_named) {
    const std::vector<std::string> others = members_from(Claim::doubtful);
    throw MissingMember(
        name(), fmt::format("the archive has no member {}; pass {}", excerpt(member_.value_or("")),
                            mention_members(others.empty() ? members_seen_ : others)));
  }
  std::vector<std::string> best = members_from(Claim::likely);
  if (best.empty()) best = members_from(Claim::possible);
  if (best.empty()) best = members_from(Claim::doubtful);
  if (best.size() != 1) refuse_archive();
  require_file();
  member_ = best.front();
  return false;
}

std::vector<std::string> Input::members_from(Claim least) const {
  std::vector<std::string> members = members_seen_;
  std::erase_if(members, [&](const std::string& member) { return rules_.claim(member) < least; });
  return members;
}

void Input::require_file() const {
  if (!file_size_) {
    throw DataError(
        name(), "this archive must be read more than once; give it as a file, not through a pipe");
  }
}

void Input::enter_member(const std::shared_ptr<Archive>& archive) {
  const std::optional<Deflated> inside = archive->deflated(deflated_);
  deflated_.reset();
  if (inside) deflated_.emplace(*inside);
  archive_ = archive.get();
  layers_.emplace_back([this, archive](std::span<char> bytes) {
    const std::size_t size = archive->read(bytes);
    if (size < bytes.size()) leave_archive();
    return size;
  });
}

/// Reads to the end, where the checksums are, and refuses a later member that rivals the graph.
void Input::leave_archive() {
  Archive& archive = *std::exchange(archive_, nullptr);
  if (outer_ != nullptr) return;
  while (const std::optional<Archive::Member> member = archive.next_member()) {
    members_seen_.push_back(member->name);
    if (member->name == member_ ||
        (rivals_from_ != Claim::none && rules_.claim(member->name) >= rivals_from_))
      refuse_archive();
  }
  archive.finish();
  if (guess_ != nullptr) guess_->is_open = false;
}

void Input::refuse_archive() const {
  if (const std::string cause = rules_.explain != nullptr ? rules_.explain(members_seen_) : "";
      !cause.empty())
    throw DataError(name(), cause);
  std::vector<std::string> rivals = members_from(Claim::doubtful);
  if (rivals.empty()) rivals = members_seen_;
  const bool can_choose = !rivals.empty() && std::ranges::count(members_seen_, member_) < 2;
  throw DataError(
      name(),
      fmt::format("the archive does not hold exactly one graph among {}; {}", list_names(rivals),
                  can_choose ? "pass " + mention_members(rivals) : "unpack it and name the file"));
}

std::optional<std::string> Input::doubt_about_member() const {
  if (!member_ || has_named_member_ || rules_.claim(*member_) >= Claim::likely) return std::nullopt;
  std::vector<std::string> passed = members_from(Claim::doubtful);
  std::erase(passed, *member_);
  if (passed.empty()) return std::nullopt;
  return located(
      name(), 0,
      fmt::format("read {} and took {} for metadata; if that holds the edges, pass {}",
                  list_names({&*member_, 1}), list_names(passed), mention_members(passed)));
}

std::string Input::extension() const {
  return lower_case(without_compression(member_.value_or(path_)).extension().string());
}

void Input::skip(std::size_t size) {
  layers_.back().skip(size);
  position_ += static_cast<std::int64_t>(size);
}

std::size_t Input::read(std::span<char> bytes) {
  const std::size_t size = layers_.back().read(bytes);
  position_ += static_cast<std::int64_t>(size);
  return size;
}

std::optional<Deflated> Input::deflated() const {
  std::optional<Deflated> deflated = deflated_;
  if (deflated) deflated->content_begin += position_;
  return deflated;
}

void Input::finish_elsewhere(const ReadBytes& rest) {
  bool rest_threw = false;
  // The stream keeps `rest` from being asked again after its end.
  ByteStream after([&](std::span<char> bytes) {
    rest_threw = true;
    const std::size_t size = rest(bytes);
    rest_threw = false;
    return size;
  });
  // Looking ahead may have reached the end of a short member, and left the archive already.
  if (archive_ != nullptr) {
    try {
      archive_->pass_member([&after](std::span<char> bytes) { return after.read(bytes); });
      leave_archive();
    } catch (...) {
      if (rest_threw) reenter_member();
      throw;
    }
  }
  discard(after, std::numeric_limits<std::int64_t>::max());
  deflated_.reset();
  layers_.emplace_back([](std::span<char>) { return std::size_t{0}; });
}

/// Returns to the present position in the member, after the archive has moved past it.
void Input::reenter_member() {
  const Claim rivals_from = rivals_from_;
  rewind();
  unpack();
  rivals_from_ = rivals_from;
  discard(layers_.back(), position_);
}

std::optional<std::int64_t> Input::seekable_size() const {
  if (!file_size_ || layers_.size() > 1) return std::nullopt;
  return std::max<std::int64_t>(*file_size_ - position_, 0);
}

void Input::read_at(std::int64_t offset, std::span<char> bytes) const {
  file_.read_at(position_ + offset, bytes);
  state_.bytes += std::ssize(bytes);
}

void Input::narrow_to_lines(std::int64_t begin, std::int64_t end) {
  const std::int64_t size = file_size_.value_or(0);
  const auto next_start = [&](std::int64_t offset) {
    if (offset <= position_) return position_;
    std::string bytes;
    // Windows overlap by a byte, to see whether an LF follows a CR.
    for (std::int64_t at = offset - 1; at < size - 1; at += std::ssize(bytes) - 1) {
      bytes.resize(std::min<std::int64_t>(size - at, 1 << 16));
      file_.read_at(at, bytes);
      if (const std::size_t found = bytes.find_first_of("\r\n"); found < bytes.size() - 1)
        return at + static_cast<std::int64_t>(found) +
               (bytes.compare(found, 2, "\r\n") == 0 ? 2 : 1);
    }
    return size;
  };
  file_size_ = next_start(end);
  position_ = next_start(begin);
}

fs::path Input::filename() const { return fs::path(member_.value_or(path_)).filename(); }

std::unique_ptr<Input> Input::open_sibling(const fs::path& name) const {
  const fs::path other = fs::path(member_.value_or(path_)).replace_filename(name);
  if (std::error_code absent; !member_)
    return fs::is_regular_file(other, absent)
               ? std::make_unique<Input>(other, state_, rules_, allowance_)
               : nullptr;
  require_file();
  try {
    return std::make_unique<Input>(path_, state_, rules_, allowance_, nullptr, other);
  } catch (const MissingMember&) {
    return nullptr;
  }
}

std::unique_ptr<Input> Input::open_beside(std::string_view extension) const {
  for (const fs::path& other : paths_beside(member_.value_or(path_), extension)) {
    if (std::error_code absent; !member_ && fs::exists(other, absent))
      return std::make_unique<Input>(other, state_, rules_, allowance_);
    if (std::ranges::count(members_seen_, other.string()) == 0) continue;
    require_file();
    return std::make_unique<Input>(path_, state_, rules_, allowance_, nullptr, other);
  }
  return nullptr;
}

}  // namespace csrforge
