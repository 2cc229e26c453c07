// A new option is a field of ConvertOptions, a row here, and the code that uses the field.

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "core/messages.hpp"
#include "core/words.hpp"
#include "formats/format.hpp"
#include "options/values.hpp"

namespace csrforge {
namespace {

using C = ConvertOptions;
using R = ReadOptions;
using B = BuildOptions;
using V = OptionValue;

auto& field_of(auto& options, auto C::* field) { return options.*field; }
auto& field_of(auto& options, auto R::* field) { return options.read.*field; }
auto& field_of(auto& options, auto B::* field) { return options.build.*field; }
auto& field_of(auto& options, auto Resources::* field) { return options.resources.*field; }

using Texts = std::vector<std::string>;

template <class Value>
std::string text_of(const Value& value, const Option& option) {
  if constexpr (requires { value.has_value(); }) {
    return value ? text_of(*value, option) : "";
  } else if constexpr (std::is_enum_v<Value>) {
    return std::string(option.choices.at(static_cast<std::size_t>(value)));
  } else if constexpr (std::is_same_v<Value, Column>) {
    return std::visit([](const auto& column) { return fmt::to_string(column); }, value);
  } else if constexpr (std::is_same_v<Value, Shape>) {
    return fmt::format("{}x{}", value.sources, value.destinations);
  } else if constexpr (std::is_same_v<Value, WeightRange>) {
    return fmt::format("{}:{}", value.low, value.high);
  } else {
    return fmt::format("{}", value);
  }
}

template <auto Field>
Texts texts_of(const C& options, const Option& option) {
  static const C defaults;
  const auto& field = field_of(options, Field);
  return field == field_of(defaults, Field) ? Texts{} : Texts{text_of(field, option)};
}

template <class Number>
void assign(Number& field, std::int64_t value) {
  field = static_cast<Number>(value);
}
template <class Number>
void assign(std::optional<Number>& field, std::int64_t value) {
  assign(field.emplace(), value);
}

template <auto Field, Kind Holds, auto Parse>
Binding parsed() {
  return {Holds, [](C& options, const V& value) { field_of(options, Field) = (value.*Parse)(); },
          false, texts_of<Field>};
}

template <auto Field>
Binding flag() {
  return parsed<Field, Kind::flag, &V::truth>();
}

template <auto Field, Kind Holds>
Binding words() {
  return {Holds,
          [](C& options, const V& value) { field_of(options, Field) = std::string(value.text); }};
}

template <auto Field>
Binding choice() {
  return {Kind::choice,
          [](C& options, const V& value) { assign(field_of(options, Field), value.choice()); },
          false, texts_of<Field>};
}

template <auto Field, std::int64_t Most = std::numeric_limits<std::int64_t>::max()>
Binding count() {
  return {
      Kind::integer,
      [](C& options, const V& value) { assign(field_of(options, Field), value.integer(0, Most)); },
      false, texts_of<Field>};
}

void set_weight(C& options, const V& value) {
  options.read.drop_weights = value.text == "none";
  options.read.weight = value.text == "none" ? std::nullopt : std::optional(value.column());
}

Texts get_weight(const C& options, const Option& option) {
  return options.read.drop_weights ? Texts{"none"} : texts_of<&R::weight>(options, option);
}

Texts get_weight_type(const C& options, const Option& /*option*/) {
  return options.read.weight_type ? Texts{std::string(name_of(*options.read.weight_type))}
                                  : Texts{};
}

Texts get_attributes(const C& options, const Option& option) {
  Texts texts;
  for (const auto& [column, name, type] : options.read.attributes)
    texts.push_back(fmt::format("{}{}{}{}{}", name, name.empty() ? "" : "=",
                                text_of(column, option), type ? ":" : "",
                                type ? name_of(*type) : ""));
  return texts;
}

Texts get_tests(const C& options, const Option& /*option*/) { return options.build.where; }

void set_weight_type(C& options, const V& value) {
  options.read.weight_type.reset();
  if (value.choice() > 0) assign(options.read.weight_type, value.choice() - 1);
}

void set_device(C& options, const V& value) {
  options.resources.device =
      value.text == "auto" ? std::nullopt : std::optional(Device::parse(value.text));
}

/// Sets the field of the switch whose name lacks the `no-`.
template <auto Field>
void set_opposite(C& options, const V& value) {
  if (field_of(options, Field) == value.truth()) {
    throw UsageError(
        fmt::format("`.{0}` and `.no_{0}` contradict each other", value.option.name.substr(3)));
  }
  field_of(options, Field) = !value.truth();
}

void set_no_symmetrize(C& options, const V& value) {
  if (value.truth()) set_opposite<&B::symmetrize>(options, value);
  options.read.no_symmetrize = value.truth();
}

void set_no_bipartite(C& options, const V& value) {
  if (value.truth()) set_opposite<&B::bipartite>(options, value);
}

void add_attribute(C& options, const V& value) {
  options.read.attributes.push_back(value.attribute());
}
void add_vertex_attribute(C& options, const V& value) {
  options.read.vertex_attributes.push_back(value.attribute());
}

void add_test(C& options, const V& value) { options.build.where.emplace_back(value.text); }

}  // namespace

// NOLINTNEXTLINE(readability-function-size): one table
const std::vector<Option>& option_table() {
  using enum Group;
  static const std::vector<Option> table{
      {"output-format", output, Scope::output, choice<&C::output_format>(), "FORMAT",
       "whatever the extension is", output_format_names()},
      {"exact-labels", output, Scope::output, flag<&C::exact_labels>(), "",
       "in CSV and TSV, put no ' before a name that a spreadsheet would run"},
      {"shards", output, Scope::output, count<&C::shards, 99999>(), "N",
       "write a folder of at most N shards, with about equal edges"},
      {"offset-width",
       output,
       Scope::output,
       choice<&C::offset_width>(),
       "BITS",
       "for the format arrays; by default as --index-width",
       {"auto", "32", "64"}},
      {"source", input, Scope::tables, parsed<&R::source, Kind::column, &V::column>(), "COLUMN",
       "the column of sources: a number from 1, or a header name"},
      {"target", input, Scope::tables, parsed<&R::target, Kind::column, &V::column>(), "COLUMN",
       "the column of destinations"},
      {"weight",
       input,
       Scope::tables,
       {Kind::column, set_weight, false, get_weight},
       "COLUMN",
       "the column of weights; none drops them in any format"},
      {"weight-type",
       input,
       Scope::arrays,
       {Kind::object, set_weight_type, false, get_weight_type},
       "TYPE",
       "how weights are stored",
       {"auto", "int32", "int64", "float32", "float64"}},
      {"attribute",
       input,
       Scope::files,
       {Kind::column, add_attribute, true, get_attributes},
       "[NAME=]COLUMN[:TYPE]",
       "keep a further column, as int32, int64, float32, float64, time or category; all keeps "
       "every one"},
      {"where",
       input,
       Scope::graph,
       {Kind::text, add_test, true, get_tests},
       "'COLUMN OP VALUE'",
       "keep only the edges that pass. OP is <, <=, >, >=, == or !="},
      {"missing-ends",
       input,
       Scope::arrays,
       choice<&B::missing_ends>(),
       "POLICY",
       "what becomes of a row that lacks its source or its target",
       {"error", "skip"}},
      {"header", input, Scope::files, flag<&R::header>(), "", "the first row is a header"},
      {"no-header",
       input,
       Scope::files,
       {Kind::flag, set_opposite<&R::header>},
       "",
       "the first row is an edge"},
      {"skip-rows", input, Scope::files, count<&R::skip_rows>(), "N",
       "pass over the first N lines of each input"},
      {"delimiter", input, Scope::files, parsed<&R::delimiter, Kind::text, &V::delimiter>(), "C",
       "one character; 'tab' for a tab, ' ' for any run of blanks"},
      {"input-format", input, Scope::files, choice<&R::input_format>(), "FORMAT",
       "int32 and int64 are raw pairs", input_format_names()},
      {"member", input, Scope::files, words<&R::member, Kind::text>(), "PATH",
       "the file to read from a tar or zip archive"},
      {"edge-type", input, Scope::files, words<&R::edge_type, Kind::text>(), "SOURCE:NAME:TARGET",
       "the relation to take from a typed graph"},

      {"ids",
       vertices,
       Scope::graph,
       choice<&B::ids>(),
       "MODE",
       "keep makes an id its vertex number; compact and names number the distinct integers or "
       "strings",
       {"auto", "keep", "compact", "names"}},
      {"base", vertices, Scope::arrays, count<&R::base, 1>(), "0|1",
       "the smallest id (default: 0, unless the input counts its vertices from 1)"},
      {"vertices", vertices, Scope::graph, parsed<&B::vertices, Kind::shape, &V::shape>(), "N|NxM",
       "the vertex count, or sources x destinations"},
      {"bipartite", vertices, Scope::arrays, flag<&B::bipartite>(), "",
       "sources and destinations are separate sets"},
      {"no-bipartite",
       vertices,
       Scope::arrays,
       {Kind::flag, set_no_bipartite},
       "",
       "they are one set, even if the columns are called users and items"},
      {"labels", vertices, Scope::arrays, words<&R::labels, Kind::labels>(), "FILE",
       "one label a line, line k for vertex k; or a .csr file's numbering"},
      {"source-labels", vertices, Scope::arrays, words<&R::source_labels, Kind::labels>(), "FILE",
       "the same for the sources of a bipartite graph"},
      {"destination-labels", vertices, Scope::arrays, words<&R::destination_labels, Kind::labels>(),
       "FILE", "and for its destinations"},
      {"vertex-table", vertices, Scope::arrays, words<&R::vertex_table, Kind::table>(), "FILE",
       "CSV or Parquet with a header, whose row k is vertex k"},
      {"vertex-id", vertices, Scope::arrays, parsed<&R::vertex_id, Kind::column, &V::column>(),
       "COLUMN", "its key (default: the column called id, or else the first)"},
      {"vertex-attribute",
       vertices,
       Scope::arrays,
       {Kind::column, add_vertex_attribute, true},
       "[NAME=]COLUMN[:TYPE]",
       "keep one of its columns, as --attribute does"},
      {"unknown",
       vertices,
       Scope::arrays,
       choice<&B::unknown>(),
       "POLICY",
       "what becomes of a vertex that the labels or that table lack",
       {"error", "skip", "append"}},
      {"symmetrize", cleaning, Scope::graph, flag<&B::symmetrize>(), "",
       "add the reverse of every edge, and merge the entries that are then equal"},
      {"no-symmetrize",
       cleaning,
       Scope::graph,
       {Kind::flag, set_no_symmetrize},
       "",
       "store each row as it is listed, even if the input says undirected"},
      {"drop-self-loops", cleaning, Scope::graph, flag<&B::drop_self_loops>(), "",
       "the vertex count does not change"},
      {"duplicates",
       cleaning,
       Scope::graph,
       choice<&B::duplicates>(),
       "POLICY",
       "what becomes of repeated edges",
       {"keep", "first", "last", "sum", "min", "max", "mean"}},
      {"min-degree", preparing, Scope::whole_graph,
       parsed<&B::min_degree, Kind::shape, &V::shape>(), "K|KxL",
       "keep the K-core; KxL sets the sources and the destinations apart"},
      {"largest-component", preparing, Scope::whole_graph, flag<&B::largest_component>(), "",
       "keep the component with the most vertices"},
      {"random-weights", preparing, Scope::whole_graph,
       parsed<&B::random_weights, Kind::range, &V::weight_range>(), "LOW:HIGH",
       "uniform int32 weights, the same in both directions"},
      {"reorder",
       preparing,
       Scope::whole_graph,
       choice<&B::reorder>(),
       "ORDER",
       "renumber the vertices by falling degree, at random, or by reverse Cuthill-McKee",
       {"degree", "random", "rcm"}},
      {"reorder-by", preparing, Scope::whole_graph, words<&B::reorder_by, Kind::labels>(), "FILE",
       "line k has the label or id of the vertex that becomes k"},
      {"order-by", preparing, Scope::graph, words<&B::order_by, Kind::text>(), "NAME",
       "each row ascends by that attribute, by weight, or by source.NAME of the vertices"},
      {"seed", preparing, Scope::graph, count<&B::seed>(), "N",
       "another number gives other random choices (default: 1)"},
      {"rows",
       layout,
       Scope::graph,
       choice<&B::rows>(),
       "END",
       "by default, row v lists the sources of the edges into v; with source, the destinations of "
       "the edges out of it",
       {"destination", "source"}},
      {"order",
       layout,
       Scope::graph,
       choice<&B::order>(),
       "ORDER",
       "inside a row; by default sorted, with ties in input order",
       {"sorted", "input"}},
      {"edge-ids", layout, Scope::graph, flag<&B::edge_ids>(), "",
       "store each edge's position in the input, from 0"},
      {"index-width",
       layout,
       Scope::graph,
       choice<&B::index_width>(),
       "BITS",
       "by default 32 where that fits",
       {"auto", "32", "64"}},
      {"device",
       resources,
       Scope::graph,
       {Kind::object, set_device},
       "DEVICE",
       "auto (default), cpu, cuda or cuda:N; cuda never falls back"},
      {"threads", resources, Scope::graph, count<&Resources::threads, 1024>(), "N",
       "CPU threads (default: one for each core)"},
      {"memory-limit", memory, Scope::limits,
       parsed<&Resources::memory_limit, Kind::size, &V::bytes>(), "SIZE",
       "of the host, such as 512M or 8G (default: what is free)"},
      {"device-memory-limit", memory, Scope::limits,
       parsed<&Resources::device_memory_limit, Kind::size, &V::bytes>(), "SIZE",
       "of the GPU (default: what is free)"},
      {"temp-dir", memory, Scope::limits, words<&Resources::temp_dir, Kind::path>(), "DIR",
       "for what fits neither (default: $TMPDIR, else /var/tmp)"},
  };
  return table;
}

OptionRecord spelled_options(const ConvertOptions& options,
                             std::span<const std::string_view> names) {
  OptionRecord record;
  static const std::unordered_map<std::string_view, const Option*> by_name = [] {
    std::unordered_map<std::string_view, const Option*> all;
    for (const Option& option : option_table()) all[option.name] = &option;
    return all;
  }();
  for (const std::string_view name : names) {
    const Option& option = *by_name.at(name);
    for (const std::string& text : option.binding.get(options, option))
      record[std::string(name)].push_back(escaped_bytes(text));
  }
  return record;
}

void set_option(ConvertOptions& options, std::string_view name, std::string_view text) {
  const auto option = std::ranges::find(option_table(), name, &Option::name);
  if (option == option_table().end())
    throw UsageError(fmt::format("{} is no option", excerpt(name)));
  option->binding.set(options, {*option, text});
}

}  // namespace csrforge
