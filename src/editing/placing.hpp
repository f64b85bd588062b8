#pragma once

#include <foldspace/editing/picking.hpp>

/// How things lie on the surface at a spot.
namespace fold::editing {

/// Whether a surface is a wall, which it is if it is steeper than about 45°.
inline bool is_wall(const dvec3& normal) {
    constexpr double steepest_ground_cosine = 0.7;
    return std::abs(normal.y) < steepest_ground_cosine;
}

/// A ray's rounding would otherwise show in the file.
inline dvec3 to_micrometres(const dvec3& position) {
    constexpr double in_a_metre = 1e6;
    return glm::round(position * in_a_metre) / in_a_metre;
}

/// How far a box reaches through the plane of a spot's surface. Negative if it floats above it.
inline double depth_sunk(const Bounds& bounds, const Spot& spot) {
    return glm::dot(bounds.size() / 2.0, glm::abs(spot.normal)) -
           glm::dot(bounds.centre() - spot.place.position, spot.normal);
}

/// The box round an object without its descendants, in its own coordinates.
Bounds own_bounds(const Scene& scene, ObjectId object);
/// Whether it shows an icon.
bool has_marker(const Scene& scene, ObjectId object);

/// The point of an object that snapping puts on the grid: a brush's lowest corner, or else its origin.
dvec3 grid_anchor(const Scene& scene, ObjectId object);

/// What a click on an object selects: the object, or a member's outermost owner. None if that is locked.
ObjectId selectable(const Scene& scene, ObjectId object);
/// What can be selected, and has every part inside. `is_inside` gives nothing for an object that does not count.
std::vector<ObjectId> wholly_inside(const Scene& scene, const std::function<std::optional<bool>(ObjectId)>& is_inside);

inline bool is_between(const dvec2& pixel, const dvec2& corner, const dvec2& other) {
    return glm::clamp(pixel, glm::min(corner, other), glm::max(corner, other)) == pixel;
}

/// A portal that goes with one wall goes with another from now on.
void change_walls(Scene& scene, ObjectId portal, ObjectId wall);

/// How a portal meets ground that is not a wall.
enum class OnGround { stand, lie };

/// The rigid pose of a portal of that size at a spot. On a wall it is flush, and stands on a floor that is near.
Pose portal_pose(const CollisionWorld& world, const Spot& spot, const dvec2& size, OnGround on_ground);

} // namespace fold::editing
