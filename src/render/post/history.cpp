#include "render/post/history.hpp"

#include "render/common/images.hpp"

#include <utility>

namespace fold::render {
namespace {

constexpr float samples_in_motion = 15;
/// A still that follows motion starts from little of it, so that any smear soon fades.
constexpr float samples_into_a_still = 3;
/// A half counts no further.
constexpr float samples_in_a_still = 2047;

float samples_kept(Continuity last, Continuity step) {
    if (step == Continuity::cut) return 0;
    if (step == Continuity::next) return samples_in_motion;
    return last == Continuity::next ? samples_into_a_still : samples_in_a_still;
}

} // namespace

void History::begin_frame(const Recording& recording, Continuity continuity) {
    const Record last = std::exchange(now_, {});
    if (!last.mean || continuity == Continuity::redrawn) return;
    recording.commands.mark("anti-aliasing");
    Pass pass(recording);
    const shader::HistoryPush push{.old_history = pass.input(last.mean),
                                   .old_trace = pass.input(last.trace),
                                   .history = pass.output(before_.mean),
                                   .trace = pass.output(before_.trace),
                                   .size = size_of(last.mean)};
    pass.run_over(push.size, recording.programs.compute("post/keep.comp"), push);
}

const gpu::Image& History::add(const Recording& recording, const Lit& lit, const Exposure& exposure,
                               Continuity continuity, bool edited, uvec2 size) {
    if (!before_.mean || size_of(before_.mean) != size) continuity = Continuity::cut;
    if (continuity != Continuity::redrawn) most_ = samples_kept(std::exchange(step_, continuity), continuity);
    fit(recording, before_.mean, size);
    fit(recording, before_.trace, size);
    now_ = {recording.scratch_image(size), recording.scratch_image(size)};
    recording.commands.mark("anti-aliasing");
    Pass pass = Pass(recording).reads(lit.visible, lit.velocity);
    const shader::HistoryPush push{.exposure = exposure.as_input_of(pass),
                                   .source = pass.input(lit.radiance),
                                   .old_history = pass.input(before_.mean),
                                   .old_trace = pass.input(before_.trace),
                                   .history = pass.output(now_.mean),
                                   .trace = pass.output(now_.trace),
                                   .most = most_,
                                   .edited = edited ? 1U : 0U,
                                   .size = size};
    const char* name = size == recording.viewport.size ? "post/history.comp" : "post/upscale.comp";
    pass.run_over(size, recording.programs.compute(name, step_ == Continuity::next ? "FOLLOW" : ""), push);
    return now_.mean;
}

} // namespace fold::render
