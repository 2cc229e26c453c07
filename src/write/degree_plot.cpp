// Drawing the degree distributions as SVG.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "csrforge/error.hpp"
#include "write/reports.hpp"

namespace csrforge {
namespace {

constexpr int kWidth = 900;
constexpr int kHeight = 450;
constexpr int kPanelWidth = 350;
constexpr int kPanelHeight = 300;
constexpr int kPanelTop = 88;
/// Keeps the points at 1 off the frame.
constexpr double kInset = 10;

std::string as_xml(std::string_view bytes) {
  constexpr std::size_t kLongest = 80;
  std::string xml;
  const std::string text =
      printable(bytes.substr(0, kLongest)) + (bytes.size() > kLongest ? "..." : "");
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (const std::string_view rest = std::string_view(text).substr(at);
        rest.starts_with("\uFFFE") || rest.starts_with("\uFFFF")) {  // Valid UTF-8, but not XML.
      xml += "\uFFFD";
      at += 2;
    } else if (letter == '&' || letter == '<' || letter == '>') {
      xml += fmt::format("&#{};", int{letter});
    } else {
      xml += letter;
    }
  }
  return xml;
}

std::string text_at(double x, double y, std::string_view xml, std::string_view attributes = "") {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" {}>{}</text>)"
                     "\n",
                     x, y, attributes, xml);
}

std::string line(double x1, double y1, double x2, double y2, std::string_view colour) {
  return fmt::format(R"(<path d="M{:.1f} {:.1f}L{:.1f} {:.1f}" stroke="{}"/>)"
                     "\n",
                     x1, y1, x2, y2, colour);
}

/// An axis from 1 to the first power of ten that reaches `largest`.
struct LogAxis {
  LogAxis(std::int64_t largest, int length)
      : decades(static_cast<int>(std::ceil(std::log10(std::max<double>(largest, 10))))),
        length(length) {}

  [[nodiscard]] double place(double value) const {
    return kInset + (std::log10(value) / decades * (length - (2 * kInset)));
  }

  /// Calls `draw(place, label)` for each tick. Only powers of ten have a label.
  template <class Draw>
  void for_ticks(Draw draw) const {
    for (int decade = 0; decade <= decades; ++decade) {
      const double power = std::pow(10, decade);
      draw(place(power), fmt::format(R"(10<tspan dy="-6" font-size="10">{}</tspan>)", decade));
      for (int digit = 2; digit < 10 && decade < decades; ++digit) draw(place(digit * power), "");
    }
  }

  int decades;
  int length;
};

std::string frame(const LogAxis& across, const LogAxis& up) {
  std::string svg;
  across.for_ticks([&](double x, const std::string& label) {
    svg += line(x, kPanelHeight, x, kPanelHeight + (label.empty() ? 3 : 6), "black");
    if (!label.empty())
      svg += line(x, 0, x, kPanelHeight, "#ddd") + text_at(x, kPanelHeight + 23, label);
  });
  up.for_ticks([&](double height, const std::string& label) {
    const double y = kPanelHeight - height;
    svg += line(0, y, label.empty() ? -3 : -6, y, "black");
    if (!label.empty()) svg += line(0, y, kPanelWidth, y, "#ddd") + text_at(-22, y + 5, label);
  });
  return svg + fmt::format(R"(<rect width="{}" height="{}" fill="none" stroke="black"/>)"
                           "\n",
                           kPanelWidth, kPanelHeight);
}

std::string points(const DegreeStatistics& degrees, const LogAxis& across, const LogAxis& up) {
  std::string svg;
  // Points within a quarter of a pixel are drawn once, which bounds the file's size.
  std::set<std::pair<long, long>> drawn;
  for (const auto& [degree, vertices] : degrees.histogram) {
    if (degree == 0) continue;
    const double x = across.place(static_cast<double>(degree));
    const double y = kPanelHeight - up.place(static_cast<double>(vertices));
    if (drawn.emplace(std::lround(4 * x), std::lround(4 * y)).second)
      svg += fmt::format("<circle cx=\"{:.2f}\" cy=\"{:.2f}\" r=\"2.5\"/>\n", x, y);
  }
  return svg;
}

std::string panel(const DegreeStatistics& degrees, std::string_view kind, int left,
                  std::string_view colour, const LogAxis& across, const LogAxis& up) {
  const std::string figures = fmt::format(
      "mean {:.4g}, max {}{}", degrees.mean, degrees.max,
      degrees.zeros > 0 ? fmt::format("; not shown: {} with degree 0", degrees.zeros) : "");
  return fmt::format("<g transform=\"translate({} {})\">\n", left, kPanelTop) + frame(across, up) +
         fmt::format("<g fill=\"{}\" fill-opacity=\"0.7\">\n{}</g>\n", colour,
                     points(degrees, across, up)) +
         text_at(kPanelWidth / 2.0, -10, degrees.max > 0 ? figures : "no edges",
                 R"(font-size="12")") +
         text_at(kPanelWidth / 2.0, kPanelHeight + 47,
                 fmt::format(R"({} <tspan font-style="italic">k</tspan>)", kind)) +
         text_at(-kPanelHeight / 2.0, -50,
                 R"(Vertices with degree <tspan font-style="italic">k</tspan>)",
                 "transform=\"rotate(-90)\"") +
         "</g>\n";
}

}  // namespace

std::string degree_plot(const GraphStatistics& statistics, std::string_view name) {
  std::int64_t most_vertices = 0;
  for (const DegreeStatistics* degrees : {&statistics.in_degree, &statistics.out_degree}) {
    for (const auto& [degree, vertices] : degrees->histogram)
      most_vertices = std::max(most_vertices, degree > 0 ? vertices : 0);
  }
  const LogAxis across(std::max(statistics.in_degree.max, statistics.out_degree.max), kPanelWidth);
  const LogAxis up(most_vertices, kPanelHeight);
  const std::string title = "Degree distribution of " + as_xml(name);
  const std::string vertices =
      statistics.isolated_vertices
          ? fmt::format("{} vertices", statistics.num_sources)
          : fmt::format("{} sources, {} destinations", statistics.num_sources,
                        statistics.num_destinations);
  return fmt::format(
             R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" )"
             R"(font-family="Helvetica, Arial, sans-serif" font-size="14" text-anchor="middle">)"
             "\n<title>{2}</title>\n<rect width=\"{0}\" height=\"{1}\" fill=\"white\"/>\n",
             kWidth, kHeight, title) +
         text_at(kWidth / 2.0, 28, title, R"(font-size="17" font-weight="bold")") +
         text_at(kWidth / 2.0, 50, fmt::format("{}, {} edges", vertices, statistics.num_edges)) +
         panel(statistics.in_degree, "In-degree", 80, "#0072b2", across, up) +
         panel(statistics.out_degree, "Out-degree", 525, "#d55e00", across, up) + "</svg>\n";
}

}  // namespace csrforge
