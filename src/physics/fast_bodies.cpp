// Contacts are found where a step ends, so a body that moves further than it is thick is swept first.
#include "physics/sweeping.hpp"
#include "topology/limits.hpp"

#include <algorithm>

namespace fold {
namespace {

using namespace physics;
using collision::Passage;
using collision::SweepHit;
using collision::TimedSweep;

/// Of a small body's inner radius, the most that a sweep leaves off.
constexpr double skin_share = 0.2;
/// Of its reach, how far a body may tip into what it touches in one step.
constexpr double tipping_share = 0.25;
/// A body that is stopped may be in the way of the one behind it, and so on.
constexpr int most_meeting_rounds = 4;

bool is_fast(const RigidBody& body) {
    return body.shape.solid && glm::length(body.step) > inner_radius_of(body) / 2;
}

/// A sweep sees openings where they end the step, so it would take the wall under a moving one for solid.
bool meets_moving_opening(const RigidBody& body, const CollisionWorld& world) {
    for (const Passage& passage : passages_of(body, world))
        if (!passage.entry_velocity.still() || !passage.exit_velocity.still()) return true;
    return !collision::velocity_of(world, body.now.straddles).still();
}

void stop_at_world(RigidBody& body, const CollisionWorld& world) {
    if (!is_fast(body) || meets_moving_opening(body, world)) return;
    const std::vector<ObjectId> ignored = ignored_by(body);
    TimedSweep timed{
        .seconds = dt, .straddled = body.now.straddles, .centre = body.now.centre.position, .ignored = ignored};

    // Stops the step at the first thing met, and lets it sink no further than `allowance` into what it touches already.
    const auto sweep = [&](std::span<const Convex> shapes, double allowance) {
        std::optional<SweepHit> met = first_met(body, shapes, world, timed);
        const dvec3 wanted = body.step;
        for (const SweepHit& touch : timed.touched) {
            const double excess = -glm::dot(body.step - touch.velocity * dt, touch.normal) - allowance;
            if (excess <= 0) continue;
            body.step += touch.normal * excess;
            const double closing = -glm::dot(body.now.velocity - touch.velocity, touch.normal) - allowance / dt;
            body.now.velocity += touch.normal * std::max(closing, 0.0);
        }
        if (body.step != wanted) met = first_met(body, shapes, world, timed);
        // It rides with what it met for the rest of the step.
        if (met) body.step = body.step * met->hit.t + met->velocity * (dt * (1 - met->hit.t));
    };

    // A body that tips over a corner goes on toward what it touches, but its middle must never get there.
    const double allowance = tipping_share * body.shape.swing() * body.now.scale;
    sweep(cores_of(body, body.now), allowance);
    if (allowance == 0 || timed.touched.empty()) return;
    const dvec3 heart = transform_point(body.now.space_from_body(), body.shape.heart);
    sweep(std::array{Convex::sphere(heart, inner_radius_of(body) / 2)}, 0);
}

} // namespace

std::vector<Passage> physics::passages_of(const RigidBody& body, const CollisionWorld& world) {
    Place end = body.now.centre;
    return collision::travel(world, end, body.step, dt, body.now.straddles, body.object);
}

QueryFilter physics::filter_for(const RigidBody& body) {
    return {.layers = body.shape.layers, .bodies = false, .ignore = body.object, .depth = max_crossings_in_a_step};
}

std::vector<ObjectId> physics::ignored_by(const RigidBody& body) {
    std::vector<ObjectId> ignored = body.crushers;
    for (const Tie* tie : body.ties) {
        if (tie->lets_ends_touch() || tie->def.to.empty()) continue;
        ignored.push_back(tie->body->object);
        ignored.push_back(tie->other_body != nullptr ? tie->other_body->object : tie->other);
    }
    return ignored;
}

std::optional<SweepHit> physics::first_met(const RigidBody& body, std::span<const Convex> shapes,
                                           const CollisionWorld& world, TimedSweep& timed) {
    const auto sweep = [&](const Convex& shape) {
        return collision::sweep_shape(world, shape, body.now.centre.space, body.step, filter_for(body), &timed);
    };
    timed.touched.clear();
    constexpr std::size_t few_parts = 4;
    if (shapes.size() > few_parts) {
        const bool met = sweep(Convex::sphere(body.now.centre.position, body.shape.reach * body.now.scale)).has_value();
        if (!met && timed.touched.empty() && !body.held) return std::nullopt;
        timed.touched.clear();
    }
    std::optional<SweepHit> first;
    for (const Convex& shape : shapes)
        if (std::optional<SweepHit> met = sweep(shape); met && (!first || met->hit.t < first->hit.t))
            first = std::move(met);
    return first;
}

std::vector<Convex> physics::cores_of(const RigidBody& body, const Kinematics& state) {
    const dmat4 space_from_body = state.space_from_body();
    std::vector<Convex> cores = body.shape.parts;
    for (Convex& core : cores) {
        const double inner_radius = core.inner_radius();
        const double skin = std::min(skin_share * inner_radius, 2 * contact_margin);
        if (core.kind == Convex::Kind::capsule)
            core.radius -= skin;
        else if (core.kind == Convex::Kind::hull)
            core.axes *= 1 - skin / inner_radius;
        else
            for (int axis = 0; axis < 3; ++axis) core.axes[axis] *= 1 - skin / glm::length(core.axes[axis]);
        core = core.mapped(space_from_body, state.scale);
    }
    return cores;
}

void Physics::State::limit_steps(std::span<RigidBody* const> movers, const CollisionWorld& world) const {
    std::vector<RigidBody*> fast;
    std::ranges::copy_if(movers, std::back_inserter(fast), [](const RigidBody* body) { return is_fast(*body); });
    const auto stop_all_at_world = [&] {
        for_runs(fast, [&](std::span<RigidBody* const> run) {
            for (RigidBody* body : run) stop_at_world(*body, world);
        });
    };
    stop_all_at_world();
    int rounds = 0;
    while (!fast.empty() && rounds < most_meeting_rounds && stop_at_each_other(*this, fast, world)) ++rounds;
    // Another body may have turned a step toward a wall.
    if (rounds > 0) stop_all_at_world();
}

} // namespace fold
