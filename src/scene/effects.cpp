#include "scene/effects.hpp"

#include "scene/values.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace fold {

Result<> fire_burst(Scene& scene, ObjectId object, int count) {
    if (!scene.contains(object)) return stale_id();
    const auto* own = scene.get<ParticleEmitter>(object);
    if (own == nullptr) return fail("bad-value", fmt::format("\"{}\" has no emitter. Give it one.", scene.id(object)));
    if (count < 0 || count > max_particles)
        return fail("bad-value", fmt::format("A burst has from 0 to {} particles, not {}.", max_particles, count));

    ParticleEmitter emitter = *own;
    const double now = scene.time();
    std::erase_if(emitter.fired,
                  [&](const Burst& burst) { return burst.time > now || burst.time + longest_life(emitter) < now; });
    if (emitter.fired.empty() || emitter.fired.back().time != now) emitter.fired.push_back({.time = now, .count = 0});
    emitter.fired.back().count = std::min(emitter.fired.back().count + count, max_particles);
    return scene.set(object, emitter);
}

double effects_memory(const Scene& scene) {
    double seconds = 0;
    for (const ObjectId object : scene.with<ParticleEmitter>())
        seconds = std::max(seconds, longest_life(*scene.get<ParticleEmitter>(object)));
    for (const ObjectId object : scene.with<Trail>()) seconds = std::max(seconds, scene.get<Trail>(object)->seconds);
    return seconds;
}

const Opening* opening_round(const Scene& scene, ObjectId object) {
    const SpaceId space = scene.space(object);
    for (; object && scene.space(object) == space; object = scene.parent(object)) {
        const RuntimePose* running = scene.runtime_pose(object);
        if (running == nullptr) continue;
        const Topology& topology = *scene.topology();
        const OpeningIndex entry = running->straddles ? topology.find(running->straddles) : no_opening;
        return entry != no_opening && topology[entry].space == space ? &topology[entry] : nullptr;
    }
    return nullptr;
}

Pose pose_through_openings(const Scene& scene, ObjectId object) {
    const Pose pose = scene.pose(object);
    const Opening* entry = opening_round(scene, object);
    if (entry == nullptr || entry->height_of(pose.place().position) >= 0) return pose;
    return {entry->exit_from_entry * pose.space_from_local, (*scene.topology())[entry->partner].space};
}

} // namespace fold
