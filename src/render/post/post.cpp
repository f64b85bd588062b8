#include "render/post/post.hpp"

#include <algorithm>

namespace fold::render {

vec2 Post::jitter(const RenderSettings& settings, uint sample_index) {
    if (!has_history(settings)) return vec2(0);
    // Steps by the plastic number's inverse powers: any run of them covers the pixel evenly. The first is its centre.
    constexpr dvec2 step{0.7548776662466927, 0.5698402909980532};
    return glm::fract(0.5 + step * static_cast<double>(sample_index)) - 0.5;
}

void Post::run(const Frame& frame, const gpu::Image& radiance, const Camera& camera, const RenderSettings& settings,
               Continuity continuity) {
    const uvec2 size = frame.constants.size;
    fit(frame, picture_, size, VK_FORMAT_R8G8B8A8_UNORM);
    radiance_ = radiance;
    if (!has_history(settings)) history_.forget();
    if (settings.debug_view != DebugView::none) {
        meter_ = {};
        frame.commands.mark("present");
        frame.run_over(size, frame.programs.compute("shading/debug_view.comp"), picture_.storage());
        return;
    }

    const Exposure exposure = meter_.measure(frame, radiance, camera, settings.frame_seconds, continuity);
    // The blurs come first, so that the history averages their noise.
    if (has_effects(settings)) radiance_ = blur_.apply(frame, radiance_, camera, noise_turn(frame, settings));
    if (has_history(settings)) radiance_ = history_.add(frame, radiance_, exposure, continuity);
    const float bloom_share = has_effects(settings) ? static_cast<float>(std::min(camera.bloom, 1.0)) : 0;
    const gpu::Image& bloom = bloom_share > 0 ? bloom_.scatter(frame, radiance_, exposure) : radiance_;

    const struct {
        Exposure exposure;
        uint source, target, bloom;
        float bloom_share;
    } push{exposure, radiance_.sampled(), picture_.storage(), bloom.sampled(), bloom_share};
    frame.commands.mark("present");
    frame.run_over(size, frame.programs.compute("post/present.comp"), push);
}

} // namespace fold::render
