#pragma once

#include "render/post/history.hpp"

namespace fold::render {

/// From the radiance that reaches one eye to its picture, and what that keeps from frame to frame.
class Post {
public:
    /// Where in its pixel a sample is taken, from the centre.
    static vec2 jitter(const RenderSettings& settings, uint sample_index);

    /// Fills the picture. Returns `lit` with the radiance that the picture shows, before bloom and exposure.
    Lit run(const Recording& recording, Lit lit, const Camera& camera, const RenderSettings& settings,
            Continuity continuity, bool edited);

    const gpu::Image& picture() const { return picture_; }

private:
    Meter meter_;
    History history_;
    gpu::Image picture_;
};

} // namespace fold::render
