// Each batch is divided at the starts of lines, so only its first and last lines go to the host.
#include <algorithm>
#include <utility>

#include "primitives/for_each.hpp"
#include "text/body.hpp"
#include "text/line_starts.hpp"
#include "text/piece_parser.hpp"

namespace csrforge::text {
namespace {

// Each piece costs a wait for the stream, and the stitcher needs them shorter than the longest
// line.
constexpr std::int64_t kLongestPiece = kMaxLineBytes / 2;
// The pieces around a longer line than this are parsed on the host.
constexpr std::int64_t kLongestSearch = 4096;

class BatchParser {
 public:
  BatchParser(EdgeSink& sink, Stitcher& stitcher, std::int64_t piece_bytes)
      : executor_(sink.executor),
        stitcher_(stitcher),
        reach_(std::clamp<std::int64_t>(piece_bytes / 2, 1, kLongestSearch)),
        step_(std::max<std::int64_t>(1, piece_bytes - reach_)),
        parse_lines_(on_backend(executor_, [&](auto backend) {
          return make_line_parser(
              backend, {sink.dialect, static_cast<std::size_t>(step_ + reach_), 1, sink});
        })) {}

  void parse(ArrayView batch) {
    const char* const text = static_cast<const char*>(batch.data());
    std::vector<std::int64_t> starts(
        1 + ceil_div(std::max<std::int64_t>(batch.size() - reach_, 0), step_));
    const Array found(executor_, std::ssize(starts), ElementType::int64);
    for_each(executor_, found.size(), FindLineStarts{text, batch.size(), step_, reach_, found});
    copy(executor_, found, starts);

    std::int64_t done = 0;
    const auto up_to = [&](std::int64_t end) {
      const std::int64_t begin = std::exchange(done, end);
      return ArrayView(text + begin, end - begin, ElementType::uint8, batch.device());
    };
    for (std::int64_t index = 0; index < std::ssize(starts); ++index) {
      if (starts[index] < 0) {
        take_on_host(up_to(std::min(batch.size(), reach_ + (index * step_))));
      } else if (starts[index] <= done) {
        continue;
      } else if (const ArrayView lines = up_to(starts[index]);
                 index > 0 && starts[index - 1] >= 0) {
        stitcher_.take_lines(
            {lines.size(), [&] { return parse_lines_(lines); }, [&] { return fetch(lines); }});
      } else {
        stitcher_.take_lines(fetch(lines));
      }
    }
    take_on_host(up_to(batch.size()));
  }

 private:
  std::string_view fetch(ArrayView text) {
    fetched_.resize(text.size());
    copy(executor_, text, {fetched_.data(), text.size(), ElementType::uint8});
    return fetched_;
  }

  void take_on_host(ArrayView text) {
    const std::string_view all = fetch(text);
    const Piece piece(all, true);
    if (piece.has_line_end) stitcher_.take_lines(piece.lines);
    stitcher_.take_tail(piece.tail);
  }

  const Executor& executor_;
  Stitcher& stitcher_;
  std::int64_t reach_;
  std::int64_t step_;
  LineParser parse_lines_;
  std::string fetched_;
};

}  // namespace

void parse_on_device(ContentReader& content, EdgeSink& sink, Stitcher& stitcher,
                     std::size_t piece_bytes) {
  ArrayView batch = content.next_on_device();
  if (batch.size() == 0) return;
  const auto asked = static_cast<std::int64_t>(std::min<std::size_t>(piece_bytes, kLongestPiece));
  BatchParser parser(sink, stitcher, asked > 0 ? asked : kLongestPiece);
  for (; batch.size() > 0; batch = content.next_on_device()) parser.parse(batch);
}

}  // namespace csrforge::text
