#include "render/trace/tracer.hpp"

#include "render/common/changed.hpp"

namespace fold::render {
namespace {

constexpr uint paths_in_a_batch = 1U << 19;
constexpr uint rays_of_a_path = 3;
/// A path takes a wave for each bounce, and for each surface that it sees through. Among surfaces that reflect 90%,
/// this loses under 1% of the light.
constexpr uint waves_of_a_path = 48;

} // namespace

void Tracer::trace_batch(const Recording& recording, const RaySurfaces& surfaces, uint first_pixel, uint count) const {
    const gpu::Buffer paths = recording.scratch.buffer(recording.commands, count * sizeof(shader::Path));
    const gpu::Buffer coatings = recording.scratch.buffer(recording.commands, count * sizeof(shader::Coating));
    Waves waves(recording, surfaces, count * rays_of_a_path, waves_of_a_path, coatings);
    Queues path_queue(recording, count, waves_of_a_path);
    const auto push_for = [&](Pass& pass) {
        return shader::PathsPush{.ports = waves.ports(pass),
                                 .path_queue = path_queue.ports(pass),
                                 .paths = pass.output(paths),
                                 .coatings = pass.input(coatings),
                                 .sums = pass.output(sums_),
                                 .first_pixel = first_pixel,
                                 .count = count,
                                 .turn = paths_};
    };

    Pass start(recording);
    start.run(recording.programs.compute("trace/start_paths.comp"), push_for(start), shader::groups_for(count));
    for (uint wave = 1; wave <= waves_of_a_path; ++wave) {
        waves.run(wave == waves_of_a_path, paths_);
        Pass advance(recording);
        path_queue.run(advance, recording.programs.compute("trace/advance_paths.comp"), push_for(advance));
        path_queue.advance();
    }
}

gpu::Image Tracer::trace(const Recording& recording, const RaySurfaces& surfaces, Continuity continuity) {
    recording.commands.mark("paths");
    const auto pixels = static_cast<uint>(recording.pixel_count());
    const bool resized = changed(size_, recording.viewport.size);
    if (resized) sums_ = gpu::Buffer(recording.device(), pixels * sizeof(vec4));
    if (resized || continuity == Continuity::cut || continuity == Continuity::next) paths_ = 0;
    if (paths_ == 0 || continuity == Continuity::refined) {
        for (uint first = 0; first < pixels; first += paths_in_a_batch)
            trace_batch(recording, surfaces, first, std::min(pixels - first, paths_in_a_batch));
        ++paths_;
    }

    gpu::Image radiance = recording.scratch_image(size_);
    Pass pass(recording);
    const shader::PathMeansPush push{pass.input(sums_), pass.output(radiance), 1.0F / static_cast<float>(paths_)};
    pass.run_over(size_, recording.programs.compute("trace/path_means.comp"), push);
    return radiance;
}

} // namespace fold::render
