// Options by the names and spellings of the command's flags.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <regex>
#include <utility>

#include "core/messages.hpp"
#include "core/whole_number.hpp"
#include "csrforge/convert.hpp"
#include "csrforge/detail/front_ends.hpp"
#include "formats/format.hpp"
#include "graph/attributes.hpp"

namespace csrforge {
namespace {

struct Value {
  std::string_view name;
  std::string_view text;

  [[noreturn]] void refuse(std::string_view takes, std::string_view hint = {}) const {
    std::string field(name);
    std::ranges::replace(field, '-', '_');
    throw UsageError(fmt::format("`.{}` takes {}, not {}{}", field, takes, excerpt(text), hint));
  }

  /// Each of the `names` stands at the place of its enumerator.
  template <class Enum>
  void choose(Enum& choice, const std::vector<std::string_view>& names,
              std::string_view between = " or ") const {
    const auto found = std::ranges::find(names, text);
    if (found == names.end())
      refuse(fmt::format("{}", fmt::join(names, between)),
             suggestion(text, {names.begin(), names.end()}));
    choice = static_cast<Enum>(found - names.begin());
  }

  [[nodiscard]] bool truth() const {
    bool is_true = false;
    choose(is_true, {"false", "true"});
    return is_true;
  }

  template <class Integer>
  [[nodiscard]] Integer integer(Integer least,
                                Integer most = std::numeric_limits<Integer>::max()) const {
    const std::optional<std::int64_t> value = whole_number(text);
    if (!value || *value < least || *value > most)
      refuse(fmt::format("a whole number from {} to {}", least, most));
    return static_cast<Integer>(*value);
  }

  [[nodiscard]] Column column() const {
    return whole_number(text) ? Column(integer(1)) : Column(std::string(text));
  }

  /// Reads `[NAME=]COLUMN[:TYPE]`.
  [[nodiscard]] AttributeColumn attribute() const {
    AttributeColumn result;
    std::string_view rest = text;
    if (const std::size_t colon = rest.rfind(':'); colon != std::string_view::npos) {
      const std::vector<std::string_view>& types = attribute_type_names();
      const auto found = std::ranges::find(types, rest.substr(colon + 1));
      if (found == types.end())
        refuse(fmt::format("[NAME=]COLUMN[:TYPE] with one of {} as TYPE", fmt::join(types, ", ")));
      result.type = static_cast<AttributeType>(found - types.begin());
      rest = rest.substr(0, colon);
    }
    if (const std::size_t sign = rest.find('='); sign != std::string_view::npos) {
      result.name = rest.substr(0, sign);
      rest = sign > 0 ? rest.substr(sign + 1) : "";
    }
    if (rest.empty()) refuse("[NAME=]COLUMN[:TYPE]");
    result.column = Value{name, rest}.column();
    return result;
  }

  [[nodiscard]] char delimiter() const {
    if (text == "tab" || text == "\\t") return '\t';
    if (text.size() != 1) refuse("one ASCII character or 'tab'");
    return text.front();
  }

  /// Reads a size such as `512M`, `1.5G` or `8GiB`.
  [[nodiscard]] std::size_t bytes() const {
    std::match_results<std::string_view::const_iterator> parts;
    if (text.size() < 24 &&
        std::regex_match(text.begin(), text.end(), parts,
                         std::regex(R"((\d+\.?\d*) ?(?:([KMGT])i?)?B?)", std::regex::icase))) {
      double amount = 0;
      std::from_chars(parts[1].first, parts[1].second, amount);
      const auto power =
          parts[2].matched
              ? std::string_view(" KMGT").find(static_cast<char>(std::toupper(*parts[2].first)))
              : 0;
      return static_cast<std::size_t>(
          std::min(std::ldexp(amount, 10 * static_cast<int>(power)), 0x1p60));
    }
    refuse("a size such as 512M or 8G");
  }

  [[nodiscard]] Shape shape() const {
    const std::size_t cross = text.find('x');
    const std::int64_t sources = whole_number(text.substr(0, cross)).value_or(-1);
    const std::int64_t destinations = cross == std::string_view::npos
                                          ? sources
                                          : whole_number(text.substr(cross + 1)).value_or(-1);
    if (sources < 0 || destinations < 0) refuse("a count N, or NxM for sources and destinations");
    return {sources, destinations};
  }

