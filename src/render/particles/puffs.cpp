#include "render/particles/puffs.hpp"

#include <xxhash.h>

#include <array>

namespace fold::render {
namespace {

constexpr std::uint32_t puff_side = 128;

/// From 0 to 1, and smooth over a unit.
float puff_noise(vec2 point, std::uint32_t seed) {
    const vec2 cell = glm::floor(point);
    const vec2 share = glm::smoothstep(vec2(0), vec2(1), point - cell);
    const auto at = [&](int right, int down) {
        const std::array corner{static_cast<int>(cell.x) + right, static_cast<int>(cell.y) + down};
        return static_cast<float>(XXH32(corner.data(), sizeof(corner), seed)) / static_cast<float>(UINT32_MAX);
    };
    return glm::mix(glm::mix(at(0, 0), at(1, 0), share.x), glm::mix(at(0, 1), at(1, 1), share.x), share.y);
}

/// From 0 to 1, with ever finer and fainter detail.
float puff_billows(vec2 point, std::uint32_t seed) {
    constexpr std::uint32_t octaves = 5;
    constexpr float fainter = 0.55F;
    // Each octave is turned as well, which hides the grid.
    const glm::mat2 finer(1.6F, 1.2F, -1.2F, 1.6F);
    float sum = 0;
    float total = 0;
    float weight = 1;
    for (std::uint32_t octave = 0; octave < octaves; ++octave) {
        sum += weight * puff_noise(point, seed * octaves + octave);
        total += weight;
        weight *= fainter;
        point = finer * point;
    }
    return sum / total;
}

/// The brightness and the alpha, at a point within 1 of the middle.
vec2 puff_at(vec2 point, std::uint32_t seed) {
    constexpr float billows_across = 2.2F;
    constexpr float raggedness = 1.5F;
    constexpr float darkest = 0.86F;
    const float billows = puff_billows(point * billows_across, seed);
    const float inside = std::max(1 - glm::dot(point, point), 0.0F);
    const float thickness = inside * std::max(inside - 0.1F + raggedness * (billows - 0.5F), 0.0F);
    return {glm::mix(darkest, 1.0F, glm::smoothstep(0.3F, 0.7F, billows)), 1 - std::exp(-1.8F * thickness)};
}

} // namespace

std::shared_ptr<const Image> make_puffs() {
    constexpr std::uint32_t side = puff_side * puffs_across;
    Image image{side, side};
    for (std::uint32_t y = 0; y < side; ++y) {
        for (std::uint32_t x = 0; x < side; ++x) {
            const vec2 point = (vec2(x % puff_side, y % puff_side) + 0.5F) * (2.0F / puff_side) - 1.0F;
            const glm::u8vec2 texel(glm::round(puff_at(point, y / puff_side * puffs_across + x / puff_side) * 255.0F));
            image.rgba.insert(image.rgba.end(), {texel.x, texel.x, texel.x, texel.y});
        }
    }
    return std::make_shared<const Image>(std::move(image));
}

} // namespace fold::render
