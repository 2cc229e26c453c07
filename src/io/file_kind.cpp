#include "io/file_kind.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <string>

#include "csrforge/error.hpp"
#include "io/text/grammar.hpp"
#include "io/text/words.hpp"

namespace csrforge {
namespace {

using namespace std::string_view_literals;

struct Signature {
  std::size_t offset;
  std::string_view bytes;
  std::string_view verdict;
};

constexpr std::string_view kUtf16 =
    "this is UTF-16 text; save it as UTF-8, or convert it with iconv";
constexpr std::string_view kUtf32 =
    "this is UTF-32 text; save it as UTF-8, or convert it with iconv";

constexpr auto kSignatures = std::to_array<Signature>({
    {0, "\xff\xfe\0\0"sv, kUtf32},
    {0, "\0\0\xfe\xff"sv, kUtf32},
    {0, "\xff\xfe", kUtf16},
    {0, "\xfe\xff", kUtf16},
    {0, "version https://git-lfs", "this is a Git LFS pointer, not the data; run 'git lfs pull'"},
    {0, "PAR1\x15", "this is a Parquet file; export its two id columns as CSV"},
    {0, "\x28\xb5\x2f\xfd", "this is a zstd stream; pipe it in with 'zstd -dc'"},
    {4, "1AY&SY", "this is a bzip2 stream; pipe it in with 'bzip2 -dc'"},
    {0, "\xfd\x37zXZ", "this is an xz stream; pipe it in with 'xz -dc'"},
    {0, "\x1f\x8b", "this was packed with gzip twice; pipe it in with 'gzip -dc'"},
    {0, "PK\x03\x04", "this is a zip archive or a spreadsheet; unpack it, or save it as CSV"},
    {257, "ustar\0"sv, "this is a tar archive; unpack it"},
    {257, "ustar  \0"sv, "this is a tar archive; unpack it"},
    {0, "\x93NUMPY", "this is a NumPy array; save it as text with numpy.savetxt"},
    {0, "%PDF-", "this is a PDF document, not an edge list"},
    {8, "{\"__metadata__\"",
     "this is a .csr or safetensors file, not an edge list; see 'csrforge info'"},
});

/// UTF-16 without a byte-order mark has a zero in every other byte.
bool has_alternating_zeros(std::string_view top) {
  top = top.substr(0, 16);
  for (std::size_t at = 1; at < top.size(); ++at) {
    if ((top[at] == 0) == (top[at - 1] == 0)) return false;
  }
  return top.size() >= 4;
}

std::optional<std::string_view> binary_verdict(std::string_view top) {
  for (const Signature& signature : kSignatures) {
    if (top.size() > signature.offset &&
        top.substr(signature.offset).starts_with(signature.bytes)) {
      return signature.verdict;
    }
  }
  if (has_alternating_zeros(top)) return kUtf16;
  // Further down, a zero is damage to a text file, and the parser names its line.
  if (top.substr(0, top.find_first_of("\r\n")).find('\0') != std::string_view::npos) {
    return "this is a binary file, not an edge list";
  }
  return std::nullopt;
}

std::optional<std::string_view> markup_verdict(std::string_view text) {
  for (const std::string_view opening : {"<!doctype html", "<html", "<head", "<body", "<!--"}) {
    if (text.starts_with(opening))
      return "this is an HTML page, not the data; download the raw file";
  }
  if (text.starts_with("<?xml")) return "this is an XML or HTML document, not an edge list";
  return std::nullopt;
}

/// The graph format that the text's opening, or else the file's name, declares.
std::optional<std::string_view> other_format(std::string_view text, std::string_view name) {
  const std::vector<std::string_view> words =
      text::split_words(text.substr(0, text.find_first_of("\r\n")), " \t%");
  if (text.starts_with('%') && !words.empty()) {
    if (words[0] == "matrixmarket") return "Matrix Market";
    if (words[0] == "sym" || words[0] == "asym" || words[0] == "bip") return "KONECT";
  }
  for (const std::string_view line : text::split_words(text, "\r\n")) {
    if (line.starts_with("p sp ") || line.starts_with("p edge") || line.starts_with("p col "))
      return "DIMACS";
    if (!line.starts_with('c')) break;
  }
  if (text.starts_with("*vertices") || text.starts_with("*network")) return "Pajek";
  if (name.ends_with(".gz")) name.remove_suffix(3);
  if (name.ends_with(".mtx")) return "Matrix Market without its %%MatrixMarket banner";
  if (name.ends_with(".graph") || name.ends_with(".mgraph")) return "METIS";
  if (name.ends_with(".wel")) return "a weighted edge list";
  if (name.ends_with(".e")) return "Graphalytics";
  return std::nullopt;
}

}  // namespace

void require_edge_list(Input& input, InputFormat format) {
  std::string_view top = input.peek(4096);
  if (const auto verdict = binary_verdict(top))
    throw DataError(input.name(), std::string(*verdict));
  top.remove_prefix(text::skip_byte_order_mark(top.data(), top.data() + top.size()) - top.data());
  top.remove_prefix(std::min(top.size(), top.find_first_not_of(" \t\r\n")));
  const std::string text = text::lower_case(top);
  if (const auto verdict = markup_verdict(text))
    throw DataError(input.name(), std::string(*verdict));
  if (format == InputFormat::edgelist) return;
  if (const auto other = other_format(text, text::lower_case(input.name()))) {
    throw DataError(input.name(),
                    "this is " + std::string(*other) +
                        ", which this version does not read; to take its rows as a plain edge "
                        "list all the same, pass --input-format edgelist");
  }
}

}  // namespace csrforge
