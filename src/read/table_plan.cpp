// A table's columns are those stored, then any index that is a range, then its folders' keys. One
// look at all the files of a table matches their columns by name.
#include <fmt/format.h>

#include <map>
#include <nlohmann/json.hpp>
#include <numeric>

#include "core/messages.hpp"
#include "core/pattern.hpp"
#include "core/words.hpp"
#include "formats/parquet/folders.hpp"
#include "formats/parquet/scan.hpp"
#include "layout/attribute_choice.hpp"
#include "layout/column_names.hpp"
#include "read/tables.hpp"

namespace csrforge {
namespace {

/// Where a table's column comes from. Only a stored one has a sure place among the others.
enum class Origin : std::uint8_t {
  stored,
  index,  ///< pandas held it as a level of the index, with a name.
  unnamed_index,
  key  ///< The name of a folder holds it.
};

/// Each key's distinct values in all the files.
using KeyValues = std::map<std::string, std::vector<std::string>>;

struct Candidate {
  std::string name;
  Origin origin = Origin::stored;
  PlannedColumn planned{};
  /// Null unless the table stores the column.
  const TypedColumn* field = nullptr;
  /// The types that pandas has recorded.
  std::string written_as{};
  /// The column's place in the frame that pandas wrote, if that is recorded.
  std::optional<int> written_at{};
  /// The first rows, as text.
  text::Fields sample{};
};

constexpr std::int64_t kCellsSampled = 1 << 17;

template <class Number>
bool are_all(const std::vector<std::string>& values) {
  return std::ranges::all_of(values,
                             [](auto& value) { return text_as<Number>(value).has_value(); });
}

text::Fields top_texts(const Table& table, const std::string& name, std::int64_t rows) {
  text::Fields texts;
  const Executor host({.threads = 1});
  const TypedBatches next =
      table.scan({{name}, 0, std::ssize(table.group_rows), std::max<std::int64_t>(rows, 1), true});
  for (std::optional<PendingBatch> pending; std::ssize(texts) < rows && (pending = next());) {
    const TypedBatch batch = pending->decode(host);
    const TypedColumn& column = *std::ranges::find(batch.columns, name, &TypedColumn::name);
    // Only the kind of a time is evidence.
    for (std::int64_t row = 0; row < batch.rows && std::ssize(texts) < rows; ++row)
      texts.push_back(column.is_temporal ? "1970-01-01" : text_at(column, row));
  }
  return texts;
}

/// Returns the plan of an earlier file for a later one that has the same columns, unless the two
/// have other keys.
std::optional<TablePlan> carried_over(const PlannedFile& earlier, const ParquetPart& before,
                                      const Table& table, const ParquetPart& part) {
  const auto name_of_key = [](const auto& key) { return key.first; };
  if (!std::ranges::equal(before.keys, part.keys, {}, name_of_key, name_of_key))
    return std::nullopt;
  TablePlan plan = earlier.plan;
  if (plan.direction && plan.direction->key_type) return std::nullopt;
  for (PlannedColumn& column : plan.columns) {
    if (column.range) return std::nullopt;
    if (column.key_type)
      column.key = std::ranges::find(part.keys, column.name, name_of_key)->second;
  }
  plan.group_rows = table.group_rows;
  plan.first_edge.reset();
  return plan;
}

class TablePlanner {
 public:
  TablePlanner(const text::Request& request, KeyValues keys, bool keeps_types)
      : request_(request), keys_(std::move(keys)), keeps_types_(keeps_types) {}

