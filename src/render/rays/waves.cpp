#include "render/rays/waves.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

namespace fold::render {
namespace {

bool any_seen_through(const Materials& materials) {
    const auto has_masks = [](const Materials::Program* program) {
        return program != nullptr && program->masked_users > 0;
    };
    return materials.any_blended() || std::ranges::any_of(materials.programs(), has_masks);
}

} // namespace

Queues::Queues(const Recording& recording, uint capacity, uint steps)
    : heads_(recording.scratch.buffer(recording.commands, (steps + 1) * sizeof(shader::QueueHead))),
      entries_(recording.scratch.buffer(recording.commands, std::size_t{capacity} * 2 * sizeof(uint))),
      capacity_(capacity), steps_(steps) {
    assert(capacity <= Waves::max_rays);
    const std::vector heads(steps + 1, shader::QueueHead{.groups_y = 1, .groups_z = 1});
    recording.commands.upload_bytes(heads_, 0, std::as_bytes(std::span(heads)));
}

shader::Queue Queues::ports(Pass& pass) const {
    assert(step_ <= steps_);
    return {pass.output(heads_), pass.output(entries_), capacity_, step_};
}

void Queues::run(Pass& pass, const gpu::Pipeline& pipeline, gpu::Push push) const {
    assert(step_ < steps_);
    pass.run_indirect(pipeline, push, heads_, step_ * sizeof(shader::QueueHead));
}

void Queues::run_beside(const Pass& pass, const gpu::Pipeline& pipeline, gpu::Push push) const {
    pass.run_indirect_beside(pipeline, push, heads_, step_ * sizeof(shader::QueueHead));
}

Waves::Waves(const Recording& recording, const RaySurfaces& surfaces, uint capacity, uint wave_count,
             gpu::Buffer coatings)
    : recording_(recording), surfaces_(surfaces),
      rays_(recording.scratch.buffer(recording.commands, capacity * sizeof(shader::TracedRay))),
      coatings_(std::move(coatings)), queue_(recording, capacity, wave_count),
      graph_queue_(recording, capacity, wave_count) {}

void Waves::run(bool is_last, uint turn) {
    const uint last = is_last ? 1 : 0;
    Pass trace(recording_);
    queue_.run(trace, recording_.programs.compute("rays/trace.comp"),
               shader::TracePush{ports(trace), last, surfaces_.sight_depth});

    Pass shade(recording_);
    shader::ShadePush push{.ports = ports(shade),
                           .graph_queue = graph_queue_.ports(shade),
                           .coatings = shade.output(coatings_),
                           .decals = surfaces_.decals,
                           .is_last = last,
                           .turn = turn};
    queue_.run(shade, recording_.programs.compute("rays/shade.comp"), push);
    for (Materials::Program* program : surfaces_.materials.programs().subspan(1)) {
        if (program == nullptr || program->users == 0) continue;
        const gpu::Pipeline& pipeline = recording_.programs.compute("rays/shade.comp", "", &program->graph);
        const bool is_first = std::exchange(push.program, program->index) == 0;
        if (is_first)
            graph_queue_.run(shade, pipeline, push);
        else
            graph_queue_.run_beside(shade, pipeline, push);
    }
    queue_.advance();
    graph_queue_.advance();
}

void Waves::finish(uint turn) {
    for (uint wave = any_seen_through(surfaces_.materials) ? 1 : waves_to_finish; wave <= waves_to_finish; ++wave)
        run(wave == waves_to_finish, turn);
}

} // namespace fold::render
