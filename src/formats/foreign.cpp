// The signs by which other programs' files are known.
#include "formats/foreign.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "csrforge/error.hpp"
#include "text/fields.hpp"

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

constexpr std::string_view kRData =
    "this is R data; load it in R, and save its edges with write.csv";
constexpr std::string_view kMatlab =
    "this is a MATLAB file; load it with scipy.io.loadmat, and pass the matrix to csrforge.build";
constexpr std::string_view kPickle =
    "this is a Python pickle; if you trust it, load it in Python and pass it to csrforge.build";

constexpr auto kSignatures = std::to_array<Signature>({
    {0, "\xff\xfe\0\0"sv, kUtf32},
    {0, "\0\0\xfe\xff"sv, kUtf32},
    {0, "\xff\xfe", kUtf16},
    {0, "\xfe\xff", kUtf16},
    {0, "version https://git-lfs", "this is a Git LFS pointer, not the data; run 'git lfs pull'"},
    {0, "PAR1\x15",
     "this is a Parquet file, which is read from its end; unpack it, and name the plain file"},
    {0, "\xd0\xcf\x11\xe0", "this is an .xls spreadsheet or a document; save it as CSV"},
    {0, "RDX2\n", kRData},
    {0, "RDX3\n", kRData},
    {0, "RDA2\n", kRData},
    {0, "RDA3\n", kRData},
    {0, "X\n\0\0\0"sv, kRData},
    {0, "MATLAB 5.0", kMatlab},
    {0, "MATLAB 7.3", kMatlab},
    {0, "# Created by Octave", kMatlab},
    {0, "\x80\x02", kPickle},
    {0, "\x80\x03", kPickle},
    {0, "\x80\x04\x95", kPickle},
    {0, "\x80\x05\x95", kPickle},
    {0, "ccopy_reg\n", kPickle},
    {0, "(dp0\n", kPickle},
    {0, "(lp0\n", kPickle},
    {0, "(dp1\n", kPickle},
    {0, "(lp1\n", kPickle},
    {0, "\x89HDF\r\n", "this is an HDF5 file; export its edges as CSV or .npy"},
    {0, "ARROW1\0"sv,
     "this is an Arrow or Feather file; read it with pyarrow, and pass the table to "
     "csrforge.build"},
    {0, "SQLite format 3", "this is an SQLite database; export its table of edges as CSV"},
    {0, "\x89PNG", "this is a picture, not an edge list"},
    {0, "%PDF-", "this is a PDF document, not an edge list"},
});

/// UTF-16 without a byte-order mark has a zero in every other byte.
bool has_alternating_zeros(std::string_view top) {
  top = top.substr(0, 16);
  for (std::size_t at = 1; at < top.size(); ++at) {
    if ((top[at] == 0) == (top[at - 1] == 0)) return false;
  }
  return top.size() >= 4;
}

std::string_view trim_front(std::string_view text) {
  return text.substr(std::min(text.size(), text.find_first_not_of(" \t\r\n")));
}

/// Returns what follows the first `mark`, from its first character that is not blank.
std::string_view after(std::string_view text, std::string_view mark) {
  const std::size_t at = text.find(mark);
  return at == std::string_view::npos ? "" : trim_front(text.substr(at + mark.size()));
}

std::string_view after_line(std::string_view text) {
  return trim_front(text.substr(std::min(text.size(), text.find_first_of("\r\n"))));
}

std::string_view after_comments(std::string_view text) {
  for (;;) {
    if (text.starts_with('#') || text.starts_with('%') || text.starts_with("//")) {
      text = after_line(text);
    } else if (text.starts_with("/*") || text.starts_with("<!--")) {
      text = after(text, text.starts_with('<') ? "-->" : "*/");
    } else {
      return text;
    }
  }
}

/// Passes the word, and the blanks after it, if the text opens with it.
bool take(std::string_view& text, std::string_view word) {
  if (!text.starts_with(word)) return false;
  text = trim_front(text.substr(word.size()));
  return true;
}

bool has_root(std::string_view text, std::string_view tag) {
  return text.starts_with(tag) || ((text.starts_with("<?xml") || text.starts_with("<!")) &&
                                   text.find(tag) != std::string_view::npos);
}

bool is_gexf(std::string_view text) { return has_root(text, "<gexf"); }

bool is_dot(std::string_view text) {
  take(text, "strict");
  const std::string_view opening = text;
  if (!take(text, "digraph") && !take(text, "graph")) return false;
  if (text.starts_with('"')) {
    text = after(text.substr(1), "\"");
  } else if (!text.starts_with('{')) {
    text = trim_front(text.substr(std::min(text.size(), text.find_first_of(" \t\r\n{"))));
  }
  // NetworkX writes an edge from the vertex `graph` as `graph b {}` or `graph b {'weight': 1}`.
  return text.starts_with('{') &&
         (opening.starts_with("di") || (!text.starts_with("{}") && !text.starts_with("{'")));
}

