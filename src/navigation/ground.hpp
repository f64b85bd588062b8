#pragma once

#include "navigation/plan_geometry.hpp"

#include <foldspace/collision/collision_world.hpp>

namespace fold::navigation {

/// The colliders of one space that keep still relative to each other: the fixed ones, or those on one moving object.
/// Its own axes have +Y up.
struct Ground {
    struct Member {
        ObjectId carrier;
        dmat4 ground_from_group{1};
        Bounds bounds; ///< In the group's coordinates.
        std::uint64_t version = 0;
    };

    ObjectId mover;
    Pose pose;           ///< Rigid.
    bool upright = true; ///< False while a mover is tipped too far to stand on.
    std::vector<Member> members;

    Bounds bounds() const;
    /// Whether the colliders are the same, wherever the ground as a whole now is.
    bool same_shape(const Ground& other) const;
    /// At least those that touch a box, mapped as the box is. Agents and players are left out.
    std::vector<Triangle> triangles(const Scene& scene, const CollisionWorld& world, const dmat4& box_from_ground,
                                    const Bounds& box) const;
};

/// Against the space's gravity, or +Y where it has none.
dvec3 up_in(const Scene& scene, SpaceId space);

/// Whether an object is, or is part of, something that goes about by itself.
bool roams(const Scene& scene, ObjectId object);

/// Sorts colliders into grounds. A rigid frame is part of what surrounds it except while it keeps moving, so that a
/// level placed in another can be walked into, and a door that has shut is a wall.
std::vector<Ground> grounds_in(const Scene& scene, const CollisionWorld& world, SpaceId space);

} // namespace fold::navigation
