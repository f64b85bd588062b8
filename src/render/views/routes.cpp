#include "render/views/routes.hpp"

#include "render/common/pyramids.hpp"

namespace fold::render {

using shader::PassBuffers;

Counts start_counting(const Recording& recording) {
    if (!recording.option(shader::option_counting)) return {};
    const std::size_t view_bytes = recording.viewport.view_count * sizeof(shader::ViewCounts);
    return {recording.filled_buffer(&PassBuffers::view_counts, view_bytes, 0),
            recording.filled_buffer(&PassBuffers::overdraw, recording.pixel_count() * sizeof(uint), 0)};
}

Routes find_routes(const Recording& recording, const Counts& counts) {
    if (recording.viewport.view_count == 1 && !counts.by_view.buffer) return {};
    // They need half of this. But they are done with before the radiance is made, which can then take their place.
    const uvec2 size = recording.viewport.size;
    const std::size_t bytes = gpu::Image::needs(recording.device(), {size.x, size.y, radiance_format}).size;
    Routes routes{recording.scratch_buffer(&PassBuffers::routes, bytes),
                  recording.scratch_buffer(&PassBuffers::route_pyramid, pyramid_bytes(recording.viewport))};
    Pass(recording)
        .writes(routes.last_views, counts.by_view)
        .run_over(size, recording.programs.compute("views/routes.comp"));
    build_pyramid(recording, routes.last_views, routes.pyramid);
    return routes;
}

} // namespace fold::render
