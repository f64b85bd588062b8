#pragma once

#include "render/post/bloom.hpp"
#include "render/post/blur.hpp"
#include "render/post/history.hpp"

namespace fold::render {

/// From the radiance that reaches the eye to the picture.
class Post {
public:
    /// Where in its pixel a sample is taken, from the centre.
    static vec2 jitter(const RenderSettings& settings, uint sample_index);

    void run(const Recording& recording, const gpu::Image& radiance, const Camera& camera,
             const RenderSettings& settings, Continuity continuity, bool edited);

    /// Linear, before exposure.
    const gpu::Image& radiance() const { return radiance_; }
    const gpu::Image& picture() const { return picture_; }

private:
    Meter meter_;
    Blur blur_;
    History history_;
    Bloom bloom_;
    gpu::Image radiance_;
    gpu::Image picture_;
};

} // namespace fold::render
