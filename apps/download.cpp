// A download is a series of requests, each for what the partial file still lacks. The file is
// touched only once an answer is known to continue it or to be a fresh copy.
#include "download.hpp"

#include <fmt/core.h>

#include <functional>
#include <thread>
#include <utility>

#include "csrforge/detail/front_ends.hpp"
#include "csrforge/error.hpp"
#include "http.hpp"
#include "partial_file.hpp"

namespace csrforge::cli {
namespace {

constexpr int kOk = 200;
constexpr int kPartialContent = 206;
constexpr int kRangeNotSatisfiable = 416;
constexpr int kTooManyRequests = 429;
constexpr int kFirstServerError = 500;

constexpr std::size_t kMagicBytes = 4;

/// How often to ask again after a request that got further than any before.
constexpr int kRetries = 3;
constexpr std::chrono::milliseconds kRetryPause{500};
constexpr std::chrono::milliseconds kLockPause{100};

/// What If-Range may carry, which a weak ETag is not.
std::string version_of(const HttpResponse& response) {
  const std::string tag = response.header("etag");
  return tag.empty() || tag.starts_with("W/") ? response.header("last-modified") : tag;
}

/// The number after `mark` in `Content-Range: bytes FIRST-LAST/TOTAL`.
std::optional<std::int64_t> range_number(const HttpResponse& response, char mark) {
  const std::string range = response.header("content-range");
  const std::size_t at = range.find(mark);
  return at != std::string::npos ? leading_number(range.substr(at + 1)) : std::nullopt;
}

std::optional<std::int64_t> file_size(const HttpResponse& response) {
  return response.status == kOk ? leading_number(response.header("content-length"))
                                : range_number(response, '/');
}

/// One request and its answer.
class Attempt {
 public:
  enum class Result : std::uint8_t {
    /// The server has no more to give. Unless it stated a size, that may be a cut connection.
    ended,
    /// Asking again may get further.
    broke_off,
    /// The answer does not fit the bytes at hand.
    cannot_resume,
    /// Asking again would not help.
    refused,
  };

  Attempt(PartialFile& file, bool resume, Monitor& monitor)
      : file_(file), monitor_(monitor), offset_(resume ? file.size() : 0) {}

  Result run(const std::string& url, std::chrono::seconds timeout) {
    HttpRequest request{url, {"Accept-Encoding: identity"}, timeout};
    if (offset_ > 0) {
      request.headers.push_back(fmt::format("Range: bytes={}-", offset_));
      request.headers.push_back("If-Range: " + file_.version());
    }
    return judge(http_get(request, std::bind_front(&Attempt::receive, this)));
  }

  [[nodiscard]] bool wrote() const { return wrote_; }
  /// Whether the file holds bytes of an earlier answer.
  [[nodiscard]] bool resumed() const { return resumed_; }
  [[nodiscard]] bool size_is_known() const { return total_.has_value(); }
  [[nodiscard]] const std::string& problem() const { return problem_; }

 private:
  static bool is_fresh_copy(const HttpResponse& response) {
    return response.status == kOk ||
           (response.status == kPartialContent && range_number(response, ' ') == 0);
  }

  /// The version is compared here too, since a server may heed Range and ignore If-Range.
  [[nodiscard]] bool is_sequel(const HttpResponse& response) const {
    const std::string version = version_of(response);
    return offset_ > 0 && response.status == kPartialContent &&
           range_number(response, ' ') == offset_ &&
           (version.empty() || version == file_.version());
  }

  bool receive(const HttpResponse& response, std::string_view bytes) {
    if (!wrote_) {
      total_ = file_size(response);
      resumed_ = is_sequel(response);
      if (!resumed_) {
        if (!is_fresh_copy(response)) return false;
        bytes = top_.append(bytes);
        if (top_.size() < kMagicBytes) return true;
        if (!detail::starts_compressed(top_)) return false;
        file_.restart(version_of(response));
      }
      wrote_ = true;
    }
    file_.append(bytes);
    monitor_.show("fetching", file_.size(), total_.value_or(0));
    return true;
  }

  Result stop(Result result, std::string problem) {
    problem_ = std::move(problem);
    return result;
  }