  TablePlan plan(const Table& table, const ParquetPart& part) try {
    rows_ = std::reduce(table.group_rows.begin(), table.group_rows.end());
    list_columns(table, part);
    take_sample(table);
    const text::Reading reading = text::choose_reading(sample(), request_);
    const text::Values values = text::choose_values(reading, request_);
    has_two_sets_ = values.has_two_sets;
    TablePlan plan{.weight_type = request_.read.weight_type,
                   .takes_incomplete = request_.takes_incomplete(),
                   .first_id = request_.read.base.value_or(0),
                   .group_rows = table.group_rows,
                   .form = reading.form,
                   .used = text::used_columns(reading, values),
                   .is_undirected = values.is_undirected,
                   .reading = text::describe_choice(reading, values)};
    if (reading.form == text::Form::edge) {
      plan_edges(reading, values, plan);
    } else {
      plan.columns.resize(columns_.size());
      const std::vector<int> places = possible_orders().back();
      for (int at = 0; at < std::ssize(columns_); ++at)
        plan.columns[places[at]] = planned(at, {-1, -1});
    }
    for (int at = 0; at < std::ssize(columns_); ++at) {
      if (std::ranges::count(plan.columns, at + 1, &PlannedColumn::number) == 0 &&
          at != values.direction && columns_[at].origin != Origin::unnamed_index)
        plan.unused_columns.push_back(at + 1);
    }
    if (!request_.earlier) request_.earlier = plan.used;
    return plan;
  } catch (const text::Refusal& refusal) {
    throw DataError(refusal.message);
  }

 private:
  PlannedColumn planned(int at, const text::Ends& ends) {
    if (at >= std::ssize(columns_)) {
      throw DataError(fmt::format("it has no column {}; name the source and target among {}",
                                  at + 1, text::show_names(names())));
    }
    const Candidate& column = columns_[at];
    if (std::ranges::count(columns_, column.name, &Candidate::name) > 1)
      throw DataError(
          fmt::format("more than one column is called {}; rename one", excerpt(column.name)));
    PlannedColumn result = column.planned;
    result.name = column.name;
    result.number = at + 1;
    if (column.origin == Origin::key)
      result.key_type = key_types_.try_emplace(column.name, key_type(at, ends)).first->second;
    return result;
  }

  void plan_edges(const text::Reading& reading, const text::Values& values, TablePlan& plan) {
    const text::Ends ends = reading.ends;
    if (std::max(ends.source, ends.target) >= std::ssize(columns_))
      planned(std::max(ends.source, ends.target), ends);
    plan.columns = {planned(ends.source, ends), planned(ends.target, ends)};
    const auto first_text = [&](const PlannedColumn& end) {
      return printable(end.key_type ? end.key.value_or("") : columns_[end.number - 1].sample.at(0));
    };
    if (rows_ > 0) plan.first_edge = {first_text(plan.columns[0]), first_text(plan.columns[1])};
    // As in text, one set of vertices has names if either end has.
    const bool are_all_names =
        request_.build.ids == Ids::names ||
        (!has_two_sets_ &&
         stated_type(plan.columns[0]).has_value() != stated_type(plan.columns[1]).has_value() &&
         values.ids[0] == IdKind::name);
    for (const int side : {0, 1})
      plan.as_names.at(side) = are_all_names || request_.named_ends.at(side);
    plan.has_weights = values.weight >= 0;
    if (plan.has_weights) {
      const bool is_whole = stated_type(plan.columns.emplace_back(planned(values.weight, ends))) ==
                            AttributeType::int64;
      if (!plan.weight_type && !keeps_types_)
        plan.weight_type = is_whole ? ElementType::int64 : ElementType::float64;
    } else if (plan.weight_type && !keeps_types_) {
      throw DataError(
          "`.weight_type` was given but no weights are read; name their column with `.weight`");
    }
    if (values.direction >= 0) plan.direction = planned(values.direction, ends);
    const std::optional weight_type =
        plan.has_weights ? std::optional(request_.read.weight_type.value_or(ElementType::float64))
                         : std::nullopt;
    for (const text::AttributeRule& rule :
         text::choose_attributes(reading, values, request_, weight_type)) {
      PlannedColumn& column = plan.columns.emplace_back(planned(rule.column, ends));
      // Digits that would be a category in text keep their zeros in a folder's name too.
      if (column.key_type && rule.type == AttributeType::category)
        column.key_type = key_types_[column.name] = ElementType::uint8;
      column.attribute = rule.key.name;
      column.is_tested = rule.key.role == Role::tested;
      column.is_type_given = rule.is_type_given;
      column.zone = rule.zone;
      column.type =
          attribute_types_.try_emplace(rule.key.name, type_for(rule, column)).first->second;
    }
  }

