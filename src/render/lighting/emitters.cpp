#include "render/lighting/emitters.hpp"

#include "render/common/changed.hpp"
#include "scene/posing.hpp"
#include "topology/moves.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace fold::render {
namespace {

bool shines(const Light& light) {
    return light.intensity > 0 && light.range > 0 && light.color != vec3(0);
}

bool is_animated(const Scene& scene, const Emitter& emitter) {
    return emitter.node >= 0 && fold::is_animated(scene, emitter.object);
}

bool are_alike(const Source& a, const Source& b) {
    return a.pose == b.pose && a.parallel == b.parallel && a.range == b.range && a.half_angle == b.half_angle;
}

bool stand_alike(const Opening& a, const Opening& b) {
    return a.portal == b.portal && a.space == b.space && a.space_from_opening == b.space_from_opening &&
           a.half_size == b.half_size && a.shape == b.shape && a.enterable == b.enterable &&
           a.passes_light == b.passes_light && a.resize == b.resize;
}

/// By space.
using OpeningsBySpace = std::unordered_multimap<SpaceId, const Opening*>;

/// Adds the openings of `one` that `other` lacks, or has otherwise at either end.
void add_differing(const Topology& one, const Topology& other, OpeningsBySpace& differing) {
    if (const auto moved = Moves::between(one, other)) {
        for (const OpeningIndex index : *moved) differing.emplace(one[index].space, &one[index]);
        return;
    }
    for (OpeningIndex index = 0; index < one.openings().size(); ++index) {
        const OpeningIndex twin = other.find(one[index].portal);
        if (twin == no_opening || !stand_alike(one[index], other[twin]) ||
            !stand_alike(one.exit_of(index), other.exit_of(twin)))
            differing.emplace(one[index].space, &one[index]);
    }
}

bool meets_any(const Emitter& emitter, const Topology& topology, const OpeningsBySpace& openings) {
    for (const Beam& beam : emitter.beams) {
        const auto [first, end] = openings.equal_range(beam.space);
        for (auto entry = first; entry != end; ++entry) {
            const Opening& opening = *entry->second;
            const bool comes_out_of_it =
                beam.entry != no_opening && topology.exit_of(beam.entry).portal == opening.portal;
            const double gap =
                glm::distance(dvec3(beam.space_from_source[3]), opening.centre()) - glm::length(opening.half_size);
            if (comes_out_of_it || gap <= emitter.source.range * beam.scale) return true;
        }
    }
    return false;
}

} // namespace

bool Emitters::place(const Scene& scene, Emitter& emitter) {
    Pose pose = scene.pose(emitter.object);
    if (emitter.node >= 0) {
        const ModelInstance& instance = *scene.get<ModelInstance>(emitter.object);
        pose.space_from_local *= is_animated(scene, emitter)
                                     ? pose_of_model(scene, emitter.object, scene.time()).model_from_node[emitter.node]
                                     : instance.model->nodes[emitter.node].model_from_node;
    }
    const Light& light = emitter.light;
    const bool parallel = light.type == LightType::directional;
    const Source source{.pose = {rigid_pose(pose.space_from_local), pose.space},
                        .parallel = parallel,
                        .range = parallel ? infinity : light.range,
                        .half_angle = light.type == LightType::spot ? glm::radians(light.outer_degrees) : infinity};
    emitter.pose_version = scene.pose_version(emitter.object);
    if (are_alike(std::exchange(emitter.source, source), source)) return false;
    emitter.forget_beams();
    return true;
}

bool Emitters::list(const Scene& scene) {
    std::multimap<std::pair<ObjectId, int>, Emitter> old;
    for (Emitter& emitter : emitters_) old.emplace(std::pair(emitter.object, emitter.node), std::move(emitter));
    emitters_.clear();
    ++listing_;
    bool any_changed = false;
    const auto add = [&](ObjectId object, int node, const Light& light) {
        if (!shines(light)) return;
        auto kept = old.extract({object, node});
        const bool as_it_was = kept && kept.mapped().light == light;
        Emitter& emitter =
            emitters_.emplace_back(kept ? std::move(kept.mapped()) : Emitter{.object = object, .node = node});
        emitter.light = light;
        if (!as_it_was) emitter.arrivals.zones_version = 0;
        any_changed |= place(scene, emitter) || !as_it_was;
    };
    for (const ObjectId object : scene.with<Light>())
        if (scene.in_world(object)) add(object, -1, *scene.get<Light>(object));
    for (const ObjectId object : scene.with<ModelInstance>()) {
        const Model* model = scene.get<ModelInstance>(object)->model.get();
        if (model == nullptr || model->lights.empty() || !scene.in_world(object)) continue;
        for (const auto& placed : model->lights) add(object, static_cast<int>(placed.node), placed.light);
    }
    std::stable_sort(emitters_.begin(), emitters_.end(),
                     [](const Emitter& a, const Emitter& b) { return a.source.pose.space < b.source.pose.space; });
    return any_changed || !old.empty();
}

bool Emitters::update(const Scene& scene, bool rows_changed) {
    const bool time_passed = changed(time_, scene.time());
    const std::pair versions(scene.version<Light>(), scene.version<ModelInstance>());
    if (changed(versions_, versions)) return list(scene);
    if (!rows_changed && !time_passed) return false;
    bool any_moved = false;
    for (Emitter& emitter : emitters_) {
        const bool moved = rows_changed && emitter.pose_version != scene.pose_version(emitter.object);
        if (!moved && !is_animated(scene, emitter)) continue;
        any_moved |= place(scene, emitter);
    }
    return any_moved;
}

std::span<Emitter> Emitters::in(SpaceId space) {
    const auto first = std::partition_point(emitters_.begin(), emitters_.end(),
                                            [&](const Emitter& emitter) { return emitter.source.pose.space < space; });
    return {first, std::partition_point(first, emitters_.end(),
                                        [&](const Emitter& emitter) { return emitter.source.pose.space == space; })};
}

void Emitters::forget_beams() {
    for (Emitter& emitter : emitters_) emitter.forget_beams();
}

bool Emitters::follow_openings(const Topology& before, const Topology& now) {
    OpeningsBySpace differing;
    add_differing(before, now, differing);
    add_differing(now, before, differing);
    const bool keeps_numbers = Moves::connect(before, now);
    for (Emitter& emitter : emitters_) {
        if (meets_any(emitter, before, differing)) emitter.forget_beams();
        if (keeps_numbers) continue;
        for (Beam& beam : emitter.beams)
            if (beam.entry != no_opening) beam.entry = now.find(before[beam.entry].portal);
    }
    return !differing.empty();
}

} // namespace fold::render
