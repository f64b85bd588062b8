#include "render/common/pyramids.hpp"

#include "render/common/changed.hpp"

#include <cassert>
#include <utility>

namespace fold::render {
namespace {

constexpr uint levels_in_a_dispatch = 4;

uvec2 level_size(uvec2 size, uint level) {
    const uint pixels = shader::pyramid_tile << level;
    return (size + pixels - 1U) / pixels;
}

uint level_count(uvec2 size) {
    uint last = 0;
    while (last + 1 < shader::max_pyramid_levels && level_size(size, last) != uvec2(1)) ++last;
    return last + 1;
}

} // namespace

void lay_out_pyramids(shader::ViewportConstants& viewport) {
    const uint levels = level_count(viewport.size);
    assert(levels < std::size(viewport.pyramid_offsets));
    viewport.pyramid_offsets[0] = 0;
    for (uint level = 0; level < levels; ++level) {
        const uvec2 texels = level_size(viewport.size, level);
        viewport.pyramid_offsets[level + 1] = viewport.pyramid_offsets[level] + texels.x * texels.y;
    }
}

std::size_t pyramid_bytes(const shader::ViewportConstants& viewport) {
    return viewport.pyramid_offsets[level_count(viewport.size)] * sizeof(uint);
}

void build_pyramid(const Recording& recording, const PassBuffer& pixels, const PassBuffer& pyramid) {
    const bool of_routes = pixels.slot == &shader::PassBuffers::routes;
    const gpu::Pipeline& pipeline = recording.programs.compute("common/pyramid.comp", of_routes ? "ROUTES" : "");
    const uvec2 size = recording.viewport.size;
    const uint levels = level_count(size);
    for (uint level = 0; level < levels; level += levels_in_a_dispatch)
        Pass(recording).reads(pixels).writes(pyramid).run_over(level_size(size, level), pipeline,
                                                               shader::PyramidPush{level, levels});
}

void DepthPyramids::advance(const Recording& recording) {
    if (changed(size_, recording.viewport.size)) {
        for (PassBuffer* pyramid : {&now, &before})
            pyramid->buffer = gpu::Buffer(recording.device(), pyramid_bytes(recording.viewport));
        has_depth_ = false;
    }
    std::swap(now.buffer, before.buffer);
    if (!std::exchange(has_depth_, true)) recording.commands.fill(before.buffer, 0);
}

} // namespace fold::render
