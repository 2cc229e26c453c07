// Ranking the readings. A clear winner is taken. Otherwise the options for the best few are
// offered, once each set of them has been seen to read the sample.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>

#include "core/messages.hpp"
#include "layout/column_names.hpp"
#include "layout/reading.hpp"
#include "layout/values.hpp"

namespace csrforge::text {
namespace {

/// A winner is clear if it is some four times as likely as any reading that gives another graph.
constexpr double kClearLead = 1.4;
/// A reading further behind than this is not offered.
constexpr double kPlausibleGap = 7;
constexpr std::size_t kMostTops = 4;
constexpr std::size_t kMostOffers = 3;

/// The best reading comes first, and no two give the same graph.
using Ranking = std::vector<Reading>;
using Ranker = std::function<Ranking(const Request&)>;

bool give_same_graph(const Reading& one, const Reading& other) {
  if (one.form != other.form || one.first_line() != other.first_line()) return false;
  if (one.sample == other.sample && one.ends == other.ends) return true;
  if (one.form != Form::edge) return true;
  const std::array own{&one.column(one.ends.source), &one.column(one.ends.target)};
  const std::array others{&other.column(other.ends.source), &other.column(other.ends.target)};
  if (own[0]->keys == others[0]->keys && own[1]->keys == others[1]->keys) return true;
  // A pair of ids may stand beside the pair of their names.
  const int shared = shared_values(*own[0], *own[1]);
  return one.sample == other.sample && !one.ends.has(other.ends.source) &&
         !one.ends.has(other.ends.target) && shared > 0 &&
         std::abs(shared - shared_values(*others[0], *others[1])) <= shared / 20 &&
         are_renamings(*own[0], *others[0]) && are_renamings(*own[1], *others[1]);
}

std::vector<Reading> list_readings(const std::shared_ptr<const SplitSample>& sample,
                                   const Request& request) {
  std::vector<Reading> tops = list_tops(sample, request);
  tops.resize(std::min(tops.size(), kMostTops));
  const double best = tops[0].score;
  std::vector<Reading> readings;
  for (Reading& top : tops) {
    if (top.score < best - kPlausibleGap) break;
    // Only a poor top counts against its separator.
    top.score -= std::max(best, 0.0);
    try {
      std::ranges::move(list_ends(top, request), std::back_inserter(readings));
    } catch (const Refusal&) {
      if (readings.empty()) throw;
    }
  }
  std::vector<Reading> others = list_other_forms(readings[0], request);
  if (request.read.input_format == InputFormat::matrix && !others.empty()) return others;
  for (Reading& other : others) other.score += readings[0].score;
  std::ranges::move(others, std::back_inserter(readings));
  return readings;
}

Ranking ranked(std::vector<Reading> readings) {
  std::ranges::stable_sort(readings, std::greater{}, &Reading::score);
  Ranking ranking;
  for (const Reading& reading : readings) {
    if (reading.score < readings[0].score - kPlausibleGap) break;
    const auto same = std::ranges::find_if(
        ranking, [&](const Reading& better) { return give_same_graph(better, reading); });
    if (same == ranking.end()) {
      ranking.push_back(reading);
    } else if (same->sample == reading.sample && same->score - reading.score < 3 &&
               reading.ends.source < same->ends.source && reading.flaw.empty()) {
      same->ends = reading.ends;
    }
  }
  return ranking;
}

/// A table of vertices may have one column, whose names may hold any sign. So only its header
/// counts.
char separator_of_vertices(const Sample& sample, const Request& request) {
  const std::string extension = extension_of(request.filename);
  for (const auto& [separator, score] : likely_separators(sample)) {
    const std::vector<SampleRow> top = split_sample(sample, separator, 1).rows;
    if (!top.empty() && top[0].width.fields > 1 &&
        (separator != kBlanks || (extension != ".csv" && extension != ".tsv")))
      return separator;
  }
  return extension == ".tsv" ? '\t' : ',';
}

Ranking rank_text(Sample sample, const Request& request) {
  // Advice may skip lines that the sample still has.
  for (; sample.lines_before < request.read.skip_rows && !sample.text.empty();
       ++sample.lines_before) {
    const char* const end = sample.text.end();
    sample.text = {pass_line_end(find_line_end(sample.text.begin(), end), end), end};
  }
  const std::optional<char> settled =
      request.is_vertex_table ? separator_of_vertices(sample, request) : request.read.delimiter;
  const std::vector<ScoredSeparator> separators =
      settled ? std::vector<ScoredSeparator>{{*settled}} : likely_separators(sample);
  std::vector<Reading> readings;
  for (auto [separator, score] : separators) {
    try {
      std::vector<Reading> own =
          list_readings(std::make_shared<SplitSample>(split_sample(sample, separator)), request);
      if (const Reading& edges = own[0]; separators.size() > 1 && edges.form == Form::edge)
        score += 3 * affinity(edges.column(edges.ends.source), edges.column(edges.ends.target));
      for (Reading& reading : own) reading.score += score;
      std::ranges::move(own, std::back_inserter(readings));
    } catch (const Refusal&) {
      if (readings.empty()) throw;
    }
  }
  return ranked(std::move(readings));
}

bool is_clear(const Ranking& ranking) {
  return ranking[0].flaw.empty() &&
         (ranking.size() == 1 || ranking[0].score - ranking[1].score >= kClearLead);
}

/// Returns the reading that the options lead to, if it is clear and its rows have no fault.
std::optional<Reading> try_options(const Ranker& rank, const Request& request) try {
  const Ranking ranking = rank(request);
  if (is_clear(ranking) && !ranking[0].body().empty() && reads_sample(ranking[0], request))
    return ranking[0];
  return std::nullopt;
} catch (const Refusal&) {
  return std::nullopt;
}

/// Options that are added to a request, and their mentions.
struct Advice {
  Request request;
  std::vector<std::string> mentions{};

