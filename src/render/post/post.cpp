#include "render/post/post.hpp"

#include "render/common/images.hpp"

#include <algorithm>

namespace fold::render {
namespace {

/// The fraction whose digits are those of `number`, backwards.
double mirrored_digits(uint number, uint base) {
    double fraction = 0;
    for (double place = 1; number > 0; number /= base) {
        place /= base;
        fraction += number % base * place;
    }
    return fraction;
}

} // namespace

vec2 Post::jitter(const RenderSettings& settings, uint sample_index) {
    if (!has_history(settings)) return vec2(0);
    // Halton's sequence, shifted to start at the centre.
    return glm::fract(vec2(mirrored_digits(sample_index, 2), mirrored_digits(sample_index, 3)) + 0.5F) - 0.5F;
}

void Post::run(const Recording& recording, const gpu::Image& radiance, const Camera& camera,
               const RenderSettings& settings, Continuity continuity, bool edited) {
    const uvec2 size = recording.constants.size;
    fit(recording, picture_, size, VK_FORMAT_R8G8B8A8_UNORM);
    radiance_ = radiance;
    if (!has_history(settings)) history_.forget();
    if (settings.debug_view != DebugView::none) {
        meter_ = {};
        recording.commands.mark("present");
        recording.run_over(size, recording.programs.compute("shading/debug_view.comp"), picture_.storage());
        return;
    }

    const Exposure exposure = meter_.measure(recording, radiance, camera, settings.frame_seconds, continuity);
    // The blurs come first, so that the history averages their noise.
    if (has_effects(settings)) radiance_ = blur_.apply(recording, radiance_, camera, noise_turn(recording, settings));
    if (has_history(settings)) radiance_ = history_.add(recording, radiance_, exposure, continuity, edited);
    const float bloom_share = has_effects(settings) ? static_cast<float>(std::min(camera.bloom, 1.0)) : 0;
    const gpu::Image& bloom = bloom_share > 0 ? bloom_.scatter(recording, radiance_, exposure) : radiance_;

    const struct {
        Exposure exposure;
        uint source, target, bloom;
        float bloom_share, lift;
    } push{exposure,        radiance_.sampled(), picture_.storage(),
           bloom.sampled(), bloom_share,         static_cast<float>(std::max(camera.lift, 0.0))};
    recording.commands.mark("present");
    recording.run_over(size, recording.programs.compute("post/present.comp"), push);
}

} // namespace fold::render
