#include "render/shading/shading.hpp"

#include <algorithm>
#include <utility>

namespace fold::render {
namespace {

using shader::PassBuffers;

uint tile_groups(const Recording& recording) {
    return std::min(recording.viewport.tiles.x * recording.viewport.tiles.y, shader::max_groups);
}

/// Runs a pass over the tiles, and again over the blended fragments.
template <class Push>
void run_over_samples(const Shading& shading, Pass& pass, const gpu::Pipeline& pipeline, Push push) {
    pass.run(pipeline, push, tile_groups(shading.recording));
    push.blended = 1;
    if (shading.materials.any_blended()) shading.lists.run(pass, shader::list_fragments, pipeline, push);
}

struct LightPass {
    LightPass(const Shading& shading, const Samples& samples, const Shading::Lighting& lighting,
              const gpu::Image& radiance)
        : pass(shading.recording),
          pipeline(shading.recording.programs.compute(
              "lighting/light.comp", std::string(lighting.pages ? "SHADOWS " : "") + (lighting.domes ? "DOMES" : ""))),
          push{.occlusion_image = pass.input(lighting.occlusion),
               .radiance_target = pass.output(radiance),
               .shadow_texel = lighting.pages.texel,
               .bounces = lighting.bounces ? 1U : 0U} {
        pass.reads(shading.lists.fragments, samples.coatings, lighting.pages.atlas);
        pass.writes(shading.lists.counters, samples.surfaces, samples.finishes, samples.blended, lighting.pages.table,
                    lighting.pages.waiting_blocks);
    }

    Pass pass;
    const gpu::Pipeline& pipeline;
    shader::LightPush push;
};

} // namespace

Samples Shading::evaluate_materials(const PassBuffer& visible, const Routes& routes) const {
    recording.commands.mark("surfaces");
    const std::size_t blocks = recording.viewport.block_capacity;
    const std::size_t count = std::size_t{recording.viewport.tiles.x} * recording.viewport.tiles.y * shader::group_size;
    Samples samples{.surfaces = recording.scratch_buffer(&PassBuffers::surfaces, count * sizeof(shader::Surface)),
                    .finishes = recording.scratch_buffer(&PassBuffers::finishes, count * finish_bytes(recording)),
                    .coatings = lists.coatings,
                    .velocity = recording.scratch_buffer(&PassBuffers::velocities, count * sizeof(uint))};
    if (materials.any_blended()) samples.blended = {lists.blended_surfaces, lists.blended_finishes};
    const auto graphs = materials.programs().subspan(1);
    PassBuffer program_blocks;
    if (!graphs.empty())
        program_blocks =
            recording.filled_buffer(&PassBuffers::program_blocks, graphs.size() * 2 * blocks * sizeof(uint), 0);

    Pass pass(recording);
    pass.reads(visible, routes.last_views, lists.items, lists.occurrences);
    pass.writes(samples.surfaces, samples.finishes, samples.coatings, samples.blended, samples.velocity);
    pass.writes(lists.fragments, lists.counters, program_blocks);
    shader::SurfacesPush push{};
    run_over_samples(*this, pass, recording.programs.compute("shading/surfaces.comp"), push);
    // Each graph fills samples of its own, so only the first waits.
    bool is_first = true;
    for (Materials::Program* program : graphs) {
        if (program == nullptr || program->users == 0) continue;
        push.program = program->index;
        const gpu::Pipeline& pipeline = recording.programs.compute("shading/surfaces.comp", "", &program->graph);
        if (std::exchange(is_first, false))
            lists.run(pass, shader::list_programs + program->index, pipeline, push);
        else
            lists.run_beside(pass, shader::list_programs + program->index, pipeline, push);
    }
    return samples;
}

gpu::Image Shading::light(const Samples& samples, const Lighting& lighting) const {
    recording.commands.mark("light");
    gpu::Image radiance = recording.scratch_image(recording.viewport.size);
    LightPass first(*this, samples, lighting, radiance);
    run_over_samples(*this, first.pass, first.pipeline, first.push);
    return radiance;
}

void Shading::light_waiting(const Samples& samples, const Lighting& lighting, const gpu::Image& radiance) const {
    recording.commands.mark("late light");
    LightPass late(*this, samples, lighting, radiance);
    late.push.again = 1;
    lists.run(late.pass, shader::list_waiting_blocks, late.pipeline, late.push);
}

void Shading::composite(const Samples& samples, const PassBuffer& fragment_heads, const std::vector<PassBuffer>& splats,
                        bool fog, const gpu::Image& radiance) const {
    recording.commands.mark("composite");
    if (!fog && !fragment_heads.buffer && splats.empty()) return;
    Pass pass(recording);
    pass.reads(samples.surfaces, samples.blended, lists.counters, fragment_heads, splats).writes(lists.fragments);
    pass.reads(lists.items, lists.occurrences);
    const shader::CompositePush push{.radiance_image = pass.input(radiance),
                                     .target = pass.output(radiance),
                                     .has_fragments = fragment_heads.buffer ? 1U : 0U};
    const gpu::Pipeline& pipeline =
        recording.programs.compute("shading/composite.comp", splats.empty() ? "" : "SPLATS");
    // Without splats, most tiles have so little work that starting a group for each would be most of it.
    constexpr uint tiles_in_a_group = 2;
    pass.run(pipeline, push, shader::groups_for(tile_groups(recording), splats.empty() ? tiles_in_a_group : 1));
}

} // namespace fold::render
