#pragma once

#include <foldspace/core/math.hpp>

#include <filesystem>

namespace fold::bench {

/// Prints both speeds. Returns whether the rays end at the same places.
bool time_diffuse_rays(const std::filesystem::path& model, uvec2 size);

} // namespace fold::bench
