#include "render/shading/shading.hpp"

#include <algorithm>

namespace fold::render {
namespace {

uint tile_groups(const Recording& recording) {
    return std::min(recording.constants.tiles.x * recording.constants.tiles.y, shader::max_groups);
}

const gpu::Pipeline& lighting(const Recording& recording, bool shadows, bool domes) {
    return recording.programs.compute("lighting/light.comp",
                                      std::string(shadows ? "SHADOWS " : "") + (domes ? "DOMES" : ""));
}

} // namespace

void Shading::over_samples(const gpu::Pipeline& pipeline) const {
    recording.commands.dispatch(pipeline, uvec2(0, 0), tile_groups(recording));
    recording.commands.barrier();
    if (materials.any_blended()) lists.dispatch(recording, shader::list_fragments, pipeline, uvec2(1, 0));
}

void Shading::fill_surfaces(Store& program_blocks) const {
    const auto graphs = materials.programs().subspan(1);
    if (!graphs.empty()) {
        const std::size_t bytes = graphs.size() * 2 * recording.constants.block_capacity * sizeof(uint);
        recording.constants.program_blocks = program_blocks.make_room(recording, bytes);
        recording.commands.fill(program_blocks.buffer(), 0, 0, bytes);
        recording.commands.barrier();
    }
    over_samples(recording.programs.compute("shading/surfaces.comp"));
    for (Materials::Program* program : graphs) {
        if (program == nullptr) continue;
        lists.dispatch(recording, shader::list_programs + program->index,
                       recording.programs.compute("shading/surfaces.comp", "", &program->graph),
                       uvec2(0, program->index));
    }
}

void Shading::light(bool shadows, bool domes) const {
    over_samples(lighting(recording, shadows, domes));
}

void Shading::light_waiting(bool domes) const {
    lists.dispatch(recording, shader::list_waiting_blocks, lighting(recording, true, domes), uvec2(0, 1));
}

gpu::Image Shading::composite(const Targets& targets, bool fog) const {
    if (!fog && !materials.any_blended()) return targets.radiance;
    recording.commands.dispatch(recording.programs.compute("shading/composite.comp"),
                                uvec2(targets.composited.storage(), materials.any_blended()), tile_groups(recording));
    recording.commands.barrier();
    return targets.composited;
}

} // namespace fold::render
