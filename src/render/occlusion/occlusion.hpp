#pragma once

#include "render/common/pass.hpp"

#include <foldspace/render/settings.hpp>

namespace fold::render {

/// Returns the share of ambient light that reaches each pixel past the opaque surfaces in the picture. It is empty
/// unless the settings ask for it.
gpu::Image find_occlusion(const Recording& recording, const RenderSettings& settings, const PassBuffer& surfaces);

} // namespace fold::render