bool is_gdf(std::string_view text) { return text.starts_with("nodedef>"); }
bool is_leda(std::string_view text) { return text.starts_with("leda.graph"); }
bool is_tulip(std::string_view text) { return text.starts_with("(tlp"); }
bool is_turtle(std::string_view text) {
  return text.starts_with("@prefix ") || text.starts_with("@base ");
}

bool is_ucinet(std::string_view text) {
  return take(text, "dl") && (take(text, "nr") || take(text, "n")) && text.starts_with('=');
}

/// Looks for an object's first key, or for a list that holds lists or objects.
bool is_json(std::string_view text) {
  if (take(text, "[")) {
    // A wiki's link, such as `[[Paris, Texas]]`, may be a name.
    if (take(text, "["))
      return text.find_first_of("\"-0123456789") == 0 && text.find(',') < text.find(']');
    if (text.starts_with("]") && trim_front(text.substr(1)).empty()) return true;
  }
  return take(text, "{") && take(text, "\"") && after(text, "\"").starts_with(':');
}

struct ForeignGraph {
  bool (*detect)(std::string_view text);
  std::string_view name;
  /// NetworkX reads the format with this function, if it is set.
  std::string_view reader;
};

constexpr auto kForeignGraphs = std::to_array<ForeignGraph>({
    {is_gexf, "GEXF", "read_gexf"},
    {is_dot, "DOT", "nx_pydot.read_dot"},
    {is_leda, "LEDA", "read_leda"},
    {is_gdf, "GDF", ""},
    {is_tulip, "Tulip", ""},
    {is_turtle, "Turtle", ""},
    {is_ucinet, "UCINET DL", ""},
    {is_json, "JSON", ""},
});

/// Text that starts with a count or a comment has none of these bytes so early.
bool is_bit_stream(std::string_view top) {
  top.remove_prefix(text::skip_byte_order_mark(top.begin(), top.end()) - top.begin());
  const std::string_view opening = top.substr(0, std::min<std::size_t>(top.find('%'), 16));
  return !top.starts_with("\xff\xfe") &&
         std::ranges::any_of(opening, [](unsigned char byte) { return byte >= 0x80; });
}

}  // namespace

bool is_graphml(std::string_view text) { return has_root(text, "<graphml"); }

bool is_gml(std::string_view text) {
  text = after_comments(text);
  while (text.starts_with("creator") || text.starts_with("version") || text.starts_with("comment"))
    text = after_comments(after_line(text));
  if (!take(text, "graph") || !text.starts_with('[')) return false;
  // In an edge such as `graph [theory]`, the bracket closes at once.
  const std::string_view word = text.substr(0, text.find_first_of(" \t\r\n"));
  return word.find(']') == std::string_view::npos;
}

bool is_pajek(std::string_view text) {
  text = after_comments(text);
  return text.starts_with("*vertices") || text.starts_with("*network");
}

void refuse_misnamed(const std::string& name, std::string_view extension, std::string_view top) {
  if (extension == ".graph" && is_bit_stream(top)) {
    throw DataError(name,
                    "this is binary, so it is not METIS; if it is a WebGraph, put its .properties "
                    "file beside it");
  }
}

void refuse_foreign_binary(const std::string& name, std::string_view top) {
  for (const Signature& signature : kSignatures) {
    if (top.size() > signature.offset && top.substr(signature.offset).starts_with(signature.bytes))
      throw DataError(name, std::string(signature.verdict));
  }
  if (has_alternating_zeros(top)) throw DataError(name, std::string(kUtf16));
  // Further down, a zero is damage to a text file, and the parser names its line.
  if (top.substr(0, top.find_first_of("\r\n")).find('\0') != std::string_view::npos) {
    throw DataError(name,
                    "this is a binary file, not an edge list; raw pairs need "
                    "`.input_format = InputFormat::int32` or `InputFormat::int64`");
  }
}

void refuse_markup(const std::string& name, std::string_view text) {
  if (is_graphml(text)) return;
  if (is_gexf(text)) refuse_foreign_graph(name, text);
  for (const std::string_view opening : {"<!doctype html", "<html", "<head", "<body", "<!--"}) {
    if (text.starts_with(opening))
      throw DataError(name, "this is an HTML page, not the data; download the raw file");
  }
  if (text.starts_with("<?xml"))
    throw DataError(name, "this is an XML or HTML document, not an edge list");
}

void refuse_foreign_graph(const std::string& name, std::string_view text) {
  text = after_comments(text);
  for (const ForeignGraph& format : kForeignGraphs) {
    if (!format.detect(text)) continue;
    const std::string way_in =
        format.reader.empty()
            ? "export its edges as CSV with the header source,target"
            : fmt::format("convert it with NetworkX's {} and write_edgelist", format.reader);
    throw DataError(name, fmt::format("this is a {} file, which csrforge does not read; {}",
                                      format.name, way_in));
  }
}

}  // namespace csrforge
