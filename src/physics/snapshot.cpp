#include "physics/snapshot.hpp"

#include "physics/state.hpp"

#include <algorithm>

namespace fold::physics {
namespace {

void restore_body(Physics::State& state, const CollisionWorld& world, BodySnapshot saved) {
    RigidBody* body = state.find(saved.object);
    if (body == nullptr) return;
    if (BodyShape shape = make_shape(world, body->object, saved.body_from_object); !shape.parts.empty())
        body->shape = std::move(shape);
    else
        saved.body_from_object = body->body_from_object;
    std::sort(saved.touching.begin(), saved.touching.end());
    static_cast<Progress&>(*body) = std::move(saved);
    body->shown_at_rest = false;
    state.place(*body, world);
}

} // namespace

Snapshot take_snapshot(const Physics& physics, const Scene& scene) {
    const Physics::State& state = physics.state();
    const bool stepping = state.shown_time == scene.time();
    Snapshot snapshot{
        .time = scene.time(), .origin = stepping ? state.origin : scene.time(), .steps = stepping ? state.steps : 0};
    for (const RigidBody* body : state.bodies)
        if (scene.runtime_pose(body->object) != nullptr) snapshot.bodies.push_back({*body, body->object});
    return snapshot;
}

Result<> restore_snapshot(Physics& physics, Scene& scene, CollisionWorld& world, Snapshot snapshot) {
    if (Result<> started = physics.advance(scene, world, 0); !started) return started;
    Physics::State& state = physics.state();
    state.origin = snapshot.origin;
    state.steps = snapshot.steps;
    state.shown_time = snapshot.time;
    scene.set_time(state.time());
    world.update(scene);
    for (BodySnapshot& body : snapshot.bodies) restore_body(state, world, std::move(body));
    scene.set_time(snapshot.time);
    world.update(scene);
    collision::forget_edits(world);
    return {};
}

} // namespace fold::physics