  void name_separator(char separator) {
    request.read.delimiter = separator;
    mentions.push_back(separator == '\t' ? "`.delimiter = '\\t'`"
                                         : fmt::format("`.delimiter = '{}'`", separator));
  }

  void name_form(const Reading& reading) {
    const bool is_matrix = reading.form == Form::matrix;
    request.read.input_format = is_matrix ? InputFormat::matrix : InputFormat::adjlist;
    mentions.push_back(
        fmt::format("`.input_format = InputFormat::{}`", is_matrix ? "matrix" : "adjlist"));
  }

  void skip_through(std::int64_t line) {
    request.read.skip_rows = line;
    mentions.push_back(fmt::format("`.skip_rows = {}`", line));
  }

  void name_top(const Reading& reading) {
    const SampleRows above = SampleRows(reading.sample->rows).first(reading.first_row);
    const bool has_header = reading.form != Form::list && !above.empty() && reading.header &&
                            reading.header->begin == above.back().begin &&
                            reading.names.size() == above.back().cells.size();
    if (const std::size_t skipped = above.size() - (has_header ? 1 : 0); skipped > 0)
      skip_through(above[skipped - 1].line);
    if (reading.form == Form::list || reading.counts.vertices) return;
    request.read.header = has_header;
    mentions.push_back(fmt::format("`.header = {}`", has_header));
    if (const int weight =
            has_header || !reading.header ? -1 : choose_values(reading, request).weight;
        weight >= 0) {
      request.read.weight = weight + 1;
      mentions.push_back(fmt::format("`.weight = {}`", weight + 1));
    }
  }

  void take_names() {
    if (request.keeps_ids()) return;
    request.build.ids = Ids::names;
    mentions.emplace_back("`.ids = Ids::names`");
  }

