#pragma once

#include "render/lines/course.hpp"

#include <foldspace/collision/collision_world.hpp>
#include <foldspace/scene/effect_components.hpp>

namespace fold::render {

/// All that decides how a rope hangs, but for the openings and the floors.
struct RopeSpan {
    Place from;
    Place to;
    std::vector<ObjectId> portals; ///< Those entered on the way.
    double length = 0;             ///< It is no shorter than this,
    double slack = 0;              ///< nor than the shortest way and this share of that.
    double scale = 1;
    double width = 0;

    bool operator==(const RopeSpan&) const = default;
};

/// Nothing if the rope has no other end, or its joint has broken.
std::optional<RopeSpan> span_of(const Scene& scene, ObjectId object, const Rope& rope);

/// The world must be up to date with the scene.
Course hang_rope(const Scene& scene, const CollisionWorld& world, const RopeSpan& span);

} // namespace fold::render
