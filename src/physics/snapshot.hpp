#pragma once

#include "collision/motion.hpp"
#include "core/json_field.hpp"
#include "physics/kinematics.hpp"

#include <foldspace/physics/physics.hpp>

/// What a save holds of a simulation: enough for a resumed one to take the same steps as one that ran on.
namespace fold::physics {

struct BodySnapshot : Progress {
    ObjectId object;
    std::optional<std::uint64_t> serial; ///< An earlier release's saves have none, and no `origin`.
};

struct TieSnapshot : TieProgress {
    ObjectId object;
};

struct ParkedSnapshot {
    ObjectId object;
    RuntimePose running;
};

struct NudgeSnapshot : collision::Nudge {
    ObjectId object;
};

struct Snapshot {
    double time = 0; ///< The scene's.
    /// The bodies are `steps` fixed steps after the time `origin`.
    double origin = 0;
    std::int64_t steps = 0;
    std::vector<BodySnapshot> bodies;
    std::vector<TieSnapshot> ties;
    std::vector<ParkedSnapshot> parked;
    std::vector<Visitor> visitors;
    std::vector<PhysicsEvent> coming_events;
    std::vector<NudgeSnapshot> nudges;
    collision::Disturbances disturbances;
    std::vector<std::string> unknown_bodies; ///< The ids of those that were saved and are not in the scene.
};

/// Call `Physics::take_edits` and update the collision world first, so that no edit is missed.
Snapshot take_snapshot(const Physics& physics, const Scene& scene, const CollisionWorld& world);

/// Puts the bodies and the scene's time as a snapshot has them. The simulation must not have advanced yet, and the
/// scene must have its edits back already. Bodies and joints that the snapshot lacks start as authored.
Result<> restore_snapshot(Physics& physics, Scene& scene, CollisionWorld& world, Snapshot snapshot);

// snapshot_json.cpp

/// An object, whose members go at the top of a save.
Json write_snapshot(Snapshot snapshot, const Scene& scene);
Json write_character(Character character, const Scene& scene);
/// These throw a `Failure` at whatever they cannot read, and change nothing.
Snapshot read_snapshot(const JsonField& save, const Scene& scene);
Character read_character(const JsonField& saved, const Scene& scene);

} // namespace fold::physics
