#include "level/checks/white_out.hpp"

#include "core/json.hpp"
#include "scene/glare.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

// Error "white-out": The lights will turn the picture white at this exposure.

namespace fold {
namespace {

/// Each picture costs a pass over its space's meshes.
constexpr std::size_t most_pictures_judged = 32;

constexpr std::string_view blender_cure = "lamps from Blender suit the Lighting Mode Unitless";

Problem white_out(std::string message, std::string cure) {
    return {"white-out", Severity::warning, std::move(message), std::move(cure)};
}

/// The level's own come before those of its instances.
std::vector<ObjectId> cameras_to_judge(const Scene& scene) {
    std::vector<ObjectId> cameras;
    for (const ObjectId object : scene.with<Camera>())
        if (scene.in_world(object)) cameras.push_back(object);
    std::ranges::sort(cameras, {}, [&](ObjectId object) { return std::pair(bool(scene.instance_of(object)), object); });
    cameras.resize(std::min(cameras.size(), most_pictures_judged));
    return cameras;
}

/// The space where a level with no camera of its own is first seen: that of a model's camera, or the root.
SpaceId space_first_seen(const Scene& scene) {
    ObjectId first;
    for (const ObjectId object : scene.with<ModelInstance>()) {
        const Model* model = scene.get<ModelInstance>(object)->model.get();
        if (model != nullptr && !model->cameras.empty() && scene.in_world(object)) first = std::min(first, object);
    }
    return first ? scene.space(first) : SpaceId{};
}

} // namespace

std::vector<WhiteOut> white_outs(const Scene& scene) {
    std::vector<WhiteOut> found;
    std::set<SpaceId> judged;
    const std::vector<ObjectId> cameras = cameras_to_judge(scene);
    for (const ObjectId camera : cameras) {
        judged.insert(scene.space(camera));
        const std::optional<Glare> glare = find_glare(scene, scene.pose(camera), *scene.get<Camera>(camera));
        if (!glare) continue;
        found.push_back({white_out(fmt::format("The light of {} turns this camera's picture white.",
                                               in_quotes(scene.id(glare->light))),
                                   fmt::format("Give the camera an \"exposure\" of {:.2g}, or weaken the light; {}.",
                                               glare->exposure, blender_cure)),
                         camera});
    }

    // With no camera, the exposure is fitted to the first space's lights, and is 1 only if those are weak.
    if (cameras.empty() && has_strong_light(scene, space_first_seen(scene), 1)) return found;
    const Camera carried = cameras.empty() ? Camera{} : *scene.get<Camera>(cameras.front());
    const std::shared_ptr<const Topology> topology = scene.topology();
    for (const Opening& opening : topology->openings()) {
        if (judged.size() >= most_pictures_judged || !judged.insert(opening.space).second) continue;
        const dmat4 opening_from_eye = to_matrix({.rotation = look_rotation({0, 0, 1})});
        const auto glare = find_glare(scene, {opening.space_from_opening * opening_from_eye, opening.space}, carried);
        if (!glare) continue;
        found.push_back(
            {white_out(fmt::format("The light of {} turns the picture white for whoever comes out of this portal.",
                                   in_quotes(scene.id(glare->light))),
                       fmt::format("Make that space's lights {:.0f} times weaker, or give the level a camera with "
                                   "\"auto_exposure\"; {}.",
                                   carried.exposure / glare->exposure, blender_cure)),
             opening.portal});
    }
    return found;
}

} // namespace fold