  [[nodiscard]] text::Fields names() const {
    text::Fields names(columns_.size());
    std::ranges::transform(columns_, names.begin(), &Candidate::name);
    return names;
  }

  [[nodiscard]] std::optional<int> find(const std::string& name) const {
    const auto found = std::ranges::find(columns_, name, &Candidate::name);
    return found != columns_.end() ? std::optional<int>(found - columns_.begin()) : std::nullopt;
  }

  void list_columns(const Table& table, const ParquetPart& part) try {
    using nlohmann::json;
    const json pandas = table.pandas.empty() ? json::object() : json::parse(table.pandas);
    const json levels = pandas.value("index_columns", json::array());
    const auto is_level = [&](const std::string& name) {
      return std::count(levels.begin(), levels.end(), name) > 0;
    };
    const auto is_hidden = [&](const TypedColumn& field) {
      return is_level(field.name) && field.name.starts_with("__index_level_");
    };
    const auto hidden = std::ranges::count_if(table.fields, is_hidden);
    const bool needs_index =
        hidden >= 2 && std::ssize(table.fields) + std::ssize(part.keys) - hidden < 2;
    columns_.clear();
    // An index that has no name comes last, so that it moves no column's number.
    std::vector<Candidate> last;
    for (const TypedColumn& field : table.fields) {
      const bool is_unnamed =
          field.name.starts_with("__index_level_") || field.name == "__null_dask_index__";
      const Origin named = is_level(field.name) ? Origin::index : Origin::stored;
      (is_hidden(field) && !needs_index ? last : columns_)
          .push_back({field.name, is_unnamed ? Origin::unnamed_index : named, {}, &field});
    }
    for (const json& level : levels) {
      if (!level.is_object() || level.at("name").is_null()) continue;
      const std::string name =
          level["name"].is_string() ? level["name"].get<std::string>() : level["name"].dump();
      const std::array<std::int64_t, 2> range{level.at("start"), level.at("step")};
      const int128 past =
          (int128{rows_} * range[1]) + range[0] - level.at("stop").get<std::int64_t>();
      const bool has_all_rows =
          range[1] > 0 ? past >= 0 && past < range[1] : past <= 0 && past > range[1];
      if (has_all_rows && !find(name) && !keys_.contains(name))
        columns_.push_back({name, Origin::index, {.range = range}});
    }
    for (const auto& [name, value] : part.keys) {
      if (!find(name)) columns_.push_back({name, Origin::key, {.key = value}});
    }
    columns_.insert(columns_.end(), last.begin(), last.end());
    for (int place = 0; const json& written : pandas.value("columns", json::array())) {
      const json& name = written.value("field_name", written.at("name"));
      const std::optional<int> at = name.is_string() ? find(name) : std::nullopt;
      if (!at) continue;
      columns_[*at].written_at = place++;
      columns_[*at].written_as =
          written.value("pandas_type", json()).dump() + written.value("numpy_type", json()).dump();
    }
  } catch (const nlohmann::json::exception&) {
    throw DataError("what pandas has recorded of it is damaged; write it again");
  }

  void take_sample(const Table& table) {
    // A later file is matched to the first, which takes few rows. As in text, wide rows make the
    // sample shorter.
    const std::int64_t rows =
        std::min(rows_, std::clamp<std::int64_t>(
                            kCellsSampled / std::max<std::int64_t>(std::ssize(columns_), 1), 8,
                            request_.earlier ? 16 : static_cast<std::int64_t>(text::kSampleRows)));
    for (Candidate& column : columns_) {
      if (column.field != nullptr && column.field->kind != ValueKind::unsupported &&
          std::ranges::count(columns_, column.name, &Candidate::name) == 1)
        column.sample = top_texts(table, column.name, rows);
      column.sample.resize(rows);
      for (std::int64_t row = 0; std::string& field : column.sample) {
        if (const auto& range = column.planned.range)
          field = std::to_string((*range)[0] + (row * (*range)[1]));
        // One file has only one value of a key, which would make it look like no end.
        if (column.origin == Origin::key && !keys_[column.name].empty())
          field = keys_[column.name][row % keys_[column.name].size()];
        ++row;
      }
    }
  }

