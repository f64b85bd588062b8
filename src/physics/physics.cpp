#include "physics/state.hpp"
#include "scene/values.hpp"

#include <fmt/core.h>

#include <cmath>
#include <utility>

// Error "out-of-reach": A body is not within reach of a push or a pull.

namespace fold {
namespace {

using namespace physics;

tl::unexpected<Error> not_a_body() {
    return fail("not-a-body", "The object is not a body of the running world.");
}

tl::unexpected<Error> not_finite() {
    return fail("bad-value", "A body's position, velocity and impulses must be finite.");
}

} // namespace

Physics::Physics() : state_(std::make_unique<State>()) {}
Physics::Physics(Physics&&) noexcept = default;
Physics& Physics::operator=(Physics&&) noexcept = default;
Physics::~Physics() = default;

Result<> Physics::advance(Scene& scene, CollisionWorld& world, double seconds) {
    const double target = scene.time() + seconds;
    const bool idle = scene.with<Body>().empty() && state_->bodies.empty();
    if (!(seconds >= 0) || !(std::abs(target) <= largest_number) || (!idle && seconds > max_seconds))
        return fail("bad-time", fmt::format("Bodies can be simulated forward by 0 to {} seconds at a time, not by {}.",
                                            max_seconds, seconds));
    if (state_->identity != scene.identity()) {
        *state_ = {.identity = scene.identity()};
        state_->shown_time = std::nan("");
    }
    State& state = *state_;
    state.events.clear();
    if (idle) {
        // A world with no bodies may be vast, and is indexed only once something asks about it.
        if (collision::follows(world, scene) && seconds > 0) {
            world.update(scene);
            collision::measure_nudges(world, seconds);
        }
        scene.set_time(target);
        return {};
    }
    if (!std::exchange(state.subscribed, true)) state.feed = scene.subscribe();
    if (scene.time() != state.shown_time) {
        state.origin = scene.time();
        state.steps = 0;
    }
    world.update(scene);
    if (seconds > 0) collision::measure_nudges(world, seconds);
    state.take_edits(scene, world);

    // The steps run just ahead of the scene's time, so that bodies and what carries them are shown at one instant.
    constexpr double rounding = 1e-6;
    const double wanted_steps = (target - state.origin) / step_seconds;
    while (static_cast<double>(state.steps) < wanted_steps - rounding) state.step(scene, world);
    const double ahead = static_cast<double>(state.steps) - wanted_steps;
    scene.set_time(target);
    state.shown_time = target;
    world.update(scene);
    state.topology = collision::shared_topology(world);
    state.space_count = scene.frame_count();
    for (RigidBody* body : state.bodies) {
        if (body->shown_at_rest) continue;
        state.show(*body, scene, world, ahead < rounding ? 1 : 1 - ahead);
        // A character that stands on it or pushes it goes by this.
        collision::drive(world, body->object, {body->now.centre.position, body->now.velocity});
    }
    return {};
}

std::optional<BodyState> Physics::body(ObjectId object) const {
    const RigidBody* body = state_->find(object);
    if (body == nullptr) return std::nullopt;
    const Kinematics& now = body->now;
    return BodyState{body->pose(now), now.centre,    now.velocity, glm::degrees(now.spin),
                     now.crossings,   now.straddles, body->asleep};
}

Result<> Physics::set_velocity(ObjectId object, const dvec3& velocity, const dvec3& spin_degrees) {
    RigidBody* body = state_->find(object);
    if (body == nullptr) return not_a_body();
    if (!is_finite(velocity * velocity) || !is_finite(spin_degrees * spin_degrees)) return not_finite();
    body->now.velocity = velocity;
    body->now.spin = glm::radians(spin_degrees);
    body->wake();
    return {};
}

Result<> Physics::apply_impulse(ObjectId object, const Place& at, const dvec3& impulse) {
    RigidBody* body = state_->find(object);
    if (body == nullptr) return not_a_body();
    const Side* nearest = nullptr;
    const auto distance_to = [&](const Side& side) { return glm::distance(side.centre, at.position); };
    for (const Side& side : body->sides)
        if (side.space == at.space && (nearest == nullptr || distance_to(side) < distance_to(*nearest)))
            nearest = &side;
    if (nearest == nullptr) return fail("out-of-reach", "No part of the body is in that space.");
    const dvec3 own = impulse * nearest->side_from_own;
    const dvec3 turn = body->inverse_inertia() * glm::cross(body->arm(*nearest, at.position), own);
    return set_velocity(object, body->now.velocity + own / body->def.mass, glm::degrees(body->now.spin + turn));
}

Result<> Physics::teleport(ObjectId object, const Place& centre) {
    RigidBody* body = state_->find(object);
    if (body == nullptr) return not_a_body();
    if (!is_finite(centre.position)) return not_finite();
    if (centre.space.slot >= state_->space_count) return fail("stale-id", "The space does not exist.");
    for (const Side& side : body->sides) state_->wake_within(side.space, side.bounds);
    body->now.centre = centre;
    body->now.straddles = {};
    body->before = body->now;
    body->step = body->turn = dvec3(0);
    body->lost = false;
    body->wake();
    // The next step finds its sides anew.
    state_->unplace(*body);
    body->topology = nullptr;
    return {};
}

Result<dmat4> Physics::pull(ObjectId object, const Ray& ray, double t, const dvec3& carrier_velocity, double seconds) {
    const RigidBody* body = state_->find(object);
    if (body == nullptr) return not_a_body();
    if (!is_finite(ray.at(t).position)) return not_finite();
    const Topology& topology = *state_->topology;
    const Place& centre = body->now.centre;
    std::optional<dmat4> best;
    double least = infinity;
    const auto consider = [&](const dmat4& body_from_ray, SpaceId space) {
        const double distance = glm::distance(transform_point(body_from_ray, ray.at(t).position), centre.position) /
                                glm::length(dvec3(body_from_ray[0]));
        if (space != centre.space || !(distance < least)) return;
        best = body_from_ray;
        least = distance;
    };
    // The body may lag behind the point on the ray's own route, or be just beyond an opening beside it.
    dmat4 here_from_ray(1);
    for (const Stretch& stretch : topology.follow(ray, t, Traveller::body)) {
        consider(here_from_ray, stretch.ray.origin.space);
        for (const OpeningIndex index : topology.openings_in(stretch.ray.origin.space))
            if (topology[index].admits(Traveller::body))
                consider(topology[index].exit_from_entry * here_from_ray, topology.exit_of(index).space);
        if (stretch.entry != no_opening) here_from_ray = topology[stretch.entry].exit_from_entry * here_from_ray;
    }
    if (!best || least > t * glm::length(ray.direction))
        return fail("out-of-reach", "The body is too far away to carry.");
    constexpr double seconds_to_arrive = 0.06;
    const dvec3 offset = transform_point(*best, ray.at(t).position) - centre.position;
    const dvec3 velocity = offset / std::max(seconds_to_arrive, seconds) + transform_vector(*best, carrier_velocity);
    constexpr double spin_decay_rate = 10;
    const dvec3 spin_degrees = glm::degrees(body->now.spin) * std::exp(-spin_decay_rate * seconds);
    return set_velocity(object, velocity, spin_degrees).map([&] { return *best; });
}

void Physics::push(const CharacterStep& step, double seconds) {
    constexpr double strength = 600;
    constexpr double character_mass = 70;
    for (const CharacterStep::Push& push : step.pushes) {
        const RigidBody* body = state_->find(push.object);
        if (body == nullptr) continue;
        for (const Side& side : body->sides) {
            if (side.space != push.place.space) continue;
            const double speed = glm::dot(body->velocity_at(side, side.centre), push.direction);
            const double stopping = std::max(-speed, 0.0) * std::min(body->def.mass, character_mass);
            const double impulse = std::min((push.speed - speed) * body->def.mass, strength * seconds + stopping);
            if (impulse > 0) (void)apply_impulse(push.object, {side.centre, side.space}, push.direction * impulse);
            break;
        }
    }
}

std::span<const PhysicsEvent> Physics::events() const {
    return state_->events;
}

std::vector<Error> Physics::take_warnings() {
    return std::exchange(state_->warnings, {});
}

} // namespace fold
