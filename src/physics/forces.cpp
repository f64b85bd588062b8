// What a game and its characters do to bodies.
#include "physics/state.hpp"

#include <cmath>

// Error "out-of-reach": A body is not within reach of a push or a pull.

namespace fold {
namespace {

using namespace physics;

constexpr double seconds_to_arrive = 0.06;
constexpr double seconds_to_turn = 0.08;
constexpr double spin_decay_rate = 10;
/// A carrier's torque is its force at the end of an arm this long.
constexpr double wrist_length = 0.3;

tl::unexpected<Error> not_a_body() {
    return fail("not-a-body", "The object is not a body of the running world.");
}

tl::unexpected<Error> not_finite() {
    return fail("bad-value", "A body's position, velocity, forces and impulses must be finite.");
}

tl::unexpected<Error> not_in_that_space() {
    return fail("out-of-reach", "No part of the body is in that space.");
}

dvec3 at_most(const dvec3& vector, double limit) {
    const double length = glm::length(vector);
    return length > limit ? vector * (limit / length) : vector;
}

Result<> add_push(RigidBody& body, const Push& push) {
    if (!is_finite(push.force * push.force + push.torque * push.torque + push.arm) || !(push.seconds >= 0))
        return not_finite();
    if (push.seconds == 0) return {};
    body.pushes.push_back(push);
    body.pushes.back().seconds = std::min(push.seconds, Physics::max_seconds);
    body.wake();
    return {};
}

/// A force at a point of one side, as the body's own space has it.
Push push_at(const RigidBody& body, const Side& side, const dvec3& point, const dvec3& force, double seconds) {
    return {.arm = body.arm(side, point) * body.axes / body.now.scale,
            .force = force * side.side_from_own,
            .seconds = seconds};
}

/// The map from a ray's space to a place's that brings `ray.at(t)` nearest to the place, if within `t` of it.
std::optional<dmat4> nearest_unfolding(const Topology& topology, const Ray& ray, double t, const Place& place) {
    std::optional<dmat4> best;
    double least = t * glm::length(ray.direction);
    const auto consider = [&](const dmat4& place_from_ray, SpaceId space) {
        const double distance = glm::distance(transform_point(place_from_ray, ray.at(t).position), place.position) /
                                glm::length(dvec3(place_from_ray[0]));
        if (space != place.space || !(distance < least || (!best && distance == least))) return;
        best = place_from_ray;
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
    return best;
}

/// The force and torque that take a body toward a point and a rotation of its own space.
Push steering(const RigidBody& body, const dvec3& point, const std::optional<dquat>& rotation, const dvec3& velocity,
              double most_force, double seconds) {
    const double span = std::max(seconds, dt);
    const double mass = body.def.mass;
    const dvec3 offset = point - body.now.centre.position;
    // It must be able to stop there with the force that its weight leaves.
    const double braking = std::max(most_force / mass - glm::length(body.gravity), most_force / mass / 10);
    const dvec3 approach =
        at_most(offset / std::max(seconds_to_arrive, span), std::sqrt(braking * glm::length(offset)));
    const dvec3 force = ((approach + velocity - body.now.velocity) / span - body.gravity) * mass;

    const dvec3 spin = rotation
                           ? angle_of(*rotation * glm::conjugate(body.now.rotation)) / std::max(seconds_to_turn, span)
                           : body.now.spin * std::exp(-spin_decay_rate * span);
    const dmat3 inertia = body.axes * glm::inverse(body.shape.inverse_inertia) * glm::transpose(body.axes) *
                          (mass * body.now.scale * body.now.scale);
    return {.force = at_most(force, most_force),
            .torque = at_most(inertia * (spin - body.now.spin) / span, most_force * wrist_length * body.now.scale),
            .seconds = seconds};
}

} // namespace

Result<> Physics::set_velocity(ObjectId object, const dvec3& velocity, const dvec3& spin_degrees) {
    RigidBody* body = state_->find(object);
    if (body == nullptr) return not_a_body();
    if (!is_finite(velocity * velocity) || !is_finite(spin_degrees * spin_degrees)) return not_finite();
    const double old_speed = body->fastest_speed();
    body->now.velocity = velocity;
    body->now.spin = glm::radians(spin_degrees);
    // How far it looks ahead goes by its speed.
    if (body->fastest_speed() != old_speed) body->topology = nullptr;
    body->wake();
    return {};
}

Result<> Physics::apply_impulse(ObjectId object, const Place& at, const dvec3& impulse) {
    const RigidBody* body = state_->find(object);
    if (body == nullptr) return not_a_body();
    const Side* side = body->side_at(at);
    if (side == nullptr) return not_in_that_space();
    const dvec3 own = impulse * side->side_from_own;
    const dvec3 turn = body->inverse_inertia() * glm::cross(body->arm(*side, at.position), own);
    return set_velocity(object, body->now.velocity + body->inverse_mass() * own, glm::degrees(body->now.spin + turn));
}

Result<> Physics::apply_force(ObjectId object, const Place& at, const dvec3& force, double seconds) {
    RigidBody* body = state_->find(object);
    if (body == nullptr) return not_a_body();
    const Side* side = body->side_at(at);
    if (side == nullptr) return not_in_that_space();
    return add_push(*body, push_at(*body, *side, at.position, force, seconds));
}

Result<> Physics::apply_torque(ObjectId object, const dvec3& torque, double seconds) {
    RigidBody* body = state_->find(object);
    if (body == nullptr) return not_a_body();
    return add_push(*body, {.torque = torque, .seconds = seconds});
}

Result<> Physics::teleport(ObjectId object, const Place& centre) {
    RigidBody* body = state_->find(object);
    if (body == nullptr) return not_a_body();
    if (!is_finite(centre.position)) return not_finite();
    if (centre.space.slot >= state_->space_count) return fail("stale-id", "The space does not exist.");
    state_->wake_round(*body);
    body->now.centre = centre;
    body->now.straddles = {};
    body->before = body->now;
    body->step = body->turn = dvec3(0);
    body->lost = false;
    // The next step finds its sides anew.
    body->sides.clear();
    state_->file(*body);
    body->topology = nullptr;
    return {};
}

Result<dmat4> Physics::pull(ObjectId object, const Ray& ray, double t, const dvec3& carrier_velocity, double seconds) {
    const double length = glm::length(ray.direction);
    if (state_->find(object) != nullptr && (!is_finite(ray.at(t).position) || length == 0)) return not_finite();
    const dvec3 up = std::abs(ray.direction.y) < 0.9 * length ? dvec3(0, 1, 0) : dvec3(1, 0, 0);
    const Pose eye{to_matrix({ray.origin.position, look_rotation(ray.direction, up)}), ray.origin.space};
    return carry(object, {.eye = eye, .distance = t * length, .velocity = carrier_velocity, .max_force = 1e9}, seconds);
}

Result<dmat4> Physics::carry(ObjectId object, const Grip& grip, double seconds) {
    RigidBody* body = state_->find(object);
    if (body == nullptr) return not_a_body();
    const Ray ray{grip.eye.place(), -dvec3(grip.eye.space_from_local[2])};
    if (!is_finite(ray.at(grip.distance).position) || !(grip.max_force >= 0)) return not_finite();
    if (grip.ground == object) return fail("out-of-reach", "Nobody can carry what they stand on.");
    const std::optional<dmat4> body_from_eye =
        nearest_unfolding(*state_->topology, ray, grip.distance, body->now.centre);
    if (!body_from_eye) return fail("out-of-reach", "The body is too far away to carry.");

    const dmat4 eye = *body_from_eye * grip.eye.space_from_local;
    std::optional<dquat> rotation;
    if (grip.rotation) rotation = glm::quat_cast(dmat3(rigid_pose(eye))) * *grip.rotation;
    const Push push =
        steering(*body, transform_point(eye, {0, 0, -grip.distance}), rotation,
                 transform_vector(*body_from_eye, grip.velocity), grip.max_force * glm::length(dvec3(eye[2])), seconds);
    if (Result<> added = add_push(*body, push); !added) return fail(added.error());
    if (grip.feet.space == grip.eye.space)
        (void)apply_force(grip.ground, grip.feet, -(glm::inverse(dmat3(*body_from_eye)) * push.force), seconds);
    return *body_from_eye;
}

void Physics::push(const CharacterStep& step, double seconds) {
    for (const CharacterStep::Push& push : step.pushes) {
        const RigidBody* body = state_->find(push.object);
        const Side* side = body != nullptr ? body->side_at(push.place) : nullptr;
        if (side == nullptr) continue;
        // A loose body is shoved at its middle, so that it slides and does not topple. A door is shoved where it is
        // met.
        const dvec3 point = body->ties.empty() ? side->centre : push.place.position;
        const dvec3 direction = push.direction * side->side_from_own;
        const dvec3 moment = glm::cross(body->arm(*side, point), direction);
        const double mass = 1 / (1 / body->def.mass + glm::dot(moment, body->inverse_inertia() * moment));
        const double speed = glm::dot(body->velocity_at(*side, point), push.direction);
        const double stopping = std::max(-speed, 0.0) * std::min(mass, step.mass);
        const double impulse = std::min((push.speed - speed) * mass, step.push_force * seconds + stopping);
        if (impulse > 0) (void)apply_impulse(push.object, {point, side->space}, push.direction * impulse);
    }
    if (!step.footing || !(step.mass > 0)) return;
    RigidBody* ground = state_->find(step.footing->object);
    const Side* side = ground != nullptr ? ground->side_at(step.footing->place) : nullptr;
    if (side == nullptr) return;
    Push weight = push_at(*ground, *side, step.footing->place.position, step.footing->direction * step.mass, seconds);
    weight.mass = step.mass;
    weight.landing_speed = step.footing->speed;
    (void)add_push(*ground, weight);
}

} // namespace fold
