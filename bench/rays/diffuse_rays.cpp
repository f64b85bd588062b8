#include "diffuse_rays.hpp"

#include "on_device.hpp"

#include <foldspace/level/level.hpp>
#include <foldspace/render/cameras.hpp>

#include <fmt/core.h>

#include <chrono>
#include <random>

namespace fold::bench {
namespace {

constexpr uint tile_side = 8;
/// In metres.
constexpr float lift = 1e-3F;
constexpr float most_gap = 1e-3F;
/// A ray that grazes an edge may pass it in one and not in the other.
constexpr double most_disagreement = 1e-3;

/// From what each pixel shows, in tiles as the renderer sends them.
std::vector<PlainRay> diffuse_rays(const Reference& reference, const Eye& eye, uvec2 size) {
    std::mt19937 random(1);
    std::normal_distribution<float> normal;
    const double focal = size.y / 2.0 / std::tan(glm::radians(eye.camera.fov_degrees) / 2);
    const uvec2 tiles = (size + tile_side - 1U) / tile_side;
    std::vector<PlainRay> rays;
    for (uint index = 0; index < tiles.x * tiles.y * tile_side * tile_side; ++index) {
        const uint tile = index / (tile_side * tile_side);
        const uvec2 in_tile(index % tile_side, index / tile_side % tile_side);
        const uvec2 pixel = uvec2(tile % tiles.x, tile / tiles.x) * tile_side + in_tile;
        if (pixel.x >= size.x || pixel.y >= size.y) continue;
        const dvec2 slope = (dvec2(pixel) + 0.5 - dvec2(size) / 2.0) / focal;
        const PlainRay sight{eye.pose.place().position,
                             glm::normalize(transform_vector(eye.pose.space_from_local, {slope.x, -slope.y, -1}))};
        const PlainHit hit = reference.cast(sight);
        if (std::isinf(hit.distance)) continue;
        const vec3 on_sphere = glm::normalize(vec3{normal(random), normal(random), normal(random)});
        rays.push_back({sight.origin + sight.direction * hit.distance + hit.normal * lift,
                        glm::normalize(hit.normal * (1 + lift) + on_sphere)});
    }
    return rays;
}

} // namespace

bool time_diffuse_rays(const std::filesystem::path& model, uvec2 size) {
    Result<Level> level = Level::open(model);
    if (!level) throw std::runtime_error(level.error().message);
    const Scene& scene = level->scene();
    if (scene.with<ModelInstance>().size() != 1) throw std::runtime_error("Name a glTF file.");
    const Reference reference(*scene.get<ModelInstance>(scene.with<ModelInstance>().front())->model);
    const Eye eye = choose_eye(scene, "", static_cast<double>(size.x) / size.y).value();
    const std::vector<PlainRay> rays = diffuse_rays(reference, eye, size);
    if (rays.empty()) throw std::runtime_error("The model's camera sees nothing.");

    std::vector<float> expected;
    expected.reserve(rays.size());
    const auto start = std::chrono::steady_clock::now();
    for (const PlainRay& ray : rays) expected.push_back(reference.cast(ray).distance);
    const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();

    const DeviceResult own = trace_on_device(scene, rays);
    double differing = 0;
    for (std::size_t index = 0; index < rays.size(); ++index)
        differing +=
            own.distances[index] == expected[index] || std::abs(own.distances[index] - expected[index]) <= most_gap ? 0
                                                                                                                    : 1;
    const auto count = static_cast<double>(rays.size());
    fmt::print("{}: {} diffuse rays among {} triangles\n\n", own.device, rays.size(), reference.triangle_count());
    fmt::print(
        "| Million rays a second | Embree on one core | Ratio | Rays that differ |\n| --- | --- | --- | --- |\n");
    fmt::print("| {:.1f} | {:.2f} | {:.2f} | {:.4f}% |\n", count / own.seconds / 1e6, count / seconds / 1e6,
               seconds / own.seconds, 100 * differing / count);
    return differing <= most_disagreement * count;
}

} // namespace fold::bench
