// The defaults for weights, attributes, direction and sets. docs/formats.md states them.
#include "layout/values.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "builder/conditions.hpp"
#include "core/messages.hpp"
#include "core/words.hpp"
#include "graph/attributes.hpp"
#include "layout/column_names.hpp"

namespace csrforge::text {
namespace {

/// Further on, a column's values are not looked at unless an option names it.
constexpr int kColumnsSeen = 64;

class ValueChooser {
 public:
  ValueChooser(const Reading& reading, const Request& request)
      : reading_(reading), request_(request), options_(request.read), width_(reading.width()) {}

  Values choose() {
    values_.has_two_sets = request_.build.bipartite.value_or(shows_two_sets());
    find_direction();
    if (reading_.form != Form::edge) return values_;
    values_.ids = choose_ids();
    values_.weight = find_column(reading_, options_.weight).value_or(named_weight());
    const bool keeps_all = std::ranges::count(options_.attributes, AttributeColumn{"all"}) > 0 &&
                           columns_called(reading_.names, "all").empty();
    for (const AttributeColumn& attribute : options_.attributes) {
      if (!keeps_all || attribute != AttributeColumn{"all"})
        keep(find_column(reading_, attribute.column).value_or(0), attribute.name, attribute.type);
    }
    if (!options_.weight && !options_.drop_weights && (options_.attributes.empty() || keeps_all))
      reading_.matches.empty() ? choose_defaults() : follow_earlier();
    for (int column = 0; keeps_all && column < width_; ++column) {
      if (is_free(column) && !holds_dictionaries(column)) keep(column, spare_name(column));
    }
    if (request_.grows) keep_stored_columns();
    if (reading_.ends.has(values_.weight)) {
      throw Refusal(fmt::format("column {} would be both a weight and an id; name the columns with "
                                "`.source` and `.target`",
                                values_.weight + 1),
                    reading_.first_line());
    }
    return values_;
  }

 private:
  [[nodiscard]] bool shows_two_sets() const {
    if (!reading_.matches.empty() && request_.earlier) return request_.earlier->has_two_sets;
    if (reading_.form == Form::matrix || request_.is_undirected) return false;
    const auto [source, target] = reading_.ends;
    bool is_named_so =
        ColumnName(reading_.name(source)).is_apart_from(ColumnName(reading_.name(target)));
    const ColumnProfile* const sources = reading_.header ? &reading_.column(source) : nullptr;
    // Two columns of ids with unknown names are two sets, if each has codes of its own.
    if (sources != nullptr && sources->kind == CellKind::text && sources->rows > 9 &&
        !is_named_so) {
      const ColumnName first(reading_.name(source));
      const ColumnName second(reading_.name(target));
      is_named_so = first.is_about(Topic::id) && second.is_about(Topic::id) &&
                    !first.names_an_end() && !first.is_twin_of(second) &&
                    reading_.sample->is_whole &&
                    shared_values(*sources, reading_.column(target)) == 0;
    }
    if (reading_.names.empty()) {
      const ColumnName file(request_.filename.string());
      const std::vector<std::string> words = words_of(request_.filename.string());
      is_named_so = (file.is_about(Topic::person) && file.is_about(Topic::item)) ||
                    std::ranges::any_of(words, [](const std::string& word) {
                      return word == "rating" || word == "ratings" || word == "bipartite";
                    });
    }
    // Names that differ cannot collide, so they may be mirrored as one set.
    return is_named_so &&
           (request_.build.symmetrize != true || (reading_.column(source).kind != CellKind::text &&
                                                  reading_.column(target).kind != CellKind::text));
  }

  /// Gephi's `Type` column calls each edge directed or undirected.
  void find_direction() {
    values_.is_undirected = request_.is_undirected && reading_.form != Form::matrix;
    for (const char* name : {"type", "direction"}) {
      for (const int column : columns_called(reading_.names, name)) {
        const auto declares = [&](const SampleRow& row) {
          const std::string cell = lower_case(row[column]);
          return cell == "directed" || cell == "undirected";
        };
        if (reading_.form != Form::edge || reading_.body().empty() || !declares(reading_.body()[0]))
          continue;
        declares_direction_ = column;
        if (request_.build.symmetrize || values_.has_two_sets) continue;
        values_.direction = column;
        values_.is_undirected = lower_case(reading_.body()[0][column]) == "undirected";
      }
    }
    values_.is_undirected &= !request_.build.symmetrize && !values_.has_two_sets;
  }

  [[nodiscard]] std::array<IdKind, 2> choose_ids() const {
    const std::optional<Ids> way = request_.build.ids;
    if (request_.ids) return *request_.ids;
    if (request_.keeps_ids()) return {IdKind::vertex, IdKind::vertex};
    const auto kind_at = [&](int at) {
      // Plain pairs of integers are the largest inputs, and need no profile.
      if (way != Ids::names && holds_plain_integers(at)) return IdKind::integer;
      const ColumnProfile& column = reading_.column(at);
      const bool has_names =
          column.kind == CellKind::text || column.kind == CellKind::time || column.has_padding ||
          (column.kind == CellKind::missing && column.rows > 0 && !reading_.body()[0][at].empty());
      return way == Ids::names || (way != Ids::compact && has_names) ? IdKind::name
                                                                     : IdKind::integer;
    };
    const std::array kinds{request_.named_ends[0] ? IdKind::name : kind_at(reading_.ends.source),
                           request_.named_ends[1] ? IdKind::name : kind_at(reading_.ends.target)};
    // One set of vertices has names if either end has.
    return values_.has_two_sets || kinds[0] == kinds[1] ? kinds
                                                        : std::array{IdKind::name, IdKind::name};
  }

