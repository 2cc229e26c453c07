// The table of formats, and finding a file's row in it.
#include <fmt/format.h>

#include <algorithm>

#include "core/messages.hpp"
#include "io/formats/foreign.hpp"
#include "io/formats/format.hpp"
#include "io/text/fields.hpp"
#include "io/text/words.hpp"

namespace csrforge {
namespace {

using In = InputFormat;
using Out = OutputFormat;
using enum Content;

// Recognizers are tried in this order, and then detectors. `save_csr` writes a .csr file from any
// device, so that row has no writer.
// clang-format off
constexpr auto kFormats = std::to_array<Format>({
  // name      extensions             content      input         detector          reader               output        writer                    reviewer          recognizer
  {"edgelist", {".el"},               edge_rows,   In::edgelist, {},               read_edge_list,      Out::el,      write_edge_list,          review_edge_list},
  {"",         {".wel"},              edge_rows,   {},           {},               {},                  Out::wel,     write_weighted_edge_list, review_edge_list},
  {"",         {".csv"},              edge_rows,   {},           {},               {},                  Out::csv,     write_csv},
  {"",         {".tsv"},              edge_rows,   {},           {},               {},                  Out::tsv,     write_tsv},
  {"mtx",      {".mtx"},              edge_rows,   In::mtx,      is_matrix_market, read_matrix_market,  Out::mtx,     write_matrix_market},
  {"konect",   {},                    edge_rows,   In::konect,   is_konect,        read_konect},
  {"dimacs",   {},                    edge_rows,   In::dimacs,   is_dimacs,        read_dimacs},
  {"metis",    {".graph", ".mgraph"}, other_text,  In::metis,    {},               read_metis,          Out::graph,   write_metis},
  {"adjlist",  {".adjlist"},          other_text,  In::adjlist,  {},               read_adjacency_list},
  {"adj",      {".adj"},              other_text,  In::adj,      is_ligra,         read_ligra,          Out::adj,     write_ligra},
  {"npy",      {},                    id_pairs,    In::npy,      is_npy,           read_npy},
  {"int32",    {},                    id_pairs,    In::int32,    {},               read_int32_pairs},
  {"int64",    {},                    id_pairs,    In::int64,    {},               read_int64_pairs},
  {"",         {".parquet"},          id_pairs,    {},           {},               {},                  Out::parquet, write_parquet},
  {"csr",      {".csr"},              built_graph, In::csr,      is_csr,           read_csr,            Out::csr},
  {"npz",      {".npz"},              built_graph, In::npz,      {},               read_npz,            Out::npz,     write_npz,                {},               is_npz},
  {"sg",       {".sg"},               built_graph, In::sg,       {},               read_gap,            Out::sg,      write_gap,                review_gap,       is_gap},
  {"wsg",      {".wsg"},              built_graph, In::wsg,      {},               read_weighted_gap,   Out::wsg,     write_weighted_gap,       review_gap,       is_weighted_gap},
  {"gr",       {".gr"},               built_graph, In::gr,       {},               read_galois,         Out::gr,      write_galois,             review_galois,    is_galois},
  {"webgraph", {},                    built_graph, In::webgraph, {},               read_webgraph,       {},           {},                       {},               is_webgraph},
  {"ogb",      {},                    built_graph, In::ogb,      {},               read_ogb,            {},           {},                       {},               is_ogb},
});
// clang-format on

/// Text that starts with a count or a comment has none of these bytes so early.
bool is_bit_stream(std::string_view top) {
  top.remove_prefix(text::skip_byte_order_mark(top.begin(), top.end()) - top.begin());
  const std::string_view opening = top.substr(0, std::min<std::size_t>(top.find('%'), 16));
  return !top.starts_with("\xff\xfe") &&
         std::ranges::any_of(opening, [](unsigned char byte) { return byte >= 0x80; });
}

template <class Matches>
const Format* find_format(Matches matches) {
  const auto* const found = std::ranges::find_if(kFormats, matches);
  return found != kFormats.end() ? found : nullptr;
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
  for (const Format& format : kFormats) {
    const auto place = static_cast<std::size_t>(format.*field);
    names.resize(std::max(names.size(), place + 1));
    if (format.*field != Enum::automatic) names[place] = name_of_format(format);
  }
  return names;
}

}  // namespace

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
  // This reaches past the comments above a DIMACS problem line.
  std::string_view top = input.peek(std::size_t{64} << 10);
  if (const Format* binary = detected(top, false); binary != nullptr && named == nullptr)
    return *binary;
  if (named == nullptr && input.extension() == ".graph" && is_bit_stream(top)) {
    throw DataError(input.name(),
                    "this is binary, so it is not METIS; if it is a WebGraph, put its .properties "
                    "file beside it");
  }
  refuse_foreign_binary(input.name(), top);

  top.remove_prefix(text::skip_byte_order_mark(top.begin(), top.end()) - top.begin());
  top.remove_prefix(std::min(top.size(), top.find_first_not_of(" \t\r\n")));
  const std::string text = text::lower_case(top);
  refuse_markup(input.name(), text);
  if (named != nullptr) return *named;
  if (const Format* declared = detected(text, true)) return *declared;
  refuse_foreign_graph(input.name(), text);

  const std::string extension = input.extension();
  const Format* const by_extension = find_format([&](const Format& format) {
    // Other programs call their edge lists .adj too, so Ligra's files are known by their first word
    // alone.
    return format.is_text() && format.read != nullptr && format.input != In::adj &&
           !extension.empty() && std::ranges::count(format.extensions, extension) > 0;
  });
  return by_extension != nullptr ? *by_extension : format_with(&Format::input, In::edgelist);
}

Target target_of(const std::filesystem::path& path, OutputFormat given, bool exact_labels,
                 const detail::TableWriter& write_table) {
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
  if (compression != Compression::none && format->content != edge_rows)
    throw UsageError("only .csv, .tsv, .mtx, .el and .wel outputs can be compressed");
  if (format->output == Out::parquet && !write_table) {
    throw UsageError(
        "Parquet is written by the Python package and by the csrforge command that pip installs; "
        "use "
        "those, or write .csv");
  }
  return {*format, compression, exact_labels, write_table};
}

}  // namespace csrforge
