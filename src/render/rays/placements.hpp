#pragma once

#include "render/common/recording.hpp"

#include <optional>

namespace fold::render {

/// None for a matrix that flattens things, or that floats cannot hold.
inline std::optional<shader::RayPlacement> place_tree(const dmat4& above_from_local, uint root) {
    constexpr double most = 1e15;
    const dvec3 origin(above_from_local[3]);
    dmat4 local_from_offset(glm::inverse(dmat3(above_from_local)));
    for (int column = 0; column < 4; ++column)
        if (!(glm::length(above_from_local[column]) < most && glm::length(local_from_offset[column]) < most))
            return std::nullopt;
    local_from_offset[3] = dvec4(shader::low_part(origin), 1);
    return shader::RayPlacement{shader::to_affine(local_from_offset), origin, root};
}

} // namespace fold::render
