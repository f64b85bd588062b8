#include "render/post/bloom.hpp"

#include "render/common/images.hpp"

#include <algorithm>
#include <bit>

namespace fold::render {
namespace {

/// Each blur has this much of the weight of the one half as wide.
constexpr float falloff = 0.8F;

/// The smallest picture has about eight rows, so that the glow is as wide at any size.
constexpr uint rows_for_one_level = 24;
/// How far the four taps lie from the centre, in texels of the picture that is written.
constexpr float first_spread = 0.25F;
constexpr float down_spread = 0.375F;
constexpr float up_spread = 0.6F;

struct Step {
    Exposure exposure;
    uvec2 size;
    vec2 spread;
    uint source = 0;
    uint target = 0;
    uint wider = 0;
    float wider_share = 0;
};

} // namespace

const gpu::Image& Bloom::scatter(const Recording& recording, const gpu::Image& radiance, const Exposure& exposure) {
    const std::size_t levels = std::max<uint>(std::bit_width(recording.constants.size.y / rows_for_one_level), 2);
    halved_.resize(levels);
    mixed_.resize(levels - 1);
    recording.commands.mark("bloom");

    const gpu::Image* last = &radiance;
    for (std::size_t level = 0; level < levels; ++level) {
        const uvec2 size = level == 0 ? (size_of(*last) + 3U) / 4U : (size_of(*last) + 1U) / 2U;
        const gpu::Image& target = fit(recording, halved_[level], size);
        recording.run_over(size, recording.programs.compute("post/bloom.comp", level == 0 ? "FIRST" : ""),
                           Step{.exposure = exposure,
                                .size = size,
                                .spread = (level == 0 ? first_spread : down_spread) / vec2(size),
                                .source = last->sampled(),
                                .target = target.storage()});
        last = &target;
    }
    float wider_weight = falloff;
    for (std::size_t level = levels - 1; level-- > 0; wider_weight = (1 + wider_weight) * falloff) {
        const uvec2 size = size_of(halved_[level]);
        const gpu::Image& target = fit(recording, mixed_[level], size);
        recording.run_over(size, recording.programs.compute("post/bloom.comp", "UP"),
                           Step{.exposure = exposure,
                                .size = size,
                                .spread = up_spread / vec2(size),
                                .source = halved_[level].sampled(),
                                .target = target.storage(),
                                .wider = last->sampled(),
                                .wider_share = wider_weight / (1 + wider_weight)});
        last = &target;
    }
    return *last;
}

} // namespace fold::render