  static bool is_index(const Candidate& column) {
    return column.origin == Origin::index || column.origin == Origin::unnamed_index;
  }

  /// An index may have stood before the other columns or after them. So may a key, unless pandas
  /// has recorded its place.
  [[nodiscard]] std::vector<std::vector<int>> possible_orders() const {
    const auto places_by = [&](const auto& rank) {
      std::vector<int> order(columns_.size());
      std::iota(order.begin(), order.end(), 0);
      std::ranges::stable_sort(order, {}, [&](int at) { return rank(columns_[at]); });
      std::vector<int> places(order.size());
      for (int place = 0; const int at : order) places[at] = place++;
      return places;
    };
    const auto place_of = [](const Candidate& column, int unrecorded) {
      return column.written_at.value_or(column.origin == Origin::key ? unrecorded : 0);
    };
    return {places_by([&](const Candidate& column) {
              return is_index(column) ? INT32_MAX : place_of(column, INT32_MAX - 1);
            }),
            places_by([&](const Candidate& column) {
              return is_index(column) ? -2 : place_of(column, -1);
            })};
  }

  [[nodiscard]] std::shared_ptr<const text::SplitSample> sample() const {
    const auto sample = std::make_shared<text::SplitSample>();
    sample->is_table = true;
    sample->rows.resize(1 + (columns_.empty() ? 0 : columns_[0].sample.size()));
    sample->is_whole = std::ssize(sample->rows) == rows_ + 1;
    for (const Candidate& column : columns_) {
      const bool is_asked_for = request_.read.source == Column(column.name) ||
                                request_.read.target == Column(column.name) ||
                                request_.read.weight == Column(column.name);
      const std::string_view name = column.origin == Origin::unnamed_index && !is_asked_for
                                        ? ""
                                        : std::string_view(column.name);
      for (std::size_t row = 0; row < sample->rows.size(); ++row)
        sample->rows[row].width.add(
            !sample->rows[row]
                 .cells.emplace_back(row == 0 ? name : column.sample[row - 1])
                 .empty() ||
            row == 0);
      sample->is_loose.push_back(column.origin != Origin::stored ||
                                 column.field->kind == ValueKind::unsupported);
    }
    if (std::ranges::count(columns_, Origin::stored, &Candidate::origin) < std::ssize(columns_))
      sample->orders = possible_orders();
    return sample;
  }

  /// A folder's name has no type, so the values in all of them and the other end tell it.
  ElementType key_type(int at, const text::Ends& ends) {
    const Candidate& column = columns_[at];
    const std::vector<std::string>& values = keys_[column.name];
    // No writer spells an integer as 007.
    const auto are_names = [&](const Candidate& key) {
      const Pattern integer(R"(^(0|-?[1-9]\d{0,18}|1\d{19})$)");
      return !std::ranges::all_of(keys_[key.name],
                                  [&](const std::string& value) { return integer.is_in(value); });
    };
    if (at == ends.source || at == ends.target) {
      const Candidate& other = columns_[ends.source + ends.target - at];
      bool is_text = other.field != nullptr && other.field->kind == ValueKind::text;
      if (has_two_sets_ || other.origin == Origin::key)
        is_text = are_names(column) || (!has_two_sets_ && are_names(other));
      if (is_text || request_.build.ids == Ids::names) return ElementType::uint8;
    }
    if (Pattern("str|unicode").is_in(column.written_as)) return ElementType::uint8;
    const bool may_be_whole = column.written_as.find("float") == std::string::npos;
    if (may_be_whole && are_all<std::int64_t>(values)) return ElementType::int64;
    if (may_be_whole && are_all<std::uint64_t>(values)) return ElementType::uint64;
    return are_all<double>(values) ? ElementType::float64 : ElementType::uint8;
  }

