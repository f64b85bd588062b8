#pragma once

#include "collision/twist.hpp"

#include <foldspace/collision/collision_world.hpp>

/// How the things in a collision world move, for whatever moves among them.
namespace fold::collision {

/// What `Motion`, edits and a simulation give an object. It is zero for one that is not in the world.
Twist velocity_of(const CollisionWorld& world, ObjectId object);
/// The part of that which `Motion` gives it. It must be in the world.
Twist steady_velocity_of(const CollisionWorld& world, ObjectId object);
/// Says how a simulation is moving an object, which must be in the world, and all that it carries.
void drive(CollisionWorld& world, ObjectId object, const Twist& velocity);
dvec3 gravity_in(const CollisionWorld& world, SpaceId space);

/// Whether the world's last update was from this scene.
bool follows(const CollisionWorld& world, const Scene& scene);
/// Gives what was moved by hand since the last call the velocity that would take it there in `seconds`.
void measure_nudges(CollisionWorld& world, double seconds);

/// Where what bodies rest on may have changed.
struct Disturbances {
    struct Region {
        SpaceId space;
        Bounds bounds;
    };

    std::vector<Region> regions;
    bool everywhere = false; ///< Stands in for too many regions to keep.
};

/// Those since the last call.
Disturbances take_disturbances(CollisionWorld& world);
/// Makes what has changed so far no edit: it disturbs nothing, and gives nothing a velocity.
void forget_edits(CollisionWorld& world);

} // namespace fold::collision
