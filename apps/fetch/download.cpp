// A download is a series of requests, each for what the partial file still lacks. The file is
// touched only once an answer is known to continue it or to be a fresh copy. Only the address that
// began it may continue it.
#include "fetch/download.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/join.hpp>
#include <cctype>
#include <functional>
#include <set>
#include <thread>
#include <utility>

#include "bytes/decompressor.hpp"
#include "csrforge/error.hpp"
#include "fetch/http.hpp"
#include "fetch/partial_file.hpp"

namespace csrforge::cli {
namespace {

constexpr int kOk = 200;
constexpr int kPartialContent = 206;
constexpr int kRequestTimeout = 408;
constexpr int kRangeNotSatisfiable = 416;
constexpr int kTooManyRequests = 429;
constexpr int kFirstServerError = 500;

constexpr std::size_t kMagicBytes = 4;

/// How often to ask again without getting any further.
constexpr int kRetries = 3;
constexpr std::chrono::milliseconds kRetryPause{500};
constexpr std::chrono::milliseconds kTick{100};

/// Why an address did not give the file.
struct Failure {
  std::string problem;
  /// Empty if nothing is known to help but trying again.
  std::string remedy;
  /// How long the server wants to be left alone, if it said so.
  std::optional<std::chrono::seconds> retry_after;
};

/// As the partial file records it, which is no place for a password.
std::string address_of(const std::string& url) {
  const UrlParts parts(url);
  return parts.scheme + "://" + parts.host + parts.path;
}

bool can_resume(const PartialFile& file, const std::string& url) {
  return file.size() > 0 && !file.origin().version.empty() &&
         file.origin().address == address_of(url);
}

/// Any other file has no checksum, so only its length can show that it is whole.
bool is_packed(const std::string& url) {
  return url.ends_with(".gz") || url.ends_with(".zst") || url.ends_with(".zip");
}

bool is_page(std::string_view top) {
  top.remove_prefix(std::min(top.size(), top.find_first_not_of("\xef\xbb\xbf \t\r\n")));
  return top.starts_with('<') &&
         std::ranges::all_of(top.substr(0, kMagicBytes),
                             [](unsigned char letter) { return std::isprint(letter) != 0; });
}

bool may_pass(int status) {
  return status == kRequestTimeout || status == kTooManyRequests || status >= kFirstServerError;
}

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

  Attempt(PartialFile& file, const std::string& url, bool resume, Monitor& monitor)
      : file_(file), url_(url), monitor_(monitor), offset_(resume ? file.size() : 0) {}

  Result run(std::chrono::seconds timeout) {
    HttpRequest request{url_, {"Accept-Encoding: identity"}, timeout};
    if (offset_ > 0) {
      request.headers.push_back(fmt::format("Range: bytes={}-", offset_));
      request.headers.push_back("If-Range: " + file_.origin().version);
    }
    return judge(http_get(request, std::bind_front(&Attempt::receive, this)));
  }

  [[nodiscard]] bool wrote() const { return wrote_; }
  /// Whether the file holds bytes of an earlier answer.
  [[nodiscard]] bool resumed() const { return resumed_; }
  [[nodiscard]] bool size_is_known() const { return total_.has_value(); }
  [[nodiscard]] const Failure& failure() const { return failure_; }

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
           (version.empty() || version == file_.origin().version);
  }

  bool receive(const HttpResponse& response, std::string_view bytes) {
    if (!wrote_) {
      total_ = file_size(response);
      resumed_ = is_sequel(response);
      if (!resumed_) {
        if (!is_fresh_copy(response)) return false;
        bytes = top_.append(bytes);
        if (top_.size() < kMagicBytes) return true;
        if (is_packed(url_) ? !starts_compressed(top_) : is_page(top_)) return false;
        file_.restart({.address = address_of(url_), .version = version_of(response)});
      }
      wrote_ = true;
    }
    file_.append(bytes);
    monitor_.show("fetching", file_.size(), total_.value_or(0));
    return true;
  }

  Result stop(Result result, std::string problem) {
    failure_.problem = std::move(problem);
    return result;
  }

  Result judge(const HttpResponse& response) {
    const int status = response.status;
    if (may_pass(status)) failure_.retry_after = response.retry_after();
    failure_.remedy = response.remedy;
    if (response.failure)
      return stop(response.remedy.empty() ? Result::broke_off : Result::refused, *response.failure);
    if (wrote_) {
      if (file_.size() >= total_.value_or(0)) return Result::ended;
      return stop(Result::broke_off, "the server sent only a part of the file");
    }
    if (offset_ > 0 && status == kRangeNotSatisfiable && file_size(response) == offset_) {
      resumed_ = true;
      total_ = offset_;
      return Result::ended;
    }
    if (is_fresh_copy(response)) return stop(Result::refused, describe_other_content());
    const std::string answer = fmt::format("the server answered with HTTP status {}", status);
    if (offset_ > 0 && (status == kPartialContent || status == kRangeNotSatisfiable))
      return stop(Result::cannot_resume, answer);
    return stop(may_pass(status) ? Result::broke_off : Result::refused, answer);
  }

