#pragma once

#include <foldspace/physics/physics.hpp>

namespace fold::physics {

/// Gives each object with a `Rope` the `RopeRoute` of its joint, or takes that away if the joint is not running.
void show_ropes(const Physics& physics, Scene& scene);

} // namespace fold::physics
