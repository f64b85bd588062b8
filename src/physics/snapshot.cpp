#include "physics/snapshot.hpp"

#include "physics/state.hpp"

#include <algorithm>

namespace fold::physics {
namespace {

void restore_body(Physics::State& state, Scene& scene, const CollisionWorld& world, BodySnapshot saved) {
    RigidBody* body = state.find(saved.object);
    if (body == nullptr && (scene.in_world(saved.object) || scene.get<Body>(saved.object) == nullptr)) return;
    if (body == nullptr) {
        body = &state.add_body(scene, saved.object);
        body->hidden = true;
    } else if (BodyShape shape = make_shape(world, body->object, saved.body_from_object, body->def.hulls);
               !shape.parts.empty()) {
        body->shape = std::move(shape);
    } else {
        saved.body_from_object = body->body_from_object;
    }
    if (!body->hidden) saved.origin = body->shape.origin;
    std::ranges::sort(saved.touching);
    body->serial = saved.serial.value_or(body->serial);
    body->shown_crossings = saved.before.crossings;
    static_cast<Progress&>(*body) = std::move(saved);
    body->shown_at_rest = false;
    if (!body->hidden) return state.place(*body, world);
    body->shown = body->pose(body->now);
    (void)scene.set_runtime_pose(body->object, {body->shown, {}, body->now.crossings});
}

void restore_bodies(Physics::State& state, Scene& scene, const CollisionWorld& world, std::vector<BodySnapshot> saved) {
    std::uint64_t after_saved = 0;
    for (const BodySnapshot& body : saved) after_saved = std::max(after_saved, body.serial.value_or(0) + 1);
    for (RigidBody* body : state.bodies) body->serial += after_saved;
    for (BodySnapshot& body : saved) restore_body(state, scene, world, std::move(body));
    std::ranges::stable_sort(state.bodies, {}, &RigidBody::serial);
    state.next_serial = 0;
    for (RigidBody* body : state.bodies) body->serial = state.next_serial++;
}

void restore_ties(Physics::State& state, std::span<const TieSnapshot> saved) {
    std::unordered_map<const Tie*, std::size_t> places;
    for (const TieSnapshot& progress : saved) {
        Tie* tie = state.find_tie(progress.object);
        if (tie == nullptr) continue;
        static_cast<TieProgress&>(*tie) = progress;
        places.emplace(tie, places.size());
    }
    std::ranges::stable_sort(state.ties, {}, [&](const std::unique_ptr<Tie>& tie) {
        const auto place = places.find(tie.get());
        return place != places.end() ? place->second : places.size();
    });
}

} // namespace

Snapshot take_snapshot(const Physics& physics, const Scene& scene, const CollisionWorld& world) {
    const Physics::State& state = physics.state();
    const bool stepping = state.shown_time == scene.time();
    Snapshot snapshot{.time = scene.time(),
                      .origin = stepping ? state.origin : scene.time(),
                      .steps = stepping ? state.steps : 0,
                      .visitors = state.visitors,
                      .coming_events = state.coming_events};
    for (const RigidBody* body : state.bodies)
        if (scene.runtime_pose(body->object) != nullptr)
            snapshot.bodies.push_back({*body, body->object, snapshot.bodies.size()});
    for (const auto& tie : state.ties) snapshot.ties.push_back({*tie, tie->object});
    for (const ObjectId object : state.parked)
        if (const RuntimePose* running = scene.runtime_pose(object)) snapshot.parked.push_back({object, *running});
    collision::PendingEdits edits = collision::pending_edits(world);
    for (const auto& [object, nudge] : edits.nudges) snapshot.nudges.push_back({nudge, object});
    if (!state.bodies.empty()) snapshot.disturbances = std::move(edits.disturbances);
    return snapshot;
}

Result<> restore_snapshot(Physics& physics, Scene& scene, CollisionWorld& world, Snapshot snapshot) {
    Physics::State& state = physics.state();
    for (const auto& [object, running] : snapshot.parked) (void)scene.set_runtime_pose(object, running);
    if (Result<> started = physics.advance(scene, world, 0); !started) return started;
    for (const ParkedSnapshot& parked : snapshot.parked) state.parked.insert(parked.object);
    state.may_be_in_triggers = true;
    state.origin = snapshot.origin;
    state.steps = snapshot.steps;
    state.shown_time = snapshot.time;
    scene.set_time(state.time());
    world.update(scene);
    restore_bodies(state, scene, world, std::move(snapshot.bodies));
    restore_ties(state, snapshot.ties);
    scene.set_time(snapshot.time);
    state.feed.take();
    if (Result<> shown = physics.advance(scene, world, 0); !shown) return shown;

    state.visitors = std::move(snapshot.visitors);
    for (Visitor& visitor : state.visitors) std::ranges::sort(visitor.touching);
    state.coming_events = std::move(snapshot.coming_events);
    collision::PendingEdits edits{std::move(snapshot.disturbances)};
    for (const NudgeSnapshot& nudge : snapshot.nudges) edits.nudges.emplace(nudge.object, nudge);
    world.update(scene);
    collision::set_pending_edits(world, std::move(edits));
    return {};
}

} // namespace fold::physics
