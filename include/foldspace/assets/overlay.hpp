#pragma once

#include <foldspace/assets/texture.hpp>

namespace fold {

/// A rectangle drawn over a finished picture. Places are in pixels of the window, from its upper left.
struct OverlayQuad {
    vec2 min{0};
    vec2 max{0};
    vec2 uv_min{0};
    vec2 uv_max{1};
    vec4 color{1}; ///< Linear, with straight alpha. It multiplies the image.
    /// sRGB with straight alpha, filtered without mipmaps. Null is plain white. An image must not change once drawn.
    std::shared_ptr<const Image> image;
    float corner_radius = 0;
};

/// Text and panels for the screen, back to front. Exposure, tone mapping and upscaling do not touch them.
using Overlay = std::vector<OverlayQuad>;

} // namespace fold
