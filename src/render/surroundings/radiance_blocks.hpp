#pragma once

#include "render/common/layouts.hpp"

#include <array>

namespace fold::render {

/// Four rows of four texels as one block of VK_FORMAT_BC6H_UFLOAT_BLOCK. Each must be from 0 to the greatest half.
std::array<shader::uint, 4> compress_radiance(const std::array<vec3, 16>& radiances);

} // namespace fold::render
