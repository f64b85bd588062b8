#include "render/geometry/geometry.hpp"

#include <algorithm>

namespace fold::render {
namespace {

using namespace shader;

struct DrawPush {
    std::uint64_t triangles = 0;
    uint program = 0;
    uint unused = 0;
};

gpu::RasterDef raster_def() {
    return {.vertex = "geometry/draw.vert", .fragment = "geometry/draw.frag", .color = VK_FORMAT_R32_UINT};
}

std::string with_counting(const Frame& frame, const char* defines) {
    return std::string(defines) + ((frame.constants.options & option_counting) != 0 ? " COUNTING" : "");
}

/// Each program that some masked material has draws the whole list, and drops the others' triangles.
void draw_masked(const Geometry& geometry, uint phase, const gpu::RasterDef& def, const std::string& defines) {
    const Frame& frame = geometry.frame;
    for (Materials::Program* program : geometry.scene.materials().programs()) {
        if (program == nullptr || program->masked_users == 0) continue;
        geometry.lists.draw(frame, phase_list(phase, phase_masked),
                            frame.programs.raster(def, defines, program->index == 0 ? nullptr : &program->graph),
                            DrawPush{frame.constants.masked_triangles, program->index});
    }
}

} // namespace

uint Geometry::chunk_slices(const GpuScene& scene) {
    return std::clamp(groups_for(scene.largest_space(), 8 * group_size), 1U, 64U);
}

void Geometry::cull(uint phase) const {
    const char* const defines = phase == shadow_phase ? "SHADOW" : "";
    const gpu::Pipeline& chunks = frame.programs.compute("geometry/cull_chunks.comp", defines);
    if (phase == shadow_phase) {
        lists.dispatch(frame, list_shadow_views, chunks, phase);
    } else {
        frame.commands.dispatch(chunks, phase, frame.constants.view_count, chunk_slices(scene));
        frame.commands.barrier();
    }
    const auto stage = [&](uint list, const char* shader) {
        lists.dispatch(frame, phase_list(phase, list), frame.programs.compute(shader, defines), phase);
    };
    stage(phase_chunks, "geometry/cull_instances.comp");
    stage(phase_candidates, "geometry/cull_clusters.comp");
    stage(phase_work, "geometry/cull_triangles.comp");
}

void Geometry::draw(uint phase, const Targets& targets) const {
    frame.commands.begin_drawing(targets.visibility, targets.depth, phase == early_phase);
    lists.draw(frame, phase_list(phase, phase_whole), frame.programs.raster(raster_def()),
               DrawPush{frame.constants.whole_triangles});
    lists.draw(frame, phase_list(phase, phase_cut), frame.programs.raster(raster_def(), with_counting(frame, "CUT")),
               DrawPush{frame.constants.cut_triangles});
    draw_masked(*this, phase, raster_def(), with_counting(frame, "CUT MASKED"));
    frame.commands.end_drawing();
    frame.commands.barrier();
}

void Geometry::draw_blended(Targets& targets) const {
    const uvec2 size = frame.constants.size;
    frame.constants.fragment_heads =
        targets.fragment_heads.make_room(frame, std::size_t{size.x} * size.y * sizeof(uint));
    frame.commands.fill(targets.fragment_heads.buffer(), none);
    frame.commands.barrier();
    gpu::RasterDef def = raster_def();
    def.color = VK_FORMAT_UNDEFINED;
    def.depth_write = false;
    frame.commands.begin_drawing({}, targets.depth, false);
    lists.draw(frame, list_blended, frame.programs.raster(def, with_counting(frame, "CUT BLENDED")),
               DrawPush{frame.constants.blended_triangles});
    frame.commands.end_drawing();
    frame.commands.barrier();
}

void Geometry::draw_casters() const {
    gpu::RasterDef def{.vertex = "geometry/draw.vert", .depth_clamp = true};
    lists.draw(frame, phase_list(shadow_phase, phase_whole), frame.programs.raster(def, "SHADOW"),
               DrawPush{frame.constants.whole_triangles});
    lists.draw(frame, phase_list(shadow_phase, phase_cut), frame.programs.raster(def, "SHADOW CUT"),
               DrawPush{frame.constants.cut_triangles});
    def.fragment = "geometry/draw.frag";
    draw_masked(*this, shadow_phase, def, "SHADOW CUT MASKED");
}

} // namespace fold::render
