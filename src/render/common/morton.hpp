#pragma once

#include <foldspace/core/math.hpp>

#include <cstdint>

namespace fold::render {

/// A point's place along a curve that fills the bounds, so that sorting by it keeps neighbours together.
inline std::uint64_t morton_code(const dvec3& point, const Bounds& bounds) {
    const dvec3 size = bounds.size();
    const double side = glm::max(glm::max(size.x, size.y), glm::max(size.z, 1e-9));
    std::uint64_t code = 0;
    for (int axis = 0; axis < 3; ++axis) {
        const double along = (point[axis] - bounds.low[axis]) / side;
        auto bits = static_cast<std::uint64_t>(along > 0 ? glm::min(along, 1.0) * 0x1FFFFF : 0);
        bits = (bits | bits << 32) & 0x1F00000000FFFF;
        bits = (bits | bits << 16) & 0x1F0000FF0000FF;
        bits = (bits | bits << 8) & 0x100F00F00F00F00F;
        bits = (bits | bits << 4) & 0x10C30C30C30C30C3;
        bits = (bits | bits << 2) & 0x1249249249249249;
        code |= bits << axis;
    }
    return code;
}

} // namespace fold::render
