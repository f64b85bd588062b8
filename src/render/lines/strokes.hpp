#pragma once

#include "render/lines/course.hpp"
#include "render/splats/looks.hpp"

#include <foldspace/scene/effect_components.hpp>

namespace fold::render {

/// Lines as the shaders read them.
struct Strokes {
    std::vector<shader::Knot> knots;
    std::vector<shader::StrokeRecord> records; ///< Each one's `knots` is an index until they are uploaded.

    /// A course of one point is a dot. `flags` are a look's, beside those that the ribbon gives.
    void add(const Course& course, const Ribbon& ribbon, uint flags, uint material = none);
};

/// A stroke that is placed by a pose, with no knots yet.
shader::StrokeRecord stroke_at(const Pose& pose);

inline uvec2 pack_knot_color(const vec4& color) {
    constexpr float largest_half = 65000;
    const vec4 kept = glm::clamp(color, 0.0F, largest_half);
    return {glm::packHalf2x16({kept.r, kept.g}), glm::packHalf2x16({kept.b, kept.a})};
}

} // namespace fold::render
