#include "render/surroundings/radiance_blocks.hpp"

#include <algorithm>

// Only the format's simplest mode is used: two colours of ten bits a channel, and for each texel one of 16 steps
// between them. The steps are taken on the bits of halves, which is nearly a scale of stops.
namespace fold::render {
namespace {

constexpr shader::uint one_line_mode = 3;
constexpr int last_step = 15;
constexpr float greatest_end = 1023;
/// A decoder turns an end of N into the half whose bits are 31 N + 15.
constexpr float half_bits_an_end = 31;
constexpr float half_bits_offset = 15;

vec3 in_ends(const vec3& radiance) {
    const vec3 bits(glm::packHalf1x16(radiance.r), glm::packHalf1x16(radiance.g), glm::packHalf1x16(radiance.b));
    return (bits - half_bits_offset) / half_bits_an_end;
}

/// The diagonal of the texels' box that runs with their brightness, rounded outward.
std::array<vec3, 2> choose_ends(const std::array<vec3, 16>& texels) {
    vec3 low = texels[0];
    vec3 high = texels[0];
    vec3 mean(0);
    for (const vec3& texel : texels) {
        low = glm::min(low, texel);
        high = glm::max(high, texel);
        mean += texel / static_cast<float>(texels.size());
    }
    vec3 with_brightness(0);
    for (const vec3& texel : texels) with_brightness += (texel - mean) * glm::dot(texel - mean, vec3(1));
    low = glm::clamp(glm::floor(low), 0.0F, greatest_end);
    high = glm::clamp(glm::ceil(high), 0.0F, greatest_end);
    const glm::bvec3 falls = glm::lessThan(with_brightness, vec3(0));
    return {glm::mix(low, high, falls), glm::mix(high, low, falls)};
}

} // namespace

std::array<shader::uint, 4> compress_radiance(const std::array<vec3, 16>& radiances) {
    std::array<vec3, 16> texels{};
    std::ranges::transform(radiances, texels.begin(), in_ends);
    std::array<vec3, 2> ends = choose_ends(texels);
    const auto step_of = [&](const vec3& texel) {
        const vec3 line = ends[1] - ends[0];
        const float along = glm::dot(texel - ends[0], line) / std::max(glm::dot(line, line), 1.0F);
        return static_cast<shader::uint>(std::lround(std::clamp(along, 0.0F, 1.0F) * last_step));
    };
    // The first texel's step has no top bit.
    constexpr shader::uint last_first_step = last_step / 2;
    if (step_of(texels[0]) > last_first_step) std::swap(ends[0], ends[1]);

    std::array<shader::uint, 4> block{};
    std::size_t written = 0;
    const auto write = [&](shader::uint value, std::size_t bits) {
        const std::uint64_t shifted = std::uint64_t{value} << written % 32;
        block[written / 32] |= static_cast<shader::uint>(shifted);
        if (written % 32 + bits > 32) block[written / 32 + 1] |= static_cast<shader::uint>(shifted >> 32);
        written += bits;
    };
    write(one_line_mode, 5);
    for (const vec3& end : ends)
        for (int channel = 0; channel < 3; ++channel) write(static_cast<shader::uint>(end[channel]), 10);
    write(std::min(step_of(texels[0]), last_first_step), 3);
    for (const vec3& texel : std::span(texels).subspan(1)) write(step_of(texel), 4);
    return block;
}

} // namespace fold::render
