#include "render/bounce/denoiser.hpp"

#include "render/common/changed.hpp"

namespace fold::render {
namespace {

/// The taps of each spreading pass are twice as far apart as the last's, up to this many texels.
uint widest_step(uint signal) {
    return signal == shader::signal_diffuse ? 8 : 4;
}

uint history_step(Continuity continuity) {
    if (continuity == Continuity::cut) return shader::history_cut;
    return continuity == Continuity::next ? shader::history_moves : shader::history_stands;
}

} // namespace

void Denoiser::run(const RayPicture& picture, Signal& signal, Continuity continuity, bool watches) {
    const Recording& recording = picture.recording;
    recording.commands.mark("denoise");
    const bool resized = size_ != signal.size;
    if (!history_ || (resized && continuity != Continuity::next)) continuity = Continuity::cut;
    const std::size_t history_bytes = signal.count() * sizeof(shader::SignalHistory);
    gpu::Buffer blended = recording.scratch.buffer(recording.commands, history_bytes);
    const auto push_for = [&](Pass& pass) {
        return shader::DenoisePush{.grid = signal.grid(pass.input(signal.guides)),
                                   .old_size = size_,
                                   .continuity = history_step(continuity),
                                   .watches = watches ? 1U : 0U};
    };

    Pass blend(recording);
    shader::DenoisePush push = push_for(blend);
    push.old_guides = blend.input(guides_);
    push.history = blend.input(history_);
    push.blended = blend.output(blended);
    push.source = blend.input(signal.estimates);
    blend.reads(picture.samples.velocity);
    blend.run_over(signal.size, recording.programs.compute("bounce/blend.comp"), push);

    if (changed(size_, signal.size)) {
        guides_ = gpu::Buffer(recording.device(), signal.count() * sizeof(shader::Guide));
        history_ = gpu::Buffer(recording.device(), history_bytes);
    }
    Pass catch_up(recording);
    push = push_for(catch_up);
    push.old_guides = catch_up.output(guides_);
    push.history = catch_up.output(history_);
    push.blended = catch_up.input(blended);
    push.target = catch_up.output(signal.estimates);
    catch_up.run_over(signal.size, recording.programs.compute("bounce/catch_up.comp"), push);

    // It has room for estimates too.
    gpu::Buffer spare = std::move(blended);
    for (uint step = 1; step <= widest_step(signal.kind); step *= 2) {
        Pass spread(recording);
        push = push_for(spread);
        push.source = spread.input(signal.estimates);
        push.target = spread.output(spare);
        push.step = step;
        spread.run_over(signal.size, recording.programs.compute("bounce/spread.comp"), push);
        std::swap(signal.estimates, spare);
    }
}

} // namespace fold::render
