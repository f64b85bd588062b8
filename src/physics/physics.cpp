#include "physics/state.hpp"
#include "scene/values.hpp"

#include <fmt/core.h>

#include <cmath>
#include <utility>

// Error "not-a-joint": An object has no joint in the running world.

namespace fold {
namespace {

using namespace physics;

tl::unexpected<Error> not_a_joint() {
    return fail("not-a-joint", "The object has no joint in the running world.");
}

} // namespace

Physics::Physics() : state_(std::make_unique<State>()) {}
Physics::Physics(Physics&&) noexcept = default;
Physics& Physics::operator=(Physics&&) noexcept = default;
Physics::~Physics() = default;

bool Physics::State::follow(const Scene& scene) {
    if (identity != scene.identity()) {
        *this = {.identity = scene.identity()};
        shown_time = std::nan("");
    }
    if (scene.with<Body>().empty() && bodies.empty() && scene.with<Joint>().empty() && ties.empty()) return false;
    if (!std::exchange(subscribed, true)) feed = scene.subscribe();
    if (scene.time() != shown_time) {
        origin = shown_time = scene.time();
        steps = 0;
    }
    return true;
}

void Physics::State::catch_up(Scene& scene, CollisionWorld& world) {
    if (!follow(scene)) return;
    world.update(scene);
    topology = collision::shared_topology(world);
    space_count = scene.frame_count();
    take_edits(scene, world);
}

void Physics::take_edits(Scene& scene, CollisionWorld& world) {
    state_->catch_up(scene, world);
}

Result<> Physics::advance(Scene& scene, CollisionWorld& world, double seconds) {
    const double target = scene.time() + seconds;
    const bool has_bodies = !scene.with<Body>().empty() || !state_->bodies.empty();
    if (!(seconds >= 0) || !(std::abs(target) <= largest_number) || (has_bodies && seconds > max_seconds))
        return fail("bad-time", fmt::format("Bodies can be simulated forward by 0 to {} seconds at a time, not by {}.",
                                            max_seconds, seconds));
    State& state = *state_;
    state.catch_up(scene, world);
    // A world with no bodies may be vast, and is indexed only once something asks about it.
    if (collision::follows(world, scene) && seconds > 0) {
        world.update(scene);
        collision::measure_nudges(world, seconds);
        state.follow_agents(scene, world, seconds);
    }
    if (!has_bodies) {
        scene.set_time(target);
        state.events = std::exchange(state.coming_events, {});
        return {};
    }

    // The steps run just ahead of the scene's time, so that bodies and what carries them are shown at one instant.
    constexpr double rounding = 1e-6;
    const double wanted_steps = (target - state.origin) / step_seconds;
    while (static_cast<double>(state.steps) < wanted_steps - rounding) state.step(scene, world);
    const double ahead = static_cast<double>(state.steps) - wanted_steps;
    scene.set_time(target);
    state.shown_time = target;
    world.update(scene);
    state.topology = collision::shared_topology(world);
    for (RigidBody* body : state.bodies) {
        if (body->shown_at_rest || body->hidden) continue;
        state.show(*body, scene, world, ahead < rounding ? 1 : 1 - ahead);
        // A character that stands on it or pushes it goes by this.
        collision::drive(world, body->object, {body->now.centre.position, body->now.velocity});
    }
    // What has changed since the edits were taken is the simulation's own doing.
    state.feed.take();
    state.events.clear();
    std::swap(state.events, state.coming_events);
    return {};
}

std::optional<BodyState> Physics::body(ObjectId object) const {
    const RigidBody* body = state_->find(object);
    if (body == nullptr) return std::nullopt;
    const Kinematics& now = body->now;
    return BodyState{body->pose(now), now.centre,    now.velocity, glm::degrees(now.spin),
                     now.crossings,   now.straddles, body->asleep};
}

std::optional<JointState> Physics::joint(ObjectId object) const {
    const Tie* tie = state_->find_tie(object);
    if (tie == nullptr) return std::nullopt;
    return JointState{tie->broken, tie->position, tie->force, tie->route};
}

Result<> Physics::break_joint(ObjectId object) {
    Tie* tie = state_->find_tie(object);
    if (tie == nullptr) return not_a_joint();
    if (!tie->broken) state_->break_tie(*tie, tie->body != nullptr ? tie->body->now.centre : Place{});
    return {};
}

Result<> Physics::mend_joint(ObjectId object) {
    Tie* tie = state_->find_tie(object);
    if (tie == nullptr) return not_a_joint();
    static_cast<TieProgress&>(*tie) = {};
    return {};
}

std::span<const PhysicsEvent> Physics::events() const {
    return state_->events;
}

std::vector<Error> Physics::take_warnings() {
    return std::exchange(state_->warnings, {});
}

} // namespace fold
