#include "render/shading/shading.hpp"

#include <algorithm>

namespace fold::render {
namespace {

uint tile_groups(const Frame& frame) {
    return std::min(frame.constants.tiles.x * frame.constants.tiles.y, shader::max_groups);
}

const gpu::Pipeline& lighting(const Frame& frame, bool shadows, bool domes) {
    return frame.programs.compute("lighting/light.comp",
                                  std::string(shadows ? "SHADOWS " : "") + (domes ? "DOMES" : ""));
}

} // namespace

void Shading::over_samples(const gpu::Pipeline& pipeline) const {
    frame.commands.dispatch(pipeline, uvec2(0, 0), tile_groups(frame));
    frame.commands.barrier();
    if (materials.any_blended()) lists.dispatch(frame, shader::list_fragments, pipeline, uvec2(1, 0));
}

void Shading::fill_surfaces(Store& program_blocks) const {
    const auto graphs = materials.programs().subspan(1);
    if (!graphs.empty()) {
        const std::size_t bytes = graphs.size() * 2 * frame.constants.block_capacity * sizeof(uint);
        frame.constants.program_blocks = program_blocks.make_room(frame, bytes);
        frame.commands.fill(program_blocks.buffer(), 0, 0, bytes);
        frame.commands.barrier();
    }
    over_samples(frame.programs.compute("shading/surfaces.comp"));
    for (Materials::Program* program : graphs) {
        if (program == nullptr) continue;
        lists.dispatch(frame, shader::list_programs + program->index,
                       frame.programs.compute("shading/surfaces.comp", "", &program->graph), uvec2(0, program->index));
    }
}

void Shading::light(bool shadows, bool domes) const {
    over_samples(lighting(frame, shadows, domes));
}

void Shading::light_waiting(bool domes) const {
    lists.dispatch(frame, shader::list_waiting_blocks, lighting(frame, true, domes), uvec2(0, 1));
}

gpu::Image Shading::composite(const Targets& targets, bool fog) const {
    if (!fog && !materials.any_blended()) return targets.radiance;
    frame.commands.dispatch(frame.programs.compute("shading/composite.comp"),
                            uvec2(targets.composited.storage(), materials.any_blended()), tile_groups(frame));
    frame.commands.barrier();
    return targets.composited;
}

} // namespace fold::render
