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

/// What one step blurs.
struct BloomSources {
    gpu::Image own;
    gpu::Image wider; ///< Only on the way up.
    float wider_share = 0;
};

void bloom_step(const Recording& recording, const char* defines, const BloomSources& sources, const gpu::Image& target,
                float spread, const Exposure& exposure) {
    const uvec2 size = size_of(target);
    Pass pass(recording);
    const shader::BloomPush push{.exposure = exposure.as_input_of(pass),
                                 .size = size,
                                 .spread = spread / vec2(size),
                                 .source = pass.input(sources.own),
                                 .target = pass.output(target),
                                 .wider = pass.input(sources.wider),
                                 .wider_share = sources.wider_share};
    pass.run_over(size, recording.programs.compute("post/bloom.comp", defines), push);
}

/// Images that halve from a quarter of the picture's size.
void fit_chain(const Recording& recording, std::vector<gpu::Image>& chain, uvec2 picture, std::size_t count) {
    chain.resize(count);
    uvec2 size = (picture + 3U) / 4U;
    for (gpu::Image& image : chain) {
        fit(recording, image, size);
        size = (size + 1U) / 2U;
    }
}

} // namespace

gpu::Image Bloom::scatter(const Recording& recording, const gpu::Image& radiance, const Exposure& exposure) {
    recording.commands.mark("bloom");
    const std::size_t levels = std::max<uint>(std::bit_width(recording.viewport.size.y / rows_for_one_level), 2);
    fit_chain(recording, halved_, size_of(radiance), levels);
    fit_chain(recording, mixed_, size_of(radiance), levels - 1);

    bloom_step(recording, "FIRST", {radiance}, halved_[0], first_spread, exposure);
    for (std::size_t level = 1; level < levels; ++level)
        bloom_step(recording, "", {halved_[level - 1]}, halved_[level], down_spread, exposure);
    float wider_weight = falloff;
    gpu::Image wider = halved_.back();
    for (std::size_t level = levels - 1; level-- > 0;) {
        const BloomSources sources{halved_[level], wider, wider_weight / (1 + wider_weight)};
        bloom_step(recording, "UP", sources, mixed_[level], up_spread, exposure);
        wider = mixed_[level];
        wider_weight = (1 + wider_weight) * falloff;
    }
    return wider;
}

} // namespace fold::render
