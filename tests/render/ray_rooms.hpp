#pragma once

#include "stage.hpp"

/// What the tests of rays share. Their pictures are small, since the software driver traces a million rays a second.
namespace fold::test {

inline constexpr RenderSettings traced{.width = 48, .height = 32, .trace = true};
inline constexpr RenderSettings bounced{.width = 48, .height = 32};

/// A still with that many samples, or paths, in each pixel.
inline Layers still(const Scene& scene, Eye eye, const RenderSettings& settings, int samples) {
    eye.cut = true;
    must(renderer().draw(scene, eye, settings));
    must(renderer().refine(samples - 1));
    return must(renderer().layers());
}

inline double mean_of(const Layers& layers) {
    double sum = 0;
    for (const vec3& radiance : layers.radiance) sum += radiance.r + radiance.g + radiance.b;
    return sum / 3 / static_cast<double>(layers.radiance.size());
}

/// The mean gap between two pictures' squares of 8 pixels, as a share of the second's mean.
inline double blocks_apart(const Layers& one, const Layers& other) {
    constexpr std::uint32_t side = 8;
    std::vector<dvec3> gaps(std::size_t{one.width / side} * (one.height / side), dvec3(0));
    for (std::size_t pixel = 0; pixel < one.radiance.size(); ++pixel)
        gaps.at(pixel / one.width / side * (one.width / side) + pixel % one.width / side) +=
            one.radiance[pixel] - other.radiance.at(pixel);
    double sum = 0;
    for (const dvec3& gap : gaps) sum += glm::dot(glm::abs(gap), dvec3(1.0 / 3));
    return sum / static_cast<double>(one.radiance.size()) / mean_of(other);
}

/// Walls 10 cm thick round a box of that size, whose floor's middle is the parent's origin.
inline void shut_room(Stage& stage, ObjectId parent, dvec3 size, const std::string& material = "grey") {
    constexpr double thickness = 0.1;
    for (int axis = 0; axis < 3; ++axis) {
        for (const double side : {-0.5, 0.5}) {
            dvec3 centre(0, size.y / 2, 0);
            dvec3 extent = size + 2 * thickness;
            centre[axis] += side * (size[axis] + thickness);
            extent[axis] = thickness;
            stage.box(parent, {.position = centre}, extent, material);
        }
    }
}

/// A twin whose far room has no light but what bounces in at the doorway: from the sky, a lamp and a glowing panel.
struct DaylitTwin : Twin {
    explicit DaylitTwin(std::optional<Transform> far_pose = std::nullopt) : Twin(far_pose, vec3(1)) {
        scene.set_bounces(true);
        scene.set_material("panel", {.base_color = vec4(0, 0, 0, 1), .specular = 0, .emissive = {30, 15, 5}});
        box(near, at(-1, 1.5, 3), {0.4, 0.4, 0.1}, "panel");
        light(near, at(1, 2, 2), {.intensity = 12});
    }

    /// In the far room, away from the doorway.
    Eye inside() const { return eye(at(1, 1.5, -0.5, {-15, 20, 0})); }
};

inline const Transform elsewhere = at(40, -7, 12, {20, 70, -35});

} // namespace fold::test
