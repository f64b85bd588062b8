#include "render/bounce/light_cache.hpp"

namespace fold::render {
namespace {

/// Every cell is looked at twice a frame, which a CPU pays dearly for.
constexpr uint cells_on_a_gpu = 1U << 18;
constexpr uint cells_on_a_cpu = 1U << 17;

} // namespace

LightCache::LightCache(const Recording& recording)
    : capacity_(recording.device().is_software() ? cells_on_a_cpu : cells_on_a_gpu),
      keys_(recording.device(), capacity_ * sizeof(uint)),
      cells_(recording.device(), capacity_ * sizeof(shader::Cell)) {
    recording.commands.fill(keys_, 0);
    recording.commands.fill(cells_, 0);
}

void LightCache::update(const Recording& recording, Waves& waves, const Round& round) {
    recording.commands.mark("light cache");
    const gpu::Buffer counts = recording.scratch.buffer(recording.commands, sizeof(shader::CacheCounts));
    const gpu::Buffer updates = recording.scratch.buffer(recording.commands, round.budget * sizeof(shader::CellUpdate));
    recording.commands.fill(counts, 0);
    ++turn_;
    const auto run = [&](const char* name, uint lanes) {
        Pass pass(recording);
        const shader::CachePush push{.ports = waves.ports(pass),
                                     .cache = ports(pass),
                                     .counts = pass.output(counts),
                                     .updates = pass.output(updates),
                                     .budget = round.budget,
                                     .first_ray = round.first_ray,
                                     .turn = turn_,
                                     .warming = round.is_warming ? 1U : 0U};
        pass.run(recording.programs.compute(name), push, shader::groups_for(lanes));
    };
    run("bounce/count_cells.comp", capacity_);
    run("bounce/choose_cells.comp", capacity_);
    run("bounce/cell_rays.comp", round.budget);
    waves.finish(turn_);
    run("bounce/cell_results.comp", round.budget);
    run("bounce/store_cells.comp", round.budget);
}

} // namespace fold::render