  Result judge(const HttpResponse& response) {
    if (response.failure) return stop(Result::broke_off, *response.failure);
    if (wrote_) {
      if (file_.size() >= total_.value_or(0)) return Result::ended;
      return stop(Result::broke_off, "the server sent only a part of the file");
    }
    const int status = response.status;
    if (offset_ > 0 && status == kRangeNotSatisfiable && file_size(response) == offset_) {
      resumed_ = true;
      total_ = offset_;
      return Result::ended;
    }
    if (is_fresh_copy(response)) return stop(Result::refused, describe_other_content());
    const std::string answer = fmt::format("the server answered with HTTP status {}", status);
    if (offset_ > 0 && (status == kPartialContent || status == kRangeNotSatisfiable))
      return stop(Result::cannot_resume, answer);
    const bool may_pass = status == kTooManyRequests || status >= kFirstServerError;
    return stop(may_pass ? Result::broke_off : Result::refused, answer);
  }

  [[nodiscard]] std::string describe_other_content() const {
    constexpr std::size_t kShown = 60;
    if (top_.empty()) return "the server sent an empty file";
    const std::size_t start = top_.find_first_not_of("\xef\xbb\xbf \t\r\n");
    const bool is_page = start != std::string::npos && top_[start] == '<';
    return fmt::format("the server sent {} in place of the compressed graph, starting '{}'",
                       is_page ? "an HTML or XML page" : "something else",
                       printable(top_.substr(0, kShown)));
  }

  PartialFile& file_;
  Monitor& monitor_;
  std::int64_t offset_;
  std::optional<std::int64_t> total_;
  /// The first bytes of a fresh copy, held back until they show what it is.
  std::string top_;
  bool wrote_ = false;
  bool resumed_ = false;
  std::string problem_;
};

bool is_whole(const PartialFile& file, Monitor& monitor) {
  std::int64_t offset = 0;
  return detail::is_intact([&](std::span<char> bytes) {
    monitor.show("checking", offset, file.size());
    const std::size_t size = file.read(offset, bytes);
    offset += static_cast<std::int64_t>(size);
    return size;
  });
}

[[noreturn]] void give_up(const std::string& url, const PartialFile& file,
                          std::string_view problem) {
  const bool can_resume = file.size() > 0 && !file.version().empty();
  throw DataError(url, fmt::format("{}; fetch again {}, or use --mirror", problem,
                                   can_resume ? "to resume" : "later"));
}

/// Only progress earns more requests, so no server can keep the loop going.
void complete(PartialFile& file, const std::string& url, std::chrono::seconds timeout,
              Monitor& monitor) {
  using Result = Attempt::Result;
  std::int64_t furthest = 0;
  int retries_left = 0;
  bool trusts_ranges = true;
  bool has_discarded = false;
  for (;;) {
    Attempt attempt(file, trusts_ranges && !file.version().empty(), monitor);
    const Result result = attempt.run(url, timeout);
    std::string problem = attempt.problem();
    if (result == Result::refused) give_up(url, file, problem);
    if (result == Result::cannot_resume) {
      trusts_ranges = false;
      continue;
    }
    if (result == Result::ended) {
      if (is_whole(file, monitor)) return;
      if (attempt.size_is_known()) {
        file.restart("");
        // The fault may lie in the older bytes.
        if (attempt.resumed() && !std::exchange(has_discarded, true)) {
          furthest = 0;
          continue;
        }
        give_up(url, file, "the server's copy is damaged or truncated");
      }
      problem = "the connection closed before the end of the file, or the copy is damaged";
    }
    if (attempt.wrote() && file.size() > furthest) {
      furthest = file.size();
      retries_left = kRetries;
      trusts_ranges = true;
    }
    if (retries_left == 0) give_up(url, file, problem);
    std::this_thread::sleep_for(kRetryPause * (kRetries - retries_left--));
  }
}

}  // namespace

void download(const std::string& url, const std::filesystem::path& target,
              std::chrono::seconds timeout, Monitor& monitor) {
  PartialFile file(target);
  while (!file.try_lock()) {
    monitor.show("waiting", 0, 0);
    std::this_thread::sleep_for(kLockPause);
  }
  // Another process may have fetched it meanwhile.
  if (std::error_code absent; std::filesystem::is_regular_file(target, absent)) return;
  complete(file, url, timeout, monitor);
  file.publish();
}

}  // namespace csrforge::cli
