#include "render/occlusion/occlusion.hpp"

#include "render/common/effects.hpp"
#include "render/common/images.hpp"

namespace fold::render {

void Occlusion::find(const Recording& recording, const RenderSettings& settings, gpu::Image& open) {
    if (!has_effects(settings) || !settings.ambient_occlusion) return;
    const uvec2 size = recording.constants.size;
    const uvec2 cells = (size + 1U) / 2U;
    const std::size_t bytes = sizeof(uvec2) * cells.x * cells.y;
    const struct {
        std::uint64_t guides, results;
        uint target, turn;
    } push{guides_.make_room(recording, bytes), results_.make_room(recording, bytes),
           fit(recording, open, size, VK_FORMAT_R8_UNORM).storage(), noise_turn(recording, settings)};
    recording.commands.mark("occlusion");
    recording.run_over(cells, recording.programs.compute("occlusion/guides.comp"), push);
    recording.run_over(cells, recording.programs.compute("occlusion/horizons.comp"), push);
    recording.run_over(size, recording.programs.compute("occlusion/spread.comp"), push);
    recording.constants.occlusion_image = open.sampled();
}

} // namespace fold::render
