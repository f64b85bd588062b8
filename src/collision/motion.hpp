#pragma once

#include "collision/twist.hpp"

#include <foldspace/collision/collision_world.hpp>

#include <map>

/// How the things in a collision world move, for whatever moves among them.
namespace fold::collision {

/// What `Motion`, edits and a simulation give an object. It is zero for one that is not in the world.
/// `part` is a piece's, and adds what an animation gives that.
Twist velocity_of(const CollisionWorld& world, ObjectId object, std::uint32_t part = 0);
/// The part of that which `Motion` gives it. It must be in the world.
Twist steady_velocity_of(const CollisionWorld& world, ObjectId object);
/// Says how a simulation is moving an object, which must be in the world, and all that it carries.
void drive(CollisionWorld& world, ObjectId object, const Twist& velocity);
dvec3 gravity_in(const CollisionWorld& world, SpaceId space);
/// That of the smallest field round the place, or else of its space.
dvec3 gravity_at(const CollisionWorld& world, const Place& place);

/// What resizing openings have made of an agent or a player: its size now, over its size as authored.
double resizing_of(const Scene& scene, ObjectId object);

/// Whether the world's last update was from this scene.
bool follows(const CollisionWorld& world, const Scene& scene);
/// Gives what was moved by hand since the last call the velocity that would take it there in `seconds`.
void measure_nudges(CollisionWorld& world, double seconds);
/// Notes how fast openings move, so that `travel` finds those that sweep over a place. `measure_nudges` does it too.
void measure_openings(CollisionWorld& world);
double fastest_opening(const CollisionWorld& world);
/// Whether edits have moved an object more than once in the last moments.
bool keeps_moving(const CollisionWorld& world, ObjectId object);

/// What is known of an object that edits have lately moved.
struct Nudge {
    static constexpr double never = -1e12;

    std::optional<Pose> before; ///< Where it stood, if it has moved since velocities were last measured.
    double moved_at = never;    ///< The scene's time, as are the next two.
    double moved_earlier_at = never;
    double lasts_until = never; ///< When `velocity` has covered the move.
    bool paused = false;        ///< The last measuring found no move.
    Twist measured;
    Twist velocity; ///< As measured, or none after a jump.
};

using Nudges = std::map<ObjectId, Nudge>;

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

/// What edits have left for a simulation to act on. A save holds it.
struct PendingEdits {
    Disturbances disturbances;
    Nudges nudges;
};

PendingEdits pending_edits(const CollisionWorld& world);
/// Replaces them. With none, what has changed so far disturbs nothing and gives nothing a velocity.
void set_pending_edits(CollisionWorld& world, PendingEdits edits);

} // namespace fold::collision
