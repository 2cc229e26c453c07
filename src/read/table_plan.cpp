// A table's columns are those stored, then any index that is a range, then its folders' keys. One
// look at all the files of a table matches their columns by name.
#include <fmt/core.h>

#include <map>
#include <nlohmann/json.hpp>
#include <numeric>

#include "core/messages.hpp"
#include "core/pattern.hpp"
#include "core/words.hpp"
#include "formats/parquet.hpp"
#include "layout/table_columns.hpp"
#include "read/tables.hpp"

namespace csrforge {
namespace {

using text::Origin;
/// Each key's distinct values in all the files.
using KeyValues = std::map<std::string, std::vector<std::string>>;

struct Candidate : text::SampledColumn {
  PlannedColumn planned{};
  /// Null unless the table stores the column.
  const TypedColumn* field = nullptr;
  /// The types that pandas has recorded.
  std::string written_as{};
};

template <class Number>
bool are_all(const std::vector<std::string>& values) {
  return std::ranges::all_of(values,
                             [](auto& value) { return text_as<Number>(value).has_value(); });
}

class TablePlanner {
 public:
  TablePlanner(const text::Request& request, KeyValues keys, bool keeps_types)
      : request_(request), keys_(std::move(keys)), keeps_types_(keeps_types) {}

  TablePlan plan(const Table& table, const ParquetPart& part) {
    rows_ = std::reduce(table.group_rows.begin(), table.group_rows.end());
    list_columns(table, part);
    const text::TableChoice choice = choose(table);
    if (choice.weight < 0 && request_.read.weight_type && !keeps_types_)
      throw DataError(
          "`.weight_type` was given but no weights are read; name their column with `.weight`");
    TablePlan plan{{},
                   choice.weight >= 0,
                   request_.read.weight_type,
                   request_.build.ids == Ids::names,
                   table.group_rows,
                   {},
                   choice.warnings};
    const auto add = [&](int at) -> PlannedColumn& {
      const Candidate& column = columns_.at(at);
      if (std::ranges::count(columns_, column.name, &Candidate::name) > 1)
        throw DataError(
            fmt::format("more than one column is called {}; rename one", excerpt(column.name)));
      PlannedColumn& planned = plan.columns.emplace_back(column.planned);
      planned.name = column.name;
      planned.number = at + 1;
      if (column.origin == Origin::key)
        planned.key_type = key_types_.try_emplace(column.name, key_type(at, choice)).first->second;
      return planned;
    };
    add(choice.source);
    add(choice.target);
    if (plan.has_weights) {
      const bool is_whole = stated_type(add(choice.weight)) == AttributeType::int64;
      if (!plan.weight_type && !keeps_types_)
        plan.weight_type = is_whole ? ElementType::int64 : ElementType::float64;
    }
    for (const text::AttributeRule& rule : choice.attributes) {
      PlannedColumn& planned = add(rule.column);
      planned.attribute = rule.key.name;
      planned.is_tested = rule.key.role == Role::tested;
      planned.type =
          attribute_types_.try_emplace(rule.key.name, type_for(rule, planned)).first->second;
    }
    for (int number = 1; number <= std::ssize(columns_); ++number) {
      if (std::ranges::count(plan.columns, number, &PlannedColumn::number) == 0)
        plan.unused_columns.push_back(number);
    }
    return plan;
  }

 private:
  [[nodiscard]] std::optional<int> find(const std::string& name, bool in_any_case = false) const {
    text::Fields names(columns_.size());
    std::ranges::transform(columns_, names.begin(), &Candidate::name);
    const std::vector<int> found = text::columns_called(names, name);
    return !found.empty() && (in_any_case || names[found[0]] == name) ? std::optional(found[0])
                                                                      : std::nullopt;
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
    const ReadOptions& read = request_.read;
    columns_.clear();
    for (const TypedColumn& field : table.fields) {
      const Column name = field.name;
      if (is_hidden(field) && !needs_index && name != read.source && name != read.target &&
          name != read.weight)
        continue;
      const bool is_unnamed =
          field.name.starts_with("__index_level_") || field.name == "__null_dask_index__";
      const Origin named = is_level(field.name) ? Origin::index : Origin::stored;
      columns_.push_back({{field.name, is_unnamed ? Origin::unnamed_index : named}, {}, &field});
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
        columns_.push_back({{name, Origin::index}, {.range = range}});
    }
    for (const auto& [name, value] : part.keys) {
      if (!find(name)) columns_.push_back({{name, Origin::key}, {.key = value}});
    }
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
    Scan scan{{}, 0, std::ssize(table.group_rows), text::kSampleRows};
    for (const Candidate& column : std::span(columns_).first(
             std::min<std::size_t>(columns_.size(), text::kProfiledColumns))) {
      if (column.field != nullptr && column.field->kind != ValueKind::unsupported &&
          std::ranges::count(columns_, column.name, &Candidate::name) == 1)
        scan.columns.push_back(column.name);
    }
    const TypedBatch top = rows_ > 0 ? table.scan(scan)().value_or(TypedBatch{}) : TypedBatch{};
    for (Candidate& column : columns_) {
      const auto stored = std::ranges::find(top.columns, column.name, &TypedColumn::name);
      for (std::int64_t row = 0; row < std::min(top.rows, scan.top_rows); ++row) {
        std::string& field = column.sample.emplace_back();
        if (const auto& range = column.planned.range)
          field = std::to_string((*range)[0] + (row * (*range)[1]));
        // Only the kind of a time matters to the rules.
        if (stored != top.columns.end())
          field = stored->is_temporal ? "1970-01-01" : text_at(*stored, row);
        // One file has only one value of a key, which would make it look like no end.
        if (column.origin == Origin::key && !keys_[column.name].empty())
          field = keys_[column.name][row % keys_[column.name].size()];
      }
    }
  }

