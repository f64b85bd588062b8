#include "render/occlusion/occlusion.hpp"

#include "render/common/effects.hpp"
#include "render/common/images.hpp"

namespace fold::render {

void Occlusion::find(const Frame& frame, const RenderSettings& settings, gpu::Image& open) {
    if (!has_effects(settings) || !settings.ambient_occlusion) return;
    const uvec2 size = frame.constants.size;
    const uvec2 cells = (size + 1U) / 2U;
    const std::size_t bytes = sizeof(uvec2) * cells.x * cells.y;
    const struct {
        std::uint64_t guides, results;
        uint target, turn;
    } push{guides_.make_room(frame, bytes), results_.make_room(frame, bytes),
           fit(frame, open, size, VK_FORMAT_R8_UNORM).storage(), noise_turn(frame, settings)};
    frame.commands.mark("occlusion");
    frame.run_over(cells, frame.programs.compute("occlusion/guides.comp"), push);
    frame.run_over(cells, frame.programs.compute("occlusion/horizons.comp"), push);
    frame.run_over(size, frame.programs.compute("occlusion/spread.comp"), push);
    frame.constants.occlusion_image = open.sampled();
}

} // namespace fold::render
