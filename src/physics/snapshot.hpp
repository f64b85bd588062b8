#pragma once

#include "physics/kinematics.hpp"

#include <foldspace/physics/physics.hpp>

/// What a save holds of a simulation: enough for a resumed one to take the same steps as one that ran on.
namespace fold::physics {

struct BodySnapshot : Progress {
    ObjectId object;
};

struct Snapshot {
    double time = 0; ///< The scene's.
    /// The bodies are `steps` fixed steps after the time `origin`.
    double origin = 0;
    std::int64_t steps = 0;
    std::vector<BodySnapshot> bodies;
};

Snapshot take_snapshot(const Physics& physics, const Scene& scene);

/// Puts the bodies and the scene's time as a snapshot has them. The simulation must not have advanced yet, and shows
/// the bodies when it next does. Those that the snapshot lacks start as authored.
Result<> restore_snapshot(Physics& physics, Scene& scene, CollisionWorld& world, Snapshot snapshot);

} // namespace fold::physics
