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

gpu::Image bloom_step(const Recording& recording, const char* defines, const BloomSources& sources, uvec2 size,
                      float spread, const Exposure& exposure) {
    gpu::Image target = recording.scratch_image(size);
    Pass pass(recording);
    const shader::BloomPush push{.exposure = exposure.as_input_of(pass),
                                 .size = size,
                                 .spread = spread / vec2(size),
                                 .source = pass.input(sources.own),
                                 .target = pass.output(target),
                                 .wider = pass.input(sources.wider),
                                 .wider_share = sources.wider_share};
    pass.run_over(size, recording.programs.compute("post/bloom.comp", defines), push);
    return target;
}

} // namespace

gpu::Image scatter_light(const Recording& recording, const gpu::Image& radiance, const Exposure& exposure) {
    recording.commands.mark("bloom");
    const std::size_t levels = std::max<uint>(std::bit_width(recording.viewport.size.y / rows_for_one_level), 2);
    std::vector halved{
        bloom_step(recording, "FIRST", {radiance}, (size_of(radiance) + 3U) / 4U, first_spread, exposure)};
    while (halved.size() < levels) {
        const uvec2 size = (size_of(halved.back()) + 1U) / 2U;
        halved.push_back(bloom_step(recording, "", {halved.back()}, size, down_spread, exposure));
    }

    gpu::Image mixed = halved.back();
    float wider_weight = falloff;
    for (halved.pop_back(); !halved.empty(); halved.pop_back()) {
        const BloomSources sources{halved.back(), mixed, wider_weight / (1 + wider_weight)};
        mixed = bloom_step(recording, "UP", sources, size_of(halved.back()), up_spread, exposure);
        wider_weight = (1 + wider_weight) * falloff;
    }
    return mixed;
}

} // namespace fold::render
