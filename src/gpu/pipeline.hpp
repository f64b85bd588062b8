#pragma once

#include "gpu/device.hpp"

#include <array>
#include <memory>

namespace fold::gpu {

/// Draws a list of triangles that the vertex shader fetches itself, with no attachments: the fragment shader stores
/// what it makes. No face is culled.
struct RasterDef {
    std::string vertex;
    std::string fragment;
    bool depth_clamp = false;
};

/// A shared handle to a pipeline, made from GLSL text.
class Pipeline {
public:
    Pipeline(Device& device, const std::string& compute);
    Pipeline(Device& device, const RasterDef& def);

    VkPipeline handle() const { return handle_.get(); }
    /// Of a compute pipeline: how many threads a group has across, and down.
    std::array<std::uint32_t, 2> group_size() const { return group_size_; }

private:
    void own(Device& device, VkPipeline pipeline);

    std::shared_ptr<VkPipeline_T> handle_;
    std::array<std::uint32_t, 2> group_size_{};
};

} // namespace fold::gpu
