// The table of formats, and finding a file's row in it.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/messages.hpp"
#include "core/words.hpp"
#include "formats/foreign.hpp"
#include "formats/format.hpp"
#include "text/fields.hpp"

namespace csrforge {
namespace {

using In = InputFormat;
using Out = OutputFormat;

// Recognizers are tried in this order, and then detectors.
constexpr std::array kFormats{&kEdgeList,      &kWeightedEdgeList,
                              &kCsv,           &kTsv,
                              &kMatrixMarket,  &kKonect,
                              &kDimacs,        &kMetis,
                              &kAdjacencyList, &kDenseMatrix,
                              &kLigra,         &kNpy,
                              &kInt32Pairs,    &kInt64Pairs,
                              &kParquet,       &kCsr,
                              &kNpz,           &kGap,
                              &kWeightedGap,   &kGalois,
                              &kWebGraph,      &kOgb,
                              &kGraphml,       &kGml,
                              &kPajek,         &kEcl,
                              &kGbbs,          &kGunrock,
                              &kBareArrays,    &kSnapText,
                              &kRawPairs};

template <class Matches>
const Format* find_format(Matches matches) {
  const auto* const found =
      std::ranges::find_if(kFormats, [&](const Format* row) { return matches(*row); });
  return found != kFormats.end() ? *found : nullptr;
}

template <class Enum>
const Format& format_with(Enum Format::* field, Enum value) {
  const Format* const format = find_format([&](const Format& row) { return row.*field == value; });
  if (format == nullptr) throw UsageError("there is no such format");
  return *format;
}

template <class Enum, class Name>
std::vector<std::string_view> names_by(Enum Format::* field, Name name_of_format) {
  std::vector<std::string_view> names{"auto"};
  for (const Format* format : kFormats) {
    const auto place = static_cast<std::size_t>(format->*field);
    names.resize(std::max(names.size(), place + 1));
    if (format->*field != Enum::automatic) names[place] = name_of_format(*format);
  }
  return names;
}

}  // namespace

std::span<const Format* const> formats() { return kFormats; }

Paths files_read_beside(const std::filesystem::path& input) {
  Paths files;
  for (const Format* format : kFormats) {
    if (format->companions != nullptr)
      std::ranges::move(format->companions(input), std::back_inserter(files));
  }
  return files;
}

std::vector<std::string_view> input_format_names() {
  return names_by(&Format::input, [](const Format& format) { return format.name; });
}

std::vector<std::string_view> output_format_names() {
  return names_by(&Format::output,
                  [](const Format& format) { return format.extensions[0].substr(1); });
}

const Format& detect_format(Input& input, InputFormat given) {
  const Format* const named =
      given != In::automatic ? &format_with(&Format::input, given) : nullptr;
  if (named != nullptr && !named->is_text()) return *named;
  const Format* const recognized = find_format([&](const Format& format) {
    return named == nullptr && format.recognize != nullptr && format.recognize(input);
  });
  if (recognized != nullptr) return *recognized;
  const auto detected = [](std::string_view top, bool as_text) {
    return find_format([&](const Format& format) {
      return format.is_text() == as_text && format.detect != nullptr && format.detect(top);
    });
  };
  // The top is long enough to pass the comments above a DIMACS problem line.
  std::string_view top = input.peek(std::size_t{64} << 10);
  if (const Format* binary = detected(top, false); binary != nullptr && named == nullptr)
    return *binary;
  const auto is_binary_name = [&](const Format& format) {
    return !format.is_text() && format.extensions[0] == input.extension();
  };
  if (named == nullptr && top.empty() && !input.extension().empty() &&
      find_format(is_binary_name) != nullptr)
    throw DataError(input.name(),
                    "the file is empty, as no file of its format is; copy or write it again");
  if (named == nullptr) refuse_misnamed(input.name(), input.extension(), top);
  refuse_foreign_binary(input.name(), top);

  top.remove_prefix(text::skip_byte_order_mark(top.begin(), top.end()) - top.begin());
  top.remove_prefix(std::min(top.size(), top.find_first_not_of(" \t\r\n")));
  const std::string text = lower_case(top);
  refuse_markup(input.name(), text);
  if (named != nullptr) return *named;
  if (const Format* declared = detected(text, true)) return *declared;
  refuse_foreign_graph(input.name(), text);

  const std::string extension = input.extension();
  const Format* const by_extension = find_format([&](const Format& format) {
    return format.is_text() && format.read != nullptr && !format.shares_extension &&
           !extension.empty() && std::ranges::count(format.extensions, extension) > 0;
  });
  return by_extension != nullptr ? *by_extension : kEdgeList;
}

Target target_of(const std::filesystem::path& path, OutputFormat given) {
  if (path == "-" && (given == Out::automatic || !format_with(&Format::output, given).is_text())) {
    throw UsageError(
        "only text can go to standard output; name a file, or pass a format such as "
        "`.output_format = OutputFormat::csv`");
  }
  const Compression compression = compression_of(path);
  const std::string extension = extension_of(compression == Compression::none ? path : path.stem());
  const Format* const format = given != Out::automatic ? &format_with(&Format::output, given)
                                                       : find_format([&](const Format& row) {
                                                           return row.output != Out::automatic &&
                                                                  row.extensions[0] == extension;
                                                         });
  if (format == nullptr) {
    const std::vector<std::string_view> names = output_format_names();
    throw UsageError(
        fmt::format("{} does not end in one of .{}; rename it, or pass `.output_format`",
                    excerpt(path.string()), fmt::join(names.begin() + 1, names.end(), " .")));
  }
  if (compression != Compression::none && format->content != Content::edge_rows &&
      !format->is_document && format != &kCsr)
    throw UsageError(
        "only .csr, .csv, .tsv, .txt, .mtx, .el, .wel and .graphml outputs can be compressed");

  return {*format, compression};
}

}  // namespace csrforge
