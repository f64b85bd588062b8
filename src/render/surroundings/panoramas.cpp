#include "render/surroundings/panoramas.hpp"

#include "render/surroundings/domes.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace fold::render {
namespace {

constexpr uint max_shown_width = 8192;
constexpr uvec2 atmosphere_size{256, 512};
constexpr float max_texel = 60000;
constexpr double max_haze = 1000;

vec3 valid(vec3 radiance) {
    for (int channel = 0; channel < 3; ++channel)
        if (!(radiance[channel] > 0 && radiance[channel] < 1e30F)) radiance[channel] = 0;
    return radiance;
}

float largest(const vec3& color) {
    return std::max({color.r, color.g, color.b});
}

/// As VK_FORMAT_E5B9G9R9_UFLOAT_PACK32. GLM's own takes a logarithm and three powers for each pixel.
uint pack(vec3 color) {
    color = glm::min(color, max_texel);
    constexpr uint float_digits = 23;
    constexpr uint float_bias = 127;
    constexpr uint own_digits = 9;
    constexpr uint own_bias = 15;
    // There is no hidden leading digit, which takes one more from the exponent.
    constexpr uint rebias = float_bias - own_bias - 1;
    const uint exponent = std::max(std::bit_cast<uint>(largest(color)) >> float_digits, rebias) - rebias;
    const auto scale = std::bit_cast<float>((float_bias + own_bias + own_digits - exponent) << float_digits);
    const glm::uvec3 digits(glm::min(color * scale + 0.5F, float{(1U << own_digits) - 1}));
    return digits.r | digits.g << own_digits | digits.b << 2 * own_digits | exponent << 3 * own_digits;
}

/// Each texel is the mean of the pixels under it.
gpu::Image upload_reduced(const Recording& recording, const HdrImage& source, uint max_width, float scale) {
    const uvec2 full(source.width, source.height);
    const uvec2 size = glm::min(full, uvec2(max_width, max_width / 2));
    std::vector<uint> texels;
    texels.reserve(std::size_t{size.x} * size.y);
    for (uint y = 0; y < size.y; ++y) {
        for (uint x = 0; x < size.x; ++x) {
            const uvec2 first = uvec2(x, y) * full / size;
            const uvec2 end = uvec2(x + 1, y + 1) * full / size;
            vec3 sum(0);
            for (std::size_t row = first.y; row < end.y; ++row)
                for (uint column = first.x; column < end.x; ++column)
                    sum += valid(source.pixels[row * full.x + column]);
            texels.push_back(pack(sum / (scale * static_cast<float>((end.x - first.x) * (end.y - first.y)))));
        }
    }
    gpu::Image image =
        recording.commands.make_image({size.x, size.y, VK_FORMAT_E5B9G9R9_UFLOAT_PACK32, gpu::ImageUse::texture});
    recording.commands.upload(image, std::as_bytes(std::span(texels)));
    return image;
}

} // namespace

Panorama upload_panorama(const Recording& recording, const HdrImage& source) {
    float peak = max_texel;
    for (const vec3& pixel : source.pixels) peak = std::max(peak, largest(valid(pixel)));
    // Past this, the dim parts of the sky would lose more than the brightest gains.
    constexpr float max_scale = 256;
    const float scale = std::min(peak / max_texel, max_scale);
    Panorama panorama{upload_reduced(recording, source, max_shown_width, scale), make_dome(recording), scale};
    const bool small = source.width <= max_unwrapped_width && source.height <= max_unwrapped_width / 2;
    const gpu::Image reduced = small ? panorama.image : upload_reduced(recording, source, max_unwrapped_width, scale);
    unwrap_panorama(recording, reduced, panorama.dome);
    blur_dome(recording, panorama.dome);
    return panorama;
}

void paint_atmosphere(const Recording& recording, Panorama& panorama, double elevation, double haze,
                      vec3 ground_color) {
    if (!panorama.image)
        panorama = {recording.commands.make_image({atmosphere_size.x, atmosphere_size.y}), make_dome(recording)};
    Pass pass = Pass(recording).changes_tables();
    const shader::AtmospherePush push{.ground_color = ground_color,
                                      .elevation = static_cast<float>(elevation),
                                      .size = atmosphere_size,
                                      .haze = static_cast<float>(std::clamp(haze, 0.0, max_haze)),
                                      .target = pass.output(panorama.image)};
    pass.run_over(atmosphere_size, recording.programs.compute("surroundings/atmosphere.comp"), push);
    unwrap_panorama(recording, panorama.image, panorama.dome);
    blur_dome(recording, panorama.dome);
}

} // namespace fold::render
