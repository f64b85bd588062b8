#include "render/occlusion/occlusion.hpp"

#include "render/common/effects.hpp"

namespace fold::render {

gpu::Image find_occlusion(const Recording& recording, const RenderSettings& settings, const PassBuffer& surfaces) {
    if (!has_effects(settings) || !settings.ambient_occlusion) return {};
    recording.commands.mark("occlusion");
    const uvec2 size = recording.viewport.size;
    const uvec2 cells = (size + 1U) / 2U;
    const std::size_t bytes = sizeof(uvec2) * cells.x * cells.y;
    const uint turn = noise_turn(recording, settings);
    using Push = shader::OcclusionPush;

    // What lasts longest is made first, so that it does not split the memory that the others give back.
    gpu::Image open = recording.scratch_image(size, VK_FORMAT_R8_UNORM);
    const gpu::Buffer guides = recording.scratch.buffer(recording.commands, bytes);
    Pass packing = Pass(recording).reads(surfaces);
    packing.run_over(cells, recording.programs.compute("occlusion/guides.comp"),
                     Push{.guides = packing.output(guides), .turn = turn});

    const gpu::Buffer results = recording.scratch.buffer(recording.commands, bytes);
    Pass search(recording);
    search.run_over(cells, recording.programs.compute("occlusion/horizons.comp"),
                    Push{.guides = search.input(guides), .results = search.output(results), .turn = turn});

    Pass spread = Pass(recording).reads(surfaces);
    spread.run_over(size, recording.programs.compute("occlusion/spread.comp"),
                    Push{.results = spread.input(results), .target = spread.output(open), .turn = turn});
    return open;
}

} // namespace fold::render
