#pragma once

#include "render/shading/samples.hpp"

#include <foldspace/assets/optics.hpp>

namespace fold::render {

/// Returns the radiance with depth of field and motion blur, or as it is if the camera has neither.
gpu::Image blur_by_camera(const Recording& recording, const Lit& lit, const Camera& camera, uint turn);

} // namespace fold::render
