// Parsing text that was inflated on the device, and so never has to visit the host.
#pragma once

#include "bytes/content_reader.hpp"
#include "text/stitcher.hpp"

namespace csrforge::text {

/// Gives the stitcher all that `content` has on the device, in pieces of up to `piece_bytes`, or of
/// a size that suits the device if that is 0.
void parse_on_device(ContentReader& content, EdgeSink& sink, Stitcher& stitcher,
                     std::size_t piece_bytes);

}  // namespace csrforge::text
