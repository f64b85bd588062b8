#pragma once

#include "render/common/targets.hpp"

#include <foldspace/assets/optics.hpp>
#include <foldspace/render/settings.hpp>

namespace fold::render {

/// How a picture stands to the one before it.
enum class Continuity {
    cut,     ///< Nothing carries on.
    next,    ///< The next instant: velocity leads back to the last picture.
    refined, ///< The same instant, with another sample.
    redrawn, ///< It replaces the last picture, which lacked something.
};

/// From the radiance that reaches the eye to the picture.
class Post {
public:
    /// Where in its pixel a sample is taken, from the centre.
    static vec2 jitter(const RenderSettings& settings, uint sample_index);

    void run(const Frame& frame, const gpu::Image& radiance, const Camera& camera, const RenderSettings& settings,
             Continuity continuity);

    /// Linear, before exposure.
    const gpu::Image& radiance() const { return radiance_; }
    const gpu::Image& picture() const { return picture_; }

private:
    gpu::Image radiance_;
    gpu::Image picture_;
};

} // namespace fold::render
