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
std::vector<gpu::Image> make_chain(const Recording& recording, uvec2 picture, std::size_t count) {
    std::vector<gpu::Image> chain;
    for (uvec2 size = (picture + 3U) / 4U; chain.size() < count; size = (size + 1U) / 2U)
        chain.push_back(recording.scratch_image(size));
    return chain;
}

} // namespace

gpu::Image scatter_light(const Recording& recording, const gpu::Image& radiance, const Exposure& exposure) {
    recording.commands.mark("bloom");
    const std::size_t levels = std::max<uint>(std::bit_width(recording.viewport.size.y / rows_for_one_level), 2);
    // Taking a scratch image stops the GPU for as long as one of these steps takes, so all are taken together.
    const std::vector<gpu::Image> halved = make_chain(recording, size_of(radiance), levels);
    std::vector<gpu::Image> mixed = make_chain(recording, size_of(radiance), levels - 1);
    mixed.push_back(halved.back());

    bloom_step(recording, "FIRST", {radiance}, halved[0], first_spread, exposure);
    for (std::size_t level = 1; level < levels; ++level)
        bloom_step(recording, "", {halved[level - 1]}, halved[level], down_spread, exposure);
    float wider_weight = falloff;
    for (std::size_t level = levels - 1; level-- > 0;) {
        const BloomSources sources{halved[level], mixed[level + 1], wider_weight / (1 + wider_weight)};
        bloom_step(recording, "UP", sources, mixed[level], up_spread, exposure);
        wider_weight = (1 + wider_weight) * falloff;
    }
    return mixed[0];
}

} // namespace fold::render
