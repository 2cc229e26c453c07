#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

#include "csrforge/detail/language.hpp"

#pragma GCC visibility push(default)
namespace csrforge {

/// The base of every exception that the library throws on its own account.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Bad data or failed I/O. `what()` reads `PATH:LINE: cause; remedy`, less the parts that are
/// unknown.
class DataError : public Error {
 public:
  explicit DataError(const std::string& message) : Error(message) {}
  DataError(std::string path, const std::string& message, std::int64_t line = 0);

  /// Empty where the data came from no file.
  [[nodiscard]] const std::string& path() const noexcept { return path_; }
  /// Counted from 1; 0 where no single line is at fault.
  [[nodiscard]] std::int64_t line() const noexcept { return line_; }

 private:
  std::string path_;
  std::int64_t line_ = 0;
};

/// Arguments that no data could satisfy.
class UsageError : public Error {
 public:
  using Error::Error;
};

/// No usable GPU, a fault on it, or too little memory.
class ResourceError : public Error {
 public:
  using Error::Error;
};

/// `text` with control characters escaped and invalid UTF-8 replaced, safe for a terminal or JSON.
/// Messages and warnings from the library have passed through it already.
std::string printable(std::string_view text);

}  // namespace csrforge
#pragma GCC visibility pop