  [[nodiscard]] WeightRange weight_range() const {
    const std::size_t colon = std::min(text.find(':'), text.size());
    const auto end_in = [&](std::string_view digits) {
      const std::optional<std::int64_t> value = whole_number(digits);
      if (!value || !std::in_range<std::int32_t>(*value))
        refuse("LOW:HIGH, two whole numbers that fit int32");
      return static_cast<std::int32_t>(*value);
    };
    return {end_in(text.substr(0, colon)), end_in(text.substr(std::min(colon + 1, text.size())))};
  }
};

bool set_reading(ReadOptions& options, const Value& value) {
  const auto& [name, text] = value;
  if (name == "input-format") {
    value.choose(options.input_format, input_format_names());
  } else if (name == "base") {
    options.base = value.integer(0, 1);
  } else if (name == "source" || name == "target") {
    (name == "source" ? options.source : options.target) = value.column();
  } else if (name == "weight") {
    options.drop_weights = text == "none";
    options.weight = options.drop_weights ? std::nullopt : std::optional(value.column());
  } else if (name == "weight-type") {
    options.weight_type.reset();
    if (text != "auto")
      value.choose(options.weight_type.emplace(), {"int32", "int64", "float32", "float64"});
  } else if (name == "labels") {
    options.labels = text;
  } else if (name == "source-labels" || name == "destination-labels") {
    (name == "source-labels" ? options.source_labels : options.destination_labels) =
        std::filesystem::path(text);
  } else if (name == "member") {
    options.member = text;
  } else if (name == "attribute") {
    options.attributes.push_back(value.attribute());
  } else if (name == "header" || name == "no-header") {
    options.header = value.truth() == (name == "header");
  } else if (name == "skip-rows") {
    options.skip_rows = value.integer(std::int64_t{0});
  } else if (name == "delimiter") {
    options.delimiter = value.delimiter();
  } else {
    return false;
  }
  return true;
}

bool set_building(BuildOptions& options, const Value& value) {
  const std::map<std::string_view, bool*> switches{
      {"edge-ids", &options.edge_ids},
      {"bipartite", &options.bipartite},
      {"symmetrize", &options.symmetrize},
      {"drop-self-loops", &options.drop_self_loops},
      {"largest-component", &options.largest_component}};
  if (const auto found = switches.find(value.name); found != switches.end()) {
    *found->second = value.truth();
  } else if (value.name == "rows") {
    value.choose(options.rows.emplace(), {"destination", "source"});
  } else if (value.name == "order") {
    value.choose(options.order.emplace(), {"sorted", "input"});
  } else if (value.name == "order-by") {
    options.order_by = value.text;
  } else if (value.name == "where") {
    options.where.emplace_back(value.text);
  } else if (value.name == "min-degree") {
    options.min_degree = value.shape();
  } else if (value.name == "random-weights") {
    options.random_weights = value.weight_range();
  } else if (value.name == "reorder") {
    value.choose(options.reorder.emplace(), {"degree", "random"});
  } else if (value.name == "seed") {
    options.seed = value.integer(std::int64_t{0});
  } else if (value.name == "index-width") {
    value.choose(options.index_width, {"auto", "32", "64"});
  } else if (value.name == "vertices") {
    options.vertices = value.shape();
  } else if (value.name == "ids") {
    value.choose(options.ids.emplace(), {"auto", "keep", "compact", "names"});
  } else if (value.name == "duplicates") {
    value.choose(options.duplicates.emplace(),
                 {"keep", "first", "last", "sum", "min", "max", "mean"});
  } else {
    return false;
  }
  return true;
}

bool set_resource(Resources& resources, const Value& value) {
  if (value.name == "device") {
    resources.device =
        value.text == "auto" ? std::nullopt : std::optional(Device::parse(value.text));
  } else if (value.name == "threads") {
    resources.threads = value.integer(0, 1024);
  } else if (value.name == "memory-limit") {
    resources.memory_limit = value.bytes();
  } else if (value.name == "device-memory-limit") {
    resources.device_memory_limit = value.bytes();
  } else if (value.name == "temp-dir") {
    resources.temp_dir = value.text;
  } else {
    return false;
  }
  return true;
}

}  // namespace

void detail::set_option(ConvertOptions& options, std::string_view name, std::string_view text) {
  const Value value{name, text};
  if (name == "output-format") {
    value.choose(options.output_format, output_format_names(), ", ");
  } else if (name == "exact-labels") {
    options.exact_labels = value.truth();
  } else if (!set_reading(options.read, value) && !set_building(options.build, value) &&
             !set_resource(options.resources, value)) {
    throw UsageError(fmt::format("{} is no option", excerpt(name)));
  }
}

}  // namespace csrforge
