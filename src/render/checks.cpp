#include "render/checks.hpp"

#include "gpu/device.hpp"

#include <foldspace/render/cameras.hpp>

#include <fmt/core.h>

#include <set>
#include <unordered_set>

namespace fold::render {
namespace {

/// About how many of a device's images the renderer's own targets, skies and probes take.
constexpr std::size_t renderers_own_images = 96;

std::unordered_set<const Material*> materials_in_use(const Scene& scene) {
    std::unordered_set<const Material*> materials;
    for (const ObjectId object : scene.with<Primitive>())
        if (scene.in_world(object)) materials.insert(scene.material(scene.get<Primitive>(object)->material).get());
    for (const ObjectId object : scene.with<Decal>())
        if (scene.in_world(object)) materials.insert(scene.material(scene.get<Decal>(object)->material).get());
    std::unordered_set<const Model*> models;
    for (const ObjectId object : scene.with<ModelInstance>()) {
        const Model* model = scene.get<ModelInstance>(object)->model.get();
        if (model == nullptr || !scene.in_world(object) || !models.insert(model).second) continue;
        for (const Model::Part& part : model->parts) materials.insert(part.material.get());
    }
    materials.erase(nullptr);
    return materials;
}

} // namespace

Result<> check_image(const Image& image, std::uint32_t max_side) {
    const std::size_t bytes = std::size_t{image.width} * image.height * 4;
    const bool whole = bytes > 0 && (image.rgba.size() == bytes || !image.encoded.empty());
    if (whole && std::max(image.width, image.height) <= max_side) return {};
    return fail("bad-image", fmt::format("A texture of {} by {} pixels has {} bytes. It needs four a pixel, and from 1 "
                                         "to {} pixels each way.",
                                         image.width, image.height, image.rgba.size(), max_side));
}

std::vector<Finding> check_cameras(const Scene& scene) {
    std::vector<Finding> found;
    const auto judge = [&](ObjectId object) {
        const Result<Eye> eye = eye_of(scene, object);
        if (!eye || std::isfinite(glm::length(eye->pose.place().position))) return;
        found.push_back({.error = {"bad-value", "Its camera is too far from the origin to draw from. "
                                                "Reduce the scales of the objects above it."},
                         .object = object});
    };
    for (const ObjectId object : scene.with<Camera>()) judge(object);
    if (const ObjectId first = first_camera(scene); first && scene.get<Camera>(first) == nullptr) judge(first);
    return found;
}

std::vector<Finding> check_material_counts(const Scene& scene) {
    std::set<std::pair<const Image*, bool>> textures;
    std::unordered_set<std::string_view> graphs;
    const auto count = [&](const Texture& texture, bool srgb) {
        if (texture.image) textures.emplace(texture.image.get(), srgb);
    };
    for (const Material* material : materials_in_use(scene)) {
        for (std::size_t slot = 0; slot < texture_slot_count; ++slot)
            count(material->textures[slot], holds_color(static_cast<TextureSlot>(slot)));
        if (!material->graph) continue;
        graphs.insert(material->graph->code);
        for (const MaterialGraph::Sampled& sampled : material->graph->textures) count(sampled.texture, sampled.srgb);
    }

    std::vector<Finding> found;
    if (graphs.size() > max_programs) {
        const std::string message = fmt::format("The level uses {} distinct material graphs, and {} can be drawn. "
                                                "Share graphs, and vary their parameters.",
                                                graphs.size(), max_programs);
        found.push_back({{"too-many-graphs", message}});
    }
    if (const std::size_t room = gpu::max_sampled_images - renderers_own_images; textures.size() > room) {
        const std::string message = fmt::format(
            "The level uses {} textures, and about {} can be drawn. Share or merge some.", textures.size(), room);
        const bool certain = textures.size() >= gpu::max_sampled_images;
        found.push_back({{"too-many-textures", message}, certain ? Severity::error : Severity::warning});
    }
    return found;
}

} // namespace fold::render
