#include "render/geometry/geometry.hpp"

#include "render/common/recipes.hpp"

#include <algorithm>

namespace fold::render {
namespace {

constexpr uint chunks_in_a_slice = 8 * shader::group_size;
constexpr uint max_slices = 64;

std::string defines_of(uint phase) {
    return phase == shader::shadow_phase ? "SHADOW" : "";
}

bool has_masks(const Materials::Program* program) {
    return program != nullptr && program->masked_users > 0;
}

} // namespace

uint Geometry::chunk_slices(const GpuScene& scene) {
    return std::clamp(shader::groups_for(scene.largest_space(), chunks_in_a_slice), 1U, max_slices);
}

PassBuffer Geometry::draw_opaque(const Routes& routes, DepthPyramids& depths, const Counts& counts) const {
    recording.commands.mark("cull");
    depths.advance(recording);
    PassBuffer visible =
        recording.filled_buffer(&shader::PassBuffers::visible, recording.pixel_count() * sizeof(uvec2), 0);
    Phase phase{.index = shader::early_phase,
                .inputs = {routes.last_views, routes.pyramid, depths.before, depths.now},
                .outputs = {visible, counts.by_view, counts.by_pixel}};
    cull(phase);
    recording.commands.mark("draw");
    draw(phase);
    if (!recording.option(shader::option_occlusion_culling)) {
        depths.forget();
        return visible;
    }

    recording.commands.mark("late cull");
    build_pyramid(recording, visible, depths.now);
    phase.index = shader::late_phase;
    cull(phase);
    recording.commands.mark("late draw");
    draw(phase);
    return visible;
}

PassBuffer Geometry::draw_blended(const Routes& routes, const PassBuffer& visible, const Counts& counts) const {
    if (!scene.materials().any_blended()) return {};
    recording.commands.mark("blended");
    PassBuffer heads =
        recording.filled_buffer(&shader::PassBuffers::fragment_heads, recording.pixel_count() * sizeof(uint), none);
    Pass pass(recording);
    pass.reads(routes.last_views, visible, lists.occurrences, lists.items);
    pass.writes(lists.counters, lists.fragments, heads, counts.by_view, counts.by_pixel);
    const shader::DrawPush push{.triangles = pass.input(lists.blended_triangles.buffer)};
    pass.begin_drawing(recording.viewport.size);
    lists.draw(recording, shader::list_blended, recording.programs.get(raster_recipe(false, "BLENDED")), push);
    recording.commands.end_drawing();
    return heads;
}

void Geometry::draw_casters(const PassBuffer& shadow_views, const PassBuffer& atlas) const {
    const Phase phase{.index = shader::shadow_phase, .inputs = {shadow_views}, .outputs = {atlas}};
    recording.commands.mark("shadow cull");
    cull(phase);
    recording.commands.mark("shadow draw");
    draw(phase);
}

Pass Geometry::pass_of(const Phase& phase) const {
    return Pass(recording).reads(phase.inputs).writes(phase.outputs, lists.counters);
}

void Geometry::run_stage(Pass& pass, const Phase& phase, uint list, const char* shader) const {
    lists.run(pass, phase_list(phase.index, list), recording.programs.compute(shader, defines_of(phase.index)),
              shader::CullPush{phase.index});
}

void Geometry::cull(const Phase& phase) const {
    const gpu::Pipeline& pipeline = recording.programs.compute("geometry/cull_chunks.comp", defines_of(phase.index));
    Pass chunks = pass_of(phase).writes(lists.chunks);
    if (phase.index == shader::shadow_phase)
        lists.run(chunks, shader::list_shadow_views, pipeline, shader::CullPush{phase.index});
    else
        chunks.run(pipeline, shader::CullPush{phase.index}, recording.viewport.view_count, chunk_slices(scene));
    run_stage(pass_of(phase).reads(lists.chunks).writes(lists.occurrences, lists.candidates), phase,
              shader::phase_chunks, "geometry/cull_instances.comp");
    run_stage(pass_of(phase).reads(lists.occurrences, lists.candidates).writes(lists.items, lists.work), phase,
              shader::phase_candidates, "geometry/cull_clusters.comp");
}

void Geometry::draw(const Phase& phase) const {
    Pass triangles = pass_of(phase).reads(lists.work, lists.items, lists.occurrences);
    triangles.writes(lists.large_triangles, lists.regions, lists.masked_triangles, lists.blended_triangles);
    run_stage(triangles, phase, shader::phase_work, "geometry/cull_triangles.comp");
    const bool in_compute = recording.option(shader::option_compute_raster);
    if (in_compute)
        run_stage(pass_of(phase).reads(lists.regions, lists.large_triangles, lists.occurrences, lists.items), phase,
                  shader::phase_regions, "geometry/raster_regions.comp");
    const auto programs = scene.materials().programs();
    if (!in_compute || std::any_of(programs.begin(), programs.end(), has_masks)) draw_with_hardware(phase);
}

void Geometry::draw_with_hardware(const Phase& phase) const {
    Pass pass = pass_of(phase).reads(lists.occurrences, lists.items);
    const std::uint64_t opaque = pass.input(lists.large_triangles.buffer);
    const std::uint64_t masked = pass.input(lists.masked_triangles.buffer);
    const bool shadow = phase.index == shader::shadow_phase;
    pass.begin_drawing(shadow ? uvec2(shader::page_size) : recording.viewport.size);
    if (!recording.option(shader::option_compute_raster))
        lists.draw(recording, phase_list(phase.index, shader::phase_large),
                   recording.programs.get(raster_recipe(shadow, "")), shader::DrawPush{opaque});
    // Each program that some masked material has draws the whole list, and drops the others' triangles.
    for (Materials::Program* program : scene.materials().programs()) {
        if (!has_masks(program)) continue;
        GraphProgram* graph = program->index == 0 ? nullptr : &program->graph;
        lists.draw(recording, phase_list(phase.index, shader::phase_masked),
                   recording.programs.get(raster_recipe(shadow, "MASKED"), graph),
                   shader::DrawPush{masked, program->index});
    }
    recording.commands.end_drawing();
}

} // namespace fold::render
