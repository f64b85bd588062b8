#include "render/lighting/emitters.hpp"

#include "render/common/changed.hpp"
#include "render/common/posing.hpp"

#include <algorithm>
#include <utility>

namespace fold::render {
namespace {

bool shines(const Light& light) {
    return light.intensity > 0 && light.range > 0 && light.color != vec3(0);
}

bool is_animated(const Scene& scene, const Emitter& emitter) {
    return emitter.node >= 0 && !scene.get<ModelInstance>(emitter.object)->animation.empty();
}

} // namespace

void Emitters::place(const Scene& scene, Emitter& emitter) {
    Pose pose = scene.pose(emitter.object);
    if (emitter.node >= 0) {
        const ModelInstance& instance = *scene.get<ModelInstance>(emitter.object);
        pose.space_from_local *= instance.animation.empty()
                                     ? instance.model->nodes[emitter.node].model_from_node
                                     : pose_at(instance, scene.time()).model_from_node[emitter.node];
    }
    const Light& light = emitter.light;
    const bool parallel = light.type == LightType::directional;
    emitter.source = {.pose = {rigid_pose(pose.space_from_local), pose.space},
                      .parallel = parallel,
                      .range = parallel ? infinity : light.range,
                      .half_angle = light.type == LightType::spot ? glm::radians(light.outer_degrees) : infinity};
    emitter.pose_version = scene.pose_version(emitter.object);
    emitter.beams.clear();
}

void Emitters::list(const Scene& scene) {
    emitters_.clear();
    for (const ObjectId object : scene.with<Light>())
        if (scene.in_world(object)) emitters_.push_back({.object = object, .light = *scene.get<Light>(object)});
    for (const ObjectId object : scene.with<ModelInstance>()) {
        const Model* model = scene.get<ModelInstance>(object)->model.get();
        if (model == nullptr || model->lights.empty() || !scene.in_world(object)) continue;
        for (const auto& placed : model->lights)
            emitters_.push_back({.object = object, .node = static_cast<int>(placed.node), .light = placed.light});
    }
    std::erase_if(emitters_, [](const Emitter& emitter) { return !shines(emitter.light); });
    for (Emitter& emitter : emitters_) place(scene, emitter);
    std::stable_sort(emitters_.begin(), emitters_.end(),
                     [](const Emitter& a, const Emitter& b) { return a.source.pose.space < b.source.pose.space; });
}

bool Emitters::update(const Scene& scene, bool rows_changed) {
    const bool time_passed = changed(time_, scene.time());
    const std::pair versions(scene.version<Light>(), scene.version<ModelInstance>());
    if (changed(versions_, versions)) {
        list(scene);
        return true;
    }
    if (!rows_changed && !time_passed) return false;
    bool any_moved = false;
    for (Emitter& emitter : emitters_) {
        const bool moved = rows_changed && emitter.pose_version != scene.pose_version(emitter.object);
        if (!moved && !(time_passed && is_animated(scene, emitter))) continue;
        place(scene, emitter);
        any_moved = true;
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
    for (Emitter& emitter : emitters_) emitter.beams.clear();
}

} // namespace fold::render
