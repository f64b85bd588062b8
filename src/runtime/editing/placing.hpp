#pragma once

#include <foldspace/runtime/editing/picking.hpp>

/// How things lie on the surface at a spot.
namespace fold::editing {

/// How far a box reaches through the plane of a spot's surface. Negative if it floats above it.
inline double depth_sunk(const Bounds& bounds, const Spot& spot) {
    return glm::dot(bounds.size() / 2.0, glm::abs(spot.normal)) -
           glm::dot(bounds.centre() - spot.place.position, spot.normal);
}

/// How a portal meets ground that is not a wall.
enum class OnGround { stand, lie };

/// The rigid pose of a portal of that size at a spot. On a wall it is flush, and stands on a floor that is near.
Pose portal_pose(const CollisionWorld& world, const Spot& spot, const dvec2& size, OnGround on_ground);

} // namespace fold::editing
