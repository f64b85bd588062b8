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
    const Frame& frame = geometry.frame;
    geometry.lists.dispatch(frame, phase_list(phase, list), frame.programs.compute(shader, defines_of(phase)), phase);
}

} // namespace

uint Geometry::chunk_slices(const GpuScene& scene) {
    return std::clamp(shader::groups_for(scene.largest_space(), chunks_in_a_slice), 1U, max_slices);
}

void Geometry::cull(uint phase) const {
    const gpu::Pipeline& chunks = frame.programs.compute("geometry/cull_chunks.comp", defines_of(phase));
    if (phase == shader::shadow_phase) {
        lists.dispatch(frame, shader::list_shadow_views, chunks, phase);
    } else {
        frame.commands.dispatch(chunks, phase, frame.constants.view_count, chunk_slices(scene));
        frame.commands.barrier();
    }
    run_stage(*this, phase, shader::phase_chunks, "geometry/cull_instances.comp");
    run_stage(*this, phase, shader::phase_candidates, "geometry/cull_clusters.comp");
}

void Geometry::draw(uint phase) const {
    const bool in_compute = frame.option(shader::option_compute_raster);
    run_stage(*this, phase, shader::phase_work, "geometry/cull_triangles.comp");
    if (in_compute) run_stage(*this, phase, shader::phase_regions, "geometry/raster_regions.comp");

    const auto programs = scene.materials().programs();
    const auto masks = [](const Materials::Program* program) {
        return program != nullptr && program->masked_users > 0;
    };
    if (in_compute && std::none_of(programs.begin(), programs.end(), masks)) return;
    const uvec2 size = phase == shader::shadow_phase ? uvec2(shader::page_size) : frame.constants.size;
    frame.commands.begin_drawing(size.x, size.y);
    if (!in_compute)
        lists.draw(frame, phase_list(phase, shader::phase_large),
                   frame.programs.raster(raster_def(phase), defines_of(phase)),
                   DrawPush{frame.constants.large_triangles});
    // Each program that some masked material has draws the whole list, and drops the others' triangles.
    for (Materials::Program* program : programs) {
        if (!masks(program)) continue;
        GraphProgram* graph = program->index == 0 ? nullptr : &program->graph;
        lists.draw(frame, phase_list(phase, shader::phase_masked),
                   frame.programs.raster(raster_def(phase), defines_of(phase) + " MASKED", graph),
                   DrawPush{frame.constants.masked_triangles, program->index});
    }
    frame.commands.end_drawing();
    frame.commands.barrier();
}

void Geometry::draw_blended(Targets& targets) const {
    const uvec2 size = frame.constants.size;
    frame.constants.fragment_heads =
        targets.fragment_heads.make_room(frame, std::size_t{size.x} * size.y * sizeof(uint));
    frame.commands.fill(targets.fragment_heads.buffer(), none);
    frame.commands.barrier();
    frame.commands.begin_drawing(size.x, size.y);
    lists.draw(frame, shader::list_blended, frame.programs.raster(raster_def(shader::early_phase), "BLENDED"),
               DrawPush{frame.constants.blended_triangles});
    frame.commands.end_drawing();
    frame.commands.barrier();
}

} // namespace fold::render
