#include "render/post/post.hpp"

#include "render/post/blur.hpp"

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

void paint_debug_view(const Recording& recording, const Lit& lit, const PictureArea& area) {
    recording.commands.mark("present");
    const gpu::Image& target = area.image();
    Pass pass = Pass(recording).reads(lit.surfaces, lit.velocity, lit.overdraw);
    const shader::DebugViewPush push{
        .radiance_image = pass.input(lit.radiance), .target = pass.output(target), .corner = area.corner};
    pass.run_over(recording.viewport.size, recording.programs.compute("shading/debug_view.comp"), push);
}

void present(const Recording& recording, const gpu::Image& radiance, const Exposure& exposure, const Camera& camera,
             Bloom& lens, const PictureArea& area) {
    const auto bloom_share = static_cast<float>(std::min(camera.bloom, 1.0));
    const gpu::Image bloom = bloom_share > 0 ? lens.scatter(recording, radiance, exposure) : radiance;
    recording.commands.mark("present");
    const gpu::Image& target = area.image();
    Pass pass(recording);
    const shader::PresentPush push{.exposure = exposure.as_input_of(pass),
                                   .source = pass.input(radiance),
                                   .target = pass.output(target),
                                   .corner = area.corner,
                                   .bloom = pass.input(bloom),
                                   .bloom_share = bloom_share,
                                   .lift = static_cast<float>(std::max(camera.lift, 0.0))};
    pass.run_over(recording.viewport.size, recording.programs.compute("post/present.comp"), push);
}

} // namespace

vec2 Post::jitter(const RenderSettings& settings, uint sample_index) {
    if (!has_history(settings)) return vec2(0);
    // Halton's sequence, shifted to start at the centre.
    return glm::fract(vec2(mirrored_digits(sample_index, 2), mirrored_digits(sample_index, 3)) + 0.5F) - 0.5F;
}

Lit Post::run(const Recording& recording, Lit lit, const Camera& camera, const RenderSettings& settings,
              Continuity continuity, bool edited, const PictureArea& area) {
    if (!has_history(settings)) history_.forget();
    if (settings.debug_view != DebugView::none) {
        meter_ = {};
        paint_debug_view(recording, lit, area);
        return lit;
    }

    const Exposure exposure = meter_.measure(recording, lit.radiance, camera, settings.frame_seconds, continuity);
    // The blurs come first, so that the history averages their noise.
    if (has_effects(settings)) lit.radiance = blur_by_camera(recording, lit, camera, noise_turn(recording, settings));
    if (has_history(settings)) lit.radiance = history_.add(recording, lit, exposure, continuity, edited, area.size);
    Recording enlarged = recording;
    enlarged.viewport.size = area.size;
    present(enlarged, lit.radiance, exposure, {.bloom = has_effects(settings) ? camera.bloom : 0, .lift = camera.lift},
            bloom_, area);
    return lit;
}

} // namespace fold::render
