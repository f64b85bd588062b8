#pragma once

#include "render/common/pass.hpp"

/// The passes that make a dome, which dome.glsl describes.
namespace fold::render {

/// Its texels are undefined.
gpu::Image make_dome(const Recording& recording);

/// These two fill the sharpest tile. A panorama may be up to `max_unwrapped_width` wide.
void unwrap_panorama(const Recording& recording, const gpu::Image& panorama, const gpu::Image& dome);
void unwrap_face(const Recording& recording, const gpu::Image& face, const dmat4& dome_from_face,
                 const gpu::Image& dome);
inline constexpr uint max_unwrapped_width = 1024;

/// Fills the other tiles from the sharpest.
void blur_dome(const Recording& recording, const gpu::Image& dome);

/// Moves a dome a share of the way to another. A share of 1 copies it.
void fade_dome(const Recording& recording, const gpu::Image& dome, const gpu::Image& goal, float share);

} // namespace fold::render