  [[nodiscard]] std::string describe_other_content() const {
    constexpr std::size_t kShown = 60;
    if (top_.empty()) return "the server sent an empty file";
    return fmt::format("the server sent {} in place of the {}graph, starting '{}'",
                       is_page(top_) ? "an HTML or XML page" : "something else",
                       is_packed(url_) ? "compressed " : "", printable(top_.substr(0, kShown)));
  }

  PartialFile& file_;
  const std::string& url_;
  Monitor& monitor_;
  std::int64_t offset_;
  std::optional<std::int64_t> total_;
  /// The first bytes of a fresh copy, held back until they show what it is.
  std::string top_;
  bool wrote_ = false;
  bool resumed_ = false;
  Failure failure_;
};

bool is_whole(const PartialFile& file, Monitor& monitor) {
  std::int64_t offset = 0;
  return is_intact([&](std::span<char> bytes) {
    monitor.show("checking", offset, file.size());
    const std::size_t size = file.read(offset, bytes);
    offset += static_cast<std::int64_t>(size);
    return size;
  });
}

/// A signal needs no care here, since it ends the process at once.
void pause(std::chrono::milliseconds length, Monitor& monitor) {
  for (std::chrono::milliseconds slept{0}; slept < length; slept += kTick) {
    monitor.show("waiting", slept.count(), length.count());
    std::this_thread::sleep_for(kTick);
  }
}

Failure decline_wait(Failure failure, std::chrono::seconds wait) {
  if (wait > kLongestTimeout) {
    failure.problem += ", and asks for a wait of over a day";
  } else {
    failure.problem += fmt::format(", and asks for a wait of {} s", wait.count());
    failure.remedy = fmt::format("add --timeout {} to wait that long", wait.count());
  }
  return failure;
}

/// Only progress renews the retries, so no server can keep the loop going.
std::optional<Failure> complete(PartialFile& file, const std::string& url,
                                std::chrono::seconds timeout, Monitor& monitor) {
  using Result = Attempt::Result;
  std::int64_t furthest = 0;
  int retries = 0;
  bool has_progressed = false;
  bool trusts_ranges = true;
  bool has_discarded = false;
  for (;;) {
    Attempt attempt(file, url, trusts_ranges && can_resume(file, url), monitor);
    const Result result = attempt.run(timeout);
    Failure failure = attempt.failure();
    if (result == Result::refused) return failure;
    if (result == Result::cannot_resume) {
      trusts_ranges = false;
      continue;
    }
    if (result == Result::ended) {
      if (!is_packed(url) || is_whole(file, monitor)) return std::nullopt;
      if (attempt.size_is_known()) {
        file.restart({});
        // The fault may lie in the older bytes.
        if (attempt.resumed() && !std::exchange(has_discarded, true)) {
          furthest = 0;
          continue;
        }
        return Failure{.problem = "the server's copy is damaged or truncated"};
      }
      failure.problem = "the connection closed before the end of the file, or the copy is damaged";
    }
    if (attempt.wrote() && file.size() > furthest) {
      furthest = file.size();
      retries = 0;
      has_progressed = true;
      trusts_ranges = true;
    }
    const std::chrono::seconds wait = failure.retry_after.value_or(std::chrono::seconds(0));
    if (wait > timeout) return decline_wait(failure, wait);
    if (retries == kRetries || (!has_progressed && !failure.retry_after)) return failure;
    pause(std::max<std::chrono::milliseconds>(wait, kRetryPause * retries++), monitor);
  }
}

}  // namespace

std::vector<std::string> download(std::vector<std::string> urls,
                                  const std::filesystem::path& target, std::chrono::seconds timeout,
                                  Monitor& monitor) {
  PartialFile file(target);
  while (!file.try_lock()) {
    monitor.show("waiting", 0, 0);
    std::this_thread::sleep_for(kTick);
  }
  // Another process may have fetched it meanwhile.
  if (std::error_code absent; std::filesystem::is_regular_file(target, absent)) return {};

  // Any other address would drop the bytes at hand, so theirs goes first.
  const auto resumes = [&](const std::string& url) { return can_resume(file, url); };
  if (const auto resumed = std::ranges::find_if(urls, resumes); resumed != urls.end())
    std::rotate(urls.begin(), resumed, resumed + 1);
  std::vector<std::string> problems;
  std::string remedy;
  std::set<std::string> busy_hosts;
  for (const std::string& url : urls) {
    const std::string host = UrlParts(url).host;
    if (busy_hosts.contains(host)) continue;
    const std::optional<Failure> failure = complete(file, url, timeout, monitor);
    if (!failure) {
      file.publish();
      return problems;
    }
    problems.push_back(fmt::format("{}: {}", printable(address_of(url)), failure->problem));
    if (remedy.empty()) remedy = failure->remedy;
    if (failure->retry_after) busy_hosts.insert(host);
  }
  if (remedy.empty())
    remedy = std::ranges::any_of(urls, resumes) ? "fetch again to resume" : "fetch again later";
  throw DataError(fmt::format("{}; {}, or use --mirror", boost::join(problems, "; "), remedy));
}

}  // namespace csrforge::cli