  [[nodiscard]] bool holds_plain_integers(int column) const {
    return std::ranges::all_of(reading_.body(), [&](const SampleRow& row) {
      const Field cell{row[column].begin(), row[column].end()};
      std::uint64_t value = 0;
      return parse_digits(cell.begin, cell.end, value) && !is_padded(cell);
    });
  }

  [[nodiscard]] int named_weight() const {
    if (options_.drop_weights) return -1;
    if (!columns_called(reading_.names, "weight").empty())
      return find_column(reading_, "weight").value_or(-1);
    const auto has_weight = [](const SampleRow& row) {
      return row.has_dictionary() && !weight_in({row[2].begin(), row[2].end()}).empty();
    };
    const bool is_third = extension_of(request_.filename) == ".wel" ||
                          std::ranges::any_of(reading_.body(), has_weight);
    return is_third && !reading_.ends.has(2) ? 2 : -1;
  }

  [[nodiscard]] std::string readable(const std::string& name) const {
    return request_.is_vertex_table && name == kWeights.name ? std::string(kVertexWeightName)
                                                             : name;
  }

  void keep(int column, std::string name, std::optional<AttributeType> type = {}) {
    if (name.empty()) name = reading_.name(column);
    if (name.empty()) name = fmt::format("column_{}", column + 1);
    values_.attributes.push_back({column + 1, readable(name), type});
  }

  /// Returns a name for an attribute that no option has named.
  [[nodiscard]] std::string spare_name(int column) const {
    std::vector<std::string> names{readable(std::string(reading_.name(column)))};
    if (names[0].empty() && holds_times(column)) names[0] = "time";
    for (const AttributeColumn& attribute : values_.attributes) names.push_back(attribute.name);
    names.resize(std::min<std::size_t>(names.size(), kMaxAttributes));
    return fault_in_names(names) ? fmt::format("column_{}", column + 1) : names[0];
  }

  [[nodiscard]] bool is_free(int column) const {
    return !reading_.ends.has(column) && column != values_.weight &&
           column != declares_direction_ &&
           std::ranges::count(values_.attributes, Column(column + 1), &AttributeColumn::column) ==
               0;
  }

  [[nodiscard]] bool holds_dictionaries(int column) const {
    return column == 2 && std::ranges::any_of(reading_.body(), &SampleRow::has_dictionary);
  }

  [[nodiscard]] bool holds_times(int column) const {
    return reading_.column(column).kind == CellKind::time ||
           reading_.column(column).holds_unix_times();
  }

  /// Whether a column says nothing of the edges, or has its use already.
  [[nodiscard]] bool is_set_aside(int at) const {
    const auto is_tested = [&](const std::string& text) {
      const std::string name = parse_condition(text).column;
      return name == std::to_string(at + 1) ||
             columns_called(reading_.names, name) == std::vector{at};
    };
    if (!is_free(at) || std::ranges::any_of(request_.build.where, is_tested) ||
        holds_dictionaries(at) || (reading_.sample->is_table && reading_.sample->is_loose.at(at)))
      return true;
    const ColumnProfile& column = reading_.column(at);
    const std::string_view first = reading_.body().empty() ? "" : reading_.body()[0][at];
    const bool is_index = reading_.header ? ColumnName(reading_.name(at)).names_index() &&
                                                !ColumnName(reading_.name(at)).describes()
                                          : at < reading_.ends.source && column.smallest <= 1;
    const bool is_arrow = column.size() == 1 && !first.empty() &&
                          (first.find_first_not_of("<->=") == std::string_view::npos
                               ? first.size() > 1 || at < reading_.ends.target
                               : first == ";" || first == "." || first == "#");
    const bool is_tag =
        at == 0 && !reading_.header && column.size() == 1 && column.kind == CellKind::text;
    return (is_index &&
            (column.counts_rows() || (at == 0 && reading_.header && reading_.name(0).empty()))) ||
           is_arrow || is_tag || (column.rows > 0 && column.missing == column.rows);
  }

