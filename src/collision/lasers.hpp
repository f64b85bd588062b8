#pragma once

#include <foldspace/collision/collision_world.hpp>
#include <foldspace/scene/effect_components.hpp>

namespace fold::collision {

inline constexpr int laser_depth = 64;

/// Where a laser shines now.
struct LaserShot {
    Ray ray;          ///< Its direction is a unit vector.
    double scale = 1; ///< The object's.
    double length = 0;
    std::optional<Hit> hit;
};

/// The world must be up to date with the scene.
LaserShot shoot_laser(const CollisionWorld& world, const Scene& scene, ObjectId object, const Laser& laser);

} // namespace fold::collision