  void name_ends(const Ends& ends) {
    request.read.source = ends.source + 1;
    request.read.target = ends.target + 1;
    mentions.push_back(
        fmt::format("`.source = {}` and `.target = {}`", ends.source + 1, ends.target + 1));
  }
};

std::string describe_offer(const Reading& reading) {
  if (reading.form != Form::edge)
    return reading.form == Form::list ? "adjacency lists" : "a matrix";
  if (reading.body().empty()) return "no edges";
  const SampleRow& first = reading.body()[0];
  return fmt::format("the first edge {} -> {}", excerpt(first[reading.ends.source]),
                     excerpt(first[reading.ends.target]));
}

/// Returns the fewest options that are seen to give the reading, or nothing if none do.
std::optional<std::string> offer(const Reading& reading, const Ranker& rank,
                                 const Request& request) {
  enum Part : std::uint8_t { top = 1, ends = 2, separator = 4, names = 8 };
  for (const unsigned parts : {0, 1, 2, 4, 3, 5, 6, 7, 8, 9}) {
    if (reading.sample->is_table && (parts & (top | separator)) != 0) continue;
    Advice advice{request};
    if ((parts & separator) != 0 && reading.sample->separator != kDoubleColon)
      advice.name_separator(reading.sample->separator);
    if (reading.form != Form::edge) advice.name_form(reading);
    if ((parts & top) != 0) advice.name_top(reading);
    if ((parts & ends) != 0 && reading.form == Form::edge) advice.name_ends(reading.ends);
    if ((parts & names) != 0) advice.take_names();
    // The reader of adjacency lists takes its options as they are.
    const std::optional<Reading> tried =
        reading.form == Form::list ? std::optional(reading) : try_options(rank, advice.request);
    const bool is_spelled_out =
        reading.form != Form::list || reading.first_row == 0 || (parts & top) != 0;
    if (!advice.mentions.empty() && is_spelled_out && tried && tried->form == reading.form &&
        tried->first_line() == reading.first_line() &&
        describe_offer(*tried) == describe_offer(reading))
      return fmt::format("pass {} for {}", fmt::join(advice.mentions, ", "),
                         describe_offer(reading));
  }
  return std::nullopt;
}

/// Offers the signs that are too rare to be tried unasked.
std::optional<std::string> offer_separator(const Reading& best, const Ranker& rank,
                                           const Request& request) {
  for (const char sign : std::string_view("\t,;| :~^/=>&@!*")) {
    if (best.body().empty() || best.body()[0].text.find(sign) == std::string_view::npos) continue;
    Advice advice{request};
    advice.name_separator(sign);
    const std::optional<Reading> tried = try_options(rank, advice.request);
    if (tried && !tried->body().empty() && !tried->body()[0][0].ends_with('-') &&
        !tried->body()[0][1].empty())
      return fmt::format("pass {} for {}", advice.mentions[0], describe_offer(*tried));
  }
  return std::nullopt;
}

Reading choose(const Ranker& rank, const Request& request) {
  const Ranking ranking = rank(request);
  const Reading& best = ranking[0];
  if (is_clear(ranking)) return best;
  std::vector<std::string> remedies;
  for (const Reading& reading : ranking) {
    if (remedies.size() == kMostOffers || !best.remedy.empty()) break;
    const bool is_distant =
        best.score - reading.score >
        (remedies.size() > 1 && reading.form == Form::edge ? 2 : 3) * kClearLead;
    if (!reading.remedy.empty() || (is_distant && best.flaw.empty())) continue;
    if (const auto text = offer(reading, rank, request)) remedies.push_back(*text);
  }
  if (remedies.empty() && !best.sample->is_table && best.width() <= 2) {
    if (const auto text = offer_separator(best, rank, request)) remedies.push_back(*text);
  }
  if (!best.remedy.empty()) remedies.push_back(best.remedy);
  if (remedies.empty())
    remedies.emplace_back("write one edge a row, below the header source,target");
  const SampleRow& first = best.sample->rows[0];
  const std::string top = best.sample->is_table ? show_names(best.names) : excerpt(first.text);
  throw Refusal(
      fmt::format("{}; {}",
                  best.flaw.empty() ? top + " and the rows below it can be read in several ways"
                                    : best.flaw,
                  fmt::join(remedies, ", or ")),
      first.line);
}

}  // namespace

Reading choose_reading(const Sample& sample, const Request& request) {
  return choose([&](const Request& tried) { return rank_text(sample, tried); }, request);
}

Reading choose_reading(const std::shared_ptr<const SplitSample>& table, const Request& request) {
  return choose([&](const Request& tried) { return ranked(list_readings(table, tried)); }, request);
}

bool remedy_helps(const Sample& sample, Request request, std::string_view remedy) {
  const Ranker rank = [&](const Request& tried) { return rank_text(sample, tried); };
  const auto mentions = [&](std::string_view option) {
    return remedy.find(option) != std::string_view::npos;
  };
  if (mentions("InputFormat::adjlist"))
    return std::ranges::count(rank(request), Form::list, &Reading::form) > 0;
  if (const std::string_view skip = "`.skip_rows = "; mentions(skip)) {
    request.read.skip_rows =
        std::stoll(std::string(remedy.substr(remedy.find(skip) + skip.size())));
  } else if (mentions("InputFormat::edgelist")) {
    request.read.input_format = InputFormat::edgelist;
  } else if (mentions("Ids::names") && !request.keeps_ids()) {
    request.build.ids = Ids::names;
    request.ids.reset();
  } else if (mentions("`.drop_weights = true`")) {
    request.read.drop_weights = true;
    request.read.weight.reset();
  } else if (mentions("`.delimiter = ' '`")) {
    request.read.delimiter = kBlanks;
  } else {
    return true;
  }
  return try_options(rank, request).has_value();
}

}  // namespace csrforge::text