  /// Returns the type that a file's column is widened to, and nothing for text.
  [[nodiscard]] std::optional<AttributeType> stated_type(const PlannedColumn& planned) const {
    const TypedColumn* const field = columns_[planned.number - 1].field;
    if (field != nullptr &&
        (field->codes || (field->kind != ValueKind::time && field->is_temporal) ||
         field->kind == ValueKind::boolean))
      return AttributeType::category;
    if (field != nullptr && field->kind == ValueKind::time) return AttributeType::time;
    if (field != nullptr && field->kind == ValueKind::decimal)
      return field->is_whole ? AttributeType::int64 : AttributeType::float64;
    const ElementType type = field != nullptr ? field->values.values.type()
                                              : planned.key_type.value_or(ElementType::int64);
    if (type == ElementType::uint8) return std::nullopt;
    return is_integer(type) || type == ElementType::uint64 ? AttributeType::int64
                                                           : AttributeType::float64;
  }

  /// Digits that were stored as text stay text, so that 007 keeps its zeros.
  [[nodiscard]] std::optional<AttributeType> type_for(const text::AttributeRule& rule,
                                                      const PlannedColumn& planned) const {
    const bool is_time = rule.type == AttributeType::time;
    if (rule.is_type_given || (keeps_types_ && is_time)) return rule.type;
    if (keeps_types_) return std::nullopt;
    return stated_type(planned).value_or(is_time ? AttributeType::time : AttributeType::category);
  }

  text::Request request_;
  KeyValues keys_;
  bool keeps_types_;
  bool has_two_sets_ = false;
  std::vector<Candidate> columns_;
  std::int64_t rows_ = 0;
  std::map<std::string, ElementType> key_types_;
  std::map<std::string, std::optional<AttributeType>> attribute_types_;
};

}  // namespace

TablePlan plan_table(const Table& table, const text::Request& request) {
  return TablePlanner(request, {}, true).plan(table, {});
}

std::vector<PlannedFile> plan_parquet(const Paths& inputs, const text::Request& request) {
  const ReadOptions& read = request.read;
  const std::vector<ParquetPart> parts = parquet_parts(inputs);
  if (parts.empty()) return {};
  // A graph that grows may have recorded such options for its text.
  if ((!request.grows && (read.header || read.skip_rows > 0 || read.delimiter)) || read.member ||
      (read.input_format != InputFormat::automatic && read.input_format != InputFormat::matrix)) {
    throw UsageError(
        "each of `.header`, `.skip_rows`, `.delimiter`, `.input_format` and `.member` is for text, "
        "and the input is Parquet");
  }
  KeyValues keys;
  for (const ParquetPart& part : parts) {
    for (const auto& [name, value] : part.keys) {
      if (value && std::ranges::count(keys[name], *value) == 0) keys[name].push_back(*value);
    }
  }
  TablePlanner planner(request, keys, false);
  std::vector<PlannedFile> files;
  // A table may have thousands of parts, and sampling each would take longer than reading them.
  std::shared_ptr<const parquet::ParquetFile> sampled;
  std::size_t place = 0;
  const auto add = [&](const ParquetPart& part, bool even_if_empty) {
    in_file(part.path, [&] {
      const auto file = std::make_shared<const parquet::ParquetFile>(part.path);
      const Table table = parquet::table_of(file);
      if (!even_if_empty && std::reduce(table.group_rows.begin(), table.group_rows.end()) == 0)
        return files.push_back({part.path, part.input});
      std::optional<TablePlan> plan;
      if (sampled && sampled->fields == file->fields && sampled->pandas == file->pandas)
        plan = carried_over(files[place], parts[place], table, part);
      if (!plan) std::tie(sampled, place) = std::pair(file, files.size());
      files.push_back({part.path, part.input, plan ? *plan : planner.plan(table, part)});
    });
  };
  for (const ParquetPart& part : parts) add(part, false);
  const auto has_plan = [](const PlannedFile& file) { return !file.plan.columns.empty(); };
  // A table with no rows must still suit the options.
  if (std::ranges::none_of(files, has_plan)) {
    add(parts.front(), true);
    files.front() = files.back();
    files.pop_back();
  }
  if (parts.size() > 1 && std::ranges::any_of(files, [](const PlannedFile& file) {
        return file.plan.form == text::Form::matrix;
      }))
    throw DataError(parts.front().path, "it is part of a matrix; write the matrix as one file");
  return files;
}

}  // namespace csrforge
