#pragma once

#include "render/common/tables.hpp"

namespace fold::render {

/// Everything that has the picture's size.
class Targets {
public:
    /// Makes them if the size is new, names them in the constants, and clears the depth.
    void begin(const Recording& recording, uvec2 size, uint fragment_capacity);
    /// Makes the last frame's depth hide nothing.
    void forget_depth() { has_depth_ = false; }

    void build_route_pyramid(const Recording& recording) const { build_pyramid(recording, "ROUTES"); }
    void build_depth_pyramid(const Recording& recording) const { build_pyramid(recording, ""); }

    gpu::Image radiance;   ///< Of the opaque surfaces.
    gpu::Image composited; ///< With fog and blended surfaces. Only frames that have either fill it.
    gpu::Image velocity;
    gpu::Image occlusion; ///< Made by the first frame that has any.
    Store fragment_heads;
    Store overdraw;

private:
    void resize(const Recording& recording);
    void build_pyramid(const Recording& recording, const char* defines) const;

    uvec2 size_{0};
    std::vector<uint> level_offsets_; ///< And where the last level ends.
    gpu::Buffer visible_;
    gpu::Buffer routes_;
    gpu::Buffer route_pyramid_;
    gpu::Buffer depth_pyramid_;
    gpu::Buffer old_depth_pyramid_;
    gpu::Buffer surfaces_;
    bool has_depth_ = false;
};

} // namespace fold::render
