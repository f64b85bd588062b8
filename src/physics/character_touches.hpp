#pragma once

#include "collision/footing.hpp"
#include "physics/obstacles.hpp"

/// What a character touches, here or beyond an opening that it straddles, as its own space has it.
namespace fold::physics {

/// The body that an object is part of, or else the object.
ObjectId whole_of(const CollisionWorld& world, ObjectId object);

/// How a point of an object moves. The point is beyond `through`, if that is given.
dvec3 velocity_at(const CollisionWorld& world, ObjectId object, std::uint32_t part, const dvec3& point,
                  const Opening* through);

Obstacle obstacle_of(const CollisionWorld& world, const collision::RoutedTouch& touch);

} // namespace fold::physics