  text::TableChoice choose(const Table& table) {
    std::string doubt;
    for (const text::Fields& used : decided_) {
      const std::optional<int> source = find(used[0], true);
      const std::optional<int> target = find(used[1], true);
      if (source && target) {
        text::Request request = request_;
        request.read.source = *source + 1;
        request.read.target = *target + 1;
        if (const auto weight = used.size() > 2 ? find(used[2], true) : std::nullopt)
          request.read.weight = *weight + 1;
        text::TableChoice choice =
            choose_table_columns({columns_.begin(), columns_.end()}, request);
        choice.warnings.clear();
        return choice;
      }
      if (source || target)
        doubt = fmt::format("an earlier file's ends are {} and {}, but it lacks one",
                            excerpt(used[0]), excerpt(used[1]));
    }
    take_sample(table);
    text::TableChoice choice = choose_table_columns({columns_.begin(), columns_.end()}, request_);
    text::Fields& used = decided_.emplace_back(
        text::Fields{columns_[choice.source].name, columns_[choice.target].name});
    if (choice.weight >= 0) used.push_back(columns_[choice.weight].name);
    if (!doubt.empty())
      choice.warnings.push_back(
          fmt::format("{}, so {} and {} were taken; name the files' columns alike", doubt,
                      excerpt(used[0]), excerpt(used[1])));
    return choice;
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
      if (request_.build.bipartite || other.origin == Origin::key)
        is_text = are_names(column) || (!request_.build.bipartite && are_names(other));
      if (is_text || request_.build.ids == Ids::names ||
          Pattern("str|unicode").is_in(column.written_as))
        return ElementType::uint8;
    }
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
    if (field != nullptr && field->kind == ValueKind::decimal) return AttributeType::float64;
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

  const text::Request& request_;
  KeyValues keys_;
  bool keeps_types_;
  std::vector<Candidate> columns_;
  std::int64_t rows_ = 0;
  /// The names of the ends and any weight, in each file whose columns were new.
  std::vector<text::Fields> decided_;
  std::map<std::string, ElementType> key_types_;
  std::map<std::string, std::optional<AttributeType>> attribute_types_;
};

}  // namespace

TablePlan plan_table(const Table& table, const ReadOptions& read, const BuildOptions& build) {
  const text::Request request{read, build};
  return TablePlanner(request, {}, true).plan(table, {});
}

std::vector<PlannedFile> plan_parquet(const Paths& inputs, const ReadOptions& read,
                                      const BuildOptions& build) {
  std::vector<std::string> warnings;
  const std::vector<ParquetPart> parts = parquet_parts(inputs, warnings);
  if (parts.empty()) return {};
  if (read.header || read.skip_rows > 0 || read.delimiter || read.member ||
      read.input_format != InputFormat::automatic) {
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
  const text::Request request{read, build};
  TablePlanner planner(request, keys, false);
  std::vector<PlannedFile> files;
  const auto add = [&](const ParquetPart& part, bool even_if_empty) {
    in_file(part.path, [&] {
      const Table table = parquet_library().open(part.path);
      if (!even_if_empty && std::reduce(table.group_rows.begin(), table.group_rows.end()) == 0)
        return files.push_back({part.path, part.input});
      files.push_back({part.path, part.input, planner.plan(table, part)});
      for (std::string& warning : files.back().plan.warnings)
        warning = located(part.path.string(), 0, warning);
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
  std::vector<std::string>& first = std::ranges::find_if(files, has_plan)->plan.warnings;
  first.insert(first.begin(), warnings.begin(), warnings.end());
  return files;
}

}  // namespace csrforge
