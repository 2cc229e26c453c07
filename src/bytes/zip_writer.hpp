// Writing an uncompressed zip whose members all threads fill.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "bytes/output.hpp"

struct archive;

namespace csrforge {

/// While it lives, what is written to the output is the content of the newest member.
class ZipWriter {
 public:
  explicit ZipWriter(Output& output);
  ZipWriter(const ZipWriter&) = delete;
  ZipWriter& operator=(const ZipWriter&) = delete;
  ~ZipWriter() { output_.on_piece = nullptr; }

  void add_member(const std::string& name, std::int64_t bytes);
  void close();

 private:
  void finish_member();

  Output& output_;
  /// The headers that libarchive has made and that are not yet stored.
  std::string headers_;
  bool is_in_content_ = false;
  std::vector<std::uint32_t> crcs_;
  std::unique_ptr<archive, int (*)(archive*)> archive_;
};

}  // namespace csrforge
