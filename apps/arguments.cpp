#include "arguments.hpp"

#include <fmt/core.h>

#include <boost/program_options/parsers.hpp>
#include <charconv>
#include <iostream>

namespace csrforge::cli {

namespace po = boost::program_options;

po::value_semantic* takes(const char* placeholder) {
  return po::value<std::string>()->value_name(placeholder);
}

Flags flag_group(const char* heading) {
  constexpr unsigned kHelpWidth = 100;
  return {heading, kHelpWidth};
}

Flags layout_flags() {
  Flags flags = flag_group("Layout of the graph");
  auto add = flags.add_options();
  add("rows", takes("END"),
      "destination (default): row v lists the sources of the edges into v\n"
      "source: row v lists the destinations of the edges out of v");
  add("order", takes("ORDER"), "inside a row: sorted (default; ties in input order) or input");
  add("edge-ids", "store each edge's position in the input, from 0");
  add("index-width", takes("BITS"), "auto (default; 32 where it fits), 32 or 64");
  return flags;
}

Flags running_flags() {
  Flags flags = flag_group("Running");
  auto add = flags.add_options();
  add("device", takes("DEVICE"), "auto (default), cpu, cuda or cuda:N; cuda never falls back");
  add("threads", takes("N"), "CPU threads (default: one for each core)");
  add("json", "print the summary as JSON on standard output");
  add("timings", "print the time of each stage");
  add("quiet", "no summary and no progress bar; warnings still show");
  return flags;
}

std::optional<std::int64_t> to_integer(std::string_view text) {
  std::int64_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc{} && end == text.end() ? std::optional(value) : std::nullopt;
}

std::optional<Arguments> Arguments::parse(const Words& words, std::string_view usage,
                                          const Flags& flags) {
  Flags all;
  all.add(flags).add_options()("help,h", "");
  // An abbreviation that works today would become ambiguous when a flag is added.
  const int style = po::command_line_style::unix_style & ~po::command_line_style::allow_guessing;
  const po::parsed_options parsed = po::command_line_parser(words).options(all).style(style).run();
  Arguments arguments;
  po::store(parsed, arguments.values_);
  arguments.operands_ = po::collect_unrecognized(parsed.options, po::include_positional);
  if (!arguments.has("help")) return arguments;
  std::cout << usage << '\n' << flags;
  return std::nullopt;
}

std::optional<std::string> Arguments::text(const std::string& flag) const {
  return has(flag) ? std::optional(values_[flag].as<std::string>()) : std::nullopt;
}

std::optional<std::int64_t> Arguments::integer(const std::string& flag, std::int64_t least,
                                               std::int64_t most) const {
  const std::optional<std::string> given = text(flag);
  if (!given) return std::nullopt;
  const std::optional<std::int64_t> value = to_integer(*given);
  if (!value || *value < least || *value > most)
    refuse(flag, fmt::format("a whole number from {} to {}", least, most));
  return value;
}

void Arguments::refuse(const std::string& flag, std::string_view takes) const {
  throw UsageError(fmt::format("--{} takes {}, not '{}'", flag, takes, text(flag).value_or("")));
}

std::string Arguments::output() const {
  std::string path = text("output").value_or("");
  if (path.empty()) throw UsageError("no output was named; add -o OUTPUT");
  return path;
}

BuildOptions Arguments::layout() const {
  return {
      .rows = choice<Rows>("rows", {{"destination", Rows::destination}, {"source", Rows::source}}),
      .order = choice<Order>("order", {{"sorted", Order::sorted}, {"input", Order::input}}),
      .index_width = choice<IndexWidth>("index-width", {{"auto", IndexWidth::automatic},
                                                        {"32", IndexWidth::bits32},
                                                        {"64", IndexWidth::bits64}}),
      .edge_ids = has("edge-ids"),
  };
}

std::optional<Device> Arguments::device() const {
  const std::string name = text("device").value_or("auto");
  return name == "auto" ? std::nullopt : std::optional(Device::parse(name));
}

int Arguments::threads() const { return static_cast<int>(integer("threads", 0, 1024).value_or(0)); }

}  // namespace csrforge::cli
