// Reading and writing files with one label a line.
#include "formats/labels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <future>

#include "bytes/read_state.hpp"
#include "core/messages.hpp"
#include "core/transfer.hpp"
#include "core/words.hpp"
#include "formats/format.hpp"
#include "formats/label_text.hpp"
#include "text/edge_sink.hpp"
#include "text/explain.hpp"

namespace csrforge {
namespace {

/// Each line of a table would become one name, and its header another.
void refuse_table(Input& input) {
  const std::string top = lower_case(input.peek(4096));
  const char* const start = text::skip_byte_order_mark(top.data(), top.data() + top.size());
  const std::string_view line(start, text::find_line_end(start, top.data() + top.size()));
  const std::vector<std::string_view> fields = split_words(line, ",;\t\"");
  const bool has_key = std::ranges::any_of(fields, [](std::string_view field) {
    return std::ranges::count(split_words("id name label node vertex key", " "), field) > 0 ||
           field.ends_with("_id");
  });
  const bool is_named_so = input.extension() == ".csv" || input.extension() == ".tsv";
  const bool has_columns =
      fields.size() > 1 && (!line.starts_with('"') || line.find('"', 1) != line.size() - 1);
  if (top.starts_with("par1\x15") || int{has_key} + int{has_columns} + int{is_named_so} >= 2)
    throw DataError(
        input.name(),
        "this is a table, and no list with one label a line; pass it as `.vertex_table`");
}

class LabelReader {
 public:
  LabelReader(Input& input, const LabelJob& job)
      : input_(input),
        executor_(job.workspace.executor()),
        keeper_(job.workspace.paged()),
        declared_(job.declared),
        names_(job.names),
        marks_(job.marks),
        separator_(job.separator),
        side_(job.side) {}

  KnownIds read() {
    std::vector<Array> parts;
    std::int64_t size = 0;
    for (std::size_t window = std::size_t{64} << 10;;) {
      const std::string_view text = input_.peek(window);
      const bool is_last = text.size() < window;
      const std::size_t used = read_whole_rows(text, is_last);
      input_.skip(used);
      size += parts.emplace_back(copy_to_device(keeper_, ids_)).size();
      if (is_last) break;
      if (used == 0 && window > text::kMaxLineBytes) refuse(text::explain_long_row(text));
      if (used == 0) window *= 2;
    }
    const Array ids(keeper_, size, ElementType::int64);
    for (; !parts.empty(); parts.pop_back()) {
      size -= parts.back().size();
      copy(keeper_, parts.back(), slice(ids, size, parts.back().size()));
    }
    return {ids, input_.name()};
  }

 private:
  [[noreturn]] void refuse(const std::string& message) const {
    throw DataError(input_.name(), message, line_);
  }
  [[nodiscard]] bool are_names() const { return declared_.ids.at(side_) == IdKind::name; }

  std::size_t read_whole_rows(std::string_view text, bool is_last) {
    ids_.clear();
    const char* at = text.begin();
    while (at < text.end()) {
      text::FieldReader<false> reader(at, text.end(), separator_);
      text::Field label = reader.next();
      if (are_names()) label = label.as_name();
      while (!reader.done()) reader.next();
      if (!is_last && text.end() - reader.position() < 2) break;
      if (reader.damage() != text::Damage::none)
        refuse("a quote is never closed, or the file is not text; correct it");
      if (!label.empty()) add(label, text.begin());
      if (label.empty() && first_blank_ == 0) first_blank_ = line_;
      line_ += 1 + reader.quoted_line_breaks();
      at = text::pass_line_end(reader.position(), text.end());
    }
    if (are_names() && !ids_.empty()) {
      const Array interned = copy_to_device(executor_, ids_);
      names_.intern(on_device(executor_, text::bytes_of(text)), interned);
      copy(executor_, interned, ids_);
    }
    return at - text.begin();
  }

  void add(text::Field label, const char* origin) {
    if (first_blank_ > 0)
      throw DataError(input_.name(),
                      "a label is empty, so later ones would name the wrong vertices; fill it in "
                      "or remove the line",
                      first_blank_);
    if (are_names())
      return ids_.push_back(NameText(label.begin, label.end, label.escaped).pack(origin));
    const text::Number id = text::parse_number(label.begin, label.end);
    marks_ |= text::sign_mark(id);
    if (id.kind != text::NumberKind::integer || text::mixes_signs(marks_)) {
      refuse(
          fmt::format("the label {} is not an integer like the edges' ids; correct it, or pass "
                      "`.ids = Ids::names`",
                      excerpt({label.begin, label.end})));
    }
    ids_.push_back(
        static_cast<std::int64_t>(static_cast<std::uint64_t>(id.bits()) - declared_.base));
  }

  Input& input_;
  const Executor& executor_;
  Executor keeper_;
  const Declaration& declared_;
  NameTable& names_;
  unsigned& marks_;
  char separator_;
  int side_;
  /// The labels in the latest window of text.
  std::vector<std::int64_t> ids_;
  std::int64_t line_ = 1;
  std::int64_t first_blank_ = 0;
};

}  // namespace

KnownIds read_labels(Input& input, const LabelJob& job) { return LabelReader(input, job).read(); }

KnownIds read_labels(const std::filesystem::path& path, const LabelJob& job,
                     const std::function<void()>& while_waiting) {
  ReadState state;
  std::future<KnownIds> reading = std::async(std::launch::async, [&] {
    Input input(path, state, member_rules(), allowance_of(job.workspace, 1, 1, 1));
    refuse_table(input);
    return read_labels(input, job);
  });
  try {
    while (reading.wait_for(kWaitInterval) != std::future_status::ready) while_waiting();
  } catch (...) {
    state.abandoned = true;
    throw;
  }
  return reading.get();
}

void write_labels(Output& output, const Labels& labels) {
  const auto format = [&](std::int64_t vertex, Bytes& bytes) {
    add_label(labels, vertex, '\n', bytes, [&](std::string_view name) {
      add_field(name, needs_quotes_as_line(name) || (vertex == 0 && looks_packed(name)), bytes);
    });
  };
  output.write_items(labels.size(), format, Output::lines_in_piece(longest_label(labels)));
}

}  // namespace csrforge
