#include "render/geometry/geometry.hpp"

#include <algorithm>

namespace fold::render {
namespace {

constexpr uint chunks_in_a_slice = 8 * shader::group_size;
constexpr uint max_slices = 64;

struct DrawPush {
    std::uint64_t triangles = 0;
    uint program = 0;
};

std::string defines_of(uint phase) {
    return phase == shader::shadow_phase ? "SHADOW" : "";
}

gpu::RasterDef raster_def(uint phase) {
    return {
        .vertex = "geometry/draw.vert", .fragment = "geometry/draw.frag", .depth_clamp = phase == shader::shadow_phase};
}

void run_stage(const Geometry& geometry, uint phase, uint list, const char* shader) {
    const Recording& recording = geometry.recording;
    geometry.lists.dispatch(recording, phase_list(phase, list), recording.programs.compute(shader, defines_of(phase)),
                            phase);
}

} // namespace

uint Geometry::chunk_slices(const GpuScene& scene) {
    return std::clamp(shader::groups_for(scene.largest_space(), chunks_in_a_slice), 1U, max_slices);
}

void Geometry::cull(uint phase) const {
    const gpu::Pipeline& chunks = recording.programs.compute("geometry/cull_chunks.comp", defines_of(phase));
    if (phase == shader::shadow_phase) {
        lists.dispatch(recording, shader::list_shadow_views, chunks, phase);
    } else {
        recording.commands.dispatch(chunks, phase, recording.constants.view_count, chunk_slices(scene));
        recording.commands.barrier();
    }
    run_stage(*this, phase, shader::phase_chunks, "geometry/cull_instances.comp");
    run_stage(*this, phase, shader::phase_candidates, "geometry/cull_clusters.comp");
}

void Geometry::draw(uint phase) const {
    const bool in_compute = recording.option(shader::option_compute_raster);
    run_stage(*this, phase, shader::phase_work, "geometry/cull_triangles.comp");
    if (in_compute) run_stage(*this, phase, shader::phase_regions, "geometry/raster_regions.comp");

    const auto programs = scene.materials().programs();
    const auto masks = [](const Materials::Program* program) {
        return program != nullptr && program->masked_users > 0;
    };
    if (in_compute && std::none_of(programs.begin(), programs.end(), masks)) return;
    const uvec2 size = phase == shader::shadow_phase ? uvec2(shader::page_size) : recording.constants.size;
    recording.commands.begin_drawing(size.x, size.y);
    if (!in_compute)
        lists.draw(recording, phase_list(phase, shader::phase_large),
                   recording.programs.raster(raster_def(phase), defines_of(phase)),
                   DrawPush{recording.constants.large_triangles});
    // Each program that some masked material has draws the whole list, and drops the others' triangles.
    for (Materials::Program* program : programs) {
        if (!masks(program)) continue;
        GraphProgram* graph = program->index == 0 ? nullptr : &program->graph;
        lists.draw(recording, phase_list(phase, shader::phase_masked),
                   recording.programs.raster(raster_def(phase), defines_of(phase) + " MASKED", graph),
                   DrawPush{recording.constants.masked_triangles, program->index});
    }
    recording.commands.end_drawing();
    recording.commands.barrier();
}

void Geometry::draw_blended(Targets& targets) const {
    const uvec2 size = recording.constants.size;
    recording.constants.fragment_heads =
        targets.fragment_heads.make_room(recording, std::size_t{size.x} * size.y * sizeof(uint));
    recording.commands.fill(targets.fragment_heads.buffer(), none);
    recording.commands.barrier();
    recording.commands.begin_drawing(size.x, size.y);
    lists.draw(recording, shader::list_blended, recording.programs.raster(raster_def(shader::early_phase), "BLENDED"),
               DrawPush{recording.constants.blended_triangles});
    recording.commands.end_drawing();
    recording.commands.barrier();
}

} // namespace fold::render
