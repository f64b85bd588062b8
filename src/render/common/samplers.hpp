#pragma once

#include "render/common/recording.hpp"

#include <foldspace/assets/texture.hpp>

namespace fold::render {

/// Makes every sampler that a shader may name. They must be the device's first.
void add_samplers(gpu::Device& device);

/// Where a texture's sampler is among those.
uint sampler_index(const Sampler& sampler);

} // namespace fold::render
