#pragma once

#include "physics/state.hpp"

/// What the ways of cutting a body's step short have in common.
namespace fold::physics {

inline double inner_radius_of(const RigidBody& body) {
    return body.shape.inner_radius * body.now.scale;
}

/// The openings that its step would take it through.
std::vector<collision::Passage> passages_of(const RigidBody& body, const CollisionWorld& world);
QueryFilter filter_for(const RigidBody& body);
/// What it passes through: what is crushing it, and what its joints say.
std::vector<ObjectId> ignored_by(const RigidBody& body);
/// The first thing that any of some shapes of a body meets in its step.
std::optional<collision::SweepHit> first_met(const RigidBody& body, std::span<const Convex> shapes,
                                             const CollisionWorld& world, collision::TimedSweep& timed);

/// Stops fast bodies where they meet other bodies, which move too. Returns whether any met.
bool stop_at_each_other(const Physics::State& state, std::span<RigidBody* const> fast, const CollisionWorld& world);

} // namespace fold::physics
