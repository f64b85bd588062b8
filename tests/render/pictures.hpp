#pragma once

#include "stage.hpp"

/// What the tests of the finished picture share.
namespace fold::test {

inline constexpr RenderSettings finished{.width = 160, .height = 96};
/// Every effect that needs no history.
inline constexpr RenderSettings unjittered{.width = 160, .height = 96, .anti_aliasing = false};

inline Image photograph(const Scene& scene, const Eye& eye, const RenderSettings& settings) {
    must(renderer().draw(scene, eye, settings));
    return must(renderer().picture());
}

inline glm::ivec3 color_at(const Image& image, std::size_t pixel) {
    return {image.rgba[pixel * 4], image.rgba[pixel * 4 + 1], image.rgba[pixel * 4 + 2]};
}

/// The share of pixels in which some channel differs by more than `levels`.
inline double share_apart(const Image& one, const Image& other, int levels) {
    const std::size_t pixels = one.rgba.size() / 4;
    double count = 0;
    for (std::size_t pixel = 0; pixel < pixels; ++pixel) {
        const glm::ivec3 gap = glm::abs(color_at(one, pixel) - color_at(other, pixel));
        count += std::max({gap.r, gap.g, gap.b}) > levels ? 1 : 0;
    }
    return count / static_cast<double>(pixels);
}

/// How many pixels have a green radiance strictly between two values.
inline std::ptrdiff_t count_between(const Layers& layers, float low, float high) {
    return std::count_if(layers.radiance.begin(), layers.radiance.end(),
                         [&](const vec3& radiance) { return radiance.g > low && radiance.g < high; });
}

inline double total_green(const Layers& layers) {
    double sum = 0;
    for (const vec3& radiance : layers.radiance) sum += radiance.g;
    return sum;
}

} // namespace fold::test