  [[nodiscard]] bool could_be_weights(int at) const {
    constexpr double kLargestExact = 0x1p53;
    const ColumnProfile& column = reading_.column(at);
    const ColumnName name(reading_.name(at));
    // A column with gaps or words is kept as it is. A word in the last row alone is a footer, and
    // is left to be refused.
    const int footers =
        column.rows > 2 && kind_of(reading_.body().back()[at]) == CellKind::text ? 1 : 0;
    if (!column.holds_numbers() || column.missing + column.not_numbers > footers ||
        column.has_padding ||
        (column.kind == CellKind::integer &&
         std::max(column.largest, -column.smallest) >= kLargestExact))
      return false;
    if (name.is_about(Topic::id)) return false;
    if (name.is_about(Topic::amount)) return !name.names_an_end() || !name.names_vertex();
    const bool is_ahead = at < std::max(reading_.ends.source, reading_.ends.target);
    return !name.describes() && !name.names_vertex() && !name.names_an_end() &&
           !name.names_index() != reading_.name(at).empty() && !holds_times(at) &&
           (!is_ahead || reading_.header || column.kind == CellKind::fraction);
  }

  void choose_defaults() {
    std::vector<int> further;
    for (int column = 0; column < std::min(width_, kColumnsSeen); ++column) {
      if (!is_set_aside(column)) further.push_back(column);
    }
    const auto only = [&](const std::function<bool(int)>& test) {
      return std::ranges::count_if(further, test) == 1 ? *std::ranges::find_if(further, test) : -1;
    };
    const int number = only([&](int at) { return could_be_weights(at); });
    const int amount = only([&](int at) {
      return could_be_weights(at) && ColumnName(reading_.name(at)).is_about(Topic::amount);
    });
    const int third =
        only([&](int at) { return at == 2 && !reading_.header && could_be_weights(at); });
    const int time = only([&](int at) {
      return reading_.name(at).empty() && reading_.column(at).holds_unix_times();
    });
    const int last =
        values_.weight < 0 && further.size() == 1 && width_ <= kColumnsSeen ? further[0] : -1;
    if (values_.weight < 0 && may_add(kWeights))
      values_.weight = amount >= 0 ? amount : std::max(number, third);
    const int kept = time >= 0 ? time : last;
    // No one edge's attribute stands for a sum or a mean of several.
    const bool combines = request_.build.duplicates == Duplicates::sum ||
                          request_.build.duplicates == Duplicates::mean;
    const auto has_it = [&](const SampleRow& row) { return row.width.fields > kept; };
    if (kept >= 0 && is_free(kept) && !combines && std::ranges::all_of(reading_.body(), has_it) &&
        may_add({Role::attribute, spare_name(kept)}))
      keep(kept, spare_name(kept));
  }

  /// A graph that grows keeps the columns that it has.
  [[nodiscard]] bool may_add(const ColumnKey& key) const {
    return !request_.grows || find_key(request_.columns, key) != nullptr;
  }

  void keep_stored_columns() {
    for (const ColumnType& stored : request_.columns) {
      const std::string& name = stored.key.name;
      if (stored.key.role != Role::attribute ||
          std::ranges::count(values_.attributes, name, &AttributeColumn::name) > 0)
        continue;
      const std::vector<int> called = columns_called(reading_.names, name);
      const int numbered = name.starts_with("column_")
                               ? text_as<int>(name.substr(name.find('_') + 1)).value_or(0) - 1
                               : -1;
      if (const int column = called.size() == 1 ? called[0] : numbered; in_range(column, width_))
        keep(column, name);
    }
  }

  void follow_earlier() {
    const UsedColumns earlier = request_.earlier.value_or(UsedColumns{});
    const auto own = [&](int column) { return find_column(reading_, column + 1).value_or(-1); };
    if (values_.weight < 0 && earlier.weight >= 0) values_.weight = own(earlier.weight);
    for (const auto& [column, name] : earlier.attributes) {
      if (is_free(own(column))) keep(own(column), name);
    }
  }

  const Reading& reading_;
  const Request& request_;
  const ReadOptions& options_;
  int width_;
  int declares_direction_ = -1;
  Values values_;
};

}  // namespace

Values choose_values(const Reading& reading, const Request& request) {
  return ValueChooser(reading, request).choose();
}

UsedColumns used_columns(const Reading& reading, const Values& values) {
  const int width = std::max({reading.width(), reading.ends.source + 1, reading.ends.target + 1});
  UsedColumns used{reading.names,       reading.form == Form::edge ? width : 0,
                   reading.ends.source, reading.ends.target,
                   values.weight,       {},
                   values.has_two_sets};
  for (const AttributeColumn& attribute : values.attributes)
    used.attributes.emplace_back(std::get<int>(attribute.column) - 1, attribute.name);
  return used;
}

std::string describe_choice(const Reading& reading, const Values& values) {
  std::vector<std::string> parts;
  if (reading.form != Form::edge)
    parts.emplace_back(reading.form == Form::list ? "adjacency lists" : "a matrix");
  if (reading.counts.vertices) parts.emplace_back("a line of counts");
  if (!reading.sample->is_table) parts.emplace_back(reading.header ? "a header" : "no header");
  if (reading.form == Form::edge)
    parts.push_back(values.weight < 0 ? "no weights"
                                      : fmt::format("weights from column {}", values.weight + 1));
  for (const AttributeColumn& attribute : values.attributes)
    parts.push_back(
        fmt::format("{} from column {}", excerpt(attribute.name), std::get<int>(attribute.column)));
  return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace csrforge::text
