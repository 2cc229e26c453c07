#include "fetch/http.hpp"

#include <curl/curl.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <ctime>
#include <exception>
#include <memory>

#include "core/words.hpp"
#include "csrforge/error.hpp"
#include "csrforge/version.hpp"

namespace csrforge::cli {
namespace {

using Clock = std::chrono::steady_clock;

constexpr long kMostRedirects = 10;
constexpr int kProxyWantsLogin = 407;

/// Nothing if the text is none of HTTP's three forms of a date.
std::optional<std::time_t> parse_date(const std::string& text) {
  const std::time_t time = curl_getdate(text.c_str(), nullptr);
  return time != -1 ? std::optional(time) : std::nullopt;
}

/// An environment variable. An empty one counts as unset.
struct Setting {
  explicit Setting(const char* variable) : name(variable), value(std::getenv(variable)) {}
  [[nodiscard]] bool is_set() const { return value != nullptr && *value != 0; }

  const char* name;
  const char* value;
};

class Transfer {
 public:
  Transfer(const HttpRequest& request, const BodyReceiver& receive)
      : timeout_(request.timeout), receive_(receive) {
    if (!handle_) throw std::bad_alloc();
    for (const std::string& header : request.headers) {
      curl_slist* const list = curl_slist_append(headers_.get(), header.c_str());
      if (list == nullptr) throw std::bad_alloc();
      if (!headers_) headers_.reset(list);
    }
    set(CURLOPT_URL, request.url.c_str());
    set(CURLOPT_HTTPHEADER, headers_.get());
    set(CURLOPT_USERAGENT, fmt::format("csrforge/{}", version()).c_str());
#if CURL_AT_LEAST_VERSION(7, 85, 0)
    set(CURLOPT_PROTOCOLS_STR, "http,https");
#else
    set(CURLOPT_PROTOCOLS, static_cast<long>(CURLPROTO_HTTP | CURLPROTO_HTTPS));
#endif
    set(CURLOPT_FOLLOWLOCATION, 1L);
    set(CURLOPT_MAXREDIRS, kMostRedirects);
    set(CURLOPT_HTTP_CONTENT_DECODING, 0L);
    set(CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
    set(CURLOPT_ERRORBUFFER, reason_.data());
    set(CURLOPT_HEADERFUNCTION, &forward<&Transfer::take_header>);
    set(CURLOPT_HEADERDATA, this);
    set(CURLOPT_WRITEFUNCTION, &forward<&Transfer::take_body>);
    set(CURLOPT_WRITEDATA, this);
    set(CURLOPT_XFERINFOFUNCTION, &watch);
    set(CURLOPT_XFERINFODATA, this);
    set(CURLOPT_NOPROGRESS, 0L);
    choose_certificates();
  }

  HttpResponse run() {
    const CURLcode code = curl_easy_perform(handle_.get());
    if (thrown_) std::rethrow_exception(thrown_);
    if (code == CURLE_ABORTED_BY_CALLBACK) {
      response_.failure = fmt::format("the server sent nothing for {} s", timeout_.count());
    } else if (code != CURLE_OK && !hung_up_) {
      response_.failure =
          printable(reason_.front() != 0 ? reason_.data() : curl_easy_strerror(code));
    }
    response_.remedy = remedy_for(code);
    return response_;
  }

 private:
  template <class Value>
  void set(CURLoption option, Value value) {
    if (const CURLcode code = curl_easy_setopt(handle_.get(), option, value); code != CURLE_OK)
      throw ResourceError(fmt::format("this libcurl cannot be used: {}", curl_easy_strerror(code)));
  }

  /// libcurl reads the variables for proxies itself, but leaves these to its caller. They rank as
  /// in the curl command.
  void choose_certificates() {
    const Setting bundle("CURL_CA_BUNDLE");
    trust(bundle.is_set() ? bundle : Setting("SSL_CERT_FILE"), CURLOPT_CAINFO,
          CURLOPT_PROXY_CAINFO);
    if (!bundle.is_set()) trust(Setting("SSL_CERT_DIR"), CURLOPT_CAPATH, CURLOPT_PROXY_CAPATH);
  }

  void trust(const Setting& setting, CURLoption for_servers, CURLoption for_proxies) {
    if (!setting.is_set()) return;
    // Some builds of libcurl lack these options, which must not stop a download that needs none.
    for (const CURLoption option : {for_servers, for_proxies})
      curl_easy_setopt(handle_.get(), option, setting.value);
    if (trusted_variable_.empty()) trusted_variable_ = setting.name;
  }

  [[nodiscard]] std::string remedy_for(CURLcode code) const {
    long tunnel_status = 0;
    curl_easy_getinfo(handle_.get(), CURLINFO_HTTP_CONNECTCODE, &tunnel_status);
    if (response_.status == kProxyWantsLogin || tunnel_status == kProxyWantsLogin)
      return "give the proxy's address with a login, as http://USER:PASSWORD@HOST:PORT";
    if (code == CURLE_SSL_CACERT_BADFILE && !trusted_variable_.empty())
      return fmt::format("point {} at certificates in PEM format", trusted_variable_);
    if (code == CURLE_SSL_CACERT_BADFILE || code == CURLE_PEER_FAILED_VERIFICATION)
      return "if an authority that you trust is missing, point CURL_CA_BUNDLE at its certificate";
    return "";
  }

  /// No exception may pass through libcurl.
  template <auto Take>
  static std::size_t forward(char* bytes, std::size_t /*one*/, std::size_t size, void* context) {
    auto& self = *static_cast<Transfer*>(context);
    try {
      (self.*Take)({bytes, size});
    } catch (...) {
      self.thrown_ = std::current_exception();
    }
    self.last_heard_ = Clock::now();
    return self.thrown_ || self.hung_up_ ? 0 : size;
  }

  /// libcurl calls this at least once a second, also while it connects.
  static int watch(void* context, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
    const auto& self = *static_cast<Transfer*>(context);
    return Clock::now() - self.last_heard_ >= self.timeout_ ? 1 : 0;
  }

  /// libcurl looks up headers by name only from version 7.83.
  void take_header(std::string_view line) {
    if (line.starts_with("HTTP/")) {
      long status = 0;
      curl_easy_getinfo(handle_.get(), CURLINFO_RESPONSE_CODE, &status);
      response_ = {.status = static_cast<int>(status)};
    } else if (const std::size_t colon = line.find(':'); colon != std::string_view::npos) {
      response_.headers[lower_case(line.substr(0, colon))] =
          printable(trimmed(line.substr(colon + 1), " \t\r\n"));
    }
  }

  void take_body(std::string_view bytes) { hung_up_ = !receive_(response_, bytes); }

  std::chrono::seconds timeout_;
  const BodyReceiver& receive_;
  std::array<char, CURL_ERROR_SIZE> reason_{};
  std::unique_ptr<curl_slist, void (*)(curl_slist*)> headers_{nullptr, curl_slist_free_all};
  std::string trusted_variable_;
  HttpResponse response_;
  Clock::time_point last_heard_ = Clock::now();
  std::exception_ptr thrown_;
  bool hung_up_ = false;
  std::unique_ptr<CURL, void (*)(CURL*)> handle_{curl_easy_init(), curl_easy_cleanup};
};

}  // namespace

std::string HttpResponse::header(const std::string& name) const {
  const auto found = headers.find(name);
  return found != headers.end() ? found->second : "";
}

std::optional<std::chrono::seconds> HttpResponse::retry_after() const {
  using std::chrono::seconds;
  const std::string value = header("retry-after");
  if (value.empty()) return std::nullopt;
  if (value.find_first_not_of("0123456789") == std::string::npos)
    return seconds(leading_number(value).value_or(seconds::max().count()));
  const std::optional<std::time_t> then = parse_date(value);
  if (!then) return std::nullopt;
  // The date is by the server's clock, which may differ from ours.
  const std::time_t now = parse_date(header("date")).value_or(std::time(nullptr));
  return seconds(std::max<std::time_t>(*then - now, 0));
}

UrlParts::UrlParts(const std::string& url) {
  const std::unique_ptr<CURLU, void (*)(CURLU*)> parsed(curl_url(), curl_url_cleanup);
  if (!parsed || curl_url_set(parsed.get(), CURLUPART_URL, url.c_str(), 0) != CURLUE_OK)
    throw UsageError("--mirror takes an address such as https://HOST or http://HOST:PORT/PATH");
  const auto part = [&](CURLUPart which, const std::string& before = {}) {
    char* text = nullptr;
    curl_url_get(parsed.get(), which, &text, 0);
    const std::unique_ptr<char, void (*)(void*)> owner(text, curl_free);
    return text != nullptr ? before + text : "";
  };
  scheme = part(CURLUPART_SCHEME);
  host = part(CURLUPART_HOST) + part(CURLUPART_PORT, ":");
  path = part(CURLUPART_PATH) + part(CURLUPART_QUERY, "?");
}

HttpResponse http_get(const HttpRequest& request, const BodyReceiver& receive) {
  return Transfer(request, receive).run();
}

std::optional<std::int64_t> leading_number(std::string_view text) {
  std::int64_t number = 0;
  const std::errc error = std::from_chars(text.data(), text.data() + text.size(), number).ec;
  return error == std::errc() && number >= 0 ? std::optional(number) : std::nullopt;
}

}  // namespace csrforge::cli
