#pragma once

#include "render/common/pass.hpp"

/// pyramid.glsl describes the pyramids.
namespace fold::render {

/// Fills in where each level starts, for the viewport's size.
void lay_out_pyramids(shader::ViewportConstants& viewport);
std::size_t pyramid_bytes(const shader::ViewportConstants& viewport);

/// `pixels` is the routes or the visible triangles, and `pyramid` theirs.
void build_pyramid(const Recording& recording, const PassBuffer& pixels, const PassBuffer& pyramid);

/// One viewport's pyramids of depth: this frame's, and the last one's, by which the early phase culls.
class DepthPyramids {
public:
    /// Starts a frame. What was this frame's becomes the last one's.
    void advance(const Recording& recording);
    /// Makes the depth so far hide nothing in the next frame.
    void forget() { has_depth_ = false; }

    PassBuffer now{&shader::PassBuffers::depth_pyramid};
    PassBuffer before{&shader::PassBuffers::old_depth_pyramid};

private:
    uvec2 size_{0};
    bool has_depth_ = false;
};

} // namespace fold::render
