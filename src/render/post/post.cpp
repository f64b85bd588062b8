#include "render/post/post.hpp"

namespace fold::render {

vec2 Post::jitter(const RenderSettings&, uint) {
    return vec2(0);
}

void Post::run(const Frame& frame, const gpu::Image& radiance, const Camera& camera, const RenderSettings& settings,
               Continuity) {
    const gpu::ImageDef def{settings.width, settings.height, VK_FORMAT_R8G8B8A8_UNORM};
    if (!picture_ || picture_.def() != def) picture_ = frame.commands.make_image(def);
    radiance_ = radiance;
    frame.commands.mark("present");
    if (settings.debug_view != DebugView::none) {
        frame.run_over(frame.constants.size, frame.programs.compute("shading/debug_view.comp"), picture_.storage());
        return;
    }
    const struct {
        uint source, target;
        float exposure;
    } push{radiance.sampled(), picture_.storage(), static_cast<float>(camera.exposure)};
    frame.run_over(frame.constants.size, frame.programs.compute("post/present.comp"), push);
}

} // namespace fold::render
