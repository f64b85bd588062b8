#include "render/surroundings/panoramas.hpp"

#include "assets/images.hpp"
#include "render/surroundings/domes.hpp"
#include "render/surroundings/radiance_blocks.hpp"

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

/// An image made smaller and dimmer. Each texel is the mean of the pixels under it.
struct Reduction {
    Reduction(const HdrImage& image, uint max_width, float divisor)
        : source(image), size(glm::min(uvec2(image.width, image.height), uvec2(max_width, max_width / 2))),
          scale(divisor) {}

    vec3 at(uvec2 texel) const {
        const uvec2 full(source.width, source.height);
        const uvec2 first = texel * full / size;
        const uvec2 end = (texel + 1U) * full / size;
        vec3 sum(0);
        for (std::size_t row = first.y; row < end.y; ++row)
            for (uint column = first.x; column < end.x; ++column) sum += valid(source.pixels[row * full.x + column]);
        return glm::min(sum / (scale * static_cast<float>((end.x - first.x) * (end.y - first.y))), max_texel);
    }

    const HdrImage& source;
    uvec2 size;
    float scale;
};

PackedPanorama::Texels as_texels(const Reduction& image) {
    PackedPanorama::Texels texels{image.size, VK_FORMAT_E5B9G9R9_UFLOAT_PACK32};
    texels.words.resize(std::size_t{image.size.x} * image.size.y);
    parallel_for(image.size.y, [&](std::size_t y) {
        for (uint x = 0; x < image.size.x; ++x) texels.words[y * image.size.x + x] = pack(image.at(uvec2(x, y)));
    });
    return texels;
}

PackedPanorama::Texels as_blocks(const Reduction& image) {
    const uvec2 count = (image.size + 3U) / 4U;
    PackedPanorama::Texels texels{image.size, VK_FORMAT_BC6H_UFLOAT_BLOCK};
    texels.words.resize(std::size_t{count.x} * count.y * 4);
    parallel_for(count.y, [&](std::size_t y) {
        for (uint x = 0; x < count.x; ++x) {
            std::array<vec3, 16> block{};
            for (uint index = 0; index < block.size(); ++index)
                block[index] = image.at(glm::min(uvec2(x, y) * 4U + uvec2(index % 4, index / 4), image.size - 1U));
            std::ranges::copy(compress_radiance(block), &texels.words[(y * count.x + x) * 4]);
        }
    });
    return texels;
}

ImageUpload upload_of(const PackedPanorama::Texels& texels) {
    return {{texels.size.x, texels.size.y, texels.format, gpu::ImageUse::texture},
            std::as_bytes(std::span(texels.words))};
}

} // namespace

PackedPanorama pack_panorama(const HdrImage& source, bool compresses) {
    if (!source.encoded.empty()) return pack_panorama(value_or_throw(with_pixels(source)), compresses);
    float peak = max_texel;
    for (const vec3& pixel : source.pixels) peak = std::max(peak, largest(valid(pixel)));
    // Past this, the dim parts of the sky would lose more than the brightest gains.
    constexpr float max_scale = 256;
    const float scale = std::min(peak / max_texel, max_scale);
    const bool small = source.width <= max_unwrapped_width && source.height <= max_unwrapped_width / 2;
    const Reduction shown(source, max_shown_width, scale);
    if (small) return {.shown = as_texels(shown), .scale = scale};
    return {compresses ? as_blocks(shown) : as_texels(shown), as_texels({source, max_unwrapped_width, scale}), scale};
}

PanoramaUpload::PanoramaUpload(PackedPanorama packed)
    : packed_(std::move(packed)), shown_(upload_of(packed_.shown)), reduced_(upload_of(packed_.reduced)) {}

PanoramaUpload::~PanoramaUpload() {
    // Giving a large allocation back to the system takes milliseconds.
    run_in_background([spent = std::move(packed_)] {});
}

std::optional<Panorama> PanoramaUpload::send(const Recording& recording, Loading& loading) {
    const gpu::Image shown = shown_.send(recording, loading);
    const gpu::Image reduced = packed_.reduced.words.empty() ? shown : reduced_.send(recording, loading);
    if (!shown || !reduced) return std::nullopt;
    Panorama panorama{shown, make_dome(recording), packed_.scale};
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
