#include "render/common/targets.hpp"

#include "render/common/changed.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

namespace fold::render {
namespace {

uvec2 level_size(uvec2 size, std::size_t level) {
    const uint pixels = shader::pyramid_tile << level;
    return (size + pixels - 1U) / pixels;
}

} // namespace

void Targets::resize(const Recording& recording) {
    const auto image = [&](VkFormat format) { return recording.commands.make_image({size_.x, size_.y, format}); };
    radiance = image(VK_FORMAT_R16G16B16A16_SFLOAT);
    composited = image(VK_FORMAT_R16G16B16A16_SFLOAT);
    velocity = image(VK_FORMAT_R16G16_SFLOAT);
    visible_ = gpu::Buffer(recording.device(), std::size_t{size_.x} * size_.y * sizeof(uvec2));
    routes_ = gpu::Buffer(recording.device(), std::size_t{size_.x} * size_.y * sizeof(uint));
    level_offsets_.assign(1, 0);
    for (uvec2 texels{0}; texels != uvec2(1);) {
        texels = level_size(size_, level_offsets_.size() - 1);
        level_offsets_.push_back(level_offsets_.back() + texels.x * texels.y);
    }
    for (gpu::Buffer* pyramid : {&route_pyramid_, &depth_pyramid_, &old_depth_pyramid_})
        *pyramid = gpu::Buffer(recording.device(), level_offsets_.back() * sizeof(uint));
    has_depth_ = false;
}

void Targets::begin(const Recording& recording, uvec2 size, uint fragment_capacity) {
    if (changed(size_, size)) resize(recording);
    recording.commands.fill(visible_, 0);
    std::swap(depth_pyramid_, old_depth_pyramid_);
    if (!std::exchange(has_depth_, true)) recording.commands.fill(old_depth_pyramid_, 0);

    shader::Constants& constants = recording.constants;
    constants.size = size;
    constants.tiles = (size + 7U) / 8U;
    constants.block_capacity = constants.tiles.x * constants.tiles.y + shader::groups_for(fragment_capacity);
    const std::size_t surface_bytes =
        std::size_t{constants.block_capacity} * shader::group_size * sizeof(shader::Surface);
    if (surfaces_.size() != surface_bytes) surfaces_ = gpu::Buffer(recording.device(), surface_bytes);
    constants.surfaces = surfaces_.address();
    constants.routes = routes_.address();
    constants.route_pyramid = route_pyramid_.address();
    constants.depth_pyramid = depth_pyramid_.address();
    constants.old_depth_pyramid = old_depth_pyramid_.address();
    assert(level_offsets_.size() <= std::size(constants.pyramid_offsets));
    std::copy(level_offsets_.begin(), level_offsets_.end(), std::begin(constants.pyramid_offsets));
    constants.visible = visible_.address();
    constants.radiance_image = radiance.sampled();
    constants.radiance_target = radiance.storage();
    constants.velocity_image = velocity.sampled();
    constants.velocity_target = velocity.storage();
    constants.occlusion_image = none;
}

void Targets::build_pyramid(const Recording& recording, const char* defines) const {
    const gpu::Pipeline& pipeline = recording.programs.compute("common/pyramid.comp", defines);
    const auto count = static_cast<uint>(level_offsets_.size() - 1);
    for (uint level = 0; level < count; level += 4)
        recording.run_over(level_size(size_, level), pipeline, uvec2(level, count));
}

} // namespace fold::render
