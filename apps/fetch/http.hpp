// One HTTP GET, through libcurl.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace csrforge::cli {

struct HttpRequest {
  std::string url;
  /// Each as `Name: value`.
  std::vector<std::string> headers;
  /// The longest wait for the next byte.
  std::chrono::seconds timeout;
};

/// The last one, after any redirects.
struct HttpResponse {
  /// 0 if no answer came.
  int status = 0;
  /// By their names in lower case.
  std::map<std::string, std::string> headers;
  /// Why the transfer broke off, if it did.
  std::optional<std::string> failure;
  /// What to change, if this machine's settings are at fault. Asking again would then not help.
  std::string remedy;

  /// Empty if it is absent.
  [[nodiscard]] std::string header(const std::string& name) const;
  /// The wait that Retry-After asks for, if it holds a number of seconds or a date.
  [[nodiscard]] std::optional<std::chrono::seconds> retry_after() const;
};

/// `SCHEME://USER:PASSWORD@HOST:PORT/PATH`, less the user and the password.
struct UrlParts {
  explicit UrlParts(const std::string& url);

  std::string scheme;
  /// With the port, if one is given.
  std::string host;
  /// From its first slash on.
  std::string path;
};

/// Takes the next bytes of the body. Returns false to hang up, which is no failure.
using BodyReceiver = std::function<bool(const HttpResponse&, std::string_view bytes)>;

/// Follows redirects to http and https only, and decodes no content. Takes proxies and trusted
/// certificates from the environment. What `receive` throws reaches the caller.
HttpResponse http_get(const HttpRequest& request, const BodyReceiver& receive);

/// The whole number at the start of a header's value.
std::optional<std::int64_t> leading_number(std::string_view text);

}  // namespace csrforge::cli
