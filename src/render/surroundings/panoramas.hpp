#pragma once

#include "render/common/recording.hpp"

#include <foldspace/assets/texture.hpp>

namespace fold::render {

/// A sky on the GPU.
struct Panorama {
    gpu::Image image;
    gpu::Image dome;
    float scale = 1; ///< The radiance that a texel of 1 stands for.
};

/// Numbers that are negative or not finite count as zero.
Panorama upload_panorama(const Recording& recording, const HdrImage& source);

/// For a sun of one lux that stands `elevation` radians over −Z. It reuses the images of an earlier atmosphere.
void paint_atmosphere(const Recording& recording, Panorama& panorama, double elevation, double haze, vec3 ground_color);

} // namespace fold::render
