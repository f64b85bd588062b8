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

const gpu::Image& History::add(const Recording& recording, const Lit& lit, const Exposure& exposure,
                               Continuity continuity, bool edited, uvec2 size) {
    if (!records_[0].mean || size_of(records_[0].mean) != size) continuity = Continuity::cut;
    if (continuity != Continuity::redrawn) {
        std::swap(records_[0], records_[1]);
        most_ = samples_kept(std::exchange(step_, continuity), continuity);
    }
    for (Record& record : records_) {
        fit(recording, record.mean, size);
        fit(recording, record.trace, size);
    }
    const auto& [now, before] = records_;
    recording.commands.mark("anti-aliasing");
    Pass pass = Pass(recording).reads(lit.visible);
    const shader::HistoryPush push{.exposure = exposure.as_input_of(pass),
                                   .source = pass.input(lit.radiance),
                                   .velocity_image = pass.input(lit.velocity),
                                   .old_history = pass.input(before.mean),
                                   .old_trace = pass.input(before.trace),
                                   .history = pass.output(now.mean),
                                   .trace = pass.output(now.trace),
                                   .most = most_,
                                   .edited = edited ? 1U : 0U,
                                   .size = size};
    const char* name = size == recording.viewport.size ? "post/history.comp" : "post/upscale.comp";
    pass.run_over(size, recording.programs.compute(name, step_ == Continuity::next ? "FOLLOW" : ""), push);
    return now.mean;
}

} // namespace fold::render
